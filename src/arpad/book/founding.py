"""Starting a book: empty, from FIDE's list, or from a table of members."""

import datetime as dt
import sqlite3
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import PurePath

from arpad.book import opening, publishing
from arpad.book.rules import Rules
from arpad.book.store import Store
from arpad.formats.files import FilePath
from arpad.formats.rating_list import WHOLE_LIST, ListReader, open_list
from arpad.model import InputError, Month, Place, RatingType
from arpad.progress import Progress
from arpad.values import count


def found(
    db: sqlite3.Connection,
    progress: Progress,
    rating_list: FilePath | None,
    month: Month | None,
    kind: RatingType | None,
    federation: str | None,
    rules: Rules,
    encoding: str | None,
) -> None:
    if federation and not rating_list:
        raise InputError("--federation chooses from a list, and there is none", "Give --list")
    with (
        open_list(rating_list, encoding=encoding, federation=federation)
        if rating_list
        else nullcontext() as reader
    ):
        source = reader and reader.list
        named = month or (source.month if source else None)
        first = named or Month.of(dt.date.today())
        db.execute(
            "INSERT INTO book VALUES (?, ?, ?, 0, ?, NULL)",
            (first, named is None, bool(source and source.from_fide), federation),
        )
        store = Store(db, progress)
        if rules.toml:
            store.insert("rules", [(store.next_entry, None, rules.toml)], 3)
        lines = [
            f"Opened with the list of {first}"
            if named
            else "Opened, in the month of its earliest event"
        ]
        if reader:
            size = _enter(store, reader, kind)
            lines[0] += f": {count(size, 'player')} from {PurePath(reader.list.source).name}"
    publishing.open_with(store)
    if reader:
        lines += _remarks(store, reader, kind)
    store.log("init", "\n".join(lines))


def _enter(store: Store, reader: ListReader, kind: RatingType | None) -> int:
    source = reader.list
    entries = store.progress(reader.entries, "Reading the list", "players")
    has_ratings = source.has_ratings or bool(source.named_types)
    size = opening.enter(
        store, source.source, entries, kind or source.type or RatingType.STANDARD, has_ratings
    )
    if size == 0:
        cause = f"the list has no players of {store.federation}"
        raise InputError(
            cause, "Give a federation's three letters, as in NOR", Place(source.source)
        )
    store.db.execute(
        "UPDATE book SET whole_list = ?", [source.from_fide and reader.size >= WHOLE_LIST]
    )
    return size


def _remarks(store: Store, reader: ListReader, kind: RatingType | None) -> Iterator[str]:
    source = reader.list
    rated = store.db.execute(
        "SELECT type, count(*) FROM standing WHERE rating GROUP BY type ORDER BY type DESC"
    )
    yield f"Rated: {', '.join(f'{size:,} in {name}' for name, size in rated) or 'nobody'}"
    yield from source.notes
    if source.has_ratings and not (kind or source.type):
        yield "The list does not name its type, and is assumed to be standard; see --type"
    if source.month and source.month != store.opening:
        yield f"The list is that of {source.month}, and is assumed to hold in {store.opening}"
    if under := store.value("SELECT count(*) FROM standing WHERE rating IS NULL"):
        yield (
            f"Under the floor, and so unrated: {count(under, 'player')}. To keep them, put a line "
            "such as floor = 100 in a file, and run: arpad book rules FILE"
        )
