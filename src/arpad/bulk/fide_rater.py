"""FIDE's rules by month. The arrays of the kernels are filled from the scalar rules."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from arpad import values
from arpad.bulk import fide_kernels as kernels
from arpad.bulk.fide_kernels import (
    BORN,
    CHAPTER,
    GAMES,
    MET,
    OPPONENTS,
    PEAK,
    RATING,
    RULED_K,
    SURPRISE,
    TOTAL,
    K,
    Whole,
)
from arpad.bulk.kernels import Floats, Players
from arpad.bulk.rater import Figures, Rater
from arpad.bulk.spool import Games
from arpad.bulk.starting import Starter
from arpad.fide import editions, first_rating, k_factor, lists, tables
from arpad.fide.editions import Edition, KValues
from arpad.formats.stream.batches import EPOCH
from arpad.model import Month, Player, RatingType

_CHAPTERS = RatingType.STANDARD, RatingType.RAPID
_NEVER = 1_000_000_000
_TABLE = np.array(
    [tables.expected_score(gap) for gap in range(-kernels.WIDEST_GAP, kernels.WIDEST_GAP + 1)],
    np.int32,
)
_HOT, _COLD, _POOLED = 3, 9, 4


@cache
def _ks(k: KValues) -> list[int]:
    edition, year = replace(editions.STANDARD[-1], k=k), 2000
    cases = product((1, k_factor.JUNIOR_RATING, k_factor.TOP_RATING), (None, year), (None, 0))
    return [
        k_factor.derive(Player("", peak, born=born, games=games), year, edition).value
        for peak, born, games in cases
    ]


def _rules(now: Edition, then: Edition) -> list[int]:
    """For a month under `now`, whose list is under `then`."""
    mismatch, k = now.mismatch or (_NEVER, _NEVER), now.k
    kept_top = k.top if k.top not in (k.newcomer, k.established) else -1
    return [
        *(now.gap_limit or _NEVER, now.gap_limit_ends_at or _NEVER, now.one_benefit, *mismatch),
        *(now.k_times_games or _NEVER, now.halves_up, now.floor or 1),
        *(then.floor or 1, kept_top, then.k.top, then.k != k),
    ]


class FideRater(Rater):
    def _month(self, period: int) -> Month:
        return (Month.of(EPOCH) if self.field.dated else Month.of(dt.date.today())).plus(period)

    def _edition(self, chapter: int, period: int) -> Edition:
        kind = _CHAPTERS[chapter]
        fide = editions.in_force(kind, max(self._month(period), editions.earliest(kind)).first_day)
        return _amended(fide.since, kind, int(self.system.parameters["k"]), self.field.floor)

    def _open(self, period: int) -> None:
        self._editions = [(self._edition(n, period), self._edition(n, period + 1)) for n in (0, 1)]
        self._rules = np.array([_rules(*both) for both in self._editions], np.int32)

    def _begin(self, period: int, resumed: Mapping[int, Sequence[float]]) -> None:
        field = self.field
        self._open(period)
        self._hot, self._cold = (
            np.zeros((field.size, _HOT), np.int32),
            np.zeros((field.size, _COLD), np.int32),
        )
        self._pools: dict[int, list[Sequence[int]]] = {}
        """Each month of an unrated player: its number, games, opponents' total and score."""
        if field.pools:
            self._cold[:, CHAPTER] = [pool in ("rapid", "blitz") for pool in field.pools]
        self._hot[:, RATING] = self.system.parameters["start"]
        self._renew_newcomers(0)
        for number, starter in field.starters.items():
            if row := [int(figure) for figure in resumed.get(number, ())]:
                self._hot[number], self._cold[number] = row[:_HOT], row[_HOT : _HOT + _COLD]
                if pool := [
                    row[at : at + _POOLED] for at in range(_HOT + _COLD, len(row), _POOLED)
                ]:
                    self._pools[number] = list(pool)
            else:
                self._list(number, starter, self._month(period).year)

    def _renew_newcomers(self, when: int) -> None:
        """Those who have a starting rating and no game yet keep up with the newcomer's K."""
        waiting = (self._cold[:, PEAK] == 0) & (self._hot[:, RATING] > 0)
        ks = np.array([both[when].k.newcomer for both in self._editions])
        self._cold[waiting, K] = ks[self._cold[waiting, CHAPTER]]

    def _list(self, number: int, starter: Starter, year: int) -> None:
        row, edition = self._cold[number], self._editions[self._cold[number, CHAPTER]][0]
        rating, row[BORN] = int((starter.rating or 0) + 0.5), starter.player.born or 0
        if rating < (edition.floor or 1) and self.field.floor:
            self._hot[number, RATING] = row[K] = 0
        elif rating:
            supplied = None if self.system.parameters["k"] else starter.player.k
            rating = max(rating, edition.floor or 1)
            player = replace(starter.player, rating=rating, k=supplied)
            games = k_factor.games_behind(player, year, edition)
            player = replace(player, games=games)
            self._hot[number, RATING], row[PEAK] = rating, max(rating, player.peak or 0)
            row[TOTAL] = k_factor.NEWCOMER_GAMES if games is None else games
            row[K] = supplied or k_factor.derive(player, year, edition).value
            row[RULED_K] = k_factor.derive(replace(player, title=None), year, edition).value

    def _play(self, games: Games, expected: Floats) -> None:
        kernels.play(games, self._hot, self._cold, self._rules, _TABLE, expected)

    def _close(self, period: int, next_period: int) -> None:
        players = kernels.close(self._hot, self._cold, self._rules, _TABLE, not self.field.floor)
        if self.field.floor:
            players = np.append(players, self._first_ratings(period))
        self._relist(players, period)
        for idle in range(period + 1, next_period):
            self._open(idle)
            self._relist(players[:0], idle)
        self._open(next_period)

    def _first_ratings(self, period: int) -> Players:
        rated = []
        for number in np.flatnonzero(self._cold[:, MET]).tolist():
            hot, cold = self._hot[number], self._cold[number]
            edition, pool = self._editions[cold[CHAPTER]][0], self._pools.setdefault(number, [])
            if hot[GAMES]:
                pool.append((period, int(hot[GAMES]), int(cold[OPPONENTS]), int(hot[SURPRISE])))
            hot[GAMES] = hot[SURPRISE] = cold[OPPONENTS] = cold[MET] = 0
            if rules := edition.first_rating:
                pool[1:] = [month for month in pool[1:] if period - month[0] < rules.months]
                first_counts = (
                    pool
                    and period - pool[0][0] < rules.months
                    and pool[0][3] >= rules.least_first_score
                )
                games, total, score = (
                    sum(month[n] for month in pool[not first_counts :]) for n in (1, 2, 3)
                )
                if rating := first_rating.from_totals(games, total, score, rules, edition).rating:
                    hot[RATING], cold[TOTAL] = rating, games
                    del self._pools[number]
                    rated.append(number)
        return np.array(rated, np.int32)

    def _relist(self, players: Players, period: int) -> None:
        month, before = self._month(period + 1), None
        compresses = self.field.floor and month == lists.COMPRESSION
        amended = any((now.k, now.floor) != (then.k, then.floor) for now, then in self._editions)
        changed = players
        if compresses or amended or month.month == 1:
            self._renew_newcomers(1)
            before = self._hot[:, RATING].copy()
            players = np.union1d(players, np.flatnonzero(self._cold[:, PEAK])).astype(np.int32)
        if compresses:
            ratings = self._hot[players, RATING].tolist()
            self._hot[players, RATING] = [rating and lists.compressed(rating) for rating in ratings]
        ks = np.array([_ks(then.k) for _, then in self._editions], np.int32).reshape(2, 3, 2, 2)
        lines = (
            k_factor.JUNIOR_RATING,
            k_factor.TOP_RATING,
            month.year - k_factor.JUNIOR_AGE,
            k_factor.NEWCOMER_GAMES,
        )
        kernels.relist(self._hot, self._cold, players, self._rules, ks, np.array(lines, np.int32))
        if before is not None and self.recorder:
            changed = np.union1d(changed, np.flatnonzero(before != self._hot[:, RATING])).astype(
                np.int32
            )
        self._record(
            changed, period, lambda players: self._figures(self._hot[players], self._cold[players])
        )

    def state(self) -> list[list[float]]:
        rows = list(np.hstack((self._hot, self._cold)).tolist())
        for number, pool in self._pools.items():
            rows[number] += (figure for month in pool for figure in month)
        return rows

    def _final(self) -> Figures:
        return self._figures(self._hot, self._cold)

    @staticmethod
    def _figures(hot: Whole, cold: Whole) -> Figures:
        rating, k = (
            np.where(hot[:, RATING] > 0, each, np.nan) for each in (hot[:, RATING], cold[:, K])
        )
        return Figures(rating, k=k)


@cache
def _amended(since: Month, kind: RatingType, k: int, floor: bool) -> Edition:
    edition = editions.in_force(kind, since.first_day)
    if k:
        edition = replace(edition, k=KValues(k, k, k, k))
    return edition if floor else replace(edition, floor=values.LOWEST_RATING, floor_holds=True)
