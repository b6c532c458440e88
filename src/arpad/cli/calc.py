"""`arpad calc` and `arpad expect`."""

from pathlib import Path
from typing import Any

import click

from arpad import calculator
from arpad.cli import options
from arpad.cli.output import Output
from arpad.model import InputError
from arpad.report import records, working
from arpad.report.text import figure
from arpad.values import quote

_type = click.option(
    "--type", type=options.TYPES, default="standard", show_default=True, help="The rating list."
)


def _game(text: str) -> tuple[str, str]:
    opponent, _, result = text.partition(":")
    if not (opponent and result):
        raise InputError(f"{quote(text)} is not a game", "Write OPPONENT:RESULT, like 2000:win")
    return opponent, result


@click.command(short_help="Work out a new rating from typed results.")
@click.argument("rating")
@click.argument("games", nargs=-1, required=True, metavar="OPPONENT:RESULT...")
@click.option("--k", metavar="K", help="Your K, as FIDE's list shows it. Otherwise it is derived.")
@click.option("--born", metavar="YEAR", help="To derive K: your year of birth.")
@click.option("--games", "games_played", metavar="N", help="To derive K: rated games so far.")
@click.option("--peak", metavar="RATING", help="To derive K: your highest published rating.")
@click.option("--base", metavar="RATING", help="Add the change to this corrected rating.")
@_type
@options.rules
@options.floor
@options.output
def calc(
    rating: str, games: tuple[str, ...], format: str | None, output: Path | None, **choices: Any
) -> None:
    """Work out a new rating from RATING, or "unrated", and one event's games.

    A result is win, draw or loss; w, d or l; or 1, 0.5 or 0.

    \b
    Examples:
      arpad calc 1800 2000:win 1800:draw 1650:loss --k 40
      arpad calc 1650 1700:1 1580:0.5 --born 2012 --type rapid
      arpad calc unrated 1900:1 1850:0.5 1800:0 1950:1 2000:0
      arpad calc 1500 1000:loss --k 20 --formula --no-cap
    """
    out = Output(format, output)
    result = calculator.calculate(rating, [_game(game) for game in games], **choices)
    out.write(
        lambda: working.sheet(result),
        lambda: records.calculation_record(result),
        lambda: records.calculation_sheets(result),
        filter(None, [result.edition.caveat]),
    )


@click.command(short_help="The score that FIDE expects in one game.")
@click.argument("rating")
@click.argument("opponent")
@_type
@options.rules
@options.output
def expect(
    rating: str, opponent: str, format: str | None, output: Path | None, **choices: Any
) -> None:
    """The score that FIDE expects of RATING in one game against OPPONENT.

    It counts draws as halves, so it is not the chance of winning.

    \b
    Examples:
      arpad expect 1500 1700
      arpad expect 1500 1000 --formula --no-cap
    """
    out = Output(format, output)
    expected = calculator.expect(rating, opponent, **choices)
    record = {"expected": records.number(expected)}
    places = 4 if choices["formula"] else 2
    out.write(lambda: figure(expected, places), lambda: record, lambda: {"Result": [record]})
