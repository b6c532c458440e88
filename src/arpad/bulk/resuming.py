"""The `resume` column: a player's inner figures, with which a later run goes on exactly.

It is text: the format, the system with its period and parameters, the floor, the time of the last
game, the figures that the row shows, and a row of the rater's state.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from arpad.bulk.rater import day_of
from arpad.bulk.starting_list import Starter
from arpad.bulk.systems import RatingSystem
from arpad.model import InputError
from arpad.model.messages import Message, assumption, warning
from arpad.model.values import count

FORMAT = 1
_WIDTHS = {"elo": 2, "fide": 12, "glicko": 6, "glicko2": 6, "lichess": 6}


class Resumed(NamedTuple):
    seconds: int | None
    floor: bool | None
    rows: dict[int, list[float]]
    notes: list[str]


def _label(system: RatingSystem) -> str:
    return f"{system.name}/{system.period}"


def continued(
    system: RatingSystem, given: Collection[str], starters: Mapping[int, Starter]
) -> RatingSystem:
    """With the earlier run's period and parameters, but for those that are `given`."""
    starter = next((each for each in starters.values() if each.resume), None)
    earlier = starter and _parsed(starter)[0]
    if not earlier or earlier.name != system.name:
        return system
    kept = {name: value for name, value in earlier.parameters.items() if name not in given}
    return replace(system.varied(kept), period=(system if "period" in given else earlier).period)


def column(system: RatingSystem, floor: bool, seconds: int, state: pl.Series) -> pl.Expr:
    """For a frame of the figures shown. Their sum changes if any of them is edited."""
    shown = pl.sum_horizontal("rating", "deviation", "volatility").round(6)
    figures = ",".join(repr(float(system.parameters[name])) for name in sorted(system.parameters))
    start = pl.lit(f"{FORMAT} {_label(system)}/{figures} {floor:d} {seconds}")
    return pl.concat_str(start, shown, pl.lit(state), separator=" ")


def resumed(
    system: RatingSystem, starters: Mapping[int, Starter], first_game: int | None
) -> Resumed:
    rows, stops, plain = {}, set(), 0
    for number, starter in starters.items():
        if not starter.resume:
            continue
        earlier, floor, seconds, shown, row = _parsed(starter)
        figures = filter(None, (starter.rating, starter.deviation, starter.volatility))
        unedited = abs(shown - sum(figures)) < 1e-5
        if _label(earlier) == _label(system) and unedited:
            rows[number] = row
            stops.add((seconds, floor))
        else:
            plain += 1
    if len(stops) > 1:
        raise InputError(
            "the list mixes the output of several runs",
            "Give one run's output, or delete the list's resume column",
        )
    note = warning(
        "The list's rows for {} were edited, or come from another system. Only the figures that "
        "they show are used, and not their resume column",
        count(plain, "player"),
    )
    notes: list[str] = [note] if plain else []
    if not stops:
        return Resumed(None, None, {}, notes)
    seconds, floor = stops.pop()
    if first_game is not None and first_game < seconds:
        stop, start = (
            str(np.datetime64(each, "s")).replace("T", " ").removesuffix(" 00:00:00")
            for each in (seconds, first_game)
        )
        raise InputError(
            f"the list runs to {stop}, and the games start before that, on {start}",
            Message("Give only later games, or replay them all without {rating_list}"),
        )
    if first_game == seconds:
        notes.append(
            assumption(
                "The list already includes games of {}. The games of that day given here "
                "are assumed to be different ones",
                day_of(seconds),
            )
        )
    return Resumed(seconds, floor, rows, notes)


@lru_cache(maxsize=8)
def _system(label: str) -> RatingSystem:
    name, period, figures = label.split("/")
    names = sorted(RatingSystem.of(name, period, {}).parameters)
    typed: Any = dict(zip(names, map(float, figures.split(",")), strict=True))
    return RatingSystem.of(
        name, period, typed | {"k": typed["k"] or None} if name == "fide" else typed
    )


def _parsed(starter: Starter) -> tuple[RatingSystem, bool, int, float, list[float]]:
    try:
        version, label, floor, seconds, shown, *figures = starter.resume.split()
        row, width = list(map(float, figures)), _WIDTHS[label.partition("/")[0]]
        day_of(int(seconds))
        # Only a newcomer's stamp is NaN, and only FIDE's pools make a row longer.
        sound = all(abs(figure) < 2**31 or (n == 3 and width == 6) for n, figure in enumerate(row))
        whole = len(row) == width or (
            label.startswith("fide") and len(row) > width and len(row) % 4 == 0
        )
        if version == str(FORMAT) and sound and whole and (width != 12 or row[3] in (0, 1)):
            return _system(label), floor == "1", int(seconds), float(shown), row
    except (ValueError, KeyError, OverflowError):
        pass
    remedy = "Upgrade Arpad, or delete the column to start from the figures shown"
    raise InputError(
        "the resume column was altered, or comes from a newer Arpad", remedy, starter.place
    )
