"""Indexing a list: in the cache if it is large, and otherwise for this run alone."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from arpad import saving
from arpad.formats.files import MB, NO_OPTIONS, Readable, ReadOptions
from arpad.formats.rating_list import ListReader, RatingList, open_list
from arpad.model import InputError, Month, Place
from arpad.progress import Progress, silent
from arpad.sources import cache
from arpad.sources.indexed_list import IndexedList, connect

LARGE_BYTES = MB
MOST_FILES = 6
"""Of the user's own large files, the cache keeps the indexes of this many."""


def indexed(
    source: Readable | RatingList,
    month: Month | None = None,
    options: ReadOptions = NO_OPTIONS,
    progress: Progress = silent,
) -> IndexedList:
    """`month` says when a list that does not name its month was in force."""
    if isinstance(source, RatingList):
        found = _for_this_run(ListReader(source, source.entries, source.size), progress)
    else:
        found = _from_the_cache(source, options, progress) or _read(
            source, month, options, progress
        )
    found.list = replace(found.list, month=found.list.month or month)
    return found


def _read(
    path: Readable, month: Month | None, options: ReadOptions, progress: Progress
) -> IndexedList:
    with open_list(path, month=month, options=options) as reader:
        return _for_this_run(reader, progress)


def _for_this_run(reader: ListReader, progress: Progress) -> IndexedList:
    from arpad.sources import index_writer

    db = connect("")
    with _writing(None):
        index_writer.write(db, reader, progress)
    found = IndexedList(db)
    if not reader.list.from_fide:
        found.list = reader.list
    return found


def _from_the_cache(path: Readable, options: ReadOptions, progress: Progress) -> IndexedList | None:
    """None unless it is a large file in FIDE's layout, and the cache can be written."""
    if not (isinstance(path, str | os.PathLike) and os.path.isfile(path)):  # noqa: PTH113
        return None
    file = Path(path).resolve()
    facts = file.stat()
    if facts.st_size < LARGE_BYTES:
        return None
    stamps = facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns
    origin = str((*stamps, Path(path).name, options.encoding))
    target = cache.own_file(hashlib.sha256(bytes(file)).hexdigest())

    def kept() -> IndexedList | None:
        found = IndexedList.at(target)
        if found is None or found.origin != origin:
            return None
        found.list = replace(found.list, source=str(path))
        return found

    if (found := kept()) or not cache.can_write():
        return found
    with open_list(path, options=options) as reader:
        if not reader.list.from_fide:
            return None
        store(reader, target, origin, progress)
    with suppress(OSError):
        for old in sorted(cache.own_files(), key=os.path.getmtime)[:-MOST_FILES]:
            old.unlink()
    return kept()


def store(reader: ListReader, target: Path, origin: str, progress: Progress) -> None:
    """The index gets its name only once it is whole."""
    from arpad.sources import index_writer

    with (
        saving.drafting(target) as draft,
        _writing(target),
        closing(sqlite3.connect(draft, isolation_level=None)) as db,
    ):
        index_writer.write(db, reader, progress, origin)


@contextmanager
def _writing(target: Path | None) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        place = Place(str(target)) if target else None
        raise InputError(f"the list cannot be indexed: {error}", "Free some space", place) from None
