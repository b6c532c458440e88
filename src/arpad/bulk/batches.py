"""Rows of text as arrays. A game without a result to rate is counted here, and goes no further."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.bulk import details, pools
from arpad.bulk.fingerprints import Fingerprints, fingerprints
from arpad.bulk.roster import People
from arpad.bulk.spool import UNCOLOURED, own_halves
from arpad.formats import fields, game_columns, game_records, marks, results, traces
from arpad.formats.stream.hashing import Hashes, Numbering, mixed, of_rows, once_each
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.rows import Rows, ahead
from arpad.formats.stream.times import Calendar
from arpad.identity import names
from arpad.model import InputError, Place, Score, Status
from arpad.model.errors import Faults
from arpad.model.messages import warning
from arpad.model.values import quote, some

EXAMPLES = 3
REASONS = {
    Status.UNFINISHED: "unfinished",
    Status.FORFEIT: "a forfeit",
    Status.NO_MOVES: "a player never moved",
    Status.CASUAL: "casual or unrated",
    Status.BYE: "a bye",
    Status.UNNAMED: "a missing name",
}
_SIDES = "white", "black"


class Tally(NamedTuple):
    """How many games there are of one kind, and where the first few stand."""

    games: int = 0
    places: tuple[Place, ...] = ()

    @classmethod
    def at(cls, source: str, lines: NDArray[np.int64]) -> "Tally":
        return cls(len(lines), tuple(Place(source, line) for line in lines[:EXAMPLES].tolist()))

    @property
    def where(self) -> str:
        return some(self.places, EXAMPLES) + (" and more" if self.games > len(self.places) else "")

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.games + other.games, (*self.places, *other.places)[:EXAMPLES])


class Batch(NamedTuple):
    """Some of a source's games, in the order of the file."""

    source: str
    known: int
    """How many people the source's earlier batches have brought."""
    people: People
    """The new ones."""
    own_ids: bool
    sides: NDArray[np.int32]
    """White's and Black's places among all the source's people."""
    halves: NDArray[np.int8]
    """As in `GameArrays`."""
    seconds: NDArray[np.int64]
    """Since 1970, or `UNDATED`."""
    lines: NDArray[np.int64]
    fingerprints: Fingerprints
    details: NDArray[np.void] | None
    """Records of `spool.DETAILS`, if the options ask for any."""
    kinds: tuple[str, ...]
    """For a fit, the speeds and variants that the games have."""
    left_out: dict[str, Tally]
    notes: tuple[str, ...]


class _FileState(NamedTuple):
    """What a file's earlier batches have shown about its dates and time controls."""

    calendar: Calendar
    clocks: dict[str, None]


def batches_of(source: Iterable[Rows], options: StreamOptions) -> Iterator[Batch]:
    numbering = Numbering()
    states = defaultdict[str, _FileState](
        lambda: _FileState(Calendar(options.date_order, mid_year=options.fitting), {})
    )
    return ahead(_batch(rows, options, numbering, states[rows.source]) for rows in source)


def _batch(rows: Rows, options: StreamOptions, numbering: Numbering, file: _FileState) -> Batch:
    essentials = (rows.column(field) == "" for field in ("white_name", "black_name", "result"))
    rows = rows._replace(cells=rows.cells.filter(~pl.all_horizontal(essentials)))
    notes, known = [*rows.notes, *_checked(rows)], numbering.size
    halves, left_out = _scores(rows, options.no_shows)
    everything, played = rows, halves >= 0
    if left_out:
        rows, halves = rows._replace(cells=rows.cells.filter(played)), halves[played]
    seconds = file.calendar.seconds(rows, notes)
    if (
        left_out
        and len(halves)
        and rows.cells.select((rows.column("time_control") == "").any()).item()
    ):
        # A game that was not played may still give the next one its rate of play.
        nearest = seconds[np.maximum(np.cumsum(played) - 1, 0)]
        found = pools.pools_of(everything, nearest, options, file.clocks, notes)
        found = found._replace(kinds=found.kinds[played])
    else:
        found = pools.pools_of(rows, seconds, options, file.clocks, notes)
    people, sides = _people(rows, found, numbering)
    hashes = fingerprints(rows, halves, seconds)
    return Batch(
        source=rows.source,
        known=known,
        people=people,
        own_ids="white_fide_id" not in rows.cells and "black_fide_id" not in rows.cells,
        sides=sides,
        halves=_marking_colours(rows, halves),
        seconds=seconds,
        lines=rows.cells["line"].to_numpy(),
        fingerprints=hashes,
        details=details.details_of(rows, seconds, hashes.round, options),
        kinds=found.mixture,
        left_out=left_out,
        notes=(*notes, *_namesakes(rows, sides, hashes.round)),
    )


def _marking_colours(rows: Rows, halves: NDArray[np.int8]) -> NDArray[np.int8]:
    if "uncoloured" not in rows.cells:
        return halves
    return halves + UNCOLOURED * (rows.cells["uncoloured"] != "").to_numpy().astype(np.int8)


