"""What reports say about players. It fills gaps in the book, and leaves with the report."""

import json
from collections.abc import Collection, Iterable, Iterator

from arpad.book.storage import players
from arpad.book.storage.players import PRESENT, Member
from arpad.book.storage.store import Store, among
from arpad.model import Player

_FILLED = ("id", "title", "federation", "sex", "born")


def of(store: Store, number: int) -> set[str]:
    """The details that neither the opening list nor the officer gave."""
    fields, born_given = store.row(
        "SELECT reported, born_given FROM player WHERE number = ?", number
    )
    return {*json.loads(fields or "[]"), *(() if born_given else ("born",))}


def mark(store: Store, number: int, fields: Collection[str], reported: bool) -> None:
    """Record whether these details are now the reports'."""
    known = of(store, number)
    known = known.union(fields) if reported else known.difference(fields)
    players.update(store, number, {"reported": json.dumps(sorted(known - {"born"}))})


def lend(store: Store, duplicate: int, kept: int, fields: Collection[str]) -> None:
    """Details that a merge copies stay the reports', or the officer's."""
    theirs = of(store, duplicate)
    mark(store, kept, theirs.intersection(fields), reported=True)
    mark(store, kept, set(fields) - theirs, reported=False)


def complete(store: Store, known: Member, shown: Player) -> Member:
    """Fill in the details that the book lacks. A report overrules none."""
    given = {field: getattr(shown, field) for field in _FILLED if not getattr(known, field)}
    if not (lacking := {field: value for field, value in given.items() if value}):
        return known
    players.update(store, known.number, lacking)
    mark(store, known.number, lacking, reported=True)
    return known._replace(**lacking)


def refresh(store: Store, numbers: Iterable[int]) -> None:
    """Take each reported detail anew, from the first event that still gives it."""
    everyone = {each for number in numbers for each in (number, store.person(number))}
    taught = store.column(
        f"""SELECT number FROM player WHERE number IN (SELECT value FROM json_each(?))
        AND (reported NOTNULL OR (born NOTNULL AND NOT born_given)) AND {PRESENT}""",
        among(everyone),
    )
    for known in players.members(store, taught):
        details = {f: next(_told(store, known, f), None) for f in of(store, known.number)}
        details = {
            field: value
            for field, value in details.items()
            if value != getattr(known, field) and (value or field != "name")
        }
        players.update(store, known.number, details)


def _told(store: Store, player: Member, field: str) -> Iterator[object]:
    """A merge keeps the name of the player who is kept, and an id stays with its bearer."""
    numbers = [player.number] if field == "name" else store.aliases(player.number)
    for value in store.column(
        f"""SELECT entrant.{field} FROM entrant JOIN report USING (report)
        WHERE player IN (SELECT value FROM json_each(?)) AND withdrawn IS NULL
        AND entrant.{field} NOTNULL ORDER BY event, seat""",
        among(numbers),
    ):
        if field != "id" or value == player.id or not players.other_bearer(store, player, value):
            yield value
