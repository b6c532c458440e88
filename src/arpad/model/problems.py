"""Something that is wrong in a report, or missing from it."""

from enum import StrEnum, auto
from typing import NamedTuple

from arpad.model.errors import Place
from arpad.model.messages import Message


class Severity(StrEnum):
    ERROR = auto()
    """Something is wrong, such as a contradiction."""
    WARNING = auto()
    """Something is missing, or may be wrong."""


class Problem(NamedTuple):
    """One finding of `check`, with its place and its remedy."""

    severity: Severity
    cause: str
    remedy: str
    place: Place | None
    player: str | None = None
    """Whom it is about, where the cause does not name them."""
    bears_on_ratings: bool = False
    """The ratings that the report gives may be wrong because of it."""

    @property
    def line(self) -> int | None:
        return self.place.line if self.place else None

    @property
    def message(self) -> Message:
        return Message("{}. {}.", _capitalised(self.cause), self.remedy)


def _capitalised(text: str) -> str:
    first, *rest = text.parts if isinstance(text, Message) else (text,)
    first = first[:1].upper() + first[1:] if isinstance(first, str) else first
    return Message("{}" * (1 + len(rest)), first, *rest)
