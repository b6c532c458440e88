"""The real games, split once and for all by hashes of their players' names or of their moves."""

import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import polars as pl

from arpad.strength import games
from arpad.strength.games import FEWEST_MOVES, Play

TEN = 10


class Sample(NamedTuple):
    source: str
    play: Play
    ratings: tuple[int, int]
    names: tuple[str, str]
    """Empty where the source has none."""


class Split(NamedTuple):
    notation: list[Sample]
    """All that may be learned from. Only `fitting`, a part of it, goes to the engine."""
    fitting: list[Sample]
    bands: list[Sample]
    """Test games of every rating band."""
    players: dict[str, list[Sample]]
    """Ten games of each test player, none of whose games is learned from."""
    archive: list[Sample]
    """Test games as they come in Lichess's archive, with their clocks."""


def lot(text: str, lots: int) -> int:
    return zlib.crc32(text.encode()) % lots


def _of_pgn(path: Path, source: str) -> list[Sample]:
    found = {}
    for tags, play, _, reason in games.records(path.read_text("utf-8")):
        ratings = [tags.get(f"{side}elo", "") for side in ("white", "black")]
        # 1500 is most often a new account's starting figure.
        if not reason and all(each.isdigit() and each != "1500" for each in ratings):
            names = tags.get("white", "").lower(), tags.get("black", "").lower()
            found[play.uci] = Sample(source, play, (int(ratings[0]), int(ratings[1])), names)
    return list(found.values())


def _of_2017(path: Path) -> list[Sample]:
    found = {}
    for row in pl.read_parquet(path).filter("rated").iter_rows(named=True):
        minutes, increment = map(int, row["increment_code"].split("+"))
        speed, seconds = games.pace(f"{60 * minutes}+{increment}", "Lichess") or ("", 0)
        san, ratings = tuple(row["moves"].split()), (row["white_rating"], row["black_rating"])
        if speed in games.SPEEDS and len(san) >= 2 * FEWEST_MOVES and 1500 not in ratings:
            found[san] = Sample("2017", Play((), san, speed, seconds), ratings, ("", ""))
    return list(found.values())


def load(folder: Path) -> Split:
    def share(sample: Sample) -> int:
        return lot(" ".join(sample.play.san), 30)

    bands = _of_pgn(folder / "lichess-2018-by-band.pgn", "2018")
    league = [s for p in sorted(folder.glob("lichess-league-*.pgn")) for s in _of_pgn(p, "league")]
    held, free = defaultdict(list), []
    for sample in sorted(league, key=share):
        testers = [name for name in sample.names if lot(name, 4) == 0]
        for name in testers:
            held[name].append(sample)
        free += [sample] * (not testers)
    learned = [sample for sample in bands if share(sample) >= 5]
    return Split(
        [*learned, *free, *_of_2017(folder / "lichess-2017.parquet")],
        [*(s for s in learned if share(s) < 17), *(s for s in free if share(s) < 10)],
        [sample for sample in bands if share(sample) < 5],
        {name: samples[:TEN] for name, samples in sorted(held.items()) if len(samples) >= TEN},
        _of_pgn(folder / "lichess-dump-2021-head.pgn", "2021"),
    )
