"""A rating for each player in each period in which they played, linked in order of time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.fitting.model import FIRST
from arpad.bulk.kernels import Floats, Players
from arpad.bulk.systems import ReplayPeriod
from arpad.formats.stream.times import DAY, Seconds

YEAR_DAYS = 365.25
Days = NDArray[np.int64]
"""Since 1970."""


def period_starts(seconds: Seconds, period: ReplayPeriod) -> Days:
    days = seconds // DAY
    if period is ReplayPeriod.MONTH:
        return days.astype("M8[D]").astype("M8[M]").astype("M8[D]").astype(np.int64)
    return days - (days + 3) % 7 if period is ReplayPeriod.WEEK else days  # 1970 began on Thursday.


class Chains(NamedTuple):
    """The unknowns, in order of time."""

    players: Players
    days: Days
    previous: Players
    white: Players
    """Each game's unknown for White."""
    black: Players

    @classmethod
    def of(cls, white: Players, black: Players, days: Days) -> "Chains":
        keys, sides = np.unique(
            np.tile(days, 2) << 32 | np.append(white, black), return_inverse=True
        )
        players = (keys & (2**32 - 1)).astype(np.int32)
        order, previous = np.argsort(players, kind="stable"), np.full(len(keys), FIRST, np.int32)
        same = players[order[1:]] == players[order[:-1]]
        previous[order[1:][same]] = order[:-1][same]
        white, black = sides.astype(np.int32).reshape(2, -1)
        return cls(players, keys >> 32, previous, white, black)

    def precision(self, of_first: float, drift: float) -> Floats:
        """`drift` is the deviation of a year's change, in log odds."""
        years = np.maximum(self.days - self.days[self.previous], 1) / YEAR_DAYS
        return np.where(self.previous == FIRST, of_first, 1 / (drift**2 * years))
