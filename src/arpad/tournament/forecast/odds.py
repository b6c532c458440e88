"""The chances of a win, a draw and a loss. `benchmarks/odds.py` fits and scores the model."""

import json
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arpad.model import RatingType

FITTED_FROM = 2000
"""Few fitted games are of players who average less, so they draw as often as at this level."""
_CENTRE = 2600


class OddsModel(NamedTuple):
    scale: float
    """The gap that makes ten to one. FIDE's table is close to 400."""
    white: float
    """In rating points."""
    draws: float
    """The logarithm of P(draw) / sqrt(P(win) P(loss)), between players who average 2600."""
    draws_by_level: float
    """What 100 points more of that average add to it."""

    @classmethod
    def of(cls, kind: RatingType) -> "OddsModel":
        return cls(**json.loads(files(__package__).joinpath("odds.json").read_text("utf-8"))[kind])

    def chances(self, white: ArrayLike, black: ArrayLike) -> NDArray[np.float64]:
        """White's loss, draw and win, in the last axis. Draws follow Davidson's model."""
        gap = np.subtract(white, black)
        level = (np.maximum(np.add(white, black) / 2, FITTED_FROM) - _CENTRE) / 100
        expected = 1 / (1 + 10 ** (-(gap + self.white) / self.scale))
        bend = np.exp(-2 * (self.draws + self.draws_by_level * level)) - 1 / 4
        spread = expected * (1 - expected)
        draw = 4 * spread / (1 + np.sqrt(1 + 16 * bend * spread))
        return np.stack([1 - expected - draw / 2, draw, expected - draw / 2], axis=-1)
