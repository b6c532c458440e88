"""The inner loops of Elo and Glicko.

Each takes games in order. Where `expected` is not empty, it gets White's expected score before each
game; where `after` is not, both players' figures after it.
"""

import inspect
import math

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from arpad.bulk.spool import UNCOLOURED, GameArrays
from arpad.compiled import compiled, inlined
from arpad.glicko import formulas
from arpad.glicko.formulas import LICHESS, SCALE, Constants, State

Floats = NDArray[np.float64]
Players = NDArray[np.int32]

MU, PHI, SIGMA, STAMP = range(4)
"""A Glicko player's row. The stamp is the time, in periods, up to which the deviation has aged."""
GAIN, EDGE, BOT = range(3)
"""A Lichess player's pool and kind: the gain factor, the share of White's advantage, a flag."""

for _, formula in inspect.getmembers(formulas, inspect.isfunction):
    if formula.__module__ == formulas.__name__:
        register_jitable(error_model="numpy")(formula)


@inlined
def scores(halves: int) -> tuple[float, float]:
    """White's and Black's, from an item of `GameArrays.halves`."""
    halves = halves & (UNCOLOURED - 1)
    if halves > 2:
        return 0.5 * (halves & 3), 0.5 * ((halves >> 2) - 1)
    return 0.5 * halves, 1 - 0.5 * halves


@inlined
def has_colours(halves: int) -> bool:
    """Without them, nobody gets White's advantage."""
    return halves < UNCOLOURED


@compiled
def all_add_up(halves: NDArray[np.int8]) -> bool:
    """Whether every item is just White's score. It is quicker to ask once than for each game."""
    bits = np.int8(0)
    for n in range(len(halves)):
        bits = np.int8(bits | halves[n])
    return bool(bits < 4)


@compiled
def field_size(white: Players, black: Players, halves: NDArray[np.int8]) -> int:
    """One more than the highest number, or 0 if any game is unsound."""
    lowest, highest, alone = white[0], white[0], False
    for n in range(len(white)):
        lowest, highest = min(lowest, white[n], black[n]), max(highest, white[n], black[n])
        alone |= white[n] == black[n]
    unsound = False
    for n in range(len(halves)):
        unsound |= (halves[n] < 0) | (halves[n] > 2)
    return 0 if alone or unsound or lowest < 0 else int(highest) + 1


@compiled
def newly_active(games: GameArrays, active: NDArray[np.bool_]) -> Players:
    """Mark the players of these games, and return those who were not marked."""
    found, size = np.empty(2 * len(games.white), np.int32), 0
    for side in (games.white, games.black):
        for player in side:
            if not active[player]:
                active[player], found[size] = True, player
                size += 1
    return found[:size].copy()


@compiled
def elo(
    games: GameArrays,
    ratings: Floats,
    changes: Floats,
    k: float,
    advantage: float,
    expected: Floats,
    after: Floats,
) -> None:
    """Game by game, `changes` is `ratings` itself."""
    usual = all_add_up(games.halves)
    for n in range(len(games.white)):
        white, black = np.uint32(games.white[n]), np.uint32(games.black[n])
        edge = advantage if usual or has_colours(games.halves[n]) else 0.0
        chance = 1 / (1 + math.exp((ratings[black] - ratings[white] - edge) * (1 / SCALE)))
        change = k * (0.5 * games.halves[n] - chance)
        if usual:
            changes[white] += change
            changes[black] -= change
        else:
            mine, theirs = scores(games.halves[n])
            changes[white] += k * (mine - chance)
            changes[black] += k * (chance - (1 - theirs))
        if len(expected):
            expected[n] = chance
        if len(after):
            after[n, 0, 0], after[n, 1, 0] = ratings[white], ratings[black]


@compiled
def glicko_games(
    games: GameArrays,
    state: Floats,
    traits: Floats,
    periods_a_second: float,
    constants: Constants,
    expected: Floats,
    after: Floats,
) -> None:
    """Each game is a period of its own, and deviations also grow by the clock."""
    for n in range(len(games.white)):
        white, black = np.uint32(games.white[n]), np.uint32(games.black[n])
        now, (score, their_score) = games.seconds[n] * periods_a_second, scores(games.halves[n])
        mine = _aged(
            state[white, MU],
            state[white, PHI],
            state[white, SIGMA],
            now - state[white, STAMP],
            constants,
        )
        theirs = _aged(
            state[black, MU],
            state[black, PHI],
            state[black, SIGMA],
            now - state[black, STAMP],
            constants,
        )
        edge = constants.advantage if has_colours(games.halves[n]) else 0.0
        lead = mine[MU] - theirs[MU] + edge * (traits[white, EDGE] if len(traits) else 1)
        if len(expected):
            expected[n] = formulas.prediction(lead, mine[PHI], theirs[PHI])
        information, surprise = formulas.evidence(lead, theirs[PHI], score)
        my_new = formulas.updated(mine, information, surprise, constants)
        information, surprise = formulas.evidence(-lead, mine[PHI], their_score)
        their_new = formulas.updated(theirs, information, surprise, constants)
        if constants.method == LICHESS:
            gain, bots = traits[white, GAIN], traits[black, BOT] - traits[white, BOT]
            my_new = formulas.regulated(mine, my_new, gain, bots > 0, constants)
            their_new = formulas.regulated(theirs, their_new, gain, bots < 0, constants)
        for side, (player, new) in enumerate(((white, my_new), (black, their_new))):
            state[player, MU], state[player, PHI], state[player, SIGMA] = new
            state[player, STAMP] = now
            if len(after):
                after[n, side, MU], after[n, side, PHI], after[n, side, SIGMA] = new


@inlined
def _aged(mu: float, phi: float, sigma: float, idle: float, constants: Constants) -> State:
    return mu, formulas.aged(phi, sigma, idle, constants), sigma


@compiled
def age(state: Floats, players: Players, now: float, constants: Constants) -> None:
    for player in players:
        idle = now - state[player, STAMP]
        state[player, PHI] = formulas.aged(
            state[player, PHI], state[player, SIGMA], idle, constants
        )
        state[player, STAMP] = now


@compiled
def glicko_sums(
    games: GameArrays, state: Floats, sums: Floats, constants: Constants, expected: Floats
) -> None:
    """Add each game to both players' information and surprise for the period."""
    for n in range(len(games.white)):
        white, black, (score, their_score) = games.white[n], games.black[n], scores(games.halves[n])
        edge = constants.advantage if has_colours(games.halves[n]) else 0.0
        lead = state[white, MU] - state[black, MU] + edge
        if len(expected):
            expected[n] = formulas.prediction(lead, state[white, PHI], state[black, PHI])
        for player, other, ahead, scored in (
            (white, black, lead, score),
            (black, white, -lead, their_score),
        ):
            information, surprise = formulas.evidence(ahead, state[other, PHI], scored)
            sums[player, 0] += information
            sums[player, 1] += surprise


@compiled
def glicko_close(
    state: Floats, sums: Floats, players: Players, now: float, constants: Constants
) -> None:
    for player in players:
        mu, phi, sigma, _ = state[player]
        new = formulas.updated((mu, phi, sigma), sums[player, 0], sums[player, 1], constants)
        state[player, MU], state[player, PHI], state[player, SIGMA] = new
        state[player, STAMP], sums[player] = now, 0
