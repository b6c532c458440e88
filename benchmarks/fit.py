"""Time `fit` beside `replay` and its peers, and measure how often its intervals hold the truth.

Usage: uv run --group peers python -m benchmarks.fit MASTERS.parquet [process|peers|intervals|few]
"""

import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl

import arpad
from arpad.bulk.fitting import errors
from benchmarks.replay import timed
from benchmarks.speed import ARPAD, measure
from tests.bulk import simulated


def _beside_replay(label: str, path: Path, out: Path, target: float, *options: str) -> None:
    measure(ARPAD, "fit", path, *options, "--output", out, repeats=1)  # It may have to compile.
    replay = measure(ARPAD, "replay", path, "--system", "elo", "--output", out, repeats=5)
    fit = measure(ARPAD, "fit", path, *options, "--output", out, repeats=5)
    print(
        f"{label}: {fit.seconds:.2f} s against {replay.seconds:.2f} s, "
        f"{fit.seconds / replay.seconds:.2f} x (target {target}); {fit.megabytes:.0f} MB"
    )


def process(folder: Path, masters: Path) -> None:
    games, out = simulated.field(1, 2000, 1_000_000)[0], folder / "out.csv"
    games.write_csv(table := folder / "games.csv")
    _beside_replay("1 M games among 2,000, CSV", table, out, 2)
    with (pgn := folder / "games.pgn").open("w") as file:
        for white, black, result in games.iter_rows():
            file.write(f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n{result}\n\n')
    _beside_replay("1 M games among 2,000, PGN", pgn, out, 2)
    simulated.field(2, 50_000, 2_000_000)[0].write_csv(table)
    _beside_replay("2 M games among 50,000, CSV", table, out, 5)
    _beside_replay("The masters over time", masters, out, 3, "--over-time")


def peers(folder: Path, masters: Path) -> None:
    print("Opponents at random")
    _beside_peers(simulated.field(1, 2000, 1_000_000)[0])
    print("Opponents within 50 places, as a server or a ladder pairs them")
    chance = np.random.default_rng(1)
    truth, one = np.sort(chance.normal(0, 300, 2000)), chance.integers(1999, size=1_000_000)
    other = np.minimum(one + chance.integers(1, 51, len(one)), 1999)
    white, black = np.where(chance.random(len(one)) < 0.5, [one, other], [other, one])
    _beside_peers(simulated.played(chance, white, black, truth[white] - truth[black], 0.3))


def _beside_peers(games: pl.DataFrame) -> None:
    """Without White's advantage, which they lack. Each gets the games in the form that it takes."""
    import choix
    import evalica

    rate, found = timed(lambda: arpad.fit(games, prior=False, advantage=0, start=0), 5)
    ours = simulated.by_number(found.players, "rating")
    print(f"  Arpad, with errors: {1 / rate:.2f} s")
    names = games["white"].to_list(), games["black"].to_list()
    outcomes = {"1-0": evalica.Winner.X, "0-1": evalica.Winner.Y, "1/2-1/2": evalica.Winner.Draw}
    winners = [outcomes[result] for result in games["result"]]
    numbers = games.select(pl.col("white", "black").str.slice(1).cast(int), "result")
    # choix knows no draws, so every game counts twice, and a draw once for each side.
    wins = numbers.filter(pl.col("result") != "0-1").rows() + numbers.filter(result="1-0").rows()
    losses = numbers.filter(pl.col("result") != "1-0").rows() + numbers.filter(result="0-1").rows()
    pairs = [(white, black) for white, black, _ in wins] + [
        (black, white) for white, black, _ in losses
    ]

    def in_evalica() -> np.ndarray:
        scores = evalica.bradley_terry(*names, winners, limit=100_000).scores
        return np.log(scores[[f"P{n}" for n in range(2000)]].to_numpy())

    for name, work in (
        ("evalica", in_evalica),
        ("choix", lambda: choix.ilsr_pairwise(2000, pairs, tol=1e-3)),
    ):
        start, theirs = time.perf_counter(), work()
        seconds = time.perf_counter() - start
        gap = np.abs(simulated.POINTS * (theirs - theirs.mean()) - ours).max()
        print(f"  {name}: {seconds:.1f} s, {seconds * rate:.1f} x (target 10); off by {gap:.2f}")


def _swiss(seed: int, players: int, rounds: int) -> tuple[pl.DataFrame, np.ndarray]:
    chance, halves, played = np.random.default_rng(seed), np.zeros(players), []
    truth = chance.normal(0, 150, players)
    truth += 1500 - truth.mean()
    for _ in range(rounds):
        boards = np.lexsort((chance.random(players), halves)).reshape(-1, 2)
        white, black = chance.permuted(boards, axis=1).T
        played.append(simulated.played(chance, white, black, truth[white] - truth[black], 0.3))
        won = played[-1]["result"].replace_strict({"0-1": 0, "1/2-1/2": 1, "1-0": 2}).to_numpy()
        halves[white] += won
        halves[black] += 2 - won
    return pl.concat(played), truth


def few_games(folder: Path, masters: Path) -> None:
    for label, fields in (
        ("16 games each", (simulated.field(seed, 200, 1600) for seed in range(50))),
        ("a Swiss of 11 rounds", (_swiss(seed, 100, 11) for seed in range(100))),
    ):
        held = [simulated.covered(arpad.fit(each).players, truth) for each, truth in fields]
        print(f"{label}: {np.mean(held):.1%}")


def intervals(folder: Path, masters: Path) -> None:
    for players, games, files in (
        (2, 200, 3000),
        (20, 1000, 400),
        (200, 4000, 50),
        (5000, 200_000, 2),
    ):
        for rate in (0.05, 0.7):
            fields = (simulated.field(seed, players, games, rate) for seed in range(files))
            held = [simulated.covered(arpad.fit(each).players, truth) for each, truth in fields]
            print(f"{players} players, {games} games, draw rate {rate}: {np.mean(held):.1%}")
    truth = np.array([1560, 1510, 1490, 1440])
    for pairs in (True, False):
        fits = (
            arpad.fit(simulated.in_pairs(n, truth, 300), pairs=pairs, start=0) for n in range(800)
        )
        ratings, lows, highs = np.transpose(
            [[simulated.by_number(f.players, c) for c in ("rating", "low", "high")] for f in fits],
            (1, 0, 2),
        )
        # Lopsided openings shrink every gap, so the truth here is where the fits settle.
        held = (lows <= ratings.mean(axis=0)) & (ratings.mean(axis=0) <= highs)
        print(f"openings with both colours, pairs={pairs}: {held.mean():.1%}")

    real = pl.read_parquet(masters)
    for label, work, part in (
        ("one rating each", lambda games: arpad.fit(games).players, real.tail(40_000)),
        ("over time", lambda games: arpad.fit_over_time(games).history, real.head(8000)),
    ):
        widths = []
        for limit in (0, 10_000):
            with patch.object(errors, "EXACT_UP_TO", limit):
                widths.append(work(part).select(pl.col("high") - pl.col("low")).to_numpy())
        off = np.abs(widths[0] / widths[1] - 1)
        typical, worst = np.quantile(off, [0.5, 0.99])
        print(f"sampled errors, {label}, {len(off)} ratings: {typical:.1%}, 99% in {worst:.1%}")


if __name__ == "__main__":
    parts = {"process": process, "peers": peers, "intervals": intervals, "few": few_games}
    for name in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch), Path(sys.argv[1]))
