"""Elo and the Glicko family."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from arpad.bulk import kernels
from arpad.bulk.kernels import BOT, EDGE, GAIN, MU, PHI, SIGMA, Floats, Players
from arpad.bulk.rater import Field, Rater, RatingArrays, Recorder, in_words
from arpad.bulk.spool import GameArrays
from arpad.bulk.systems import RatingSystem, ReplayPeriod
from arpad.formats.stream.times import DAY
from arpad.glicko import systems
from arpad.glicko.formulas import CENTRE, GLICKO, GLICKO_2, LICHESS, SCALE

_MONTH_DAYS = 365.25 / 12


class _Continuous(Rater):
    """A system that can rate game by game, or gather a period's games."""

    def __init__(
        self, system: RatingSystem, field: Field, recorder: Recorder | None = None
    ) -> None:
        super().__init__(system, field, recorder)
        self._by_game = system.period is ReplayPeriod.GAME
        self._active = np.zeros(field.size, np.bool_)
        self._played: list[Players] = []

    def _join(self, games: GameArrays) -> Players:
        """Those for whom these are the period's first games."""
        self._played.append(kernels.newly_active(games, self._active))
        return self._played[-1]

    def _rejoin(self, sums: Floats) -> None:
        self._active[:] = sums.reshape(self.field.size, -1).any(axis=1)
        self._played = [np.flatnonzero(self._active).astype(np.int32)]

    def _leave(self) -> Players:
        players, self._played = np.concatenate([np.empty(0, np.int32), *self._played]), []
        self._active[players] = False
        return players

    def _after(self, games: GameArrays) -> Floats:
        return np.empty((len(games.white) if self.recorder and self._by_game else 0, 2, 3))

    def _record_games(self, games: GameArrays, figures: RatingArrays) -> None:
        if self.recorder and self._by_game:
            players = np.column_stack((games.white, games.black)).ravel()
            self.recorder(players, np.repeat(games.seconds, 2), figures)


class EloRater(_Continuous):
    def _begin(self, period: int, resumed: Mapping[int, Sequence[float]]) -> None:
        self._ratings = np.full(self.field.size, float(self.system.parameters["start"]))
        self._changes = np.zeros(self.field.size)
        for number, starter in self.field.starters.items():
            row = resumed.get(number) or (starter.rating or self._ratings[number], 0)
            self._ratings[number], self._changes[number] = row
        if resumed:
            self._rejoin(self._changes)

    def _play(self, games: GameArrays, expected: Floats) -> None:
        if not self._by_game:
            self._join(games)
        k, advantage = (float(self.system.parameters[name]) for name in ("k", "advantage"))
        changes, after = self._ratings if self._by_game else self._changes, self._after(games)
        kernels.elo(games, self._ratings, changes, k, advantage, expected, after)
        self._record_games(games, RatingArrays(after[:, :, 0].ravel()))

    def _close(self, period: int, next_period: int) -> None:
        players = self._leave()
        self._ratings[players] += self._changes[players]
        self._changes[players] = 0
        self._record(players, period, lambda players: RatingArrays(self._ratings[players]))

    def state(self) -> pl.Series:
        return in_words(self._ratings, self._changes)

    def _final(self) -> RatingArrays:
        return RatingArrays(self._ratings)


class GlickoRater(_Continuous):
    def __init__(
        self, system: RatingSystem, field: Field, recorder: Recorder | None = None
    ) -> None:
        super().__init__(system, field, recorder)
        self._constants = systems.constants(
            system.name, systems.GlickoParameters(**system.parameters)
        )
        self._is_lichess = self._constants.method == LICHESS
        a_day = systems.LICHESS_PERIODS_A_DAY if self._is_lichess else 1 / _MONTH_DAYS
        self._periods_a_second = a_day / DAY
        self._traits = _lichess_traits(field) if self._is_lichess else np.empty((0, 3))

    def _idle_until(self, period: int) -> float:
        """Glicko ages a player at the start of a period; Glicko-2 in its update."""
        return float(period - (self._constants.method == GLICKO_2))

    def _clock(self) -> float:
        return (self.now or 0) * self._periods_a_second

    def _begin(self, period: int, resumed: Mapping[int, Sequence[float]]) -> None:
        c = self._constants
        self._state = np.tile([c.mu, c.phi, c.sigma, np.nan], (self.field.size, 1))
        self._sums = np.zeros((self.field.size, 2))
        stamp = self._clock() if self._by_game else self._idle_until(period)
        for number, starter in self.field.starters.items():
            if row := resumed.get(number):
                self._state[number], self._sums[number] = row[:4], row[4:]
            elif starter.rating:
                phi = starter.deviation / SCALE if starter.deviation else c.phi
                self._state[number] = (
                    systems.to_mu(starter.rating),
                    phi,
                    starter.volatility or c.sigma,
                    stamp,
                )
        if resumed:
            self._rejoin(self._sums)

    def _play(self, games: GameArrays, expected: Floats) -> None:
        state, constants = self._state, self._constants
        if self._by_game:
            after = self._after(games)
            kernels.glicko_games(
                games, state, self._traits, self._periods_a_second, constants, expected, after
            )
            self._record_games(games, self._figures(after.reshape(-1, 3)))
        else:
            kernels.age(state, self._join(games), self._idle_until(self._period), constants)
            kernels.glicko_sums(games, state, self._sums, constants, expected)

    def _close(self, period: int, next_period: int) -> None:
        players = self._leave()
        kernels.glicko_close(self._state, self._sums, players, float(period), self._constants)
        self._record(players, period, lambda players: self._figures(self._state[players]))

    def state(self) -> pl.Series:
        return in_words(*self._state.T, *self._sums.T)

    def _final(self) -> RatingArrays:
        now = self._clock() if self._by_game else float(self._period)
        kernels.age(self._state, np.arange(self.field.size, dtype=np.int32), now, self._constants)
        return self._figures(self._state)

    def _figures(self, rows: Floats) -> RatingArrays:
        volatility = None if self._constants.method == GLICKO else rows[:, SIGMA]
        return RatingArrays(CENTRE + SCALE * rows[:, MU], SCALE * rows[:, PHI], volatility)


def _lichess_traits(field: Field) -> Floats:
    traits = np.tile([1.0, 1.0, 0.0], (field.size, 1))
    of_pool = {pool: _of_lichess_pool(pool) for pool in set(field.pools)}
    if field.pools:
        traits[:, [GAIN, EDGE]] = [of_pool[pool] for pool in field.pools]
    traits[list(field.bots), BOT] = 1
    return traits


def _of_lichess_pool(pool: str) -> tuple[float, float]:
    """The gain factor, and White's advantage as a share of that in standard chess."""
    kind = pool.rpartition(" ")[2]
    gain = systems.LICHESS_GAINS.get(kind, 1)
    if kind == "crazyhouse":
        return gain, systems.LICHESS_CRAZYHOUSE_ADVANTAGE / systems.DEFAULTS["lichess"].advantage
    return gain, kind not in systems.LICHESS_VARIANTS
