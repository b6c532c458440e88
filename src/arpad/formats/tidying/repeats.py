"""What is written once for several rows: ditto marks, and a date for each night."""

import re
from collections.abc import Iterator, Sequence

from arpad.formats import dates, title_rows, traces
from arpad.formats.game_header import RESULT_FIELDS
from arpad.formats.sheets import SheetRow
from arpad.formats.tidying.cells import Cells, rows_of
from arpad.model.messages import assumption

FIRST_COLUMN = "first_column"
"""A field for the table's first column, where a night's date may stand alone."""

_DITTO = {'"', "''", '""', "“", "”", "„", "〃", '-"-', "-//-", "ditto", "Ditto", "do."}
_NAMES = "white_name", "black_name"
_OF_A_NIGHT = "event", "type"
_REPEATABLE = (
    *("date", *_OF_A_NIGHT, "round", "time_control", "site", *_NAMES),
    *("white_rating", "black_rating"),
)
_OTHER_DATES = "utc_date", "moment", "event_date"
_BESIDE_A_DATE = re.compile(
    r"(?i)(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|st|nd|rd|th|of|on|date|club|night"
)
_SHORTENED_TIME = re.compile(r"[1-9](?:\.[0-9]{1,12})?[eE]\+?(?:0?9|12)")


class Repeats:
    """Fills in one table, a batch of rows at a time."""

    def __init__(self, titles: Sequence[SheetRow]) -> None:
        # The first night's date may stand above the header. It counts only if others follow.
        title = title_rows.text_of(titles[-1]) if titles else ""
        self._first_night = title if _is_a_night(title) else ""
        self._above: dict[str, str] = {}
        self._night: dict[str, str] = {}

    def fill(self, cells: Cells) -> Iterator[str]:
        """It yields the notes."""
        _expand_times(cells)
        for field in _REPEATABLE:
            if cells.among(field, _DITTO):
                cells[field] = list(self._without_dittos(field, cells[field]))
            self._above[field] = cells.last(field) or self._above.get(field, "")
        headings = _headings(cells)
        cells.drop(FIRST_COLUMN)
        if headings and not self._night:
            self._night = {"date": self._first_night}
        has_gaps = cells.among("date", [""]) or (self._night.get("date") and "date" not in cells)
        if headings or (has_gaps and not any(field in cells for field in _OTHER_DATES)):
            yield from self._carry_dates(cells, headings)
        elif "date" in cells and len(cells):
            self._night = {"date": cells.last("date")}

    def _without_dittos(self, field: str, texts: list[str]) -> Iterator[str]:
        above = self._above.get(field, "")
        for text in texts:
            yield above or text if text in _DITTO else text
            above = text if text and text not in _DITTO else above

    def _carry_dates(self, cells: Cells, headings: dict[int, str]) -> Iterator[str]:
        columns = {f: cells[f] for f in ("date", *_OF_A_NIGHT) if f == "date" or f in cells}
        days, night, carried = columns["date"], self._night, set()
        for row, day in enumerate(days):
            if day or row in headings:
                night = {field: texts[row] for field, texts in columns.items()}
                night["date"] = headings.get(row, day)
            elif night.get("date") and not traces.is_stamp(night["date"]):
                for field, texts in columns.items():
                    if night.get(field) and not texts[row]:
                        texts[row] = night[field]
                        carried.add(field)
        self._night = night
        for field in carried:
            cells[field] = columns[field]
        if headings:
            cells.keep([row not in headings for row in range(len(days))])
        if carried:
            also = " and ".join(field for field in _OF_A_NIGHT if field in carried)
            yield assumption(
                "A game without a date is assumed to have the nearest date above it{}",
                also and f", and that row's {also} if it has none",
            )


def _headings(cells: Cells) -> dict[int, str]:
    """The rows that hold a date and no game."""
    sides = [
        next((f for f in (f"{side}_name", f"{side}_surname", f"{side}_id") if f in cells), "")
        for side in ("white", "black")
    ]
    if not any(cells.among(field, [""]) for field in sides if field):
        return {}
    fields = [field for field in ("date", FIRST_COLUMN, *sides, *RESULT_FIELDS) if field in cells]
    found = {}
    for row, texts in enumerate(rows_of(cells, fields)):
        filled = set(texts) - {""}
        if len(filled) == 1 and _is_a_night(text := filled.pop()):
            found[row] = text
    return found


def _is_a_night(text: str) -> bool:
    """Whether the text is a date and little else, as "Tuesday 7th September" is."""
    if len(text) > 60 or text.isdigit() or not (dates.readings(text) or dates.lacks_year(text)):
        return False
    others = [w for w in re.findall(r"[^\W\d_]+", text) if not _BESIDE_A_DATE.fullmatch(w)]
    return all(map(dates.months_named, others))


def _expand_times(cells: Cells) -> None:
    """A spreadsheet saves a Unix time as 1.50421E+12, and Kaggle's set of games has it so."""
    for field in ("date", "moment"):
        if any(map(_SHORTENED_TIME.fullmatch, cells.sample(field))):
            whole: dict[tuple[str, ...], str] = {
                (text,): f"{float(text):.0f}" if _SHORTENED_TIME.fullmatch(text) else text
                for (text,) in cells.distinct([field])
            }
            cells.translate([field], field, whole)
