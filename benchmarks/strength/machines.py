"""Games of programs, which show the network what lies beyond the levels of people.

Feeble engines count as within the scale, so that beating random moves is not in itself taken for
strength.
"""

import random
from collections.abc import Iterator

import chess
import chess.engine

from arpad.strength import engine, games
from benchmarks.strength.data import Sample, stockfish

SOURCE = "machines"
RANDOM, FEEBLE, STRONG = "random", "feeble", "strong"
_DEPTHS = {FEEBLE: (1, 2), STRONG: (7, 11)}
_MOST_PLIES = 140
_VARIED_PLIES = 2


def _move(
    board: chess.Board, program: chess.engine.SimpleEngine, skill: tuple[int, int], lot: float
) -> chess.Move:
    """One of the best few at a depth. Stockfish's own skill levels would not repeat exactly."""
    depth, choices = (6, 4) if board.ply() < _VARIED_PLIES else skill
    found = program.analyse(board, chess.engine.Limit(depth=depth), multipv=choices)
    return found[int(lot**2 * len(found))]["pv"][0]


def _game(pair: tuple[str, str], program: chess.engine.SimpleEngine, chance: random.Random) -> str:
    skills = [
        (chance.randint(*_DEPTHS[name]), chance.choice((1, 2, 4)) if name == FEEBLE else 1)
        if name in _DEPTHS
        else None
        for name in pair
    ]
    board = chess.Board()
    while not board.is_game_over() and board.ply() < _MOST_PLIES:
        if skill := skills[board.ply() % 2]:
            board.push(_move(board, program, skill, chance.random()))
        else:
            board.push(chance.choice(list(board.legal_moves)))
    return " ".join(map(str, board.move_stack))


def _games(pair: tuple[str, str], seed: str) -> Iterator[Sample]:
    chance = random.Random(f"{pair} {seed}")
    with engine.running(stockfish()) as program:
        while True:
            if len(uci := tuple(_game(pair, program, chance).split())) >= 2 * games.FEWEST_MOVES:
                yield Sample(SOURCE, games.Play(uci, games.Pace("rapid", 600)), (0, 0), pair)
                pair = pair[::-1]


def match(one: str, other: str, number: int, seed: str) -> list[Sample]:
    """They take turns to have White. A side's name is its kind."""
    found = _games((one, other), seed)
    return [next(found) for _ in range(number)]


def for_learning() -> list[Sample]:
    numbers = {
        (RANDOM, RANDOM): 100,
        (FEEBLE, RANDOM): 600,
        (STRONG, RANDOM): 600,
        (FEEBLE, FEEBLE): 150,
        (STRONG, FEEBLE): 300,
        (STRONG, STRONG): 80,
    }
    return [game for pair, number in numbers.items() for game in match(*pair, number, "learning")]
