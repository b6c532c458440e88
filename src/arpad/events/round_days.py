"""The days on which an event's rounds were played."""

import datetime as dt
from collections import Counter, defaultdict
from typing import NamedTuple

from arpad.model import Tournament
from arpad.model.scoring import last_round


class BusiestDay(NamedTuple):
    rounds: int
    day: dt.date | None
    """None if the rounds have no dates, but the event has too few days for fewer rounds a day."""


def round_days(tournament: Tournament) -> dict[int, dt.date]:
    """The day that the report gives each round, or else the one with most of the round's games."""
    if tournament.round_dates:
        return dict(enumerate(tournament.round_dates, 1))
    games: dict[int, Counter[dt.date]] = defaultdict(Counter)
    for game in tournament.games:
        if game.round and game.date:
            games[game.round][game.date] += 1
    return {round: games[round].most_common(1)[0][0] for round in sorted(games)}


def busiest_day(tournament: Tournament) -> BusiestDay | None:
    """None if the report's dates do not tell."""
    if days := round_days(tournament):
        ((day, rounds),) = Counter(days.values()).most_common(1)
        return BusiestDay(rounds, day)
    start, end = tournament.start, tournament.end
    # Without a last day of its own, a report is given its first.
    if tournament.by_game or not (start and end and start < end):
        return None
    return BusiestDay(-(-last_round(tournament.games) // ((end - start).days + 1)), None)
