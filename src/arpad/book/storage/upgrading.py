"""Bringing an older book up to the present format. What it holds is only added to."""

import sqlite3
from typing import NamedTuple


class Additions(NamedTuple):
    """What one format has that the one before it lacks."""

    columns: dict[tuple[str, str], str]
    tables: tuple[str, ...]
    filling: tuple[str, ...]
    """The statements that work them out from the rest."""


_FORMAT_2 = Additions(
    columns={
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
    },
    tables=("former_name", "undoable", "former_row"),
    filling=(
        # Format 1 does not say who gave a detail. One that the officer or the opening list may have
        # given is taken as theirs, and stays when a report leaves.
        """UPDATE player SET reported = '["name", "id", "title", "federation", "sex"]'
        WHERE NOT member AND NOT edited""",
        """UPDATE player SET reported = '["title"]'
        WHERE member AND NOT edited AND title IN (SELECT title FROM entrant WHERE player = number)
        AND (SELECT count(*) > count(title) FROM opening WHERE player = number)""",
        """INSERT INTO former_name
        SELECT DISTINCT number, entrant.name, (SELECT min(entry) FROM log)
        FROM player JOIN entrant ON entrant.player = number
        WHERE edited AND entrant.id IS NULL AND entrant.name != player.name""",
        """UPDATE report SET earlier = (
            SELECT max(version.report) FROM report AS version
            JOIN log ON log.entry = version.withdrawn
            WHERE version.event = report.event AND version.report < report.report
            AND action != 'remove')""",
    ),
)
_FORMAT_3 = Additions(
    columns={
        ("book", "old_readings"): "TEXT",
        ("book", "old_readings_kept"): "INTEGER NOT NULL DEFAULT 0",
    },
    tables=(),
    filling=(
        "UPDATE book SET old_readings = (SELECT max(month) FROM list)",
        """UPDATE former_row
        SET row = json_insert(row, '$[#]', (SELECT old_readings FROM book), '$[#]', 0)
        WHERE name = 'book' """,
    ),
)
_FORMAT_4 = Additions(columns={}, tables=("club", "membership", "column_mapping"), filling=())
_FORMAT_5 = Additions(
    columns={
        ("report", "group_system"): (
            "TEXT CHECK (group_system = 'scheveningen' OR group_system = 'schiller')"
        ),
        ("report", "approved_format"): "INTEGER NOT NULL DEFAULT 0",
    },
    tables=(),
    filling=(
        """UPDATE former_row SET row = json_insert(row, '$[#]', NULL, '$[#]', 0)
        WHERE name = 'report' """,
    ),
)


def after(version: int) -> list[Additions]:
    formats = enumerate((_FORMAT_2, _FORMAT_3, _FORMAT_4, _FORMAT_5), 2)
    return [each for number, each in formats if number > version]


def upgrade(db: sqlite3.Connection, version: int, schema: str) -> None:
    """`schema` is the present one, which has the new tables."""
    for columns, tables, _ in after(version):
        for (table, column), kind in columns.items():
            db.execute(f"ALTER TABLE {table} ADD COLUMN {column} {kind}")
        for statement in schema.split(";\n"):
            if any(f"CREATE TABLE {table} (" in statement for table in tables):
                db.execute(statement)
    fill(db, version)


def fill(db: sqlite3.Connection, version: int) -> None:
    for each in after(version):
        for statement in each.filling:
            db.execute(statement)
