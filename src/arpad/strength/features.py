"""Each move of a game as a row of small numbers, for the network to read. No engine is needed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from arpad.strength import positions
from arpad.strength.positions import VALUES, Counts, Squares

LABELS = 2 * 6 * 64 + 6 * 64 + 64 + 16
"""How many different labels there are."""
_OPENING_MOVES = 10
_HINDSIGHT = 2, 4, 8
"""The material is counted again after so many plies, to see what came of a move."""


class Moves(NamedTuple):
    """The moves of several games, one after another."""

    counts: Counts
    labels: NDArray[np.int16]
    """Which man went where, from where, at which ply, and how long before the end."""
    plies: NDArray[np.int64]
    """For each game."""


def _boards(game: Sequence[str]) -> Iterator[tuple[int, ...]]:
    """Each position's men, with the squares of the move that is made in it."""
    board = chess.Board()
    for move in (*map(chess.Move.from_uci, game), chess.Move.null()):
        men = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
        yield *men, board.occupied_co[chess.WHITE], move.from_square, move.to_square
        board.push(move)


def numbered(plies: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each move of games of these lengths, its ply and its game, from 0."""
    return np.concatenate([*map(np.arange, plies)]), np.repeat(np.arange(len(plies)), plies)


def moves_of(games: Sequence[Sequence[str]]) -> Moves:
    """The games' moves are in UCI's notation."""
    *kinds, white, start, end = np.array([r for g in games for r in _boards(g)], np.uint64).T
    men = [np.stack([kind & white, (kind & ~white).byteswap()]) for kind in kinds]
    counts, threatened, attacks = positions.survey(men)

    plies = np.array([len(game) for game in games])
    ply, game = numbered(plies)
    at, side, left = np.arange(len(ply)) + game, ply % 2, plies[game] - ply
    start, end, mirror = start[at], end[at], (56 * side).astype(np.uint64)
    origin, target = start ^ mirror, end ^ mirror

    def has(squares: Squares, square: Squares, later: int = 0) -> Squares:
        found: Squares = squares[side, at + later] >> square & np.uint64(1)
        return found

    moved = np.stack([has(kind, origin) for kind in men], -1)
    lead = (counts[0, :, :5] - counts[1, :, :5]) @ VALUES[:5].astype(int)
    sign = 1 - 2 * side
    before = np.hstack([counts[side, at], counts[1 - side, at]])
    after = np.hstack([counts[side, at + 1], counts[1 - side, at + 1]])
    of_the_move = [
        side,
        np.clip(sign * lead[at], -12, 12),
        *(np.clip(sign * (lead[at + np.minimum(n, left)] - lead[at]), -9, 9) for n in _HINDSIGHT),
        has(threatened, origin),
        has(positions.theirs(attacks), origin),
        has(threatened, target, 1),
        has(threatened, target, 1) * (moved @ VALUES),
        has(positions.theirs(attacks), target, 1),
        has(attacks, target, 1),
        has(positions.theirs(threatened), target),
        (end == np.roll(end, 1)) & (ply > 0),  # It takes the man that has just moved.
        (start == np.roll(end, 2)) & (ply > 1),  # The same man moves again.
        (end == np.roll(start, 2)) & (ply > 1),
        (target // 8).astype(int) - (origin // 8).astype(int),
        abs((target % 8).astype(int) - (origin % 8).astype(int)),
    ]
    kind = 64 * moved.argmax(-1)
    labels = [
        kind + target.astype(int) + 6 * 64 * (ply >= 2 * _OPENING_MOVES),
        2 * 6 * 64 + kind + origin.astype(int),
        3 * 6 * 64 + np.minimum(np.minimum(ply, 32 + ply // 8), 63),
        3 * 6 * 64 + 64 + np.minimum(left - 1, 15),
    ]
    return Moves(
        np.hstack([before, after - before, np.stack(of_the_move, -1).astype(np.int8)]),
        np.stack(labels, -1).astype(np.int16),
        plies,
    )
