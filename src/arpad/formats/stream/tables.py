"""Tables of games as rows: CSV and Parquet of any size, frames, and whole tournaments."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import IO

import polars as pl

from arpad.formats import columns, files, marks, sheets, traces, unread_tables
from arpad.formats.archives import UnpackedFile
from arpad.formats.columns import Layout, TableKind
from arpad.formats.game_header import LOG, RESULT_FIELDS
from arpad.formats.game_records import DAY_FIELDS, PACE_FIELDS
from arpad.formats.results import SCORE_TEXTS
from arpad.formats.stream.decoding import Decoder
from arpad.formats.stream.frame_cells import FrameCells
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.rows import BATCH_GAMES, Rows, as_text, first_rows
from arpad.formats.tidying.repeats import FIRST_COLUMN
from arpad.formats.tidying.rewriting import Rewriter, plain_tables
from arpad.formats.workbook_survey import ERRORS
from arpad.model import Game, InputError, Place, Player, Score, Status, TimeControl, Tournament
from arpad.model.errors import Faults
from arpad.model.values import clean

CHUNK_BYTES = 16 * files.MB
_MAX_ROW_BYTES = files.MB

_DETAILS = (
    *("name", "given", "surname", "id", "fide_id", "title", "born", "federation"),
    *("score", "colour"),
)
_USED = {
    *(f"{side}_{field}" for side in ("white", "black") for field in _DETAILS),
    *(*RESULT_FIELDS, "has_white", "uncoloured"),
    *("round", "site", "pool", "variant", "event_date"),
    *(*DAY_FIELDS, *PACE_FIELDS, *marks.FIELDS, *traces.FIELDS),
}
_RATINGS = "white_rating", "black_rating"
_UNPLAYED = {Status.BYE: "bye", Status.FORFEIT: "forfeit", Status.NO_MOVES: "forfeit"}


def _fields_of(layout: Layout, options: StreamOptions) -> dict[str, int]:
    wanted = _USED.union(_RATINGS) if options.ratings else _USED
    used = {field: at for field, at in layout.fields.items() if field in wanted}
    used |= {f"other_{n}": at for n, at in enumerate(layout.unused_columns) if "round" in used}
    return used if layout.remarks is None else used | {"remark": layout.remarks}


def can_be_streamed(layout: Layout) -> bool:
    """A log cannot, since the two accounts of a game may stand anywhere in it."""
    return layout.kind is TableKind.GAMES and layout.pair != LOG


class _Stream:
    """A table that is made plain a batch at a time."""

    def __init__(self, sheet: sheets.Sheet, options: StreamOptions) -> None:
        layout = sheet.layout
        layout.require_single(sheet.header.place)
        self.fields = _fields_of(layout, options)
        if 0 not in self.fields.values() and layout.fields.keys().isdisjoint(DAY_FIELDS):
            self.fields[FIRST_COLUMN] = 0
        # Two fields may share a column, which is then made into text only once.
        self.columns = [pl.nth(at).alias(str(at)) for at in dict.fromkeys(self.fields.values())]
        self._source = sheet.header.place.file
        self._rewriter = Rewriter(layout, sheet.header.cells, sheet.titles)

    def cells(self, frame: pl.DataFrame, first_line: int) -> pl.DataFrame:
        """The fields of a frame of `columns`."""
        named = (pl.col(str(at)).alias(field) for field, at in self.fields.items())
        return as_text(frame, first_line).select(*named, "line")

    def rows(self, frame: pl.DataFrame, notes: Sequence[str]) -> Rows:
        _refuse_errors(Rows(frame, self._source))
        cells = FrameCells(frame, self._source)
        notes = [*notes, *self._rewriter.rewrite(cells)]
        return Rows(cells.frame, self._source, "prose", tuple(notes))


def from_frame(
    frame: pl.DataFrame | pl.LazyFrame, source: str, options: StreamOptions
) -> Iterator[Rows]:
    names = list(map(clean, frame.collect_schema().names()))
    layout = columns.attempted(names, options)
    if layout.kind is not TableKind.GAMES:
        layout = columns.as_games(names, options.columns)
        raise unread_tables.no_games(names, layout, first_rows(frame), Place(source))
    columns.record_use(names, layout, options)
    sheet = sheets.Sheet([], sheets.SheetRow(names, Place(source)), [], layout)
    if not can_be_streamed(layout):
        lines = enumerate(first_rows(frame, None), 2)
        sheet.rows.extend(sheets.SheetRow(cells, Place(source, line)) for line, cells in lines)
        yield from from_sheets([sheet], layout.notes, options)
        return
    stream = _Stream(sheet, options)
    chosen = frame.lazy().select(stream.columns)
    size = chosen.select(pl.len()).collect().item()
    for first in range(0, size, BATCH_GAMES):
        cells = stream.cells(chosen.slice(first, BATCH_GAMES).collect(), first + 2)
        yield stream.rows(cells, layout.notes)


def _refuse_errors(rows: Rows) -> None:
    """A spreadsheet's errors survive its export, and all who have the id #N/A would be one."""
    for column in rows.cells.select(
        pl.col(pl.String).exclude("remark", FIRST_COLUMN, *_RATINGS, "^other_.*$")
    ):
        # Every error starts with "#", and a comparison is the quickest way to rule that out.
        if (column < "$").any() and (wrong := column.is_in(ERRORS)).any():
            row = wrong.arg_true()[0]
            cause = f"the {column.name.replace('_', ' ')} is the error {column[row]}"
            raise InputError(cause, "Put the value there, or empty the cell", rows.place(row))


