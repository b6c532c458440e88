"""Opening an input for any command: a path, an upload or standard input, packed or not."""

import glob
import io
import os
import re
import sys
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib import import_module
from itertools import chain
from typing import IO, Any, NamedTuple

from arpad.formats import files, pages, sheets
from arpad.formats.files import MAX_REPORT_BYTES, MB, Readable
from arpad.model import InputError, Place
from arpad.model.values import clean, count

STDIN = "-"
HEAD_BYTES = 2 * MB

_ZSTD_STARTS = b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"  # Lichess's open with a skippable frame.
_PACKERS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_WEB_ARCHIVE = b"bplist00"
_PAPERS = re.compile(r"(?i)^__MACOSX|(?:^|/)(?:readme|licen[cs]e|\.ds_store)(?:\.txt|\.md)?$")


class UnpackedFile(NamedTuple):
    """One unpacked file, whose first bytes have been read."""

    source: str
    head: bytes
    rest: Any

    def read(self, size: int) -> bytes:
        with _intact(self.source):
            return bytes(self.rest.read(size))

    def read_into(self, buffer: memoryview) -> int:
        with _intact(self.source):
            return int(self.rest.readinto(buffer))

    def whole(self, most: int = MAX_REPORT_BYTES) -> bytes:
        """All of the file, which is refused if it has over `most` bytes."""
        data = io.BytesIO()
        for chunk in chain([self.head], self.chunks(HEAD_BYTES)):
            if data.tell() + data.write(chunk) > most:
                raise files.too_large(self.source, f"{max(most, MAX_REPORT_BYTES) // MB:,} MB")
        return data.getvalue()

    def text(self, codec: str, errors: str = "strict") -> io.TextIOWrapper:
        """All of the file as a stream of text, with every line ending in a newline."""
        return io.TextIOWrapper(
            io.BufferedReader(_Rejoined(self.head, self.read), MB), codec, errors
        )

    def recoded(self, codec: str, into: str) -> "UnpackedFile":
        text = self.text(codec)
        stream = _Rejoined(b"", lambda size: text.read(size).encode(into))
        return UnpackedFile(self.source, b"", io.BufferedReader(stream))

    def chunks(self, size: int) -> Iterator[bytes]:
        """What follows the head."""
        return iter(lambda: self.read(size), b"")


def expanded(paths: Iterable[files.FilePath]) -> list[str]:
    """Each file once. A glob gives its matches in order of name."""
    found = []
    for path in map(str, paths):
        is_glob = glob.escape(path) != path and not os.path.lexists(path)
        matches = sorted(glob.glob(path, recursive=True)) if is_glob else [path]  # noqa: PTH207
        if not matches:
            raise InputError("no file matches", "Check the pattern", Place(path))
        found += matches
    return list({os.path.realpath(path): path for path in found}.values())


@contextmanager
def _intact(source: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # Each of the five packers has errors of its own.
        sign = "the archive is cut short, damaged or locked"
        raise files.truncated(sign, Place(source)) from None


def members(path: Readable, single: bool = False) -> Generator[UnpackedFile, None, None]:
    """The file itself, or the files that it packs. With `single`, several are refused."""
    files.require_file(path)
    with ExitStack() as stack:
        # A name that is not UTF-8 could be neither stored nor written.
        source = "standard input" if path == STDIN else str(path).encode(errors="replace").decode()
        file = sys.stdin.buffer if path == STDIN else stack.enter_context(files.opened(path))
        start = file.read(6)
        if file.seekable() and path != STDIN:
            file.seek(0)
        elif sheets.is_binary_table(start):  # These are read from their end.
            import shutil
            import tempfile

            piped, file = file, stack.enter_context(tempfile.TemporaryFile())
            file.write(start)
            shutil.copyfileobj(piped, file)
            file.seek(0)
        else:
            file = io.BufferedReader(_Rejoined(start, file.read))
        for name, stream in _unpacked(start, file, source, single):
            yield _begun(name, stream)


def _begun(source: str, stream: Any) -> UnpackedFile:
    with _intact(source):
        head = stream.read(HEAD_BYTES)
        if pages.is_single_file(head):
            stream = io.BytesIO(pages.unpacked(UnpackedFile(source, head, stream).whole()))
            head = stream.read(HEAD_BYTES)
    if not head.strip():
        raise files.empty(source)
    if head.startswith(_WEB_ARCHIVE):
        remedy = "Save the page again, and choose the format 'Page Source'"
        raise InputError("Safari's web archives cannot be read", remedy, Place(source))
    return UnpackedFile(source, head, stream)


@contextmanager
def only_member(path: Readable) -> Iterator[UnpackedFile]:
    with closing(members(path, single=True)) as found:
        yield next(found)


class _Rejoined(io.RawIOBase):
    """A stream, with the bytes that were taken from it put back."""

    def __init__(self, start: bytes, read: Callable[[int], bytes]) -> None:
        self._waiting, self._read = memoryview(start), read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        waiting = self._waiting or memoryview(self._read(len(buffer)))
        size = min(len(buffer), len(waiting))
        buffer[:size], self._waiting = waiting[:size], waiting[size:]
        return size


def _unpacked(
    start: bytes, file: IO[bytes], source: str, single: bool
) -> Iterator[tuple[str, Any]]:
    packer = next((name for mark, name in _PACKERS.items() if start.startswith(mark)), None)
    if packer:
        yield source, import_module(packer).open(file)
    elif start.startswith(_ZSTD_STARTS):
        zstd = import_module(
            "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
        )
        yield source, zstd.open(file, options={zstd.DecompressionParameter.window_log_max: 30})
    elif start.startswith(sheets.ZIP):
        yield from _zipped(file, source, single)
    else:
        yield source, file


def _zipped(file: IO[bytes], source: str, single: bool) -> Iterator[tuple[str, IO[bytes]]]:
    with _intact(source):
        archive = zipfile.ZipFile(file)
    names = sorted(name for name in archive.namelist() if not name.endswith("/"))
    if {"[Content_Types].xml", "mimetype"} & set(names):  # A workbook is a zip archive too.
        file.seek(0)
        yield source, file
        return
    if not (names := [name for name in names if not _PAPERS.search(name)]):
        raise files.empty(source)
    if single and len(names) > 1:
        cause = f"the archive holds {count(len(names), 'file')}"
        raise InputError(cause, "Unpack it, and give the one that you mean", Place(source))
    for name in names:
        with _intact(source):
            stream = archive.open(name)
        yield f"{source} [{clean(name).replace('/', ': ')}]", stream
