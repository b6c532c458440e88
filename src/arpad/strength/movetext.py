"""The words of a game, played from the starting position."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import chess

from arpad.model import values

MOST_PLIES = 1200
CLOCK = re.compile("@([0-9]{1,9})")
"""A word that gives the time left after a move, in tenths of a second."""


class Line(NamedTuple):
    """The moves as far as they are legal."""

    moves: tuple[chess.Move, ...]
    clocks: tuple[float, ...]
    """The seconds left after each move. It is empty unless every move has them."""
    fault: str | None
    """What is wrong with the next move."""


def played(words: Iterable[str]) -> Line:
    """python-chess's own reader skips what it cannot read."""
    board, clocks, fault = chess.Board(), list[float](), None
    for word in islice(words, 2 * MOST_PLIES + 2):
        if clock := CLOCK.fullmatch(word):
            clocks.append(int(clock[1]) / 10)
        elif fault := _push(board, word):
            side = "White" if board.turn else "Black"
            fault = f"{side}'s move {board.fullmove_number} {fault}: {values.quote(word[:10])}"
            break
    moves = tuple(board.move_stack)
    return Line(moves, tuple(clocks) * (len(clocks) == len(moves)), fault)


def _push(board: chess.Board, word: str) -> str | None:
    try:
        move = board.parse_san(word.upper() if word.startswith("o-o") else word)
    except chess.AmbiguousMoveError:
        return "could be made by two pieces"
    except chess.InvalidMoveError:
        return "is not in English notation"
    except ValueError:
        move = chess.Move.null()
    if not move:
        return "is illegal"
    board.push(move)
    return None