def from_parquet(file: IO[bytes], source: str, options: StreamOptions) -> Iterator[Rows]:
    file.seek(0)
    try:
        yield from from_frame(pl.scan_parquet(file), source, options)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise files.truncated("it is not a whole Parquet table", Place(source)) from None


def from_sheets(
    tables: Sequence[sheets.Sheet], notes: Sequence[str], options: StreamOptions
) -> list[Rows]:
    """All the tables of games of one file."""
    faults = Faults()
    plain = plain_tables(tables, options, faults, only=_USED)
    faults.raise_any()
    return [
        Rows(
            _frame_of(sheet, _fields_of(sheet.layout, options)),
            sheet.header.place.file,
            "prose",
            (*notes, *own),
        )
        for sheet, _, own in plain
    ]


def _frame_of(sheet: sheets.Sheet, fields: dict[str, int]) -> pl.DataFrame:
    cells = {
        field: pl.Series([row.cell(at) for row in sheet.rows], dtype=pl.String)
        for field, at in fields.items()
    }
    lines = pl.Series([row.place.line for row in sheet.rows], dtype=pl.Int64)
    return pl.DataFrame(cells | {"line": lines})


def whole_rows(data: bytes) -> int:
    """The length up to the last line break that is outside quotation marks."""
    end, quotes = len(data), data.count(b'"')
    while (newline := data.rfind(b"\n", max(0, len(data) - _MAX_ROW_BYTES // 2), end)) >= 0:
        quotes -= data.count(b'"', newline, end)
        if quotes % 2 == 0:
            return newline + 1
        end = newline
    return data.rfind(b"\n") + 1  # A lone quotation mark stands inside some name.


def from_long_csv(
    member: UnpackedFile, read: int, found: sheets.Sheets, decoder: Decoder, options: StreamOptions
) -> Iterator[Rows]:
    """A CSV file whose first `read` bytes gave the table `found`."""
    sheet, source = found.sheets[0], member.source
    stream, width = _Stream(sheet, options), len(sheet.header.cells)
    fields = stream.fields
    sheets.require_game_values(sheet, [at for field, at in fields.items() if field in _USED])
    yield stream.rows(_frame_of(sheet, fields), found.notes)
    telling = next((field for field in RESULT_FIELDS if field in fields), next(iter(fields)))
    line, rest = member.head.count(b"\n", 0, read) + 1, member.head[read:]
    for chunk in chain(member.chunks(CHUNK_BYTES), [b""]):
        data = rest + chunk
        end = whole_rows(data) if chunk else len(data)
        data, rest = data[:end], data[end:]
        if len(rest) > _MAX_ROW_BYTES:
            raise InputError("a row does not end", "Close its quotation mark", Place(source, line))
        if data.strip():
            text = decoder.decode(data, line)
            frame = _parsed(text.content, found.separator, width, source, line)
            if not (chunk or text.content.endswith("\n")):
                *_, (at, last) = sheets.csv_rows(text.content, found.separator, source, line)
                rows = [*sheet.rows, sheets.SheetRow(last, Place(source, at))]
                faults = Faults()
                sheets.drop_broken_rows(sheet._replace(rows=rows), False, faults)
                faults.raise_any()
            cells = stream.cells(frame.select(stream.columns), line)
            if label := sheet.header.cells[fields[telling]]:  # The header may stand again.
                is_header = pl.col(telling) == label
                if telling != "result":  # "Draw" may stand under Draw.
                    others = (pl.col(f) == sheet.header.cells[at] for f, at in fields.items())
                    is_header = pl.all_horizontal(others)
                cells = cells.filter(~is_header)
            yield stream.rows(cells, text.notes)
        line += data.count(b"\n")


def _parsed(content: str, separator: str, width: int, source: str, line: int) -> pl.DataFrame:
    """Polars is quick, but reads only tidy rows as the reader of small files does."""
    schema, edges = {str(column): pl.String for column in range(width)}, f'{separator}\n"'
    if not re.search(f'"(?<=[^{edges}]")[^{edges}]', content):
        data = f"{separator * (width - 1)}\n{content}".encode()  # The first row gives the width.
        with suppress(pl.exceptions.PolarsError):
            return pl.read_csv(data, has_header=False, separator=separator, schema=schema)[1:]
    rows, faults = [], Faults()
    for at, row in sheets.csv_rows(content, separator, source, line):
        if any(map(str.strip, row[width:])):
            faults.add(sheets.too_wide(len(row), width, Place(source, at)))
        rows.append((row + [""] * width)[:width])
    faults.raise_any()
    return pl.DataFrame(rows, schema, orient="row")


def from_tournament(tournament: Tournament) -> Rows:
    control, players = tournament.time_control, tournament.players
    id_field = "id" if any(player.id and not player.fide_id for player in players) else "fide_id"
    bearers = Counter(player.name for player in players)

    def side(colour: str, player: Player | None) -> dict[str, object]:
        if player is None:
            return dict.fromkeys(f"{colour}_{f}" for f in ("name", id_field, "title", "rating"))
        # The report has a line for each namesake, and only an id keeps them apart in a replay.
        stand_in = f"{tournament.name} #{player.number}" if bearers[player.name] > 1 else None
        details = {"name": player.name, id_field: player.id or stand_in, "title": player.title}
        details["rating"] = player.rating
        return {f"{colour}_{field}": value for field, value in details.items()}

    rows = [
        {
            **side("white", game.white),
            **side("black", game.black),
            "result": _result(game),
            "uncoloured": None if game.colours_known else "yes",
            "moved": "yes",
            "event": "" if tournament.unnamed else tournament.name,
            "round": game.round,
            "game": None if game.round else number,
            "date": tournament.day_of(game) or tournament.start,
            "site": tournament.site,
            "time_control": control and _coded(control),
            "type": None if control else tournament.stated_type,
        }
        for number, game in enumerate(tournament.games, 1)
    ]
    cells = pl.DataFrame([{f: str(value or "") for f, value in row.items()} for row in rows])
    lines = pl.Series([game.place and game.place.line for game in tournament.games], dtype=pl.Int64)
    return Rows(
        cells.with_columns(line=lines.fill_null(0)),
        tournament.source or tournament.name,
        "server",
        tournament.notes,
    )


def _coded(control: TimeControl) -> str:
    """Only TRF's own code can give unequal clocks."""
    return str(control.seconds) if control.equal_clocks else control.text


def _result(game: Game) -> str:
    white, black = game.scores
    if game.status is Status.UNNAMED:
        return SCORE_TEXTS[white or Score.LOSS]
    if game.status is Status.PLAYED and white is not None and black is not None:
        return f"{SCORE_TEXTS[white]}-{SCORE_TEXTS[black]}"
    return _UNPLAYED.get(game.status, "*")
