"""Any file of games. The format is told from the content, not the name."""

import datetime as dt

from arpad.formats import dates, files, sheets
from arpad.formats.columns import TableKind
from arpad.formats.crosstable import read_crosstable
from arpad.formats.fide_list import is_fide_list
from arpad.formats.files import Readable, ReadOptions
from arpad.formats.game_table import read_games
from arpad.formats.pgn import is_pgn, read_pgn
from arpad.formats.trf import is_trf, read_trf
from arpad.model import InputError, Place, Tournament, values


def read(
    path: Readable,
    *,
    encoding: str | None = None,
    date_order: str | None = None,
    date: dt.date | str | None = None,
    by_month: bool = True,
) -> list[Tournament]:
    """The events in a TRF, PGN, CSV, Excel or Parquet file.

    `date_order` is "dmy", "mdy" or "ymd". `date` stands in for dates that cannot be read. Games
    too far apart for one event are taken `by_month`.
    """
    date_order = dates.parse_order(date_order)
    source = str(path)
    with files.opened(path) as file:
        data = files.read_bytes(file, source)
    try:
        return parse(data, source, encoding, ReadOptions(date_order, None, by_month))
    except dates.DateError:
        if date is None:
            raise
        options = ReadOptions(date_order, values.parse_date(date), by_month)
        return parse(data, source, encoding, options)


def parse(data: bytes, source: str, encoding: str | None, options: ReadOptions) -> list[Tournament]:
    if sheets.is_binary_table(data):
        return from_sheets(sheets.from_bytes(data, source), source, options)
    text = files.decode(data, source, encoding)
    try:
        if is_pgn(text.content):
            return read_pgn(text, source, options)
        if is_trf(text.content):
            return [read_trf(text, source, options)]
        if is_fide_list(text.content[:4096]):
            raise _only_players("a rating list", source)
        return from_sheets(sheets.from_text(text, source), source, options)
    except InputError as error:
        # A wrongly guessed encoding may be the real cause.
        raise type(error)(
            error.cause, ". ".join([error.remedy, *text.notes]), error.place
        ) from None


def from_sheets(found: sheets.Sheets, source: str, options: ReadOptions) -> list[Tournament]:
    if not found.sheets:
        raise InputError(
            "no games were found: it is not TRF or PGN, and no row is a table's header",
            "A table of games needs the columns white, black and result",
            Place(source),
        )
    notes = list(found.notes)
    with_games = [sheet for sheet in found.sheets if sheet.layout.kind is not TableKind.PLAYERS]
    if not with_games:
        raise _only_players("a table of players", source)
    if len(with_games) < len(found.sheets):
        notes.append("The workbook also has a table of players. To use it, name it with --list too")
    tournaments = []
    for sheet in with_games:
        if sheet.layout.kind is TableKind.GAMES:
            tournaments += read_games(sheet, notes, options)
        else:
            tournaments.append(read_crosstable(sheet, notes, options))
    return tournaments


class OnlyPlayersError(InputError):
    """A file of players, where one of games was wanted."""


def _only_players(what: str, source: str) -> InputError:
    return OnlyPlayersError(
        f"this is {what}, and holds no games",
        "Give a report or a table of games. This file suits the --list of rate or of book init",
        Place(source),
    )
