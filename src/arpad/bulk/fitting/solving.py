"""The most likely ratings, by Newton's method with conjugate gradients."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arpad.bulk.fitting import kernels
from arpad.bulk.fitting.kernels import Block
from arpad.bulk.fitting.model import Prior, Results
from arpad.bulk.kernels import Floats

_SETTLED = 5e-4
"""A step this small is the last. It is 0.1 rating points, and the next would be far smaller."""
_WITHIN = 0.01
_GROWING = 0.02
_LONGEST_STEP = 5.0
_MOST_STEPS = 200


class Solution(NamedTuple):
    unknowns: Floats
    weights: Floats
    """What each game tells about its players' gap."""


def most_likely(
    results: Results, prior: Prior, start: Floats | None = None, settled: float = _SETTLED
) -> Solution:
    unknowns = np.zeros(len(prior.previous)) if start is None else start
    height, gradient, weights = kernels.evaluate(results, prior, unknowns)
    for _ in range(_MOST_STEPS):
        step = solved(results, prior, weights, gradient[:, None], _WITHIN)[:, 0]
        length = np.abs(step).max()
        if length < settled:
            return Solution(unknowns + step, weights)
        step *= _LONGEST_STEP / max(length, _LONGEST_STEP)
        # A whole step may overshoot where the curve is flat. Rounding must not look like that.
        lowest = height - 1e-10 * abs(height)
        while (there := kernels.evaluate(results, prior, unknowns + step))[0] < lowest:
            step /= 2
        unknowns, (height, gradient, weights) = unknowns + step, there
    return Solution(unknowns, weights)


def solved(results: Results, prior: Prior, weights: Floats, block: Block, within: float) -> Block:
    """The matrix's inverse times a block, until that share of each column is left unexplained."""

    links = kernels.merged(results, weights)

    def times(block: Block) -> Block:
        if block.shape[1] == 1:
            return kernels.times_vector(links, prior, block[:, 0])[:, None]  # type: ignore[arg-type]
        return kernels.times_block(links, prior, block)

    pivots = kernels.pivots(results, prior, weights)
    return _conjugate_gradients(
        times, lambda rest: kernels.along_chains(prior, pivots, rest), block, within
    )


def _conjugate_gradients(
    times: Callable[[Block], Block], roughly: Callable[[Block], Block], block: Block, within: float
) -> Block:
    """For all columns at once, which SciPy's cannot do. `roughly` is the preconditioner."""

    def dot(one: Block, other: Block) -> Block:
        return np.asarray(np.einsum("nk,nk->k", one, other) + np.finfo(block.dtype).tiny)

    answer, rest, direction = np.zeros_like(block), block.copy(), roughly(block)
    size = dot(rest, direction)
    enough = within**2 * size.sum() + 1e-20
    earlier = length = 0.0
    for steps in range(2 * len(block)):
        # Along a ladder, little is left unexplained long before the answer stops growing.
        if size.sum() <= enough and (
            steps * (length - earlier) <= _GROWING * length or size.sum() < 1e-20
        ):
            break
        moved = times(direction)
        distance = size / dot(direction, moved)
        answer += distance * direction
        earlier, length = length, float(dot(answer, answer).sum())
        rest -= np.multiply(moved, distance, out=moved)
        guess = roughly(rest)
        size, before = dot(rest, guess), size
        direction *= size / before
        direction += guess
    return answer
