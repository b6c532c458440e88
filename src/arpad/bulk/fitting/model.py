"""What is fitted. All figures are log odds, in which a lead of 1 scores e to 1.

The unknowns are numbered. Each is a player's rating, for all time or for one period, and the last
is White's advantage. White's expected score is the logistic curve of the lead, and a draw is half a
win and half a loss (Bradley and Terry's model). Over time, each of a player's ratings is a random
step from the one before (Coulom's whole-history rating).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.kernels import Floats, Players
from arpad.bulk.spool import UNCOLOURED

FIRST = -1
SCORES = np.tile([n / 2 if n < 3 else (n % 4 + 3 - n // 4) / 4 for n in range(UNCOLOURED)], 2)
"""White's, for each value of `halves`. An arbiter's ½-0 counts as the mean of ½-½ and 1-0."""


class Results(NamedTuple):
    """The games, with each side as the number of an unknown."""

    white: Players
    black: Players
    score: Floats
    edge: Floats
    """1 where White's advantage is fitted, and 0 in a game without colours."""
    known_lead: Floats
    """The part of White's lead that is not fitted."""

    @classmethod
    def of(
        cls, white: Players, black: Players, halves: NDArray[np.int8], advantage: float | None
    ) -> "Results":
        coloured = (halves < UNCOLOURED).astype(np.float64)
        edge = coloured if advantage is None else np.zeros(len(halves))
        return cls(white, black, SCORES[halves], edge, coloured * (advantage or 0))

    def part(self, at: slice | NDArray[np.bool_]) -> "Results":
        return Results._make(column[at] for column in self)

    def expected(self, unknowns: Floats) -> Floats:
        lead = unknowns[self.white] - unknowns[self.black]
        lead += self.known_lead + self.edge * unknowns[-1]
        return 0.5 + 0.5 * np.tanh(lead / 2)


class Prior(NamedTuple):
    """Each unknown is normally distributed about an earlier one, or else about 0."""

    previous: Players
    """The player's rating of their period before, which has a lower number, or `FIRST`."""
    precision: Floats

    @classmethod
    def of(cls, previous: Players, precision: Floats, of_advantage: float) -> "Prior":
        return cls(
            np.append(previous, FIRST).astype(np.int32),
            np.append(precision, of_advantage),
        )
