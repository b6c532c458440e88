"""The days on which an event's rounds were played."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from arpad.events import types
from arpad.events.gathering import ROUGH_DATES
from arpad.fide import rounds_a_day
from arpad.model import RatingType, Tournament
from arpad.model.scoring import last_round

_MOST_IN_A_DAY = 3
"""Rounds of four hours."""


class BusiestDay(NamedTuple):
    rounds: int
    day: dt.date | None
    """None if the rounds have no dates, but the event has too few days for fewer rounds a day."""


def round_days(tournament: Tournament) -> dict[int, dt.date]:
    """The day that the report gives each round, or else the one with most of the round's games."""
    if tournament.round_dates:
        return dict(enumerate(tournament.round_dates, 1))
    return _by_games(tournament) if gives_days_of_play(tournament) else {}


def _by_games(tournament: Tournament) -> dict[int, dt.date]:
    games: dict[int, Counter[dt.date]] = defaultdict(Counter)
    for game in tournament.games:
        if game.round and game.date:
            games[game.round][game.date] += 1
    return {round: games[round].most_common(1)[0][0] for round in sorted(games)}


def has_rough_dates(tournament: Tournament) -> bool:
    """Whether its games give only a month or a year."""
    return ROUGH_DATES in tournament.notes


def gives_days_of_play(tournament: Tournament) -> bool:
    return not (has_rough_dates(tournament) or impossible_day(tournament))


def impossible_day(tournament: Tournament) -> BusiestDay | None:
    """Games may all bear the event's first day, or that of their file's making.

    They do if one day has more rounds of standard chess than it could hold.
    """
    kind, control = types.type_of(tournament).type, tournament.time_control
    if tournament.site or has_rough_dates(tournament) or kind not in (None, RatingType.STANDARD):
        return None
    most = max(_MOST_IN_A_DAY, rounds_a_day.for_rating(RatingType.STANDARD, control) or 0)
    busiest = _busiest(_by_games(tournament))
    return busiest if busiest and busiest.rounds > most else None


def _busiest(days: Mapping[int, dt.date]) -> BusiestDay | None:
    return next((BusiestDay(n, day) for day, n in Counter(days.values()).most_common(1)), None)


def busiest_day(tournament: Tournament) -> BusiestDay | None:
    """None if the report's dates do not tell."""
    if days := round_days(tournament):
        return _busiest(days)
    start, end = tournament.start, tournament.end
    # Without a last day of its own, a report is given its first.
    if tournament.by_game or not (start and end and start < end):
        return None
    return BusiestDay(-(-last_round(tournament.games) // ((end - start).days + 1)), None)
