"""A column of dates and times as seconds since 1970."""

import datetime as dt
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.formats import dates
from arpad.formats.game_records import date_fields
from arpad.formats.stream.hashing import numbered, once_each
from arpad.formats.stream.rows import Rows
from arpad.model import Place
from arpad.model.messages import assumption, warning
from arpad.model.values import quote, some

UNDATED = np.iinfo(np.int64).min
DAY = 86_400
EPOCH = dt.date(1970, 1, 1)

MID_YEAR = assumption(
    "A date without a month is taken for 1 July, and one without a day for the first of its month"
)

_CLOCK = (
    r"(?i)(?:^|[T ])([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})[.,0-9]*)?"
    r" ?([ap])?(?:\.?m\.?)? ?(?:([+-])([0-9]{2}):?([0-9]{2})?)?"
)
_AFTER_THE_DAY = r"[T ]+[0-9]{1,2}:[0-9]{2}.*$"
_UNIX_TIME = f"^{dates.UNIX_TIME}$"

Seconds = NDArray[np.int64]


class _Dates(NamedTuple):
    """One column, with `UNDATED` where it does not give that much."""

    days: Seconds
    """The start of the day as it is written."""
    times: Seconds
    """With the time of day, in UTC where an offset is given."""
    earliest: Seconds
    """The first day that a partial date could mean."""
    assumed: Seconds
    """The day that it is taken to mean."""


def _filled(first: Seconds, second: Seconds) -> Seconds:
    return np.where(first == UNDATED, second, first)


class Calendar:
    """One file's dates, which keep one order of day and month through all its batches."""

    def __init__(self, order: str | None, mid_year: bool = False) -> None:
        self._order, self._mid_year = order, mid_year
        self._examples: dict[str, Place] = {}

    def seconds(self, rows: Rows, notes: list[str]) -> Seconds:
        """Each game's time, which never leaves the month of the game's day."""
        cells = rows.cells
        days = times = earliest = assumed = np.full(len(cells), UNDATED)
        for field in date_fields(cells.schema):
            if field == "utc_date" and "date" in cells and cells[field].equals(cells["date"]):
                continue
            if field == "utc_date" or (days == UNDATED).any():
                found = self._column(rows, field, notes)
                if field == "event_date":  # It stands in only if the game's partial date allows it.
                    too_early = found.days < earliest
                    found = _Dates(*(np.where(too_early, UNDATED, each) for each in found))
                days, earliest = _filled(days, found.days), _filled(earliest, found.earliest)
                assumed = _filled(assumed, found.assumed)
                # The clock is UTC, and so goes with that date.
                times = _filled(*(found.times, times)[:: 1 if field == "utc_date" else -1])
        if ((days == UNDATED) & (earliest != UNDATED)).any():
            notes.append(MID_YEAR if self._mid_year else dates.PARTIAL_DATES)
            days, times = _filled(days, assumed), _filled(times, assumed)
        if (strays := np.flatnonzero((times < days) | (times >= days + DAY))).size:
            month = days[strays].astype("datetime64[s]").astype("datetime64[M]")
            first, stop = (
                each.astype("datetime64[s]").astype(np.int64) for each in (month, month + 1)
            )
            times[strays] = np.clip(times[strays], first, stop - 1)
        return times

    def _column(self, rows: Rows, field: str, notes: list[str]) -> _Dates:
        date = rows.cells[field]
        filled = date.filter(date != "")
        if filled.head(1).str.contains(_UNIX_TIME).any() and filled.str.contains(_UNIX_TIME).all():
            times = date.str.extract(_UNIX_TIME).cast(pl.Int64).fill_null(UNDATED).to_numpy()
            days = np.where(times == UNDATED, UNDATED, times - times % DAY)
            return _Dates(days, times, *[np.full(len(date), UNDATED)] * 2)
        timed = date.str.contains(":", literal=True).any()
        bare = date.str.replace(_AFTER_THE_DAY, "") if timed else date
        days, *partial = self._days(rows, bare, notes)
        if not (timed or "clock" in rows.cells):
            return _Dates(days, days, *partial)
        clock = once_each(date if timed else rows.cells["clock"], _since_midnight).to_numpy()
        return _Dates(days, np.where(days == UNDATED, UNDATED, days + clock), *partial)

    def _days(self, rows: Rows, date: pl.Series, notes: list[str]) -> tuple[Seconds, ...]:
        firsts, codes = numbered(date)
        texts, lines = date.gather(firsts).to_list(), rows.cells["line"].gather(firsts)
        places = {text: Place(rows.source, line) for text, line in zip(texts, lines, strict=True)}
        # A slip is forgiven only among true dates, since otherwise the whole column is misread.
        trusted = self._examples or any(dates.is_full(t) and dates.readings(t) for t in texts)
        slips = {text: day for text in texts if trusted and (day := dates.slip(text))}
        if where := [f"{quote(text)} ({places.pop(text)})" for text in slips]:
            note = "Days that do not exist are taken for the first of their month or year: {}"
            notes.append(warning(note, some(where, 3)))
        days = dates.settle(self._examples | places, self._order)
        # One date for each set of possible orders is enough to hold later batches to them.
        self._examples = {
            text: Place(rows.source)
            for text in {tuple(dates.readings(text)): text for text in days}.values()
        }

        def starts(day_of: Callable[[str], dt.date | None]) -> Seconds:
            found = [(day - EPOCH).days * DAY if day else UNDATED for day in map(day_of, texts)]
            return np.array(found, np.int64).take(codes)

        earliest = assumed = starts(lambda text: slips.get(text) or dates.earliest(text))
        if self._mid_year:
            assumed = _filled(starts(dates.mid_year), earliest)
        return starts(days.get), earliest, assumed


def _since_midnight(texts: pl.Series) -> pl.Series:
    """In UTC, where an offset is given."""
    if texts.str.contains("^[0-2][0-9]:[0-5][0-9]:[0-5][0-9]$").all():  # PGN's, read quickly.
        hour, minute, second = (texts.str.slice(at, 2).cast(pl.Int64) for at in (0, 3, 6))
        return 3600 * hour + 60 * minute + second
    hours, minutes, seconds, _, _, zone_hours, zone_minutes = (
        pl.nth(n).cast(pl.Int64).fill_null(0) for n in range(7)
    )
    half, sign = pl.nth(3).str.to_lowercase(), pl.nth(4)
    hours = pl.when(half.is_null()).then(hours).otherwise(hours % 12 + 12 * (half == "p"))
    offset = (3600 * zone_hours + 60 * zone_minutes) * pl.when(sign == "-").then(-1).otherwise(1)
    clock = (3600 * hours + 60 * minutes + seconds).clip(0, DAY - 1) - offset
    return texts.str.extract_groups(_CLOCK).struct.unnest().select(clock).to_series()
