"""Writing a rating list into SQLite, with the indexes that `indexed_list` reads."""

import json
import sqlite3
import string
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from arpad import sqlite_values
from arpad.fide.ranking import counts_as_woman
from arpad.formats.rating_list import ListedPlayer, ListReader
from arpad.identity import names, search, similar
from arpad.model import RatingType
from arpad.model.messages import Message
from arpad.model.values import MAX_RATING
from arpad.progress import Progress
from arpad.sources.indexed_list import COLUMNS, DETAILS, EVERYONE, FORMAT

_BATCH = 20_000
_NO_FIGURES = None, None, None
_PUNCTUATION = "".join(mark for mark in string.punctuation if mark not in "'\"")
_SCHEMA = f"""
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -64000;
BEGIN;
CREATE TABLE about (json);
-- The position puts the best rated first, so that a search can stop at its first hits.
CREATE TABLE player (position INTEGER PRIMARY KEY, fingerprint, woman, {COLUMNS});
-- How many active players have each rating, in each federation and in all together.
CREATE TABLE tally (
    rating_column, federation, woman, rating, players,
    PRIMARY KEY (rating_column, federation, woman, rating)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE search USING fts5(
    terms, content = '', detail = none, columnsize = 0, prefix = '1',
    tokenize = "ascii tokenchars '{_PUNCTUATION}'"
);
CREATE TABLE word (sound, word, PRIMARY KEY (sound, word)) WITHOUT ROWID;
"""


def write(db: sqlite3.Connection, reader: ListReader, progress: Progress, origin: str = "") -> None:
    """Fill an empty database. `origin` tells the cache later whether the list has changed."""
    sqlite_values.register()
    for statement in _SCHEMA.split(";\n"):
        db.execute(statement)
    entries, kinds = (
        progress(reader.entries, "Reading the list", "players"),
        reader.list.named_types,
    )
    columns = [DETAILS, *(f"{kind}, {kind}_k, {kind}_games" for kind in kinds)]
    places = ", ?" * (len(DETAILS.split(",")) + 3 * len(kinds))
    db.executemany(
        f"INSERT INTO player (position, fingerprint, woman, {', '.join(columns)}) "
        f"VALUES (?, ?, ?{places})",
        _rows(entries, kinds),
    )
    db.execute("CREATE INDEX by_id ON player (id)")
    db.execute("CREATE INDEX by_fingerprint ON player (fingerprint, federation, born)")
    for column in (*reader.list.named_types, *["rating"] * reader.list.has_ratings):
        _index_ratings(db, column)
    _index_names(db, progress)
    db.execute("INSERT INTO about VALUES (?)", [json.dumps(_about(reader) | {"origin": origin})])
    db.execute("COMMIT")


def _rows(
    entries: Iterable[ListedPlayer], kinds: Sequence[RatingType]
) -> Iterator[Sequence[object]]:
    for number, listed in enumerate(entries):
        p, named, games, active, women_title, line, born_assumed = listed[:7]
        figures, best = list[object](), p.rating
        for kind in kinds:
            figures += (own := named.get(kind, _NO_FIGURES))
            best = best or own[0]
        yield (
            (MAX_RATING - (best or 0)) << 32 | number,
            names.fingerprint(p.name),
            counts_as_woman(p, women_title),
            *(p.name, p.id, p.title, women_title, p.federation, p.sex, p.born, active),
            *(p.games, p.peak, p.own_id, born_assumed, line, p.rating, p.k, games),
            *figures,
        )


def _index_ratings(db: sqlite3.Connection, column: str) -> None:
    """Each index holds all that a ranking filters by, so that only the rows shown are read."""
    for name, first in ((f"by_{column}", ""), (f"by_federation_and_{column}", "federation, ")):
        db.execute(
            f"""CREATE INDEX {name} ON player ({first}{column}, active, woman, born)
            WHERE {column} NOTNULL"""
        )
    db.execute(
        f"""INSERT INTO tally SELECT ?, ifnull(federation, ''), woman, {column}, count(*)
        FROM player WHERE {column} NOTNULL AND active = 1
        GROUP BY federation, {column}, active, woman""",
        [column],
    )
    db.execute(
        """INSERT INTO tally SELECT ?1, ?2, woman, rating, sum(players) FROM tally
        WHERE rating_column = ?1 GROUP BY woman, rating""",
        (column, EVERYONE),
    )


def _index_names(db: sqlite3.Connection, progress: Progress) -> None:
    named = progress(db.execute("SELECT position, name FROM player"), "Indexing", "names")
    db.executemany(
        "INSERT INTO search (rowid, terms) VALUES (?, ?)",
        ((position, " ".join(search.terms(name))) for position, name in named),
    )
    db.execute("CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab(main, search, row)")
    terms = db.execute("SELECT term FROM vocabulary WHERE term NOT GLOB '*[^a-z]*'")
    while words := [word for (word,) in islice(terms, _BATCH)]:
        sounds = similar.sound("\n".join(words)).split("\n")  # Far quicker than one by one.
        db.executemany("INSERT INTO word VALUES (?, ?)", zip(sounds, words, strict=True))


def _about(reader: ListReader) -> dict[str, object]:
    listed = reader.list
    notes = (Message("{}", note) for note in listed.notes)
    return {
        "source": listed.source,
        "size": reader.size,
        "from_fide": listed.from_fide,
        "month": listed.month,
        "type": listed.type,
        "has_ratings": listed.has_ratings,
        "named_types": listed.named_types,
        "notes": [(note.importance, note.parts) for note in notes] if listed.from_fide else [],
        "unreadable": reader.unreadable or [],
    }
