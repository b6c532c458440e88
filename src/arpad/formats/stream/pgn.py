"""A PGN stream as rows of the tags that rating needs."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from arpad.formats import files
from arpad.formats.archives import UnpackedFile
from arpad.formats.stream import pgn_scan
from arpad.formats.stream.rows import Rows, ahead
from arpad.model import InputError, Place

CHUNK_BYTES = 16 * files.MB
MAX_GAME_BYTES = 10 * files.MB
_BATCH_BYTES = 30 * files.MB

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


def read(member: UnpackedFile, codec: str, encoding: str | None) -> Iterator[Rows]:
    if codec.startswith("utf-16"):
        member, encoding = member.recoded(codec, "utf-8"), "utf-8"
    elif b"\n" not in member.head:
        member = member.recoded("latin-1", "latin-1")
    endings: list[int] = []
    rows = None
    for lines in ahead(_scanned(member)):
        if rows:
            yield rows
        rows = _rows(lines, member.source, encoding)
        endings = [*endings, *rows.cells["ending"].tail(2)][-2:]
    if rows:
        # Where games end with a result, a last one that does not has been cut.
        if not endings[-1] and (endings[0] or not rows.cells["result"][-1]):
            raise files.truncated("the last game does not end with a result", rows.place(-1))
        yield rows


def _scanned(member: UnpackedFile) -> Iterator[bytes]:
    codes = np.array([pgn_scan.name_code(tag.encode()) for tag in _TAGS])
    # One buffer is filled again and again, with the unfinished game moved to its start.
    data = np.empty(MAX_GAME_BYTES + CHUNK_BYTES, np.uint8)
    out = np.empty(_BATCH_BYTES + 2 * len(data), np.uint8)
    size, line, held, last = 0, 1, len(member.head), False
    data[:held] = np.frombuffer(member.head, np.uint8)
    while held or not last:
        if not last and held <= MAX_GAME_BYTES:
            read = member.read_into(data[held : held + CHUNK_BYTES].data)
            held, last = held + read, not read
        written, used, line, malformed = pgn_scan.scan(data[:held], codes, line, last, out[size:])
        if malformed:
            cause, remedy = (
                "a tag is malformed, or the file is truncated",
                'Write it like [White "Name"]',
            )
            raise InputError(
                cause, f"{remedy}, or export the file again", Place(member.source, line)
            )
        if held > MAX_GAME_BYTES and not used:
            cause = f"one game has over {MAX_GAME_BYTES // files.MB} MB"
            raise InputError(cause, "Delete it", Place(member.source, line))
        data[: held - used], held, size = data[used:held], held - used, size + written
        if size >= _BATCH_BYTES or (size and last and not held):
            yield out[:size].tobytes()
            size = 0


def _rows(lines: bytes, source: str, encoding: str | None) -> Rows:
    text = files.decode(lines, source, encoding)
    cells = pl.read_csv(
        text.content.encode(), has_header=False, separator="\t", quote_char=None, schema=_SCHEMA
    ).with_columns(pl.col(pl.String).fill_null(""))
    ending = pl.col("ending").replace_strict(dict(enumerate(pgn_scan.ENDINGS[:5])), default="")
    # The clock is UTC, and so goes with that date.
    utc = pl.col("utcdate").str.contains(r"^[0-9.\-/]+$")
    cells = cells.with_columns(
        last_word=ending,
        result=pl.when(pl.col("result") == "").then(ending).otherwise("result"),
        date=pl.when(utc).then("utcdate").otherwise("date"),
    )
    return Rows(cells, source, "code", text.notes)
