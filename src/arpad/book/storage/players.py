"""The book's players: finding one, and the officer's changes to who is who."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arpad.book.storage.co_appearances import CoAppearances
from arpad.book.storage.store import LogEntry, Store, among, month_of
from arpad.formats import fields
from arpad.identity import search
from arpad.model import InputError, Month, Player, values
from arpad.model.messages import Command, Message
from arpad.model.values import quote, some

DETAILS = ("name", "id", "title", "women_title", "federation", "sex", "born")
COLUMNS = ", ".join(("number", *DETAILS))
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
        f"INSERT INTO player ({COLUMNS}, vouched) VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*details, int(bool(vouched))),
    )
    return Member(row.lastrowid or 0, *details)


def update(store: Store, number: int, details: Mapping[str, object]) -> None:
    if details:
        columns = ", ".join(f"{column} = ?" for column in details)
        store.db.execute(
            f"UPDATE player SET {columns} WHERE number = ?", (*details.values(), number)
        )


def _first_month(store: Store, number: int) -> Month | None:
    """The first published list that may depend on who this player is."""
    month = store.value(
        """SELECT min(month) FROM (
            SELECT month FROM standing WHERE player IN (SELECT value FROM json_each(?1))
            UNION ALL SELECT month FROM entrant JOIN part USING (report)
            WHERE player IN (SELECT value FROM json_each(?1)))""",
        among(store.aliases(number)),
    )
    return month_of(month) if month else None


def edit(store: Store, player: Member, typed: Mapping[str, object], reason: str | None) -> LogEntry:
    """Change details. An empty text clears one."""
    if not typed:
        remedy = Message("Give a detail, such as {name} or {born}")
        raise InputError("there is nothing to change", remedy)
    details = {field: _detail(field, values.clean(str(value))) for field, value in typed.items()}
    for other in store.column(
        f"SELECT number FROM player WHERE id = ? AND {PRESENT}", details.get("id")
    ):
        if store.person(other) != player.number:
            raise InputError(
                f"that id belongs to {member(store, store.person(other))}",
                Message(
                    "If they are one person, use {}",
                    Command("Book.merge", (player.handle, f"@{store.person(other)}")),
                ),
            )
    update(store, player.number, {**details, "edited": 1})
    if "born" in details:
        update(store, player.number, {"born_given": int(details["born"] is not None)})
        store.touch(_first_month(store, player.number))
    changes = (
        f"{field} {getattr(player, field) or 'none'} -> {value or 'none'}"
        for field, value in details.items()
    )
    return store.log("edit", f"{player}: {'; '.join(changes)}", reason)


def _detail(field: str, text: str) -> object:
    if not text and field != "name":
        return None
    value = {
        "name": str,
        "id": fields.player_id,
        "title": fields.title,
        "federation": lambda text: text.upper() if re.fullmatch("[A-Za-z]{3}", text) else None,
        "sex": fields.sex,
        "born": values.parse_birth_year,
    }[field](text)  # type: ignore[operator]
    if not value:
        examples = {"name": "'Berg, Ida'", "id": "1503014", "title": "FM or WGM", "sex": "F or M"}
        examples["federation"] = "NOR"
        raise InputError(
            f"{quote(text)} is not a usable {field}", f"Write it like {examples[field]}"
        )
    return value


def merge(store: Store, duplicate: Member, kept: Member, reason: str | None) -> LogEntry:
    """`duplicate` was `kept` all along, who gains the details that they lacked."""
    if duplicate.number == kept.number:
        raise InputError(f"both names refer to {kept}", "Name two different players")
    if event := CoAppearances(store).against(duplicate.number, kept.number):
        raise InputError(
            f"{duplicate} and {kept} are two players in {quote(event)}",
            "If they are one person, correct that report and add it again",
        )
    lent = {field: getattr(duplicate, field) for field in DETAILS if not getattr(kept, field)}
    lent = {field: value for field, value in lent.items() if value}
    sql = "SELECT born_given, vouched FROM player WHERE number = ?"
    born_given, vouched = store.row(sql, duplicate.number)
    if born_given and "born" in lent:
        lent["born_given"] = 1
    if vouched or "born_given" in lent:  # Either bears on the past of the player who is kept.
        store.touch(_first_month(store, kept.number))
    store.touch(_first_month(store, duplicate.number))
    update(store, kept.number, lent)
    update(store, duplicate.number, {"merged_into": kept.number, "lent": json.dumps(list(lent))})
    return store.log("merge", f"{duplicate} is {kept}", reason)


def unmerge(store: Store, duplicate: Member, reason: str | None) -> LogEntry:
    kept = member(store, store.merged[duplicate.number])
    lent = json.loads(store.value("SELECT lent FROM player WHERE number = ?", duplicate.number))
    returned: dict[str, object] = {
        f: None for f in DETAILS if f in lent and getattr(kept, f) == getattr(duplicate, f)
    }
    if "born" in returned:
        returned["born_given"] = 0
    store.touch(_first_month(store, store.person(kept.number)))
    update(store, kept.number, returned)
    update(store, duplicate.number, {"merged_into": None, "lent": None})
    return store.log("separate", f"{duplicate} is no longer merged into {kept}", reason)


def forget_births(store: Store, numbers: Iterable[int]) -> None:
    """A birth year that only a removed report gave goes with it."""
    store.db.execute(
        f"""UPDATE player SET born = (
            SELECT min(entrant.born) FROM entrant JOIN report USING (report)
            WHERE entrant.player = player.number AND withdrawn IS NULL)
        WHERE number IN (SELECT value FROM json_each(?)) AND NOT born_given AND {PRESENT}""",
        [among(numbers)],
    )
