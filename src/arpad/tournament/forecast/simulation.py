"""The simulation that plays the remaining games many times over. Scores are in half points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arpad.progress import Progress

_AT_ONCE = 1 << 15


class Fixture(NamedTuple):
    """A game to be played, between two players' numbers."""

    one: int
    other: int
    chances: NDArray[np.float64]
    """That `one` loses, draws and wins."""


class Firsts(NamedTuple):
    """Each player's chances."""

    first_place: NDArray[np.float64]
    """A tie for first is split equally."""
    outright: NDArray[np.float64]
    shared: NDArray[np.float64]


def simulate(
    halves: Sequence[int], fixtures: Sequence[Fixture], runs: int, seed: int, progress: Progress
) -> Firsts:
    chance, totals = np.random.default_rng(seed), np.zeros((3, len(halves)))
    start = np.array(halves, np.int16)
    np.add.at(start, [fixture.other for fixture in fixtures], 2)
    edges = [np.cumsum(fixture.chances, dtype=np.float32)[:2] for fixture in fixtures]
    for done in progress(range(0, runs, _AT_ONCE), "Simulating", "batches"):
        size = min(_AT_ONCE, runs - done)
        scores = np.repeat(start[:, None], size, axis=1)
        for (one, other, _), (loses, wins) in zip(fixtures, edges, strict=True):
            luck = chance.random(size, np.float32)
            gained = (luck >= loses).view(np.int8) + (luck >= wins).view(np.int8)
            scores[one] += gained
            scores[other] -= gained
        first = scores == scores.max(axis=0)
        sharers = first.sum(axis=0, dtype=np.int16)
        totals += (
            first @ (1 / sharers),
            (first & (sharers == 1)).sum(1),
            (first & (sharers > 1)).sum(1),
        )
    return Firsts(*totals / runs)
