"""A PGN stream as rows of the tags that rating needs."""

import codecs
from collections.abc import Iterator
from itertools import chain

import numpy as np
import polars as pl

from arpad.formats import files
from arpad.formats.stream import pgn_scan
from arpad.formats.stream.archives import Member
from arpad.formats.stream.rows import BATCH_GAMES, Rows
from arpad.model import InputError, Place

CHUNK_BYTES = 4 * files.MB
MAX_GAME_BYTES = 10 * files.MB
_BATCH_BYTES = 150 * BATCH_GAMES

_TAGS = {
    **{
        side + tag: f"{side}_{field}"
        for side in ("white", "black")
        for tag, field in (("", "name"), ("fideid", "id"), ("title", "title"))
    },
    **{
        tag: tag for tag in ("result", "event", "site", "date", "utcdate", "variant", "termination")
    },
    "utctime": "clock",
    "timecontrol": "time_control",
    "eventtype": "event_type",
}
_SCHEMA = {**dict.fromkeys(_TAGS.values(), pl.String), "ending": pl.UInt8, "line": pl.Int64}


def read(member: Member, codec: str, encoding: str | None) -> Iterator[Rows]:
    chunks: Iterator[bytes] = chain([member.head], member.chunks(CHUNK_BYTES))
    if codec.startswith("utf-16"):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, codec, "replace"))
        encoding = "utf-8"
    if b"\n" not in member.head:
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    endings: list[int] = []
    rows = None
    for lines in _scanned(chunks, member.source):
        if rows:
            yield rows
        rows = _rows(lines, member.source, encoding)
        endings = [*endings, *rows.cells["ending"].tail(2)][-2:]
    if rows:
        # Where games end with a result, a last one that does not has been cut.
        if not endings[-1] and (endings[0] or not rows.cells["result"][-1]):
            raise files.truncated("the last game does not end with a result", rows.place(-1))
        yield rows


def _scanned(chunks: Iterator[bytes], source: str) -> Iterator[bytes]:
    codes = np.array([pgn_scan.name_code(np.frombuffer(tag.encode(), np.uint8)) for tag in _TAGS])
    out = np.empty(_BATCH_BYTES + 2 * (MAX_GAME_BYTES + CHUNK_BYTES), np.uint8)
    size, line, rest = 0, 1, b""
    for chunk in chain(filter(None, chunks), [b""]):
        rest += chunk
        while rest:
            data = np.frombuffer(rest, np.uint8)
            written, used, line, malformed = pgn_scan.scan(data, codes, line, not chunk, out[size:])
            size, rest = size + written, rest[used:]
            if malformed:
                remedy = 'Write it like [White "Name"], or export the file again'
                raise InputError(
                    "a tag is malformed, or the file is truncated", remedy, Place(source, line)
                )
            if size < _BATCH_BYTES:
                break
            yield out[:size].tobytes()
            size = 0
        if len(rest) > MAX_GAME_BYTES:
            limit = f"{MAX_GAME_BYTES // files.MB} MB"
            raise InputError(f"one game has over {limit}", "Delete it", Place(source, line))
    if size:
        yield out[:size].tobytes()


def _rows(lines: bytes, source: str, encoding: str | None) -> Rows:
    text = files.decode(lines, source, encoding)
    cells = pl.read_csv(
        text.content.encode(), has_header=False, separator="\t", quote_char=None, schema=_SCHEMA
    ).with_columns(pl.col(pl.String).fill_null("").str.strip_chars().replace("?", ""))
    ending = pl.col("ending").replace_strict(dict(enumerate(pgn_scan.ENDINGS[:5])), default="")
    # The clock is UTC, and so goes with that date.
    utc = pl.col("utcdate").str.contains(r"^[0-9.\-/]+$")
    cells = cells.with_columns(
        last_word=ending,
        result=pl.when(pl.col("result") == "").then(ending).otherwise("result"),
        date=pl.when(utc).then("utcdate").otherwise("date"),
    )
    return Rows(cells, source, "code", text.notes)
