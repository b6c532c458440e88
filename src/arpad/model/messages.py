"""Notes and remedies as data, so that each front can put them into its own words.

A message names a setting or a command without spelling it. The terminal then shows an option, a
web page the label of a field, and Python a keyword argument.
"""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum, auto
from functools import lru_cache
from string import Formatter
from typing import NamedTuple, Self

# Marks for the settings that a reader can and cannot use, and an aside or a clause with the latter.
_USABLE, _UNUSABLE, _MARK = "\1", "\0", "[\0\1]"
_ADVICE = re.compile(
    rf"( \([^()]*{_UNUSABLE}[^()]*\)"
    rf"|(?:[.;:]|,(?= unless)) [^.;(]*{_UNUSABLE}[^.;(]*?(?=$|[.;]| \())"
)


class Setting(NamedTuple):
    """Something that the user can set, named by the library's keyword argument."""

    name: str
    value: str | bool | None = None
    """The value to give it, if the message suggests one."""


class Command(NamedTuple):
    """Something that the user can run, named by the library's call, such as "Book.publish"."""

    name: str
    arguments: tuple[str | Setting, ...] = ()


Wording = Callable[[Setting | Command], str]
"""How one front spells a setting or a command."""


class Importance(IntEnum):
    """Notes are shown in this order."""

    WARNING = auto()
    """The input may be wrong, or some of it was not used."""
    ASSUMPTION = auto()
    """A figure rests on something that the input does not say."""
    DETAIL = auto()


def in_python(part: Setting | Command) -> str:
    """The library's own wording."""

    def argument(each: str | Setting) -> str:
        if isinstance(each, str):
            return repr(each)
        return f"{each.name}={'...' if each.value is None else repr(each.value)}"

    if isinstance(part, Command):
        return f"`{part.name}({', '.join(map(argument, part.arguments))})`"
    return f"`{part.name if part.value is None else argument(part)}`"


class Message(str):
    """Text that remembers the settings and commands in it. As a string it has Python's wording.

    In the template, `{month}` is the setting of that name, and each `{}` takes the next value.
    Users' text belongs in the values. To put one message into another, pass it as a value, since
    an f-string would keep only its text.

    >>> Message("{} ends too late. Give a later {month}", "The cup")
    'The cup ends too late. Give a later `month`'
    """

    parts: tuple[str | Setting | Command, ...]
    importance: Importance

    def __new__(cls, template: str, *values: object, importance: Importance | None = None) -> Self:
        parts: list[str | Setting | Command] = []
        waiting = iter(values)
        for text, name, _, _ in _parsed(template):
            value = "" if name is None else Setting(name) if name else next(waiting)
            if isinstance(value, Message):
                parts += (text, *value.parts)
            else:
                parts += (text, value if isinstance(value, Setting | Command) else str(value))
        inherited = min(map(importance_of, values), default=Importance.DETAIL)
        message = super().__new__(cls, _spelt(parts, in_python))
        message.parts, message.importance = tuple(filter(None, parts)), importance or inherited
        return message

    def __getnewargs__(self) -> tuple[object, ...]:  # type: ignore[override]
        return "{}" * len(self.parts), *self.parts


@lru_cache(maxsize=1024)
def _parsed(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(template))


def _spelt(parts: Iterable[str | Setting | Command], wording: Wording) -> str:
    return "".join(part if isinstance(part, str) else wording(part) for part in parts)


def worded(text: str, wording: Wording) -> str:
    """A message in one front's words. Plain text stays as it is."""
    return _spelt(text.parts, wording) if isinstance(text, Message) else text


def without_advice(
    text: str, can_use: Callable[[Setting | Command], bool] = lambda part: False
) -> str:
    """A message without the sentences and asides that name only what its reader cannot use.

    The first sentence states the facts, and always stays.
    """
    if not isinstance(text, Message):
        return text
    marks = (
        re.sub(_MARK, "", part)
        if isinstance(part, str)
        else _USABLE
        if can_use(part)
        else _UNUSABLE
        for part in text.parts
    )
    named = (part for part in text.parts if not isinstance(part, str))
    kept: list[str | Setting | Command] = []
    for position, piece in enumerate(_ADVICE.split("".join(marks))):
        words = re.split(f"({_MARK})", piece)
        parts = [next(named) if n % 2 else word for n, word in enumerate(words)]
        kept += parts if position % 2 == 0 or _USABLE in piece else ()
    return Message("{}" * len(kept), *kept, importance=text.importance)


def joined(separator: str, texts: Iterable[str]) -> Message:
    """Like `str.join`, but the settings and commands are kept."""
    values = [value for text in texts for value in (separator, text)][1:]
    return Message("{}" * len(values), *values)


def sentence(text: str) -> Message:
    """The text with one full stop at its end."""
    return Message("{}" if text.endswith(".") else "{}.", text)


def warning(template: str, *values: object) -> Message:
    return Message(template, *values, importance=Importance.WARNING)


def assumption(template: str, *values: object) -> Message:
    return Message(template, *values, importance=Importance.ASSUMPTION)


def importance_of(note: object) -> Importance:
    return note.importance if isinstance(note, Message) else Importance.DETAIL


def by_importance(notes: Iterable[str]) -> tuple[str, ...]:
    """Each note once, the most important first."""
    return tuple(sorted(dict.fromkeys(notes), key=importance_of))
