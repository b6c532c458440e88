"""A small neural network that reads a game's moves. `benchmarks/strength/network.py` fits it.

Each move is weighed together with the one before and the one after. The results are averaged over
each side's opening and over the rest of its game, and the two sides are then judged as a pair.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arpad.strength import features
from arpad.strength.features import Moves

Figures = NDArray[np.floating]
Weights = Mapping[str, Figures]

OPENING_PLIES = 24
CENTRE, UNIT = 1700, 400
"""The network works with ratings as so many units from the centre."""
_GAMES_AT_ONCE = 200


class Impression(NamedTuple):
    """What the network makes of one game. Its ratings lean toward the middle."""

    level: float
    """The mean rating of the two players."""
    lead: float
    """White's rating less Black's."""
    random: tuple[float, float]
    """For White and for Black, the probability that the moves are random."""
    engine: tuple[float, float]
    """The logarithm of the odds that they are a strong engine's."""


class Layout(NamedTuple):
    """Where each move stands in its game."""

    has_earlier: NDArray[np.bool_]
    has_later: NDArray[np.bool_]
    part: NDArray[np.int64]
    """Each game has four: White's opening and later moves, and Black's."""
    share: Figures
    """Its weight in that part's average. A part with few moves counts for less."""
    length: Figures
    """For each game."""


def layout(plies: NDArray[np.int64]) -> Layout:
    ply, game = features.numbered(plies)
    later = ply >= OPENING_PLIES
    return Layout(
        (ply > 0)[:, None],
        (ply < plies[game] - 1)[:, None],
        4 * game + 2 * (ply % 2) + later,
        2 / np.where(later, plies[game] - 4, OPENING_PLIES)[:, None],
        np.log(plies / 70)[:, None, None].repeat(2, 1),
    )


def outputs(weights: Weights, moves: Moves) -> Figures:
    """By game and side: its part of the level and of the lead, and the two odds of `Impression`."""

    def layer(name: str, figures: Figures) -> Figures:
        return figures @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    has_earlier, has_later, part, share, length = layout(moves.plies)
    counts = (moves.counts - weights["mean"]) / weights["deviation"]
    each = (layer("move", counts) + weights["labels.weight"][moves.labels].sum(1)).clip(0)
    around = [np.roll(each, 1, 0) * has_earlier, each, np.roll(each, -1, 0) * has_later]
    each += layer("context", np.hstack(around)).clip(0)
    sides = np.zeros((4 * len(length), each.shape[1]))
    np.add.at(sides, part, each * share)
    sides = sides.reshape(len(length), 2, -1)
    return layer("verdict", layer("pair", np.dstack([sides, sides[:, ::-1], length])).clip(0))


def impressions_of(found: Figures) -> list[Impression]:
    level = CENTRE + UNIT * found[:, :, 0].sum(1)
    lead = UNIT * (found[:, 0, 1] - found[:, 1, 1])
    random, engine = (1 + np.tanh(found[:, :, 2] / 2)) / 2, found[:, :, 3]
    sided = (map(tuple, each.tolist()) for each in (random, engine))
    return [*map(Impression, level.tolist(), lead.tolist(), *sided)]


def impressions(games: Sequence[Sequence[str]]) -> list[Impression]:
    """The mean of several networks, each of which has learned from other games."""
    found = []
    for first in range(0, len(games), _GAMES_AT_ONCE):
        moves = features.moves_of(games[first : first + _GAMES_AT_ONCE])
        found += impressions_of(np.mean([outputs(each, moves) for each in shipped()], axis=0))
    return found


@cache
def shipped() -> list[Weights]:
    with files(__package__).joinpath("network.npz").open("rb") as file:
        stacked = {name: array.astype(np.float32) for name, array in np.load(file).items()}
    return [dict(zip(stacked, one, strict=True)) for one in zip(*stacked.values(), strict=True)]
