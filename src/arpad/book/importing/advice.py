"""What the officer may want to do after a change. The log itself holds only facts."""

from collections.abc import Iterator, Sequence

from arpad.book.rules import set_rules
from arpad.book.storage.store import LogEntry, Store
from arpad.model import RatingType
from arpad.model.messages import Command, Message, Setting, assumption, warning
from arpad.model.values import some

# Facts that the first entry may record. Advice follows from finding them in its text.
TYPE_ASSUMED = "The list does not name its type, and is assumed to be standard"
LISTED_TWICE = "Possibly listed twice"
UNDER_FLOOR = "Under the floor, and so unrated"

_AFTER_OPENING = {
    LISTED_TWICE: warning("To see who may be listed twice, use {}", Command("Book.doubts")),
    TYPE_ASSUMED: assumption(
        "If the list is of rapid or blitz ratings, start a new book and give {type}"
    ),
}


def after(store: Store, entry: LogEntry) -> Iterator[Message]:
    if entry.action == "init":
        yield from (note for fact, note in _AFTER_OPENING.items() if f"\n{fact}" in entry.text)
    if entry.action in ("init", "rules") and _has_opening_under_floor(store, entry):
        yield warning(
            "To keep the opening ratings that are under the floor, write rules with a line such as "
            "floor = 100, and apply them from the opening list with {}",
            set_rules(store.opening),
        )
    raised = store.value("SELECT 1 FROM doubt WHERE raised = ?", entry.entry)
    if entry.action == "edit" and raised:
        yield warning("To say whether they are one person, use {}", Command("Book.doubts"))
    if entry.action == "members" and raised:
        yield warning(
            "A new member's name is near another's. To see it, use {}", Command("Book.doubts")
        )
    if entry.action == "remove":
        sql = """SELECT event FROM report WHERE withdrawn = ?
            AND event NOT IN (SELECT event FROM report WHERE withdrawn IS NULL)"""
        yield from map(how_to_restore, store.column(sql, entry.entry))


def _has_opening_under_floor(store: Store, entry: LogEntry) -> bool:
    """After new rules: only if they would have kept such a rating, but come too late for it."""
    if entry.action == "init":
        return f"\n{UNDER_FLOOR}" in entry.text
    floor_then, floor_now = (
        store.rules.edition(RatingType.STANDARD, month).floor or 0
        for month in (store.opening, store.latest.plus(1))
    )
    sql = "SELECT 1 FROM opening WHERE rating >= ? AND rating < ?"
    return floor_now < floor_then and bool(store.value(sql, floor_now, floor_then))


def new_players(names: Sequence[str], as_guests: bool) -> str:
    role = (", as guests" if names[1:] else ", as a guest") if as_guests else ""
    return f"New to the book{role}: {some(names, 10)}"


def how_to_admit(player: str = "NAME") -> Message:
    command = Command("Book.edit", (player, Setting("status", "member")))
    return Message(
        "A guest's games count, but a guest is not ranked. To make a member, use {}", command
    )


def how_to_restore(event: int) -> Message:
    return Message("To bring the event back, use {}", Command("Book.restore", (str(event),)))
