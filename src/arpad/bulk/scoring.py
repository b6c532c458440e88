"""Log loss, Brier score and calibration, gathered a batch at a time."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.kernels import Floats

CERTAINTY = 0.999
"""A surer prediction counts as this, since FIDE's table can expect a whole point."""
BINS = 20

# Games are not independent, so intervals come from the spread between blocks of consecutive games.
BLOCKS = 40
_T_95 = 2.023  # Student's t with 39 degrees of freedom.
_Z_95 = 1.96


class Scoreboard:
    def __init__(self, games: int) -> None:
        self._games, self._done = games, 0
        self._blocks = np.zeros((3, BLOCKS))
        """Games, log loss and squared error."""
        self._bins = np.zeros((4, BINS))
        """Games, expected score, score, and squared error."""

    def add(self, expected: Floats, halves: NDArray[np.int8]) -> None:
        """A draw counts as half a win and half a loss. Only White's score is judged."""
        score, sure = (halves & 3) / 2, np.clip(expected, 1 - CERTAINTY, CERTAINTY)
        loss, error = -score * np.log(sure) - (1 - score) * np.log1p(-sure), (expected - score) ** 2
        block = np.arange(self._done, self._done + len(score)) * BLOCKS // self._games
        bin = np.minimum((expected * BINS).astype(np.intp), BINS - 1)
        self._blocks += [np.bincount(block, weights, BLOCKS) for weights in (None, loss, error)]
        self._bins += [
            np.bincount(bin, weights, BINS) for weights in (None, expected, score, error)
        ]
        self._done += len(score)

    @property
    def log_loss(self) -> float:
        return float(self._blocks[1].sum() / self._games)

    def figures(self, best: "Scoreboard") -> dict[str, float | None]:
        """With 95% intervals. `behind` is the log loss over that of `best`, on the same games."""
        games, loss, error = self._blocks
        found: dict[str, float | None] = {}
        for name, sums in (
            ("log_loss", loss),
            ("brier", error),
            ("behind", loss - best._blocks[1]),
        ):
            mean = found[name] = float(sums.sum() / self._games)
            margin = (
                _T_95 * float((sums / games).std(ddof=1)) / math.sqrt(BLOCKS)
                if games.all()
                else None
            )
            found[f"{name}_low"], found[f"{name}_high"] = (
                (None, None) if margin is None else (mean - margin, mean + margin)
            )
        return {"log_loss": found["log_loss"], "brier": found["brier"], **found}

    def calibration(self) -> Iterator[dict[str, float]]:
        for games, expected, score, error in self._bins.T.tolist():
            if games:
                mean, margin = score / games, _Z_95 * math.sqrt(error) / games
                low, high = max(0.0, mean - margin), min(1.0, mean + margin)
                yield {
                    "games": int(games),
                    "expected": expected / games,
                    "scored": mean,
                    "low": low,
                    "high": high,
                }
