"""What the user says that a table's columns hold, as in `white=Home,black=Away,result=Score`."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from arpad.formats import header_words
from arpad.formats.header_words import GAME_FIELDS, PLAYER_FIELDS, Meaning
from arpad.model import InputError
from arpad.model.messages import Message, Setting
from arpad.model.values import clean, quote, some

Columns: TypeAlias = str | Mapping[str, str | Sequence[str]]
"""As the library takes them: text, or each role with its label or labels."""

IGNORE, WHOSE, BRACKETS = "ignore", "whose", "brackets"
GIVEN = -1
"""The rank of a meaning that the user gave."""
PAIRS = (
    ("white", "black"),
    ("player1", "player2"),
    ("home", "away"),
    ("winner", "loser"),
    ("player", "opponent"),
)
"""The ways to call a game's two sides. A header is read by the first that it has."""
OF_A_SIDE = (
    *("name", "given", "surname", "fide_id", "id", "rating", "k", "born", "games", "peak"),
    *("sex", "federation", "title", "time_control", "score", "colour"),
)
"""The fields that a table of games may give for each side."""

_SPELT = {"given": "first_name", "remark": "notes", "address": "game_id", "clock": "time"}
_ENTRY = re.compile(r'([^=,]*)=\s*(?:"((?:[^"]|"")*)"\s*|([^,]*))(?:,|$)')
_MAX_TEXT = 10_000
_EXAMPLE = Setting("columns", "white=Home,black=Away,result=Score")


def role_of(field: str, side: str = "") -> str:
    """What the user calls a field."""
    spelt = _SPELT.get(field, field)
    return side if side and field == "name" else f"{side}_{spelt}" if side else spelt


_ROLES = {role_of(field): Meaning(field, "", GIVEN) for field in PLAYER_FIELDS | GAME_FIELDS} | {
    role_of(field, side): Meaning(field, side, GIVEN)
    for pair in PAIRS
    for side in pair
    for field in OF_A_SIDE
}


class Entry(NamedTuple):
    role: str
    label: str
    """A column's. Under `whose` and `brackets` it is the answer itself."""

    @property
    def meaning(self) -> Meaning | None:
        return _ROLES.get(self.role)

    @property
    def names_a_column(self) -> bool:
        return self.role not in (WHOSE, BRACKETS)

    @property
    def is_of_players(self) -> bool:
        """Whether a table of players can have such a column."""
        meaning = self.meaning
        return bool(meaning and meaning.side in ("", "player") and meaning.field in PLAYER_FIELDS)

    def __str__(self) -> str:
        quoted = '"' + self.label.replace('"', '""') + '"'
        needs_quotes = re.search('[,="]', self.label)
        return f"{self.role}={quoted if needs_quotes else self.label}"


@dataclass(frozen=True)
class ColumnMap:
    """The parsed `columns`. Its `str` is text that parses back to it."""

    entries: tuple[Entry, ...]

    @classmethod
    def parse(cls, given: Columns) -> "ColumnMap":
        if not isinstance(given, str | Mapping):
            raise _malformed(f"a {type(given).__name__} does not name columns")
        pairs = _pairs_in(given) if isinstance(given, str) else _pairs_of(given)
        entries = tuple(dict.fromkeys(_entry(role, label) for role, label in pairs))
        labels = Counter(_key(entry.label) for entry in entries if entry.names_a_column)
        if twice := next((each for each in entries if labels[_key(each.label)] > 1), None):
            second = quote(f"{twice.label}#2")
            remedy = Message(
                "Name it once in {columns}. A second column of that label is {}", second
            )
            raise InputError(f"the column {quote(twice.label)} is given two meanings", remedy)
        return cls(entries)

    def __str__(self) -> str:
        return ",".join(map(str, self.entries))

    def __bool__(self) -> bool:
        return bool(self.entries)

    def answer(self, role: str) -> str:
        """What was given as `whose` or `brackets`."""
        return next((entry.label for entry in self.entries[::-1] if entry.role == role), "")

    def plus(self, other: "ColumnMap") -> "ColumnMap":
        """With the other's entries, which replace those for the same columns."""
        taken = {_key(entry.label) for entry in other.entries}
        return ColumnMap((*(e for e in self.entries if _key(e.label) not in taken), *other.entries))

    def found_in(self, header: Sequence[str]) -> dict[int, Entry]:
        """The entries whose labels the header has, by column."""
        places = {_key(label): at for at, label in enumerate(unique_labels(header))}
        named = (entry for entry in self.entries if entry.names_a_column)
        return {places[_key(e.label)]: e for e in named if _key(e.label) in places}

    def fits(self, header: Sequence[str]) -> bool:
        """Whether the header has all the labels given for games, or all those for players."""
        found = set(self.found_in(header).values())
        named = {entry for entry in self.entries if entry.meaning}
        of_players = {entry for entry in named if entry.is_of_players}
        parts = [of_players, named - of_players]
        if not named:
            parts = [{entry for entry in self.entries if entry.role == IGNORE}]
        return any(part and part <= found for part in parts)


