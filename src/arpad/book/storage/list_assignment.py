"""Assigning an event's games to the book's monthly lists."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from arpad.book.storage.reports import EventOverrides, Part
from arpad.book.storage.store import Store
from arpad.fide import editions, lists, rule_notes
from arpad.model import Game, InputError, Month, Place, RatingType, Status, Tournament
from arpad.model.messages import Message, Setting, assumption, warning
from arpad.model.values import quote
from arpad.rating import schedule
from arpad.rating.rated_event import Choices, RatedEvent, rated_event
from arpad.rating.rulebook import Rulebook


def days(tournament: Tournament) -> tuple[dt.date, dt.date]:
    if tournament.start is None:
        cause = f"{quote(tournament.name)} has no date, so it belongs to no list"
        raise InputError(cause, Message("Give its first day with {date}"), Place(tournament.source))
    return tournament.start, max(tournament.start, tournament.end or tournament.start)


def require_past(played: Iterable[Game]) -> None:
    """A club's ratings are current, so one mistyped year would move all its pages to that year."""
    latest = dt.date.today() + dt.timedelta(1)  # The server's day may be behind the club's.
    if game := next((game for game in played if game.date and game.date > latest), None):
        raise InputError(f"{game.date} is still to come", "Correct the game's date", game.place)


def overlap(one: Tournament, other: Tournament, days_apart: int = 0) -> bool:
    (first, last), (start, end) = days(one), days(other)
    return max(first - end, start - last).days <= days_apart


def rated_as(tournament: Tournament, overrides: EventOverrides, rulebook: Rulebook) -> RatedEvent:
    """The event's type and edition as `rate` finds them, amended by the book's own rules."""
    start, _ = days(tournament)
    # The edition is the book's to choose, so any month in which all three types exist will do.
    any_rules = editions.earliest(RatingType.BLITZ)
    rules = rulebook.at(Month.of(start))
    given = overrides.type or (RatingType.STANDARD if rules.one_list else None)
    choices = Choices(type=given, rules=any_rules, approved_format=overrides.approved_format)
    event = rated_event(tournament, choices)
    if overrides.fast_classic and event.type is RatingType.STANDARD:  # `add` has checked it.
        event = replace(event, time_control=None)
    minutes, control = rules.minimum_minutes, event.time_control
    slow_enough = minutes is not None and control and control.seconds >= 60 * minutes
    kind = RatingType.STANDARD if slow_enough and not overrides.type else event.type
    if Month.of(start) < editions.earliest(kind) and not rules.club:
        raise InputError(
            f"{quote(tournament.name)} starts on {start}, before the earliest {kind} rules that "
            f"Arpad knows ({editions.earliest(kind)})",
            "Correct the date, or leave the event out",
            Place(tournament.source),
        )
    return replace(event, type=kind, edition=rulebook.edition(kind, start))


def split(
    store: Store, tournament: Tournament, overrides: EventOverrides, earlier: Sequence[Part]
) -> list[tuple[Part, Sequence[Game]]]:
    """An event's parts. Games keep the standing of the `earlier` parts that first reported them."""
    slices = schedule.slices(tournament, *days(tournament), store.rules)
    reported = [part for part in earlier if part.played]
    grown = len(tournament.played) > sum(part.played for part in reported)
    # No report is late in a club, where every game counts in its own month.
    still_open = store.latest.plus(1) if store.latest > store.opening and not store.club else None
    parts = []
    for first, last, games in slices:
        # An earlier report stood for every day up to its last game.
        forerunners = [part for part in reported if first <= part.last_day]
        if not forerunners and (len(slices) == len(earlier) == 1 or not grown):
            forerunners = reported[-1:]
        dates = [part.received for part in forerunners] or [still_open]
        received = None if None in dates else min(filter(None, dates))
        if overrides.month and len(slices) > 1:  # As if the report had come in time for that list.
            received = (
                min(overrides.month, received or overrides.month)
                if forerunners
                else overrides.month
            )
        month = _month(store, last, received, overrides.month, alone=len(slices) == 1)
        played = sum(game.status is Status.PLAYED for game in games)
        parts.append(
            (
                Part(
                    first_day=first,
                    last_day=last,
                    type=rated_as(tournament, overrides, store.rules.on_list(month)).type,
                    received=received,
                    month=month,
                    played=played,
                ),
                games,
            )
        )
    _require_a_list(store, tournament, overrides, [part for part, _ in parts])
    return parts


def _month(
    store: Store, last_day: dt.date, received: Month | None, given: Month | None, alone: bool
) -> Month | None:
    month = schedule.due(store.rules, last_day)
    if given and last_day < given.first_day and (alone or given < month):
        return given
    if month <= store.opening and not store.opening_assumed:
        return None
    return max(month, received or month)


def _require_a_list(
    store: Store, tournament: Tournament, overrides: EventOverrides, parts: list[Part]
) -> None:
    name, place = quote(tournament.name), Place(tournament.source)
    if overrides.month and overrides.month <= store.opening and not store.opening_assumed:
        cause = f"the book opens with the list of {store.opening}"
        raise InputError(cause, Message("Give a later {month}"), place)
    if overrides.month and overrides.month.first_day <= parts[0].last_day:
        cause = f"{name} ends on {tournament.end}, too late for the list of {overrides.month}"
        raise InputError(cause, Message("Give a later {month}, or none"), place)
    if not any(part.month for part in parts):
        raise InputError(
            f"{name} ended on {tournament.end}, so the opening list of {store.opening} may already "
            "include it",
            Message(
                "If it does not, give {} to rate it on that list",
                Setting("month", str(store.latest.plus(1))),
            ),
            place,
        )


def notes(
    store: Store, event: RatedEvent, overrides: EventOverrides, parts: Sequence[Part]
) -> Iterator[str]:
    """What the officer should know about where an event went."""
    yield from schedule.length_notes(event.tournament, store.club)
    for part in parts:
        yield from _of_part(store, part, month_given=overrides.month is not None)


def _of_part(store: Store, part: Part, month_given: bool) -> Iterator[str]:
    if part.month is None:
        yield warning(
            "Its games from before the opening list are assumed to be in that list, and are not "
            "rated"
        )
        return
    began, on_time = Month.of(part.first_day), schedule.due(store.rules, part.last_day)
    if part.first_day > dt.date.today() and part.played:
        yield warning("It has results for days that are still to come. Check its dates")
    if began < store.opening:
        yield assumption(
            "It began before the opening list, whose ratings are assumed to have held then"
        )
    if part.month > on_time and not month_given:
        yield Message(
            "It is late for the list of {}, and goes on that of {}. To correct the earlier list "
            "instead, add it again with {}",
            on_time,
            part.month,
            Setting("month", str(on_time)),
        )
    elif part.month == on_time:
        yield from schedule.closing_notes(part.last_day, on_time, Setting("month"))
    if lists.too_late(part.last_day, part.month) and not store.club:
        yield f"{rule_notes.TOO_LATE}. The book rates it all the same"
    if store.opening <= began and store.rules.compressed_between(began, part.month):
        yield assumption("{}", rule_notes.RATINGS_BEFORE_COMPRESSION)
