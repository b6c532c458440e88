"""One list in order, as arrays. A property test holds it equal to `rankings.rank`."""

from collections.abc import Iterator, Sequence

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from arpad.book.lists.stored import Draft
from arpad.book.lists.views import Issue
from arpad.book.reading.index import Index, Table, digits
from arpad.fide.ranking import JUNIOR_AGE, TEAM_SIZE, Category, Entry
from arpad.rankings import Request

Rungs = NDArray[np.intp]
"""Places on a ladder, from 0 at the top."""
Place = tuple[int | None, int | None]
"""A rating and a rank."""

# At FIDE's size a ladder takes 30 MB, and a selection from it up to 12.
_LADDERS, _SELECTIONS = 12, 32


class Ladder:
    """The rated players from the highest down, then the unrated."""

    def __init__(self, index: Index, issue: Issue) -> None:
        self._index, self._year = index, issue.month.year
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

    def _holds(self, category: Category, rungs: Rungs | slice = slice(None)) -> NDArray[np.bool]:
        held = np.ones_like(self._woman[rungs])
        if category.women:
            held &= self._woman[rungs]
        if category.juniors:
            held &= self._born[rungs] >= self._year - JUNIOR_AGE
        if (name := category.federation) is not None:
            known = self._index.federations
            held &= self._federation[rungs] == (known.index(name) + 1 if name in known else -1)
        return held

    def shown(self, request: Request) -> Rungs:
        rated = self._depth < 0
        shown = rated if request.inactive else self._ranked
        return np.flatnonzero(
            self._holds(request.category) & (shown | ~rated if request.unrated else shown)
        )

    def among(self, numbers: NDArray[np.integer], category: Category) -> Rungs:
        """Where those of these players stand who are of the category."""
        marked = np.zeros(len(self.numbers) + 1, bool)  # The last is for those not on the ladder.
        marked[self._rungs[numbers]] = True
        rungs = np.flatnonzero(marked[:-1])
        return rungs[self._holds(category, rungs)]

    def places(self, numbers: Sequence[int], category: Category, ranked: Rungs) -> list[Place]:
        """These players' ratings and ranks in a category, whose ranked players are given."""
        rungs = self.among(np.array(numbers, np.intp), category)
        depths = self._depth[rungs]
        ranks = np.searchsorted(ranked, np.searchsorted(self._depth, depths)) + 1
        figures = zip((-depths).tolist(), (ranks * self._ranked[rungs]).tolist(), strict=True)
        found = dict(zip(self.numbers[rungs].tolist(), figures, strict=True))
        pairs = (found.get(number, (0, 0)) for number in numbers)
        return [(rating or None, rank or None) for rating, rank in pairs]

    def teams(self, ranked: Rungs) -> Iterator[Entry]:
        """Each federation's best of these, with only what a ranking of federations reads."""
        rungs = ranked[np.argsort(self._federation[ranked], kind="stable")]
        edges = np.searchsorted(self._federation[rungs], range(1, len(self._index.federations) + 2))
        for name, first, end in zip(self._index.federations, edges, edges[1:], strict=False):
            for rung in rungs[first:end][:TEAM_SIZE]:
                sex, born = "F" if self._woman[rung] else None, int(self._born[rung]) or None
                rating = -int(self._depth[rung])
                yield Entry("", None, None, None, name, sex, born, rating, None, 0, True)


class Ladders:
    """The ladders and selections that were asked for last, kept for the next page."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._ladders: LRUCache[object, Ladder] = LRUCache(_LADDERS)
        self._selections: LRUCache[object, Rungs] = LRUCache(_SELECTIONS)

    def of(self, issue: Issue) -> Ladder:
        if (key := _key(issue)) not in self._ladders:
            self._ladders[key] = Ladder(self._index, issue)
        return self._ladders[key]

    def shown(self, issue: Issue, request: Request) -> Rungs:
        if (key := (_key(issue), request)) not in self._selections:
            self._selections[key] = self.of(issue).shown(request)
        return self._selections[key]

    def places(
        self, issue: Issue | None, numbers: Sequence[int], category: Category
    ) -> Sequence[Place]:
        if issue is None:
            return [(None, None)] * len(numbers)
        return self.of(issue).places(numbers, category, self.shown(issue, Request(category)))

    def teams(self, issue: Issue, category: Category) -> Iterator[Entry]:
        return self.of(issue).teams(self.shown(issue, Request(category)))


def _key(issue: Issue) -> object:
    return issue.lists.as_of, issue.kind, issue.month


def _in_force(index: Index, issue: Issue) -> Table:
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
