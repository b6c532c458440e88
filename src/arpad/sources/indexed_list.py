"""A rating list in SQLite, which finds and ranks players without reading the rest."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from arpad.fide.ranking import JUNIOR_AGE, Category
from arpad.formats.rating_list import ListedPlayer, ListedRating, RatingList, UnreadableEntry
from arpad.identity import names, search, similar
from arpad.model import InputError, Month, Place, Player, RatingType
from arpad.model.messages import Command, Importance, Message, Setting, warning
from arpad.model.values import count, some

FORMAT = 1
"""An index of another format is made again. Raise it when a name's terms or sound change, too."""
EVERYONE = 0
"""In the tally, in place of a federation."""
DETAILS = """name, id, title, women_title, federation, sex, born, active,
    total_games, peak, own_id, born_assumed, line, rating, k, games"""
COLUMNS = ", ".join([DETAILS, *(f"{kind}, {kind}_k, {kind}_games" for kind in RatingType)])

_AMONG = "IN (SELECT value FROM json_each(?))"
# A common name has thousands of bearers, of whom the federation and birth year rule out most.
_NAMESAKES = "fingerprint = ?1 AND ifnull(federation = ?2, 1) AND ifnull(born = ?3, 1)"
_TOKEN = re.compile(r'[^\x00-\x20"\x7f]+')
_MOST_WORDS = 12


def connect(uri: str) -> sqlite3.Connection:
    """For several threads, which from Python 3.12 on would mix up any cached statements."""
    return sqlite3.connect(
        uri, uri=True, isolation_level=None, check_same_thread=False, cached_statements=0
    )


