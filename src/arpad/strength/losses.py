"""Where a player loses points: the phases of the game, and the moves that cost most."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import chess

from arpad.strength import engine, errors
from arpad.strength.errors import PHASES, AnalysedMove
from arpad.strength.results import CostlyMove, PhaseLoss

FEWEST_MOVES = 20
"""Fewer open moves than this say nothing, in one phase or in all."""
COSTLY_MOVES = 5
_CANDIDATES, _COSTLY = 10, 0.15
_Z_THREE_TESTS = 2.39
"""With three phases, chance alone passes this in one of them one time in twenty."""


class OwnGame(NamedTuple):
    number: int
    uci: Sequence[str]
    moves: Sequence[AnalysedMove]
    """The player's own."""
    level: int


class UsualLosses(NamedTuple):
    """The winning chances that players lose on a move in an open position."""

    curves: Mapping[str, Sequence[float]]
    """For each phase, the logarithm's value at a rating of 0, and its slope."""
    dispersion: float
    """The variance of a sum of losses, as a multiple of its mean."""

    def of(self, phase: str, rating: float) -> float:
        start, slope = self.curves[phase]
        return math.exp(start + slope * rating)


def by_phase(games: Sequence[OwnGame], usual: UsualLosses) -> Iterator[PhaseLoss]:
    """Shares are compared, since each version of the engine has its own measure of an advantage."""
    open = [(move, game.level) for game in games for move in game.moves if move.is_open]
    lost = sum(move.loss for move, _ in open)
    if len(open) < FEWEST_MOVES or not lost:
        return
    expected = sum(usual.of(move.phase, level) for move, level in open)
    for phase in PHASES:
        if own := [(move.loss, level) for move, level in open if move.phase == phase]:
            share = sum(loss for loss, _ in own) / lost
            usual_share = sum(usual.of(phase, level) for _, level in own) / expected
            chance = math.sqrt(usual.dispersion * usual_share * (1 - usual_share) / expected)
            differs = (
                len(own) >= FEWEST_MOVES and abs(share - usual_share) > _Z_THREE_TESTS * chance
            )
            yield PhaseLoss(phase, len(own), round(100 * share), round(100 * usual_share), differs)


def costly_moves(games: Sequence[OwnGame], program: str) -> list[CostlyMove]:
    """The quick search names the candidates, and a deeper one has to agree."""
    suspects = ((game, move) for game in games for move in game.moves if move.loss > _COSTLY)
    found = []
    with engine.running(program) as running:
        for game, suspect in heapq.nlargest(_CANDIDATES, suspects, key=lambda each: each[1].loss):
            board = chess.Board()
            for uci in game.uci[: suspect.ply]:
                board.push_uci(uci)
            move = chess.Move.from_uci(game.uci[suspect.ply])
            better, *scores = engine.second_look(running, board, move)
            before, after = (round(100 * errors.chances(score)) for score in scores)
            if before - after >= 100 * _COSTLY:
                names = board.variation_san([move]), board.variation_san([better])
                found.append(CostlyMove(game.number, *names, before, after))
    return heapq.nlargest(COSTLY_MOVES, found, key=lambda m: m.chances_before - m.chances_after)
