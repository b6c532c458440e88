"""The shipped model on the held-out games, and what a game costs.

Usage: python -m benchmarks.strength.score GAMES_FOLDER
"""

import sys
import time
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import chess
import chess.engine
import numpy as np

from arpad.strength import engine, model
from arpad.strength.games import SPEEDS
from benchmarks.strength.data import Sample, Split, load
from benchmarks.strength.fit import analyses_of

BANDS = 0, 1200, 1600, 2000, 2400, 4000


def row(label: str, rows: np.ndarray, weights: np.ndarray | None = None) -> None:
    """Each row is a rating, and its estimate, low and high."""
    rating, estimate, low, high = rows.T
    guess = np.average(rating, weights=weights)
    figures = (
        abs(estimate - rating),
        abs(guess - rating),
        estimate - rating,
        (low <= rating) & (rating <= high),
    )
    error, guessing, bias, covered = (np.average(each, weights=weights) for each in figures)
    print(
        f"| {label} | {len(rows):,} | {error:.0f} | {error / guessing:.2f} "
        f"| {bias:+.0f} | {covered:.0%} |"
    )


def accuracy(split: Split, program: str) -> None:
    fit, name = model.shipped(), engine.name_of(program)

    def readings(samples: Sequence[Sample]) -> list[list[float]]:
        return [*map(fit.readings, (s.play for s in samples), analyses_of(samples, program))]

    def by_side(samples: Sequence[Sample]) -> np.ndarray:
        sides = zip(
            np.ravel([s.ratings for s in samples]), np.ravel(readings(samples)), strict=True
        )
        return np.array([(rating, *fit.range([reading], name)) for rating, reading in sides])

    print("| Games | Estimates | Error | Of guessing | Bias | In range |")
    rows = by_side(split.bands)
    row("One game, all bands", rows)
    hundreds = rows[:, 0] // 100
    natural = np.exp(-(((rows[:, 0] - fit.mean) / fit.deviation) ** 2) / 2)
    row("The same, at the natural spread", rows, natural / np.bincount(hundreds)[hundreds])
    for low, high in pairwise(BANDS):
        row(f"{low} to {high - 1}", rows[(low <= rows[:, 0]) & (rows[:, 0] < high)])
    for speed in SPEEDS:
        row(speed.capitalize(), rows[np.repeat([s.play.speed == speed for s in split.bands], 2)])

    row("One game, the archive of 2021", by_side(split.archive))

    singles, tens = [], []
    for player, samples in split.players.items():
        own = [
            (s.ratings[side], both[side])
            for s, both in zip(samples, readings(samples), strict=True)
            for side in [s.names.index(player)]
        ]
        singles += [(rating, *fit.range([reading], name)) for rating, reading in own]
        tens.append((np.mean([r for r, _ in own]), *fit.range([r for _, r in own], name)))
    row("League players, one game", np.array(singles))
    row("League players, ten games", np.array(tens))


def cost(samples: Sequence[Sample], program: str) -> None:
    """On one core, with no cache. Each side starts its engine once."""
    start = time.perf_counter()
    analyses = engine.analyse(program, [sample.play.uci for sample in samples])
    list(map(model.shipped().readings, (sample.play for sample in samples), analyses))
    middle = time.perf_counter()
    with chess.engine.SimpleEngine.popen_uci(program) as plain:
        for sample in samples:
            board = chess.Board()
            for move in sample.play.uci:
                plain.analyse(board, chess.engine.Limit(depth=6))
                board.push_uci(move)
    ours, theirs = middle - start, time.perf_counter() - middle
    print(f"A game: {ours / len(samples):.2f} s, {ours / theirs:.2f} x a plain search (target 3)")


if __name__ == "__main__":
    data, stockfish = load(Path(sys.argv[1])), engine.located(None)
    accuracy(data, stockfish)
    cost(data.bands[::40], stockfish)
