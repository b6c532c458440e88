"""One list in order, as arrays. A property test holds it equal to `rankings.rank`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from arpad.book.lists.stored import Draft
from arpad.book.lists.views import ListVersion
from arpad.book.snapshot.index import NOBODY, Index, Table, digits
from arpad.book.storage import membership
from arpad.fide.ranking import JUNIOR_AGE, TEAM_SIZE, Category, RankedPlayer
from arpad.rating.rankings import Previous, Ranking, Request, rank

Positions = NDArray[np.signedinteger]
"""Positions in a `RankIndex`, from 0 at the top."""
RatingAndRank = tuple[int | None, int | None]

# At FIDE's size a rank index takes 40 MB, and a selection from it up to 12.
_RANK_INDEXES, _SELECTIONS = 12, 32


class RankIndex:
    """The rated players from the highest down, then the unrated."""

    def __init__(self, index: Index, version: ListVersion) -> None:
        self._index, self._year = index, version.dated.year
        standings, players = _in_force(index, version), index.players
        games = np.where(standings["month"] == digits(version.month), standings["games"], 0)
        if isinstance(version.lists, Draft):
            pending = index.pending[version.kind]
            games[:] = 0
            games[index.row_of[list(pending)]] = list(pending.values())
        listed = (standings["rating"] > 0) | players["present"]
        listed[index.row_of[index.hidden]] = False
        rows = np.flatnonzero(listed)
        rows = rows[np.lexsort((-games[rows], -standings["rating"][rows]))]
        standings, players = standings.take(rows), players.take(rows)

        self.numbers = players["number"].copy()
        self._position_of = np.full(len(index.row_of), -1, np.int32)
        self._position_of[self.numbers] = np.arange(len(rows))
        self._negated = -standings["rating"]  # In rising order, as a binary search needs.
        active = standings["active_until"] >= digits(version.dated)
        self._ranked = (self._negated < 0) & active & ~standings["provisional"]
        others = self._position_of[[*membership.unranked(version.lists.store, version.month)]]
        self._ranked[others[others >= 0]] = False
        self._woman, self._federation = players["woman"].copy(), players["federation"].copy()
        self._born = np.where(standings["born"], standings["born"], players["born"])
        order = np.argsort(self._federation, kind="stable").astype(np.int32)
        edges = np.searchsorted(self._federation[order], range(1, len(index.federations) + 1))
        self._by_federation = dict(zip(index.federations, np.split(order, edges)[1:], strict=True))

    def _holds(self, category: Category, positions: Positions | slice) -> NDArray[np.bool]:
        held = np.ones_like(self._woman[positions])
        if category.women:
            held &= self._woman[positions]
        if category.juniors:
            held &= self._born[positions] >= self._year - JUNIOR_AGE
        if category.federation is not None:
            held &= self._federation[positions] == self._index.federations.get(
                category.federation, -1
            )
        return held

    def shown(self, request: Request) -> Positions:
        name, nobody = request.category.federation, self.numbers[:0]
        positions = slice(None) if name is None else self._by_federation.get(name, nobody)
        shown = self._negated[positions] < 0 if request.inactive else self._ranked[positions]
        if request.unrated:
            shown = shown | (self._negated[positions] == 0)
        held = self._holds(replace(request.category, federation=None), positions)
        return (
            np.flatnonzero(held & shown)
            if isinstance(positions, slice)
            else positions[held & shown]
        )

    def among(self, numbers: NDArray[np.integer], category: Category) -> Positions:
        """Where those of these players stand who are of the category."""
        positions = np.sort(self._position_of[numbers])
        # Each once, and none who is not in the index.
        positions = positions[np.diff(positions, prepend=np.int32(-1)) > 0]
        return positions if category == Category() else positions[self._holds(category, positions)]

    def places(
        self, numbers: Sequence[int], category: Category, ranked: Positions
    ) -> list[RatingAndRank]:
        """These players' ratings and ranks in a category, whose ranked players are given."""
        positions = self.among(np.array(numbers, np.intp), category)
        negated = self._negated[positions]
        ahead = np.searchsorted(self._negated, negated).astype(ranked.dtype)
        ranks = (np.searchsorted(ranked, ahead) + 1) * self._ranked[positions]
        figures = zip((-negated).tolist(), ranks.tolist(), strict=True)
        found = dict(zip(self.numbers[positions].tolist(), figures, strict=True))
        pairs = (found.get(number, (0, 0)) for number in numbers)
        return [(rating or None, rank or None) for rating, rank in pairs]

    def teams(self, category: Category) -> Iterator[RankedPlayer]:
        """Each federation's best, with only what a ranking of federations reads."""
        for name in self._by_federation if category.federation is None else [category.federation]:
            for position in self.shown(Request(replace(category, federation=name)))[:TEAM_SIZE]:
                yield NOBODY._replace(
                    federation=name,
                    sex="F" if self._woman[position] else None,
                    born=int(self._born[position]) or None,
                    rating=-int(self._negated[position]),
                )


class RankIndexCache:
    """The rank indexes and selections that were asked for last, kept for the next page."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._rank_indexes: LRUCache[object, RankIndex] = LRUCache(_RANK_INDEXES)
        self._selections: LRUCache[object, Positions] = LRUCache(_SELECTIONS)
        self._tables: LRUCache[object, Ranking] = LRUCache(_SELECTIONS)

    def of(self, version: ListVersion) -> RankIndex:
        if (key := _key(version)) not in self._rank_indexes:
            self._rank_indexes[key] = RankIndex(self._index, version)
        return self._rank_indexes[key]

    def shown(self, version: ListVersion, request: Request) -> Positions:
        if (key := (_key(version), request)) not in self._selections:
            self._selections[key] = self.of(version).shown(request)
        return self._selections[key]

    def places(
        self, version: ListVersion | None, numbers: Sequence[int], category: Category
    ) -> Sequence[RatingAndRank]:
        if version is None:
            return [(None, None)] * len(numbers)
        return self.of(version).places(numbers, category, self.shown(version, Request(category)))

    def federations(
        self, now: ListVersion, before: ListVersion | None, category: Category
    ) -> Ranking:
        if (key := (_key(now), before and _key(before), category)) not in self._tables:
            earlier = Previous(self.of(before).teams(category), before.month) if before else None
            request, teams = Request(category, federations=True), self.of(now).teams(category)
            self._tables[key] = rank(now.dated, now.kind, request, teams, earlier)
        return self._tables[key]


def _key(version: ListVersion) -> object:
    return version.lists.as_of, version.kind, version.month


def _in_force(index: Index, version: ListVersion) -> Table:
    """Each player's latest standing, or a row of zeros."""
    rows, as_of = index.standings[version.kind], version.lists.as_of
    valid = np.flatnonzero(
        (rows["month"] <= digits(version.month))
        & (rows["published"] <= as_of)
        & (rows["withdrawn"] > as_of)
    )
    latest = np.full(len(index.players), len(rows))
    latest[index.row_of[rows["player"][valid]]] = valid  # Of several, NumPy keeps the last.
    return np.append(rows, np.zeros(1, rows.dtype)).take(latest)
