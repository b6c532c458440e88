"""A column of dates and times as seconds since 1970."""

import datetime as dt

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.formats import dates
from arpad.formats.stream.rows import Rows
from arpad.model import InputError, Place

UNDATED = np.iinfo(np.int64).min
DAY = 86_400
EPOCH = dt.date(1970, 1, 1)

_CLOCK = (
    r"(?i)(?:^|[T ])([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})[.,0-9]*)?"
    r" ?([ap])?(?:\.?m\.?)? ?(?:([+-])([0-9]{2}):?([0-9]{2})?)?"
)
_AFTER_THE_DAY = r"[T ]+[0-9]{1,2}:[0-9]{2}.*$"
_UNIX_TIME = r"^([0-9]{9,10})(?:[0-9]{3})?(?:\.[0-9]+)?$"  # In seconds or milliseconds.


class Calendar:
    """One file's dates, which keep one order of day and month through all its batches."""

    def __init__(self, order: str | None) -> None:
        self._order = order
        self._witnesses: dict[str, Place] = {}

    def seconds(self, rows: Rows, notes: list[str]) -> NDArray[np.int64]:
        field = "date" if "date" in rows.cells.columns else "moment"
        date = rows.cells.with_columns(date=rows.column(field))["date"]
        filled = date.filter(date != "")
        if filled.head(1).str.contains(_UNIX_TIME).any() and filled.str.contains(_UNIX_TIME).all():
            return date.str.extract(_UNIX_TIME).cast(pl.Int64).fill_null(UNDATED).to_numpy()
        timed = date.str.contains(":", literal=True).any()
        seconds = self._days(rows, date.str.replace(_AFTER_THE_DAY, "") if timed else date, notes)
        if not (timed or "clock" in rows.cells.columns):
            return seconds
        texts = date if timed else rows.cells["clock"]
        return np.where(seconds == UNDATED, UNDATED, seconds + _since_midnight(texts))

    def _days(self, rows: Rows, date: pl.Series, notes: list[str]) -> NDArray[np.int64]:
        found = rows.distinct(pl.lit(date))
        first_rows = np.flatnonzero(np.diff(np.maximum.accumulate(found.codes), prepend=-1))
        lines = rows.cells["line"].gather(first_rows)
        places = {t: Place(rows.source, line) for t, line in zip(found.texts, lines, strict=True)}
        try:
            days = dates.settle(self._witnesses | places, self._order)
        except dates.UnreadableDateError as error:
            raise InputError(error.cause, "Write it like 2026-03-14", error.place) from None
        self._witnesses = {
            text: Place(rows.source)
            for text in {tuple(dates.readings(text)): text for text in days}.values()
        }
        rough = {t: day for t in found.texts if t not in days and (day := dates.earliest(t))}
        if rough:
            notes.append("Dates that lack a day or month are assumed to be the earliest possible")
        days |= rough
        starts = [(days[t] - EPOCH).days * DAY if t in days else UNDATED for t in found.texts]
        return np.array(starts, np.int64)[found.codes]


def _since_midnight(texts: pl.Series) -> NDArray[np.int64]:
    """In UTC, where an offset is given."""
    if texts.str.contains("^[0-2][0-9]:[0-5][0-9]:[0-5][0-9]$").all():  # PGN's, read quickly.
        return np.asarray(
            [3600, 60, 1] @ np.array([texts.str.slice(at, 2).cast(pl.Int64) for at in (0, 3, 6)])
        )
    hours, minutes, seconds, _, _, zone_hours, zone_minutes = (
        pl.nth(n).cast(pl.Int64).fill_null(0) for n in range(7)
    )
    half, sign = pl.nth(3).str.to_lowercase(), pl.nth(4)
    hours = pl.when(half.is_null()).then(hours).otherwise(hours % 12 + 12 * (half == "p"))
    offset = (3600 * zone_hours + 60 * zone_minutes) * pl.when(sign == "-").then(-1).otherwise(1)
    clock = (3600 * hours + 60 * minutes + seconds).clip(0, DAY - 1) - offset
    return texts.str.extract_groups(_CLOCK).struct.unnest().select(clock).to_series().to_numpy()
