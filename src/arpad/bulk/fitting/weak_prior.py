"""The prior of a fit with one rating for each player. It has two steps.

One normal prior on all the ratings together would not do. It would pull on every engine of a long
ladder of versions, and together those pulls would flatten the ladder.
"""

import math
from typing import NamedTuple

import numpy as np

from arpad.bulk.fitting.errors import Errors
from arpad.bulk.fitting.model import Results
from arpad.bulk.kernels import Floats, Players
from arpad.compiled import compiled

IMAGINED_DRAWS = 0.5
_SETTLED = 0.01
_MOST_STEPS = 100


def real_shares(results: Results) -> Floats:
    """Each player gets half an imagined draw, spread over their games. This much is left real."""
    size = max(results.white.max(), results.black.max()) + 1
    games = np.bincount(results.white, minlength=size) + np.bincount(results.black, minlength=size)
    imagined = IMAGINED_DRAWS / np.maximum(games, 1)
    return np.asarray(1 / (1 + imagined[results.white] + imagined[results.black]))


def with_draws(results: Results, real: Floats) -> Results:
    """The first step, after which no score is perfect and no gap infinite."""
    return results._replace(score=0.5 + (results.score - 0.5) * real)


def spread(distances: Floats, own_weights: Floats, least: float) -> float:
    """How far ratings lie from their mean, beyond chance. The surer ones count for more."""
    counts = (least**2 + 1 / own_weights) ** -2
    return math.sqrt(max(least**2, np.average(distances**2 - 1 / own_weights, weights=counts)))


def pulled(
    results: Results, unknowns: Floats, own_weights: Floats, centres: Floats, precisions: Floats
) -> tuple[Floats, Floats]:
    """The second step: each rating gets a normal prior, while their opponents' are held.

    Returns the ratings, and the share of each that still comes from the games.
    """
    ratings, slopes = unknowns[:-1].copy(), np.zeros(len(centres))
    for _ in range(_MOST_STEPS):
        steps = (slopes + precisions * (centres - ratings)) / (own_weights + precisions)
        ratings += np.clip(steps, -1, 1)
        if np.abs(steps).max() < _SETTLED:
            break
        slopes, own_weights = _own_games(results, unknowns, ratings)
    return ratings, own_weights / (own_weights + precisions)


@compiled
def _own_games(results: Results, held: Floats, moved: Floats) -> tuple[Floats, Floats]:
    """The likelihood's slope and weight for each player, if they alone had moved."""
    slopes, weights = np.zeros(len(moved)), np.full(len(moved), 1e-12)
    for n in range(len(results.score)):
        white, black = results.white[n], results.black[n]
        lead = held[white] - held[black] + results.known_lead[n] + results.edge[n] * held[-1]
        if white == black:  # Anchors share one unknown.
            continue
        for player, sign in ((white, 1), (black, -1)):
            expected = 1 / (1 + math.exp(-lead - sign * (moved[player] - held[player])))
            slopes[player] += sign * (results.score[n] - expected)
            weights[player] += expected * (1 - expected)
    return slopes, weights


class PulledErrors(NamedTuple):
    """The errors after `pulled`. The games' error shrinks, and the prior adds one of its own."""

    before: Errors
    own: Floats
    """The variances before."""
    shares: Floats
    squares: Floats
    """What each true distance from the centre is expected to be, squared."""
    real: Floats
    """The share of each player's games that is not imagined."""

    @classmethod
    def of(
        cls,
        before: Errors,
        own: Floats,
        shares: Floats,
        distances: Floats,
        variance: float,
        games: Floats,
    ) -> "PulledErrors":
        squares = shares * distances**2 + (1 - shares) * variance
        real = games / (games + 2 * IMAGINED_DRAWS)  # Their opponents' draws count too.
        return cls(before, own, shares, squares, real)

    def variances(self) -> Floats:
        of_prior = (1 - self.shares * self.real) ** 2 * self.squares
        return np.append(self.shares**2 * self.own[:-1] + of_prior, self.own[-1])

    def of_gaps(self, one: Players, other: Players) -> Floats:
        mine, theirs = self.shares[one], self.shares[other]
        of_games = mine * theirs * self.before.of_gaps(one, other)
        of_games += (mine - theirs) * (mine * self.own[one] - theirs * self.own[other])
        of_pulls = (1 - mine) ** 2 * self.squares[one] + (1 - theirs) ** 2 * self.squares[other]
        return np.asarray(np.maximum(of_games, 0) + of_pulls * (one != other))
