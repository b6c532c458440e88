"""Telling whether two spellings are one name."""

import re
import unicodedata
from functools import lru_cache

_ACCENTS = re.compile("[\u0300-\u036f'’`]")
_PUNCTUATION = re.compile(r"[\s,.\-\u2010-\u2015]+")


@lru_cache(maxsize=1 << 16)
def words(name: str) -> tuple[str, ...]:
    """A name's words in order, without case, accents or punctuation."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).casefold()
    return tuple(_PUNCTUATION.sub(" ", plain).split())


def key(name: str) -> tuple[str, ...]:
    """Equal for "Surname, Given" and "Given Surname"; `same` has the last word."""
    return tuple(sorted(words(name)))


def same(one: str, other: str) -> bool:
    """One name in two spellings. "Li, Wen" is "Wen Li", but not "Wen, Li"."""
    if "," in one and "," in other:
        return words(one) == words(other)
    return key(one) == key(other)


def compatible(one: str, other: str) -> bool:
    """Whether one name may be short for the other, as "Carlsen,M" is for "Magnus Carlsen"."""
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
