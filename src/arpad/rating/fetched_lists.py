"""Which of FIDE's lists some events need."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arpad.fide.lists import stand_in
from arpad.formats.rating_list import RatingList
from arpad.model import InputError, Month, RatingType
from arpad.model.messages import assumption, warning
from arpad.rating.rated_event import RatedEvent
from arpad.sources.fide_downloads import Downloads
from arpad.sources.fide_lists import FideLists
from arpad.sources.indexed_list import IndexedList

_UNDATED = assumption("An event has no date, so this list is assumed for it. You can give {date}")


def types_for(event: RatedEvent) -> list[RatingType]:
    """The event's own and, for rapid and blitz, standard."""
    return [] if event.site else list(filter(None, (event.type, stand_in(event.type))))


def fetched_for(asked: FideLists, events: Sequence[RatedEvent]) -> list[RatingList]:
    """The lists of each month of play, with the entries that may be the events' players.

    The first month's list gives the ratings. A later one gives the rating that the change is added
    to, so the events can be rated without it.
    """
    downloads = Downloads(asked)
    found: dict[tuple[RatingType, Month], IndexedList] = {}
    for event in events:
        for kind in types_for(event):
            first = Month.of(event.start)
            if (kind, first) not in found:
                found[kind, first] = downloads.list(kind, first)
            if event.start_assumed and not event.lists:
                found[kind, first].note(_UNDATED)
            for month in _later_months(event):
                try:
                    found[kind, month] = found.get((kind, month)) or downloads.list(kind, month)
                except InputError as error:
                    note = "The changes are added to this list's ratings, since {}"
                    found[kind, first].note(warning(note, error.cause))
                    break
    players = [player for event in events for player in event.tournament.players]
    lists = {each.list.source: each for each in reversed(found.values())}
    return [replace(each.holding(players), fetched=True) for each in reversed(lists.values())]


def _later_months(event: RatedEvent) -> Iterator[Month]:
    first, last = Month.of(event.start), Month.of(event.tournament.end or event.start)
    return (first.plus(n) for n in range(1, last.since(first) + 1))
