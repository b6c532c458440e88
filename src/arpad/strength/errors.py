"""What the engine finds in a game: the winning chances that each move lost, and their summary."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import chess

from arpad.strength.engine import MATE, Analysis

PHASES = "opening", "middlegame", "endgame"
OPENING_MOVES = 12
ENDGAME_PIECES = 6
"""At most so many queens, rooks, bishops and knights are left, as Lichess has it."""

_PER_CENTIPAWN = 0.00368208  # Lichess's curve of winning chances.
_DECIDED = 1000
_MISTAKE, _BLUNDER = 0.1, 0.2


class AnalysedMove(NamedTuple):
    ply: int
    phase: str
    chances: float
    """The mover's, before it."""
    loss: float
    centipawns: int
    is_best: bool
    best_takes: bool
    takes: bool
    misses_mate: bool

    @property
    def is_open(self) -> bool:
        """Once a game is as good as decided, no move costs much."""
        return 0.1 < self.chances < 0.9


def chances(score: int) -> float:
    return 1 / (1 + math.exp(-_PER_CENTIPAWN * _bounded(score)))


def _bounded(score: int) -> int:
    return max(-_DECIDED, min(_DECIDED, score))


def _phase(board: chess.Board) -> str:
    if (board.occupied & ~board.pawns & ~board.kings).bit_count() <= ENDGAME_PIECES:
        return "endgame"
    return "opening" if board.fullmove_number <= OPENING_MOVES else "middlegame"


def moves(game: Sequence[str], analysis: Analysis) -> Iterator[AnalysedMove]:
    board, scores = chess.Board(), analysis.scores
    for ply, (uci, best) in enumerate(zip(game, analysis.best, strict=False)):
        before, move = scores[ply], chess.Move.from_uci(uci)
        after = before if uci == best else min(before, -scores[ply + 1])
        yield AnalysedMove(
            ply=ply,
            phase=_phase(board),
            chances=chances(before),
            loss=chances(before) - chances(after),
            centipawns=_bounded(before) - _bounded(after),
            is_best=uci == best,
            best_takes=board.is_capture(chess.Move.from_uci(best)),
            takes=board.is_capture(move),
            misses_mate=before > MATE - 4 and after < MATE - 100,
        )
        board.push(move)


def _mean(figures: Iterable[float], usual: float, weight: int = 4) -> float:
    """Drawn toward the usual figure, so that two moves do not speak as loudly as twenty."""
    found = list(figures)
    return (sum(found) + usual * weight) / (len(found) + weight)


def summary(played: Sequence[AnalysedMove], side: int) -> dict[str, float]:
    mine = played[side::2]
    open = [move for move in mine if move.is_open]
    replies = zip(played[1 - side :: 2], played[2 - side :: 2], strict=False)
    answered = zip(mine, played[side + 1 :: 2], strict=False)
    first = next((n for n, move in enumerate(mine, 1) if move.loss > _BLUNDER), len(mine) + 10)
    found = {
        f"loss, {phase}": _mean((m.loss**0.5 for m in open if m.phase == phase), 0.12)
        for phase in PHASES
    }
    found |= {
        f"losses over {size}": _mean((m.loss > size for m in open), 0.01 / size) ** 0.5
        for size in (0.03, 0.06, _MISTAKE, _BLUNDER, 0.3)
    }
    return found | {
        "centipawn loss": _mean((math.log1p(m.centipawns / 20) for m in mine), 0.7),
        "best moves": _mean((m.is_best for m in mine), 0.4),
        "best quiet moves": _mean((m.is_best for m in open if not m.best_takes), 0.3),
        "best captures": _mean((m.is_best for m in mine if m.best_takes), 0.7),
        "needless captures": _mean((not m.is_best for m in mine if m.takes), 0.25),
        "blunders unpunished": _mean(
            (me.loss > _MISTAKE for they, me in replies if they.loss > _MISTAKE), 0.3, 2
        ),
        "material hung": _mean(
            (me.centipawns > 200 and they.best_takes for me, they in answered), 0.04
        )
        ** 0.5,
        "material left": _mean((m.centipawns > 200 for m in mine if m.best_takes), 0.08) ** 0.5,
        "mates missed": math.log1p(sum(move.misses_mate for move in mine)),
        "first blunder": math.log(first),
        "open moves": math.log1p(len(open)),
        "hopeless moves": math.log1p(sum(move.chances < 0.05 for move in mine)),
        "final chances": mine[-1].chances,
    }
