"""An event's standings by points, with each player's performance and rating change."""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from arpad.fide.change import rate_period
from arpad.fide.ranking import Ranks
from arpad.fide.working import Calculation
from arpad.model import Player, points
from arpad.tournament.single_event import SingleEvent


class Placing(NamedTuple):
    place: int
    """Equal scores share one, since tie-breaks are the pairing program's."""
    player: Player
    points: Decimal
    """With byes and forfeits."""
    rounds: int
    """Those that have a result."""
    calculation: Calculation
    """Of this event alone."""
    rating_assumed: bool


def standings(settled: SingleEvent) -> list[Placing]:
    scores = {
        player: [score for game in games if (score := game.score_of(player)) is not None]
        for player, games in settled.games_of.items()
    }
    totals = {player: sum(own) for player, own in scores.items()}
    places = Ranks(Counter(totals.values()))
    found = (
        Placing(
            place=places.of(totals[reported]),
            player=entrant.player,
            points=points(totals[reported]),
            rounds=len(scores[reported]),
            calculation=rate_period([settled.cards[reported]]),
            rating_assumed=entrant.rating_assumed,
        )
        for reported, entrant in settled.entrants.items()
    )
    return sorted(found, key=lambda each: (each.place, -(each.player.rating or 0)))
