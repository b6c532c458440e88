"""Searching for players by the rule of `identity.search`, in a book of any size."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from arpad.identity import search

_AFTER_EVERY_LETTER = chr(0x10FFFF)
MOST_WORDS = 12


class Names:
    """Every term in alphabetical order with its bearers, so that a beginning is one slice."""

    def __init__(self, players: Iterable[tuple[int, str]]) -> None:
        codes: dict[str, int] = defaultdict(count().__next__)
        said, bearers = array("i"), array("i")
        for number, name in players:
            for word in search.terms(name):
                said.append(codes[word])
                bearers.append(number)
        self._words = tuple(sorted(codes))  # The garbage collector passes over a tuple of text.
        places = np.argsort([codes[word] for word in self._words])[np.asarray(said)]
        order = np.argsort(places)
        self._bearers = np.asarray(bearers)[order]
        self._starts = np.searchsorted(places[order], np.arange(len(codes) + 1))
        self._size = max(bearers, default=0) + 1

    def _beginning(self, part: str) -> NDArray[np.int32]:
        first, last = (bisect_left(self._words, part + end) for end in ("", _AFTER_EVERY_LETTER))
        return self._bearers[self._starts[first] : self._starts[last]]

    def fitting(self, text: str) -> NDArray[np.int32]:
        """The players whose names the text fits. A number may come twice."""
        return np.concatenate([self._bearers[:0], *map(self._with_all, search.readings(text))])

    def _with_all(self, words: Sequence[str]) -> NDArray[np.int32]:
        found, *others = sorted(map(self._beginning, words[:MOST_WORDS]), key=len)
        for bearers in others:
            fits = np.zeros(self._size, bool)
            fits[bearers] = True
            found = found[fits[found]]
        return found
