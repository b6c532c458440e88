"""From reports to everyone's new rating."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from os import PathLike

from arpad.events.joining import combined
from arpad.fide.change import rate_period
from arpad.formats import time_control as time_controls
from arpad.formats.files import Readable, Upload
from arpad.formats.rating_list import RatingList, read_list
from arpad.formats.reports import read
from arpad.model import InputError, Month, Player, RatingType, Tournament, values
from arpad.rating.cards import LeftOut, build_cards
from arpad.rating.list_lookup import ListIndex
from arpad.rating.people import People, Person
from arpad.rating.results import PlayerResult, RatedPeriod
from arpad.rating.selection import Choices, RatedEvent, Selection, select
from arpad.rating.selection import remarks as event_remarks
from arpad.rating.starting_ratings import starting_ratings

Report = Readable | Tournament
ListSource = Readable | RatingList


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
    files = [
        [report]
        if isinstance(report, Tournament)
        else read(report, encoding=encoding, date_order=date_order, date=date)
        for report in given
    ]
    tournaments, notes = combined(files)
    selection = select(at_rate_of_play(tournaments, time_control), choices)
    consulted = directories(rating_list, selection, list_month, encoding)

    people = People()
    left_out: list[LeftOut] = []
    remarks: dict[str, list[str]] = defaultdict(list)
    current = set(selection.events)
    for event in [*selection.earlier, *selection.events]:
        entrants, list_notes = starting_ratings(event, consulted)
        dealt = build_cards(event, entrants, match_games)
        people.add(event, ((entrants[player], card) for player, card in dealt.cards.items()))
        if event in current:
            left_out += dealt.left_out
            for note in (*event_remarks(event, choices), *list_notes, *dealt.notes):
                remarks[note].append(event.name)

    results = [_result(p, current) for p in people.everyone if p.entries[-1].event in current]
    results.sort(key=lambda result: (result.pool.order, -(result.rating or 0), result.name))
    if len(current) > 1:  # Start numbers tell players apart only within one event.
        results = [replace(r, player=replace(r.player, number=n)) for n, r in enumerate(results, 1)]
    notes += selection.notes
    notes += [
        note if len(where) == len(current) else f"{note} ({values.some(dict.fromkeys(where), 3)})"
        for note, where in remarks.items()
    ]
    period = RatedPeriod(
        selection.month, tuple(selection.events), tuple(results), tuple(left_out), tuple(notes)
    )
    return _rebased(period, base) if base else period


def flattened(reports: Sequence[Report | Sequence[Report]]) -> list[Report]:
    given = [
        one
        for r in reports
        for one in ([r] if isinstance(r, str | PathLike | Upload | Tournament) else r)
    ]
    if not given:
        raise InputError("there is nothing to rate", "Give at least one report")
    return given


def at_rate_of_play(tournaments: list[Tournament], text: str | None) -> list[Tournament]:
    if text is None:
        return tournaments
    control = time_controls.parse(text)
    if control is None:
        cause = f"the time control {values.quote(text)} is not understood"
        raise InputError(cause, "Write minutes and seconds a move, like 90+30")
    return [replace(tournament, time_control=control) for tournament in tournaments]


def directories(
    given: ListSource | Sequence[ListSource] | None,
    selection: Selection,
    month: Month | str | None,
    encoding: str | None,
) -> list[ListIndex]:
    consulting = [*selection.earlier, *selection.events]
    players = [player for event in consulting for player in event.tournament.players]
    kinds = {event.type for event in selection.events}
    default_type = kinds.pop() if len(kinds) == 1 else RatingType.STANDARD
    return [ListIndex(each, default_type) for each in lists_for(players, given, month, encoding)]


def lists_for(
    players: Sequence[Player],
    given: ListSource | Sequence[ListSource] | None,
    month: Month | str | None,
    encoding: str | None,
) -> list[RatingList]:
    lists = [given] if isinstance(given, str | PathLike | Upload | RatingList) else given or ()
    return [
        replace(source, month=source.month or (values.parse_month(month) if month else None))
        if isinstance(source, RatingList)
        else read_list(source, only=players, month=month, encoding=encoding)
        for source in lists
    ]


def _result(person: Person, current: set[RatedEvent]) -> PlayerResult:
    entries = [entry for entry in person.entries if entry.event in current]
    notes = []
    unrated = [card.rating is None for _, _, card in entries]
    if all(unrated):
        # 7.1.4: earlier events pool, back to the last one that was played with a rating.
        entries = list(takewhile(lambda e: e.card.rating is None, reversed(person.entries)))[::-1]
    elif unrated[-1]:
        notes.append("Unrated in a later event of the period; the earlier rating is assumed")
    elif any(unrated):
        notes.append(
            "Unrated when an earlier event began, and rated in it all the same (art. 8.2.4)"
        )
    event, entrant, _ = ([entry for entry in entries if entry.card.rating] or entries)[-1]
    doubts = person.doubts if len(entries) > 1 or len(person.entries) == 1 else []
    assumed = bool(doubts) or (unrated[-1] and not all(unrated))
    calculation = rate_period([card for _, _, card in entries])
    notes += [note for _, each, _ in entries for note in each.notes] + doubts
    notes += [f"Not counted: {each.dropped}" for each in calculation.events if each.dropped]
    ids = (each.player.id for _, each, _ in entries if each.player.id)
    return PlayerResult(
        replace(entrant.player, id=entrant.player.id or next(ids, None)),
        event.pool,
        calculation,
        assumed or any(each.rating_assumed for _, each, _ in entries),
        tuple(dict.fromkeys(notes)),
    )


def _rebased(period: RatedPeriod, base: Mapping[str | int, int]) -> RatedPeriod:
    changed = {}
    for who, rating in base.items():
        result = period.player(who)
        if result.rating is None:
            raise InputError(f"{values.quote(result.name)} is unrated", "Leave out --base")
        start = values.bounded(rating, "rating", 1, values.MAX_RATING)
        changed[id(result)] = replace(result, calculation=replace(result.calculation, rating=start))
    return replace(period, players=tuple(changed.get(id(r), r) for r in period.players))
