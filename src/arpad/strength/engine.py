"""Stockfish's analysis of every position of a game. A fixed depth on one thread repeats exactly."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

import chess
import chess.engine

from arpad.model import InputError
from arpad.model.messages import Message

DEPTH = 6
MATE = 10_000
WAIT_SECONDS = 20
_DEBIAN = "/usr/games"


class Analysis(NamedTuple):
    """For the start, and for the position after each move."""

    scores: list[int]
    """In centipawns, for the side to move."""
    best: list[str]


def located(given: str | None) -> str:
    name = given or os.environ.get("ARPAD_ENGINE") or "stockfish"
    if path := shutil.which(name) or shutil.which(name, path=_DEBIAN):
        return path
    remedy = Message(
        "Install it (apt install stockfish, or brew install stockfish), or give its path "
        "as {engine}"
    )
    raise InputError(f"the engine {name!r} was not found", remedy)


@contextmanager
def running(path: str) -> Iterator[chess.engine.SimpleEngine]:
    try:
        with closing(chess.engine.SimpleEngine.popen_uci(path, timeout=WAIT_SECONDS)) as engine:
            engine.configure({"Threads": 1, "Hash": 1})
            yield engine
    except (chess.engine.EngineError, TimeoutError, OSError):
        remedy = "Check that it is Stockfish, and that it runs on this machine"
        raise InputError(f"the engine {path!r} stopped, or does not answer", remedy) from None


def name_of(path: str) -> str:
    with running(path) as engine:
        return engine.id.get("name", path)


def analyse(path: str, games: Sequence[Sequence[str]]) -> list[Analysis]:
    """Games of legal moves, in UCI's notation."""
    with running(path) as engine:
        return [_game(engine, moves) for moves in games]


def _game(engine: chess.engine.SimpleEngine, moves: Sequence[str]) -> Analysis:
    # python-chess gives up only on searches that have a time, and none should come near this one.
    limit = chess.engine.Limit(depth=DEPTH, time=WAIT_SECONDS)
    board, found, game = chess.Board(), Analysis([], []), object()
    for move in (*moves, None):
        if move is None and not any(board.legal_moves):
            found.scores.append(-MATE if board.is_check() else 0)
            found.best.append("")
            break
        result = engine.play(board, limit, game=game, info=chess.engine.INFO_SCORE)
        if "score" not in result.info:
            raise chess.engine.EngineError
        found.scores.append(result.info["score"].relative.score(mate_score=MATE))
        found.best.append(str(result.move))
        if move:
            board.push_uci(move)
            board.clear_stack()
    return found
