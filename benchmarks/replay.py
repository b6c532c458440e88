"""Time `replay` beside its peers and plain C loops, and check that the answers agree.

Usage: uv run --group peers python -m benchmarks.replay [kernels|pgn|short|memory]
"""

import ctypes
import datetime as dt
import os
import pickle
import shutil
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import arpad
from arpad.bulk import input_files
from arpad.bulk.loading import LoadedGames
from arpad.bulk.run import started
from arpad.bulk.systems import RatingSystem
from arpad.fide.tables import expected_score
from arpad.formats.stream.options import StreamOptions
from arpad.glicko.formulas import SCALE
from benchmarks.speed import ARPAD, measure

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

GAMES, PLAYERS = 1_000_000, 50_000
START = int(dt.datetime(2025, 1, 1, tzinfo=dt.UTC).timestamp())
YEAR = 365 * 86_400
RESULTS = np.array(["0-1", "1/2-1/2", "1-0"])


def generated(seed: int, games: int = GAMES) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """White, Black and White's half points, among players of fixed strengths."""
    strength, chance = np.random.default_rng(0).normal(0, 0.8, PLAYERS), np.random.default_rng(seed)
    white = chance.integers(0, PLAYERS, games, np.int32)
    black = (white + chance.integers(1, PLAYERS, games, np.int32)) % PLAYERS
    expected = 1 / (1 + np.exp(strength[black] - strength[white]))
    return white, black, chance.binomial(2, expected).astype(np.int8)


def _named(prefix: str) -> pl.Expr:
    return pl.col("white", "black").cast(pl.String).str.replace("^", prefix)


