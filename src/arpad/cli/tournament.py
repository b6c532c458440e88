"""The commands `performance`, `need` and `forecast`."""

import os
import re
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import Any

import click

from arpad.cli import inputs, options, progress
from arpad.cli.output import Output
from arpad.model.values import typed_game

_OF_A_FILE = (
    "event",
    "time_control",
    "date_order",
    "host",
    "system",
    "fast_classic",
    "approved_format",
    "month",
    "on_list",
)


@click.command(short_help="Work out a performance rating from typed results.")
@click.argument("games", nargs=-1, required=True, metavar="OPPONENT:RESULT...")
@options.output
def performance(games: tuple[str, ...], format: str | None, output: Path | None) -> None:
    """The performance ratings of FIDE's tie-break rules.

    \b
    Examples:
      arpad performance 1750:1 1900:1 2200:0 1450:1 2100:1
    """
    from arpad.output import need as need_output
    from arpad.tournament.performance import performance

    out, result = Output(format, output), performance(map(typed_game, games))
    record = need_output.performance_record(result)
    out.write(
        lambda: need_output.performance_text(result), lambda: record, lambda: {"Result": [record]}
    )


def _without(choices: dict[str, Any], names: tuple[str, ...], why: str) -> dict[str, Any]:
    for option in click.get_current_context().command.params:
        if option.name in names and choices[option.name]:
            raise click.UsageError(f"{option.opts[0]} {why}.")
    return {name: value for name, value in choices.items() if name not in names}


def _is_a_file(argument: str) -> bool:
    """As against a rating or a name. A file has an ending such as .pgn or .TRF, or it exists."""
    from arpad.formats.files import is_address

    exists = not argument.isdigit() and os.path.lexists(argument)
    return exists or is_address(argument) or bool(re.search(r"\.([a-z]+|[A-Z]{3,})$", argument))


@click.command(short_help="Find the score needed for a rating or a norm.")
@click.argument("start", metavar="RATING|FILE...")
@click.argument("games", nargs=-1, metavar="[OPPONENT[:RESULT]]...")
@click.option("--target", metavar="RATING", help="The rating that you want to reach.")
@click.option("--norm", type=options.TITLES, help="The norm that you want to make.")
@click.option(
    "--remaining", metavar="N", help="How many games remain, if not all opponents are known."
)
@options.k_factor
@click.option("--federation", metavar="FED", help="Your federation, which matters for a norm.")
@click.option("--player", metavar="NAME_OR_ID", help="The player in the files to answer for.")
@click.option("--month", metavar="YYYY-MM", help="Count only the events that end in this month.")
@options.on_list
@options.norm_setting
@options.one_event
@options.approvals
@options.floor
@options.output
def need(
    start: str,
    games: tuple[str, ...],
    player: str | None,
    format: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """What to score in the games that remain, and what the next is worth.

    An opponent without a result is still to be played. For a norm, write one like 2450/GM/NOR.
    With --list, a name or an id may stand for any rating. Without --target or --norm, the goal is
    to keep the rating, or to earn a first one.

    \b
    Examples:
      arpad need 1800 2000:win 1750:loss 1850 1900 --target 1820 --k 20
      arpad need "Saga Lindqvist" Okafor:win Moreau --target 1900 --list fide
      arpad need unrated 1500:1 1620:0 --remaining 3
      arpad need open.trf --player Lindqvist --norm WIM
      arpad need first.pgn second.pgn --player Mia --born 2013 --target 1800
    """
    from arpad.output import need as need_output
    from arpad.tournament.need import need

    files, typed = [start, *filter(_is_a_file, games)], list(filterfalse(_is_a_file, games))
    out = Output(format, output, [*files, *choices["rating_list"]])
    played, coming = [typed_game(g) for g in typed if ":" in g], [g for g in typed if ":" not in g]
    from_files = player is not None or any(map(_is_a_file, files))
    if from_files and played:
        raise click.UsageError("A FILE goes with opponents, but not with their results.")
    if not from_files:
        choices = _without(choices, _OF_A_FILE, "needs a FILE")
        choices["type"] = choices["type"] or "standard"
        own, results, opponents, notes = inputs.named(start, played, coming, choices)
        result = replace(need(own, results, opponents, **choices), notes=tuple(notes))
    else:
        from arpad.tournament.need_in import need_in

        choices = _without(choices, ("federation",), "does not go with a FILE; use --list")
        result = need_in(list(map(inputs.report, files)), player, coming, **choices)
    out.write(
        lambda: need_output.text(result),
        lambda: need_output.record(result),
        lambda: need_output.sheets(result),
        result.notes,
    )


@click.command(short_help="Forecast how a round robin or a match may end.")
@click.argument("file", type=inputs.REPORT)
@click.option(
    "--cycles",
    "--games",
    "cycles",
    metavar="N",
    help="How often each pair meets. In a match, this is its number of games.",
)
@click.option(
    "--runs",
    metavar="N",
    default="200000",
    show_default=True,
    help="How many times to simulate the remaining games.",
)
@click.option(
    "--seed",
    metavar="N",
    default="0",
    show_default=True,
    help="The seed of the random numbers. The same seed gives the same forecast.",
)
@options.one_event
@options.approvals
@options.floor
@options.output
def forecast(file: str, format: str | None, output: Path | None, **choices: Any) -> None:
    """Expected scores, chances of first place, and rating changes.

    FILE is a table of players, or a part-played report.

    \b
    Examples:
      arpad forecast players.csv --cycles 2
      arpad forecast match.pgn --games 14 --seed 7
    """
    from arpad.output import forecast as forecast_output
    from arpad.tournament.forecast.forecast import forecast

    out = Output(format, output, [file, *choices["rating_list"]])
    result = forecast(file, progress=progress.bar, **choices)
    out.write(
        lambda: forecast_output.text(result),
        lambda: forecast_output.record(result),
        lambda: {"Players": forecast_output.players(result)},
        result.notes,
    )
