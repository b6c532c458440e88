"""Any source of games as batches. The format is told from the content, not the name."""

import io
from collections.abc import Iterator

from arpad.bulk.batches import Batch, StreamOptions, batches_of
from arpad.formats import archives, files, reports, sheets
from arpad.formats.archives import HEAD_BYTES, UnpackedFile
from arpad.formats.columns import TableKind
from arpad.formats.files import ReadOptions
from arpad.formats.pgn import is_pgn
from arpad.formats.stream import tables
from arpad.formats.stream.rows import Rows
from arpad.formats.trf import is_trf
from arpad.model import Tournament
from arpad.model.errors import Faults


def batches(path: str, reading: StreamOptions) -> Iterator[Batch]:
    members = archives.members(path)
    return batches_of((rows for member in members for rows in _rows(member, reading)), reading)


def _rows(member: UnpackedFile, reading: StreamOptions) -> Iterator[Rows]:
    source, head, encoding = member.source, member.head, reading.encoding
    faults = Faults()
    if head.startswith(sheets.PARQUET):
        on_disk = isinstance(member.rest, io.BufferedReader | io.BufferedRandom)
        yield from tables.from_parquet(
            member.rest if on_disk else io.BytesIO(member.whole()), source
        )
        return
    if not sheets.is_binary_table(head):
        codec = files.encoding_of(head, source, encoding)
        start = head.decode(codec, "replace").replace("\r", "\n")
        if is_pgn(start):
            from arpad.formats.stream import pgn  # It alone needs the compiler.

            yield from pgn.read(member, codec, encoding)
            return
        if (
            len(head) == HEAD_BYTES
            and b"\n" in head
            and not (codec.startswith("utf-16") or is_trf(start))
        ):
            read = tables.whole_rows(head)
            found = sheets.from_text(files.decode(head[:read], source, encoding), source, faults)
            faults.raise_any()
            if found.sheets and found.sheets[0].layout.kind is TableKind.GAMES:
                yield tables.from_sheet(found.sheets[0], found.notes)
                yield from tables.after_the_head(member, read, found, encoding)
                return
    yield from _at_once(member.whole(), source, reading)


def _at_once(data: bytes, source: str, reading: StreamOptions) -> list[Rows]:
    """A small file. Its tables of games are taken as rows, and anything else as `rate` reads it."""
    faults, found = Faults(), sheets.Sheets([], ())
    if sheets.is_binary_table(data):
        found = sheets.from_bytes(data, source)
    elif not is_trf((text := files.decode(data, source, reading.encoding)).content):
        found = sheets.from_text(text, source, faults)
    of_games = [sheet for sheet in found.sheets if sheet.layout.kind is TableKind.GAMES]
    rows = [tables.from_sheet(sheet, found.notes) for sheet in of_games]
    if not of_games or any(each.layout.kind is TableKind.CROSS_TABLE for each in found.sheets):
        options = ReadOptions(reading.encoding, reading.date_order)
        # The tables of games are already taken, and their odd rows are no faults here.
        whole = found._replace(sheets=[each for each in found.sheets if each not in of_games])
        contents = (
            reports.of_sheets(whole, source, options, faults)
            if whole.sheets
            else reports.parse(data, source, options, faults)
        )
        rows += (
            tables.from_tournament(t) for t in contents if isinstance(t, Tournament) and t.games
        )
    faults.raise_any()
    return rows
