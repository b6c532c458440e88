"""How long an event is, and how far apart its games may be."""

import datetime as dt

from arpad.fide import lists
from arpad.model import Tournament

_LONGEST_NAMED = dt.timedelta(366)


def is_long(tournament: Tournament) -> bool:
    start = tournament.start
    return start is not None and lists.is_long_event(start, tournament.end or start)


def longest_span(named: bool) -> dt.timedelta:
    """Games further apart than this are not one event. Without a name, a month is the most."""
    return _LONGEST_NAMED if named else lists.LONG_EVENT
