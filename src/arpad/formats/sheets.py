"""CSV, workbooks, Parquet and web pages as grids of clean text."""

import csv
import datetime as dt
import io
import json
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import groupby, islice, starmap
from typing import NamedTuple

from arpad.formats import columns, files, grades, pages, pasted, results, us_crosstable
from arpad.formats.columns import TableKind
from arpad.formats.files import MB, NO_OPTIONS, ReadOptions, Text, too_large, truncated
from arpad.formats.workbook_survey import ERRORS, UNCOMPUTED, cell_name
from arpad.model import InputError, Place
from arpad.model.errors import Faults
from arpad.model.messages import Message, warning
from arpad.model.values import clean

ZIP, _OLD_EXCEL, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
GUARDED = ("'=", "'+", "'-", "'@")
"""In CSV, an apostrophe keeps a spreadsheet from running a text as a formula."""
_ROWS_ABOVE_HEADER = 50
_NAMES = "white_name", "black_name"


class SheetRow(NamedTuple):
    cells: list[str]
    place: Place

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Sheet(NamedTuple):
    """A table with a recognised header. Empty rows are gone."""

    titles: list[SheetRow]
    header: SheetRow
    rows: list[SheetRow]
    layout: columns.Layout
    name: str = ""
    """In its workbook."""


class Sheets(NamedTuple):
    sheets: list[Sheet]
    notes: tuple[str, ...]
    separator: str = ""
    from_page: bool = False
    unread: Sequence[Sheet] = ()
    """What looks like a table, but has no header that is understood."""


def is_binary_table(data: bytes) -> bool:
    return data.startswith((ZIP, _OLD_EXCEL, PARQUET))


def from_bytes(data: bytes, source: str, options: ReadOptions = NO_OPTIONS) -> Sheets:
    from arpad.formats import workbooks

    if data.startswith(PARQUET):
        grids = {"": list(enumerate(_parquet(data, source), 1))}
    else:
        grids = {clean(name): grid for name, grid in workbooks.grids(data, source).items()}
    sheets, unread, notes = [], [], list[str]()
    for name, grid in grids.items():
        lines = _lines(grid, f"{source} [{name}]" if len(grids) > 1 else source)
        if sheet := _sheet(lines, options):
            sheets.append(sheet._replace(name=name))
            where = f" (on the sheet {name!r})" if len(grids) > 1 else ""
            notes += (Message("{}{}", note, where) for note in sheet.layout.notes)
            continue
        if sheet := _unread(lines, options):
            unread.append(sheet._replace(name=name))
        notes.append(unreadable_note(name))
    return Sheets(sheets, tuple(notes), unread=unread)


def unreadable_note(name: str) -> str:
    return warning("The sheet {} holds no table that could be read", repr(name))


def from_text(text: Text, source: str, options: ReadOptions, faults: Faults) -> Sheets:
    """A web page, or CSV. The separator is the one that makes a header of some early row."""
    if pages.is_page(text.content):
        return _from_page(text, source, options)
    if pasted.is_whole_page(text.content):
        sheet = _of_rows(
            pasted.without_menus(csv_rows(text.content, "\t", source)), "\t", source, options
        )
        notes = (*text.notes, *(sheet.layout.notes if sheet else ()))
        return Sheets([sheet] if sheet else [], notes, "\t", from_page=True)
    head = text.content[:100_000].split("\n")[:_ROWS_ABOVE_HEADER]
    unread: list[Sheet] = []
    for separator in ",;\t|":
        rows = csv.reader(head, delimiter=separator, skipinitialspace=True)
        if not _sheet(lines := _lines(enumerate(rows, 1), source), options):
            unread += filter(None, [_unread(lines, options)])
        else:
            sheet = _of_rows(csv_rows(text.content, separator, source), separator, source, options)
            if sheet:
                drop_broken_rows(sheet, text.content.endswith("\n"), faults)
                return Sheets([sheet], (*text.notes, *sheet.layout.notes), separator)
    unread.sort(key=lambda sheet: len(sheet.header.cells))
    return Sheets([], (), unread=unread[-1:])


def _of_rows(
    rows: Iterable[pasted.Line], separator: str, source: str, options: ReadOptions
) -> Sheet | None:
    if separator == "\t":
        rows = pasted.in_whole_rows(rows, _ROWS_ABOVE_HEADER)
    return _sheet(_lines(rows, source), options)


def _from_page(text: Text, source: str, options: ReadOptions) -> Sheets:
    """Each table with a header, under the headings and the labelled values that precede it."""
    found: list[Sheet] = []
    above: list[SheetRow] = []
    named = False
    rows = pages.rows_of(text.content, source)
    for (table, heading), group in groupby(rows, lambda row: (row.table, row.heading)):
        lines = _lines(((row.line, row.cells) for row in group), source)
        if lines and heading in ("h1", "h2") and not (named or found):
            above, named = [], True  # Menus and notices come before the event's name.
        sheet = _sheet(lines, options) if table else None
        if sheet is None or (_is_bare(sheet.layout) and len(sheet.header.cells) <= 2):
            above += [line for line in lines if heading or len(line.cells) == 2]
            continue
        titles, above = [*above, *sheet.titles], []
        last = found[-1] if found else None
        if last and last.header.cells == sheet.header.cells and "white_name" in last.layout.fields:
            last.rows.extend([*titles, *sheet.rows])  # Each round has a table of its own.
        else:
            shared = found[0].titles[:1] if found else []
            found.append(sheet._replace(titles=[*shared, *titles]))
    notes = (note for sheet in found for note in sheet.layout.notes)
    return Sheets(found, (*text.notes, *notes), from_page=True)


