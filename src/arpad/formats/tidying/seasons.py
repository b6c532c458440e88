"""What one sheet's name, or the other sheets, say about its dates."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arpad.formats import dates, title_rows
from arpad.formats.files import ReadOptions
from arpad.formats.game_records import DAY_FIELDS
from arpad.formats.sheets import Sheet
from arpad.formats.tidying.cells import Cells
from arpad.model import InputError, Month
from arpad.model.messages import Message, assumption, warning
from arpad.model.months import SEASON_STARTS
from arpad.model.values import quote

_MARGIN = 3
"""The months by which a season may begin early or end late."""

_SEASON = re.compile(r"(?<![0-9./-])((?:19|20)?[0-9]{2}) ?[-/_–] ?((?:19|20)?[0-9]{2})(?![0-9./-])")
_YEAR = re.compile(
    r"(?i)(?:season |games |results )?((?:19|20)[0-9]{2})(?: season| games| results)?"
)


class Season(NamedTuple):
    name: str
    year: int
    first_month: int

    def year_of(self, month: int) -> int:
        return self.year + (month < self.first_month)


def season_of(sheet: Sheet) -> Season | None:
    """From the sheet's name, or else from a row above its header."""
    for text in (sheet.name, *(title_rows.text_of(row)[:200] for row in sheet.titles)):
        match = _SEASON.search(text)
        first = match and dates.day_of(match[1], SEASON_STARTS, "1")
        # "Rounds 10-11" is no season.
        is_plain = match and (len(match[1]) == 4 or text == match[0] or "season" in text.lower())
        if match and first and is_plain and (int(match[2]) - int(match[1])) % 100 == 1:
            return Season(match[0], first.year, SEASON_STARTS)
        if match := _YEAR.fullmatch(text):
            return Season(match[1], int(match[1]), 1)
    return None


def complete_dates(
    tables: Sequence[tuple[Sheet, Cells]], options: ReadOptions
) -> Iterator[tuple[int, str]]:
    """It yields the notes, each with the number of its table."""
    seasons = [season_of(sheet) for sheet, _ in tables]
    if len(tables) < 2 and not any(seasons):
        return
    texts = [{text for (text,) in cells.distinct(["date"])} - {""} for _, cells in tables]
    order = options.date_order
    orders = [order] if order else _fitting_orders({text for each in texts for text in each})
    by_name = {
        s.year for s, (sheet, _) in zip(seasons, tables, strict=True) if s and s.name in sheet.name
    }
    for number, ((_, cells), season, own) in enumerate(zip(tables, seasons, texts, strict=True)):
        whole = {text: text for text in ("", *own)}
        if len(orders) == 1 and len(tables) > 1:  # One sheet's 14/03 settles another's 03/04.
            whole |= {text: dates.in_order(text, orders[0]) for text in own}
        if season and (short := sorted(filter(dates.lacks_year, own))):
            whole |= {text: _with_year(text, season, orders, cells) for text in short}
            note = "Dates without a year are assumed to be in {}{}"
            span = ", which runs from August to July" * (season.first_month > 1)
            yield (
                number,
                assumption(note, f"the season {season.name}" if span else season.year, span),
            )
        if any(new != old for old, new in whole.items()):
            cells.translate(["date"], "date", {(old,): new for old, new in whole.items()})
        if season and (stray := _outside(season, cells)):
            yield number, stray
        if season and len(by_name) > 1 and not (options.date or has_dates(cells)):
            day = f"{season.year}-{season.first_month:02}-01"
            cells.translate([], "date", {(): day})
            note = "The sheet of {} has no dates, so all its games are assumed to be of {}"
            yield number, assumption(note, season.name, day)


def has_dates(cells: Cells) -> bool:
    return any(cells.last(field) for field in (*DAY_FIELDS, "event_date"))


def _outside(season: Season, cells: Cells) -> Message | None:
    """A note on the first date that is months away from its season, as a mistyped year is."""
    began = Month(season.year, season.first_month)
    for (text,) in cells.distinct(["date"]):
        months = [Month.of(day).since(began) for day in dates.readings(text).values()]
        if months and not any(-_MARGIN <= each < 12 + _MARGIN for each in months):
            line = cells.place(cells["date"].index(text)).line
            return warning(
                "The date {} on line {} is far outside {}. Check its year",
                quote(text),
                line,
                season.name,
            )
    return None


def _fitting_orders(texts: set[str]) -> list[str]:
    """The orders of day and month in which every date of the workbook can be read."""
    readings = (
        dates.readings(dates.with_year(t, 2000) if dates.lacks_year(t) else t) for t in texts
    )
    known = list(filter(None, readings))
    return [order for order in dates.ORDERS if all(order in each for each in known)]


def _with_year(text: str, season: Season, orders: list[str], cells: Cells) -> str:
    readings = dates.readings(dates.with_year(text, 2000))
    days = {readings[order] for order in orders if order in readings}
    if len(days) > 1:
        place = cells.place(cells["date"].index(text))
        cause = f"the date {quote(text)} may have its day or its month first"
        raise InputError(cause, Message("Say which it is with {date_order}"), place)
    return next((f"{season.year_of(day.month)}-{day:%m-%d}" for day in days), text)
