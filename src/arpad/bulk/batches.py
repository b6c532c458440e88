"""Rows of text as arrays. A game without a result to rate is counted here, and goes no further."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.bulk import pools
from arpad.events.copies import COPY_SHARES
from arpad.formats import fields, game_records, results
from arpad.formats.stream.rows import APART, Distinct, Numbering, Rows, ahead
from arpad.formats.stream.times import DAY, Calendar
from arpad.identity import names
from arpad.model import InputError, Place, Score, Status
from arpad.model.messages import warning
from arpad.model.values import quote

EXAMPLES = 3
REASONS = {
    Status.UNFINISHED: "unfinished",
    Status.FORFEIT: "a forfeit",
    Status.BYE: "a bye",
    Status.UNNAMED: "a missing name",
}
_SIDES = "white", "black"

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class StreamOptions:
    """What the user has said about the files."""

    encoding: str | None = None
    date_order: str | None = None
    one_pool: bool = False


class LeftOutGames(NamedTuple):
    """How many games are left out for one reason, and where the first few stand."""

    games: int = 0
    places: tuple[Place, ...] = ()

    @classmethod
    def at(cls, source: str, lines: NDArray[np.int64]) -> "LeftOutGames":
        return cls(len(lines), tuple(Place(source, line) for line in lines[:EXAMPLES].tolist()))

    def plus(self, other: "LeftOutGames") -> "LeftOutGames":
        return LeftOutGames(self.games + other.games, (*self.places, *other.places)[:EXAMPLES])


class Batch(NamedTuple):
    """Some of a source's games, in the order of the file."""

    source: str
    known: int
    """How many people the source's earlier batches have brought."""
    people: Sequence[str]
    """The new ones, as fields parted by `APART`: pool, server, name, and perhaps id and "BOT"."""
    own_ids: bool
    sides: NDArray[np.int32]
    """White's and Black's places among all the source's people."""
    halves: NDArray[np.int8]
    """White's score in half points."""
    seconds: NDArray[np.int64]
    """Since 1970, or `UNDATED`."""
    lines: NDArray[np.int64]
    rounds: Hashes | None
    """Equal for the games of one round of one event. 0 is no round, and None is none at all."""
    fingerprints: Hashes | None
    """Equal for copies. 0 is a game that cannot be shown to be one."""
    left_out: dict[str, LeftOutGames]
    notes: tuple[str, ...]


class _FileState(NamedTuple):
    """What a file's earlier batches have shown about its dates and time controls."""

    calendar: Calendar
    clocks: dict[str, None]


def batches_of(source: Iterable[Rows], options: StreamOptions) -> Iterator[Batch]:
    numbering = Numbering()
    states = defaultdict[str, _FileState](lambda: _FileState(Calendar(options.date_order), {}))
    return ahead(_batch(rows, options, numbering, states[rows.source]) for rows in source)


def _batch(rows: Rows, options: StreamOptions, numbering: Numbering, file: _FileState) -> Batch:
    essentials = (rows.column(field) == "" for field in ("white_name", "black_name", "result"))
    rows = rows._replace(cells=rows.cells.filter(~pl.all_horizontal(essentials)))
    halves, left_out = _scores(rows)
    everything, played = rows, halves >= 0
    if left_out:
        rows, halves = rows._replace(cells=rows.cells.filter(played)), halves[played]
    notes, known = list(rows.notes), numbering.size
    seconds = file.calendar.seconds(rows, notes)
    if (
        left_out
        and len(halves)
        and rows.cells.select((rows.column("time_control") == "").any()).item()
    ):
        # A game that was not played may still give the next one its rate of play.
        nearest = seconds[np.maximum(np.cumsum(played) - 1, 0)]
        found = pools.pools_of(everything, nearest, options.one_pool, file.clocks, notes)
        found = found._replace(kinds=found.kinds[played])
    else:
        found = pools.pools_of(rows, seconds, options.one_pool, file.clocks, notes)
    people = _people(rows, found, numbering)
    rounds, fingerprints = _hashes(rows, halves, seconds)
    return Batch(
        source=rows.source,
        known=known,
        people=people.texts,
        own_ids="white_fide_id" not in rows.cells and "black_fide_id" not in rows.cells,
        sides=people.codes.reshape(2, -1).T,
        halves=halves,
        seconds=seconds,
        lines=rows.cells["line"].to_numpy(),
        rounds=rounds,
        fingerprints=fingerprints,
        left_out=left_out,
        notes=(*notes, *_namesakes(rows, people.codes, rounds)),
    )


def _outcome(cells: Mapping[str, str]) -> Score | str:
    """White's score, or why there is none."""
    try:
        status, score = game_records.outcome(cells, Place(""))
    except InputError:
        known = results.is_result(cells["result"])
        return "a result that the moves contradict" if known else "an unknown result"
    return score if status is Status.PLAYED and score is not None else REASONS[status]


