"""Each player's place in an event. Tie-breaks are left to the pairing program."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from arpad.fide.ranking import Ranks
from arpad.model import Player, Status, Tournament
from arpad.model.messages import Message, assumption, warning
from arpad.model.values import some


def points_in(tournament: Tournament) -> dict[Player, int]:
    """In hundredths, with byes and forfeits."""
    return tournament.scoring.totals(tournament.players, tournament.games)


def on_other_points(tournament: Tournament, points: Mapping[Player, int]) -> list[Message]:
    """Notes on byes that have no points, and on points that the report gives otherwise."""
    filled = any(row.points for row in tournament.rows)
    other = [r.player.name for r in tournament.rows if r.points not in (None, points[r.player])]
    note = "The points are added up from the results. The report gives other points for {}"
    notes = [warning(note, some(other))] if filled and other else []
    byes = (game for game in tournament.games if game.status is Status.BYE and game.score is None)
    if unscored := dict.fromkeys(game.white.name for game in byes if not game.allocated):
        note = (
            "A bye without a result is taken to score nothing, for {}. If it scores, write that in"
        )
        notes.append(assumption(note, some(unscored)))
    return notes


def stated_ranks(tournament: Tournament) -> dict[Player, int]:
    """The report's own. Programs give none to a player who has withdrawn."""
    return {row.player: row.rank for row in tournament.rows if row.rank}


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
    """The places, and whether they are the arbiter's.

    Those without a rank follow the others by their points, and equal scores share a place.
    """
    ranks = {} if out_of_order(stated := stated_ranks(tournament), points) else stated
    others = {player: total for player, total in points.items() if player not in ranks}
    by_points, ahead = Ranks(Counter(others.values())), max([len(ranks), *ranks.values()])
    return ranks | {p: ahead + by_points.of(total) for p, total in others.items()}, bool(ranks)
