"""The whole book as plain files: one JSON object to a line, and one file to a table."""

import datetime as dt
import json
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from arpad import saving
from arpad.book.storage import file, journal, upgrading
from arpad.book.storage.membership import Public, Role
from arpad.book.storage.possible_duplicates import Likeness
from arpad.book.storage.store import Store
from arpad.formats import files
from arpad.formats.column_map import ColumnMap
from arpad.model import InputError, Place, RatingType, Status
from arpad.model.values import quote
from arpad.progress import Progress

MANIFEST = "manifest.json"
_LONGEST_LINE = 100 * files.MB
_TYPES: dict[str, tuple[type, ...]] = {"INTEGER": (int,), "TEXT": (str,), "": (int, str)}
_MONTHS = (
    "month",
    "opening",
    "stale_from",
    "old_readings",
    "since",
    "given_month",
    "received",
    "active_until",
    "pool_since",
)
_READERS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(_MONTHS, lambda text: dt.date.fromisoformat(f"{text}-01")),
    **dict.fromkeys(("first_day", "last_day", "day"), dt.date.fromisoformat),
    **dict.fromkeys(("type", "stated_type", "given_type"), RatingType),
    **dict.fromkeys(("working", "lent", "reported", "row"), json.loads),
    "trace": lambda text: dict(json.loads(text)),
    "status": lambda text: Status[text.upper()],
    "kind": Likeness,
    "columns": ColumnMap.parse,
    "role": Role,
    "public": Public,
}
"""Each raises an error for a text that its columns cannot hold."""
_INCOMPLETE = """
    SELECT 'book' WHERE (SELECT count(*) FROM book) != 1
    UNION ALL SELECT 'part' FROM report WHERE report NOT IN (SELECT report FROM part)
    UNION ALL SELECT 'entrant' FROM game JOIN part USING (part)
    WHERE NOT EXISTS (
        SELECT 1 FROM entrant WHERE report = part.report AND seat = max(white, coalesce(black, 0)))
    LIMIT 1"""


def _tables(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def export(store: Store, folder: Path) -> dict[str, int]:
    """Write a new folder, whole or not at all. Return each table's number of rows."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise saving.in_the_way(folder, "Name a new folder")
    encode, sizes = json.JSONEncoder(ensure_ascii=False).encode, {}
    with saving.drafting(folder.resolve(), folder) as draft:
        draft.mkdir()
        for table in _tables(store.db):
            rows = store.db.execute(f"SELECT * FROM {table}")
            columns, sizes[table] = [column[0] for column in rows.description], 0
            with (draft / f"{table}.jsonl").open("w", encoding="utf-8", newline="\n") as out:
                for row in store.progress(rows, f"Writing {table}", "rows"):
                    filled = {
                        name: value
                        for name, value in zip(columns, row, strict=True)
                        if value is not None
                    }
                    out.write(f"{encode(filled)}\n")
                    sizes[table] += 1
        manifest = {"arpad_book": file.FORMAT, "rows": sizes}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
    return sizes


def load(db: sqlite3.Connection, folder: Path, progress: Progress) -> None:
    """Fill an empty book from an export."""
    with files.opened(folder / MANIFEST) as stream:
        manifest = _parsed(stream.read(files.MB), Place(str(folder / MANIFEST)))
    version, sizes = manifest.get("arpad_book"), manifest.get("rows")
    if not (isinstance(version, int) and isinstance(sizes, dict)):
        raise _altered("this is not the manifest of a book", Place(str(folder / MANIFEST)))
    file.require_known_format(version, folder)
    later = upgrading.after(version)
    for table in _tables(db):
        if any(table in each.tables for each in later):
            continue
        path = folder / f"{table}.jsonl"
        columns = {
            name: _TYPES[kind]
            for _, name, kind, *_ in db.execute(f"PRAGMA table_info({table})")
            if not any((table, name) in each.columns for each in later)
        }
        insert = (
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        )
        size = 0
        for row, place in progress(_rows(path, columns), f"Reading {table}", "rows"):
            try:
                db.execute(insert, row)
            except (sqlite3.IntegrityError, OverflowError, UnicodeError) as error:
                raise _altered(f"this row does not fit the book ({error})", place) from None
            size += 1
        if size != sizes.get(table):
            raise _altered(
                f"it has {size:,} rows, and the manifest says {quote(sizes.get(table))}",
                Place(str(path)),
            )
    if lacking := db.execute(_INCOMPLETE).fetchone():
        raise _altered("a row is missing", Place(str(folder / f"{lacking[0]}.jsonl")))
    if broken := db.execute("PRAGMA foreign_key_check").fetchone():
        raise _altered(
            f"a row names a {broken[2]} that is missing", Place(str(folder / f"{broken[0]}.jsonl"))
        )
    upgrading.fill(db, version)
    if not journal.is_sound(db):
        raise _altered("a row does not fit its table", Place(str(folder / "former_row.jsonl")))


def _rows(path: Path, columns: dict[str, tuple[type, ...]]) -> Iterator[tuple[list[object], Place]]:
    with files.opened(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE), b""), 1):
            if line.strip():
                place = Place(str(path), number)
                row = _parsed(line, place)
                for name, value in row.items():
                    if value is not None and not _fits(value, name, columns.get(name, ())):
                        raise _altered(f"{quote(name)} cannot be {quote(value)}", place)
                yield [row.get(name) for name in columns], place


def _fits(value: object, column: str, types: tuple[type, ...]) -> bool:
    try:
        if isinstance(value, str) and column in _READERS:
            _READERS[column](value)
    except (ValueError, KeyError, TypeError, RecursionError):
        return False
    return isinstance(value, types)


def _parsed(data: bytes, place: Place) -> dict[str, Any]:
    try:
        found = json.loads(data)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise _altered("this is not a JSON object", place)
    return found


def _altered(cause: str, place: Place) -> InputError:
    return InputError(cause, "Import an export whole and unaltered", place)
