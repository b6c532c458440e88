"""Standings as they are stored: those published, and drafts laid over them."""

from collections.abc import Collection, Iterable, Iterator
from heapq import merge
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from arpad.book.lists.stored_cards import StoredStanding
from arpad.book.storage import membership
from arpad.book.storage.store import Store, among, month_of
from arpad.model import Month, RatingType
from arpad.rating.standing import Standing

FIGURES = ", ".join(Standing._fields)
_BATCH = 1000
_BY_PLAYER = "draft_by_player ON draft (player, type, month)"


def _standing(row: tuple[Any, ...]) -> Standing:
    month, active_until, pool_since = row[:3]
    months = (
        month_of(month),
        active_until and month_of(active_until),
        pool_since and month_of(pool_since),
    )
    return Standing._make(months + row[3:])


class Lists:
    """The published lists: as they stand, or as they stood after one entry of the log."""

    def __init__(self, store: Store, as_of: int | None = None) -> None:
        self.store = store
        self.as_of = store.next_entry - 1 if as_of is None else as_of
        self._table, self._valid = "standing", "withdrawn IS NULL"
        if as_of is not None:
            self._valid = f"published <= {as_of:d} AND coalesce(withdrawn > {as_of:d}, 1)"

    def _found(
        self, columns: str, kind: RatingType, month: Month, players: Collection[int]
    ) -> Iterable[Any]:
        return self.store.db.execute(
            f"""SELECT {columns} FROM json_each(?) AS wanted
            JOIN {self._table} AS found ON found.rowid = (
                SELECT rowid FROM {self._table}
                WHERE player = wanted.value AND type = ? AND month <= ? AND {self._valid}
                ORDER BY month DESC LIMIT 1)""",
            (among(sorted(players)), kind, month),
        )

    def standings(
        self, kind: RatingType, month: Month, players: Collection[int]
    ) -> dict[int, Standing]:
        """These players' figures on one month's list. Those who never had any are absent."""
        rows = self._found(f"{FIGURES}, player", kind, month, players)
        return {row[-1]: _standing(row[:-1]) for row in rows}

    def ratings(
        self, kind: RatingType, month: Month, players: Collection[int]
    ) -> dict[int, int | None]:
        return dict(self._found("player, rating", kind, month, players))

    def tally(self, kind: RatingType, month: Month, lowest: int) -> dict[int, int]:
        """How many ranked players have each rating on a published list, from `lowest` up."""
        rows = self.store.db.execute(
            f"""SELECT rating, count(*) FROM standing AS own
            WHERE type = ?1 AND rating >= ?3 AND month <= ?2 AND {self._valid}
            AND active_until >= ?2 AND NOT provisional AND (month = ?2 OR NOT EXISTS (
                SELECT 1 FROM standing WHERE player = own.player AND type = ?1
                AND month > own.month AND month <= ?2 AND {self._valid}))
            AND player NOT IN (SELECT value FROM json_each(?4)) GROUP BY rating""",
            (kind, month, lowest, among(membership.unranked(self.store, month))),
        )
        return dict(rows)

    def highest(self, kind: RatingType, month: Month) -> Iterator[int]:
        """The rated players of one month's list, from the top down, read as they are wanted."""
        ever, seen = self._ever_rated(kind, month), set[int]()
        while batch := list(islice(ever, _BATCH)):
            ratings = self.ratings(kind, month, {player for _, player in batch})
            for rating, player in batch:
                if ratings.get(player) == rating and player not in seen:
                    seen.add(player)
                    yield player

    def _ever_rated(self, kind: RatingType, month: Month) -> Iterator[tuple[int, int]]:
        """Each rating that a player has had up to that month, highest first, and the player."""
        return self.store.db.execute(
            f"""SELECT rating, player FROM {self._table}
            WHERE type = ? AND rating NOTNULL AND month <= ? AND {self._valid}
            ORDER BY rating DESC""",
            (kind, month),
        )

    def rows(
        self, kind: RatingType, player: int, since: Month | None = None
    ) -> list[StoredStanding]:
        rows = self.store.db.execute(
            f"""SELECT {FIGURES}, working FROM {self._table}
            WHERE player = ? AND type = ? AND month >= ? AND {self._valid} ORDER BY month""",
            (player, kind, since or ""),
        )
        return [StoredStanding(_standing(row[:-1]), row[-1]) for row in rows]

    def playing(self, kind: RatingType, first: Month, last: Month) -> set[int]:
        """Those who have games on these lists."""
        sql = f"""SELECT DISTINCT player FROM {self._table}
            WHERE type = ? AND month BETWEEN ? AND ? AND working NOTNULL AND {self._valid}"""
        return set(self.store.column(sql, kind, first, last))

    def born_in(self, year: int) -> set[int]:
        return set(self.store.column(f"SELECT player FROM {self._table} WHERE born = ?", year))


