"""The command `rate`."""

from pathlib import Path
from typing import Any

import click

from arpad.cli import inputs, options
from arpad.cli.output import Output
from arpad.output import records


@click.command(short_help="Rate tournament reports.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=inputs.REPORT)
@options.rating_lists(
    "Take ratings and K from this list, which is FIDE's (TXT, XML or zip) or a table of players. "
    "The word fide downloads the lists that the events need. May be repeated."
)
@click.option("--list-month", metavar="YYYY-MM", help="The list's month, if the list does not say.")
@click.option(
    "--player", metavar="NAME_OR_ID", help="Show this player's calculation, game by game."
)
@options.k_factor
@click.option(
    "--base",
    metavar="RATING",
    help="If FIDE has since corrected that player's rating, the rating to add the change to.",
)
@click.option("--month", metavar="YYYY-MM", help="Rate the events that end in this month.")
@options.on_list
@click.option(
    "--type",
    type=options.TYPES,
    help="The type of the events. If the files hold several types, the one to rate.",
)
@options.playing
@options.rules
@options.floor
@options.reading
@options.columns
@options.output
def rate(
    files: tuple[Any, ...],
    player: str | None,
    base: int | None,
    format: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Rate TRF reports, PGN files, cross-tables or tables of games.

    Each event goes on the monthly list that it is due on, so several files give a player's live
    rating. A FILE may be the address of a Lichess broadcast or of a PGN file. With --player,
    you can give that player's K or the facts behind it.

    \b
    Examples:
      arpad rate open.trf
      arpad rate open.trf --list fide --output changes.xlsx
      arpad rate open.trf league.pgn --player Lindqvist --born 2011
      arpad rate games.csv --month 2026-03 --no-floor
    """
    # Imported here, so that the calculator starts without the readers.
    from arpad.output import rated_period, timeline
    from arpad.rating.period import rate

    if base is not None and player is None:
        raise click.UsageError("--base needs --player.")
    out = Output(format, output, [*files, *choices["rating_list"]])
    bases: dict[str | int, int] = {player: base} if player and base is not None else {}
    period = rate(*files, player=player, base=bases, **choices)
    only = None if player is None else period.results_of(player)
    if only is None and out.format == "table":
        only = period.card_holders or None
    notes = rated_period.notes(period) if only is None else list(period.notes)
    if out.format != "table":  # A table has these below it.
        notes += rated_period.first_rating_assumption(period)
        notes += filter(None, map(timeline.as_junior, only or ()))

    def text() -> str:
        if only is None:
            return rated_period.standings(period)
        return "\n\n".join(rated_period.player_sheet(result, period.events) for result in only)

    out.write(
        text,
        lambda: records.period_record(period, notes, only),
        lambda: records.period_sheets(period, notes, only),
        notes,
    )
