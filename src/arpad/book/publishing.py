"""Publishing lists, revising those that a correction has changed, and checking them all."""

import datetime as dt
import math
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arpad.book import cards, doubts, placing, players
from arpad.book.doubts import Doubt
from arpad.book.lists import FIGURES, Draft, Lists
from arpad.book.outlook import NOBODY_RATED
from arpad.book.period import Tally
from arpad.book.players import Member
from arpad.book.replay import replay
from arpad.book.standing import Standing
from arpad.book.store import Store, month_of
from arpad.model import InputError, Month, RatingType
from arpad.values import count, some

MONTHS_AHEAD = 1200


class Figures(NamedTuple):
    """What a list shows of a player."""

    rating: int | None = None
    k: int | None = None
    games: int = 0
    active: bool = False

    @classmethod
    def of(cls, standing: Standing | None, month: Month) -> "Figures":
        if standing is None or standing.rating is None:
            return cls()
        games = standing.games if standing.month == month else 0
        return cls(standing.rating, standing.k, games, standing.is_active(month))


class Mover(NamedTuple):
    """A player whose published figures differ from what the facts give."""

    player: Member
    type: RatingType
    month: Month
    """The first list that differs."""
    published: Figures
    corrected: Figures
    latest_published: Figures
    latest_corrected: Figures

    @property
    def change(self) -> int | None:
        """On the latest published list."""
        was, now = self.latest_published.rating, self.latest_corrected.rating
        return now - was if was and now else None


class NewList(NamedTuple):
    month: Month
    events: int
    games: int


@dataclass(frozen=True)
class Publication:
    """What `publish` did, or would do."""

    latest: Month
    """The latest list before it."""
    lists: tuple[NewList, ...] = ()
    movers: tuple[Mover, ...] = field(default=(), repr=False)
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)
    early: tuple[Month, ...] = ()
    """The lists whose closing date has not passed."""
    notes: tuple[str, ...] = field(default=(), repr=False)
    applied: bool = False

    @property
    def revised_from(self) -> Month | None:
        return min((mover.month for mover in self.movers), default=None)

    @property
    def needs_consent(self) -> bool:
        return bool(self.concern)

    @property
    def concern(self) -> str:
        """Why the officer is asked before this is published."""
        concerns = []
        if self.movers:
            concerns.append(
                f"it would change published figures of {count(len(self.movers), 'player')}"
            )
        if self.doubts and self.lists:
            concerns.append("some players may be entered twice")
        if self.early:
            concerns.append(f"the closing date for {self.early[0]} has not passed")
        return ", and ".join(concerns)


@dataclass(frozen=True)
class Check:
    """The published lists beside lists recomputed from the facts."""

    first: Month
    last: Month
    movers: tuple[Mover, ...] = field(repr=False)
    differing: int
    """Stored standings that differ in any figure or in their working."""
    awaiting: Month | None
    """From this list on a correction awaits `publish`, so differences there are expected."""
    ok: bool


def open_with(store: Store) -> None:
    """Publish the opening list, in a book that has no later one."""
    store.db.execute("DELETE FROM standing")
    store.db.execute("DELETE FROM list")
    replay(store, store.opening, store.opening)
    _copy(store, "1")
    store.insert("list", [(store.opening, store.next_entry)], 2)
    store.db.execute("UPDATE book SET stale_from = NULL")
    store.stale_from = None


def _copy(store: Store, condition: str, *parameters: object) -> None:
    store.db.execute(
        f"""INSERT INTO standing (published, player, type, {FIGURES}, working)
        SELECT ?, player, type, {FIGURES}, working FROM draft WHERE {condition}""",
        (store.next_entry, *parameters),
    )


def _compare(store: Store, draft: Draft) -> None:
    """Fill the table `changed` with the published standings that the draft has otherwise."""
    store.db.execute(
        "CREATE TEMP TABLE changed (player INTEGER, type TEXT, month TEXT, UNIQUE (player, type, month))"
    )
    if draft.since > store.latest:
        return
    old, new = (
        ", ".join(f"{table}.{name}" for name in Standing._fields) for table in ("standing", "draft")
    )
    differing = store.db.execute(
        f"""SELECT player, type, month, ({old}) IS ({new}), standing.working, draft.working
        FROM standing LEFT JOIN draft USING (player, type, month)
        WHERE withdrawn IS NULL AND month >= ?1 AND ({old}, standing.working) IS NOT ({new}, draft.working)
        UNION ALL SELECT player, type, month, 0, NULL, NULL FROM draft WHERE month <= ?2 AND NOT EXISTS (
            SELECT 1 FROM standing WHERE withdrawn IS NULL
            AND (player, type, month) = (draft.player, draft.type, draft.month))""",
        (draft.since, store.latest),
    )
    changed = {
        (player, kind, month)
        for player, kind, month, same_figures, was, now in differing
        if not same_figures or cards.without_wording(was) != cards.without_wording(now)
    }
    store.insert("changed", changed, 3)


