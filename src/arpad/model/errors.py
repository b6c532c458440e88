"""The error for unusable input, and a way to gather all of a file's faults into one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from arpad.model.messages import Message, Setting, joined, sentence

MAX_FAULTS = 1000
"""A file with this many is not read any further."""
_FAULTS_SHOWN = 50
_LINES_SHOWN = 10


class Place(NamedTuple):
    """Where a fact was read."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class InputError(ValueError):
    """Input that cannot be rated: where it is, what is wrong, and what to do.

    A file may have several faults. The error then describes the first, and `faults` has them all.
    """

    def __init__(
        self,
        cause: str,
        remedy: str,
        place: Place | None = None,
        others: Sequence["InputError"] = (),
    ) -> None:
        super().__init__(cause, remedy, place, others)
        self.cause, self.remedy, self.place, self._others = cause, remedy, place, tuple(others)

    @property
    def faults(self) -> tuple["InputError", ...]:
        return type(self)(self.cause, self.remedy, self.place), *self._others

    @property
    def settings(self) -> tuple[Setting, ...]:
        """The settings that the remedies name."""
        parts = joined("", (fault.remedy for fault in self.faults)).parts
        return tuple(dict.fromkeys(part for part in parts if isinstance(part, Setting)))

    def messages(self) -> list[Message]:
        """A message for each fault. One that recurs in a file is told once, with its lines."""
        lines: dict[tuple[str, str, str], list[int]] = {}
        for fault in self.faults:
            file, line = fault.place or ("", None)
            lines.setdefault((fault.cause, fault.remedy, file), []).extend(filter(None, [line]))
        told = [
            Message("{}{}. {}", _where(file, at), cause, sentence(remedy))
            for (cause, remedy, file), at in list(lines.items())[:_FAULTS_SHOWN]
        ]
        if len(self._others) + 1 >= MAX_FAULTS:
            told.append(Message("Reading stopped after {} faults.", f"{MAX_FAULTS:,}"))
        elif len(lines) > len(told):
            told.append(Message("There are {} more faults.", len(lines) - len(told)))
        return told

    def __str__(self) -> str:
        return "\n".join(self.messages())


def _where(file: str, lines: Sequence[int]) -> str:
    if len(lines) < 2:
        return f"{Place(file, *lines)}: " if file else ""
    more = f" and {len(lines) - _LINES_SHOWN} more" if len(lines) > _LINES_SHOWN else ""
    return f"{file}, lines {', '.join(map(str, lines[:_LINES_SHOWN]))}{more}: "


class Faults:
    """The faults found so far, so that a user can correct them all in one go."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, Place | None], InputError] = {}

    def __bool__(self) -> bool:
        return bool(self._found)

    def add(self, error: InputError) -> None:
        for fault in error.faults:
            self._found.setdefault((fault.cause, fault.place), fault)
        if len(self._found) >= MAX_FAULTS:
            self.raise_any()

    @contextmanager
    def caught(self) -> Iterator[None]:
        """Keep a fault that the block raises, and go on after the block."""
        try:
            yield
        except InputError as error:
            self.add(error)

    def raise_any(self) -> None:
        """Raise them as one error: file by file, and in the order of their lines."""
        if not self._found:
            return
        places = {fault: fault.place or Place("") for fault in self._found.values()}
        files = {file: n for n, file in enumerate(dict.fromkeys(p.file for p in places.values()))}
        first, *others = sorted(places, key=lambda f: (files[places[f].file], places[f].line or 0))
        raise type(first)(first.cause, first.remedy, first.place, others) from None