class Draft(Lists):
    """Lists recomputed from one month on, in a temporary table. Earlier ones are the published."""

    def __init__(self, store: Store, since: Month) -> None:
        super().__init__(store, store.next_entry)
        self.since, self._published = since, Lists(store)
        self._table, self._valid = "draft", "1"

    @classmethod
    def begin(cls, store: Store, since: Month) -> "Draft":
        store.db.execute("DROP TABLE IF EXISTS temp.draft")
        store.db.execute(
            f"""CREATE TEMP TABLE draft
            AS SELECT player, type, {FIGURES}, working FROM standing LIMIT 0"""
        )
        store.db.execute(f"CREATE UNIQUE INDEX {_BY_PLAYER}")
        store.db.execute("PRAGMA temp.cache_size = -100000")
        return cls(store, since)

    def keep(self) -> None:
        """Leave the table in the file. This is only for a private copy of the book."""
        self.store.db.execute("CREATE TABLE main.draft AS SELECT * FROM temp.draft")
        self.store.db.execute("DROP TABLE temp.draft")
        self.store.db.execute(f"CREATE UNIQUE INDEX {_BY_PLAYER}")

    def pending_players(self) -> list[int]:
        """Those who have a standing on a list that is not published yet."""
        sql = "SELECT DISTINCT player FROM draft WHERE month > ?"
        return self.store.column(sql, self.store.latest)

    def pending_games(self, kind: RatingType, players: Collection[int]) -> dict[int, int]:
        # A first rating's games include the pool, so the unrated months before it are left out.
        rows = self.store.db.execute(
            """SELECT player, coalesce(sum(CASE WHEN rating THEN games END), sum(games)) FROM draft
            WHERE player IN (SELECT value FROM json_each(?)) AND type = ? AND month > ?
            GROUP BY player""",
            (among(players), kind, self.store.latest),
        )
        return dict(rows)

    def _found(
        self, columns: str, kind: RatingType, month: Month, players: Collection[int]
    ) -> Iterable[Any]:
        """A drafted row comes later, and so takes the place of a published one."""
        found = self._published._found(columns, kind, min(month, self.since.plus(-1)), players)
        return (
            chain(found, super()._found(columns, kind, month, players))
            if month >= self.since
            else found
        )

    def _ever_rated(self, kind: RatingType, month: Month) -> Iterator[tuple[int, int]]:
        both = self._published._ever_rated(kind, month), super()._ever_rated(kind, month)
        return iter(merge(*both, key=itemgetter(0), reverse=True))

    def rows(
        self, kind: RatingType, player: int, since: Month | None = None
    ) -> list[StoredStanding]:
        published = self._published.rows(kind, player, since)
        kept = [row for row in published if row.standing.month < self.since]
        return kept + super().rows(kind, player, since)

    def playing(self, kind: RatingType, first: Month, last: Month) -> set[int]:
        published = self._published.playing(kind, first, min(last, self.since.plus(-1)))
        return published | super().playing(kind, first, last)

    def born_in(self, year: int) -> set[int]:
        return self._published.born_in(year) | super().born_in(year)

    def write(self, kind: RatingType, rows: Iterable[tuple[int, StoredStanding]]) -> None:
        name = kind.value
        flat = ((player, name, *standing, working) for player, (standing, working) in rows)
        self.store.insert("draft", flat, len(Standing._fields) + 3)
