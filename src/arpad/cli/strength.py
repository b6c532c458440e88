"""The commands `strength` and `convert`."""

from pathlib import Path
from typing import Any

import click

from arpad.cli import inputs, options, progress
from arpad.cli.output import Output, require_writable


@click.command(short_help="Estimate playing strength from the moves.")
@click.argument("file", required=False, type=inputs.REPORT)
@click.option("--lichess", metavar="USER", help="Fetch this user's recent games from Lichess.")
@click.option("--chesscom", metavar="USER", help="Fetch this user's recent games from Chess.com.")
@click.option("--player", metavar="NAME", help="Judge this player across their games.")
@click.option(
    "--side",
    metavar="SIDES",
    help="Your side, if the games have no names: white, black, or a letter for each game (wbbw).",
)
@click.option(
    "--limit", metavar="N", help="Judge only the first N games.  [default: all; 20 from a site]"
)
@click.option(
    "--speed",
    type=click.Choice(["blitz", "rapid", "classical"], case_sensitive=False),
    help="The speed of games whose time control is unknown.  [default: rapid]",
)
@click.option(
    "--engine",
    metavar="PATH",
    help="Where Stockfish is, or none to do without it.  [default: the one on the PATH, if any]",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the games and their trend to a .png or .svg file.",
)
@options.reading
@options.output
def strength(
    file: str | None, plot: Path | None, format: str | None, output: Path | None, **choices: Any
) -> None:
    """How well each game of a PGN file was played, as a range on Lichess's scale.

    \b
    Examples:
      arpad strength games.pgn --player Lindqvist --plot form.png
      arpad strength --lichess USER --limit 30
      arpad strength moves.txt --side black
    """
    from arpad.output import strength as strength_output
    from arpad.output import strength_records
    from arpad.strength import estimate

    out = Output(format, output, [file, *map(str, filter(None, [plot]))])
    if plot:
        from arpad.output import plots

        require_writable(plot, [file])
        plots.require_picture(plot)
    result = estimate.estimate_strength(file, progress=progress.bar, **choices)
    notes = list(result.notes)
    if out.format != "table":
        notes += [strength_output.question(result)] * strength_output.is_unclaimed(result)
        notes += [strength_output.unjudged(result)] * bool(result.unjudged)
        notes += [strength_output.model_used(result), strength_output.CAVEAT]
    out.write(
        lambda: strength_output.text(result),
        lambda: strength_records.record(result),
        lambda: strength_records.sheets(result),
        notes,
    )
    if plot:
        plots.plot(result, plot)


@click.command(short_help="Convert between Lichess, Chess.com and FIDE ratings.")
@click.argument("rating")
@click.option(
    "--from",
    "from_pool",
    metavar="POOL",
    required=True,
    help="Where RATING is from: fide, lichess-blitz, lichess-rapid, chesscom-blitz or "
    "chesscom-rapid.",
)
@click.option(
    "--to", "to_pool", metavar="POOL", required=True, help="Which of those to convert it to."
)
@options.output
def convert(
    rating: str, from_pool: str, to_pool: str, format: str | None, output: Path | None
) -> None:
    """Where players of RATING in one pool usually stand in another.

    \b
    Examples:
      arpad convert 1800 --from lichess-blitz --to fide
    """
    from arpad.output import strength as strength_output
    from arpad.output import strength_records
    from arpad.strength import conversion

    out, result = Output(format, output), conversion.convert(rating, from_pool, to_pool)
    out.write(
        lambda: strength_output.conversion_text(result),
        lambda: strength_records.conversion(result),
        lambda: {"Result": [strength_records.conversion(result)]},
    )
