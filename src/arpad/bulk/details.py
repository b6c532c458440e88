"""What only some work needs to know of a game: the players' ratings in the file, its opening."""

from contextlib import suppress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.bulk.spool import DETAILS
from arpad.formats import marks, traces
from arpad.formats.stream.hashing import Hashes
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.rows import Rows
from arpad.formats.stream.times import UNDATED, Seconds
from arpad.model import InputError, values

_FIRST_MOVES = rf"^(?:[^A-Za-z]*[A-Za-z][A-Za-z0-9]*\b){{{traces.OPENING_MOVES}}}"


def details_of(
    rows: Rows, seconds: Seconds, rounds: Hashes | None, options: StreamOptions
) -> NDArray[np.void] | None:
    if not (options.ratings or options.fitting):
        return None
    details = np.zeros(len(seconds), DETAILS)
    details["dated"] = seconds != UNDATED
    for field in ("white_rating", "black_rating") if options.ratings else ():
        texts, codes = rows.distinct(field)
        details[field] = np.array([_rating(each[field]) for each in texts], np.float32)[codes]
    if options.fitting:
        details["opening"], details["round"] = _openings(rows), 0 if rounds is None else rounds
    return details


def _rating(text: str) -> float:
    """0 for none. No game is refused over a rating, since it can be rated without."""
    with suppress(InputError):
        return max(0, values.parse_parameter("rating", text))
    return 0


def _openings(rows: Rows) -> Hashes:
    """A hash of each game's set-up position, or else of its first moves. 0 is neither."""
    found = np.zeros(len(rows.cells), np.uint64)
    if "opening" in rows.cells:
        found = rows.cells["opening"].to_numpy().astype(np.uint64)
    elif "moves" in rows.cells:
        found = _hashed(rows.cells["moves"].str.extract(_FIRST_MOVES, 0))
    if "fen" in rows.cells:
        texts, codes = rows.distinct("fen")
        set_up = [each["fen"] if marks.variant_of("", **each) else None for each in texts]
        positions = _hashed(pl.Series(set_up, dtype=pl.String))[codes]
        found = np.where(positions > 0, positions, found)
    return found


def _hashed(texts: pl.Series) -> Hashes:
    return np.asarray(texts.hash().to_numpy() * texts.is_not_null().to_numpy())
