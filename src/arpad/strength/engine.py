"""Stockfish's analysis of every position of a game. A fixed depth on one thread repeats exactly."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

import chess
import chess.engine

from arpad.model import InputError
from arpad.model.messages import Message, Setting, warning

DEPTH, DEEPER = 6, 12
MATE = 10_000
WAIT_SECONDS = 20
_DEBIAN = "/usr/games"


class Analysis(NamedTuple):
    """For the start, and for the position after each move."""

    scores: list[int]
    """In centipawns, for the side to move."""
    best: list[str]


def located(given: str | None, notes: list[str]) -> str | None:
    """None if there is to be no engine, or if none was asked for and none is installed."""
    name = given or os.environ.get("ARPAD_ENGINE") or ""
    if name.lower() == "none":
        return None
    path = shutil.which(name or "stockfish") or shutil.which(name or "stockfish", path=_DEBIAN)
    if given and not path:
        remedy = Message(
            "Install it (apt install stockfish, or brew install stockfish), or do without by "
            "giving {}",
            Setting("engine", "none"),
        )
        raise InputError(f"the engine {name!r} was not found", remedy)
    if name and not path:
        notes.append(warning("The engine that ARPAD_ENGINE names was not found"))
    return path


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
        return engine.id.get("name", "an engine without a name")


def version_of(name: str) -> str | None:
    """Such as "17.1". Builds for different processors search alike."""
    found = re.fullmatch(
        r"Stockfish ([0-9.]+)( (64|POPCNT|BMI2|SSE|SIMD|WASM|Multithreaded))*", name
    )
    return found[1] if found else None


def second_look(
    engine: chess.engine.SimpleEngine, board: chess.Board, played: chess.Move
) -> tuple[chess.Move, int, int]:
    """A deeper search: the best move, its score, and the score of the move that was played."""
    limit, info = chess.engine.Limit(depth=DEEPER, time=WAIT_SECONDS), chess.engine.INFO_SCORE
    best = own = engine.play(board, limit, game=object(), info=info)
    if best.move != played:
        own = engine.play(board, limit, game=object(), info=info, root_moves=[played])
    return best.move or played, _score(best), _score(own)


def _score(result: chess.engine.PlayResult) -> int:
    if "score" not in result.info:
        raise chess.engine.EngineError
    return result.info["score"].relative.score(mate_score=MATE)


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
        found.scores.append(_score(result))
        found.best.append(str(result.move))
        if move:
            board.push_uci(move)
            board.clear_stack()
    return found
