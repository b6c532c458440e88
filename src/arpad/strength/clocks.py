"""How the two players used their time."""

import numpy as np

from arpad.strength.errors import OPENING_MOVES
from arpad.strength.games import Play

_LONGEST_SECONDS = 2400
"""The fitted games have no slower clocks."""


def are_usable(play: Play) -> bool:
    """Without the time control, the time that a move took is not known."""
    return bool(play.clocks) and play.pace.increment is not None and _fits(play)


def _fits(play: Play) -> bool:
    return 0 < min(play.clocks[:2]) <= play.pace.seconds <= _LONGEST_SECONDS


def summary(play: Play) -> dict[str, float]:
    """Of both sides together. Times are measured against a fortieth of the player's allowance."""
    left, increment = np.floor(play.clocks), play.pace.increment or 0
    allowance = np.resize(left[:2], len(left) - 2) + 40 * increment + 1
    spent = (left[:-2] - left[2:] + increment).clip(0)
    time = np.log((spent + 0.5) / (allowance / 40))
    return {
        "time in the first moves": time[:OPENING_MOVES].mean(),
        "time in all moves": time.mean(),
        "spread of times": time.std(),
        "instant moves": np.mean(spent[: 4 * OPENING_MOVES] < 1),
    }