def unique_labels(header: Sequence[str]) -> list[str]:
    """What to call each column: the second `Rtg` is `Rtg#2`, and a third without a label `#3`."""
    seen, found = Counter[str](), []
    for number, label in enumerate(map(clean, header), 1):
        seen[_key(label)] += 1
        again = seen[_key(label)]
        found.append(f"#{number}" if not label else f"{label}#{again}" if again > 1 else label)
    return found


def _key(label: str) -> str:
    return label.casefold()


def _pairs_in(text: str) -> Iterable[tuple[str, str]]:
    if len(text) > _MAX_TEXT:
        raise _malformed(f"the columns are named in over {_MAX_TEXT:,} characters")
    text, at = clean(text), 0
    while at < len(text):
        if not (match := _ENTRY.match(text, at)):
            raise _malformed(f"{quote(text[at:].split(',')[0].strip())} does not name a column")
        yield match[1], match[3] if match[2] is None else match[2].replace('""', '"')
        at = match.end()


def _pairs_of(given: Mapping[str, str | Sequence[str]]) -> Iterable[tuple[str, str]]:
    for role, labels in given.items():
        several = labels if isinstance(labels, list | tuple) else [labels]
        yield from ((str(role), str(label)) for label in several)


def _entry(typed: str, label: str) -> Entry:
    role, label = _role(typed.strip()), clean(label)
    if role is None:
        near = difflib.get_close_matches(typed.strip().lower()[:40], sorted(_ROLES), 1, 0.75)
        remedy = Message(
            "In {columns}, write the meaning first and the column's label second. {}",
            f"Perhaps you meant {near[0]}"
            if near
            else "The usual meanings are white, black, player1, player2, result, winner, date, "
            "name, rating and ignore",
        )
        raise InputError(f"{quote(typed.strip())} is nothing that a column can hold", remedy)
    if not label:
        raise _malformed(f"no column is named for {role}")
    if role == BRACKETS and (label := label.lower()) not in ("rating", "name"):
        remedy = Message("In {columns}, write brackets=rating or brackets=name")
        raise InputError(f"{quote(label)} does not say what the brackets hold", remedy)
    return Entry(role, label)


def _role(typed: str) -> str | None:
    """A role may be written in any way that a label can."""
    if typed.lower() in (*_ROLES, IGNORE, WHOSE, BRACKETS):
        return typed.lower()
    if not (meaning := header_words.in_games(typed)):
        return None
    side = header_words.LETTERED.get(meaning.side, meaning.side)
    return role if (role := role_of(meaning.field, side)) in _ROLES else None


def _malformed(cause: str) -> InputError:
    remedy = Message("Write it like {}, with quotes around a label that has a comma", _EXAMPLE)
    return InputError(cause, remedy)


@dataclass
class ColumnsSeen:
    """What the tables of one command have had so far, so that a mistyped label is noticed."""

    labels: dict[str, None] = field(default_factory=dict)
    used: set[Entry] = field(default_factory=set)

    def add(self, other: "ColumnsSeen") -> None:
        self.labels.update(other.labels)
        self.used.update(other.used)

    def require_all_of(self, given: ColumnMap) -> None:
        unused = [e for e in given.entries if e.names_a_column and e not in self.used]
        if not unused:
            return
        if not self.labels:
            cause = "columns are named, but none of the files is a table"
            raise InputError(cause, Message("Leave out {columns}"))
        label, role = quote(unused[0].label), unused[0].role
        if _key(unused[0].label) in map(_key, self.labels):
            cause = f"the table with the column {label} has no use for {role}"
            remedy = Message(
                "In {columns}, name both players and the result, or leave {} out", role
            )
            raise InputError(cause, remedy)
        cause = f"no table has a column {label}. The columns are: {some(self.labels, 40)}"
        raise InputError(cause, Message("Correct the label in {columns}"))