def _checked(rows: Rows) -> list[str]:
    """The notes on a table's columns. Of a PGN's tags, only a yes or no is checked."""
    checked = game_columns.CHECKED if rows.origin == "prose" else marks.YES_OR_NO
    # Every game may have a time and a remark of its own, and only the odd ones matter.
    odd = {
        "clock": ~pl.col("clock").str.contains(game_columns.TIME.pattern),
        "remark": pl.col("remark").str.contains(f"(?i){game_columns.TELLING_REMARK.pattern}"),
    }
    rows = rows._replace(
        cells=rows.cells.with_columns(
            pl.when(is_odd).then(field).otherwise(pl.lit(""))
            for field, is_odd in odd.items()
            if field in rows.cells and field in checked
        )
    )
    columns, faults = {field: rows.first_places(field) for field in checked}, Faults()
    if rows.origin != "prose":  # Games from many sources have different tags.
        columns["rated"].pop("", None)
    notes = list(game_columns.check(defaultdict(dict, columns), faults))
    faults.raise_any()
    return notes


def _outcome(cells: Mapping[str, str], no_shows: bool) -> int | str:
    """An item of `halves`, or why the game has none."""
    if cells["broken"] == "1":
        return "a malformed tag"
    try:
        status, score, black_score = game_records.outcome(cells, Place(""))
    except InputError:
        known = results.is_result(cells["result"])
        return "a result that the moves contradict" if known else "an unknown result"
    if score is None or not (status is Status.PLAYED or (no_shows and status is Status.NO_MOVES)):
        return REASONS[status]
    white = score // Score.DRAW
    return white if black_score is None else own_halves(white, black_score // Score.DRAW)


def _scores(rows: Rows, no_shows: bool) -> tuple[NDArray[np.int8], dict[str, Tally]]:
    """Each game's `halves`, or -1 if it is not rated, and those games by their reasons."""
    # An event's name matters here only if it is casual, and there may be very many others.
    if "event" in rows.cells:
        casual = once_each(rows.cells["event"], _if_casual)
        rows = rows._replace(cells=rows.cells.with_columns(casual))
    if "moves" in rows.cells and "termination" in rows.cells:
        moved = pl.when(pl.col("moves").str.contains(traces.TWO_MOVES.pattern)).then(pl.lit("yes"))
        rows = rows._replace(cells=rows.cells.with_columns(moved=moved.otherwise(pl.lit(""))))
    found = rows.distinct("result", "ending", "broken", *marks.FIELDS)
    outcomes = [_outcome(cells, no_shows) for cells in found.values]
    halves = np.array([-1 if isinstance(each, str) else each for each in outcomes], np.int8)
    halves, left_out = halves.take(found.codes), {}
    for reason in dict.fromkeys(each for each in outcomes if isinstance(each, str)):
        hit = np.array([each == reason for each in outcomes]).take(found.codes)
        left_out[reason] = Tally.at(rows.source, rows.cells["line"].to_numpy()[hit])
    return halves, left_out


def _if_casual(events: pl.Series) -> pl.Series:
    return events.set(~events.str.contains(marks.CASUAL_EVENT.pattern), "")


def _id(rows: Rows, side: str) -> pl.Expr:
    return rows.column(fields.id_field(rows.cells.columns, f"{side}_"))


def _people(
    rows: Rows, found: pools.Pools, numbering: Numbering
) -> tuple[People, NDArray[np.int32]]:
    """A batch's `people` and `sides`. People are in order of appearance, whatever the batch."""
    more = any(field.endswith(("_id", "_title")) for field in rows.cells.columns)

    def person(side: str) -> pl.DataFrame:
        parts = {"name": rows.column(f"{side}_name")}
        if more:
            parts |= {"id": _id(rows, side), "bot": rows.column(f"{side}_title") == "BOT"}
        return rows.cells.with_columns(**parts).select(*parts)

    places = (pl.Series(each, dtype=pl.String) for each in (found.names, found.servers))
    sides, place = [person(side) for side in _SIDES], of_rows(places).take(found.kinds)
    hashes = np.column_stack([mixed(place, of_rows(side)) for side in sides])
    firsts, codes = numbering.of(hashes.ravel())
    game, colour = np.divmod(firsts, 2)
    new, kinds = pl.concat(sides)[game + colour * len(place)], found.kinds[game].tolist()
    people = People(
        pools=[found.names[kind] for kind in kinds],
        servers=[found.servers[kind] for kind in kinds],
        names=new["name"].to_list(),
        ids=new["id"].to_list() if more else [""] * len(new),
        bots=new["bot"].to_list() if more else [False] * len(new),
    )
    return people, codes.reshape(-1, 2)


def _namesakes(rows: Rows, players: NDArray[np.int32], rounds: Hashes | None) -> list[str]:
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
        person=players.T.ravel(),
        opponent=players.T[::-1].ravel(),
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
