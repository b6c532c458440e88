"""Excel and OpenDocument workbooks as rows of values. Their size is judged before they load."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from arpad.formats import files
from arpad.formats.files import MAX_REPORT_BYTES, MB, too_large
from arpad.formats.workbook_survey import OTHER_ERROR, SheetSurvey, Survey, cell_name, survey
from arpad.model import InputError, Place
from arpad.model.values import quote

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

Grid = list[tuple[int, Sequence[object]]]
"""The rows that are not empty, each with its number."""

_SPARSE_CELLS = 4_000_000
"""A sheet that spans more cells than this must have a tenth of them filled."""


def grids(data: bytes, source: str) -> dict[str, Grid]:
    """Each sheet that is not empty. An error cell holds its text, such as `#N/A`."""
    try:
        read = _zipped if data.startswith(b"PK") else _old_excel
        return {name: grid for name, grid in read(data, source) if grid}
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # The reader's panics on damaged files are not `Exception`s.
        raise files.damaged("workbook", source) from None


def _require_room(source: str, found: Survey) -> None:
    if found.text_bytes > MAX_REPORT_BYTES:
        raise too_large(source, f"{MAX_REPORT_BYTES // MB} MB of text")
    if sum(sheet.filled for sheet in found.sheets.values()) > files.MAX_CELLS:
        raise too_large(source, f"{files.MAX_CELLS:,} cells")


def _require_compact(source: str, sheets: dict[str, SheetSurvey]) -> None:
    spans = {name: sheet.rows * sheet.columns for name, sheet in sheets.items()}
    span, filled = sum(spans.values()), sum(sheet.filled for sheet in sheets.values())
    if span > max(_SPARSE_CELLS, 10 * filled):
        name = max(spans, key=spans.__getitem__)
        corner = cell_name(sheets[name].rows, sheets[name].columns)
        cause = f"the sheet {quote(name)} reaches as far as {corner}, and is nearly all empty"
        raise InputError(cause, "Delete the stray cells, or save the table as CSV", Place(source))
    if span > files.MAX_CELLS:
        raise too_large(source, f"{files.MAX_CELLS:,} cells")


def _zipped(data: bytes, source: str) -> Iterator[tuple[str, Grid]]:
    from python_calamine import CalamineWorkbook

    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > files.MAX_UNPACKED_BYTES:
        raise too_large(source, f"{files.MAX_UNPACKED_BYTES // MB} MB when unpacked")
    if "xl/workbook.bin" in archive.namelist():
        raise InputError("this is a binary workbook (.xlsb)", "Save it as .xlsx", Place(source))
    sheets = survey(archive, partial(_require_room, source)).sheets
    _require_compact(source, sheets)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name, found in sheets.items():
        if found.rows:
            yield name, _grid(workbook.get_sheet_by_name(name), found)


def _grid(sheet: "CalamineSheet", found: SheetSurvey) -> Grid:
    rows: dict[int, list[object]] = {}
    if sheet.start:
        # The rows come from the first on, but without the empty columns to their left.
        margin: list[object] = [""] * sheet.start[1]
        shared: dict[str, str] = {}
        for number, row in enumerate(sheet.iter_rows(), 1):
            if row.count("") < len(row):
                rows[number] = margin + [
                    shared.setdefault(cell, cell) if type(cell) is str else cell for cell in row
                ]
    for number, errors in found.errors.items():
        cells = rows.setdefault(number, [])
        cells += [""] * (found.columns - len(cells))
        for column, error in errors.items():
            cells[column - 1] = error
    return sorted(rows.items())


def _old_excel(data: bytes, source: str) -> Iterator[tuple[str, Grid]]:
    """An `.xls` file. Its library keeps only the cells that are there, and tells the errors."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), ragged_rows=True, ignore_workbook_corruption=True
    )

    def value(kind: int, cell: Any) -> object:
        if kind == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell, OTHER_ERROR)
        if kind == xlrd.XL_CELL_DATE and 0 <= cell < 2_900_000:
            moment = xlrd.xldate_as_datetime(cell, book.datemode)
            return moment if cell >= 1 else moment.time()
        return bool(cell) if kind == xlrd.XL_CELL_BOOLEAN else cell

    for sheet in book.sheets():
        rows = (
            list(map(value, sheet.row_types(n), sheet.row_values(n))) for n in range(sheet.nrows)
        )
        yield sheet.name, [(number, row) for number, row in enumerate(rows, 1) if row]
