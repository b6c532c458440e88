"""What can be counted in a position without a search: material, activity, threats and shelter.

All the positions of many games are handled at once, as bitboards: one bit for each square, from a1
to h8. Each array has a row for White and one for Black, and each side sees the board from its own
first rank.
"""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

Squares = NDArray[np.uint64]
Counts = NDArray[np.int8]

VALUES = np.array([1, 3, 3, 5, 9, 0], np.int8)
_STRAIGHT = (0, 1), (1, 0), (-1, 0), (0, -1)
_DIAGONAL = (1, 1), (-1, 1), (1, -1), (-1, -1)
_LEAPS = tuple((x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y))
_STAYS_ON_BOARD = {
    across: sum(file for n, file in enumerate(chess.BB_FILES) if 0 <= n + across < 8)
    for across in range(-2, 3)
}
_FAR_HALF = sum(chess.BB_RANKS[4:])
_WINGS = sum(chess.BB_FILES[:3]) | sum(chess.BB_FILES[6:])


class Survey(NamedTuple):
    counts: Counts
    """By side, position and kind of count."""
    threatened: Squares
    """A side's men that the other could take at a profit."""
    attacks: Squares


def theirs(squares: Squares) -> Squares:
    """The other side's row, as this side sees it."""
    return squares[::-1].byteswap()


def _step(squares: Squares, across: int, up: int) -> Squares:
    kept, bits = squares & _STAYS_ON_BOARD[across], 8 * up + across
    moved: Squares = (np.left_shift if bits > 0 else np.right_shift)(kept, abs(bits))
    return moved


def _ray(squares: Squares, way: tuple[int, int], empty: Squares) -> Squares:
    """Up to and with the first man in the way."""
    reached = _step(squares, *way)
    for _ in range(6):
        reached |= _step(reached & empty, *way)
    return reached


def _any(each: Iterable[Squares]) -> Squares:
    return reduce(np.bitwise_or, each)


def _twice(each: list[Squares]) -> Squares:
    once = twice = np.zeros_like(each[0])
    for squares in each:
        once, twice = once | squares, twice | once & squares
    return twice


def _reach(men: list[Squares], empty: Squares) -> list[list[Squares]]:
    """For each kind of man, from pawn to king, the squares that it attacks in each direction."""
    pawns, knights, bishops, rooks, queens, king = men
    return [
        [_step(pawns, across, 1) for across in (-1, 1)],
        [_step(knights, *leap) for leap in _LEAPS],
        [_ray(bishops, way, empty) for way in _DIAGONAL],
        [_ray(rooks, way, empty) for way in _STRAIGHT],
        [_ray(queens, way, empty) for way in _DIAGONAL + _STRAIGHT],
        [_step(king, *way) for way in _DIAGONAL + _STRAIGHT],
    ]


def _threatened(men: list[Squares], attacks: list[Squares], twice: Squares) -> Squares:
    """Men that have too few defenders, or are attacked by a cheaper one."""
    defended, attacked = _any(attacks), theirs(_any(attacks))
    by_pawn, by_minor, by_rook = (theirs(_any(attacks[:kinds])) for kinds in (1, 3, 4))
    outnumbered = theirs(twice) & ~twice & ~attacks[0]
    short_of_defenders = _any(men[:5]) & (attacked & ~defended | outnumbered)
    return _any(
        [short_of_defenders, (men[1] | men[2]) & by_pawn, men[3] & by_minor, men[4] & by_rook]
    )


def _structure(men: list[Squares]) -> dict[str, Squares]:
    pawns, knights, bishops, rooks, queens, king = men
    anywhere = ~np.zeros_like(pawns)
    ahead, behind = (_ray(pawns, (0, up), anywhere) for up in (1, -1))
    files = ahead | pawns | behind
    passed = pawns & ~theirs(ahead | _step(ahead, 1, 0) | _step(ahead, -1, 0))
    return {
        "doubled pawns": pawns & ahead,
        "isolated pawns": pawns & ~(_step(files, 1, 0) | _step(files, -1, 0)),
        "passed pawns": passed,
        "far passed pawns": passed & _FAR_HALF,
        "central pawns": pawns & chess.BB_CENTER,
        "minor pieces at home": (knights | bishops) & chess.BB_RANK_1,
        "rooks on open files": rooks & ~files,
        "rooks in corners": rooks & chess.BB_CORNERS,
        "queen at home": queens & chess.BB_D1,
        "pieces in the far half": _any(men[1:5]) & _FAR_HALF,
        "king on a wing": king & _WINGS,
        "king at home": king & chess.BB_RANK_1,
        "pawns before the king": pawns & _any(_step(king, across, 1) for across in (-1, 0, 1)),
    }


def _tactics(
    men: list[Squares], reach: list[list[Squares]], safe: Squares, empty: Squares
) -> dict[str, Squares]:
    """What the side could do, or has done, to the other's king and heavy pieces."""
    knights, bishops, rooks, queens = map(_any, reach[1:5])
    king, prey = theirs(men[5]), theirs(_any(men[3:]))
    diagonal, straight = (_any(_ray(king, w, empty) for w in ws) for ws in (_DIAGONAL, _STRAIGHT))
    leaps = _any(_step(king, *leap) for leap in _LEAPS)
    pinned = (
        ray & _ray(theirs(men[4] | men[5]), (-across, -up), empty)
        for ray, (across, up) in zip(reach[2] + reach[3], _DIAGONAL + _STRAIGHT, strict=True)
    )
    return {
        "safe checks": safe & (knights & leaps | bishops & diagonal | rooks & straight),
        "safe queen checks": safe & queens & (diagonal | straight),
        "knight forks": safe & knights & _twice([_step(prey, *leap) for leap in _LEAPS]),
        "pawn forks": _step(men[0], 0, 1)
        & empty
        & _twice([_step(theirs(_any(men[1:])), across, -1) for across in (-1, 1)]),
        "pins": _any(pinned) & theirs(_any(men[:4])),
    }


def survey(men: list[Squares]) -> Survey:
    """`men` holds the pawns, knights, bishops, rooks, queens and king."""
    own = _any(men)
    empty = ~(own | theirs(own))
    reach = _reach(men, empty)
    by_kind, twice = [*map(_any, reach)], _twice([each for kind in reach for each in kind])
    attacks = _any(by_kind)
    attacked, threatened = theirs(attacks), _threatened(men, by_kind, twice)
    safe, around_king = ~own & ~attacked, by_kind[5]
    counted = [
        *men[:5],
        *(kind & ~own for kind in by_kind[1:5]),
        *(threatened & kind for kind in (men[0], men[1] | men[2], men[3], men[4])),
        men[5] & attacked,
        _any(men[1:5]) & ~attacks,
        own & attacked,
        attacks & chess.BB_CENTER,
        attacks & _FAR_HALF,
        around_king & attacked,
        around_king & theirs(twice) & ~twice,
        around_king & safe,
        *_structure(men).values(),
        *_tactics(men, reach, safe, empty).values(),
    ]
    return Survey(np.bitwise_count(np.stack(counted, -1)).astype(np.int8), threatened, attacks)
