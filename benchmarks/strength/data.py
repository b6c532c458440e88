"""The real games, and the players who are set apart from them before anything is fitted."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import joblib
import polars as pl

from arpad.cli.progress import bar
from arpad.strength import engine, errors, games, pasted
from arpad.strength.analysed import analysed
from arpad.strength.errors import AnalysedMove
from arpad.strength.games import Play

TEN = 10
BANDS = 1200, 1600, 2000, 2400
"""Where each band but the lowest starts."""
NATURAL = "dump-clocks"
"""The only games that were not picked by rating, club or player."""
SETTLED = 25
"""A rating that one game moves by more than this is provisional."""
FILES = {
    NATURAL: "dump-clocks.parquet",
    "rapid-evals": "rapid-evals-*.parquet",
    "arenas": "arenas-2025.parquet",
    "strong-accounts": "strong-accounts.parquet",
    "strong-dump": "strong-dump-2026.parquet",
    "2017": "lichess-2017.parquet",
    "2018": "lichess-2018-by-band.pgn",
    "league": "lichess-league-*.pgn",
}


class Sample(NamedTuple):
    source: str
    play: Play
    ratings: tuple[int, int]
    names: tuple[str, str]
    """Where the source has none, each side has a name of its own."""


class Side(NamedTuple):
    sample: Sample
    colour: int

    @property
    def rating(self) -> int:
        return self.sample.ratings[self.colour]

    @property
    def name(self) -> str:
        return self.sample.names[self.colour]


class Split(NamedTuple):
    learning: list[Sample]
    testing: list[Sample]
    set_apart: set[str]
    """No game of these players is learned from, and only their sides are scored."""


def lot(text: str, lots: int) -> int:
    return zlib.crc32(text.encode()) % lots


def game_lot(sample: Sample, lots: int, purpose: str) -> int:
    return lot(purpose + "".join(sample.play.uci), lots)


def _as_pgn(path: Path) -> Iterator[str]:
    for row in pl.read_parquet(path).iter_rows(named=True):
        if "increment_code" in row:
            minutes, increment = map(int, row["increment_code"].split("+"))
            row |= {"base": 60 * minutes, "inc": increment, "provisional": not row["rated"]}
            row |= {f"{side}_elo": row[f"{side}_rating"] for side in ("white", "black")}
        tags = {"Site": "lichess.org", "TimeControl": f"{row['base']}+{row['inc']}"}
        for side in ("white", "black"):
            tags |= {side: row.get(side, ""), f"{side}Elo": row[f"{side}_elo"]}
            tags[f"{side}RatingDiff"] = round(row.get(f"{side}_diff") or 0)
        moves, clocks = row["moves"].split(), row.get("clocks") or ()
        if len(clocks) == len(moves):
            moves = [
                f"{move} {{[%clk {left // 3600}:{left // 60 % 60}:{left % 60}]}}"
                for move, left in zip(moves, map(int, clocks), strict=True)
            ]
        if not row["provisional"]:
            yield "".join(f'[{k} "{v}"]\n' for k, v in tags.items()) + f"\n{' '.join(moves)} *\n"


def _samples(source: str, path: Path) -> list[Sample]:
    text = path.read_text("utf-8") if path.suffix == ".pgn" else "\n".join(_as_pgn(path))
    found, sides = [], ("white", "black")
    for entry in pasted.read(text, source).games:
        tags, (play, _, reason) = entry.header.tags, games.parsed(entry)
        ratings = [tags.get(f"{side}elo", "") for side in sides]
        changes = [re.sub(r"\D", "", tags.get(f"{side}ratingdiff", "")) or 0 for side in sides]
        # 1500 is most often a new account's starting figure.
        known = all(each.isdigit() and each != "1500" for each in ratings)
        # The strongest players of rapid games in the archives are bots.
        bots = source == "strong-dump" and play.pace.speed != "blitz"
        if known and max(map(int, changes)) <= SETTLED and not (reason or bots):
            white, black = (tags.get(s, "").lower() or f"{s} {''.join(play.uci)}" for s in sides)
            found.append(Sample(source, play, (int(ratings[0]), int(ratings[1])), (white, black)))
    return found


def load(folder: Path) -> Split:
    """A sixth of the players with ten games are set apart, and a thirtieth of the others.

    So are both players of half of the natural games, and of a sixth of those from 2018.
    """
    paths = [(source, path) for source, name in FILES.items() for path in sorted(folder.glob(name))]
    read = joblib.Parallel(-1)(joblib.delayed(_samples)(*each) for each in paths)
    samples = list({each.play.uci: each for part in read[::-1] for each in part}.values())
    samples.sort(key=lambda each: game_lot(each, 2**32, "order"))
    played = Counter(name for each in samples if each.source != "2017" for name in each.names)
    apart = {name for name, n in played.items() if lot(name, 6 if n >= TEN else 30) == 0}
    for each in samples:
        if (lots := {NATURAL: 2, "2018": 6}.get(each.source)) and not game_lot(each, lots, "test"):
            apart.update(each.names)
    return Split(
        [each for each in samples if apart.isdisjoint(each.names)],
        [each for each in samples if not apart.isdisjoint(each.names)],
        apart,
    )


def sides(samples: Iterable[Sample]) -> list[Side]:
    return [Side(sample, colour) for sample in samples for colour in (0, 1)]


def mean_rating(group: Sequence[Side]) -> float:
    return fmean(side.rating for side in group)


def band(rating: float) -> int:
    return sum(rating >= start for start in BANDS)


def tens(found: Iterable[Side]) -> list[list[Side]]:
    """Ten games of a player at one speed. Those in the top band are few, and give up to three."""
    by_player = defaultdict(list)
    for side in found:
        by_player[side.name, side.sample.play.pace.speed].append(side)
    return [
        own[first : first + TEN]
        for own in by_player.values()
        for first in range(0, len(own) - TEN + 1, TEN)[: 3 if own[0].rating >= BANDS[-1] else 1]
    ]


def for_the_engine(learning: list[Sample]) -> list[Sample]:
    """The engine is too slow for all. It gets 110 tens of each band, and some single games."""
    by_band = defaultdict(list)
    for ten in sorted(tens(sides(learning)), key=lambda ten: lot(f"engine {ten[0].name}", 2**32)):
        by_band[band(ten[0].rating)].append(ten)
    chosen = [side.sample for each in by_band.values() for ten in each[:110] for side in ten]
    lots = {NATURAL: 1, "arenas": 3, "2018": 3, "strong-accounts": 8}
    chosen += (s for s in learning if s.source in lots and not game_lot(s, lots[s.source], "one"))
    return list(dict.fromkeys(chosen))


def for_scoring(split: Split) -> tuple[list[Side], list[list[Side]]]:
    """The single games and the tens. Of the two largest sources, only the tens' games count."""
    found = [side for side in sides(split.testing) if side.name in split.set_apart]
    groups = tens(found)
    singles = [side for side in found if side.sample.source not in ("rapid-evals", "league")]
    return list(dict.fromkeys([*singles, *(side for ten in groups for side in ten)])), groups


def stockfish() -> str:
    return engine.located("stockfish", [])


def analyses_of(samples: Sequence[Sample], program: str) -> dict[Sample, list[AnalysedMove]]:
    found = analysed([each.play.uci for each in samples], program, engine.name_of(program), bar)
    return {s: list(errors.moves(s.play.uci, a)) for s, a in zip(samples, found, strict=True)}
