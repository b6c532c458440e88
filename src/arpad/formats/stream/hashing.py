"""Rows known by 64-bit hashes, which are far quicker to compare than their texts.

Among a million different rows, the chance that any two have one hash is 1 in some 20 million.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.compiled import compiled

Hashes = NDArray[np.uint64]

_MIXER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)
_GROWTH = 4


def mixed(first: Hashes, *others: NDArray[np.integer]) -> Hashes:
    """One hash of several columns of numbers. It is never 0."""
    hashes = np.array(first, np.uint64)
    for column in others:
        _stir(hashes)
        hashes += column.view(np.uint64) if column.itemsize == 8 else column.astype(np.uint64)
    _stir(hashes)
    hashes |= np.uint64(1)
    return hashes


@compiled
def _stir(hashes: Hashes) -> None:
    for row in range(len(hashes)):
        product = hashes[row] * _MIXER
        hashes[row] = product ^ (product >> _SHIFT)


def of_rows(columns: Iterable[pl.Series]) -> Hashes:
    first, *others = (column.hash().to_numpy() for column in columns)
    return mixed(first, *others) if others else first


class Numbered(NamedTuple):
    firsts: NDArray[np.int32]
    """The rows in which a hash stands for the first time."""
    codes: NDArray[np.int32]
    """Each row's number."""


class Numbering:
    """Numbers hashes in order of appearance, through any number of columns."""

    def __init__(self) -> None:
        self._slots, self._known = np.zeros(0, np.int32), np.empty(0, np.uint64)
        self.size = 0

    @property
    def hashes(self) -> Hashes:
        """By their numbers."""
        return self._known[: self.size]

    def of(self, hashes: Hashes) -> Numbered:
        # Numba would compile the loop again for each other kind of array.
        hashes = np.ascontiguousarray(hashes).view()
        hashes.flags.writeable = False
        firsts, codes = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
        row, before = 0, self.size
        while row < len(hashes):
            if self.size == len(self._known):
                self._grow()
            new = firsts[self.size - before :]
            row, self.size = _number(hashes, row, self._slots, self._known, self.size, new, codes)
        return Numbered(firsts[: self.size - before], codes)

    def _grow(self) -> None:
        known, room = self.hashes, max(_GROWTH * self.size, 1 << 14)
        self._slots, self._known = np.zeros(2 * room, np.int32), np.empty(room, np.uint64)
        self.size = 0
        self.of(known)


@compiled
def _number(
    hashes: Hashes,
    start: int,
    slots: NDArray[np.int32],
    known: Hashes,
    size: int,
    firsts: NDArray[np.int32],
    codes: NDArray[np.int32],
) -> tuple[int, int]:
    """Go on until `known` is full, and return the row and size reached.

    `slots` is a hash table with open addressing. It holds each number plus 1, and 0 for none.
    """
    mask, before = len(slots) - 1, size
    for row in range(start, len(hashes)):
        slot = np.int64(hashes[row] >> _SHIFT) & mask
        while slots[slot] and known[slots[slot] - 1] != hashes[row]:
            slot = (slot + 1) & mask
        if not slots[slot]:
            if size == len(known):
                return row, size
            known[size], firsts[size - before] = hashes[row], row
            slots[slot] = size = size + 1
        codes[row] = slots[slot] - 1
    return len(hashes), size


def numbered(*columns: pl.Series) -> Numbered:
    """The different rows of these columns."""
    return Numbering().of(of_rows(columns))


def once_each(column: pl.Series, work: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """The work's result for every cell, though it is given each different value only once."""
    firsts, codes = numbered(column)
    done = work(values := column.gather(firsts))
    return column if done.equals(values, check_dtypes=True) else done.gather(codes)
