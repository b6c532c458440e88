"""The `resume` column: a player's inner figures, with which a later run goes on exactly.

It is text: the format, the system and its period, the time of the last game, the figures that the
row shows, and a row of the rater's state.
"""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from arpad.bulk.rater import day_of
from arpad.bulk.starting import Starter
from arpad.bulk.systems import System
from arpad.model import InputError
from arpad.values import count

FORMAT = 1
_WIDTHS = {"elo": 2, "fide": 12, "glicko": 6, "glicko2": 6, "lichess": 6}


class Resumed(NamedTuple):
    seconds: int | None
    floor: bool | None
    rows: dict[int, list[float]]
    notes: list[str]


def _label(system: System) -> str:
    return f"{system.name}/{system.period}"


def column(system: System, floor: bool, seconds: int, state: pl.Series) -> pl.Expr:
    """For a frame of the figures shown. Their sum changes if any of them is edited."""
    shown = pl.sum_horizontal("rating", "deviation", "volatility").round(6)
    start = pl.lit(f"{FORMAT} {_label(system)} {floor:d} {seconds}")
    return pl.concat_str(start, shown, pl.lit(state), separator=" ")


def resumed(system: System, starters: Mapping[int, Starter], first_game: int | None) -> Resumed:
    rows, stops, plain = {}, set(), 0
    for number, starter in starters.items():
        if not starter.resume:
            continue
        label, floor, seconds, shown, row = _parsed(starter)
        figures = filter(None, (starter.rating, starter.deviation, starter.volatility))
        unedited = abs(shown - sum(figures)) < 1e-5
        if label == _label(system) and unedited:
            rows[number] = row
            stops.add((seconds, floor))
        else:
            plain += 1
    if len(stops) > 1:
        raise InputError(
            "the list mixes the output of several runs", "Give one, or delete its resume column"
        )
    note = "Edited, or from another system, so only the figures shown are used"
    notes = [f"{note}: {count(plain, 'player')}"] if plain else []
    if not stops:
        return Resumed(None, None, {}, notes)
    seconds, floor = stops.pop()
    if first_game is not None and first_game < seconds:
        raise InputError(
            f"the list runs to {day_of(seconds)}, and the games start before that, on "
            f"{day_of(first_game)}",
            "Give only later games, or replay them all without --list",
        )
    return Resumed(seconds, floor, rows, notes)


def _parsed(starter: Starter) -> tuple[str, bool, int, float, list[float]]:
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
            return label, floor == "1", int(seconds), float(shown), row
    except (ValueError, KeyError, OverflowError):
        pass
    remedy = "Upgrade Arpad, or delete the column to start from the figures shown"
    raise InputError("the resume column is altered, or from a newer Arpad", remedy, starter.place)
