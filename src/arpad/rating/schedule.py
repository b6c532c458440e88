"""Which monthly list an event's games are due on: the closing date, and long events."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arpad.events import length
from arpad.fide import lists, rule_notes
from arpad.model import Game, InputError, Month, Place, Tournament
from arpad.model.messages import Message, Setting, assumption, warning
from arpad.rating.rulebook import Rulebook


class Slice(NamedTuple):
    """The games that are rated as one event, with their first and last day."""

    first_day: dt.date
    last_day: dt.date
    games: Sequence[Game]


def due(rulebook: Rulebook, last_day: dt.date) -> Month:
    """The next list's own rules say whether it has closed."""
    month = Month.of(last_day)
    return lists.due(last_day, rulebook.on_list(month.plus(1)).at(month).closing_days)


def require_in_time(
    last_day: dt.date, on_list: Month | None, what: str, place: Place | None
) -> None:
    if on_list and on_list.first_day <= last_day:
        cause = f"{what} ends on {last_day}, too late for the list of {on_list}"
        raise InputError(cause, Message("Give a later {on_list}, or none"), place)


def is_sliced(tournament: Tournament) -> bool:
    """A long event is rated month by month. So are games of no event and no round."""
    games = tournament.games
    loose = tournament.unnamed and tournament.by_game and not any(game.round for game in games)
    return (loose or length.is_long(tournament)) and any(map(tournament.day_of, games))


def slices(
    tournament: Tournament, first_day: dt.date, last_day: dt.date, rulebook: Rulebook
) -> list[Slice]:
    """Each month's games are an event, and each game has its own closing date."""
    in_a_club = rulebook.at(Month.of(first_day)).club and any(g.date for g in tournament.games)
    if not (is_sliced(tournament) or in_a_club):
        return [Slice(first_day, last_day, tournament.games)]
    groups = defaultdict(list)
    for game in tournament.games:
        day = tournament.day_of(game) or last_day
        groups[Month.of(day), due(rulebook, day)].append((day, game))
    return [
        Slice(min(days), max(days), games)
        for _, group in sorted(groups.items())
        for days, games in [zip(*group, strict=True)]
    ]


def length_notes(tournament: Tournament, in_a_club: bool = False) -> Iterator[str]:
    if not length.is_long(tournament):
        return
    if not is_sliced(tournament):
        yield warning("{}", rule_notes.LONG_EVENT_UNDATED)
    elif not tournament.unnamed:
        if not in_a_club:
            yield rule_notes.LONG_EVENT
        if not all(map(tournament.day_of, tournament.played)):
            yield assumption("Games without a date are assumed to be of its last day")


def closing_notes(last_day: dt.date, month: Month, choice: Setting) -> Iterator[str]:
    """Why games go on the list that they are due on, if it is not simply next month's."""
    if month.since(Month.of(last_day)) > 1:
        note = "{}, so it goes on the next one. To choose its list, give {}"
        yield Message(note, rule_notes.past_closing_date(month.plus(-1)), choice)
