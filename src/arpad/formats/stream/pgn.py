"""A PGN stream as rows of the tags that rating needs."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import polars as pl

from arpad.formats import files
from arpad.formats.archives import UnpackedFile
from arpad.formats.game_records import PGN_TAGS, event_name
from arpad.formats.pgn import STARTS_A_GAME
from arpad.formats.stream import pgn_scan
from arpad.formats.stream.decoding import Decoder
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.rows import Rows, ahead
from arpad.formats.traces import OPENING_MOVES
from arpad.model import InputError, Place

CHUNK_BYTES = 16 * files.MB
MAX_GAME_BYTES = 10 * files.MB
_BATCH_BYTES = 30 * files.MB
_BATCH_GAMES = 100_000


def read(member: UnpackedFile, codec: str, options: StreamOptions) -> Iterator[Rows]:
    encoding = options.encoding
    if codec.startswith("utf-16"):
        member, encoding = member.recoded(codec, "utf-8"), "utf-8"
    elif b"\n" not in member.head:
        member = member.recoded("latin-1", "latin-1")
    endings: list[int] = []
    rows, decoder = None, Decoder(member.source, encoding)
    for lines, tags, figures in ahead(_scanned(member, options)):
        if rows:
            yield rows
        rows = _rows(lines, tags, figures, member.source, decoder)
        endings = [*endings, *rows.cells["ending_code"].tail(2)][-2:]
    if rows:
        # Where games end with a result, a last one that does not has been cut.
        has_result = "result" in rows.cells and rows.cells["result"][-1]
        if not endings[-1] and (endings[0] or not has_result):
            raise files.truncated("the last game does not end with a result", rows.place(-1))
        yield rows


def _scanned(
    member: UnpackedFile, options: StreamOptions
) -> Iterator[tuple[bytes, list[str], pl.DataFrame]]:
    """Lines of games, the tags of their columns, and the games' `FIGURES`."""
    wanted = (tags for field, tags in PGN_TAGS.items() if options.ratings or "rating" not in field)
    names = list(dict.fromkeys(["site", *STARTS_A_GAME, *chain(*wanted)]))
    tags, opening = pgn_scan.Tags.of(names), OPENING_MOVES if options.fitting else 0
    # One buffer is filled again and again, with the unfinished game moved to its start.
    data = np.empty(MAX_GAME_BYTES + CHUNK_BYTES, np.uint8)
    out = np.empty(_BATCH_BYTES + 2 * len(data), np.uint8)
    figures = np.empty((_BATCH_GAMES, len(pgn_scan.FIGURES)), np.int64)
    size, games, line, held, last = 0, 0, 1, len(member.head), False
    data[:held] = np.frombuffer(member.head, np.uint8)
    while held or not last:
        if not last and held <= MAX_GAME_BYTES:
            read = member.read_into(data[held : held + CHUNK_BYTES].data)
            held, last = held + read, not read
        written, found, used, line = pgn_scan.scan(
            data[:held], tags, opening, line, last, out[size:], figures[games:]
        )
        if held > MAX_GAME_BYTES and not used:
            cause = f"one game has over {MAX_GAME_BYTES // files.MB} MB"
            raise InputError(cause, "Delete it", Place(member.source, line))
        data[: held - used], held = data[used:held], held - used
        size, games = size + written, games + found
        if size >= _BATCH_BYTES or games == _BATCH_GAMES or (games and last and not held):
            met = [tag for at, tag in sorted(zip(tags.columns, names, strict=False)) if at >= 0]
            # Early lines lack the columns that were met later, so a first line gives the width.
            lines = b"".join([b"0", b"\t" * len(met), b"\n", out[:size].data])
            yield lines, met, pl.DataFrame(figures[:games].T.copy(), pgn_scan.FIGURES, orient="col")
            size = games = 0


def _rows(
    lines: bytes, tags: list[str], figures: pl.DataFrame, source: str, decoder: Decoder
) -> Rows:
    notes: tuple[str, ...] = ()
    if not lines.isascii():
        content, notes = decoder.decode(lines)
        lines = content.encode()
    schema = {"start": pl.UInt8} | dict.fromkeys(tags, pl.String)
    table = pl.read_csv(lines, has_header=False, separator="\t", quote_char=None, schema=schema)
    fields = {
        field: pl.coalesce(*met, pl.lit(""))
        for field, spellings in PGN_TAGS.items()
        if (met := [tag for tag in spellings if tag in tags])
    }
    endings = dict(enumerate(pgn_scan.ENDINGS[:-1]))
    ending = pl.col("ending_code").replace_strict(endings, default="")
    moved = pl.when(pl.col("play") > 0).then(pl.lit("yes")).otherwise(pl.lit("no"))
    cells = (
        table[1:].hstack(figures).select(*pgn_scan.FIGURES, ending=ending, moved=moved, **fields)
    )
    rows = Rows(cells, source, "code", notes)
    if fields.keys().isdisjoint(["broadcast", "chapter"]):
        return rows
    found = rows.distinct("event", "broadcast", "chapter")
    events = pl.Series([event_name(**cells) for cells in found.values])
    return rows._replace(cells=rows.cells.with_columns(event=events.gather(found.codes)))
