"""FIDE's rules by month. The arrays of the kernels are filled from the scalar rules."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import dropwhile, product

import numpy as np
import polars as pl

from arpad.bulk import fide_kernels as kernels
from arpad.bulk.fide_kernels import CAREER, MONTH, RULES
from arpad.bulk.kernels import Floats, Players
from arpad.bulk.rater import Rater, RatingArrays, in_words
from arpad.bulk.spool import GameArrays
from arpad.bulk.starting_list import Starter
from arpad.fide import editions, first_rating, k_factor, lists, tables
from arpad.fide.editions import Edition, KValues
from arpad.formats.stream.times import EPOCH
from arpad.model import Month, Player, RatingType, values

_RATING_TYPES = RatingType.STANDARD, RatingType.RAPID
_NEVER = 1_000_000_000
_TABLE = np.array(
    [tables.expected_score(gap) for gap in range(-kernels.WIDEST_GAP, kernels.WIDEST_GAP + 1)],
    np.int32,
)
_COMPRESSED = np.array([rating and lists.compressed(rating) for rating in range(2000)], np.int32)
_OF_MONTH, _WIDTH, _POOLED = 3, 12, 4
"""In a row of `state`: where MONTH ends, where CAREER does, and each month of a pool."""


@cache
def _ks(k: KValues) -> list[int]:
    edition, year = replace(editions.STANDARD[-1], k=k), 2000
    cases = product((1, k_factor.JUNIOR_RATING, k_factor.TOP_RATING), (None, year), (None, 0))
    return [
        k_factor.derive(Player("", peak, born=born, games=games), year, edition).value
        for peak, born, games in cases
    ]


def _rules(now: Edition, then: Edition) -> tuple[int, ...]:
    """For a month under `now`, whose list is under `then`."""
    mismatch, k = now.mismatch or (_NEVER, _NEVER), now.k
    return (
        *(now.gap_limit or _NEVER, now.gap_limit_ends_at or _NEVER, now.one_benefit, *mismatch),
        *(now.k_times_games or _NEVER, now.halves_up, now.lowest_rating),
        *(then.lowest_rating, k_factor.lasting(k), then.k.top, then.k != k),
    )


class FideRater(Rater):
    def _month(self, period: int) -> Month:
        return (Month.of(EPOCH) if self.field.dated else Month.of(dt.date.today())).plus(period)

    def _open(self, period: int) -> None:
        k, floor = int(self.system.parameters["k"]), self.field.floor
        self._editions, self._rules, self._ks = _in_force(self._month(period), k, floor)

    def _begin(self, period: int, resumed: Mapping[int, Sequence[float]]) -> None:
        field = self.field
        self._open(period)
        self._now, self._careers = np.zeros(field.size, MONTH), np.zeros(field.size, CAREER)
        # Each month of an unrated player: its number, games, opponents' total and score.
        self._pools: dict[int, list[Sequence[int]]] = {}
        if field.pools:
            self._careers["rating_type"] = [pool in ("rapid", "blitz") for pool in field.pools]
        self._now["rating"] = self.system.parameters["start"]
        self._careers["k"] = self._newcomers_k(0)
        for number, starter in field.starters.items():
            if row := tuple(map(int, resumed.get(number, ()))):
                self._now[number], self._careers[number] = (
                    row[:_OF_MONTH],
                    row[_OF_MONTH:_WIDTH],
                )
                if row[_WIDTH:]:
                    self._pools[number] = [
                        row[n : n + _POOLED] for n in range(_WIDTH, len(row), _POOLED)
                    ]
            else:
                self._list(
                    self._now[number], self._careers[number], starter, self._month(period).year
                )

    def _newcomers_k(self, when: int) -> Players:
        standard, fast = (both[when].k.newcomer for both in self._editions)
        return np.asarray(np.where(self._careers["rating_type"], fast, standard), np.int32)

    def _list(self, now: np.void, career: np.void, starter: Starter, year: int) -> None:
        edition = self._editions[career["rating_type"]][0]
        rating, career["born"] = int((starter.rating or 0) + 0.5), starter.player.born or 0
        if rating < edition.lowest_rating and self.field.floor:
            now["rating"] = career["k"] = 0
        elif rating:
            supplied = None if self.system.parameters["k"] else starter.player.k
            rating = max(rating, edition.lowest_rating)
            player = replace(starter.player, rating=rating, k=supplied)
            player = replace(player, games=k_factor.games_behind(player, year, edition))
            now["rating"], career["peak"] = rating, max(rating, player.peak or 0)
            career["total"] = editions.NEWCOMER_GAMES if player.games is None else player.games
            career["k"] = k_factor.starting(player, year, edition).value
            career["ruled_k"] = k_factor.derive(replace(player, title=None), year, edition).value

    def _play(self, games: GameArrays, expected: Floats) -> None:
        kernels.play(games, self._now, self._careers, self._rules, _TABLE, expected)

    def _close(self, period: int, next_period: int) -> None:
        for month in range(period, next_period):
            self._publish(month)
            self._open(month + 1)

    def _publish(self, period: int) -> None:
        month, due = self._month(period + 1), np.zeros(self.field.size, np.bool_)
        if self.field.floor:
            due[self._first_ratings(period)] = True
        shown = due | (self._now["games"] > 0) if self.recorder else due
        compresses = self.field.floor and month == lists.COMPRESSION
        amended = any((now.k, now.floor) != (then.k, then.floor) for now, then in self._editions)
        if amended:  # Those with a starting rating and no game yet keep up with the newcomer's K.
            waiting = (self._careers["peak"] == 0) & (self._now["games"] == 0)
            self._careers["k"][waiting] = self._newcomers_k(1)[waiting]
        if compresses or amended or k_factor.no_longer_juniors(month):
            due |= self._careers["peak"] > 0

        before = self._now["rating"].copy() if self.recorder else None
        junior = k_factor.oldest_juniors(month.year)
        lines = k_factor.JUNIOR_RATING, k_factor.TOP_RATING, junior, editions.NEWCOMER_GAMES
        raised, holds = _COMPRESSED if compresses else _COMPRESSED[:0], not self.field.floor
        kernels.close(
            self._now, self._careers, self._rules, _TABLE, holds, raised, self._ks, lines, due
        )
        if self.recorder:
            players = np.flatnonzero(shown | (before != self._now["rating"])).astype(np.int32)
            self._record(players, period, self._figures)

    def _first_ratings(self, period: int) -> list[int]:
        """Pool the unrated players' month, and return those who now have a rating."""
        rated = []
        for number in np.flatnonzero(self._careers["met"]).tolist():
            now, career = self._now[number], self._careers[number]
            pool = self._pools.setdefault(number, [])
            if now["games"]:
                pool.append(
                    (
                        period,
                        int(now["games"]),
                        int(career["opponents"]),
                        int(now["score_minus_expected"]),
                    )
                )
            now["games"] = now["score_minus_expected"] = career["opponents"] = career["met"] = 0
            now["rating"], games = _first_rating(
                pool, period, self._editions[career["rating_type"]][0]
            )
            if now["rating"]:
                career["total"], career["k"] = games, 0
                del self._pools[number]
                rated.append(number)
        return rated

    def state(self) -> pl.Series:
        records = self._now, self._careers
        rows = in_words(*(each[field] for each in records for field in each.dtype.names or ()))
        pools = ["".join(f" {n}" for month in pool for n in month) for pool in self._pools.values()]
        return (
            rows + pl.repeat("", len(rows), eager=True).scatter(list(self._pools), pools)
            if pools
            else rows
        )

    def _final(self) -> RatingArrays:
        return self._figures(slice(None))

    def _figures(self, players: Players | slice) -> RatingArrays:
        ratings, ks = self._now["rating"][players], self._careers["k"][players]
        return RatingArrays(np.where(ratings, ratings, np.nan), k=np.where(ratings, ks, np.nan))


