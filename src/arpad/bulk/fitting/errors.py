"""How far the fitted ratings may be from the truth.

Their covariance is the sandwich H⁻¹ M H⁻¹. H is the matrix of the fit's equations. M is the same
with each game's true variance for its weight, which is smaller where games are drawn.
"""

from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from arpad.bulk.fitting import kernels, solving
from arpad.bulk.fitting.model import FIRST, Prior, Results
from arpad.bulk.kernels import Floats, Players

EXACT_UP_TO = 1200
"""The most unknowns whose covariance is found by inverting H, which takes cubic time."""
_WITHIN = 0.003


class Equations(NamedTuple):
    results: Results
    prior: Prior
    weights: Floats
    variances: Floats
    groups: Players
    """Each unknown's group, but for White's advantage."""

    def level(self) -> sparse.csr_array:
        """Times the unknowns, it gives each group's level: the mean of the first ratings."""
        first = np.flatnonzero(self.prior.previous[:-1] == FIRST)
        groups = self.groups[first]
        shape = groups.max() + 1, len(self.prior.previous)
        return sparse.csr_array((1 / np.bincount(groups)[groups], (groups, first)), shape)


class Errors(Protocol):
    def variances(self) -> Floats:
        """Of each rating against its group's level and, last, of White's advantage."""

    def of_gaps(self, one: Players, other: Players) -> Floats:
        """The variances of the gaps between pairs of players who have one rating each."""


def errors_of(equations: Equations) -> Errors:
    exact = len(equations.prior.previous) <= EXACT_UP_TO
    return _Exact(equations) if exact else _Sampled(equations)


class _Exact:
    def __init__(self, equations: Equations) -> None:
        inverse = np.linalg.inv(_matrix(equations, equations.weights))
        inverse[:-1] -= (equations.level() @ inverse)[equations.groups]
        self._covariance: Floats = inverse @ _matrix(equations, equations.variances) @ inverse.T

    def variances(self) -> Floats:
        return np.maximum(self._covariance.diagonal(), 0)

    def of_gaps(self, one: Players, other: Players) -> Floats:
        own = self.variances()
        return np.asarray(np.maximum(own[one] + own[other] - 2 * self._covariance[one, other], 0))


def _matrix(equations: Equations, weights: Floats) -> Floats:
    (white, black, _, edge, _), (previous, precision) = equations.results, equations.prior
    size, later = len(previous), np.flatnonzero(previous != FIRST)
    between = np.bincount(white * size + black, weights, size * size).astype(np.float64)
    between = between.reshape(size, size)
    between[later, previous[later]] += precision[later]
    between += between.T.copy()
    matrix = np.diag(between.sum(axis=1) + precision * (previous == FIRST)) - between
    coloured = weights * edge
    with_advantage = np.bincount(white, coloured, size) - np.bincount(black, coloured, size)
    matrix[-1] += with_advantage
    matrix[:, -1] += with_advantage
    matrix[-1, -1] += coloured.sum()
    return np.asarray(matrix)


class _Sampled:
    """From the answers to random gradients.

    Alone, 64 of them give an error within 9%. So the same gradients are also put to a simpler
    matrix, whose variances are known, and what the sample gets wrong there is corrected here.
    """

    def __init__(self, equations: Equations) -> None:
        results, prior, weights, variances, groups = self._equations = equations
        noise = kernels.noise(results, prior, variances)
        self._drawn = solving.solved(results, prior, weights, noise, _WITHIN)
        self._drawn[:-1] -= (equations.level() @ self._drawn).astype(np.float32)[groups]
        pivots = kernels.pivots(results, prior, variances)
        self._simple = kernels.along_chains(prior, pivots, noise)
        self._known = kernels.chain_variances(prior, pivots)
        self._shared: sparse.csr_array | None = None

    def variances(self) -> Floats:
        return self._known * _ratio(self._drawn, self._simple)

    def of_gaps(self, one: Players, other: Players) -> Floats:
        if self._shared is None:
            results, size = self._equations.results, len(self._known)
            sides = results.white, results.black
            self._shared = sparse.csr_array((self._equations.variances, sides), (size, size))
        mine, theirs = self._known[one], self._known[other]
        shared = self._shared[one, other] + self._shared[other, one]
        ratio = _ratio(*(each[one] - each[other] for each in (self._drawn, self._simple)))
        return np.asarray((mine + theirs + 2 * shared * mine * theirs) * ratio)


def _ratio(one: kernels.Block, other: kernels.Block) -> Floats:
    """Of the rows' sums of squares."""
    above, below = (np.einsum("nk,nk->n", each, each, dtype=np.float64) for each in (one, other))
    return np.asarray(above / np.maximum(below, np.finfo(np.float64).tiny))
