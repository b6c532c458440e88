"""What all systems share: cutting games into periods, and stopping and resuming a run."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from arpad.bulk.kernels import Floats, Players
from arpad.bulk.spool import GameArrays
from arpad.bulk.starting_list import Starter
from arpad.bulk.systems import RatingSystem, ReplayPeriod
from arpad.formats.stream.times import DAY, EPOCH

NOTHING = np.empty(0)
_MONDAY = 4  # The first one after the epoch.


class RatingArrays(NamedTuple):
    """NaN is unrated, and None a figure that the system lacks."""

    rating: Floats
    deviation: Floats | None = None
    volatility: Floats | None = None
    k: Floats | None = None


Recorder = Callable[[Players, "np.ndarray | int", RatingArrays], None]
"""Told of players' figures, and from when they hold."""


@dataclass(frozen=True)
class Field:
    """The players of a run, by number."""

    size: int
    pools: Sequence[str] = ()
    bots: Collection[int] = ()
    starters: Mapping[int, Starter] = field(default_factory=dict)
    floor: bool = False
    dated: bool = True


def day_of(seconds: int) -> dt.date:
    return EPOCH + dt.timedelta(seconds // DAY)


def period_of(seconds: int, period: ReplayPeriod) -> int:
    if period is ReplayPeriod.MONTH:
        return 12 * (day_of(seconds).year - EPOCH.year) + day_of(seconds).month - 1
    return (seconds // DAY - _MONDAY) // 7 if period is ReplayPeriod.WEEK else seconds // DAY


def start_of(number: int, period: ReplayPeriod) -> int:
    if period is ReplayPeriod.MONTH:
        return (dt.date(EPOCH.year + number // 12, number % 12 + 1, 1) - EPOCH).days * DAY
    return (7 * number + _MONDAY if period is ReplayPeriod.WEEK else number) * DAY


def in_words(*columns: np.ndarray) -> pl.Series:
    """A text for each row, with the digits that give each figure back exactly."""
    frame = pl.DataFrame({str(number): column for number, column in enumerate(columns)})
    return frame.select(pl.concat_str(pl.all(), separator=" ")).to_series()


class Rater(ABC):
    """One system's state. Give it all the games in order, then `finish`."""

    def __init__(
        self, system: RatingSystem, field: Field, recorder: Recorder | None = None
    ) -> None:
        self.system, self.field, self.recorder = system, field, recorder
        self.now: int | None = None
        """The time of the latest game."""
        self._period = 0

    def begin(self, seconds: int, resumed: Mapping[int, Sequence[float]]) -> None:
        """Start at this time: that of the first game, or of the last before a stop."""
        self.now, self._period = seconds, period_of(seconds, self.system.period)
        self._begin(self._period, resumed)

    def rate(self, games: GameArrays, expected: Floats = NOTHING) -> None:
        period, first = self.system.period, 0
        if self.now is None:
            self.begin(int(games.seconds[0]), {})
        while first < len(games.seconds):
            stop = len(games.seconds)
            if period is not ReplayPeriod.GAME:
                number = period_of(int(games.seconds[first]), period)
                if number != self._period:
                    self._close(self._period, number)
                    self._period = number
                stop = int(np.searchsorted(games.seconds, start_of(number + 1, period)))
            self._play(games.part(first, stop), expected[first:stop])
            first = stop
        self.now = int(games.seconds[-1])

    def finish(self) -> RatingArrays:
        if self.system.period is not ReplayPeriod.GAME:
            self._close(self._period, self._period + 1)
        return self._final()

    def _record(
        self, players: Players, period: int, figures: Callable[[Players], RatingArrays]
    ) -> None:
        if self.recorder:
            self.recorder(players, start_of(period + 1, self.system.period), figures(players))

    @abstractmethod
    def _begin(self, period: int, resumed: Mapping[int, Sequence[float]]) -> None:
        """Take up the starters. Those in `resumed` have a row of `state` from an earlier run."""

    @abstractmethod
    def _play(self, games: GameArrays, expected: Floats) -> None:
        """Games of the open period."""

    @abstractmethod
    def _close(self, period: int, next_period: int) -> None: ...

    @abstractmethod
    def state(self) -> pl.Series:
        """Everyone's inner figures as text, with the last period still open."""

    @abstractmethod
    def _final(self) -> RatingArrays: ...
