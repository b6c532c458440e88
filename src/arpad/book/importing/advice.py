"""What the officer may want to do after a change. The log itself holds only facts."""

from collections.abc import Iterator

from arpad.book.rules import SET_RULES
from arpad.book.storage.store import LogEntry, Store
from arpad.model.messages import Command, Message, assumption, warning

# Facts that the first entry may record. Advice follows from finding them in its text.
TYPE_ASSUMED = "The list does not name its type, and is assumed to be standard"
LISTED_TWICE = "Possibly listed twice"
UNDER_FLOOR = "Under the floor, and so unrated"

_AFTER_OPENING = {
    LISTED_TWICE: warning("To see who may be listed twice, use {}", Command("Book.doubts")),
    UNDER_FLOOR: warning(
        "To keep the ratings that are under the floor, write rules with a line such as "
        "floor = 100, and apply them with {}",
        SET_RULES,
    ),
    TYPE_ASSUMED: assumption(
        "If the list is of rapid or blitz ratings, start a new book and give {type}"
    ),
}


def after(store: Store, entry: LogEntry) -> Iterator[Message]:
    if entry.action == "init":
        yield from (note for fact, note in _AFTER_OPENING.items() if f"\n{fact}" in entry.text)
    elif entry.action == "remove":
        sql = """SELECT event FROM report WHERE withdrawn = ?
            AND event NOT IN (SELECT event FROM report WHERE withdrawn IS NULL)"""
        yield from map(how_to_restore, store.column(sql, entry.entry))


def how_to_restore(event: int) -> Message:
    return Message("To bring the event back, use {}", Command("Book.restore", (str(event),)))
