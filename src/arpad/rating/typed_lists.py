"""One player's typed events, on the monthly lists that they go on."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from arpad.fide import k_factor, lists
from arpad.fide.k_factor import KFactor
from arpad.model import InputError, Month, Place, RatingType, values
from arpad.rating import calculator, schedule
from arpad.rating.calculator import Event, Rating
from arpad.rating.cards import UNRATED, Basis, StartingRating
from arpad.rating.next_list import NextList, standing_in
from arpad.rating.player_facts import PlayerFacts
from arpad.rating.rated_event import Choices
from arpad.rating.standing import RulesByMonth
from arpad.rating.timeline import ListResult, Shown, Timeline


@dataclass(frozen=True, eq=False)
class _Scheduled:
    month: Month
    first_day: dt.date
    event: Event


def calculate_lists(
    events: Iterable[Event],
    *,
    standard: Rating = None,
    born: int | None = None,
    games_played: int | None = None,
    peak: int | None = None,
    type: RatingType | str = RatingType.STANDARD,
    on_list: Month | str | None = None,
    rules: Month | str | None = None,
    formula: bool = False,
    cap: bool = True,
    floor: bool = True,
) -> tuple[ListResult, ...]:
    """Rate one player's events, each on the list that its `end` makes it due on.

    A later event whose rating is missing or unchanged is played on the rating that the earlier ones
    give. In rapid and blitz, a player without a rating plays on their `standard` one. The other
    options are those of `calculate_period` and of `rate`.

    >>> first = Event(1712, [(1760, 1)], k=40, date="2026-03-07")
    >>> second = Event(1712, [(1700, 1)], date="2026-03-28", end="2026-03-31")
    >>> [(str(each.month), each.new_rating) for each in calculate_lists([first, second])]
    [('2026-04', 1735), ('2026-05', 1754)]
    """
    given, kind = list(events), values.parse_type(type)
    facts = PlayerFacts.of(None, born, games_played, peak)
    choices = Choices.of(rules=rules, on_list=on_list, formula=formula, cap=cap, floor=floor)
    scheduled = _scheduled(given, choices)
    by_start = sorted(scheduled, key=lambda each: each.first_day)
    stand_in = values.parse_rating(standard) if lists.stand_in(kind) else None
    lowest = min(filter(None, (values.parse_rating(e.rating) for e in given)), default=stand_in)
    if lowest and not lists.reaches_floor(lowest, choices.edition(kind, by_start[0].first_day)):
        choices = replace(choices, floor=False)  # A typed rating is taken as it is.

    by_month = RulesByMonth(choices.rulebook(on_server=False), kind)
    starts, k = {}, None
    shown: dict[Month, list[Shown]] = {}
    for each in by_start:
        k = calculator.given_k(each.event) or k
        start = starts[each] = _start(each, k, facts, stand_in, kind, choices)
        player = facts.player(start.rating if start.basis is Basis.LIST else None)
        shown.setdefault(Month.of(each.first_day), []).append(Shown(player, k, start.k))
    timeline = Timeline(by_month, shown, facts.born)
    dated = bool(on_list) or any(event.date for event in given)
    for month, group in groupby(scheduled, lambda each: each.month):
        coming = NextList[None](by_month[month])
        for each in group:
            start = timeline.starting(Month.of(each.first_day), starts[each])
            edition = choices.edition(kind, each.first_day)
            card = calculator.card_of(each.event, each.first_day, edition, start.rating, start.k)
            coming.enter(None, 0, start, card)
        timeline.record(coming.rate(None, timeline.past(month)), on_a_list=dated)
    return tuple(timeline.results.values())


def _scheduled(events: Sequence[Event], choices: Choices) -> list[_Scheduled]:
    """In the order of their lists, and then of their first days."""
    if not events:
        raise InputError("there are no events", "Give at least one")
    found, dated = [], any(event.date or event.end for event in events)
    rulebook, on_list = choices.rulebook(on_server=False), choices.on_list
    for event in events:
        place = Place(event.name) if event.name else None
        if not dated:
            first = on_list.plus(-1).first_day if on_list else dt.date.today()
            found.append(_Scheduled(Month.of(first).plus(1), first, event))
            continue
        if not event.date:
            remedy = "Give every event its first day, since that decides its ratings and its list"
            raise InputError("the first day is missing", remedy, place)
        first, last = map(values.parse_date, (event.date, event.end or event.date))
        if last < first:
            raise InputError("the last day is before the first", "Correct one of them", place)
        if lists.is_long_event(first, last):
            cause = f"an event of over {lists.LONG_EVENT.days} days is rated month by month"
            raise InputError(cause, "Give each month's games as an event of their own", place)
        schedule.require_in_time(last, on_list, "the event", place)
        found.append(_Scheduled(on_list or schedule.due(rulebook, last), first, event))
    return sorted(found, key=lambda each: (each.month, each.first_day))


def _start(
    scheduled: _Scheduled,
    k: KFactor | None,
    facts: PlayerFacts,
    stand_in: int | None,
    kind: RatingType,
    choices: Choices,
) -> StartingRating:
    day, rating = scheduled.first_day, values.parse_rating(scheduled.event.rating)
    player = facts.player(rating or stand_in)
    if not player.rating:
        return UNRATED
    by_rule = k_factor.derive(
        player, day.year, choices.edition(kind if rating else RatingType.STANDARD, day)
    )
    if rating:
        return StartingRating(Basis.LIST, rating, k or by_rule)
    return standing_in(player, k or by_rule, choices.edition(kind, day))
