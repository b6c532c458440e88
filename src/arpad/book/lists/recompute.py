"""Computing draft lists from the stored facts, month by month."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from arpad.book.lists import opening, period, stored_cards
from arpad.book.lists.period import GameCounts, ScheduledPart
from arpad.book.lists.starting_ratings import StartingRatings
from arpad.book.lists.stored import Draft
from arpad.book.lists.stored_cards import StoredStanding
from arpad.book.storage.officer_figures import settings_for
from arpad.book.storage.store import Store, among
from arpad.fide.k_factor import no_longer_juniors
from arpad.model import Month, RatingType
from arpad.rating.next_list import NextList, Past
from arpad.rating.standing import GivenFigures, ListRules, Standing

_BATCH = 50_000


def recompute_lists(store: Store, since: Month, until: Month) -> tuple[Draft, GameCounts]:
    """Draft the lists of these months on top of those published before them."""
    draft, counts = Draft.begin(store, since), GameCounts()
    months = [since.plus(n) for n in range(until.since(since) + 1)]
    for month in store.progress(months, "Computing", "lists") if len(months) > 1 else months:
        scheduled = period.scheduled_on(store, month)
        for kind in RatingType:
            rules, settings = ListRules(store.rules, kind, month), settings_for(store, kind, month)
            if month == store.opening:
                draft.write(kind, opening.rows(store, rules, settings))
                continue
            rows = dict(_played(draft, rules, scheduled.pop(kind, []), settings, counts))
            draft.write(kind, sorted(rows.items()))
            for batch in _others(draft, rules, settings):
                idle = [number for number in batch if number not in rows]
                draft.write(kind, list(_idle(draft, rules, idle, settings)))
    return draft, counts


def _played(
    draft: Draft,
    rules: ListRules,
    scheduled: Sequence[ScheduledPart],
    settings: Mapping[int, GivenFigures],
    counts: GameCounts,
) -> Iterator[tuple[int, StoredStanding]]:
    if not scheduled:
        return
    store, coming = draft.store, NextList[int](rules)
    starting = StartingRatings(draft, rules, {n for b in scheduled for n in b.players.values()})
    period.enter_events(store, coming, scheduled, starting, counts)
    reported_born = _reported_births(store, scheduled)
    for number in store.progress(coming.players, f"Rating {rules.month}", "players"):
        before = starting.before.get(number)
        since = before and before.pool_since
        pool = stored_cards.periods(draft.rows(rules.kind, number, since), rules) if since else ()
        born = starting.born.get(number) or (before and before.born)
        past = Past(before, pool, born, reported_born.get(number))
        standing, _, cards = coming.rate(number, past, settings.get(number))
        yield number, StoredStanding(standing, stored_cards.encode(cards))


def _reported_births(store: Store, scheduled: Sequence[ScheduledPart]) -> dict[int, int]:
    """A birth year that only a report gives counts from the list that the report goes on."""
    rows = store.db.execute(
        """SELECT player, born FROM entrant
        WHERE report IN (SELECT value FROM json_each(?)) AND born NOTNULL ORDER BY born DESC""",
        [among(each.header.id for each in scheduled)],
    )
    return {store.person(player): born for player, born in rows}


def _others(
    draft: Draft, rules: ListRules, settings: Mapping[int, GivenFigures]
) -> Iterator[list[int]]:
    """The players whose figures may change without a game, in batches."""
    numbers = set(settings)
    if rules.concerns_everyone:
        numbers.update(draft.store.column("SELECT number FROM player"))
    elif born := no_longer_juniors(rules.month):
        numbers |= draft.born_in(born)
    remaining = iter(draft.store.progress(sorted(numbers), f"Updating {rules.month}", "players"))
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def _idle(
    draft: Draft, rules: ListRules, players: Sequence[int], settings: Mapping[int, GivenFigures]
) -> Iterator[tuple[int, StoredStanding]]:
    found = draft.standings(rules.kind, rules.month.plus(-1), players)
    for number in players:
        before = found.get(number)
        if before or number in settings:
            carried = (
                rules.carry(before)
                if before
                else opening.unlisted(draft.store, number, rules.month)
            )
            standing = rules.close(carried, before, settings.get(number))
            if standing != carried or (before and _differs(before, carried)):
                yield number, StoredStanding(standing, None)


def _differs(before: Standing, carried: Standing) -> bool:
    return (before.active_until, before.provisional) != (carried.active_until, carried.provisional)
