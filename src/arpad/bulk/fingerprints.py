"""Hashes of a batch's games, by which copies are known as `events.copies` defines them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.formats import dates, fields, servers, traces
from arpad.formats.game_records import PACE_FIELDS
from arpad.formats.stream.hashing import Hashes, mixed, once_each
from arpad.formats.stream.rows import Rows
from arpad.formats.stream.times import DAY, UNDATED, Seconds

Flags = NDArray[np.bool_]


class Fingerprints(NamedTuple):
    """Hashes of a batch's games without their players. 0 is no hash, and None is none at all."""

    round: Hashes | None
    """Equal for the games of one round of one event."""
    copy: Hashes | None
    """With the same players, an equal one is a copy."""
    likeness: Hashes | None
    """With the same players, an equal one may be a copy or a rematch."""


def fingerprints(rows: Rows, halves: NDArray[np.int8], seconds: Seconds) -> Fingerprints:
    cells = rows.cells
    texts, codes = rows.distinct("round")
    numbers = [fields.round_number(each["round"]) or 0 for each in texts]
    number = np.array(numbers, np.int64).take(codes)
    has_round, stamped = number > 0, _stamped(rows)
    event = _hashed(rows, ["event"], any_case=True)
    day = mixed(event, seconds // DAY)
    pairing = mixed(day, _hashed(rows, ["round"]) * has_round)
    marks = _hashed(rows, (*traces.FIELDS, "site", *PACE_FIELDS))
    game = mixed(pairing, seconds, halves, marks)
    if others := [name for name in cells.columns if name.startswith("other_")]:
        game += _hashed(rows, others) * ~stamped
    moved = np.zeros(len(cells), np.bool_)
    if "play" in cells:
        moved = cells["play"].to_numpy() > 0
        game = mixed(
            game, cells["play"].to_numpy(), cells["tags"].to_numpy() * ~(has_round | stamped)
        )
    # A bare round number means something only within its own file.
    if (bare := (event == 0) & (seconds == UNDATED) & ~(stamped | moved) & has_round).any():
        game = np.where(bare, mixed(game, pl.Series([rows.source]).hash().to_numpy()), game)
    doubtful = np.where(has_round, ~(stamped & moved), ~(stamped | moved))
    return Fingerprints(
        round=_where(has_round, mixed(day, number) if has_round.any() else day),
        copy=_where(has_round | stamped | moved, game),
        likeness=_where(doubtful, np.where(has_round, pairing, game)),
    )


def _where(wanted: Flags, hashes: Hashes) -> Hashes | None:
    return hashes * wanted if wanted.any() else None


def _hashed(rows: Rows, names: Iterable[str], any_case: bool = False) -> Hashes:
    """An empty cell adds nothing, so that it equals the cell of a column that is missing."""
    total = np.zeros(len(rows.cells), np.uint64)
    for seed, field in enumerate(names):
        if field in rows.cells:
            column = rows.cells[field]
            if any_case:
                column = once_each(column, lambda texts: texts.str.to_lowercase())
            total += column.hash(seed).to_numpy() - pl.Series([""]).hash(seed).to_numpy()
    return total


def _stamped(rows: Rows) -> Flags:
    """As `traces.trace_of` finds it. Each field is asked only about the games still in doubt."""
    stamped = np.zeros(len(rows.cells), np.bool_)
    for field in ("address", *traces.TIMES, "site", "date"):
        if field in rows.cells and not stamped.all():
            texts = rows.cells[field].filter(~stamped)
            stamped[~stamped] = once_each(texts, _are_stamps).to_numpy()
    return stamped


def _are_stamps(text: pl.Series) -> pl.Series:
    field = text.name
    if field in ("address", "site"):
        return text.str.contains(servers.GAME_ADDRESS.pattern) if field == "site" else text != ""
    timed = text.str.contains(traces.TO_THE_SECOND.pattern)
    timed &= ~text.str.contains(traces.MIDNIGHT.pattern)
    if not text.head(1).str.contains("^[0-9]{9}|^$").any():  # It is no column of Unix times.
        return timed
    return timed | (text.str.extract(f"^{dates.UNIX_TIME}$").cast(pl.Int64).fill_null(0) % DAY > 0)
