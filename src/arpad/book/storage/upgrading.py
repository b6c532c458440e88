"""Bringing a book of format 1 up to format 2. Nothing that it holds is changed, only added to."""

import sqlite3

NEW_COLUMNS = {
    ("log", "undone"): "INTEGER REFERENCES log",
    ("rules", "by_list"): "INTEGER NOT NULL DEFAULT 0",
    ("player", "reported"): "TEXT",
    ("doubt", "raised"): "INTEGER REFERENCES log",
    ("report", "earlier"): "INTEGER REFERENCES report",
    (
        "game",
        "black_score",
    ): "INTEGER CHECK (black_score = 0 OR black_score = 50 OR black_score = 100)",
    ("game", "trace"): "TEXT",
}
NEW_TABLES = "former_name", "undoable", "former_row"

_FILLING = (
    # Format 1 does not say who gave a detail. One that the officer or the opening list may have
    # given is taken as theirs, and stays when a report leaves.
    """UPDATE player SET reported = '["name", "id", "title", "federation", "sex"]'
    WHERE NOT member AND NOT edited""",
    """UPDATE player SET reported = '["title"]'
    WHERE member AND NOT edited AND title IN (SELECT title FROM entrant WHERE player = number)
    AND (SELECT count(*) > count(title) FROM opening WHERE player = number)""",
    """INSERT INTO former_name SELECT DISTINCT number, entrant.name, (SELECT min(entry) FROM log)
    FROM player JOIN entrant ON entrant.player = number
    WHERE edited AND entrant.id IS NULL AND entrant.name != player.name""",
    """UPDATE report SET earlier = (
        SELECT max(version.report) FROM report AS version JOIN log ON log.entry = version.withdrawn
        WHERE version.event = report.event AND version.report < report.report
        AND action != 'remove')""",
)


def upgrade(db: sqlite3.Connection, schema: str) -> None:
    """`schema` is the present one, which has the new tables."""
    for (table, column), kind in NEW_COLUMNS.items():
        db.execute(f"ALTER TABLE {table} ADD COLUMN {column} {kind}")
    for statement in schema.split(";\n"):
        if any(f"CREATE TABLE {table} (" in statement for table in NEW_TABLES):
            db.execute(statement)
    fill(db)


def fill(db: sqlite3.Connection) -> None:
    """Work out the new columns and tables from the old ones."""
    for statement in _FILLING:
        db.execute(statement)