def from_json(text: Text, source: str, options: ReadOptions) -> Sheets:
    """The players in the JSON that Arpad's commands write."""
    try:
        rows = json.loads(text.content)["players"]
        header = [name for name, cell in rows[0].items() if not isinstance(cell, list | dict)]
        grid = [header, *([row.get(name) for name in header] for row in rows)]
        sheet = _sheet(_lines(enumerate(grid), source), options)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise truncated("it is not a whole list of players", Place(source)) from None
    return Sheets([sheet] if sheet else [], text.notes)


def csv_rows(
    content: str, separator: str, source: str, first_line: int = 1
) -> Iterable[tuple[int, list[str]]]:
    if content.count(separator) > files.MAX_CELLS:
        raise too_large(source, f"{files.MAX_CELLS:,} cells")
    rows = csv.reader(io.StringIO(content), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in rows:
            # An open quote swallows the rows after it.
            swallowed = rows.line_num > line and any(
                "\n" in cell and cell.count(separator) >= max(2, len(row) - 1) for cell in row
            )
            if swallowed:
                raise csv.Error
            yield line + first_line - 1, row
            line = rows.line_num + 1
    except csv.Error:
        raise InputError(
            "a quotation mark is not closed",
            "Close it, or remove it",
            Place(source, line + first_line - 1),
        ) from None


def too_wide(cells: int, width: int, place: Place) -> InputError:
    remedy = 'Put quotes around values that hold the separator, as in "Smith, John"'
    return InputError(f"the row has {cells} cells and the header {width}", remedy, place)


def drop_broken_rows(sheet: Sheet, ends_in_newline: bool, faults: Faults) -> None:
    """Turn the rows that are too wide, and a last row that is cut short, into faults."""
    width = len(sheet.header.cells)
    if wide := [row for row in sheet.rows if any(row.cells[width:])]:
        for row in wide:
            faults.add(too_wide(len(row.cells), width, row.place))
        sheet.rows[:] = [row for row in sheet.rows if not any(row.cells[width:])]
    if ends_in_newline or not sheet.rows:
        return
    *others, last = sheet.rows
    short_row = len(last.cells) < min((len(row.cells) for row in others), default=width)
    # A cut "1/2-1/2" or "1850" would still read as a value.
    end, column = last.cells[-1], {row.cell(width - 1) for row in others} - {""}
    shortest = min(map(len, column), default=0)
    short_value = end.isdigit() and end != "0" and len(end) < shortest and shortest >= 3
    if short_row or (short_value and len(end) <= 3):
        cause = "the last row stops short, so the file may be truncated"
        remedy = "Export it again or, if it is whole, end it with a line break"
        faults.add(InputError(cause, remedy, sheet.rows.pop().place))


def require_values(
    rows: Iterable[SheetRow],
    used: Collection[int | None],
    counts: Callable[[SheetRow], bool] = lambda row: True,
) -> None:
    """Refuse a spreadsheet's errors in the columns that are used, in the rows that count."""
    faults = Faults()
    for row in filter(counts, (row for row in rows if not ERRORS.isdisjoint(row.cells))):
        for column, cell in enumerate(row.cells):
            if cell in ERRORS and column in used:
                name = cell_name(row.place.line or 0, column + 1)
                if cell == UNCOMPUTED:
                    cause = f"the formula in cell {name} has not been computed"
                    remedy = "Open the workbook in a spreadsheet program, and save it again"
                else:
                    cause = f"cell {name} holds the error {cell}"
                    remedy = "Put the value there or, if there is none, empty the cell"
                faults.add(InputError(cause, remedy, row.place))
    faults.raise_any()


def require_game_values(sheet: Sheet, used: Collection[int]) -> None:
    """The same for a table of games. Rows that only wait for their players may hold errors."""
    names = [at for field, at in sheet.layout.fields.items() if field.endswith(("name", "_id"))]
    names = [at for at in names if at in map(sheet.layout.fields.get, _NAMES)] or names
    require_values(sheet.rows, used, lambda row: any(map(row.cell, names)))


def _lines(rows: Iterable[tuple[int, Sequence[object]]], source: str) -> list[SheetRow]:
    # Most cells repeat, and are cleaned and kept once. `typed` keeps 1 apart from True.
    text = lru_cache(maxsize=1 << 16, typed=True)(_text)
    lines = (SheetRow(list(map(text, row)), Place(source, number)) for number, row in rows)
    # Rules and fences come along when a table is copied from Markdown.
    return [line for line in lines if "".join(line.cells).strip("-:`")]


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith(GUARDED) else cell


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return unguarded(clean(cell))
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, dt.datetime):
        moment = cell.astimezone(dt.UTC) if cell.tzinfo else cell
        return f"{moment.date()} {_text(moment.time())}".removesuffix(" 00:00")
    if isinstance(cell, dt.time):  # With seconds, it would pass for a time stamp.
        return cell.isoformat("auto" if cell.second or cell.microsecond else "minutes")
    return "" if cell is None else str(cell)


