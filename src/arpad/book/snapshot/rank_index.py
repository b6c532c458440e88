"""One list in order, as arrays. A property test holds it equal to `rankings.rank`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from arpad.book.lists.stored import Draft
from arpad.book.lists.views import ListVersion
from arpad.book.snapshot.index import Index, Table, digits
from arpad.fide.ranking import JUNIOR_AGE, TEAM_SIZE, Category, RankedPlayer
from arpad.rating.rankings import Ranking, Request, rank

Positions = NDArray[np.signedinteger]
"""Places on a ladder, from 0 at the top."""
RatingAndRank = tuple[int | None, int | None]
"""A rating and a rank."""

# At FIDE's size a ladder takes 40 MB, and a selection from it up to 12.
_LADDERS, _SELECTIONS = 12, 32


class RankIndex:
    """The rated players from the highest down, then the unrated."""

    def __init__(self, index: Index, issue: ListVersion) -> None:
        self._index, self._year = index, issue.dated.year
        standings, players = _in_force(index, issue), index.players
        games = np.where(standings["month"] == digits(issue.month), standings["games"], 0)
        if isinstance(issue.lists, Draft):
            pending = index.pending[issue.kind]
            games[:] = 0
            games[index.seats[list(pending)]] = list(pending.values())
        seats = np.flatnonzero((standings["rating"] > 0) | players["present"])
        seats = seats[np.lexsort((-games[seats], -standings["rating"][seats]))]
        standings, players = standings.take(seats), players.take(seats)

        self.numbers = players["number"].copy()
        self._rungs = np.full(len(index.seats), -1, np.int32)
        self._rungs[self.numbers] = np.arange(len(seats))
        self._depth = -standings["rating"]  # It rises down the ladder, as a search needs.
        active = standings["active_until"] >= digits(issue.active_in)
        self._ranked = (self._depth < 0) & active & ~standings["provisional"]
        self._woman, self._federation = players["woman"].copy(), players["federation"].copy()
        self._born = np.where(standings["born"], standings["born"], players["born"])
        order = np.argsort(self._federation, kind="stable").astype(np.int32)
        edges = np.searchsorted(self._federation[order], range(1, len(index.federations) + 1))
        self._nations = dict(zip(index.federations, np.split(order, edges)[1:], strict=True))

    def _holds(self, category: Category, rungs: Positions | slice) -> NDArray[np.bool]:
        held = np.ones_like(self._woman[rungs])
        if category.women:
            held &= self._woman[rungs]
        if category.juniors:
            held &= self._born[rungs] >= self._year - JUNIOR_AGE
        if category.federation is not None:
            held &= self._federation[rungs] == self._index.federations.get(category.federation, -1)
        return held

    def shown(self, request: Request) -> Positions:
        name, nobody = request.category.federation, self.numbers[:0]
        rungs = slice(None) if name is None else self._nations.get(name, nobody)
        shown = self._depth[rungs] < 0 if request.inactive else self._ranked[rungs]
        if request.unrated:
            shown = shown | (self._depth[rungs] == 0)
        held = self._holds(replace(request.category, federation=None), rungs)
        return np.flatnonzero(held & shown) if isinstance(rungs, slice) else rungs[held & shown]

    def among(self, numbers: NDArray[np.integer], category: Category) -> Positions:
        """Where those of these players stand who are of the category."""
        rungs = np.sort(self._rungs[numbers])
        # Each once, and none who is off the ladder.
        rungs = rungs[np.diff(rungs, prepend=np.int32(-1)) > 0]
        return rungs if category == Category() else rungs[self._holds(category, rungs)]

    def places(
        self, numbers: Sequence[int], category: Category, ranked: Positions
    ) -> list[RatingAndRank]:
        """These players' ratings and ranks in a category, whose ranked players are given."""
        rungs = self.among(np.array(numbers, np.intp), category)
        depths = self._depth[rungs]
        ahead = np.searchsorted(self._depth, depths).astype(ranked.dtype)
        ranks = (np.searchsorted(ranked, ahead) + 1) * self._ranked[rungs]
        figures = zip((-depths).tolist(), ranks.tolist(), strict=True)
        found = dict(zip(self.numbers[rungs].tolist(), figures, strict=True))
        pairs = (found.get(number, (0, 0)) for number in numbers)
        return [(rating or None, rank or None) for rating, rank in pairs]

    def teams(self, category: Category) -> Iterator[RankedPlayer]:
        """Each federation's best, with only what a ranking of federations reads."""
        for name in self._nations if category.federation is None else [category.federation]:
            for rung in self.shown(Request(replace(category, federation=name)))[:TEAM_SIZE]:
                sex, born = "F" if self._woman[rung] else None, int(self._born[rung]) or None
                rating = -int(self._depth[rung])
                yield RankedPlayer("", None, None, None, name, sex, born, rating, None, 0, True)


class RankIndexCache:
    """The ladders and selections that were asked for last, kept for the next page."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._ladders: LRUCache[object, RankIndex] = LRUCache(_LADDERS)
        self._selections: LRUCache[object, Positions] = LRUCache(_SELECTIONS)
        self._tables: LRUCache[object, Ranking] = LRUCache(_SELECTIONS)

    def of(self, issue: ListVersion) -> RankIndex:
        if (key := _key(issue)) not in self._ladders:
            self._ladders[key] = RankIndex(self._index, issue)
        return self._ladders[key]

    def shown(self, issue: ListVersion, request: Request) -> Positions:
        if (key := (_key(issue), request)) not in self._selections:
            self._selections[key] = self.of(issue).shown(request)
        return self._selections[key]

    def places(
        self, issue: ListVersion | None, numbers: Sequence[int], category: Category
    ) -> Sequence[RatingAndRank]:
        if issue is None:
            return [(None, None)] * len(numbers)
        return self.of(issue).places(numbers, category, self.shown(issue, Request(category)))

    def federations(
        self, now: ListVersion, before: ListVersion | None, category: Category
    ) -> Ranking:
        if (key := (_key(now), before and _key(before), category)) not in self._tables:
            earlier = (self.of(before).teams(category), before.month) if before else (None, None)
            request, teams = Request(category, federations=True), self.of(now).teams(category)
            self._tables[key] = rank(now.dated, now.kind, request, teams, *earlier)
        return self._tables[key]


def _key(issue: ListVersion) -> object:
    return issue.lists.as_of, issue.kind, issue.month


def _in_force(index: Index, issue: ListVersion) -> Table:
    """Each seat's latest standing, or a row of zeros."""
    rows, as_of = index.standings[issue.kind], issue.lists.as_of
    valid = np.flatnonzero(
        (rows["month"] <= digits(issue.month))
        & (rows["published"] <= as_of)
        & (rows["withdrawn"] > as_of)
    )
    latest = np.full(len(index.players), len(rows))
    latest[index.seats[rows["player"][valid]]] = valid  # Of several, NumPy keeps the last.
    return np.append(rows, np.zeros(1, rows.dtype)).take(latest)
