"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from arpad.model import RatingType

Command = TypeVar("Command", bound=Callable[..., None])

TYPES = click.Choice([kind.value for kind in RatingType], case_sensitive=False)


def _bundle(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def rules(command: Command) -> Command:
    return _bundle(
        click.option("--date", metavar="YYYY-MM-DD", help="The first day of play."),
        click.option(
            "--rules", metavar="YYYY-MM", help="Apply the rules in force then, whatever the date."
        ),
        click.option("--formula", is_flag=True, help="Use the logistic curve, not FIDE's table."),
        click.option(
            "--no-cap", "cap", flag_value=False, default=True, help="Drop the 400-point rule."
        ),
    )(command)


def floor(command: Command) -> Command:
    text = "Count and keep ratings under FIDE's floor of 1400."
    return click.option("--no-floor", "floor", flag_value=False, default=True, help=text)(command)


def output(command: Command) -> Command:
    return _bundle(
        click.option(
            "--format",
            type=click.Choice(["table", "csv", "json"], case_sensitive=False),
            help="How to print the result.  [default: table]",
        ),
        click.option(
            "--output",
            type=click.Path(dir_okay=False, path_type=Path),
            help="Write to a .txt, .csv, .json or .xlsx file.",
        ),
    )(command)
