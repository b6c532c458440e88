"""Whole-history rating as a system that predicts each game from the games before it.

From time to time all the earlier games are fitted anew. Between two fits, each game moves its two
players as it would under Glicko.
"""

import math
from collections.abc import Mapping

import numpy as np

from arpad.bulk.fitting import kernels, solving
from arpad.bulk.fitting.chains import Chains, period_starts
from arpad.bulk.fitting.model import FIRST, Prior, Results
from arpad.bulk.kernels import Floats
from arpad.bulk.spool import GameArrays
from arpad.bulk.systems import ReplayPeriod
from arpad.compiled import compiled
from arpad.glicko import formulas
from arpad.glicko.formulas import SCALE

_GROWTH = 1.1
"""A fit waits for a new period with so many times the games. More fits predict no better."""
_SETTLED = 0.3


class WholeHistory:
    def __init__(self, games: GameArrays, listed: Floats, period: ReplayPeriod) -> None:
        """The games are in order of time. `listed` is each player's first rating, or NaN."""
        self.halves, self._listed = games.halves, listed
        self._sides = games.white, games.black
        days = period_starts(games.seconds, period)
        self._chains = Chains.of(games.white, games.black, days)
        self._firsts = [0]
        for first in (np.flatnonzero(np.diff(days)) + 1).tolist():
            if first >= _GROWTH * self._firsts[-1]:
                self._firsts.append(first)

    def expected(self, parameters: Mapping[str, float], stop: int) -> Floats:
        """White's expected score in each of the first `stop` games."""
        chains = self._chains
        results = Results.of(
            chains.white, chains.black, self.halves, parameters["advantage"] / SCALE
        )
        start = np.nan_to_num((self._listed - parameters["start"]) / SCALE)
        results.known_lead[:] += start[self._sides[0]] - start[self._sides[1]]
        precision = chains.precision(
            (SCALE / parameters["deviation"]) ** 2, parameters["drift"] / SCALE
        )
        everything = Prior(chains.previous, precision)
        means, variances = np.zeros(len(precision)), np.zeros(len(precision))
        expected, known = np.empty(stop), 0
        firsts = [first for first in self._firsts if first < stop]
        for first, last in zip(firsts, [*firsts[1:], stop], strict=True):
            if first:
                earlier, prior = (
                    results.part(slice(first)),
                    Prior.of(chains.previous[:known], precision[:known], 1),
                )
                fitted = solving.most_likely(earlier, prior, np.append(means[:known], 0), _SETTLED)
                means[:known] = fitted.unknowns[:-1]
                variances[:known] = 1 / kernels.pivots(earlier, prior, fitted.weights)[:-1]
            part = results.part(slice(first, last))
            _play(part, everything, means, variances, expected[first:last])
            known = int(max(part.white.max(), part.black.max())) + 1
        return expected


@compiled
def _play(
    results: Results, prior: Prior, means: Floats, variances: Floats, expected: Floats
) -> None:
    """An unknown without a variance has had no game yet, and starts from the one before it."""
    for n in range(len(expected)):
        white, black = results.white[n], results.black[n]
        for own in (white, black):
            if not variances[own]:
                previous, variances[own] = prior.previous[own], 1 / prior.precision[own]
                if previous != FIRST:
                    means[own] = means[previous]
                    variances[own] += variances[previous]
        lead, score = means[white] - means[black] + results.known_lead[n], results.score[n]
        mine, theirs = math.sqrt(variances[white]), math.sqrt(variances[black])
        expected[n] = formulas.prediction(lead, mine, theirs)
        for own, evidence in (
            (white, formulas.evidence(lead, theirs, score)),
            (black, formulas.evidence(-lead, mine, 1 - score)),
        ):
            variances[own] = 1 / (1 / variances[own] + evidence[0])
            means[own] += variances[own] * evidence[1]
