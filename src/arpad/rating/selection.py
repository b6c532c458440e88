"""Choosing the events to rate, by month and by type."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.events import types
from arpad.model import InputError, Month, RatingType, Tournament
from arpad.model.messages import Command, Message, Setting, warning
from arpad.model.values import count, some
from arpad.rating.event_parts import EventPart, assumed_days, dated, list_notes, parts_of
from arpad.rating.rated_event import Choices, Pool, RatedEvent, rated_event, remarks
from arpad.rating.standing import RulesByMonth


class Selection(NamedTuple):
    month: Month | None
    """The last in which an event ends."""
    events: list[RatedEvent]
    parts: list[EventPart]
    """In the order of their first days."""
    earlier: list[EventPart]
    """From before the month that was picked, since they count toward first ratings."""
    rules: Mapping[Pool, RulesByMonth]
    notes: list[str]
    remarks: Mapping[RatedEvent, list[str]]


def select(
    tournaments: Sequence[Tournament], choices: Choices, list_months: Collection[Month]
) -> Selection:
    # `--date` supplies the dates that are missing. If none is, it overrules those of the period.
    undated = any(tournament.start is None for tournament in tournaments)
    if choices.date and undated:
        tournaments = [t if t.start else dated(t, choices.date) for t in tournaments]
    chosen, notes = _of_month(tournaments, choices.month)
    if choices.date and not undated:
        if len(found := _months(chosen)) > 1:
            cause = f"the events have their own dates, in {len(found)} months ({_span(found)})"
            raise InputError(cause, Message("Leave out {date}, or choose one with {month}"))
        notes += _overruled(chosen, choices.date)
        chosen = [dated(tournament, choices.date) for tournament in chosen]
    chosen, type_notes = _of_type(chosen, choices.type)
    _require_one_month_a_server(chosen)
    assumed = assumed_days(chosen, choices, list_months)
    parts, said = [], {}
    for tournament in chosen:
        own = parts_of(rated_event(tournament, choices, assumed), choices, assumed)
        parts += own
        said[own[0].whole] = [*remarks(own[0].whole, choices, assumed), *list_notes(own, choices)]
    events = sorted(said, key=lambda event: event.start)
    earlier = _earlier(tournaments, events, choices)
    if earlier:
        notes.append("Unrated players' games of earlier months still count toward first ratings")
    return Selection(
        month=max(_months(chosen), default=choices.month),
        events=events,
        parts=sorted(parts, key=lambda part: part.event.start),
        earlier=earlier,
        rules={e.pool: RulesByMonth(choices.rulebook(bool(e.site)), e.type) for e in events},
        notes=notes + type_notes,
        remarks=said,
    )


def _overruled(tournaments: Sequence[Tournament], date: dt.date) -> list[str]:
    own = dict.fromkeys(f"{t.name}, {t.start}" for t in tournaments if t.start != date)
    note = "{date} is {}, which overrules the report's own date ({})"
    return [warning(note, date, some(own, 3))] if own else []


def _earlier(
    tournaments: Sequence[Tournament], events: Sequence[RatedEvent], choices: Choices
) -> list[EventPart]:
    pooling = [event.edition.first_rating for event in events]
    window = max((rules.months for rules in pooling if rules), default=0)
    month, kinds = choices.month, {event.type for event in events}
    parts = [
        part
        for tournament in tournaments
        if month and (ended := _month(tournament)) and 0 < month.since(ended) < window
        if (types.type_of(tournament).type or choices.type or RatingType.STANDARD) in kinds
        if not types.mixed_types(tournament)
        for part in parts_of(rated_event(tournament, choices), replace(choices, on_list=None), None)
    ]
    return sorted(parts, key=lambda part: part.event.start)


def _month(tournament: Tournament) -> Month | None:
    """The month in which an event ends."""
    last_day = tournament.end or tournament.start
    return Month.of(last_day) if last_day else None


def _months(tournaments: Sequence[Tournament]) -> list[Month]:
    return sorted(set(filter(None, map(_month, tournaments))))


def _span(months: Sequence[Month]) -> str:
    return some(months, 6) if len(months) <= 6 else f"{months[0]} to {months[-1]}"


def _require_one_month_a_server(tournaments: Sequence[Tournament]) -> None:
    online = [t for t in tournaments if t.site]
    if len(found := _months(online)) > 1:
        sites = some(sorted({t.site for t in online if t.site}))
        raise InputError(
            f"these games from {sites} span {len(found)} months ({_span(found)}), and a server "
            "has no monthly lists",
            Message(
                "To follow the ratings through them all, use {}. Or choose one month, as in {}",
                Command("replay"),
                Setting("month", str(found[-1])),
            ),
        )


def _of_month(
    tournaments: Sequence[Tournament], wanted: Month | None
) -> tuple[list[Tournament], list[str]]:
    found = _months(tournaments)
    if wanted and found and wanted not in found:
        cause = f"no event ends in {wanted}"
        raise InputError(cause, f"Choose a month of the events: {_span(found)}")
    chosen = [t for t in tournaments if not wanted or _month(t) in (None, wanted)]
    others = [t for t in tournaments if wanted and _month(t) not in (None, wanted)]
    return chosen, _passed_over(others, "of other months")


def _passed_over(tournaments: Sequence[Tournament], why: str) -> list[str]:
    if not tournaments:
        return []
    games = count(sum(len(tournament.games) for tournament in tournaments), "game")
    events = some(dict.fromkeys(tournament.name for tournament in tournaments))
    return [warning("Not rated here: {} {} ({})", games, why, events)]


def types_of(tournaments: Sequence[Tournament], wanted: RatingType) -> list[RatingType]:
    """Each event's own type. One that has none is mostly taken to be of the `wanted` type."""
    stated = [types.type_of(tournament).type for tournament in tournaments]
    # Beside an event that is called rapid, one that is called nothing is standard.
    labelled = {t.source for t, kind in zip(tournaments, stated, strict=True) if kind}
    otherwise = RatingType.STANDARD if wanted in stated else wanted
    return [
        kind or (RatingType.STANDARD if t.source in labelled else otherwise)
        for t, kind in zip(tournaments, stated, strict=True)
    ]


def _of_type(
    tournaments: list[Tournament], wanted: RatingType | None
) -> tuple[list[Tournament], list[str]]:
    """Among events of several types `--type` picks; for events of one, it overrides."""
    if wanted is None:
        return tournaments, []
    kinds = types_of(tournaments, wanted)
    if len(set(kinds)) < 2:
        return tournaments, []
    if wanted not in kinds:
        raise InputError(
            f"the events are {' and '.join(sorted(set(kinds)))}, and none is {wanted}",
            Message("Choose one of those as {type}, or leave that out"),
        )
    chosen = [t for t, kind in zip(tournaments, kinds, strict=True) if kind is wanted]
    others = [t for t, kind in zip(tournaments, kinds, strict=True) if kind is not wanted]
    return chosen, _passed_over(others, "of other types")
