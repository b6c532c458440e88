"""What one side's moves show: habits that the notation gives, and errors that the engine finds."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess

from arpad.strength.engine import MATE, Analysis
from arpad.strength.games import Play

_PER_CENTIPAWN = 0.00368208  # Lichess's curve of winning chances.
_PHASES = {"moves 1-6": (1, 6), "moves 7-12": (7, 12), "moves 13-24": (13, 24), "later": (25, 999)}
_MISTAKE, _BLUNDER = 0.1, 0.2
_DETAIL = re.compile(r"(?<=[NBRQ])[a-h]?[1-8]?(?=x?[a-h][1-8])|[+#]")
_MIRROR = str.maketrans("12345678", "87654321")


def habits(play: Play, side: int) -> set[str]:
    """Openings, and which moves are made when. Black's squares are seen from Black's side."""
    san, colour = [_DETAIL.sub("", move) for move in play.san], ("White", "Black")[side]
    found = {f"{colour} in {' '.join(san[:plies])}" for plies in range(side + 1, 11, 2)}
    for number, move in enumerate(san[side::2], 1):
        when = "moves 1-4" if number <= 4 else "moves 5-10" if number <= 10 else "later"
        found.add(f"{move.translate(_MIRROR) if side else move}, {when}")
    return found


class _Move(NamedTuple):
    number: int
    chances: float
    """The mover's, before it."""
    loss: float
    centipawns: int
    is_best: bool
    best_takes: bool
    takes: bool
    checks: bool
    repeats_piece: bool


def _chances(score: int) -> float:
    return 1 / (1 + math.exp(-_PER_CENTIPAWN * score))


def _moves(play: Play, analysis: Analysis) -> Iterator[_Move]:
    board, scores = chess.Board(), [max(-1000, min(1000, each)) for each in analysis.scores]
    for ply, (uci, san, best) in enumerate(zip(play.uci, play.san, analysis.best, strict=False)):
        before, after = (
            scores[ply],
            scores[ply] if uci == best else min(scores[ply], -scores[ply + 1]),
        )
        yield _Move(
            ply // 2 + 1,
            _chances(before),
            _chances(before) - _chances(after),
            before - after,
            uci == best,
            board.piece_at(chess.parse_square(best[2:4])) is not None,
            "x" in san,
            "+" in san,
            ply > 1 and play.uci[ply - 2][2:4] == uci[:2],
        )
        board.push(chess.Move.from_uci(uci))


def _mean(figures: Iterable[float], usual: float, weight: int = 4) -> float:
    """Drawn toward the usual figure, so that two moves do not speak as loudly as twenty."""
    found = list(figures)
    return (sum(found) + usual * weight) / (len(found) + weight)


def errors(play: Play, analysis: Analysis) -> tuple[dict[str, float], dict[str, float]]:
    """White's and Black's."""
    moves = list(_moves(play, analysis))
    return _of_side(moves, analysis, 0), _of_side(moves, analysis, 1)


def _of_side(moves: list[_Move], analysis: Analysis, side: int) -> dict[str, float]:
    mine = moves[side::2]
    open = [move for move in mine if 0.1 < move.chances < 0.9]
    replies = list(zip(moves[1 - side :: 2], moves[2 - side :: 2], strict=False))
    answered = list(zip(mine, moves[side + 1 :: 2], strict=False))
    first = next((move.number for move in mine if move.loss > _BLUNDER), len(mine) + 10)
    to_mate = [ply for ply in range(side, len(moves), 2) if analysis.scores[ply] > MATE - 4]
    found = {
        f"loss, {phase}": _mean((m.loss**0.5 for m in open if low <= m.number <= high), 0.12)
        for phase, (low, high) in _PHASES.items()
    }
    found |= {
        f"losses over {size}": _mean((m.loss > size for m in open), 0.01 / size) ** 0.5
        for size in (0.03, 0.06, _MISTAKE, _BLUNDER, 0.3)
    }
    return found | {
        "centipawn loss": _mean((math.log1p(m.centipawns / 20) for m in mine), 0.7),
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
        "mates missed": math.log1p(sum(analysis.scores[ply + 1] > 100 - MATE for ply in to_mate)),
        "first blunder": math.log(first),
        "open moves": math.log1p(len(open)),
        "hopeless moves": math.log1p(sum(move.chances < 0.05 for move in mine)),
        "mated": float(len(moves) % 2 == side and analysis.scores[-1] == -MATE),
        "final chances": mine[-1].chances,
        "early captures": _mean((move.takes for move in mine[:12]), 0.15),
        "early checks": _mean((move.checks for move in mine[:15]), 0.03),
        "early moves of one piece": _mean((move.repeats_piece for move in mine[:12]), 0.12),
        "moves": math.log(len(mine)),
    }
