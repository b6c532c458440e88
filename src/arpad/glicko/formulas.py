"""The steps of Glickman's two papers, on the scale of the second, where they are one method.

`mu` is a rating, `phi` its deviation and `sigma` its volatility. These functions keep to what Numba
compiles, so that one player's calculation and the replay of millions run the same lines.
"""

import math
from typing import NamedTuple

CENTRE = 1500
SCALE = 400 / math.log(10)
GLICKO, GLICKO_2, LICHESS = range(3)

State = tuple[float, float, float]
"""mu, phi and sigma."""

_TOLERANCE = 1e-6
_MOST_STEPS = 100
_LEAST_INFORMATION = 1e-12

_LICHESS_LEAST = (400 - CENTRE) / SCALE
_LICHESS_ABSURD = (0 - CENTRE) / SCALE, (4000 - CENTRE) / SCALE
_LICHESS_STEP = 700 / SCALE
_LICHESS_LEAST_PHI = 45 / SCALE


class Constants(NamedTuple):
    method: int
    mu: float
    phi: float
    """A newcomer's, and the most that idleness brings."""
    sigma: float
    c: float
    """Glicko's growth of `phi` in a period."""
    tau: float
    max_sigma: float
    advantage: float
    """White's."""


def attenuation(variance: float) -> float:
    """g: how much a result against an uncertain rating tells."""
    return 1 / math.sqrt(1 + variance * (3 / math.pi**2))


def expectation(lead: float, g: float) -> float:
    return 1 / (1 + math.exp(-g * lead))


def prediction(lead: float, phi: float, other_phi: float) -> float:
    """The score to expect, given that both ratings are uncertain."""
    return expectation(lead, attenuation(phi * phi + other_phi * other_phi))


def evidence(lead: float, other_phi: float, score: float) -> tuple[float, float]:
    """What one game adds to a period's information (1/v) and to its surprise (delta/v)."""
    g = attenuation(other_phi * other_phi)
    expected = expectation(lead, g)
    return g * g * expected * (1 - expected), g * (score - expected)


def aged(phi: float, sigma: float, periods: float, constants: Constants) -> float:
    if not periods > 0:  # Nor does a newcomer age, whose idle time is NaN.
        return phi
    growth = constants.c if constants.method == GLICKO else sigma
    return max(phi, min(constants.phi, math.sqrt(phi * phi + periods * growth * growth)))


def _slope(x: float, start: float, excess: float, variance: float, tau: float) -> float:
    grown = math.exp(x)
    total = variance + grown
    return grown * (excess - grown) / (2 * total * total) - (x - start) / (tau * tau)


def new_volatility(phi: float, sigma: float, delta: float, v: float, tau: float) -> float:
    """Step 5 of Glicko-2. Both loops are bounded, so it ends on any input."""
    variance = phi * phi + v
    excess = delta * delta - variance
    a = start = math.log(sigma * sigma)
    b = math.log(excess) if excess > 0 else a - tau
    at_a, at_b = _slope(a, start, excess, variance, tau), _slope(b, start, excess, variance, tau)
    for _ in range(0 if excess > 0 else _MOST_STEPS):
        if at_b >= 0:
            break
        b -= tau
        at_b = _slope(b, start, excess, variance, tau)
    for _ in range(_MOST_STEPS):
        if abs(b - a) <= _TOLERANCE or at_a == at_b:
            break
        c = a + (a - b) * at_a / (at_b - at_a)
        at_c = _slope(c, start, excess, variance, tau)
        if at_c * at_b <= 0:
            a, at_a = b, at_b
        else:
            at_a /= 2
        b, at_b = c, at_c
    return math.exp(a / 2)


def updated_variance(
    phi: float, sigma: float, information: float, surprise: float, constants: Constants
) -> tuple[float, float]:
    """The square of the deviation after a period with games, and the volatility."""
    information = max(information, _LEAST_INFORMATION)
    variance, new_sigma = phi * phi, sigma
    if constants.method != GLICKO:
        v = 1 / information
        new_sigma = new_volatility(phi, sigma, v * surprise, v, constants.tau)
        # Unbounded, the volatility and the deviation feed each other in a long run.
        new_sigma = min(new_sigma, max(sigma, constants.max_sigma))
    if constants.method == GLICKO_2:  # Lichess grows the deviation by the clock alone.
        variance += new_sigma * new_sigma
    return 1 / (1 / variance + information), new_sigma


def updated(state: State, information: float, surprise: float, constants: Constants) -> State:
    mu, phi, sigma = state
    variance, sigma = updated_variance(phi, sigma, information, surprise, constants)
    return mu + variance * surprise, min(math.sqrt(variance), max(phi, constants.phi)), sigma


def regulated(
    before: State,
    after: State,
    gain: float,
    against_bot: bool,
    constants: Constants,
) -> State:
    """What Lichess makes of an update: its `gain` factor, its halving for bots, its bounds."""
    step, phi, sigma = after[0] - before[0], after[1], after[2]
    if step > 0:
        step *= gain
    if against_bot:
        step, phi, sigma = step / 2, (phi + before[1]) / 2, (sigma + before[2]) / 2
    mu = before[0] + max(-_LICHESS_STEP, min(_LICHESS_STEP, step))
    if not _LICHESS_ABSURD[0] < mu < _LICHESS_ABSURD[1]:
        return constants.mu, constants.phi, constants.sigma
    phi = max(_LICHESS_LEAST_PHI, min(constants.phi, phi))
    return max(mu, _LICHESS_LEAST), phi, min(sigma, constants.max_sigma)
