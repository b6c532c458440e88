"""The book's file: creating it, recognising it, and one transaction for each command."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path

from arpad import saving, sqlite_values
from arpad.book.storage import upgrading
from arpad.model import InputError, Month, Place
from arpad.model.messages import Command, Message

FORMAT = 5
APPLICATION_ID = int.from_bytes(saving.BOOK_MARK)
WAIT_SECONDS = 30

sqlite3.register_adapter(Month, cache(str))
sqlite_values.register()

# It only makes the top of a list quick to find. A book that lacks it gains it with its next change.
_BY_RATING = """CREATE INDEX IF NOT EXISTS standing_by_rating ON standing
    (type, rating, month, active_until, provisional, player, withdrawn) WHERE rating NOTNULL"""
_NO_SPACE = "the disk is full or failing", "Nothing was changed. Free some space and try again"
_NO_ACCESS = (
    "the book cannot be read or changed",
    "Check the permissions of the file and its folder",
)
_DAMAGED = "the book is damaged", "Restore a copy, or import an export of it"
_FOREIGN = "this file is not a book of Arpad's", Message("Name your book's file with {path}")
_TROUBLES = {
    sqlite3.SQLITE_BUSY: ("another command is using the book", "Nothing was changed. Try again"),
    sqlite3.SQLITE_FULL: _NO_SPACE,
    sqlite3.SQLITE_IOERR: _NO_SPACE,
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_NOTADB: _FOREIGN,
}


@contextmanager
def _connected(path: Path, shown: Path) -> Iterator[sqlite3.Connection]:
    """Closing the connection rolls back whatever was not committed."""
    try:
        uri = f"{path.absolute().as_uri()}?mode=rw"
        with closing(
            sqlite3.connect(uri, timeout=WAIT_SECONDS, isolation_level=None, uri=True)
        ) as db:
            yield db
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        cause, remedy = _TROUBLES.get(code, _DAMAGED)
        raise InputError(f"{cause} ({error})", remedy, Place(str(shown))) from None


def require_known_format(version: int, path: Path) -> None:
    if version > FORMAT:
        cause = f"this book has format {version}, from a newer Arpad; this one reads up to {FORMAT}"
        raise InputError(cause, "Upgrade Arpad", Place(str(path)))


def _schema() -> str:
    return files(__package__).joinpath("schema.sql").read_text("utf-8")


@contextmanager
def _begun(path: Path, write: bool) -> Iterator[tuple[sqlite3.Connection, int]]:
    """A transaction on the book as it is, and its format."""
    if not path.exists():
        remedy = Message("Start one with {}, or name yours with {path}", Command("Book.create"))
        raise InputError("there is no such book", remedy, Place(str(path)))
    with _connected(path, path) as db:
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise InputError(*_FOREIGN, Place(str(path)))
        # Changes wait in memory, so that readers are shut out only while they are committed.
        db.execute("PRAGMA main.cache_spill = 1000000")
        db.execute("PRAGMA main.cache_size = -64000")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        require_known_format(version, path)
        db.execute("SELECT * FROM book").fetchall()  # The first read shuts writers out.
        yield db, version


def require_book(path: Path) -> None:
    with _begun(path, write=False):
        pass


@contextmanager
def transaction(path: Path, write: bool) -> Iterator[sqlite3.Connection]:
    """An old book is upgraded with its next change. Until then, readers upgrade a private copy."""
    with _begun(path, write) as (db, version), ExitStack() as stack:
        old = version < FORMAT
        if old and not write:
            db = stack.enter_context(private_copy(db))
        if old:
            upgrading.upgrade(db, version, _schema())
            db.execute(f"PRAGMA user_version = {FORMAT}")
        if write:
            db.execute(_BY_RATING)
        yield db
        if write:
            db.commit()


@contextmanager
def private_copy(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """A transaction on a copy of the book, which is then thrown away."""
    with closing(sqlite3.connect("", isolation_level=None)) as private:
        db.backup(private)
        private.execute("BEGIN")
        yield private


def stamp(path: Path) -> object:
    """Differs after every change. To open the file would cost this process its locks on it."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


def copy(path: Path, target: Path) -> object:
    """Copy the book as it is between two changes, and return its stamp."""
    with _begun(path, write=False) as (db, _), closing(sqlite3.connect(target)) as other:
        other.execute("PRAGMA synchronous = OFF")
        db.backup(other)
        return stamp(path)


@contextmanager
def creation(path: Path) -> Iterator[sqlite3.Connection]:
    """An empty book, built under another name. It gets its own only once it is whole."""
    remedy = Message("Name another file with {path}, or move this one away")
    with saving.creating(path, remedy) as draft:
        # SQLite would play an earlier book's leftover journal into the new one.
        if (journal := path.with_name(f"{path.name}-journal")).exists():
            raise saving.in_the_way(journal, remedy)
        draft.touch(exist_ok=False)
        with _connected(draft, path) as db:
            db.executescript(
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
                "PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -200000; BEGIN;" + _schema()
            )
            yield db
            db.execute(_BY_RATING)
            db.execute("COMMIT")
