"""An open book: its state, its rules and its log, for the length of one transaction."""

import datetime as dt
import json
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from arpad.book.rules import parse_rules
from arpad.model import InputError, Month
from arpad.model.values import clean, parse_month, some
from arpad.progress import Progress
from arpad.rating.rulebook import DatedRules, Rulebook

MAX_REASON = 2000


class LogEntry(NamedTuple):
    entry: int
    time: str
    """In UTC."""
    action: str
    text: str
    reason: str | None
    undone: int | None = None
    """The entry that took this one back."""

    @property
    def summary(self) -> str:
        """Its first few lines, as one."""
        return some(self.text.split("\n"), 3)


@cache
def month_of(text: str) -> Month:
    return parse_month(text)


def among(items: Iterable[object]) -> str:
    """The parameter for `IN (SELECT value FROM json_each(?))`, which takes any number of items."""
    return json.dumps(list(items))


class Store:
    def __init__(self, db: sqlite3.Connection, progress: Progress) -> None:
        self.db, self.progress = db, progress
        opening, assumed, from_fide, whole_list, federation, stale, old, kept = self.row(
            "SELECT * FROM book"
        )
        self.opening = month_of(opening)
        self.opening_assumed = bool(assumed)
        self.from_fide, self.whole_list = bool(from_fide), bool(whole_list)
        self.federation: str | None = federation
        self.stale_from = month_of(stale) if stale else None
        self.latest = month_of(self.value("SELECT max(month) FROM list") or opening)
        # A list that was withdrawn is made afresh.
        self.old_readings = min(month_of(old), self.latest) if old else None
        self.old_readings_kept = bool(kept)
        club = self.row("SELECT has_members FROM club ORDER BY entry DESC")
        self.club, self.has_members = bool(club), bool(club and club[0])

    def row(self, sql: str, *parameters: object) -> Any:
        return self.db.execute(sql, parameters).fetchone()

    def value(self, sql: str, *parameters: object) -> Any:
        row = self.row(sql, *parameters)
        return row and row[0]

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.db.execute(sql, parameters)]

    def insert(self, table: str, rows: Iterable[Sequence[object]], width: int) -> None:
        self.db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)

    def last_with_news(self) -> Month:
        """The last list that pending games or set figures change, or else the latest."""
        pending = self.value(
            """SELECT max(month) FROM (
                SELECT part.month FROM part JOIN report USING (report)
                WHERE withdrawn IS NULL AND part.month > ?1
                UNION ALL SELECT month FROM setting WHERE withdrawn IS NULL AND month > ?1)""",
            self.latest,
        )
        return month_of(pending) if pending else self.latest

    def has_games(self) -> bool:
        return bool(self.value("SELECT 1 FROM report WHERE withdrawn IS NULL"))

    @property
    def unpublished(self) -> bool:
        """Whether it is a club's that has never published, and so has nothing to correct."""
        return self.club and self.latest == self.opening

    @property
    def awaiting(self) -> Month | None:
        return None if self.unpublished else self.stale_from

    def in_force(self) -> Month:
        """The list that new games are played on. A club's is in force without being published."""
        if not self.club:
            return self.latest
        return max(self.latest, min(self.last_with_news(), Month.of(dt.date.today())))

    @cached_property
    def rules(self) -> Rulebook:
        return self.rules_as_of(self.next_entry)

    def rules_as_of(self, entry: int) -> Rulebook:
        rows = self.db.execute(
            "SELECT since, toml, by_list FROM rules WHERE entry <= ? ORDER BY entry", [entry]
        )
        return Rulebook(
            [
                DatedRules(since and month_of(since), parse_rules(toml, self.club), bool(by_list))
                for since, toml, by_list in rows
            ],
            old_readings=self.old_readings,
        )

    def add_rules(self, toml: str, since: Month | None = None) -> None:
        """They hold from the list of `since`, or else from the beginning."""
        self.insert("rules", [(self.next_entry, since, toml, True)], 4)
        self.rules = self.rules_as_of(self.next_entry)

    def use_old_readings(self, until: Month | None) -> None:
        """For what is computed from now on. Only publishing stores this."""
        self.old_readings = until
        self.rules = self.rules_as_of(self.next_entry)

    @cached_property
    def merged(self) -> dict[int, int]:
        """Who each merged player has become."""
        return dict(
            self.db.execute("SELECT number, merged_into FROM player WHERE merged_into NOTNULL")
        )

    def person(self, number: int) -> int:
        while number in self.merged:
            number = self.merged[number]
        return number

    def aliases(self, number: int) -> list[int]:
        """A player and those merged into them."""
        return [number, *(each for each in self.merged if self.person(each) == number)]

    @cached_property
    def next_entry(self) -> int:
        """The number that this command's log entry gets."""
        return int(self.value("SELECT coalesce(max(entry), 0) + 1 FROM log"))

    def log(self, action: str, text: str, reason: str | None = None) -> LogEntry:
        if reason and len(reason) > MAX_REASON:
            raise InputError(f"the reason has over {MAX_REASON:,} characters", "Shorten it")
        time = f"{dt.datetime.now(dt.UTC):%Y-%m-%d %H:%M:%S}"
        entry = LogEntry(self.next_entry, time, action, text, clean(reason or "") or None)
        self.insert("log", [entry], len(entry))
        return entry

    def touch(self, month: Month | None) -> None:
        """Record that the facts behind a list have changed. If it is published, it is stale."""
        if month and month <= self.latest:
            self.stale_from = max(self.opening, min(month, self.stale_from or month))
            self.db.execute("UPDATE book SET stale_from = ?", [self.stale_from])
