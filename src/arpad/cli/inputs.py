"""Arguments that may name something to download, where the library wants that said outright."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from arpad.cli import progress
from arpad.model.messages import by_importance
from arpad.rating.calculator import Rating


class _Report(click.ParamType[Any]):
    """A file, or the address of a broadcast or of a PGN file."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return report(value) if isinstance(value, str) else value


class _List(click.ParamType[Any]):
    """A file, or the word `fide` where no file has that name."""

    name = "list"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).lower() != "fide" or os.path.isfile(value):  # noqa: PTH113
            return value
        from arpad.sources.fide_lists import FideLists

        return FideLists(progress=progress.bar)


def report(argument: str) -> Any:
    from arpad.formats.files import is_address
    from arpad.sources.addresses import Address

    return Address(argument, progress=progress.bar) if is_address(argument) else argument


class Named(NamedTuple):
    player: Rating
    games: Sequence[tuple[Rating, str]]
    to_play: Sequence[Rating]
    notes: Sequence[str]


def named(
    player: str, games: Sequence[tuple[str, str]], to_play: Sequence[str], choices: dict[str, Any]
) -> Named:
    """Typed games, with listed players for names and ids. The list's options leave `choices`."""
    given = choices.pop("rating_list")
    options = {name: choices.pop(name, None) for name in ("list_month", "encoding", "columns")}
    if not given:
        if options["columns"]:
            raise click.UsageError("--columns needs a FILE or --list.")
        return Named(player, games, to_play, ())
    from arpad.rating.named_players import NamedPlayers

    listed = NamedPlayers(given, type=choices["type"], date=choices["date"], **options)
    return Named(
        listed.player(player),
        [(listed.opponent(opponent), result) for opponent, result in games],
        list(map(listed.opponent, to_play)),
        by_importance(listed.notes),
    )


REPORT, LIST = _Report(), _List()
