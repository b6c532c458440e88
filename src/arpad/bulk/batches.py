"""Rows of text as arrays. A game that cannot be rated is counted here, and goes no further."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.bulk import pools
from arpad.formats import fields, results
from arpad.formats.servers import SITES
from arpad.formats.stream.rows import APART, Distinct, Numbering, Rows, ahead
from arpad.formats.stream.times import Calendar
from arpad.model import InputError, Place, Score, Status, TimeControl
from arpad.model.values import is_blank

EXAMPLES = 3

_NOBODY = ["", "?"]
# As databases and people write a missing name. On a server these could be someone's.
_BLANKS = [
    *(
        "-",
        "--",
        "??",
        "???",
        "NA",
        "N/A",
        "n/a",
        "#N/A",
        "<NA>",
        "NaN",
        "nan",
        r"\N",
        "NULL",
        "null",
    ),
    *("None", "NN", "N.N.", "N. N.", "Unknown", "unknown"),
]
_REASONS = {Status.UNFINISHED: "unfinished", Status.FORFEIT: "a forfeit", Status.BYE: "a bye"}


@dataclass(frozen=True)
class StreamOptions:
    """What the user has settled about the files."""

    type_of: Callable[[TimeControl], str]
    """The pool of a rate of play over the board."""
    encoding: str | None = None
    date_order: str | None = None
    one_pool: bool = False


class LeftOutGames(NamedTuple):
    """How many games share some trait, and where the first few stand."""

    games: int = 0
    places: tuple[Place, ...] = ()

    def plus(self, other: "LeftOutGames") -> "LeftOutGames":
        return LeftOutGames(self.games + other.games, (*self.places, *other.places)[:EXAMPLES])


class Batch(NamedTuple):
    source: str
    known: int
    """How many people the source's earlier batches have brought."""
    people: Sequence[str]
    """The new ones: each one's pool, id, name, and whether they are a bot, parted by `APART`."""
    sides: NDArray[np.int32]
    """White's and Black's places among all the source's people."""
    halves: NDArray[np.int8]
    """White's score in half points."""
    seconds: NDArray[np.int64]
    """Since 1970, or `UNDATED`."""
    lines: NDArray[np.int64]
    left_out: dict[str, LeftOutGames]
    notes: tuple[str, ...]


def batches_of(source: Iterable[Rows], reading: StreamOptions) -> Iterator[Batch]:
    numbering, calendars = (
        Numbering(),
        defaultdict[str, Calendar](lambda: Calendar(reading.date_order)),
    )
    return ahead(_batch(rows, reading, numbering, calendars[rows.source]) for rows in source)


def _batch(rows: Rows, reading: StreamOptions, numbering: Numbering, calendar: Calendar) -> Batch:
    names = rows.column("white_name"), rows.column("black_name")
    blank = pl.all_horizontal(each == "" for each in (*names, rows.column("result")))
    rows = rows._replace(cells=rows.cells.filter(~blank).with_columns(site=_site(rows)))
    halves, reasons = _outcomes(rows)
    left_out: dict[str, LeftOutGames] = {}
    keep = np.ones(len(halves), bool)
    for reason, hit in reasons:
        if (found := np.flatnonzero(hit & keep)).size:
            tally = LeftOutGames(
                found.size, tuple(rows.place(int(row)) for row in found[:EXAMPLES])
            )
            left_out[reason] = left_out.get(reason, LeftOutGames()).plus(tally)
            keep &= ~hit
    rows = rows._replace(cells=rows.cells.filter(keep))

    notes = list(rows.notes)
    pool, known = (
        pl.lit(pools.ALL) if reading.one_pool else _pools(rows, reading, notes),
        numbering.size,
    )
    people = _people(rows, pool, numbering)
    return Batch(
        rows.source,
        known,
        people.texts,
        people.codes.reshape(2, -1).T,
        halves[keep],
        calendar.seconds(rows, notes),
        rows.cells["line"].to_numpy(),
        left_out,
        tuple(notes),
    )


