"""What a fit returns."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple

import polars as pl

from arpad.bulk import frames
from arpad.bulk.fitting.curves import parse_end
from arpad.bulk.fitting.lineup import Lineup
from arpad.bulk.fitting.model import Results
from arpad.bulk.fitting.settings import FitSettings
from arpad.bulk.frames import FrameKind
from arpad.bulk.kernels import Floats
from arpad.bulk.systems import ReplayPeriod


class PoolFigures(NamedTuple):
    """What a fit finds about a pool as a whole."""

    pool: str
    games: int
    players: int
    advantage: float | None
    """White's, in rating points. None if no game has colours."""
    draw_rate: float
    """Between equals."""
    deviation: float | None = None
    """The prior's."""
    pairs: int = 0
    """The pairs of games that the intervals rest on, or 0 if they rest on single games."""

    @classmethod
    def of(
        cls, lineup: Lineup, results: Results, unknowns: Floats, rate: float, settings: FitSettings
    ) -> "PoolFigures":
        fitted = round(float(unknowns[-1]) * settings.points, 2) + 0
        advantage = fitted if results.edge.any() else settings.advantage
        players = lineup.players
        return cls(players["pool"][0], len(lineup.halves), len(players), advantage, round(rate, 4))


@dataclass(frozen=True)
class _Fitted(Generic[FrameKind]):
    players: FrameKind = field(repr=False)
    """By pool, group and rank. It is a frame of the kind that was given, or else Polars's."""
    pools: tuple[PoolFigures, ...]
    settings: FitSettings
    left_out: Mapping[str, int]
    notes: tuple[str, ...] = field(repr=False)

    @property
    def games(self) -> int:
        return sum(pool.games for pool in self.pools)

    @property
    def advantage(self) -> float | None:
        """White's, in rating points. Of several pools, it is that of the largest."""
        return max(self.pools, key=lambda pool: pool.games).advantage


@dataclass(frozen=True)
class Fit(_Fitted[FrameKind]):
    """One rating for each player, fitted to all the games at once."""

    _superiority: Callable[[int], pl.DataFrame] = field(repr=False)

    def superiority(self, limit: int = 20) -> FrameKind:
        """The chance that `name` is stronger than `other`, among each group's best `limit`."""
        found = self._superiority(limit)
        result: FrameKind = frames.converted(found, frames.library_of(self.players))
        return result


@dataclass(frozen=True)
class FitOverTime(_Fitted[FrameKind]):
    """A curve for each player. `players` is the ranking on `date`."""

    date: dt.date
    period: ReplayPeriod
    min_games: int
    """A player with fewer games has no rank."""
    history: FrameKind = field(repr=False)
    """Each player's rating and band in each period in which they played."""
    peaks: FrameKind = field(repr=False)
    """Each player's highest row of `history`, the highest first."""
    leaders: FrameKind = field(repr=False)
    """The first of each pool's largest group at the end of each year."""
    followed: FrameKind = field(repr=False)
    """The part of `history` that a chart shows."""
    _ranking_on: Callable[[dt.date], pl.DataFrame] = field(repr=False)

    def at(self, date: dt.date | str | int) -> FrameKind:
        """The ranking on another day, or at the end of a month or a year."""
        found = self._ranking_on(parse_end(date))
        result: FrameKind = frames.converted(found, frames.library_of(self.players))
        return result


def with_frames_of(library: str | None, result: Fit[Any] | FitOverTime[Any]) -> Any:
    """With the frames that the user sees in another library's form."""
    shown = {n: v for n, v in vars(result).items() if frames.is_frame(v) and not n.startswith("_")}
    tables = {n: frames.converted(frames.as_table(frame), library) for n, frame in shown.items()}
    return replace(result, **tables)