def _first_rating(pool: list[Sequence[int]], period: int, edition: Edition) -> tuple[int, int]:
    """The rating, or 0, and its games. The first score stays, since a zero after it counts."""
    if not (rules := edition.first_rating):
        return 0, 0
    pool[:] = dropwhile(lambda month: month[3] < rules.least_first_score, pool)
    counted = [month for month in pool if period - month[0] < rules.months]
    pool[1:] = [month for month in counted if month is not pool[0]]
    games, total, score = (sum(month[n] for month in counted) for n in (1, 2, 3))
    return first_rating.from_totals(games, total, score, rules, edition).rating or 0, games


@cache
def _in_force(
    month: Month, k: int, floor: bool
) -> tuple[list[tuple[Edition, Edition]], kernels.Records, Players]:
    """Each rating type's editions for a month and for its list, and the arrays that follow."""

    def amended(kind: RatingType, when: Month) -> Edition:
        edition = editions.in_force(kind, max(when, editions.earliest(kind)).first_day)
        edition = replace(edition, k=KValues(k, k, k, k)) if k else edition
        return edition if floor else replace(edition, floor=values.LOWEST_RATING, floor_holds=True)

    pairs = [(amended(kind, month), amended(kind, month.plus(1))) for kind in _RATING_TYPES]
    ks = np.array([each for _, then in pairs for each in _ks(then.k)], np.int32)
    return pairs, np.array([_rules(*pair) for pair in pairs], RULES), ks
