"""Checking the published lists against lists recomputed from the facts."""

import math
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from arpad.book.lists import stored_cards
from arpad.book.lists.recompute import recompute_lists
from arpad.book.lists.stored import Draft, Lists
from arpad.book.storage import players
from arpad.book.storage.players import Member
from arpad.book.storage.store import Store, month_of
from arpad.model import Month, RatingType
from arpad.rating.standing import Standing


class ListFigures(NamedTuple):
    """What a list shows of a player."""

    rating: int | None = None
    k: int | None = None
    games: int = 0
    active: bool = False

    @classmethod
    def of(cls, standing: Standing | None, month: Month) -> "ListFigures":
        if standing is None or standing.rating is None:
            return cls()
        games = standing.games if standing.month == month else 0
        return cls(standing.rating, standing.k, games, standing.is_active(month))


class CorrectedPlayer(NamedTuple):
    """A player whose published figures differ from what the facts give."""

    player: Member
    type: RatingType
    month: Month
    """The first list that differs."""
    published: ListFigures
    corrected: ListFigures
    latest_published: ListFigures
    latest_corrected: ListFigures
    merged_into: Member | None = None
    """Who has their games from now on."""

    @property
    def change(self) -> int | None:
        """On the latest published list."""
        was, now = self.latest_published.rating, self.latest_corrected.rating
        return now - was if was and now else None

    def __str__(self) -> str:
        was, now = self.latest_published.rating, self.latest_corrected.rating
        after = f"merged into {self.merged_into.name}" if self.merged_into else now or "unrated"
        return f"{self.player.name} {was or 'unrated'} -> {after}"


@dataclass(frozen=True)
class Check:
    """The published lists beside lists recomputed from the facts."""

    first: Month
    last: Month
    movers: tuple[CorrectedPlayer, ...] = field(repr=False)
    differing: int
    """Stored standings that differ in any figure or in their working."""
    awaiting: Month | None
    """From this list on a correction awaits `publish`, so differences there are expected."""
    ok: bool


def compare(store: Store, draft: Draft) -> tuple[CorrectedPlayer, ...]:
    """Who moves. The table `changed` gets every published standing that the draft has otherwise."""
    store.db.execute("DROP TABLE IF EXISTS temp.changed")
    store.db.execute(
        """CREATE TEMP TABLE changed (
            player INTEGER, type TEXT, month TEXT, UNIQUE (player, type, month))"""
    )
    if draft.since > store.latest:
        return ()
    old, new = (
        ", ".join(f"{t}.{name}" for name in Standing._fields) for t in ("standing", "draft")
    )
    differing = store.db.execute(
        f"""SELECT player, type, month, ({old}) IS ({new}), standing.working, draft.working
        FROM standing LEFT JOIN draft USING (player, type, month)
        WHERE withdrawn IS NULL AND month >= ?1
        AND ({old}, standing.working) IS NOT ({new}, draft.working)
        UNION ALL SELECT player, type, month, 0, NULL, NULL FROM draft
        WHERE month <= ?2 AND NOT EXISTS (
            SELECT 1 FROM standing WHERE withdrawn IS NULL
            AND (player, type, month) = (draft.player, draft.type, draft.month))""",
        (draft.since, store.latest),
    )
    changed = {
        (player, kind, month)
        for player, kind, month, same_figures, was, now in differing
        if not same_figures
        or stored_cards.without_wording(was) != stored_cards.without_wording(now)
    }
    store.insert("changed", changed, 3)
    return _movers(store, draft)


def _movers(store: Store, draft: Draft) -> tuple[CorrectedPlayer, ...]:
    by_list = defaultdict(list)
    for kind, month, player in store.db.execute(
        "SELECT type, month, player FROM changed ORDER BY month"
    ):
        by_list[RatingType(kind), month_of(month)].append(player)
    published, movers = Lists(store), {}
    for (kind, month), changed in by_list.items():
        numbers = [number for number in changed if (kind, number) not in movers]
        found = [
            (lists.standings(kind, m, numbers), m)
            for m in (month, store.latest)
            for lists in (published, draft)
        ]
        for number in numbers:
            was, now, latest_was, latest_now = (
                ListFigures.of(standings.get(number), m) for standings, m in found
            )
            if was != now or latest_was != latest_now:
                kept = store.person(number)
                movers[kind, number] = CorrectedPlayer(
                    player=players.member(store, number),
                    type=kind,
                    month=month,
                    published=was,
                    corrected=now,
                    latest_published=latest_was,
                    latest_corrected=latest_now,
                    merged_into=players.member(store, kept) if kept != number else None,
                )

    def size(mover: CorrectedPlayer) -> tuple[float, str]:
        joins_or_leaves = bool(mover.latest_published.rating) != bool(mover.latest_corrected.rating)
        return -math.inf if joins_or_leaves else -abs(mover.change or 0), mover.player.name

    return tuple(sorted(movers.values(), key=size))


def check(store: Store) -> Check:
    if (verdict := store.value("PRAGMA main.integrity_check(1)")) != "ok":
        raise sqlite3.DatabaseError(verdict)
    draft, _ = recompute_lists(store, store.opening, store.latest)
    movers = compare(store, draft)
    differing, first = store.row("SELECT count(*), min(month) FROM changed")
    ok = first is None or (store.stale_from is not None and month_of(first) >= store.stale_from)
    return Check(
        first=store.opening,
        last=store.latest,
        movers=movers,
        differing=differing,
        awaiting=store.stale_from,
        ok=ok,
    )
