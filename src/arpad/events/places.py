"""Each player's place in an event. Tie-breaks are left to the pairing program."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from arpad.fide.ranking import Ranks
from arpad.model import Player, Tournament


def points_in(tournament: Tournament) -> dict[Player, int]:
    """In hundredths, with byes and forfeits."""
    return tournament.scoring.totals(tournament.players, tournament.games)


def stated_ranks(tournament: Tournament) -> dict[Player, int] | None:
    """The report's own, if it gives every player one."""
    ranks = {row.player: row.rank for row in tournament.rows if row.rank}
    return ranks if ranks and len(ranks) == len(tournament.players) else None


def out_of_order(
    ranks: Mapping[Player, int], points: Mapping[Player, int]
) -> tuple[Player, Player] | None:
    """A player who is ranked level with or above one with more points, and that other player."""
    for one, other in pairwise(sorted(ranks, key=lambda each: (ranks[each], points[each]))):
        if points[one] < points[other]:
            return one, other
    return None


def places_in(
    tournament: Tournament, points: Mapping[Player, int]
) -> tuple[dict[Player, int], bool]:
    """The places, and whether they are the arbiter's. Otherwise equal scores share a place."""
    if (ranks := stated_ranks(tournament)) and not out_of_order(ranks, points):
        return ranks, True
    by_points = Ranks(Counter(points.values()))
    return {player: by_points.of(total) for player, total in points.items()}, False
