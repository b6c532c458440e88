"""Finding a player or an event by a name that the user typed, or by part of it.

A text fits a name if each of its words begins one of the name's `terms`. Every search follows that
rule: the commands', the served pages' index, and the script of the static site.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from arpad.identity.names import same, words
from arpad.model import InputError
from arpad.model.values import quote

Item = TypeVar("Item")

# What people write for these letters where they cannot type them, as in FIDE's list.
_SPELT_OUT = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj", "œ": "oe", "þ": "th"}
)
# The letters that a browser cannot make plain by dropping an accent are among these.
_LETTERS = (*filter(str.islower, map(chr, range(ord("ß"), ord("ž") + 1))), "ς")
# Like "Berg, Anna Lena" or "Anna Berg": the words are all the terms that there are.
_ORDINARY = re.compile(r"[A-Z][a-z]*,?(?:[ -][A-Z][a-z]*\.?)*")
# The pieces of "O'Brien", "DeVries", "li_wen" and "(U12)".
_PIECE = re.compile(r"[A-Z]*[a-z]+|[A-Z]+|[0-9]+")


def _spelt_out(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().translate(_SPELT_OUT)


def in_latin(text: str) -> str:
    if text.isascii():
        return text
    from anyascii import anyascii

    return anyascii(text)


def readings(text: str) -> list[tuple[str, ...]]:
    """The words of a typed text: without their accents and, if that differs, spelt out."""
    return list(filter(None, dict.fromkeys((words(text), words(_spelt_out(text))))))


def letters() -> dict[str, list[str]]:
    """The two `readings` of each special letter, for a search that runs in the browser."""
    return {each: [*words(each), *words(_spelt_out(each))] for each in _LETTERS}


def terms(name: str) -> Collection[str]:
    """The words by which a name is found: its own, in Latin letters too, and their pieces."""
    if _ORDINARY.fullmatch(name):
        return words(name)
    found, latin, spellings = set[str](), in_latin(name), {name}
    if not name.isascii():
        spellings |= {latin, _spelt_out(name)}
    for spelling in spellings:
        found.update(words(spelling))
        surname, comma, _ = spelling.partition(",")
        if comma:
            found.add("".join(words(surname)))
    found.update(map(str.lower, _PIECE.findall(latin)))
    return found


def _found(text: str, items: Iterable[tuple[str, Item]]) -> Iterator[tuple[str, Item]]:
    beginnings = [[f" {word}" for word in reading] for reading in readings(text)]
    for name, item in items if beginnings else ():
        holds = f" {' '.join(terms(name))}".__contains__
        if any(all(map(holds, reading)) for reading in beginnings):
            yield name, item


def all_fitting(text: str, items: Iterable[tuple[str, Item]]) -> list[Item]:
    """Every item that the text fits, for a reader who will choose among them."""
    return [item for _, item in _found(text, items)]


def fitting(text: str, items: Iterable[tuple[str, Item]]) -> list[Item]:
    """The items that the text fits best, for a command that needs one.

    Best is the name itself, then its whole words, then whole terms, and last their beginnings.
    """
    typed = list(map(set, readings(text)))

    def closeness(name: str) -> tuple[bool, ...]:
        whole_terms = any(reading.issubset(terms(name)) for reading in typed)
        return same(name, text), typed[0].issubset(words(name)), whole_terms

    found = [(closeness(name), item) for name, item in _found(text, items)]
    best = max((close for close, _ in found), default=None)
    return [item for close, item in found if close == best]


def no_such_player(text: str) -> InputError:
    cause = f"there is no player called {quote(text)}"
    return InputError(cause, "Give a name, part of one, or an id")
