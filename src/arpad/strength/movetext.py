"""The text of a game's moves: its main line, its clocks, and the moves that it spells."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import chess

from arpad.model import values

MOST_PLIES = 1200

_PLAIN = str.maketrans("♔♕♖♗♘♚♛♜♝♞–—‑×", "KQRBNKQRBN---x", "♙♟")
_NOT_A_MOVE = re.compile(
    r"(?:1-0|0-1|1/2-1/2|1/2|½-½|\*)\s*$|(?i:white|black) resigns\.?|e\.p\.|,"
    r"|(?<![\w@])[0-9]+\.+|\.\.+|…|\$[0-9]+|[!?±∓∞⩱⩲]+|\+/?-|-/?\+|(?<!\S)(?:[+=/]+|N|[0-9]+)(?!\S)"
)
_TOKEN = re.compile(r"[()]|[^\s()]+")
_TAG_OR_COMMENT = re.compile(r'(\[\w+ "[^"\n]*"\])|\{[^{}]*\}')
_CLOCK = re.compile(r"\[%clk\s+(\d{1,3}):(\d\d?):(\d\d?)(?:\.(\d))?")
_CLOCK_MARK = re.compile("@([0-9]{1,9})")


class Line(NamedTuple):
    """The moves as far as they are legal."""

    moves: tuple[chess.Move, ...]
    clocks: tuple[float, ...]
    """The seconds left after each move. It is empty unless every move has them."""
    fault: str | None
    """What is wrong with the next move."""
    is_last: bool
    """Whether nothing follows that move."""


def without_comments(text: str) -> str:
    """Lines keep their numbers, and a clock stays as a word of tenths of a second, like `@1795`."""

    def rest(found: re.Match[str]) -> str:
        clock = _CLOCK.search(found[0])
        hours, minutes, seconds, tenths = map(int, clock.groups("0")) if clock else [0] * 4
        left = f" @{((hours * 60 + minutes) * 60 + seconds) * 10 + tenths} " if clock else " "
        return found[1] or left + "\n" * found[0].count("\n")

    return _TAG_OR_COMMENT.sub(rest, text)


def words(text: str) -> list[str]:
    """Without move numbers, an annotator's signs and the result."""
    return _TOKEN.findall(_NOT_A_MOVE.sub(" ", text.translate(_PLAIN)))


def _main_line(found: Iterable[str]) -> Iterator[str]:
    depth = 0
    for word in found:
        depth = max(0, depth + (word == "(") - (word == ")"))
        if not depth and word != ")":
            yield word.upper() if word.startswith("o-o") else word


def played(found: Iterable[str]) -> Line:
    """Play the words from the starting position. python-chess's reader skips what it cannot."""
    board, clocks, waiting = chess.Board(), list[float](), _main_line(found)
    fault = None
    for word in islice(waiting, 2 * MOST_PLIES + 2):
        if clock := _CLOCK_MARK.fullmatch(word):
            clocks.append(int(clock[1]) / 10)
        elif fault := _push(board, word):
            side = "White" if board.turn else "Black"
            fault = f"{side}'s move {board.fullmove_number} {fault}: {values.quote(word[:10])}"
            break
    moves = tuple(board.move_stack)
    return Line(moves, tuple(clocks) * (len(clocks) == len(moves)), fault, not any(waiting))


def _push(board: chess.Board, word: str) -> str | None:
    try:
        move = board.parse_san(word)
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