def _movers(store: Store, draft: Draft) -> tuple[Mover, ...]:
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
            was, now, *latest = (Figures.of(standings.get(number), m) for standings, m in found)
            if was != now or latest[0] != latest[1]:
                movers[kind, number] = Mover(
                    players.member(store, number), kind, month, was, now, *latest
                )

    def size(mover: Mover) -> tuple[float, str]:
        joins_or_leaves = bool(mover.latest_published.rating) != bool(mover.latest_corrected.rating)
        return -math.inf if joins_or_leaves else -abs(mover.change or 0), mover.player.name

    return tuple(sorted(movers.values(), key=size))


def publish(
    store: Store,
    until: Month | None,
    consent: Callable[[Publication], bool],
    recompute: bool,
    reason: str | None,
) -> Publication:
    """Publish every list up to `until`, and revise earlier ones, if `consent` allows."""
    today = dt.date.today()
    until = until or Month.of(today)
    if until.since(Month.of(today)) > MONTHS_AHEAD:
        raise InputError(f"{until} is over {MONTHS_AHEAD // 12} years ahead", "Check the month")
    since = store.opening if recompute else store.stale_from or store.latest.plus(1)
    last = max(until, store.latest)
    draft, tally = replay(store, since, last)
    _compare(store, draft)
    months = [store.latest.plus(n + 1) for n in range(last.since(store.latest))]
    open_list = placing.due(store.rules, today + dt.timedelta(1))
    result = Publication(
        store.latest,
        tuple(
            NewList(
                m, *(sum(n[m, kind] for kind in RatingType) for n in (tally.events, tally.games))
            )
            for m in months
        ),
        _movers(store, draft),
        doubts.open_doubts(store),
        tuple(month for month in months if month >= open_list),
        (*remarks(tally), *_waiting(store, last)),
    )
    if since > last or not consent(result):
        return result

    store.db.execute(
        """UPDATE standing SET withdrawn = ? WHERE rowid IN (
            SELECT standing.rowid FROM changed JOIN standing USING (player, type, month) WHERE withdrawn IS NULL)""",
        [store.next_entry],
    )
    _copy(store, "month > ? OR (player, type, month) IN changed", store.latest)
    first = result.revised_from or store.latest.plus(1)
    store.insert(
        "list", [(first.plus(n), store.next_entry) for n in range(last.since(first) + 1)], 2
    )
    store.db.execute(
        "UPDATE book SET stale_from = NULL, opening_assumed = opening_assumed AND NOT ?",
        [bool(months)],
    )
    store.log("publish", _summary(result), reason)
    return replace(result, applied=True)


def span(first: Month, last: Month) -> str:
    return f"the list of {first}" if first == last else f"the lists of {first} to {last}"


def _summary(result: Publication) -> str:
    lines = []
    if result.revised_from:
        moves = (
            f"{m.player.name} {m.latest_published.rating or 'unrated'} -> {m.latest_corrected.rating or 'unrated'}"
            for m in result.movers
        )
        lines.append(
            f"Revised {span(result.revised_from, result.latest)} for {count(len(result.movers), 'player')}: {some(moves, 20)}"
        )
    if result.lists:
        lines.append(f"Published {span(result.lists[0].month, result.lists[-1].month)}")
    return "\n".join(lines) or "Recomputed the lists; no figure moved"


def remarks(tally: Tally) -> Iterator[str]:
    if tally.nobody_rated:
        yield f"{some(dict.fromkeys(tally.nobody_rated), 3)}: {NOBODY_RATED}"
    for why, events in tally.left_out.items():
        yield f"Left out, {count(events.total(), 'game')}: {why}. In {some(events, 3)}"
    for note, names in tally.notes.items():
        yield f"{some(dict.fromkeys(names), 3)}: {note}"


def _waiting(store: Store, last: Month) -> Iterator[str]:
    events, month = store.row(
        """SELECT count(DISTINCT report), min(part.month) FROM part JOIN report USING (report)
        WHERE withdrawn IS NULL AND part.month > ?""",
        last,
    )
    if events:
        yield f"Waiting for later lists, from that of {month}: {count(events, 'event')}"


def check(store: Store) -> Check:
    if (verdict := store.value("PRAGMA main.integrity_check(1)")) != "ok":
        raise sqlite3.DatabaseError(verdict)
    draft, _ = replay(store, store.opening, store.latest)
    _compare(store, draft)
    differing, first = store.row("SELECT count(*), min(month) FROM changed")
    ok = first is None or (store.stale_from is not None and month_of(first) >= store.stale_from)
    return Check(
        store.opening, store.latest, _movers(store, draft), differing, store.stale_from, ok
    )
