"""The commands that only read: `list`, `live`, `player`, `events`, `doubts` and `log`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arpad.cli import options, progress
from arpad.cli.book import common
from arpad.cli.output import Output
from arpad.model import values

if TYPE_CHECKING:
    from arpad.rating.rankings import Ranking

_LAYOUTS, _XML = ("fide-txt", "fide-xml"), {".xml": "fide-xml"}
_type = click.option(
    "--type", type=options.TYPES, help="Which list.  [default: standard, if in use]"
)
_unrated = click.option("--unrated", is_flag=True, help="Include players without a rating.")


def _write_ranking(out: Output, ranking: "Ranking") -> None:
    from arpad.output import rankings as rankings_output

    out.write(
        lambda: rankings_output.text(ranking),
        lambda: rankings_output.record(ranking),
        lambda: rankings_output.sheets(ranking),
        ranking.notes,
    )


@click.command("list")
@click.option("--month", metavar="YYYY-MM", help="Which month's list.  [default: the latest]")
@_type
@click.option("--original", is_flag=True, help="As first published, before any correction.")
@click.option("--revision", metavar="N", help="As published for the Nth time.")
@options.ranking
@_unrated
@click.option("--combined", is_flag=True, help="In FIDE's layouts: everyone, on all three lists.")
@options.output_with(_LAYOUTS, _XML)
@common.path
def list_(
    month: str | None,
    original: bool,
    revision: int | None,
    combined: bool,
    path: str,
    format: str | None,
    output: Path | None,
    **shown: Any,
) -> None:
    """Show or export a published list.

    \b
    Examples:
      arpad book list --juniors --limit 10
      arpad book list --month 2026-04 --output april.xlsx
      arpad book list --format fide-txt --combined --output players_list.txt
    """
    from arpad.book.book import Book

    out = Output(format, output, [path], _XML)
    book, revision = Book(path, progress=progress.bar), 1 if original else revision
    if out.format not in _LAYOUTS:
        if combined:
            raise click.UsageError("--combined needs --format fide-txt or fide-xml.")
        _write_ranking(out, book.list(month, revision=revision, **shown))
        return
    from arpad.output import fide_layouts

    if shown["federations"] or (
        combined and any(shown[o] for o in ("women", "juniors", "girls", "limit"))
    ):
        raise click.UsageError("FIDE's layouts list players, and --combined lists them all.")
    if combined:
        lists = book.combined_list(month, revision=revision, federation=shown["federation"])
    else:
        # Pairing programs need the inactive too, and the layouts have a flag for them.
        shown["all"] = True
        lists = (book.list(month, revision=revision, **shown),)
    write = fide_layouts.to_txt if out.format == "fide-txt" else fide_layouts.to_xml
    # As bytes, the line ends reach a file or a pipe unchanged on every system.
    out.put(write(lists).encode(), [*lists[0].notes, *fide_layouts.notes(lists)])


@common.command()
@_type
@options.ranking
@_unrated
def live(path: str, format: str | None, output: Path | None, **shown: Any) -> None:
    """Show the latest list with all pending games in it."""
    book, out = common.opened(path, format, output)
    _write_ranking(out, book.live(**shown))


@common.command()
@click.argument("name_or_id")
@click.option("--month", metavar="YYYY-MM", help="Explain this list's change in full.")
@click.option("--type", type=options.TYPES, help="Show only this list.")
def player(
    name_or_id: str,
    month: str | None,
    type: str | None,
    path: str,
    format: str | None,
    output: Path | None,
) -> None:
    """Show a player's history, with the working."""
    from arpad.output import history as history_output

    book, out = common.opened(path, format, output)
    only = None if month is None else values.parse_month(month)
    history = book.player(name_or_id)
    history = replace(history, careers=tuple(c for c in history.careers if type in (None, c.type)))
    out.write(
        lambda: history_output.text(history, only),
        lambda: history_output.record(history, only),
        lambda: history_output.sheets(history, only),
        history.notes,
    )


@common.command()
@click.option("--all", is_flag=True, help="Include removed events.")
def events(all: bool, path: str, format: str | None, output: Path | None) -> None:
    """Show the events, with their numbers."""
    from arpad.output import book as book_output

    book, out = common.opened(path, format, output)
    found = book.events(all=all)
    out.write_rows(
        lambda: book_output.events_text(found, club=book.club),
        "events",
        [book_output.event_record(e) for e in found],
    )


@common.command()
def doubts(path: str, format: str | None, output: Path | None) -> None:
    """Show the players who may be entered twice."""
    from arpad.output import book as book_output

    book, out = common.opened(path, format, output)
    found = book.doubts()
    out.write_rows(
        lambda: book_output.doubts_text(found),
        "doubts",
        [book_output.doubt_record(d) for d in found],
    )


@common.command()
def log(path: str, format: str | None, output: Path | None) -> None:
    """Show what was changed, when and why."""
    from arpad.output import book as book_output

    book, out = common.opened(path, format, output)
    entries = book.log()
    out.write_rows(
        lambda: book_output.log_text(entries), "log", [entry._asdict() for entry in entries]
    )


COMMANDS = [list_, live, player, events, doubts, log]
