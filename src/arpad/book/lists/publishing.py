"""Publishing new lists, and revising those that a correction has changed."""

import datetime as dt
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arpad.book.lists import audit, period, readings
from arpad.book.lists.audit import CorrectedPlayer
from arpad.book.lists.rating_changes import RatingChange, steps
from arpad.book.lists.recompute import recompute_lists
from arpad.book.lists.stored import FIGURES
from arpad.book.storage import possible_duplicates
from arpad.book.storage.possible_duplicates import Doubt
from arpad.book.storage.store import Store
from arpad.model import InputError, Month, RatingType
from arpad.model.messages import by_importance
from arpad.model.values import count, some
from arpad.rating import schedule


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
    movers: tuple[CorrectedPlayer, ...] = field(default=(), repr=False)
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)
    early: tuple[Month, ...] = ()
    """The lists whose closing date has not passed."""
    notes: tuple[str, ...] = field(default=(), repr=False)
    applied: bool = False
    steps: tuple[RatingChange, ...] = field(default=(), repr=False)
    """Only in a preview: what the new lists change."""
    entry: int = field(default=0, repr=False)
    """The last entry of the log that it rests on."""
    reread: tuple[CorrectedPlayer, ...] = field(default=(), repr=False)
    """Whom the corrected readings of FIDE's rules move, on lists that Arpad 0.3 published."""
    new_readings: bool | None = None
    """The officer's decision on that. None leaves those lists as they are, and asks again."""

    club: bool = field(default=False, repr=False)

    @property
    def why_early(self) -> str:
        if self.club:
            return f"{self.early[0].plus(-1).in_words} is not over"
        return f"the closing date for {self.early[0]} has not passed"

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
        if set(self.movers) - set(self.reread if self.new_readings else ()):
            concerns.append(
                f"it would change published figures of {count(len(self.movers), 'player')}"
            )
        if self.doubts and self.lists:
            concerns.append("some players may be entered twice")
        if self.early:
            concerns.append(self.why_early)
        return ", and ".join(concerns)


def require_datable(month: Month) -> None:
    """A list that is published early would make every report until then a late one."""
    if month > (last := Month.of(dt.date.today()).plus(1)):
        cause = f"it is too early for a list of {month}"
        raise InputError(cause, f"Choose a month no later than {last}")


def open_with(store: Store) -> None:
    """Publish the opening list, in a book that has no later one."""
    _publish_afresh(store, store.opening)


def up_to_date(copy: Store) -> Store:
    """Give a private copy of a club's book every list that its games make, as if published."""
    _publish_afresh(copy, copy.last_with_news())
    copy.log("publish", "")
    return Store(copy.db, copy.progress)


def _publish_afresh(store: Store, last: Month) -> None:
    store.db.execute("DELETE FROM standing")
    store.db.execute("DELETE FROM list")
    recompute_lists(store, store.opening, last)
    _copy(store, "1")
    months = (store.opening.plus(n) for n in range(last.since(store.opening) + 1))
    store.insert("list", [(month, store.next_entry) for month in months], 2)
    store.db.execute("UPDATE book SET stale_from = NULL")
    store.stale_from = None


def _copy(store: Store, condition: str, *parameters: object) -> None:
    store.db.execute(
        f"""INSERT INTO standing (published, player, type, {FIGURES}, working)
        SELECT ?, player, type, {FIGURES}, working FROM draft WHERE {condition}""",
        (store.next_entry, *parameters),
    )


def publish(
    store: Store,
    until: Month | None,
    consent: Callable[[Publication], bool],
    recompute: bool,
    reason: str | None,
    new_readings: readings.Decision = None,
) -> Publication:
    """Publish every list up to `until`, and revise earlier ones, if `consent` allows."""
    today = dt.date.today()
    until = until or Month.of(today)
    if until > store.latest:
        require_datable(until)
    since = store.opening if recompute else store.stale_from or store.latest.plus(1)
    last = max(until, store.latest)
    reread, decision = _decided(store, new_readings)
    # Readings that move nobody need no decision, and recomputing asks for its own.
    unopposed = decision is None and not store.old_readings_kept and since <= last
    if store.old_readings and (decision or (unopposed and (recompute or not reread))):
        store.use_old_readings(None)
        since = store.opening
    is_open = bool(reread and store.old_readings and decision is None)
    draft, counts = recompute_lists(store, since, last)
    months = [store.latest.plus(n + 1) for n in range(last.since(store.latest))]
    open_list = schedule.due(store.rules, today + dt.timedelta(1))
    result = Publication(
        latest=store.latest,
        lists=tuple(
            NewList(
                m, *(sum(n[m, kind] for kind in RatingType) for n in (counts.events, counts.games))
            )
            for m in months
        ),
        movers=audit.compare(store, draft),
        doubts=possible_duplicates.open_doubts(store),
        early=tuple(month for month in months if month >= open_list),
        notes=by_importance(
            (
                *period.notes(counts),
                *_waiting(store, last),
                *[readings.undecided(reread, last)] * is_open,
            )
        ),
        entry=store.next_entry - 1,
        reread=reread if store.old_readings or decision else (),
        new_readings=decision,
        club=store.club,
    )
    if since > last and decision is None:
        return result
    if not consent(result):
        return replace(result, steps=steps(draft, last, draft.pending_players()))

    store.db.execute(
        """UPDATE standing SET withdrawn = ? WHERE rowid IN (
            SELECT standing.rowid FROM changed JOIN standing USING (player, type, month)
            WHERE withdrawn IS NULL)""",
        [store.next_entry],
    )
    _copy(store, "month > ? OR (player, type, month) IN changed", store.latest)
    first = result.revised_from or store.latest.plus(1)
    store.insert(
        "list", [(first.plus(n), store.next_entry) for n in range(last.since(first) + 1)], 2
    )
    store.db.execute(
        """UPDATE book SET stale_from = NULL, opening_assumed = opening_assumed AND NOT ?,
        old_readings = ?, old_readings_kept = old_readings_kept OR ?""",
        [bool(months), store.old_readings, decision is False],
    )
    store.log("publish", _summary(result), reason)
    return replace(result, applied=True)


def _decided(
    store: Store, decision: readings.Decision
) -> tuple[tuple[CorrectedPlayer, ...], bool | None]:
    """Whom the corrected readings would move, and what the officer says to that."""
    if not store.old_readings or (store.old_readings_kept and decision is not True):
        return (), None
    movers = readings.who_would_move(store)
    if not movers:
        return (), None
    return movers, decision(movers) if callable(decision) else decision


def span(first: Month, last: Month) -> str:
    return f"the list of {first}" if first == last else f"the lists of {first} to {last}"


def _summary(result: Publication) -> str:
    lines = []
    if result.new_readings is not None:
        verb = "Accepted" if result.new_readings else "Declined"
        lines.append(f"{verb} the corrected readings of FIDE's rules for the published lists")
    if result.revised_from:
        lists, moved = span(result.revised_from, result.latest), count(len(result.movers), "player")
        lines.append(f"Revised {lists} for {moved}: {some(result.movers, 20)}")
    if result.lists:
        lines.append(f"Published {span(result.lists[0].month, result.lists[-1].month)}")
    return "\n".join(lines) or "Recomputed the lists; no figure moved"


def _waiting(store: Store, last: Month) -> Iterator[str]:
    events, month = store.row(
        """SELECT count(DISTINCT report), min(part.month) FROM part JOIN report USING (report)
        WHERE withdrawn IS NULL AND part.month > ?""",
        last,
    )
    if events:
        yield f"{count(events, 'event')} will be rated later, starting with the list of {month}"
