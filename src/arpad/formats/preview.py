"""The first rows of a file's tables as they are understood, even if the file would be refused."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from arpad.formats import archives, dates, files, game_records, results, sheets, unread_tables
from arpad.formats.column_map import IGNORE, Columns, role_of, unique_labels
from arpad.formats.columns import Layout, TableKind
from arpad.formats.fide_list import is_fide_list
from arpad.formats.files import Readable, ReadOptions
from arpad.formats.game_header import COLOURS, SIDES
from arpad.formats.pgn import is_pgn
from arpad.formats.sheets import Sheet
from arpad.formats.tidying.rewriting import plain_tables
from arpad.formats.trf import is_trf
from arpad.model import InputError
from arpad.model.errors import Faults

ROWS = 5
_ROWS_READ = 1000
"""Later rows may settle how the first are read, as 14/03 settles 03/04."""
_TEXT_READ = 300_000
_KINDS = {TableKind.GAMES: "games", TableKind.PLAYERS: "players", TableKind.UNKNOWN: None}


@dataclass(frozen=True)
class PreviewColumn:
    """One column of a table, as it stands in the file."""

    label: str
    """As `columns` would name it."""
    role: str | None
    """What it is taken to hold, such as "white" or "result". None if it is not used."""
    given: bool
    """The role is the user's choice, and not taken from the label."""
    cells: tuple[str, ...]


@dataclass(frozen=True)
class PreviewGame:
    """One row of a table of games, as it is understood."""

    line: int | None
    date: str
    players: tuple[str, str]
    """White first, if `colours_known`."""
    ratings: tuple[str, str]
    result: str | None
    """Such as 1-0. None if it is not understood."""
    colours_known: bool


@dataclass(frozen=True)
class TablePreview:
    """The start of a table of games or players."""

    source: str
    holds: str | None
    """Either "games" or "players". None if a column is missing."""
    sides: tuple[str, str]
    """The roles of a game's two players, such as "home" and "away"."""
    columns: tuple[PreviewColumn, ...]
    games: tuple[PreviewGame, ...]
    is_plain: bool
    """Every label was known, and nothing had to be assumed."""


def preview_tables(
    path: Readable,
    *,
    encoding: str | None = None,
    date_order: str | None = None,
    columns: Columns | None = None,
) -> list[TablePreview]:
    """How a file's tables of games and players are read. Other files and cross-tables give none."""
    order = dates.parse_order(date_order)
    return previews_of(path, replace(ReadOptions.of(encoding, columns), date_order=order))


def previews_of(path: Readable, options: ReadOptions) -> list[TablePreview]:
    """It raises only for a file that cannot be opened or decoded."""
    found = []
    for member in archives.members(path):
        read = _sheets(member.whole(), member.source, options)
        read = unread_tables.without_false_lists(read, options)
        tables = [sheet for sheet in read.sheets if sheet.layout.kind in _KINDS]
        tables += (s for s in read.unread if not tables or unread_tables.looks_like_games(s))
        found += [_preview(sheet, options) for sheet in tables if not read.from_page]
    return found


def _sheets(data: bytes, source: str, options: ReadOptions) -> sheets.Sheets:
    if sheets.is_binary_table(data):
        return sheets.from_bytes(data, source, options)
    content = files.decode(data, source, options.encoding).content
    if is_pgn(content) or is_trf(content) or is_fide_list(content[:4096]):
        return sheets.Sheets([], ())
    if len(content) > _TEXT_READ:
        content = content[: content.rfind("\n", 0, _TEXT_READ) + 1]
    return sheets.from_text(files.Text(content, ()), source, options, Faults())


def _preview(sheet: Sheet, options: ReadOptions) -> TablePreview:
    layout, roles = sheet.layout, _roles(sheet.layout)
    columns = tuple(
        PreviewColumn(
            label,
            roles.get(at),
            at in layout.given,
            tuple(row.cell(at) for row in sheet.rows[:ROWS]),
        )
        for at, label in enumerate(unique_labels(sheet.header.cells))
        if sheet.header.cells[at] or any(row.cell(at) for row in sheet.rows[:_ROWS_READ])
    )
    games: list[PreviewGame] = []
    notes, faults = layout.notes, Faults()
    if layout.kind is TableKind.GAMES:
        with suppress(InputError):  # The file's refusal says what is wrong.
            start = sheet._replace(rows=sheet.rows[:_ROWS_READ])
            for table in plain_tables([start], options, faults, only=()):
                games, notes = list(_games(table.sheet, options)), [*notes, *table.notes]
    holds = _KINDS[layout.kind]
    is_plain = bool(holds) and layout.pair == COLOURS and not (notes or faults or layout.given)
    return TablePreview(
        sheet.header.place.file, holds, layout.pair, columns, tuple(games), is_plain
    )


def _roles(layout: Layout) -> dict[int, str | None]:
    roles: dict[int, str | None] = {}
    for field, at in layout.fields.items():
        prefix, _, detail = field.partition("_")
        if prefix in SIDES:
            # One column of K serves both sides.
            roles[at] = detail if at in roles else role_of(detail, layout.pair[SIDES.index(prefix)])
        else:
            roles[at] = "white" if field == "has_white" else role_of(field)
    if layout.remarks is not None:
        roles[layout.remarks] = role_of("remark")
    return roles | {at: None if e.role == IGNORE else e.role for at, e in layout.given.items()}


def _games(sheet: Sheet, options: ReadOptions) -> Iterator[PreviewGame]:
    at = sheet.layout.fields
    day = next((at[field] for field in game_records.DAY_FIELDS if field in at), None)
    days = {}
    with suppress(InputError):  # The dates are then shown as they are written.
        days = dates.settle({row.cell(day): row.place for row in sheet.rows}, options.date_order)
    rows = (row for row in sheet.rows if row.cell(at["white_name"]) and row.cell(at["black_name"]))
    for row in islice(rows, ROWS):
        outcome = results.outcome_of(row.cell(at["result"]))
        yield PreviewGame(
            line=row.place.line,
            date=str(days.get(row.cell(day), row.cell(day))),
            players=(row.cell(at["white_name"]), row.cell(at["black_name"])),
            ratings=(row.cell(at.get("white_rating")), row.cell(at.get("black_rating"))),
            result=outcome and results.text_of(outcome),
            colours_known=not row.cell(at.get("uncoloured")),
        )