class IndexedList:
    """Threads may share it. `path` is its file in the cache, if it has one."""

    def __init__(self, db: sqlite3.Connection, path: Path | None = None) -> None:
        self._db, self._path = db, path
        if db.execute("PRAGMA user_version").fetchone()[0] != FORMAT:
            raise sqlite3.DatabaseError("another format")
        about = json.loads(db.execute("SELECT json FROM about").fetchone()[0])
        self.origin: str = about["origin"]
        self._unreadable = [UnreadableEntry(*each) for each in about["unreadable"]]
        self.list = _described(about)
        """Of a table of players, this has the entries too."""
        if self._unreadable:
            note = "The list has {} that cannot be read, so these players are missing: {}"
            lines, who = len(self._unreadable), some(each.name for each in self._unreadable)
            self.note(warning(note, count(lines, "line"), who))

    @classmethod
    def at(cls, path: Path) -> "IndexedList | None":
        """None if the file is missing, damaged or of another format."""
        try:
            uri = f"{path.absolute().as_uri()}?immutable=1&mode=ro"
            return cls(connect(uri), path)
        except (sqlite3.Error, ValueError, TypeError, KeyError):
            return None

    def __reduce__(self) -> tuple[object, ...]:
        return _reopened, (self._path or self._db.serialize(), self.list)

    def __del__(self) -> None:
        self._db.close()

    def copied_to(self, path: Path) -> "IndexedList":
        """A copy that outlasts whatever happens to the cache."""
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)
        return _reopened(path, self.list)

    def note(self, note: str) -> None:
        self.list = replace(self.list, notes=(*self.list.notes, note))

    def holding(self, players: Iterable[Player]) -> RatingList:
        """The list with every entry that may be one of these players."""
        if not self.list.from_fide:
            return self.list
        distinct = set(players)
        ids = {player.id for player in distinct if player.id}
        unnumbered = [
            (names.fingerprint(player.name), player.federation, player.born)
            for player in distinct
            if player.fide_id is None
        ]
        for each in self._unreadable:
            key = names.fingerprint(each.name)
            if each.id in map(str, ids) or any(key == theirs for theirs, _, _ in unnumbered):
                remedy = "Give the player's figures in a table, in place of this list"
                raise InputError(each.cause, remedy, Place(self.list.source, each.line))
        by_name = (each for details in unnumbered for each in self._entries(_NAMESAKES, *details))
        found = {each.player: each for each in chain(self.with_ids(ids), by_name)}
        return replace(self.list, entries=tuple(found.values()))

    def with_ids(self, ids: Collection[int | str]) -> Iterator[ListedPlayer]:
        return self._entries(f"id {_AMONG}", json.dumps([*ids]))

    def by_id(self) -> Iterator[ListedPlayer]:
        """Everyone who has a number for an id, in its order."""
        return self._entries("typeof(id) = 'integer' ORDER BY id")

    def called(self, name: str) -> Sequence[ListedPlayer]:
        found = self._entries("fingerprint = ?", names.fingerprint(name))
        return [each for each in found if names.same(each.player.name, name)]

    def fitting(self, text: str, most: int, whole_words: bool = False) -> Sequence[ListedPlayer]:
        """By the rule of `identity.search`, the best rated first."""
        ending = "" if whole_words else "*"
        readings = (_TOKEN.findall(" ".join(words)) for words in search.readings(text))
        return self._matching([[[f'"{w}"{ending}'] for w in words] for words in readings], most)

    def sounding_like(self, text: str, most: int) -> Sequence[ListedPlayer]:
        """Those who have each word, or one that sounds like it, give or take a letter."""
        choices = []
        for word in _TOKEN.findall(" ".join(names.words(search.in_latin(text))))[:_MOST_WORDS]:
            sounds = json.dumps(similar.sounds_near(word))
            alike = self._rows(f"SELECT word FROM word WHERE sound {_AMONG}", sounds)
            choices.append([f'"{word}"*', *(f'"{each}"' for (each,) in alike)])
        return self._matching([choices], most)

    def _matching(self, readings: Iterable[Sequence[Sequence[str]]], most: int) -> list[Any]:
        """Those who fit one reading: for each of its words, they have one of the choices."""
        query = " OR ".join(
            f"({' AND '.join(map('({})'.format, map(' OR '.join, words[:_MOST_WORDS])))})"
            for words in readings
            if words
        )
        hits = "position IN (SELECT rowid FROM search WHERE search MATCH ? LIMIT ?)"
        return [*self._entries(hits, query, most)] if query else []

    def by_rating(
        self, kind: RatingType, category: Category, year: int, inactive: bool = False
    ) -> Iterator[ListedPlayer]:
        """The category's rated players, highest first. Ages are counted in `year`."""
        where, values = self._within(kind, category, year, inactive)
        return self._entries(f"{where} ORDER BY {self._column(kind)} DESC", *values)

    def federations(self, kind: RatingType) -> Sequence[str]:
        """Those that have an active player."""
        sql = "SELECT DISTINCT federation FROM tally WHERE rating_column = ? AND federation > ''"
        return [name for (name,) in self._rows(sql, self._column(kind))]

    def tally(self, kind: RatingType, category: Category, year: int) -> Counter[int]:
        """How many of the category's active players have each rating."""
        column = self._column(kind)
        if category.juniors:
            where, values = self._within(kind, category, year, inactive=False)
            sql = f"SELECT {column}, count(*) FROM player WHERE {where} GROUP BY 1"
        else:
            values = column, category.federation or EVERYONE, category.women
            sql = """SELECT rating, sum(players) FROM tally
                WHERE rating_column = ? AND federation = ? AND woman >= ? GROUP BY 1"""
        return Counter(dict(self._rows(sql, *values)))

    def _column(self, kind: RatingType) -> str:
        return kind.value if kind in self.list.named_types else "rating"

    def _within(
        self, kind: RatingType, category: Category, year: int, inactive: bool
    ) -> tuple[str, Sequence[object]]:
        """`Category.holds` as SQL, which a property test holds equal to it."""
        asked = {
            "active = ?": not inactive,
            "woman = ?": category.women,
            "born >= ?": category.juniors and year - JUNIOR_AGE,
            "federation = ?": category.federation,
        }
        asked = {condition: value for condition, value in asked.items() if value}
        return " AND ".join([f"{self._column(kind)} NOTNULL", *asked]), [*asked.values()]

    def _entries(self, where: str, *values: object) -> Iterator[ListedPlayer]:
        named = [
            (kind, 3 * n) for n, kind in enumerate(RatingType) if kind in self.list.named_types
        ]
        for row in self._rows(f"SELECT {COLUMNS} FROM player WHERE {where}", *values):
            name, id, title, women_title, federation, sex, born, active = row[:8]
            total, peak, own_id, born_assumed, line, rating, k, games, *figures = row[8:]
            details = name, rating, id, k, born, total, peak, sex, federation, title
            yield ListedPlayer(
                Player(*details, own_id=bool(own_id)),
                {
                    kind: ListedRating(*figures[at : at + 3])
                    for kind, at in named
                    if figures[at + 2] is not None
                },
                games,
                bool(active),
                women_title,
                line,
                bool(born_assumed),
            )

    def _rows(self, sql: str, *values: object) -> Iterator[Any]:
        try:
            yield from self._db.execute(sql, values)
        except sqlite3.DatabaseError as error:
            raise _damaged(str(error)) from None


def _damaged(sign: str) -> InputError:
    remedy = Message("Empty the cache with {}, and try again", Command("clear_cache"))
    return InputError(f"the cache's copy of the list cannot be read ({sign})", remedy)


def _described(about: Any) -> RatingList:
    def note(importance: int, parts: Sequence[Any]) -> Message:
        values = (part if isinstance(part, str) else Setting(*part) for part in parts)
        return Message("{}" * len(parts), *values, importance=Importance(importance))

    return RatingList(
        source=about["source"],
        entries=(),
        size=about["size"],
        from_fide=about["from_fide"],
        month=about["month"] and Month(*about["month"]),
        type=about["type"] and RatingType(about["type"]),
        has_ratings=about["has_ratings"],
        named_types=tuple(map(RatingType, about["named_types"])),
        notes=tuple(note(*each) for each in about["notes"]),
    )


def _reopened(source: Path | bytes, described: RatingList) -> IndexedList:
    if isinstance(source, bytes):
        db = connect(":memory:")
        db.deserialize(source)
        found = IndexedList(db)
    elif (found := IndexedList.at(source)) is None:  # type: ignore[assignment]
        raise _damaged("it has been deleted")
    found.list = described
    return found
