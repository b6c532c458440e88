"""The question that the book asks before a report drops, changes or repeats stored games."""

from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from arpad.book.importing.import_results import MOST_CHANGES
from arpad.book.storage.catalogue import BookEvent
from arpad.book.storage.reports import ReportHeader
from arpad.model import InputError, Place
from arpad.model.messages import Message, Setting
from arpad.model.values import quote, some


class Answer(StrEnum):
    REPLACES = auto()
    NEW = auto()


class Conflict(NamedTuple):
    """A report that may be a new version of an event in the book, or may hold other games."""

    name: str
    source: str
    event: BookEvent
    resemblance: str
    changes: tuple[str, ...]
    """What would change if the report replaced the event."""
    event_is_new: bool
    """The event's report is among those being added."""

    @property
    def suspicion(self) -> str:
        event = self.event
        other = f"event {event.number}, {quote(event.name)} of {event.start}"
        if self.event_is_new:
            other = f"{quote(event.name)} in {event.source or 'another of these reports'}"
        return f"{quote(self.name)} may be another version of {other}. {self.resemblance}"

    def as_error(self) -> InputError:
        new = Setting("new", True)
        if self.event_is_new:
            remedy = Message("Add only the right one. If they hold different games, give {}", new)
        else:
            replaces = Setting("replaces", str(self.event.number))
            remedy = Message(
                "To replace it, give {}. If these are other games, give {}. Otherwise leave the "
                "repeated games out",
                replaces,
                new,
            )
        changes = some(self.changes, MOST_CHANGES)
        cause = f"{self.suspicion}. Replacing the event would change this: {changes}"
        return InputError(cause, remedy, Place(self.source))


Ask = Callable[[Conflict], Answer | None]


class Consent(NamedTuple):
    """What the officer has answered beforehand, and how to ask about the rest."""

    replaces: Sequence[ReportHeader] = ()
    new: bool = False
    ask: Ask | None = None

    def answer(self, conflict: Conflict) -> Answer | None:
        named = any(header.event == conflict.event.number for header in self.replaces)
        if named and not conflict.event_is_new:
            return Answer.REPLACES
        return Answer.NEW if self.new else self.ask and self.ask(conflict)


class ConsentError(InputError):
    """Nothing was added, because these `conflicts` have no answer."""

    conflicts: tuple[Conflict, ...] = ()

    @classmethod
    def of(cls, conflicts: Sequence[Conflict]) -> "ConsentError":
        first, *others = (conflict.as_error() for conflict in conflicts)
        error = cls(first.cause, first.remedy, first.place, others)
        error.conflicts = tuple(conflicts)
        return error
