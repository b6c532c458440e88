"""How much results scatter about their expected scores: less with draws, and less in game pairs."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.bulk.fitting.model import Results
from arpad.bulk.kernels import Floats, Players
from arpad.compiled import compiled

_IMAGINED_PAIRS = 10
"""They scatter like separate games. Without them, a few pairs that end 1-1 would prove equality."""
_IMAGINED_GAMES = 30.0
"""They have the usual share of draws, and steady the share of a player with few games."""
_ROUNDS = 5
_BINS = 4000


def _draw_chance(weights: Floats, rate: float) -> Floats:
    """Davidson's model, as in Ordo. A weight is the product of the two expected scores."""
    root = np.sqrt(rate**2 + 4 * weights * (1 - 2 * rate))
    return np.asarray(4 * weights * rate / (rate + root + np.finfo(np.float64).tiny))


def draw_rate(results: Results, weights: Floats) -> float:
    """The chance of a draw between equals, at which as many draws are expected as there were."""
    bins = (weights * (4 * _BINS)).astype(np.intp)
    games = np.bincount(bins)
    typical = np.bincount(bins, weights) / np.maximum(games, 1)
    draws, low, high = np.count_nonzero(results.score == 0.5), 0.0, 1.0
    for _ in range(30):
        rate = (low + high) / 2
        low, high = (rate, high) if games @ _draw_chance(typical, rate) < draws else (low, rate)
    return round(low, 6)


def _typical(weights: Floats, rate: float) -> Floats:
    """Each score's variance. Two decisive games are imagined, or a few draws prove equality."""
    return weights - _draw_chance(weights, rate * len(weights) / (len(weights) + 2)) / 4


def variances(results: Results, weights: Floats, rate: float, players: Players) -> Floats:
    """Of each game's score, allowing for players and pairings with more or fewer draws.

    `players` has the player of each unknown.
    """
    seen = weights - (results.score == 0.5) / 4
    found = _for_each_player(results, seen, _typical(weights, rate), players, _IMAGINED_GAMES)
    return _for_each_pairing(results, seen, found, _IMAGINED_GAMES)


@compiled
def _for_each_player(
    results: Results, shown: Floats, typical: Floats, players: Players, imagined: float
) -> Floats:
    """Give each player a factor, so that their games have the variance that their draws show."""
    size = players.max() + 1
    seen, factors, cushion = np.zeros(size), np.ones(size), imagined * typical.mean()
    for n in range(len(shown)):
        seen[players[results.white[n]]] += shown[n]
        seen[players[results.black[n]]] += shown[n]
    seen, found = np.maximum(seen, 0) + cushion, typical.copy()
    for _ in range(_ROUNDS):
        sums = cushion * factors**2
        for n in range(len(shown)):
            sums[players[results.white[n]]] += found[n]
            sums[players[results.black[n]]] += found[n]
        factors *= np.sqrt(seen / sums)
        for n in range(len(shown)):
            found[n] = (
                typical[n] * factors[players[results.white[n]]] * factors[players[results.black[n]]]
            )
    return found


@compiled
def _for_each_pairing(results: Results, shown: Floats, found: Floats, imagined: float) -> Floats:
    """The same for two players' games with each other, which stand together."""
    first, seen, total = 0, 0.0, 0.0
    for n in range(len(shown)):
        seen, total = seen + shown[n], total + found[n]
        if (
            n + 1 == len(shown)
            or results.white[n + 1] != results.white[n]
            or results.black[n + 1] != results.black[n]
        ):
            cushion = imagined * total / (n + 1 - first) + 1e-300
            for game in range(first, n + 1):
                found[game] *= max(seen + cushion, cushion / 2) / (total + cushion)
            first, seen, total = n + 1, 0.0, 0.0
    return found


def may_have_pairs(details: NDArray[np.void]) -> bool:
    return 2 * int(np.count_nonzero(details["opening"] | details["round"])) >= len(details)


def in_pairs(
    results: Results, details: NDArray[np.void], unknowns: Floats, rate: float
) -> tuple[float, int]:
    """The scatter as a share of what separate games would have, and the number of pairs.

    In a pair, two players have one opening with both colours, so that its luck cancels. Pairs are
    used only if they hold half of the games.
    """
    white, black, expected = results.white, results.black, results.expected(unknowns)
    games = pl.DataFrame(
        {
            "one": np.minimum(white, black),
            "other": np.maximum(white, black),
            "turn": np.sign(black - white),
            "surprise": (results.score - expected) * np.sign(black - white),
            "variance": _typical(expected * (1 - expected), rate),
            **{key: details[key].copy() for key in ("opening", "round")},
        }
    )
    single, found = games, []
    for keys in (["opening", "round"], ["opening"], ["round"]):
        same = ["one", "other", *keys]
        sums = single.filter(*(pl.col(key) != 0 for key in ("turn", *keys))).group_by(same)
        pairs = sums.agg(pl.sum("turn", "surprise", "variance"), pl.len()).filter(turn=0)
        single = single.join(pairs, same, "anti")
        found.append(pairs.drop(keys))
    pairs = pl.concat(found)
    free = len(pairs) - len(np.union1d(pairs["one"], pairs["other"])) + 1
    if 2 * len(single) > len(games) or free < 1:
        return 1, 0
    separate = float(pairs["variance"].sum())
    squares = float((pairs["surprise"] ** 2).sum()) * len(pairs)
    seen = (squares + _IMAGINED_PAIRS * separate) / (free + _IMAGINED_PAIRS)
    share = (seen + float(single["variance"].sum())) / float(games["variance"].sum())
    return share, (len(games) - len(single)) // 2
