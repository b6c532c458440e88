"""The cache's files as a table and as plain data."""

from arpad.formats.files import MB
from arpad.model.values import count
from arpad.output.records import Record
from arpad.output.text import table
from arpad.sources.cache import Cache


def _size(size: int) -> str:
    return f"{size / MB:,.1f} MB"


def text(found: Cache, cleared: bool = False) -> str:
    total = f"{count(len(found.files), 'file')}, {_size(found.bytes)}"
    if cleared:
        return f"Deleted {total}, from {found.folder}"
    lines = [f"The cache is {found.folder}", f"It holds {total}."]
    rows = [[file.holds, _size(file.bytes)] for file in found.files]
    return "\n".join([*lines, *(["", table(["File", "Size"], rows, "<>")] if rows else [])])


def files(found: Cache) -> list[Record]:
    return [{"path": str(f.path), "holds": f.holds, "bytes": f.bytes} for f in found.files]


def record(found: Cache) -> Record:
    return {"folder": str(found.folder), "bytes": found.bytes, "files": files(found)}
