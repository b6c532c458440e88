"""The snapshot's index: arrays of all that decides a player's place on any list."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpad.book.lists.stored import Draft
from arpad.book.snapshot.search import Names
from arpad.book.storage.players import PRESENT
from arpad.book.storage.store import Store
from arpad.fide.ranking import Category, RankedPlayer
from arpad.model import Month, RatingType

Table = NDArray[Any]

NOBODY = RankedPlayer(
    name="",
    id=None,
    title=None,
    women_title=None,
    federation=None,
    sex=None,
    born=None,
    rating=None,
    k=None,
    games=0,
    active=True,
)
"""To be given the few details that the arrays hold."""

_NEVER = 2**31 - 1
_PLAYER = np.dtype(
    [("number", "i4"), ("present", "?"), ("woman", "?"), ("born", "i2"), ("federation", "i4")]
)
_STANDING = np.dtype(
    [
        *((name, "i4") for name in ("published", "withdrawn", "player", "month", "active_until")),
        *(("games", "i4"), ("rating", "i2"), ("born", "i2"), ("provisional", "?")),
    ]
)
_FIGURES = """player, replace(month, '-', '') + 0, ifnull(replace(active_until, '-', '') + 0, 0),
    games, ifnull(rating, 0), ifnull(born, 0), provisional"""


def digits(month: Month) -> int:
    """202603, as the arrays hold a month."""
    return 100 * month.year + month.month


class Index:
    """Every player and standing as arrays, which one process can build and send to another."""

    def __init__(self, store: Store, draft: Draft, hidden: Collection[int]) -> None:
        self.hidden = np.array([*hidden], np.int32)
        """Those who are on no list."""
        named = store.column("SELECT DISTINCT federation FROM player WHERE federation != ''")
        self.federations = {name: code for code, name in enumerate(sorted(named), 1)}
        self.players = self._players(store)
        """In the order of those with equal ratings and games."""
        self.row_of = np.zeros(self.players["number"].max(initial=0) + 1, np.int32)
        """Each player's row in `players`, by their number."""
        self.row_of[self.players["number"]] = np.arange(len(self.players))
        self.standings = {kind: _standings(store, draft, kind) for kind in RatingType}
        drafted = draft.pending_players()
        self.pending = {kind: draft.pending_games(kind, drafted) for kind in RatingType}
        self.names = Names(_names(store))

    def _players(self, store: Store) -> Table:
        codes = self.federations
        rows = store.db.execute(
            f"""SELECT number, merged_into IS NULL AND {PRESENT}, title, women_title, sex,
            ifnull(born, 0), federation FROM player
            ORDER BY iif(typeof(id) = 'integer', id, 0), name, ifnull(id, 'None') || '', number"""
        )
        counted = store.progress(rows, "Ordering", "players")
        cells = (
            (number, present, _is_woman(title, women_title, sex), born, codes.get(federation, 0))
            for number, present, title, women_title, sex, born, federation in counted
        )
        return np.fromiter(cells, _PLAYER)


@cache
def _is_woman(title: str | None, women_title: str | None, sex: str | None) -> bool:
    entry = NOBODY._replace(title=title, women_title=women_title, sex=sex)
    return Category(women=True).holds(entry, year=0)


def _standings(store: Store, draft: Draft, kind: RatingType) -> Table:
    """Every version, oldest month first. The draft counts as the log's next entry."""
    rows = store.db.execute(
        f"""SELECT published, ifnull(withdrawn, iif(month >= ?1, ?2, {_NEVER})), {_FIGURES}
        FROM standing WHERE type = ?3
        UNION ALL SELECT ?2, {_NEVER}, {_FIGURES} FROM draft WHERE type = ?3""",
        (draft.since, draft.as_of, kind),
    )
    table = np.fromiter(store.progress(rows, f"Reading the {kind} lists", "rows"), _STANDING)
    return table[np.argsort(table["month"], kind="stable")]


def _names(store: Store) -> Iterator[tuple[int, str]]:
    rows = store.db.execute("SELECT number, name FROM player")
    for number, name in store.progress(rows, "Indexing", "names"):
        yield number, name
        if number in store.merged:
            yield store.person(number), name
