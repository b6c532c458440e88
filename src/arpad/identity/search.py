"""Finding a player or an event by a name that the user typed, or by part of it."""

from collections.abc import Iterable
from typing import TypeVar

from arpad.identity.names import same, words
from arpad.model import InputError
from arpad.model.values import quote

Item = TypeVar("Item")


def fitting(text: str, items: Iterable[tuple[str, Item]]) -> list[Item]:
    """The items whose name is `text`, else those that hold its words, else its beginnings."""
    parts = words(text)
    found: tuple[list[Item], ...] = [], [], []
    for name, item in items if parts else ():
        theirs = words(name)
        if all(any(word.startswith(part) for word in theirs) for part in parts):
            found[0 if same(name, text) else 1 if set(parts) <= set(theirs) else 2].append(item)
    return found[0] or found[1] or found[2]


def no_such_player(text: str) -> InputError:
    cause = f"there is no player called {quote(text)}"
    return InputError(cause, "Give a name, part of one, or an id")
