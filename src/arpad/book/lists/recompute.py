"""Computing draft lists from the stored facts, month by month."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from arpad.book.lists import opening, period, stored_cards
from arpad.book.lists.period import GameCounts, ScheduledPart
from arpad.book.lists.standing import ListRules, Standing
from arpad.book.lists.starting_ratings import StartingRating, StartingRatings
from arpad.book.lists.stored import Draft
from arpad.book.lists.stored_cards import Basis, StoredCard, StoredStanding
from arpad.book.storage.officer_figures import OfficerFigure, settings_for
from arpad.book.storage.store import Store, among
from arpad.fide.eligibility import countable
from arpad.fide.k_factor import games_behind, no_longer_juniors
from arpad.fide.working import Calculation
from arpad.model import Month, RatingType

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
    settings: Mapping[int, OfficerFigure],
    counts: GameCounts,
) -> Iterator[tuple[int, StoredStanding]]:
    if not scheduled:
        return
    store, month = draft.store, rules.month
    starting = StartingRatings(draft, rules, {n for b in scheduled for n in b.players.values()})
    by_player = period.cards_by_player(store, month, scheduled, starting, counts)
    reported_born = _reported_births(store, scheduled)
    for number, entries in store.progress(by_player.items(), f"Rating {month}", "players"):
        before = starting.before.get(number)
        stored = stored_cards.as_they_count([each for each, _ in entries], before)
        earlier = (
            before and before.pool_since and draft.rows(rules.kind, number, before.pool_since)
        ) or []
        calculation = stored_cards.calculate(
            [each.card for each in stored_cards.pooled(earlier, stored, before, rules)],
            before,
            rules,
        )

        if not (before and before.rating):
            before = _unlisted_start(before, entries, calculation, rules)
        born = starting.born.get(number) or before.born or reported_born.get(number)
        setting = settings.get(number)
        standing = _after(before, calculation, stored, born, rules)
        if not standing.rating and calculation.falls_off_list and not (setting and setting.rating):
            standing = standing.delisted()
        yield (
            number,
            StoredStanding(rules.close(standing, before, setting), stored_cards.encode(stored)),
        )


def _reported_births(store: Store, scheduled: Sequence[ScheduledPart]) -> dict[int, int]:
    """A birth year that only a report gives counts from the list that the report goes on."""
    rows = store.db.execute(
        """SELECT player, born FROM entrant
        WHERE report IN (SELECT value FROM json_each(?)) AND born NOTNULL ORDER BY born DESC""",
        [among(each.header.id for each in scheduled)],
    )
    return {store.person(player): born for player, born in rows}


def _unlisted_start(
    before: Standing | None,
    entries: Sequence[tuple[StoredCard, StartingRating]],
    calculation: Calculation,
    rules: ListRules,
) -> Standing:
    """What a player who is not on the list starts the period from."""
    blank = before or Standing(rules.month)
    if calculation.rating is None:
        return blank
    start = next(start for _, start in reversed(entries) if start.rating)
    if (player := start.reported) and start.k:
        return Standing(
            rules.month,
            active_until=rules.active_until,
            rating=calculation.rating,
            k=start.k.value,
            total_games=games_behind(
                replace(player, k=start.k.value), rules.month.year, rules.edition
            ),
            peak=max(player.peak or 0, calculation.rating),
            born=player.born,
            k_assumed=start.k.assumed,
            entered_at=start.rating,
        )
    return blank._replace(provisional=start.basis is Basis.START)


def _after(
    before: Standing,
    calculation: Calculation,
    stored: Sequence[StoredCard],
    born: int | None,
    rules: ListRules,
) -> Standing:
    """The standing with the period's games in it."""
    month, rating, games = rules.month, calculation.new_rating, calculation.games
    if not (rating or calculation.rating) or not (games or before.rating):
        games = sum(len(countable(each.card)) for each in stored)
        pool_since = before.pool_since or (month if games else None)
        return Standing(
            month, pool_since=pool_since, games=games, born=born, entered_at=before.entered_at
        )
    standing = Standing(
        month=month,
        active_until=rules.active_until if games else rules.carry(before).active_until,
        rating=rating,
        k=before.k,
        games=games,
        total_games=None if before.total_games is None else before.total_games + games,
        peak=before.peak,
        born=born,
        provisional=before.provisional,
        rating_assumed=any(each.basis in (Basis.REPORT, Basis.OPENING) for each in stored),
        k_assumed=before.k_assumed,
        entered_at=before.entered_at,
    )
    return (
        standing._replace(provisional=rules.is_provisional(standing))
        if before.provisional
        else standing
    )


def _others(
    draft: Draft, rules: ListRules, settings: Mapping[int, OfficerFigure]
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
    draft: Draft, rules: ListRules, players: Sequence[int], settings: Mapping[int, OfficerFigure]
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
