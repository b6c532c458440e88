"""Cross-tables as chess-results.com exports them: by round, or as a round robin's grid."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from arpad.formats import stated_points, title_rows
from arpad.formats.columns import labels_of
from arpad.formats.files import HALVES
from arpad.formats.numbering import numbers_of
from arpad.formats.pairings import PlayerRow, reconcile
from arpad.formats.player_table import players_in
from arpad.formats.sheets import Sheet, SheetRow, require_values
from arpad.model import (
    Cell,
    Colour,
    InputError,
    Month,
    PairingSystem,
    Player,
    Scoring,
    Tournament,
    values,
)
from arpad.model.errors import Faults
from arpad.model.messages import warning
from arpad.model.values import quote

_HALF = re.compile(rf"[{HALVES}]|1/2|0?[.,]5")
_SWISS_CELL = re.compile(r"([0-9]{1,5}) ?([wbs?]) ?([1=0+-]?)")
_BYE = re.compile(r"-?[1=0]|[+-]|bye ?[1=0]?|0 ?[wb-] ?[1=0+-]?")
_BYE_CODES = {"1": "U", "+": "U", "=": "H", "e": ""}  # The word "bye" gives no points.
_COLOURS = {"w": Colour.WHITE, "b": Colour.BLACK, "s": Colour.BLACK}
_DIAGONAL = re.compile(r"[*x× ]*")
_POINTS = "pts", "points", "total", "score", "pkt", "punkte", "puntos", "poang", "очки"
_PLACES = "rk", "rank", "pos", "place", "plac", "rg"
_GRID_RESULTS = "1, ½, 0, + or -"
_LACKS_GAMES = warning("The table lacks some of the player's opponents, so the change is not whole")


def read_crosstable(sheet: Sheet, notes: Sequence[str], faults: Faults) -> Tournament:
    event = title_rows.event_above(sheet)
    notes, start = [*notes, *event.notes], event.start
    entries = list(players_in(sheet, notes, faults, Month.of(start) if start else None))
    if not entries:
        raise InputError("the table has no players", "Export it again", sheet.header.place)
    lines = [line for _, line in entries]
    require_values(lines, sheet.layout.rounds)
    results = (result_in(line, column) for line in lines for column in sheet.layout.rounds)
    is_grid = not any(map(_SWISS_CELL.fullmatch, results))
    if is_grid and not sheet.layout.may_be_grid:
        raise InputError(
            "the rounds name no opponents", "Write each cell like 12w1 or 7b½", lines[0].place
        )
    if is_grid and "Bo." in sheet.header.cells:
        cause = "this is a team's table, which names no opponents"
        raise InputError(cause, "Save the card of each player whom you want", sheet.header.place)
    read_cells = _grid_cells if is_grid else _swiss_cells
    cells = [read_cells(line, sheet.layout.rounds, faults) for line in lines]
    numbers = numbers_of(sheet, lines, cells)
    for line, number in zip(lines, numbers, strict=True) if is_grid else ():
        _check_crosses(line, number, sheet.layout.rounds, faults)
    totals = list(map(stated_points.hundredths, _cells(sheet, lines, _POINTS)))
    ranks = _ranks(_cells(sheet, lines, _PLACES), totals)
    rows = [
        PlayerRow(replace(player, number=number), own, line.place, total, rank)
        for (player, line), number, own, total, rank in zip(
            entries, numbers, cells, totals, ranks, strict=True
        )
    ]
    rows = list(map(stated_points.with_byes_scored, rows))
    players, games, remarks, report_rows = reconcile(rows, faults, fillers=True)
    stated = event.stated_format
    cut_off = _against_the_missing(rows)
    if cut_off and len(rows) >= title_rows.PAGE_ROWS:
        note = "The table stops after {} players, so {} of them lack games, and are marked. {}"
        remarks.append(warning(note, len(rows), len(cut_off), title_rows.COMPLETE_LIST))
    return replace(
        event,
        players=players,
        games=games,
        stated_format=stated._replace(system=PairingSystem.ROUND_ROBIN) if is_grid else stated,
        notes=(*notes, *remarks),
        doubts=tuple((player, _LACKS_GAMES) for player in cut_off),
        rows=report_rows,
        problems=tuple(stated_points.problems(rows, Scoring(), may_be_own=True)),
    )


def _cells(sheet: Sheet, lines: Sequence[SheetRow], labels: Container[str]) -> list[str]:
    """Those of the first column that has one of these labels."""
    column = next((at for at, x in enumerate(labels_of(sheet.header.cells)) if x in labels), None)
    return [line.cell(column) for line in lines]


def _ranks(cells: Sequence[str], totals: Sequence[int | None]) -> Iterator[int | None]:
    """A shared rank is written once, and left blank below."""
    rank = None
    for cell, total, above in zip(cells, totals, [None, *totals], strict=False):
        rank = values.whole_number(cell.strip(".=")) or (rank if total == above else None)
        yield rank


def _against_the_missing(rows: Sequence[PlayerRow]) -> list[Player]:
    """Those who played someone past the table's last row."""
    last = max(row.player.number or 0 for row in rows)
    return [
        row.player
        for row in rows
        if any((c.opponent or 0) > last and c.result in ("1", "=", "0") for c in row.cells.values())
    ]


def result_in(line: SheetRow, column: int | None) -> str:
    return _HALF.sub("=", re.sub(r"[.,]0\b", "", line.cell(column).lower()))


def unknown_result(text: str, line: SheetRow, example: str) -> InputError:
    return InputError(f"{quote(text)} is an unknown result", f"Write it like {example}", line.place)


def _swiss_cells(
    line: SheetRow, columns: Sequence[int | None], faults: Faults
) -> dict[tuple[int, int], Cell]:
    cells = {}
    for round, column in enumerate(columns, 1):
        text = result_in(line, column)
        if _BYE.fullmatch(text):
            cells[round, 0] = Cell(None, None, _BYE_CODES.get(text[-1], "Z"))
        elif match := _SWISS_CELL.fullmatch(text):
            cells[round, 0] = Cell(int(match[1]), _COLOURS.get(match[2]), match[3])
        elif text:
            faults.add(unknown_result(line.cell(column), line, "12w1, 7b½ or 3w+"))
    return cells


def _grid_cells(
    line: SheetRow, columns: Sequence[int | None], faults: Faults
) -> dict[tuple[int, int], Cell]:
    cells = {}
    for opponent, column in enumerate(columns, 1):
        text = result_in(line, column)
        if _DIAGONAL.fullmatch(text):
            continue
        if not re.fullmatch(r"[1=0+\- ]+", text):
            faults.add(unknown_result(line.cell(column), line, _GRID_RESULTS))
            continue
        for meeting, result in enumerate(text.replace(" ", ""), 1):
            cells[meeting, opponent] = Cell(opponent, None, result)
    return cells


def _check_crosses(
    line: SheetRow, number: int, columns: Sequence[int | None], faults: Faults
) -> None:
    """Away from the diagonal a cross is some result: a draw in Spain, a forfeit in America."""
    for opponent, column in enumerate(columns, 1):
        if opponent != number and result_in(line, column) in ("x", "×"):
            faults.add(unknown_result(line.cell(column), line, _GRID_RESULTS))
