"""What the user has chosen for a fit, in rating points."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from arpad.model import InputError, values

START, SCALE = 1500, 400
LEAST_DEVIATION = 200
"""Of the prior. It is widened to the spread of the ratings, if that is more."""
_ADVANTAGE_DEVIATION = 100
_NO_PRECISION = 1e-8
"""It stands for no prior, and only keeps the equations solvable."""
DRIFT = 50
"""The deviation of a player's change in a year."""

Anchors = Mapping[str, float] | Iterable[str] | str
"""Ratings by name, or texts such as "Stockfish=3500"."""


class FitSettings(NamedTuple):
    start: float = START
    scale: float = SCALE
    """The gap that gives odds of ten to one."""
    prior: bool = True
    deviation: float | None = None
    """The prior's, if it is not to follow from the games."""
    advantage: float | None = None
    """White's, if it is not to be fitted."""
    drift: float = DRIFT

    @classmethod
    def of(cls, prior: bool, **given: object) -> "FitSettings":
        figures = {n: values.parse_parameter(n, v) for n, v in given.items() if v is not None}
        return cls(prior=prior, **figures)

    @property
    def points(self) -> float:
        """The rating points in one unit of log odds."""
        return self.scale / math.log(10)

    @property
    def given_advantage(self) -> float | None:
        """In log odds."""
        return None if self.advantage is None else self.advantage / self.points

    @property
    def advantage_precision(self) -> float:
        return (self.points / _ADVANTAGE_DEVIATION) ** 2 if self.prior else _NO_PRECISION


def parse_anchors(anchors: Anchors) -> list[tuple[str, float]]:
    """The last = of a text parts it, since an engine's name may have others."""
    if isinstance(anchors, Mapping):
        return [(str(name), values.parse_parameter("rating", r)) for name, r in anchors.items()]
    found = []
    for text in [anchors] if isinstance(anchors, str) else anchors:
        name, _, rating = (part.strip() for part in str(text).rpartition("="))
        if not name:
            raise InputError(f"{values.quote(text)} is no anchor", "Write it like Stockfish=3500")
        found.append((name, values.parse_parameter("rating", rating)))
    return found
