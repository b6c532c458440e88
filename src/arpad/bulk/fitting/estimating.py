"""The steps that both kinds of fit share: the prior's width, the solution and its errors."""

from typing import NamedTuple

import numpy as np

from arpad.bulk.fitting import scatter, solving
from arpad.bulk.fitting.model import FIRST, NO_PRECISION, Prior, Results
from arpad.bulk.fitting.settings import ADVANTAGE_DEVIATION, LEAST_DEVIATION, FitSettings
from arpad.bulk.kernels import Floats

Z_95 = 1.959964
_WIDER = 1.02


class Estimate(NamedTuple):
    prior: Prior
    deviation: float | None
    """The prior's, in points."""
    unknowns: Floats
    weights: Floats
    draw_rate: float


def estimated(results: Results, shape: Prior, settings: FitSettings) -> Estimate:
    """In `shape`, the precision of a first rating is the number of players who share it."""
    first, points = shape.previous == FIRST, settings.points
    deviation, unknowns = settings.deviation or LEAST_DEVIATION, None
    while True:
        precision = shape.precision * np.where(first, (points / deviation) ** 2, 1)
        precision[-1] = (points / ADVANTAGE_DEVIATION) ** 2
        prior = shape._replace(
            precision=precision if settings.prior else np.full(len(first), NO_PRECISION)
        )
        unknowns, weights = solving.most_likely(results, prior, unknowns)
        spread = points * float(np.sqrt(np.mean(unknowns[first][:-1] ** 2)))
        if settings.deviation or not settings.prior or spread < _WIDER * deviation:
            rate = scatter.draw_rate(results, weights)
            return Estimate(prior, deviation if settings.prior else None, unknowns, weights, rate)
        deviation = round(spread)


def fixed_advantage(settings: FitSettings) -> float | None:
    return None if settings.advantage is None else settings.advantage / settings.points


def advantage_of(results: Results, estimate: Estimate, settings: FitSettings) -> float | None:
    """In points. None if no game has colours."""
    fitted = round(float(estimate.unknowns[-1]) * settings.points, 2)
    return fitted if results.edge.any() else settings.advantage
