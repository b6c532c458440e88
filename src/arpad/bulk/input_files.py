"""Any source of games as batches. The format is told from the content, not the name."""

import io
from collections.abc import Iterator

from arpad.bulk.batches import Batch, batches_of
from arpad.events.reading import read
from arpad.formats import archives, files, pages, reports, sheets
from arpad.formats.archives import HEAD_BYTES, UnpackedFile
from arpad.formats.broadcast import Broadcast
from arpad.formats.columns import TableKind
from arpad.formats.files import Upload
from arpad.formats.pgn import is_pgn
from arpad.formats.start_list import StartList
from arpad.formats.stream import pgn, tables
from arpad.formats.stream.decoding import Decoder
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.rows import Rows
from arpad.formats.trf import is_trf
from arpad.model import Tournament
from arpad.model.errors import Faults


def batches(path: str | Upload, reading: StreamOptions) -> Iterator[Batch]:
    if isinstance(path, Broadcast):
        return batches_of(map(tables.from_tournament, read(path)), reading)
    members = archives.members(path)
    return batches_of((rows for member in members for rows in _rows(member, reading)), reading)


def _rows(member: UnpackedFile, reading: StreamOptions) -> Iterator[Rows]:
    source, head, faults = member.source, member.head, Faults()
    if head.startswith(sheets.PARQUET):
        on_disk = isinstance(member.rest, io.BufferedReader | io.BufferedRandom)
        yield from tables.from_parquet(
            member.rest if on_disk else io.BytesIO(member.whole()), source, reading
        )
        return
    if sheets.is_binary_table(head):
        yield from _of_sheets(
            sheets.from_bytes(member.whole(), source, reading), source, reading, faults
        )
        return
    # This look at the start tells only the format, and whether a character takes two bytes.
    wide = b"\0" in head
    codec = files.encoding_of(head, source, reading.encoding) if wide else "utf-8"
    start = head.decode(codec, "replace").replace("\r", "\n")
    if is_pgn(start):
        yield from pgn.read(member, codec, reading)
        return
    in_rows = b"\n" in head and not (wide or is_trf(start) or pages.is_page(start))
    if len(head) == HEAD_BYTES and in_rows:
        size, decoder = tables.whole_rows(head), Decoder(source, reading.encoding)
        found = sheets.from_text(decoder.decode(head[:size], 1), source, reading, faults)
        faults.raise_any()
        if found.sheets and tables.can_be_streamed(found.sheets[0].layout):
            yield from tables.from_long_csv(member, size, found, decoder, reading)
            return
    text = files.decode(member.whole(), source, reading.encoding)
    if (
        not is_trf(text.content)
        and (found := sheets.from_text(text, source, reading, faults)).sheets
    ):
        yield from _of_sheets(found, source, reading, faults)
    else:
        yield from _of_reports(reports.parse_text(text, source, reading, faults), faults)


def _of_sheets(
    found: sheets.Sheets, source: str, reading: StreamOptions, faults: Faults
) -> list[Rows]:
    """Tables of games are taken as rows, and anything else as `rate` reads it."""
    found = reports.with_unread_games(found, source, reading)
    of_games = [sheet for sheet in found.sheets if sheet.layout.kind is TableKind.GAMES]
    others = [sheet for sheet in found.sheets if sheet.layout.kind is not TableKind.GAMES]
    contents = []
    if not of_games or any(each.layout.kind is not TableKind.PLAYERS for each in others):
        contents = reports.of_sheets(
            found._replace(sheets=others, unread=()), source, reading, faults
        )
    return tables.from_sheets(of_games, found.notes, reading) + _of_reports(contents, faults)


def _of_reports(contents: list[reports.Content | StartList], faults: Faults) -> list[Rows]:
    for start_list in (each for each in contents if isinstance(each, StartList)):
        faults.add(start_list.unwanted)
    faults.raise_any()
    return [tables.from_tournament(t) for t in contents if isinstance(t, Tournament) and t.games]
