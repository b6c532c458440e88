"""Names that are not the same, but may be one person's: shortened, reordered or mistyped."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import product, starmap, zip_longest
from string import ascii_lowercase

from arpad.identity.names import MOST_NAMESAKES, is_account, words

_SOUNDS = (
    ("x", "ks"),
    ("d?zh|dj|dsch", "j"),
    ("t?s?ch|[sc]z|sh|t[sz]|[cz]", "s"),
    ("[kg]?h|g", "g"),
    ("ck|q", "k"),
    ("ph|ff|[wv]", "f"),
    ("ou|oo|ue", "u"),
    ("[ao]e", "a"),
    ("[yj]|ee", "i"),
    ("ie", "e"),
    (r"(.)\1+", r"\1"),
)
_ALIKE = 0.8
"""The share of their sounds that two spellings of one word have in common."""


def near(one: str, other: str) -> bool:
    """Possibly one name: shortened, in another order, or with one letter mistyped."""
    first, second = Counter(words(one)), Counter(words(other))
    mine, theirs = list((first - second).elements()), list((second - first).elements())
    if len(mine) == len(theirs) == 1 and _mistyped(mine[0], theirs[0]):
        return True
    return not (mine or theirs) or compatible(one, other)


def slips(written: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The pairs of names that differ only in one word, which is mistyped or cut short."""
    earlier: dict[object, list[tuple[str, str]]] = defaultdict(list)
    for name in dict.fromkeys(written):
        own, found = sorted(() if is_account(name) else words(name)), {}
        for n, word in enumerate(own):
            rest = *own[:n], *own[n + 1 :]
            # A slip leaves the word's first or last letter, so few names have to be compared.
            for key in ((rest, word[0], ""), (rest, "", word[-1])):
                for other, theirs in earlier[key][-MOST_NAMESAKES:]:
                    if word != theirs and (
                        _mistyped(word, theirs) or (rest and _clipped(word, theirs))
                    ):
                        found[other] = name
                earlier[key].append((name, word))
        yield from (pair for pair in found.items() if pair[0] != name)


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


def compatible(one: str, other: str) -> bool:
    """Whether one name may be short for the other, as "Carlsen,M" is for "Magnus Carlsen"."""
    return _fit(one, other, operator.eq)


def spelt_alike(one: str, other: str) -> bool:
    """`compatible`, in any transliteration: "Vakhidov,T" and "Vahidov, Tair"."""
    return compatible(one, other) or _fit(one, other, _sound_alike)


def _fit(one: str, other: str, same: Callable[[str, str], bool]) -> bool:
    if one == other:
        return True
    shorter, longer = sorted((words(one), words(other)), key=len)
    if "".join(shorter) == "".join(longer):
        return True
    if "," in one and "," in other and not any(map(same, shorter[:1], longer[:1])):
        return False
    if not any(starmap(same, product(shorter, longer))):
        return False
    unused = list(longer)
    for word in sorted(shorter, key=len, reverse=True):
        match = next((w for fits in (same, _clipped) for w in unused if fits(word, w)), None)
        if match is None:
            return False
        unused.remove(match)
    return True


def _clipped(one: str, other: str) -> bool:
    return (one + other).isalpha() and (one.startswith(other) or other.startswith(one))


def sound(word: str) -> str:
    """A word without what English, German, French and Slavic spellings of it differ in."""
    for spellings, sound in _SOUNDS:
        word = re.sub(spellings, sound, word)
    return word


def sounds_near(word: str) -> list[str]:
    """The word's sound and, unless it is short, all that differ from that in one letter."""
    own = sound(word)
    cuts = [(own[:n], own[n:]) for n in range(len(own) + 1)] if 4 < len(own) < 30 else []
    letters = "", *ascii_lowercase
    changed = (start + new + end[old:] for start, end in cuts for new in letters for old in (0, 1))
    swapped = (start + end[1::-1] + end[2:] for start, end in cuts)
    return list({own, *changed, *swapped})


def _sound_alike(one: str, other: str) -> bool:
    return one == other or ((one + other).isalpha() and sound(one) == sound(other))


def unrelated(one: str, other: str) -> bool:
    """Two names in Latin letters with nothing in common, however they are transliterated."""
    first, second = words(one), words(other)
    if not (first and second and "".join(first + second).isascii()):
        return False
    if {word[:3] for word in first} & {word[:3] for word in second}:
        return False
    mine, theirs = ([sound(w) for w in (*each, "".join(each)) if w[1:]] for each in (first, second))
    return all(SequenceMatcher(None, *pair).ratio() < _ALIKE for pair in product(mine, theirs))
