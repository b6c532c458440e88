"""The records that say what became of each added report."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from arpad.book.lists.rating_changes import RatingChange
from arpad.book.storage.catalogue import BookEvent
from arpad.book.storage.possible_duplicates import Doubt
from arpad.model import Month
from arpad.model.values import some

MOST_CHANGES = 20
"""A message or a log entry names this many of a report's changes."""


class Outcome(StrEnum):
    ADDED = auto()
    EXTENDED = auto()
    REPLACED = auto()
    RESTORED = auto()
    UNCHANGED = auto()
    REMOVED = auto()


class Receipt(NamedTuple):
    outcome: Outcome
    event: BookEvent
    changes: tuple[str, ...] = ()

    @property
    def is_change(self) -> bool:
        return self.outcome not in (Outcome.UNCHANGED, Outcome.REMOVED)

    def __str__(self) -> str:
        event = self.event
        text = f"Event {event.number}, {event.name} ({event.source}), {self.outcome}"
        return f"{text}: {some(self.changes, MOST_CHANGES)}" if self.changes else text


@dataclass(frozen=True)
class Added:
    receipts: tuple[Receipt, ...]
    new_players: tuple[str, ...]
    doubts: tuple[Doubt, ...]
    """Those that these reports raised."""
    notes: tuple[str, ...]
    corrects: Month | None
    """The first published list that awaits correction."""
    steps: tuple[RatingChange, ...] = field(default=(), repr=False, compare=False)
    """Only in a dry run: the live ratings of these reports' players."""
    club: bool = field(default=False, repr=False)
    as_guests: bool = False
    """The new players are guests, since the club has a list of members."""
