"""The book's players: finding one, and entering a new one."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arpad.book.storage import membership
from arpad.book.storage.membership import Membership, Public, Role
from arpad.book.storage.store import Store, among
from arpad.formats import fields
from arpad.identity import names, search
from arpad.model import InputError, Player, values
from arpad.model.values import quote, some

DETAILS = ("name", "id", "title", "women_title", "federation", "sex", "born")
COLUMNS = ", ".join(("number", *DETAILS))
FROM_AN_AGE = 2
"""In `born_given`: the opening list gave an age, so the year may be one too late."""
_ALL_REPORTED = json.dumps(["name", "id", "title", "federation", "sex"])
PRESENT = """(member OR merged_into NOTNULL
    OR EXISTS (SELECT 1 FROM player AS alias WHERE alias.merged_into = player.number)
    OR EXISTS (SELECT 1 FROM entrant JOIN report USING (report)
        WHERE entrant.player = player.number AND withdrawn IS NULL))"""
"""A player whom only a withdrawn report named, and the officer never, is no longer in the book."""
LISTED = f"""({PRESENT} OR EXISTS (
    SELECT 1 FROM standing WHERE standing.player = number AND withdrawn IS NULL))"""
"""One who has left is still found while a published list has them."""


class Member(NamedTuple):
    """A player of the book."""

    number: int
    name: str
    id: int | str | None
    title: str | None
    women_title: str | None
    federation: str | None
    sex: str | None
    born: int | None

    @property
    def handle(self) -> str:
        """What names this player alone in a command."""
        return f"@{self.number}"

    def as_player(self) -> Player:
        return Player(self.name, id=self.id, born=self.born, federation=self.federation)

    def __str__(self) -> str:
        details = (self.handle, self.id and f"id {self.id}", self.born and f"born {self.born}")
        return f"{self.name} ({', '.join(map(str, filter(None, details)))})"


def member(store: Store, number: int) -> Member:
    return Member(*store.row(f"SELECT {COLUMNS} FROM player WHERE number = ?", number))


def members(store: Store, numbers: Sequence[int]) -> list[Member]:
    sql = f"SELECT {COLUMNS} FROM player WHERE number IN (SELECT value FROM json_each(?))"
    found = {row[0]: Member._make(row) for row in store.db.execute(sql, [among(numbers)])}
    return [found[number] for number in numbers]


class Person(NamedTuple):
    """A player, with their place in the club."""

    player: Member
    status: Role
    public: Public
    """How much the public pages show."""
    public_chosen: bool
    """The officer said so, and it is not just the default."""


def person(store: Store, player: Member) -> Person:
    own = membership.of(store, player.number)
    return Person(player, own.role, membership.shown(store, own, player.born), bool(own.public))


def alphabetical(store: Store) -> list[Member]:
    sql = f"SELECT {COLUMNS} FROM player WHERE merged_into IS NULL AND {LISTED}"
    found = map(Member._make, store.db.execute(sql))
    return sorted(found, key=lambda each: (names.words(each.name), each.number))


def next_number(store: Store) -> int:
    return int(store.value("SELECT coalesce(max(number), 0) + 1 FROM player"))


def present_names(store: Store) -> list[str]:
    return store.column(f"SELECT name FROM player WHERE {PRESENT}")


def identified(store: Store, text: str) -> list[int]:
    """The players with this id, or this number as in "@12"."""
    if text.startswith("@") and (number := values.whole_number(text[1:])):
        return store.column("SELECT number FROM player WHERE number = ?", number)
    sql = f"SELECT number FROM player WHERE id = ? AND {LISTED}"
    return store.column(sql, fields.player_id(text))


def find(store: Store, name_or_id: str | int, follow_merges: bool = True) -> Member:
    """One player by id, by number as in "@12", or by name or part of it."""
    text = values.clean(str(name_or_id))
    if not (found := identified(store, text)):
        everyone = store.db.execute(f"SELECT name, number FROM player WHERE {LISTED}")
        found = search.fitting(text, store.progress(everyone, "Searching", "players"))
        found = found or search.fitting(
            text, store.db.execute("SELECT name, player FROM former_name")
        )
    found = list(dict.fromkeys(map(store.person, found) if follow_merges else found))
    if not found:
        raise search.no_such_player(text)
    if len(found) > 1:
        first = [member(store, number) for number in found[:5]]
        raise InputError(
            f"{quote(text)} could be {some([*first, *found[5:]])}",
            "Give more of the name, the id, or the number with its @",
        )
    return member(store, found[0])


def create(store: Store, p: Player) -> Member:
    """Enter a player from a report. Absence from FIDE's whole list shows that they are unrated."""
    vouched = store.whole_list and p.fide_id and store.federation in (None, p.federation)
    details = p.name, p.id, p.title, None, p.federation, p.sex, p.born
    row = store.db.execute(
        f"INSERT INTO player ({COLUMNS}, vouched, reported) VALUES (NULL{', ?' * 9})",
        (*details, int(bool(vouched)), _ALL_REPORTED),
    )
    number = row.lastrowid or 0
    if store.has_members:
        membership.save(store, number, Membership(Role.GUEST))
    return Member(number, *details)


def update(store: Store, number: int, details: Mapping[str, object]) -> None:
    if details:
        columns = ", ".join(f"{column} = ?" for column in details)
        store.db.execute(
            f"UPDATE player SET {columns} WHERE number = ?", (*details.values(), number)
        )


def other_bearer(store: Store, player: Member, id: object) -> Member | None:
    """Someone else in the book who has this id."""
    bearers = store.column(f"SELECT number FROM player WHERE id = ? AND {PRESENT}", id)
    others = set(map(store.person, bearers)) - {store.person(player.number)}
    return member(store, min(others)) if others else None


def latest_rating(store: Store, number: int) -> int | None:
    """As published. The standard one comes first."""
    sql = """SELECT rating FROM standing WHERE player = ? AND withdrawn IS NULL
        ORDER BY type DESC, month DESC"""
    rating: int | None = store.value(sql, number)
    return rating
