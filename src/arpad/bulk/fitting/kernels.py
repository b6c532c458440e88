"""The inner loops of a fit.

The matrix of the equations is never stored. It is the sum of a weight for each game and a precision
for each step of the prior. A `block` has a row for each unknown, and any number of columns.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.fitting.model import FIRST, Prior, Results
from arpad.bulk.kernels import Floats, Players
from arpad.compiled import compiled, inlined

Block = NDArray[np.floating]
DRAWS = 64
"""The columns of `noise`: one for each bit of a random number."""


@compiled
def evaluate(results: Results, prior: Prior, unknowns: Floats) -> tuple[float, Floats, Floats]:
    """The log of the posterior, its gradient, and each game's weight."""
    total, gradient, weights = 0.0, np.zeros(len(unknowns)), np.empty(len(results.score))
    of_advantage, product = 0.0, 1.0
    for n in range(len(weights)):
        white, black = np.uint32(results.white[n]), np.uint32(results.black[n])
        lead = unknowns[white] - unknowns[black] + results.known_lead[n]
        lead += results.edge[n] * unknowns[-1]
        odds = math.exp(-abs(lead))
        favourite = 1 / (1 + odds)
        total += results.score[n] * lead - max(lead, 0.0)
        product *= favourite  # One logarithm serves hundreds of games.
        if product < 1e-200 or n == len(weights) - 1:
            total, product = total + math.log(product), 1.0
        surprise = results.score[n] - (favourite if lead > 0 else odds * favourite)
        gradient[white] += surprise
        gradient[black] -= surprise
        of_advantage += results.edge[n] * surprise
        weights[n] = odds * favourite * favourite
    gradient[-1] = of_advantage
    for own, previous in enumerate(prior.previous):
        step = unknowns[own] - (0 if previous == FIRST else unknowns[previous])
        total -= prior.precision[own] * step * step / 2
        gradient[own] -= prior.precision[own] * step
        if previous != FIRST:
            gradient[previous] += prior.precision[own] * step
    return total, gradient, weights


class Links(NamedTuple):
    """The games' part of the matrix."""

    white: Players
    black: Players
    edge: NDArray[np.float32]
    weight: Floats


@compiled
def merged(results: Results, weights: Floats) -> Links:
    """Two engines may play thousands of games, and those that stand together need only one link."""
    white, black = np.empty_like(results.white), np.empty_like(results.black)
    edge, weight, last = np.empty(len(weights), np.float32), np.zeros(len(weights)), -1
    for n in range(len(weights)):
        same = last >= 0 and black[last] == results.black[n] and white[last] == results.white[n]
        if not (same and edge[last] == results.edge[n]):
            last += 1
            white[last], black[last], edge[last] = (
                results.white[n],
                results.black[n],
                results.edge[n],
            )
        weight[last] += weights[n]
    return Links(white[: last + 1], black[: last + 1], edge[: last + 1], weight[: last + 1])


@compiled
def times_vector(links: Links, prior: Prior, vector: Floats) -> Floats:
    """As `times_block`, for one column."""
    product, of_advantage = np.zeros(len(vector)), 0.0
    for n in range(len(links.weight)):
        white, black, edge = (
            np.uint32(links.white[n]),
            np.uint32(links.black[n]),
            links.edge[n],
        )
        pull = links.weight[n] * (vector[white] - vector[black] + edge * vector[-1])
        product[white] += pull
        product[black] -= pull
        of_advantage += edge * pull
    product[-1] = of_advantage
    for own, previous in enumerate(prior.previous):
        pull = prior.precision[own] * (vector[own] - (0 if previous == FIRST else vector[previous]))
        product[own] += pull
        if previous != FIRST:
            product[previous] -= pull
    return product


