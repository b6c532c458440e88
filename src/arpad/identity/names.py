"""Telling whether two spellings are one name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import TypeVar

Item = TypeVar("Item")

_ACCENTS = re.compile("[\u0300-\u036f'’`]")
# Letters whose mark is no separate accent in Unicode.
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae"})
_PUNCTUATION = re.compile(r"[\s,.\-\u2010-\u2015]+")


@lru_cache(maxsize=1 << 16)
def words(name: str) -> tuple[str, ...]:
    """A name's words in order, without case, accents or punctuation."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).casefold()
    if not plain.isascii():
        plain = plain.translate(_STROKES)
    return tuple(_PUNCTUATION.sub(" ", plain).split())


def key(name: str) -> tuple[str, ...]:
    """Equal for "Surname, Given" and "Given Surname"; `same` has the last word."""
    return tuple(sorted(words(name)))


def run_together(name: str) -> set[str]:
    """The name without spaces, and so with the given name first if a comma marks it."""
    surname, comma, given = name.partition(",")
    return {"".join(words(each)) for each in ((name, f"{given} {surname}") if comma else (name,))}


def same(one: str, other: str) -> bool:
    """One name in two spellings. "Li, Wen" is "Wen Li", but not "Wen, Li"."""
    if "," in one and "," in other:
        return "".join(words(one)) == "".join(words(other))
    return key(one) == key(other) or not run_together(one).isdisjoint(run_together(other))


def near(one: str, other: str) -> bool:
    """Possibly one name: shortened, in another order, or with one letter mistyped."""
    first, second = Counter(words(one)), Counter(words(other))
    mine, theirs = list((first - second).elements()), list((second - first).elements())
    if len(mine) == len(theirs) == 1 and _mistyped(mine[0], theirs[0]):
        return True
    return not (mine or theirs) or compatible(one, other)


def _mistyped(one: str, other: str) -> bool:
    """One letter swapped with the next or, unless the words are short, added or changed."""
    if not (one + other).isalpha():
        return False
    at = next((n for n, (a, b) in enumerate(zip_longest(one, other)) if a != b), 0)
    mine, theirs = one[at:], other[at:]
    if mine[1::-1] + mine[2:] == theirs:
        return True
    one_letter = mine[1:] in (theirs, theirs[1:]) or theirs[1:] == mine
    return one_letter and max(len(one), len(other)) > 3


def fitting(text: str, items: Iterable[tuple[str, Item]]) -> list[Item]:
    """The items whose name is `text`, else those that hold its words, else its beginnings."""
    parts = words(text)
    found: tuple[list[Item], ...] = [], [], []
    for name, item in items if parts else ():
        theirs = words(name)
        if all(any(word.startswith(part) for word in theirs) for part in parts):
            found[0 if same(name, text) else 1 if set(parts) <= set(theirs) else 2].append(item)
    return found[0] or found[1] or found[2]


def compatible(one: str, other: str) -> bool:
    """Whether one name may be short for the other, as "Carlsen,M" is for "Magnus Carlsen"."""
    if one == other:
        return True
    shorter, longer = sorted((words(one), words(other)), key=len)
    if "".join(shorter) == "".join(longer):
        return True
    if "," in one and "," in other and shorter[:1] != longer[:1]:
        return False
    if not set(shorter) & set(longer):
        return False
    unused = list(longer)
    for word in sorted(shorter, key=len, reverse=True):
        match = word if word in unused else next((w for w in unused if _clipped(word, w)), None)
        if match is None:
            return False
        unused.remove(match)
    return True


def _clipped(one: str, other: str) -> bool:
    return (one + other).isalpha() and (one.startswith(other) or other.startswith(one))


def unrelated(one: str, other: str) -> bool:
    """Two names in Latin letters with nothing in common."""
    first, second = words(one), words(other)
    if not (first and second and "".join(first + second).isascii()):
        return False
    return not {word[:3] for word in first} & {word[:3] for word in second}
