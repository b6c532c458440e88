"""Cross-tables as chess-results.com exports them: by round, or as a round robin's grid."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace

from arpad.formats import dates, time_control
from arpad.formats.files import HALVES
from arpad.formats.numbering import numbers_of
from arpad.formats.pairings import Cell, PlayerRow, reconcile
from arpad.formats.player_table import players_in
from arpad.formats.sheets import Sheet, SheetRow, require_values
from arpad.model import (
    Colour,
    EventFormat,
    InputError,
    Month,
    PairingSystem,
    RatingType,
    TimeControl,
    Tournament,
    name_from,
    values,
)
from arpad.model.errors import Faults
from arpad.model.values import quote

_HALF = re.compile(rf"[{HALVES}]|1/2|0?[.,]5")
_SWISS_CELL = re.compile(r"([0-9]{1,5}) ?([wbs?]) ?([1=0+-]?)")
_BYE = re.compile(r"-?[1=0]|[+-]|bye|0 ?[wb-] ?[1=0+-]?")
_BYE_CODES = {"1": "U", "+": "U", "=": "H", "e": ""}  # The word "bye" gives no points.
_COLOURS = {"w": Colour.WHITE, "b": Colour.BLACK, "s": Colour.BLACK}
_DIAGONAL = re.compile(r"[*x× ]*")
_GRID_RESULTS = "1, ½, 0, + or -"
_DETAIL_DATE = re.compile(r"[0-9]{4}/[0-9]{2}/[0-9]{2}")
_UPDATE = re.compile(r"[0-9]{2}\.[0-9]{2}\.[0-9]{4}(?= [0-9]{2}:[0-9]{2})")


def read_crosstable(sheet: Sheet, notes: Sequence[str], faults: Faults) -> Tournament:
    notes = list(notes)
    header = [next(filter(None, line.cells)) for line in sheet.titles]
    titles = [title for title in header if "chess-results" not in title.lower()]
    start, end = _days(titles, notes)
    control, kind = _rate_of_play(titles, notes)

    entries = list(players_in(sheet, notes, faults, Month.of(start) if start else None))
    if not entries:
        raise InputError("the table has no players", "Export it again", sheet.header.place)
    lines = [line for _, line in entries]
    require_values(lines, sheet.layout.rounds)
    results = (_result(line, column) for line in lines for column in sheet.layout.rounds)
    is_grid = not any(map(_SWISS_CELL.fullmatch, results))
    if is_grid and not sheet.layout.may_be_grid:
        raise InputError(
            "the rounds name no opponents", "Write each cell like 12w1 or 7b½", lines[0].place
        )
    read_cells = _grid_cells if is_grid else _swiss_cells
    cells = [read_cells(line, sheet.layout.rounds, faults) for line in lines]
    numbers = numbers_of(sheet, lines, cells)
    for line, number in zip(lines, numbers, strict=True) if is_grid else ():
        _check_crosses(line, number, sheet.layout.rounds, faults)
    rows = [
        PlayerRow(replace(player, number=number), own, line.place)
        for (player, line), number, own in zip(entries, numbers, cells, strict=True)
    ]
    players, games, remarks = reconcile(rows, faults, fillers=True)
    source = sheet.header.place.file
    return Tournament(
        name=titles[0] if titles else name_from(source),
        unnamed=not titles,
        players=players,
        games=games,
        start=start,
        end=end,
        time_control=control,
        stated_type=kind,
        stated_format=EventFormat(PairingSystem.ROUND_ROBIN if is_grid else None),
        header=tuple(("", title) for title in header),
        source=source,
        notes=(*notes, *remarks),
    )


def _result(line: SheetRow, column: int | None) -> str:
    return _HALF.sub("=", re.sub(r"[.,]0\b", "", line.cell(column).lower()))


def _unknown(text: str, line: SheetRow, example: str) -> InputError:
    return InputError(f"{quote(text)} is an unknown result", f"Write it like {example}", line.place)


def _swiss_cells(
    line: SheetRow, columns: Sequence[int | None], faults: Faults
) -> dict[tuple[int, int], Cell]:
    cells = {}
    for round, column in enumerate(columns, 1):
        text = _result(line, column)
        if _BYE.fullmatch(text):
            cells[round, 0] = Cell(None, None, _BYE_CODES.get(text[-1], "Z"))
        elif match := _SWISS_CELL.fullmatch(text):
            cells[round, 0] = Cell(int(match[1]), _COLOURS.get(match[2]), match[3])
        elif text:
            faults.add(_unknown(line.cell(column), line, "12w1, 7b½ or 3w+"))
    return cells


def _grid_cells(
    line: SheetRow, columns: Sequence[int | None], faults: Faults
) -> dict[tuple[int, int], Cell]:
    cells = {}
    for opponent, column in enumerate(columns, 1):
        text = _result(line, column)
        if _DIAGONAL.fullmatch(text):
            continue
        if not re.fullmatch(r"[1=0+\- ]+", text):
            faults.add(_unknown(line.cell(column), line, _GRID_RESULTS))
            continue
        for meeting, result in enumerate(text.replace(" ", ""), 1):
            cells[meeting, opponent] = Cell(opponent, None, result)
    return cells


def _check_crosses(
    line: SheetRow, number: int, columns: Sequence[int | None], faults: Faults
) -> None:
    """Away from the diagonal a cross is some result: a draw in Spain, a forfeit in America."""
    for opponent, column in enumerate(columns, 1):
        if opponent != number and _result(line, column) in ("x", "×"):
            faults.add(_unknown(line.cell(column), line, _GRID_RESULTS))


def _days(titles: list[str], notes: list[str]) -> tuple[dt.date | None, dt.date | None]:
    """The details block writes `Date : 2026/04/11 to 2026/04/13`, in the site's language."""
    for title in titles[1:]:
        days = [dates.readings(day).get("ymd") for day in _DETAIL_DATE.findall(title)]
        if days and all(days):
            return days[0], days[-1]
    if update := _UPDATE.search(" ".join(titles)):
        notes.append(f"The table gives no day of play, only its last update, {update[0]}")
    return None, None


def _rate_of_play(
    titles: list[str], notes: list[str]
) -> tuple[TimeControl | None, RatingType | None]:
    """The details block writes `Time control (Rapid) : 15+10`; only the type is not translated."""
    for title in titles[1:]:
        label, colon, text = title.partition(":")
        kinds = values.types_named(label) if "(" in label else []
        if colon and (kinds or "time control" in label.lower()):
            return time_control.read(text.strip(), notes), kinds[0] if kinds else None
    return None, None
