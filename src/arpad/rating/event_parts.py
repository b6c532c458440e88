"""When an event was played, and the parts in which it goes on the monthly lists."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from arpad.fide import rule_notes
from arpad.model import Game, InputError, Month, Place, Tournament
from arpad.model.messages import Message, Setting, assumption
from arpad.model.values import quote, some
from arpad.rating import schedule
from arpad.rating.rated_event import AssumedDays, Choices, RatedEvent


@dataclass(frozen=True, eq=False)
class EventPart:
    """The games of an event that are rated together. Only a long event has several parts."""

    whole: RatedEvent
    event: RatedEvent
    """With this part's first day, and the rules of that day."""
    games: Sequence[Game]
    month: Month
    """Its list."""

    @property
    def began(self) -> Month:
        return Month.of(self.event.start)

    @property
    def is_one_of_several(self) -> bool:
        return len(self.games) < len(self.whole.tournament.games)

    @property
    def continues(self) -> bool:
        return self.began > Month.of(self.whole.start)


def dated(tournament: Tournament, start: dt.date) -> Tournament:
    """The whole event, moved to another first day."""
    if tournament.start is None:
        return replace(tournament, start=start)
    shift = start - tournament.start
    return replace(
        tournament,
        start=start,
        end=tournament.end and tournament.end + shift,
        games=tuple(replace(g, date=g.date and g.date + shift) for g in tournament.games),
        round_dates=tuple(day + shift for day in tournament.round_dates),
    )


def assumed_days(
    tournaments: Sequence[Tournament], choices: Choices, list_months: Collection[Month]
) -> AssumedDays | None:
    """When the events without a date are taken to have been played, if anything hints at that."""
    undated = next((t for t in tournaments if t.start is None), None)
    if undated is None:
        return None
    months = sorted({m for m in list_months if not choices.on_list or m < choices.on_list})
    others = [(t.end or t.start, t.start) for t in tournaments if t.start]
    note = "There is no date, so it is assumed to be of {}, {}. You can give {date}"

    def within(month: Month, why: str) -> AssumedDays:
        return AssumedDays(month.first_day, month.first_day, assumption(note, month, why))

    if choices.month:
        return within(choices.month, "the month that was picked")
    if len(months) == 1:
        return within(months[0], "the month of the list")
    if others:
        last, first = max(others)
        return AssumedDays(first, last, assumption(note, Month.of(first), "like the latest event"))
    if months:
        cause = f"{quote(undated.name)} has no date, and the lists are of {some(months)}"
        raise InputError(cause, Message("Give its first day as {date}"), Place(undated.source))
    return choices.on_list and within(choices.on_list.plus(-1), "the month before its list")


def parts_of(event: RatedEvent, choices: Choices, assumed: AssumedDays | None) -> list[EventPart]:
    tournament, rulebook = event.tournament, choices.rulebook(bool(event.site))
    last = max(event.start, tournament.end or event.start)
    if event.site or not (tournament.start or assumed):
        return [EventPart(event, event, tournament.games, Month.of(last).plus(1))]
    last = assumed.last if assumed and not tournament.start else last
    if not choices.later_games:
        schedule.require_in_time(last, choices.on_list, quote(event.name), Place(tournament.source))
    slices = schedule.slices(tournament, event.start, last, rulebook)
    chosen = choices.on_list
    months = [
        chosen
        if chosen and each.last_day < chosen.first_day
        else schedule.due(rulebook, each.last_day)
        for each in slices
    ]
    whole, parts = replace(event, lists=tuple(dict.fromkeys(months))), []
    for (first, _, games), month in zip(slices, months, strict=True):
        own = replace(whole, start=first, edition=choices.edition(event.type, first))
        parts.append(EventPart(whole, own, games, month))
    return parts


def list_notes(parts: Sequence[EventPart], choices: Choices) -> Iterator[str]:
    """On the lists that one event's parts go on."""
    whole, rulebook = parts[0].whole, choices.rulebook(on_server=False)
    if not whole.lists:
        return
    yield from schedule.length_notes(whole.tournament)
    if any(rulebook.compressed_between(part.began, part.month) for part in parts):
        yield assumption("{}", rule_notes.RATINGS_BEFORE_COMPRESSION)
    if choices.on_list or len(parts) > 1:
        return
    if whole.tournament.end:
        yield from schedule.closing_notes(whole.tournament.end, parts[0].month, Setting("on_list"))
    else:
        note = "The event's last day is not known, so it is assumed to go on the list of {}"
        yield assumption(note + ". If it does not, give {on_list}", parts[0].month)
