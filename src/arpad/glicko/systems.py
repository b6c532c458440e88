"""The three systems' parameters, in rating points."""

from typing import NamedTuple

from arpad.glicko.formulas import CENTRE, GLICKO, GLICKO_2, LICHESS, SCALE, Constants


class GlickoParameters(NamedTuple):
    start: float = 1500
    deviation: float = 350
    volatility: float = 0.06
    c: float = 34.6
    """Takes a deviation of 50 back to 350 in 100 periods."""
    tau: float = 0.5
    max_volatility: float = 0.1
    advantage: float = 0


METHODS = {"glicko": GLICKO, "glicko2": GLICKO_2, "lichess": LICHESS}
DEFAULTS = {
    "glicko": GlickoParameters(),
    "glicko2": GlickoParameters(),
    "lichess": GlickoParameters(deviation=500, volatility=0.09, tau=0.75, advantage=11.782457),
}
USED = {
    "glicko": ("start", "deviation", "c", "advantage"),
    "glicko2": ("start", "deviation", "volatility", "tau", "max_volatility", "advantage"),
    "lichess": ("start", "deviation", "volatility", "tau", "max_volatility", "advantage"),
}

LICHESS_PERIODS_A_DAY = 0.21436
LICHESS_PROVISIONAL = 110
LICHESS_CRAZYHOUSE_ADVANTAGE = 20.30966
LICHESS_VARIANTS = (
    "antichess",
    "atomic",
    "chess960",
    "horde",
    "kingofthehill",
    "racingkings",
    "threecheck",
)
LICHESS_GAINS = {
    "ultrabullet": 1.013,
    "bullet": 1.015,
    "blitz": 1.005,
    "rapid": 1.015,
    "classical": 1.015,
    "atomic": 1.02,
    "antichess": 1.02,
}


def to_mu(rating: float) -> float:
    return (rating - CENTRE) / SCALE


def constants(system: str, p: GlickoParameters) -> Constants:
    scaled = to_mu(p.start), p.deviation / SCALE, float(p.volatility), p.c / SCALE
    return Constants(
        METHODS[system], *scaled, float(p.tau), float(p.max_volatility), p.advantage / SCALE
    )
