"""From reports to everyone's new rating."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from arpad.events.reading import Report, Reports, at_rate_of_play, flattened, read_options
from arpad.fide import rule_notes
from arpad.fide.change import rate_period
from arpad.model import InputError, Month, RatingType, values
from arpad.model.messages import Message, assumption, by_importance
from arpad.rating.cards import LeftOut, build_cards
from arpad.rating.list_lookup import ListSource, indexed, lists_for, names_on
from arpad.rating.people import People, Person
from arpad.rating.results import PlayerResult, RatedPeriod
from arpad.rating.selection import Choices, RatedEvent, select
from arpad.rating.selection import remarks as event_remarks
from arpad.rating.starting_ratings import starting_ratings


def rate(
    *reports: Report | Sequence[Report],
    rating_list: ListSource | Sequence[ListSource] | None = None,
    list_month: Month | str | None = None,
    type: RatingType | str | None = None,
    month: Month | str | None = None,
    date: dt.date | str | None = None,
    rules: Month | str | None = None,
    time_control: str | None = None,
    match_games: int | None = None,
    fast_classic: bool = False,
    base: Mapping[str | int, int] | None = None,
    formula: bool = False,
    cap: bool = True,
    floor: bool = True,
    encoding: str | None = None,
    date_order: str | None = None,
) -> RatedPeriod:
    """Rate reports, given as files or as `Tournament`s, as one rating period.

    The options are those of `arpad rate`. `base` maps a player's name or id to the rating that
    their change is added to, where FIDE has corrected it. Bad input raises `InputError`.
    """
    given = flattened(reports)
    choices = Choices(
        None if type is None else values.parse_type(type),
        None if month is None else values.parse_month(month),
        None if rules is None else values.parse_month(rules),
        None if date is None else values.parse_date(date),
        fast_classic,
        formula,
        cap,
        floor,
    )
    if match_games is not None:
        match_games = values.parse_match_length(match_games)
    files = Reports(given, read_options(encoding, date_order, date))
    lists = lists_for(files, rating_list, list_month, encoding)
    tournaments, notes = files.together(names_on(lists))
    selection = select(at_rate_of_play(tournaments, time_control), choices)
    consulted = indexed(lists, selection.events)

    people = People()
    left_out: list[LeftOut] = []
    remarks: dict[str, list[str]] = defaultdict(list)
    current = set(selection.events)
    for event in [*selection.earlier, *selection.events]:
        entrants, list_notes = starting_ratings(event, consulted)
        built = build_cards(event, entrants, match_games)
        people.add(event, ((entrants[player], card) for player, card in built.cards.items()))
        if event in current:
            left_out += built.left_out
            for note in (*event_remarks(event, choices), *list_notes, *built.notes):
                remarks[note].append(event.name)

    results = [_result(p, current) for p in people.everyone if p.entries[-1].event in current]
    results.sort(key=lambda result: (result.pool.order, -(result.rating or 0), result.name))
    if len(current) > 1:  # Start numbers tell players apart only within one event.
        results = [replace(r, player=replace(r.player, number=n)) for n, r in enumerate(results, 1)]
    notes += selection.notes
    notes += [
        note
        if len(where) == len(current)
        else Message("{} ({})", note, values.some(dict.fromkeys(where), 3))
        for note, where in remarks.items()
    ]
    period = RatedPeriod(
        selection.month,
        tuple(selection.events),
        tuple(results),
        tuple(left_out),
        by_importance(notes),
    )
    return _rebased(period, base) if base else period


def _result(person: Person, current: set[RatedEvent]) -> PlayerResult:
    entries = [entry for entry in person.entries if entry.event in current]
    notes: list[str] = []
    unrated = [card.rating is None for _, _, card in entries]
    if all(unrated):
        # 7.1.4: earlier events pool, back to the last one that was played with a rating.
        entries = list(takewhile(lambda e: e.card.rating is None, reversed(person.entries)))[::-1]
    elif unrated[-1]:
        notes.append(
            assumption("A later event shows no rating, so the earlier one is assumed to hold")
        )
    elif any(unrated):
        notes.append(rule_notes.RATED_SINCE)
    event, entrant, _ = ([entry for entry in entries if entry.card.rating] or entries)[-1]
    doubts = person.doubts if len(entries) > 1 or len(person.entries) == 1 else []
    assumed = bool(doubts) or (unrated[-1] and not all(unrated))
    calculation = rate_period([card for _, _, card in entries])
    notes += [note for _, each, _ in entries for note in each.notes] + doubts
    notes += [f"Not counted: {each.dropped}" for each in calculation.events if each.dropped]
    player = entrant.player
    if not player.id and (known := [e.entrant.player for e in entries if e.entrant.player.id]):
        player = replace(player, id=known[0].id, own_id=known[0].own_id)
    return PlayerResult(
        player,
        event.pool,
        calculation,
        assumed or any(each.rating_assumed for _, each, _ in entries),
        by_importance(notes),
    )


def _rebased(period: RatedPeriod, base: Mapping[str | int, int]) -> RatedPeriod:
    changed = {}
    for who, rating in base.items():
        result = period.player(who)
        if result.rating is None:
            raise InputError(f"{values.quote(result.name)} is unrated", Message("Leave out {base}"))
        start = values.bounded(rating, "rating", 1, values.MAX_RATING)
        changed[id(result)] = replace(result, calculation=replace(result.calculation, rating=start))
    return replace(period, players=tuple(changed.get(id(r), r) for r in period.players))
