"""The monthly cycle: `init`, `add`, `remove`, `restore`, `publish`, `undo` and `check`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arpad.cli import inputs, options, progress
from arpad.cli.book import common
from arpad.cli.output import Output
from arpad.model import InputError, Month, Place
from arpad.model.messages import Command, Message, Setting

if TYPE_CHECKING:
    from arpad.book.importing.consent import Answer, Conflict
    from arpad.book.importing.import_results import Added
    from arpad.book.lists.audit import CorrectedPlayer
    from arpad.book.lists.publishing import Publication
    from arpad.book.lists.readings import Decision
    from arpad.book.storage.store import LogEntry


@common.command()
@click.option(
    "--club",
    is_flag=True,
    help="Rate everyone from their first game, at any time control. The list is of the members.",
)
@click.option(
    "--list",
    "rating_list",
    type=inputs.LIST,
    metavar="FILE|fide",
    help="FIDE's list, or a table of members. The word fide downloads FIDE's three lists.",
)
@click.option(
    "--month",
    metavar="YYYY-MM",
    help="When that list is in force.  [default: its own month, else the earliest event's]",
)
@click.option("--federation", metavar="FED", help="Take only this federation's players.")
@click.option(
    "--type", type=options.TYPES, help="The type of a list that names none, or which of FIDE's."
)
@click.option("--rules", metavar="FILE", help="Rules of your own, as TOML.")
@options.encoding
@options.columns
def init(path: str, format: str | None, output: Path | None, **choices: Any) -> None:
    """Start a book: empty, or from an opening list."""
    from arpad.book.book import Book

    out = Output(format, output, filter(None, (path, choices["rating_list"], choices["rules"])))
    book = Book.create(path, progress=progress.bar, **choices)
    common.write_entry(out, book, book.log()[0])


def _confirmed(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except RuntimeError:  # Nobody is there to answer.
        click.echo(err=True)
        return False


def _about_readings(latest: Month, on_screen: bool) -> "Decision":
    from arpad.output import book as book_output

    def decide(movers: "Sequence[CorrectedPlayer]") -> bool | None:
        click.echo(f"{book_output.reread_text(movers, latest)}\n", err=not on_screen)
        try:
            return click.confirm("Correct the published lists too?", err=True)
        except click.Abort:
            if sys.stdin.isatty():
                raise
        click.echo(err=True)  # Nobody is there to answer, so the question stays open.
        return None

    return decide


def _ask(conflict: "Conflict") -> "Answer | None":
    from arpad.book.importing.consent import Answer
    from arpad.output import book as book_output

    click.echo(book_output.conflict_text(conflict), err=True)
    if click.confirm("Replace the event with this report?", err=True):
        return Answer.REPLACES
    if click.confirm("Are these other games, to be rated as well?", err=True):
        return Answer.NEW
    raise InputError("nothing was added", "Leave the repeated games out, and add the rest")


def _write_added(out: Output, added: "Added") -> None:
    from arpad.output import book as book_output

    record = book_output.added_record(added)
    out.write(
        lambda: book_output.added_text(added),
        lambda: record,
        lambda: {"Events": record["events"], "Doubts": record["doubts"]},
        [*added.notes, *book_output.awaiting(added.corrects)],
    )


@common.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=inputs.REPORT)
@click.option("--type", type=options.TYPES, help="The events' type, whatever the files say.")
@click.option("--month", metavar="YYYY-MM", help="Rate on this list, whatever the closing date.")
@click.option("--date", metavar="YYYY-MM-DD", help="The day of play.")
@options.playing
@click.option(
    "--replaces",
    metavar="EVENT",
    multiple=True,
    help="This is a new report of that event. Repeatable.",
)
@click.option("--new", is_flag=True, help="These are other games, however alike they look.")
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@common.reason
@options.reading
@options.columns
def add(
    files: tuple[str, ...], path: str, format: str | None, output: Path | None, **choices: Any
) -> None:
    """Add reports, all or none.

    The same games change nothing, and a report that only adds games extends its event. If a report
    would drop, change or repeat stored games, you are asked. A script answers with --replaces or
    --new.
    """
    book, out = common.opened(path, format, output, *files)
    _write_added(
        out, book.add(*files, ask=_ask if sys.stdin and sys.stdin.isatty() else None, **choices)
    )
    if choices["dry_run"]:
        click.echo("This was a dry run. Nothing was changed.", err=True)


@common.command()
@click.argument("event")
@common.reason
def remove(
    event: str, reason: str | None, path: str, format: str | None, output: Path | None
) -> None:
    """Take out an event, by its number or name."""
    book, out = common.opened(path, format, output)
    common.write_entry(out, book, book.remove(event, reason=reason))


@common.command()
@click.argument("event")
@common.reason
def restore(
    event: str, reason: str | None, path: str, format: str | None, output: Path | None
) -> None:
    """Bring back a removed event, or a replaced report."""
    book, out = common.opened(path, format, output)
    _write_added(out, book.restore(event, reason=reason))


@common.command()
@click.argument("month", required=False, metavar="[YYYY-MM]")
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@click.option("--recompute", is_flag=True, help="Recompute every list, and revise any that differ.")
@click.option(
    "--new-readings/--no-new-readings",
    default=None,
    help="Correct the lists that Arpad 0.3 published on a wrong reading of a rule, or keep them.",
)
@common.reason
def publish(
    month: str | None,
    yes: bool,
    dry_run: bool,
    recompute: bool,
    new_readings: bool | None,
    reason: str | None,
    path: str,
    format: str | None,
    output: Path | None,
) -> None:
    """Publish every list due, and apply corrections.

    New lists go up to the given month, or else this one, and never past the next. A correction
    reaches every published list that it bears on, after showing who would move and asking.
    """
    from arpad.output import book as book_output

    book, out = common.opened(path, format, output)
    on_screen = out.format == "table" and not out.path
    asked = not (yes or dry_run)

    def ask(preview: "Publication") -> bool:
        click.echo(f"{book_output.preview_text(preview)}\n", err=not on_screen)
        return _confirmed("Publish?")

    if dry_run:
        result = book.preview(month, recompute=recompute, new_readings=new_readings)
    else:
        to_ask = new_readings is None and asked and not recompute
        result = book.publish(
            month,
            confirm=yes or ask,
            recompute=recompute,
            reason=reason,
            new_readings=_about_readings(book.latest, on_screen) if to_ask else new_readings,
        )
    preview = "" if asked and on_screen else book_output.preview_text(result)
    record = book_output.publication_record(result)
    out.write(
        lambda: f"{preview}\n\n{book_output.publication_text(result)}".lstrip(),
        lambda: record,
        lambda: (
            {"Moved": record["moved"], "Lists": record["lists"]}
            if result.movers
            else {"Lists": record["lists"]}
        ),
        result.notes,
    )


@common.command()
@click.option("--yes", is_flag=True, help="Do not ask.")
@common.reason
def undo(yes: bool, reason: str | None, path: str, format: str | None, output: Path | None) -> None:
    """Take back the latest change, of any kind.

    Run it again to go further back. The log keeps each change and its undoing.
    """
    from arpad.output import book as book_output

    def ask(change: "LogEntry") -> bool:
        click.echo(book_output.log_text([change]), err=True)
        return _confirmed("Take this back?")

    book, out = common.opened(path, format, output)
    common.write_entry(out, book, book.undo(confirm=yes or ask, reason=reason))


@common.command()
def check(path: str, format: str | None, output: Path | None) -> None:
    """Recompute every list from the facts, and compare."""
    from arpad.output import book as book_output

    book, out = common.opened(path, format, output)
    result = book.check()
    record = book_output.check_record(result)
    verdict = {name: value for name, value in record.items() if name != "moved"}
    out.write(
        lambda: book_output.check_text(result),
        lambda: record,
        lambda: {"Check": [verdict], "Moved": record["moved"]},
    )
    if not result.ok:
        remedy = Message(
            "Restore a copy of the book, or compute the lists again with {}",
            Command("Book.publish", (Setting("recompute", True),)),
        )
        raise InputError("the published lists do not follow from the facts", remedy, Place(path))


COMMANDS = [init, add, remove, restore, publish, undo, check]
