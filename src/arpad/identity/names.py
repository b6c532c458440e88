"""Whether two spellings are one name.

A person's name is the same in any case, with or without accents, punctuation and spaces, and with
its words in any order. Only two names that both have a comma must keep their order: "Li, Wen" is
"Li Wen" and "Wen Li", but not "Wen, Li". An account or an engine has to be spelt exactly, in any
case.
"""

import re
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

Item = TypeVar("Item")

_ACCENTS = re.compile("[\u0300-\u036f'’`]")
# Letters whose mark is no separate accent in Unicode.
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae"})
_PUNCTUATION = re.compile(r"[\s,.\-\u2010-\u2015]+")
_TO_SPACES = bytes.maketrans(b",.-", b"   ")
_NOT_IN_A_PERSONS_NAME = re.compile("[0-9_]")
# No more bearers of one name than this are compared, which keeps the time linear.
MOST_NAMESAKES = 50


@lru_cache(maxsize=1 << 16)
def words(name: str) -> tuple[str, ...]:
    """A name's words in order, without case, accents or punctuation."""
    if name.isascii():  # As FIDE's millions are, for which this way is several times quicker.
        return tuple(name.encode().lower().translate(_TO_SPACES, b"'`").decode().split())
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).casefold()
    if not plain.isascii():
        plain = plain.translate(_STROKES)
    return tuple(_PUNCTUATION.sub(" ", plain).split())


def spelling(name: str) -> str:
    """A name as it is written, apart from its case."""
    return name.casefold()


def is_account(name: str, on_server: bool = False) -> bool:
    """Whether a name is an account's or an engine's, like "li_wen" or "Stockfish 16"."""
    if "," in name:
        return False
    return (on_server and " " not in name) or _NOT_IN_A_PERSONS_NAME.search(name) is not None


@lru_cache(maxsize=1 << 16)
def plainly(name: str, on_server: bool = False) -> tuple[str, ...]:
    """Equal for the spellings of a name that keep its words and their order."""
    return (spelling(name),) if is_account(name, on_server) else words(name)


def _orders(name: str) -> tuple[str, ...]:
    surname, comma, given = (part.strip() for part in name.partition(","))
    return (f"{surname} {given}", f"{given} {surname}") if comma else (name,)


def word_orders(name: str) -> set[tuple[str, ...]]:
    """The name's words as they stand and, if it has a comma, with the given name first."""
    own = words(name)
    surname = len(words(name.partition(",")[0])) if "," in name else 0
    return {own, own[surname:] + own[:surname]}


def _letters(name: str) -> set[str]:
    return set(map("".join, word_orders(name)))


def same(one: str, other: str, on_server: bool = False) -> bool:
    """Whether these are one name. `on_server` says that they come from a server's games."""
    if one == other:
        return True
    if is_account(one, on_server) or is_account(other, on_server):
        return not set(map(spelling, _orders(one))).isdisjoint(map(spelling, _orders(other)))
    if "," in one and "," in other:
        return "".join(words(one)) == "".join(words(other))
    reordered = sorted(words(one)) == sorted(words(other))
    return reordered or not _letters(one).isdisjoint(_letters(other))


def keys(name: str) -> set[str]:
    """What to index a name by. Two names that are the `same` have a key in common."""
    if is_account(name):
        return {spelling(name)}
    found = {" ".join(sorted(words(name))), *_letters(name)}
    if _NOT_IN_A_PERSONS_NAME.search(name):
        found.update(map(spelling, _orders(name)))
    return found


def fingerprint(name: str) -> int:
    """One number to index millions of names by. Two names that are the `same` have the same."""
    return zlib.crc32("".join(sorted("".join(words(name)))).encode(errors="replace"))


def closest(name: str, bearers: Sequence[Item], name_of: Callable[[Item], str]) -> Sequence[Item]:
    """Of several bearers of a name: those spelt like it, else those with its words in its order."""
    if len(bearers) < 2:
        return bearers

    return (
        [each for each in bearers if spelling(name_of(each)) == spelling(name)]
        or [each for each in bearers if word_orders(name) & word_orders(name_of(each))]
        or bearers
    )


def sieve(wanted: Collection[str]) -> Callable[[str], bool]:
    """A quick test for millions of names, which every name that is the `same` as one passes."""
    in_any_order = {tuple(sorted(words(name))) for name in wanted}
    known_words = {word for each in in_any_order for word in each}
    # A name with its given name first is a rotation of the name with its surname first.
    letters = {each for name in wanted for each in _letters(name)}
    rotations = {each[n:] + each[:n] for each in letters for n in range(len(each))}

    def passes(name: str) -> bool:
        theirs = words(name)
        return "".join(theirs) in rotations or (
            known_words.issuperset(theirs) and tuple(sorted(theirs)) in in_any_order
        )

    return passes


class NameIndex(Generic[Item]):
    """Items that can be found by any spelling of their names."""

    def __init__(self, items: Iterable[tuple[str, Item]] = ()) -> None:
        self._items: list[tuple[str, Item]] = list(items)
        self._by_key: dict[str, list[int]] = {}
        self._indexed = 0

    def __len__(self) -> int:
        return len(self._items)

    def add(self, name: str, item: Item) -> None:
        self._items.append((name, item))

    def find(self, name: str, on_server: bool = False, most: int | None = None) -> list[Item]:
        """Those of the `same` name, in the order of their adding, or about the `most` latest."""
        # Keys are made only now, since many an index is never searched.
        for n in range(self._indexed, len(self._items)):
            for key in keys(self._items[n][0]):
                self._by_key.setdefault(key, []).append(n)
        self._indexed = len(self._items)
        found = {n for key in keys(name) for n in self._by_key.get(key, ())[-(most or 0) :]}
        bearers = map(self._items.__getitem__, sorted(found))
        return [item for theirs, item in bearers if same(name, theirs, on_server)]


def numbered(written: Iterable[str]) -> dict[str, int]:
    """A number for each name, which all the spellings of one name share."""
    index, numbers = NameIndex[int](), dict[str, int]()
    # Names with a comma come first, since they alone can tell "Li, Wen" from "Wen, Li".
    for name in sorted(dict.fromkeys(written), key=lambda name: "," not in name):
        found = index.find(name)
        numbers[name] = found[0] if found else len(numbers)
        if not found:
            index.add(name, numbers[name])
    return numbers