def _scores(rows: Rows) -> tuple[NDArray[np.int8], dict[str, LeftOutGames]]:
    """White's score in each game, or -1 if it was not played, and those games by their reasons."""
    found = rows.distinct("result", "ending", "forfeit", "termination")
    outcomes = list(map(_outcome, found.values))
    halves = np.array([-1 if isinstance(o, str) else o // Score.DRAW for o in outcomes], np.int8)
    halves, left_out = halves[found.codes], {}
    for reason in dict.fromkeys(each for each in outcomes if isinstance(each, str)):
        hit = np.array([each == reason for each in outcomes])[found.codes]
        left_out[reason] = LeftOutGames.at(rows.source, rows.cells["line"].to_numpy()[hit])
    return halves, left_out


def _id(rows: Rows, side: str) -> pl.Expr:
    return rows.column(fields.id_field(rows.cells.columns, f"{side}_"))


def _people(rows: Rows, found: pools.Pools, numbering: Numbering) -> Distinct:
    """All Whites, then all Blacks. People are in order of appearance, whatever the batch."""
    kinds = [
        f"{pool}{APART}{site or ''}" for pool, site in zip(found.names, found.servers, strict=True)
    ]
    kind = pl.lit(
        kinds[0] if len(set(kinds)) == 1 else pl.Series(kinds, dtype=pl.String).gather(found.kinds)
    )
    more = any(field.endswith(("_id", "_title")) for field in rows.cells.columns)

    def person(side: str) -> pl.Expr:
        bot = (
            pl.when(rows.column(f"{side}_title") == "BOT").then(pl.lit("BOT")).otherwise(pl.lit(""))
        )
        parts = kind, rows.column(f"{side}_name"), *([_id(rows, side), bot] if more else [])
        return pl.concat_str(parts, separator=APART).alias(side)

    sides = rows.cells.with_columns(map(person, _SIDES))
    turns = np.arange(2 * len(sides)).reshape(-1, 2).T.ravel()
    return numbering.of(pl.concat([sides["white"], sides["black"]]), turns)


def _hashes(
    rows: Rows, halves: NDArray[np.int8], seconds: NDArray[np.int64]
) -> tuple[Hashes | None, Hashes | None]:
    """Each game's round, and its fingerprint."""
    texts, codes = rows.distinct("round")
    numbers = np.array([fields.round_number(cells["round"]) or 0 for cells in texts], np.int64)
    if not numbers.any():
        return None, None
    moves = pl.col("moves") if "moves" in rows.cells else pl.lit(0)
    parts = {
        "event": [rows.column("event").str.to_lowercase()],
        "date": [pl.lit(pl.Series(seconds // DAY))],
        "round": [pl.lit(pl.Series(numbers[codes]))],
        "score": [pl.lit(pl.Series(halves))],
        "play": [moves, rows.column("clock"), rows.column("stamp")],
        **{side: [rows.column(f"{side}_name"), _id(rows, side)] for side in _SIDES},
    }

    def hashed(names: Iterable[str], when: pl.Expr) -> Hashes:
        columns = [part for name in names for part in parts[name]]
        together = pl.struct(part.alias(str(n)) for n, part in enumerate(columns)).hash()
        return rows.cells.select(pl.when(when).then(together).otherwise(0)).to_series().to_numpy()

    has_round = parts["round"][0] > 0
    fingerprints = hashed(COPY_SHARES, has_round & (moves > 0)) if "moves" in rows.cells else None
    return hashed(("event", "date", "round"), has_round), fingerprints


def _namesakes(rows: Rows, people: NDArray[np.int32], rounds: Hashes | None) -> list[str]:
    """`rate` parts namesakes by their details and ratings, which a replay's output lacks."""
    details = [field for field in ("born", "federation") if f"white_{field}" in rows.cells]
    if rounds is None and not details:
        return []
    sides = pl.concat(
        rows.cells.with_columns(
            name=rows.column(f"{side}_name"),
            id=_id(rows, side),
            **{field: rows.column(f"{side}_{field}") for field in details},
        ).select("name", "id", *details)
        for side in _SIDES
    ).with_columns(
        person=people,
        opponent=np.roll(people, len(people) // 2),
        round=0 if rounds is None else np.tile(rounds, 2),
    )
    signs = [(pl.col("round") > 0, ["person", "round"], "opponent")]
    signs += [(pl.col(field) != "", ["person"], field) for field in details]
    for given, same, other in signs:
        found = sides.filter(given, id="").unique([*same, other], maintain_order=True)
        for name in found.filter(pl.struct(same).is_duplicated())["name"].unique(
            maintain_order=True
        ):
            if not (names.is_account(name) or fields.absence(name, has_id=False)):
                note = (
                    "{} is at two boards in one round, or has two birth years or federations. A "
                    "replay takes one spelling for one player, so give namesakes ids"
                )
                return [warning(note, quote(name))]
    return []
