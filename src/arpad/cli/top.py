"""The command `top`."""

from pathlib import Path
from typing import Any

import click

from arpad.cli import options, progress
from arpad.cli.output import Output


@click.command(short_help="Rank the players or federations of FIDE's list.")
@click.argument("rating_list")
@click.option("--previous", metavar="FILE", help="Show the changes since this earlier list.")
@click.option("--type", type=options.TYPES, help="Which rating to rank by.  [default: standard]")
@click.option("--month", metavar="YYYY-MM", help="The list's month, if the list does not say.")
@options.ranking
@options.encoding
@options.output
def top(rating_list: str, format: str | None, output: Path | None, **choices: Any) -> None:
    """Rank the active players of FIDE's list (TXT, XML or zip), or of a table of players.

    It shows the top 100; --limit 0 shows all.

    \b
    Examples:
      arpad top standard_mar26frl.zip --women --limit 10
      arpad top standard_mar26frl.zip --federations
      arpad top standard_mar26frl.zip --previous standard_feb26frl.zip
    """
    from arpad.output import rankings as rankings_output
    from arpad.rating import rankings

    out = Output(format, output, [rating_list, choices["previous"] or rating_list])
    ranking = rankings.top(rating_list, progress=progress.bar, **choices)
    out.write(
        lambda: rankings_output.text(ranking),
        lambda: rankings_output.record(ranking),
        lambda: rankings_output.sheets(ranking),
        ranking.notes,
    )