def timed(work: Callable[[], Any], repeats: int = 9, games: int = GAMES) -> tuple[float, Any]:
    """The median rate in millions of games a second, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return games / statistics.median(times) / 1e6, result


def versus(
    label: str, ours: tuple[float, Any], theirs: tuple[float, Any], target: float, within: float
) -> None:
    gap = float(np.abs(ours[1] - theirs[1]).max())
    print(
        f"{label}: {ours[0]:.3g} M against {theirs[0]:.3g} M, {ours[0] / theirs[0]:.2f} x "
        f"(target {target}); ratings differ by at most {gap:.1g}"
    )
    assert gap <= within, "the answers differ"


def _call(function: Any, *arguments: Any) -> None:
    kinds = {int: ctypes.c_int64, float: ctypes.c_double}
    function(
        *(
            ctypes.c_void_p(a.ctypes.data) if isinstance(a, np.ndarray) else kinds[type(a)](a)
            for a in arguments
        )
    )


def kernels(folder: Path) -> None:
    source = Path(__file__).with_name("loops.c")
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", source, "-o", folder / "loops.so", "-lm"], check=True
    )
    loops, games = ctypes.CDLL(str(folder / "loops.so")), generated(1)
    _elo(loops, games)
    _glicko2(loops, games)
    _fide(loops, games)


def _elo(loops: Any, games: tuple[np.ndarray, ...]) -> None:
    import evalica
    import pandas as pd

    def in_c() -> np.ndarray:
        _call(loops.elo, GAMES, *games, ratings := np.full(PLAYERS, 1500.0), 20.0)
        return ratings

    ours = timed(lambda: arpad.replay_arrays(*games, k=20).rating, 21)
    versus("Elo, C", ours, timed(in_c, 21), 0.7, 1e-6)
    white, black, index = games[0].tolist(), games[1].tolist(), pd.RangeIndex(PLAYERS)
    winners = [(evalica.Winner.Y, evalica.Winner.Draw, evalica.Winner.X)[h] for h in games[2]]
    peer = timed(lambda: evalica.elo(white, black, winners, index, initial=1500, k=20).scores)
    versus("Elo, evalica", ours, (peer[0], peer[1].sort_index().to_numpy()), 10, 1e-6)
    frame = pl.DataFrame({"white": games[0], "black": games[1], "result": RESULTS[games[2]]})
    frame = frame.with_columns(_named("Player "))
    names = frame["white"].to_list(), frame["black"].to_list()
    rate, players = timed(lambda: arpad.replay(frame).players)
    peer = timed(lambda: evalica.elo(*names, winners, initial=1500, k=20).scores)
    assert len(players) == len(peer[1])
    theirs = peer[0], peer[1][players["name"].to_list()].to_numpy()
    versus("Elo from names, evalica", (rate, players["rating"].to_numpy()), theirs, 5, 1e-6)


def _glicko2(loops: Any, games: tuple[np.ndarray, ...]) -> None:
    from riix.models.glicko2 import Glicko2

    def in_c() -> np.ndarray:
        players = np.tile([0, 350 / SCALE, 0.06], (PLAYERS, 1))
        _call(loops.glicko2, GAMES, *games, players, 0.5, 350 / SCALE)
        return 1500 + SCALE * players[:, 0]

    def in_riix() -> np.ndarray:
        model = Glicko2(range(PLAYERS))
        model.update(np.column_stack(games[:2]), games[2] / 2, time_step=0)
        return 1500 + 173.7178 * model.mus

    ours = timed(lambda: arpad.replay_arrays(*games, system="glicko2", period="game").rating, 5)
    versus("Glicko-2, C", ours, timed(in_c, 5), 0.7, 1e-4)
    # Game by game, riix leaves out the deviation's growth, as Lichess does between clock ticks.
    like = {"deviation": 350, "volatility": 0.06, "tau": 0.5, "advantage": 0}
    unaged = arpad.replay_arrays(*games, system="lichess", **like).rating
    versus("Glicko-2, riix", (ours[0], unaged), timed(in_riix, 1), 40, 0.01)


def _fide(loops: Any, games: tuple[np.ndarray, ...]) -> None:
    seconds = START + np.arange(GAMES) * YEAR // GAMES
    months = seconds.astype("datetime64[s]").astype("datetime64[M]")
    stops = np.cumsum(np.unique(months, return_counts=True)[1])
    table = np.array([expected_score(gap) for gap in range(-400, 401)], np.int32)

    def in_c() -> np.ndarray:
        ratings = np.full(PLAYERS, 1500, np.int32)
        _call(loops.fide, GAMES, *games, stops, PLAYERS, ratings, table)
        return ratings

    ours = timed(lambda: arpad.replay_arrays(*games, seconds, system="fide").rating, 21)
    versus("FIDE, C", ours, timed(in_c, 21), 0.5, 0)


def _pgn_games(seed: int, games: int, clocks: bool = True) -> Iterator[str]:
    """In the shape of Lichess's archive: 17 tags, and some 33 moves with clocks on one line.

    Without clocks, the moves are in lines of 80 characters, as most programs write them.
    """
    squares = [
        f"{piece}{file}{rank}"
        for piece in ("", "N", "B", "R")
        for file in "abcdefgh"
        for rank in "3456"
    ]
    chance = np.random.default_rng(seed)

    def move(ply: int) -> str:
        number, square = ply // 2 + 1, squares[chance.integers(len(squares))]
        if not clocks:
            return square if ply % 2 else f"{number}. {square}"
        clock = f"0:0{chance.integers(5)}:{chance.integers(60):02}"
        return f"{number}{'...' if ply % 2 else '.'} {square} {{ [%clk {clock}] }}"

    texts = [" ".join(map(move, range(chance.integers(20, 112)))) for _ in range(5000)]
    texts = texts if clocks else [textwrap.fill(text, 80) for text in texts]
    speeds = ("Blitz", "180+0"), ("Bullet", "60+0"), ("Rapid", "600+0")
    for n, (white, black, halves) in enumerate(
        zip(*(a.tolist() for a in generated(seed, games)), strict=True)
    ):
        when, (speed, clock) = dt.datetime.fromtimestamp(START + n, dt.UTC), speeds[n % 3]
        day, result = f"{when:%Y.%m.%d}", RESULTS[halves]
        tags = {
            "Event": f"Rated {speed} game",
            "Site": f"https://lichess.org/{n:08}",
            "Date": day,
            "Round": "-",
            "White": f"user{white}",
            "Black": f"user{black}",
            "Result": result,
            "UTCDate": day,
            "UTCTime": f"{when:%H:%M:%S}",
            "WhiteElo": 1500,
            "BlackElo": 1500,
            "WhiteRatingDiff": "+6",
            "BlackRatingDiff": "-6",
            "ECO": "B50",
            "Opening": "Sicilian Defense",
            "TimeControl": clock,
            "Termination": "Normal",
        }
        head = "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items())
        yield f"{head}\n{texts[n % len(texts)]} {result}\n\n"


def _with_python_chess(path: Path, rated: int) -> tuple[float, dict[tuple[str, str], float]]:
    """The rate of reading the headers alone, and Elo ratings from the first games."""
    import chess.pgn

    start, rows = time.perf_counter(), []
    with path.open() as file:
        while headers := chess.pgn.read_headers(file):
            rows.append((headers["Event"], headers["White"], headers["Black"], headers["Result"]))
    rate, ratings = len(rows) / (time.perf_counter() - start) / 1e6, Counter[tuple[str, str]]()
    for event, white, black, result in rows[:rated]:
        pool = f"lichess {event.split()[1].lower()}"
        expected = 1 / (1 + 10 ** ((ratings[pool, black] - ratings[pool, white]) / 400))
        change = 20 * ({"1-0": 1, "0-1": 0}.get(result, 0.5) - expected)
        ratings[pool, white] += change
        ratings[pool, black] -= change
    return rate, {who: 1500 + rating for who, rating in ratings.items()}


def _beside_python_chess(label: str, path: Path, games: int, copies: int = 1) -> None:
    """The file has its different `games` so many times over."""
    out = path.with_suffix(".parquet")
    run = measure(ARPAD, "replay", path, "--output", out, repeats=3)
    rate, ratings = _with_python_chess(path, games)
    ours = pl.read_parquet(out)
    theirs = np.array([ratings[who] for who in ours.select("pool", "name").iter_rows()])
    assert len(ours) == len(ratings)
    our_rate = games * copies / run.seconds / 1e6
    versus(label, (our_rate, ours["rating"].to_numpy()), (rate, theirs), 20, 1e-6)
    print(f"  {path.stat().st_size / 1e9:.2f} GB, {run.seconds:.1f} s, {run.megabytes:.0f} MB")


def short(folder: Path, games: int = 1_800_000) -> None:
    path = folder / "games.pgn"
    for label, copies in (("Short games", 1), ("Copies of short games", 600)):
        with path.open("w") as file:
            file.writelines(list(_pgn_games(2, games // copies, clocks=False)) * copies)
        _beside_python_chess(label, path, games // copies, copies)


def pgn(folder: Path, games: int = 1_800_000) -> None:
    path, packed, out = folder / "games.pgn", folder / "games.pgn.zst", folder / "out.parquet"
    with path.open("w") as file:
        file.writelines(_pgn_games(2, games))
    print(f"{games:,} games, {path.stat().st_size / 1e9:.2f} GB")
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "cache")
    small = folder / "small.pgn"
    small.write_text("".join(_pgn_games(3, 100)))
    for system in ("elo", "fide", "lichess"):
        cold, warm = (
            measure(ARPAD, "replay", small, "--system", system, repeats=1) for _ in range(2)
        )
        print(f"100 games, {system}: first run {cold.seconds:.1f} s, then {warm.seconds:.1f} s")

    _beside_python_chess("PGN", path, games)
    with path.open("rb") as plain, zstd.open(packed, "wb") as file:
        shutil.copyfileobj(plain, file)
    run = measure(ARPAD, "replay", packed, "--system", "lichess", "--output", out, repeats=1)
    print(f".zst, Lichess's system: {run.seconds:.1f} s, {games / run.seconds / 1e6:.3g} M")
    reading = StreamOptions()
    rate, batches = timed(lambda: list(input_files.batches(str(packed), reading)), 1, games)
    print(f"  a worker reads {rate:.3g} M, to {len(pickle.dumps(batches)) / games:.0f} bytes each")

    def the_rest() -> None:
        (corpus := LoadedGames()).read((), batches)
        rater, _ = started(RatingSystem.of("lichess", None, {}), corpus, False)
        for part in corpus.spool:
            rater.rate(part)

    print(f"  the client's part, ordering and rating: {timed(the_rest, 3, games)[0]:.3g} M")


def memory(folder: Path) -> None:
    path = folder / "games.csv"
    with path.open("wb") as file:
        for million in range(100):
            white, black, halves = generated(million)
            day = dt.date(2020, 1, 1) + dt.timedelta(7 * million)
            frame = pl.DataFrame({"white": white, "black": black, "result": RESULTS[halves]})
            frame = frame.with_columns(_named("user"), date=day)
            frame.write_csv(file, include_header=not million)
            if million + 1 in (10, 100):
                file.flush()
                options = "--system", "glicko2", "--output", folder / "out.parquet"
                run = measure(ARPAD, "replay", path, *options, repeats=1)
                assert pl.read_parquet(folder / "out.parquet")["games"].sum() == 2 * GAMES * (
                    million + 1
                )
                print(f"{million + 1} M games of CSV: {run.seconds:.0f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    parts = {"kernels": kernels, "pgn": pgn, "short": short, "memory": memory}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