@compiled
def times_block(links: Links, prior: Prior, block: Block) -> Block:
    """The matrix times a block of `DRAWS` columns."""
    product, pull = np.zeros_like(block), np.empty(DRAWS, np.float32)
    advantage, of_advantage = block[-1].copy(), np.zeros(DRAWS, np.float32)
    for n in range(len(links.weight)):
        white, black = np.uint32(links.white[n]), np.uint32(links.black[n])
        weight, edge = np.float32(links.weight[n]), np.float32(links.edge[n])
        for k in range(DRAWS):
            pull[k] = weight * (block[white, k] - block[black, k] + edge * advantage[k])
            of_advantage[k] += edge * pull[k]
        for k in range(DRAWS):
            product[white, k] += pull[k]
        for k in range(DRAWS):
            product[black, k] -= pull[k]
    product[-1] = of_advantage
    for own, previous in enumerate(prior.previous):
        precision, linked = np.float32(prior.precision[own]), np.float32(previous != FIRST)
        for k in range(DRAWS):
            pull[k] = precision * (block[own, k] - linked * block[previous, k])
        for k in range(DRAWS):
            product[own, k] += pull[k]
        for k in range(DRAWS):
            product[previous, k] -= linked * pull[k]
    return product


@inlined
def _random_bits(number: int) -> np.uint64:
    """SplitMix64."""
    bits = np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


_SIGNS = 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32) - 1


@compiled
def noise(results: Results, prior: Prior, variances: Floats) -> Block:
    """Random gradients, whose covariance is the matrix with `variances` for its weights."""
    block, push = np.zeros((len(prior.previous), DRAWS), np.float32), np.empty(DRAWS, np.float32)
    games, of_advantage = len(variances), np.zeros(DRAWS, np.float32)
    for n in range(games + len(block)):
        if n < games:
            one, other, edge = results.white[n], results.black[n], np.float32(results.edge[n])
            size = np.float32(math.sqrt(variances[n]))
        else:
            one, other, edge = n - games, prior.previous[n - games], np.float32(0)
            size = np.float32(math.sqrt(prior.precision[one]))
        bits = _random_bits(n)
        for byte in range(DRAWS // 8):
            signs = (bits >> np.uint64(8 * byte)) & np.uint64(255)
            for k in range(8):
                push[8 * byte + k] = size * _SIGNS[signs, k]
        for k in range(DRAWS):
            block[one, k] += push[k]
            of_advantage[k] += edge * push[k]
        for k in range(DRAWS if other != FIRST else 0):
            block[other, k] -= push[k]
    block[-1] += of_advantage
    return block


@compiled
def pivots(results: Results, prior: Prior, weights: Floats) -> Floats:
    """Factor the matrix as if opponents' ratings were known, which leaves a chain for each player.

    The pivot of a player's last rating is then its precision.
    """
    found, of_advantage = prior.precision.copy(), 0.0
    for n in range(len(weights)):
        white, black = np.uint32(results.white[n]), np.uint32(results.black[n])
        if white != black:  # Anchors share one unknown.
            found[white] += weights[n]
            found[black] += weights[n]
        of_advantage += results.edge[n] * weights[n]
    found[-1] += of_advantage
    for own, previous in enumerate(prior.previous):
        if previous != FIRST:
            found[previous] += prior.precision[own]
            found[own] -= prior.precision[own] ** 2 / found[previous]
    return found


@compiled
def along_chains(prior: Prior, pivots: Floats, block: Block) -> Block:
    """Solve the equations that `pivots` has factored."""
    solved, shares = block.copy(), (prior.precision / pivots[prior.previous]).astype(block.dtype)
    for own, previous in enumerate(prior.previous):
        for k in range(block.shape[1] if previous != FIRST else 0):
            solved[own, k] += shares[own] * solved[previous, k]
    solved *= (1 / pivots).astype(block.dtype).reshape(-1, 1)
    for own in range(len(block) - 1, -1, -1):
        previous = prior.previous[own]
        for k in range(block.shape[1] if previous != FIRST else 0):
            solved[previous, k] += shares[own] * solved[own, k]
    return solved


@compiled
def chain_variances(prior: Prior, pivots: Floats) -> Floats:
    """The diagonal of the inverse of what `pivots` has factored."""
    variances = 1 / pivots
    for own in range(len(pivots) - 1, -1, -1):
        previous = prior.previous[own]
        if previous != FIRST:
            variances[previous] += (prior.precision[own] / pivots[previous]) ** 2 * variances[own]
    return variances