def _sheet(lines: list[SheetRow], options: ReadOptions) -> Sheet | None:
    """The table under the first header."""
    for at, line in enumerate(lines[:_ROWS_ABOVE_HEADER]):
        if us_crosstable.is_header(line.cells):
            lines = [*lines[:at], *starmap(SheetRow, us_crosstable.in_single_rows(lines[at:]))]
            break
    lines = _with_a_header(lines, options)
    if not (found := _first_header(lines[:_ROWS_ABOVE_HEADER], options)):
        for line in lines[:_ROWS_ABOVE_HEADER] if options.columns else ():
            if (layout := columns.attempted(line.cells, options)).given:  # As when all is ignored.
                columns.record_use(line.cells, layout, options)
        return None
    index, layout = found
    header = lines[index].cells
    columns.record_use(header, layout, options)
    rows = [row for row in lines[index + 1 :] if row.cells != header]
    layout = grades.checked(layout, header, lambda at: (row.cell(at) for row in rows))
    for at in grades.grade_columns(layout, header).values():
        for row in (row for row in rows if row.cell(at)):
            row.cells[at] = grades.without_category(row.cells[at])
    return Sheet(lines[:index], lines[index], rows, layout)


def _first_header(lines: list[SheetRow], options: ReadOptions) -> tuple[int, columns.Layout] | None:
    """A row with "name" and nothing else known comes last."""
    layouts = (columns.layout_of(line.cells, options) for line in lines)
    bare = None
    for index, layout in enumerate(layouts):
        if layout and _is_bare(layout):
            bare = bare or (index, layout)
        elif layout:
            # A log may have "Player, Ann, Rating, 1800" just above it.
            below = islice(layouts, 3 if layout.kind is TableKind.PLAYERS else 0)
            games = (
                (n, e) for n, e in enumerate(below, index + 1) if e and e.kind is TableKind.GAMES
            )
            return next(games, (index, layout))
    return bare


def _with_a_header(lines: list[SheetRow], options: ReadOptions) -> list[SheetRow]:
    """A table that begins with a game gets a header without labels, for `columns` to number."""
    mappings = filter(None, (options.columns, *options.remembered))
    by_number = any(entry.label.startswith("#") for each in mappings for entry in each.entries)
    header = _likely_header(lines) if by_number else None
    if header is None or not _is_a_game(lines[header]):
        return lines
    blank = SheetRow([""] * max(len(line.cells) for line in lines), lines[header].place)
    return [*lines[:header], blank, *lines[header:]]


def _is_a_game(line: SheetRow) -> bool:
    return any(results.gives_both_scores(cell) and results.is_result(cell) for cell in line.cells)


def _likely_header(lines: list[SheetRow]) -> int | None:
    """The first row that is nearly as full as any. Titles have fewer cells."""
    sizes = [len(line.cells) - line.cells.count("") for line in lines[:_ROWS_ABOVE_HEADER]]
    enough = max(2, 0.7 * max(sizes, default=0))
    return next((at for at, size in enumerate(sizes) if size >= enough), None)


def _unread(lines: list[SheetRow], options: ReadOptions) -> Sheet | None:
    """The table under the row that is most like a header, for a message or a preview to show."""
    if (at := _likely_header(lines)) is None:
        return None
    header, rows = lines[at], lines[at + 1 :]
    if _is_a_game(header):
        header, rows = SheetRow([""] * len(header.cells), header.place), lines[at:]
    layout = columns.as_games(header.cells, options.columns)
    return Sheet(lines[:at], header, rows, layout) if rows else None


def _is_bare(layout: columns.Layout) -> bool:
    return set(layout.fields) <= {"name", "title"} and not (layout.rounds or layout.given)


def _parquet(data: bytes, source: str) -> Sequence[Sequence[object]]:
    import polars as pl

    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        if scan.select(pl.len()).collect().item() * len(scan.collect_schema()) > files.MAX_CELLS:
            raise too_large(source, f"{files.MAX_CELLS:,} cells")
        scan = scan.drop(name for name, kind in scan.collect_schema().items() if kind.is_nested())
        sizes = scan.select(
            pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String).str.len_bytes(),
            pl.col(pl.Binary).bin.size(),
        )
        sizes = sizes.select(pl.all().cast(pl.Int64).sum())
        if sum(map(sum, sizes.collect(engine="streaming").rows())) > files.MAX_UNPACKED_BYTES:
            raise too_large(source, f"{files.MAX_UNPACKED_BYTES // MB} MB when unpacked")
        table = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise files.damaged("Parquet table", source) from None
    return [table.columns, *table.iter_rows()]
