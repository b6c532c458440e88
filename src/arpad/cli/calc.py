"""The commands `calc` and `expect`."""

from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from arpad.cli import inputs, options
from arpad.cli.output import Output
from arpad.model.values import typed_game
from arpad.output import records, working
from arpad.output.text import figure
from arpad.rating import calculator
from arpad.rating.player_facts import as_junior

_type = click.option(
    "--type",
    type=options.TYPES,
    default="standard",
    show_default=True,
    help="Which of FIDE's three lists the games count for.",
)


_SYSTEMS = click.Choice(["fide", "glicko", "glicko2", "lichess"], case_sensitive=False)
_GLICKO_OPTIONS = {"deviation", "volatility", "tau", "max_volatility", "advantage", "speed"}


def _of_system(system: str, choices: dict[str, Any]) -> dict[str, Any]:
    """The options that a system takes. One that it would ignore is a mistake."""
    context = click.get_current_context()
    taken = {
        name: each
        for name, each in choices.items()
        if (name in _GLICKO_OPTIONS) != (system == "fide")
    }
    for option in context.command.params:
        typed = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if typed and option.name in choices.keys() - taken.keys():
            raise click.UsageError(f"{option.opts[0]} does not go with --system {system}.")
    return taken


def _glicko(
    rating: str, games: tuple[str, ...], system: str, out: Output, choices: dict[str, Any]
) -> None:
    from arpad.glicko.calculation import calculate_glicko
    from arpad.output import glicko

    played = [(opponent, *rest.split(":", 1)) for opponent, rest in map(typed_game, games)]
    result = calculate_glicko(rating, played, system=system, **choices)
    out.write(
        lambda: glicko.text(result), lambda: glicko.record(result), lambda: glicko.sheets(result)
    )


@click.command(short_help="Work out a new rating from typed results.")
@click.argument("rating")
@click.argument("games", nargs=-1, required=True, metavar="OPPONENT:RESULT...")
@options.k_factor
@click.option(
    "--base",
    metavar="RATING",
    help="If FIDE has since corrected your rating, the rating to add the change to.",
)
@options.rating_lists(
    "With this list, a name or an id may stand for any rating. The word fide downloads FIDE's."
)
@options.columns
@_type
@options.rules
@options.floor
@click.option(
    "--system", type=_SYSTEMS, default="fide", show_default=True, help="The rating system."
)
@click.option(
    "--deviation",
    metavar="RD",
    help="Your Glicko deviation. You can also write it in RATING, like 1500/200.",
)
@options.glicko
@click.option(
    "--speed",
    metavar="SPEED",
    help="The speed on Lichess, such as blitz, which sets its factor for gains.",
)
@options.output
def calc(
    rating: str,
    games: tuple[str, ...],
    system: str,
    format: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Work out a new rating from RATING, or "unrated", and one event's games.

    A result is win, draw or loss; w, d or l; or 1, 0.5 or 0.

    \b
    Examples:
      arpad calc 1800 2000:win 1800:draw 1650:loss --k 40
      arpad calc 1650 1700:1 1580:0.5 --born 2012 --type rapid
      arpad calc "Saga Lindqvist" Okafor:win 1503014:loss --list fide
      arpad calc unrated 1900:1 1850:0.5 1800:0 1950:1 2000:0
      arpad calc 1500 1000:loss --k 20 --formula --no-cap
      arpad calc 1500/200 1400/30:win 1550/100:loss --system glicko2
      arpad calc 1850/60 1900/45:win:black --system lichess --speed blitz
    """
    out, choices = Output(format, output, choices["rating_list"]), _of_system(system, choices)
    if system != "fide":
        _glicko(rating, games, system, out, choices)
        return
    if "/" in rating:
        raise click.UsageError(
            "A rating with a deviation needs --system glicko, glicko2 or lichess."
        )
    own, played, _, found = inputs.named(rating, list(map(typed_game, games)), [], choices)
    calculate = partial(calculator.calculate, own, played, **choices)
    result = calculate()
    junior = None if choices["born"] or getattr(own, "born", None) else as_junior(result, calculate)
    notes = (
        *found,
        result.edition.caveat,
        working.junior_note(str(junior.new_rating or "unrated")) if junior else None,
    )
    out.write(
        lambda: working.sheet(result),
        lambda: records.calculation_record(result),
        lambda: records.calculation_sheets(result),
        filter(None, notes),
    )


@click.command(short_help="Show the score that FIDE expects in one game.")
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
    record = records.expectation_record(expected)
    places = 4 if choices["formula"] else 2
    out.write(lambda: figure(expected, places), lambda: record, lambda: {"Result": [record]})
