"""Opening users' files: size limits, and bytes to text."""

import codecs
import datetime as dt
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import IO, NamedTuple

from arpad.formats.column_map import ColumnMap, Columns, ColumnsSeen
from arpad.model import InputError, Place
from arpad.model.messages import Message, assumption
from arpad.model.values import quote

FilePath = str | PathLike[str]

MB = 1_000_000
MAX_REPORT_BYTES = 100 * MB
MAX_CELLS = 20_000_000
MAX_UNPACKED_BYTES = 500 * MB

HALVES = "½˝Ѕѕ"
"""½, and its byte in Windows-1250 and 1251. Where that is a file's only accent, all three fit."""

# Chosen with benchmarks/decoding.py. With the Baltic code page too, more Western names go wrong.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255"),
)
_WEIGHED_BYTES = 16_384
"""As much as chardet scores."""
_ADDRESS = re.compile(r"(?i)https?:[/\\]|www\.|(?:lichess\.org|(?:\w+\.)?chess-results\.com)[/\\]")


@dataclass(frozen=True)
class Upload:
    """A file that is only in memory. Its name is for messages, and is never opened."""

    name: str
    data: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name


Readable = FilePath | Upload


@dataclass(frozen=True)
class ReadOptions:
    """What the user has said about a file."""

    encoding: str | None = None
    date_order: str | None = None
    date: dt.date | None = None
    """The first day of play, in place of dates that cannot be read."""
    columns: ColumnMap | None = None
    remembered: tuple[ColumnMap, ...] = ()
    """Earlier `columns`, the newest first, for the tables that `columns` says nothing about."""
    seen: ColumnsSeen = field(default_factory=ColumnsSeen, compare=False, repr=False)
    """The readers fill it in, so all the files of one command must get the same options."""

    @classmethod
    def of(cls, encoding: str | None, columns: Columns | None) -> "ReadOptions":
        """For a rating list, which has no dates."""
        return cls(encoding, columns=None if columns is None else ColumnMap.parse(columns))

    def require_columns_found(self) -> None:
        """Once every table has been read, refuse a label in `columns` that none of them has."""
        if self.columns:
            self.seen.require_all_of(self.columns)


NO_OPTIONS = ReadOptions()


class Text(NamedTuple):
    """A decoded file whose lines end in a newline, and what to tell the user about it."""

    content: str
    notes: tuple[str, ...]


def require_file(path: object) -> None:
    if not isinstance(path, str | PathLike | Upload):
        raise InputError(f"a {type(path).__name__} is not a file", "Give the path of one file")


def is_address(text: str) -> bool:
    """Whether it is written like a web address, and no file has that name."""
    return _ADDRESS.match(text) is not None and not os.path.lexists(text)


def not_fetched(address: str) -> InputError:
    cause = "Arpad does not fetch this, but only broadcasts and PGN files"
    return InputError(cause, "Open it in your browser, save it, and give that file", Place(address))


@contextmanager
def opened(path: Readable) -> Iterator[IO[bytes]]:
    require_file(path)
    try:
        with io.BytesIO(path.data) if isinstance(path, Upload) else Path(path).open("rb") as file:
            yield file
    except OSError as error:
        if is_address(str(path)):
            raise not_fetched(str(path)) from None
        cause = f"cannot be read: {error.strerror or error}"
        raise InputError(cause, "Check the file's name and permissions", Place(str(path))) from None


def too_large(source: str, limit: str) -> InputError:
    return InputError(
        f"the file is past the size limit of {limit}", "Split it into smaller files", Place(source)
    )


def empty(source: str) -> InputError:
    return InputError("the file is empty", "Export it again", Place(source))


def truncated(sign: str, place: Place) -> InputError:
    return InputError(f"the file is truncated: {sign}", "Export or download it again", place)


def damaged(kind: str, source: str) -> InputError:
    return InputError(
        f"the file is not a readable {kind}: it is truncated, damaged, locked or too large",
        "Unpack it if it is an archive, or save it again",
        Place(source),
    )


def encoding_of(data: bytes, source: str, given: str | None) -> str:
    """The encoding of a whole file, from all of it or from its start."""
    import chardet

    # Of a long file the detector should weigh the lines with accents, not those that come first.
    # UTF-16 has zero bytes, and cannot be cut into lines before it is decoded.
    if len(data) > _WEIGHED_BYTES and not (given or data.isascii() or b"\0" in data):
        data = b"".join(line for line in io.BytesIO(data) if not line.isascii())
    name = (
        given or chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    )
    if name is None:
        raise InputError(
            "the file is neither text nor a workbook",
            Message("Give a TRF, PGN, CSV, Excel or Parquet file. If it is text, give {encoding}"),
            Place(source),
        )
    try:
        "a".encode(name)
        # What starts as ASCII may go on as UTF-8.
        return "utf-8" if name == "ascii" and not given else codecs.lookup(name).name
    except (LookupError, ValueError):
        raise InputError(f"{quote(name)} is not an encoding", "Try utf-8 or cp1250") from None


def decode(data: bytes, source: str, given: str | None) -> Text:
    encoding = encoding_of(data, source, given)
    try:
        content = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(
            f"the text is not valid {encoding}, or is truncated",
            Message("Export it again, or give the right {encoding}"),
            Place(source, data.count(b"\n", 0, error.start) + 1),
        ) from None
    content = content.lstrip("\ufeff").replace("\x1a", "")
    if "\r" in content:
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    if not content or content.isspace():
        raise empty(source)
    return Text(content, guess_notes(encoding, given))


def guess_notes(encoding: str, given: str | None) -> tuple[str, ...]:
    """What to tell the user about an answer of `encoding_of`. Only a code page is a guess."""
    if given or encoding.startswith("utf"):
        return ()
    note = "The text is assumed to be in {}. If names look wrong, give {encoding}"
    return (assumption(note, encoding),)
