"""Paths, globs and standard input as streams of unpacked bytes."""

import bz2
import glob
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from arpad.formats import files, sheets
from arpad.model import InputError, Place

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STDIN = "-"
HEAD_BYTES = 2 * files.MB

_ZSTD_STARTS = b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"  # Lichess's open with a skippable frame.
_PAPERS = re.compile(r"(?i)(?:^|/)(?:readme|licen[cs]e|\.ds_store)(?:\.txt|\.md)?$")
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 30}
_DAMAGE = EOFError, OSError, zlib.error, zipfile.BadZipFile, lzma.LZMAError, zstd.ZstdError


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

    def recoded(self, codec: str, into: str) -> "UnpackedFile":
        """In another encoding, with every line ending in a newline."""
        text = io.TextIOWrapper(io.BufferedReader(_Rejoined(self.head, self.rest.read)), codec)
        stream = _Rejoined(b"", lambda size: text.read(size).encode(into))
        return UnpackedFile(self.source, b"", io.BufferedReader(stream))

    def chunks(self, size: int) -> Iterator[bytes]:
        """What follows the head."""
        return iter(lambda: self.read(size), b"")


def expanded(paths: Iterable[files.FilePath]) -> list[str]:
    """Each file once. A glob gives its matches in order of name."""
    found = []
    for path in map(str, paths):
        is_glob = glob.escape(path) != path and not Path(path).exists()
        matches = sorted(glob.glob(path, recursive=True)) if is_glob else [path]  # noqa: PTH207
        if not matches:
            raise InputError("no file matches", "Check the pattern", Place(path))
        found += matches
    return list({Path(path).resolve(): path for path in found}.values())


@contextmanager
def _intact(source: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, RuntimeError, UnicodeError):
        raise files.truncated(
            "the archive is cut short, damaged or locked", Place(source)
        ) from None


def members(path: str) -> Iterator[UnpackedFile]:
    with ExitStack() as stack:
        source = "standard input" if path == STDIN else path
        file = sys.stdin.buffer if path == STDIN else stack.enter_context(files.opened(path))
        start = file.read(6)
        if file.seekable() and path != STDIN:
            file.seek(0)
        elif sheets.is_binary_table(start):  # These are read from their end.
            piped, file = file, stack.enter_context(tempfile.TemporaryFile())
            file.write(start)
            shutil.copyfileobj(piped, file)
            file.seek(0)
        else:
            file = io.BufferedReader(_Rejoined(start, file.read))
        for name, stream in _unpacked(start, file, source):
            with _intact(name):
                head = stream.read(HEAD_BYTES)
            if not head.strip():
                raise files.empty(name)
            yield UnpackedFile(name, head, stream)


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


def _unpacked(start: bytes, file: IO[bytes], source: str) -> Iterator[tuple[str, Any]]:
    if start.startswith(_ZSTD_STARTS):
        yield source, zstd.ZstdFile(file, options=_LONG_WINDOW)
    elif start.startswith(b"\x1f\x8b"):
        yield source, gzip.GzipFile(fileobj=file)
    elif start.startswith(b"BZh"):
        yield source, bz2.BZ2File(file)
    elif start.startswith(b"\xfd7zXZ"):
        yield source, lzma.LZMAFile(file)  # noqa: SIM115
    elif start.startswith(sheets.ZIP):
        with _intact(source):
            archive = zipfile.ZipFile(file)
            packed = files.packed_in(archive)
            streams = [
                (f"{source} [{each.filename}]", archive.open(each))
                for each in packed or ()
                if not _PAPERS.search(each.filename)
            ]
        if packed is None:
            file.seek(0)
            yield source, file
        elif not streams:
            raise files.empty(source)
        yield from sorted(streams, key=lambda each: each[0])
    else:
        yield source, file
