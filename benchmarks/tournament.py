"""Time the arbiter's commands beside `rate`, and `forecast` beside drawing its random numbers.

Usage: python -m benchmarks.tournament
"""

import random
import statistics
import tempfile
import timeit
from pathlib import Path

import numpy as np

import arpad
from benchmarks.speed import ARPAD, measure

PLAYERS, ROUNDS = 1000, 11
RUNS = 1_000_000


def write_open(path: Path, played: int = ROUNDS) -> Path:
    """A strong open, paired by score, so that many players come near a norm."""
    chance = random.Random(1)
    ratings = {n: round(2700 - 1000 * (n / PLAYERS) ** 0.7) for n in range(1, PLAYERS + 1)}
    lines, halves = {}, dict.fromkeys(ratings, 0)
    for n, rating in ratings.items():
        title = {25: "GM", 26: "GM", 24: "IM", 23: "FM"}.get(rating // 100, "")
        federation = chance.choice(["GER"] * 6 + ["NED", "IND", "POL", "FRA"])
        lines[n] = (
            f"001{n:5} {'wmmmm'[n % 5]}{title:>3} {f'Player {n}':33} {rating} {federation}"
            f"{'':24} 0.0 {n:4}"
        )
    for _ in range(played):
        order = sorted(ratings, key=lambda n: (halves[n], chance.random()))
        for white, black in zip(order[::2], order[1::2], strict=True):
            expected = 1 / (1 + 10 ** ((ratings[black] - ratings[white]) / 400))
            won = sum(chance.random() < expected for _ in range(2))
            halves[white], halves[black] = halves[white] + won, halves[black] + 2 - won
            lines[white] += f"{black:6} w {'0=1'[won]}"
            lines[black] += f"{white:6} b {'1=0'[won]}"
    header = "012 Open", "032 GER", "042 2026/03/07", "092 Swiss", f"142 {ROUNDS}"
    path.write_text("\n".join([*header, *lines.values(), ""]))
    return path


def main(folder: Path) -> None:
    report = write_open(folder / "open.trf")
    print(f"{len(arpad.norms(report).achieved)} norms")
    for format in ("table", "csv", "json"):
        rate = measure(ARPAD, "rate", report, "--format", format, repeats=7).seconds
        for command, target in (("norms", 3), ("check", 2), ("standings", 2)):
            own = measure(ARPAD, command, report, "--format", format, repeats=7).seconds
            print(f"{format}: {command} {own:.2f} s, {own / rate:.1f} x rate (target {target})")
    for played in (3, 7, 10):
        under_way = write_open(folder / "under-way.trf", played)
        own = measure(ARPAD, "norms", under_way, repeats=3).seconds
        print(f"after round {played}: {len(arpad.norms(under_way).chances)} chances in {own:.2f} s")

    table = folder / "players.csv"
    table.write_text("name,rating\n" + "".join(f"P{n},{2720 + 10 * n}\n" for n in range(8)))
    draw, ours = (
        statistics.median(timeit.repeat(work, number=1, repeat=5))
        for work in (
            lambda: np.random.default_rng(0).random((RUNS, 56), np.float32),
            lambda: arpad.forecast(table, cycles=2, runs=RUNS),
        )
    )
    whole = measure(ARPAD, "forecast", table, "--cycles", 2, "--runs", RUNS, repeats=5).seconds
    print(f"drawing {draw:.2f} s; forecast {ours:.2f} s, {ours / draw:.1f} x (target 5)")
    print(f"as a whole process {whole:.2f} s, {whole / draw:.1f} x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
