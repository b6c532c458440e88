"""The commands on published lists: `lookup`, `live`, `top` and `cache`."""

from pathlib import Path
from typing import Any

import click

from arpad.cli import inputs, options, progress
from arpad.cli.output import Output

_DEFAULT_LIST = options.rating_lists(
    "Use this file, which is FIDE's list or a table of players. May be repeated.  [default: fide]"
)


@click.command(short_help="Find a player on FIDE's list.")
@click.argument("words", nargs=-1, required=True, metavar="NAME_OR_ID")
@_DEFAULT_LIST
@click.option("--month", metavar="YYYY-MM", help="Which month's list.  [default: the latest]")
@click.option("--limit", metavar="N", default="20", show_default=True, help="Show at most N.")
@options.encoding
@options.columns
@options.output
def lookup(words: tuple[str, ...], format: str | None, output: Path | None, **choices: Any) -> None:
    """Show a player's ratings, K, title, federation and ranks.

    A name may be cut short, and its words may be in any order. FIDE's lists are downloaded the
    first time, and kept in the cache.

    \b
    Examples:
      arpad lookup magnus carl
      arpad lookup 1503014
      arpad lookup Lindqvist --list members.csv
    """
    from arpad.output import lookup as lookup_output
    from arpad.rating.lookup import lookup

    out = Output(format, output, choices["rating_list"])
    found = lookup(" ".join(words), progress=progress.bar, **choices)
    out.write(
        lambda: lookup_output.text(found),
        lambda: lookup_output.record(found),
        lambda: {"Players": list(map(lookup_output.player_record, found.players))},
        found.notes,
    )


@click.command(short_help="Show live ratings from broadcasts and files.")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...", type=inputs.REPORT)
@_DEFAULT_LIST
@click.option(
    "--list-month",
    metavar="YYYY-MM",
    help="Start from FIDE's list of this month, or say a file's month.  [default: the latest]",
)
@options.on_list
@click.option(
    "--type", type=options.TYPES, help="Which list.  [default: that of the slowest games]"
)
@click.option("--played", is_flag=True, help="Show only those who have played since the list.")
@options.ranking
@click.option("--date", metavar="YYYY-MM-DD", help="The first day of play, if a file lacks it.")
@click.option("--time-control", metavar="TEXT", help="The rate of play, such as 90+30.")
@options.floor
@options.reading
@options.columns
@options.output
def live(sources: tuple[Any, ...], format: str | None, output: Path | None, **choices: Any) -> None:
    """Rank the published list with the games that have been played since.

    A SOURCE is a report's file, the address of a Lichess broadcast, or that of a PGN file. It shows
    the top 100; --limit 0 shows all. FIDE's list is downloaded the first time.

    \b
    Examples:
      arpad live https://lichess.org/broadcast/NAME/ID --limit 20
      arpad live open.trf league.pgn --federation NOR --played
      arpad live club-night.csv --list members.csv
    """
    from arpad.output import live as live_output
    from arpad.output import rankings as rankings_output
    from arpad.rating.live import live

    out = Output(format, output, [*sources, *choices["rating_list"]])
    ranking = live(*sources, progress=progress.bar, **choices)
    out.write(
        lambda: live_output.text(ranking),
        lambda: live_output.record(ranking),
        lambda: rankings_output.sheets(ranking),
        live_output.notes(ranking),
    )


@click.command(short_help="Rank the players or federations of FIDE's list.")
@click.argument("named", metavar="LIST", required=False, type=inputs.LIST)
@click.option("--list", "listed", type=inputs.LIST, metavar="FILE|fide", help="The same as LIST.")
@click.option(
    "--previous",
    type=inputs.LIST,
    metavar="FILE|fide",
    help="Show the changes since this earlier list, or since FIDE's list of the month before.",
)
@click.option("--type", type=options.TYPES, help="Which rating to rank by.  [default: standard]")
@click.option(
    "--month",
    metavar="YYYY-MM",
    help="Which of FIDE's lists, or the month of a file that lacks it.",
)
@options.ranking
@options.encoding
@options.columns
@options.output
def top(named: Any, listed: Any, format: str | None, output: Path | None, **choices: Any) -> None:
    """Rank the active players of FIDE's list (TXT, XML or zip), or of a table of players.

    LIST is a file, or the word fide to download the list. It shows the top 100; --limit 0 shows
    all.

    \b
    Examples:
      arpad top fide --women --limit 10
      arpad top fide --federations --previous fide
      arpad top standard_mar26frl.zip --previous standard_feb26frl.zip
    """
    from arpad.output import rankings as rankings_output
    from arpad.rating.top import top

    if (named is None) == (listed is None):
        raise click.UsageError("Give one LIST: a file, or the word fide to download FIDE's.")
    out = Output(format, output, [named or listed, choices["previous"]])
    ranking = top(named or listed, progress=progress.bar, **choices)
    out.write(
        lambda: rankings_output.text(ranking),
        lambda: rankings_output.record(ranking),
        lambda: rankings_output.sheets(ranking),
        ranking.notes,
    )


@click.group(short_help="Show or empty the cache of downloads.", invoke_without_command=True)
@options.output
@click.pass_context
def cache(context: click.Context, format: str | None, output: Path | None) -> None:
    """Show where the cache is, what it holds and how large it is.

    Set ARPAD_CACHE to keep it in another folder.
    """
    if not context.invoked_subcommand:
        _write_cache(Output(format, output), clear=False)


@cache.command()
@options.output
def clear(format: str | None, output: Path | None) -> None:
    """Delete Arpad's files from the cache. They are made again when they are needed."""
    _write_cache(Output(format, output), clear=True)


def _write_cache(out: Output, clear: bool) -> None:
    from arpad.output import cache as cache_output
    from arpad.sources.cache import cache_contents, clear_cache

    found = clear_cache() if clear else cache_contents()
    out.write(
        lambda: cache_output.text(found, clear),
        lambda: cache_output.record(found),
        lambda: {"Files": cache_output.files(found)},
    )