def _site(rows: Rows) -> pl.Expr:
    """`sites.site_named`, for a column in which each game has its own address."""
    relayed = pl.any_horizontal(
        rows.column(f"{side}_id").str.contains("^[1-9][0-9]*$") for side in ("white", "black")
    )
    site = pl.lit("")
    for name, address in SITES.items():
        there = rows.column("site").str.contains(f"(?i)^(?:{address.pattern})$")
        site = pl.when(there & ~relayed).then(pl.lit(name)).otherwise(site)
    return site


def _outcome(result: str, last_word: str, forfeit: str, termination: str) -> Score | str:
    """White's score, or why there is none."""
    try:
        status, score = results.parse_result(result, Place(""))
    except InputError:
        return "an unknown result"
    status = results.qualified(status, "", results.how_it_ended(forfeit, termination))
    if status is not Status.PLAYED or score is None:
        return _REASONS[status]
    if last_word not in ("", "*") and results.parse_result(last_word, Place(""))[1] is not score:
        return "a result that the moves contradict"
    return score


def _outcomes(rows: Rows) -> tuple[NDArray[np.int8], list[tuple[str, NDArray[np.bool_]]]]:
    """The scores, and the games that each reason leaves out."""
    found = rows.distinct(*map(rows.column, ("result", "last_word", "forfeit", "termination")))
    outcomes = [_outcome(*cells) for cells in found.values]
    halves = np.array([0 if isinstance(o, str) else o // Score.DRAW for o in outcomes], np.int8)
    reasons = [
        (reason, np.array([each == reason for each in outcomes])[found.codes])
        for reason in dict.fromkeys(each for each in outcomes if isinstance(each, str))
    ]
    online = pl.col("site") != ""
    missing, filler = [], []
    for side in ("white", "black"):
        name, no_id = rows.column(f"{side}_name"), rows.column(f"{side}_id").is_in(["", "0", "-1"])
        blank = pl.when(online).then(name == "Anonymous").otherwise(name.is_in(_BLANKS))
        missing.append((name.is_in(_NOBODY) | blank) & no_id)
        filler.append(name.str.contains(f"(?i)^(?:{fields.DUMMY.pattern})$") & no_id & ~online)
    flags = rows.cells.select(bye=pl.any_horizontal(filler), missing=pl.any_horizontal(missing))
    reasons += [("a bye", flags["bye"].to_numpy()), ("a missing name", flags["missing"].to_numpy())]
    return halves[found.codes], reasons


def _pools(rows: Rows, reading: StreamOptions, notes: list[str]) -> pl.Expr:
    named = rows.column("event").str.extract(pools.LICHESS_EVENT).fill_null("")
    found = rows.distinct(
        named, *map(rows.column, ("site", "time_control", "variant", "pool", "type", "event_type"))
    )
    kinds = [
        pools.Marks(*("" if is_blank(c) and c != "-" else c for c in cells))
        for cells in found.values
    ]
    origin = pools.origin_of(kinds, notes) if rows.origin == "prose" else rows.origin
    each = [pools.pool_of(marks, origin, reading.type_of, notes) for marks in kinds]
    return pl.lit(pl.Series(each, dtype=pl.String).gather(found.codes))


def _people(rows: Rows, pool: pl.Expr, numbering: Numbering) -> Distinct:
    """All Whites, then all Blacks. People are in order of appearance, whatever the batch."""
    sides = rows.cells.select(
        pl.concat_str(
            pool,
            rows.column(f"{side}_id"),
            rows.column(f"{side}_name"),
            pl.when(rows.column(f"{side}_title") == "BOT")
            .then(pl.lit("BOT"))
            .otherwise(pl.lit("")),
            separator=APART,
        ).alias(side)
        for side in ("white", "black")
    )
    turns = np.arange(2 * len(sides)).reshape(-1, 2).T.ravel()
    return numbering.of(pl.concat([sides["white"], sides["black"]]), turns)
