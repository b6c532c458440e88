"""What each change overwrote, so that `undo` can put it back.

The rows that a change adds need no copy, since their numbers are higher than any before. Triggers
copy each older row that it updates or deletes.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from arpad.book.storage.store import LogEntry, Store, among, month_of
from arpad.model import InputError

MOST_CHANGES = 50
"""The copies of earlier changes are deleted, or a league's report would be kept once a round."""

# For each table: its column that only ever grows, and the mark that new rows are above.
_GROWTH = {
    "player": ("number", "last_player"),
    "opening": ("player", "last_player"),
    "report": ("report", "last_report"),
    "entrant": ("report", "last_report"),
    "part": ("part", "last_part"),
    "game": ("part", "last_part"),
    "former_name": ("entry", "last_entry"),
    "club": ("entry", "last_entry"),
    "membership": ("entry", "last_entry"),
    "column_mapping": ("entry", "last_entry"),
    "doubt": ("raised", "last_entry"),
    "rules": ("entry", "last_entry"),
    "setting": ("entry", "last_entry"),
    "list": ("entry", "last_entry"),
    "standing": ("published", "last_entry"),
}
_MARKS = "last_entry", "last_player", "last_report", "last_part"


@contextmanager
def recording(store: Store) -> Iterator[None]:
    """Make the block's change one that can be undone. If it logs nothing, it changes nothing."""
    entry = store.next_entry
    highest = store.row(
        """SELECT ?, (SELECT ifnull(max(number), 0) FROM player),
        (SELECT ifnull(max(report), 0) FROM report), (SELECT ifnull(max(part), 0) FROM part)""",
        entry - 1,
    )
    marks = dict(zip(_MARKS, highest, strict=True))
    copy = f"INSERT INTO former_row (entry, name, row) SELECT {entry:d}"
    store.db.execute(f"{copy}, 'book', {_as_json(store, 'book', 'book')} FROM book")
    for table, (column, mark) in _GROWTH.items():
        # A standing is only ever updated to withdraw it, which it records itself.
        for event in ("DELETE",) if table == "standing" else ("DELETE", "UPDATE"):
            store.db.execute(
                f"""CREATE TEMP TRIGGER {table}_{event} BEFORE {event} ON main.{table}
                WHEN ifnull(OLD.{column}, 0) <= {marks[mark]:d}
                BEGIN {copy}, '{table}', {_as_json(store, table, "OLD")}; END"""
            )
    yield
    if not store.value("SELECT 1 FROM log WHERE entry = ?", entry):
        store.db.rollback()
        return
    store.insert("undoable", [(entry, *highest[1:])], 4)
    sql = "SELECT entry FROM undoable ORDER BY entry DESC LIMIT -1 OFFSET ?"
    for old in store.column(sql, MOST_CHANGES):
        _forget(store, old)


def _columns(store: Store, table: str) -> list[str]:
    return store.column("SELECT name FROM pragma_table_info(?)", table)


def _as_json(store: Store, table: str, row: str) -> str:
    return f"json_array({', '.join(f'{row}.{name}' for name in _columns(store, table))})"


def _forget(store: Store, entry: int) -> None:
    for table in ("former_row", "undoable"):
        store.db.execute(f"DELETE FROM {table} WHERE entry = ?", [entry])


def is_sound(db: sqlite3.Connection) -> bool:
    """Whether each copy fits a table that `undo` may write to."""
    sql = """SELECT 1 FROM former_row WHERE name NOT IN (SELECT value FROM json_each(?))
        OR json_array_length(row) != (SELECT count(*) FROM pragma_table_info(former_row.name))
        OR EXISTS (SELECT 1 FROM json_each(row) WHERE type NOT IN ('null', 'integer', 'text'))"""
    return not db.execute(sql, [among(["book", *_GROWTH])]).fetchone()


def _latest_change(store: Store) -> LogEntry:
    sql = "SELECT * FROM log WHERE undone IS NULL AND action != 'undo' ORDER BY entry DESC"
    return LogEntry._make(store.row(sql))


def undoable(store: Store) -> LogEntry | None:
    """The entry that `undo` would take back."""
    change = _latest_change(store)
    return change if change.action == "publish" or _marks(store, change.entry) else None


def nothing_to_undo(store: Store) -> InputError:
    if (change := _latest_change(store)).action == "init":
        remedy = "To start again, move the book's file away and open a new book"
        return InputError("there is nothing to undo, as the book is as it was opened", remedy)
    return InputError(
        f"entry {change.entry} of the log cannot be undone, since it is over {MOST_CHANGES} "
        "changes old, or was made with Arpad 0.3 or earlier",
        "Make a correction instead",
    )


def _marks(store: Store, entry: int) -> dict[str, int]:
    row = store.row("SELECT entry - 1, player, report, part FROM undoable WHERE entry = ?", entry)
    return dict(zip(_MARKS, row, strict=True)) if row else {}


def undo(store: Store, change: LogEntry, reason: str | None) -> LogEntry:
    """Put every table but the log back as it was before the latest change."""
    db, entry = store.db, change.entry
    marks = _marks(store, entry)
    if not marks:
        _await_again(store, entry)
    db.execute("UPDATE standing SET withdrawn = NULL WHERE withdrawn = ?", [entry])
    for table, (column, mark) in _GROWTH.items():
        if (last := (marks or {"last_entry": entry - 1}).get(mark)) is not None:
            db.execute(f"DELETE FROM {table} WHERE {column} > ?", [last])
    sql = "SELECT name, row FROM former_row WHERE entry = ? ORDER BY position DESC"
    if not is_sound(db):
        raise sqlite3.DatabaseError("a former row does not fit its table")
    for table, row in db.execute(sql, [entry]):
        if table == "book":
            db.execute("DELETE FROM book")
        cells = json.loads(row)
        db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(cells))})", cells)
    _forget(store, entry)
    db.execute("UPDATE log SET undone = ? WHERE entry = ?", (store.next_entry, entry))
    return store.log("undo", f"Entry {entry} is taken back: {change.summary}", reason)


def _await_again(store: Store, publication: int) -> None:
    """Publishing can be undone without its copies: what it corrected has to wait again."""
    if first := store.value(
        """SELECT min(month) FROM standing WHERE ?1 IN (published, withdrawn)
        AND month <= (SELECT max(month) FROM list WHERE entry < ?1)""",
        publication,
    ):
        store.touch(month_of(first))
