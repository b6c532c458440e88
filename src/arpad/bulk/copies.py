"""Copies of games among any number of games, found in bounded memory."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arpad.bulk.fingerprints import Flags, Hashes
from arpad.bulk.scratch import ScratchFile
from arpad.formats.stream.times import DAY, Seconds
from arpad.model import InputError, Place

GENERATION = 2_000_000
"""So many hashes are gathered in memory before they go to disk."""
_FEWEST_GAMES = 5  # Two smaller files may be equal by chance.


class _Generation(NamedTuple):
    """Sorted hashes on disk, and the first and last day of their games."""

    start: int
    stop: int
    first_day: int
    last_day: int


class SeenGames:
    """The hashes of all the games so far.

    A copy has the day of its original, so games in order of time are compared with few earlier
    ones. `generations` limits how many of those on disk are searched, the latest first.
    """

    def __init__(self, generations: int | None = None) -> None:
        self._file, self._searched = ScratchFile(np.dtype(np.uint64)), generations
        self._on_disk: list[_Generation] = []
        self._latest = np.empty(0, np.uint64)
        self._days: list[int] = []

    def close(self) -> None:
        self._file.close()

    def repeated(self, hashes: Hashes, seconds: Seconds) -> Flags:
        """Which of these games have the hash of an earlier one. A hash of 0 is none."""
        repeated, given = np.zeros(len(hashes), np.bool_), hashes > 0
        if not given.any():
            return repeated
        days = [int(seconds[given].min()) // DAY, int(seconds[given].max()) // DAY]
        ordered = np.sort(hashes[given])
        twice = np.append(False, ordered[1:] == ordered[:-1])
        known = np.zeros(len(ordered), np.bool_)
        for earlier in self._earlier(*days):
            known |= earlier.take(np.searchsorted(earlier, ordered), mode="clip") == ordered
        self._remember(ordered[~(known | twice)], days)
        if twice.any():
            places = np.flatnonzero(np.isin(hashes, ordered[twice]))
            repeated[places] = True
            repeated[places[np.unique(hashes[places], return_index=True)[1]]] = False
        return repeated | np.isin(hashes, ordered[known]) if known.any() else repeated

    def _earlier(self, first_day: int, last_day: int) -> Iterator[Hashes]:
        if self._days and min(self._days) <= last_day and first_day <= max(self._days):
            yield self._latest
        overlapping = [
            each
            for each in reversed(self._on_disk)
            if each.first_day <= last_day and first_day <= each.last_day
        ]
        for each in overlapping[: self._searched]:
            yield self._file.read(each.start, each.stop)

    def _remember(self, new: Hashes, days: list[int]) -> None:
        if not len(new):
            return
        if len(self._latest) >= GENERATION:
            start = self._file.size
            self._file.append(self._latest)
            span = min(self._days), max(self._days)
            self._on_disk.append(_Generation(start, self._file.size, *span))
            self._latest, self._days = new[:0], []
        # A stable sort merges two sorted runs in one pass.
        self._latest = np.sort(np.concatenate([self._latest, new]), kind="stable")
        self._days = [min(self._days + days), max(self._days + days)]


class TwinFiles:
    """Finds a file that was given twice, where no single game can be shown to be a copy."""

    def __init__(self) -> None:
        self._sums: dict[str, tuple[int, int]] = defaultdict(lambda: (0, 0))

    def add(self, source: str, hashes: Hashes) -> None:
        size, total = self._sums[source]
        self._sums[source] = size + len(hashes), (total + int(hashes.sum())) % 2**64

    def refuse(self) -> None:
        seen: dict[tuple[int, int], str] = {}
        for source, sums in self._sums.items():
            if (first := seen.setdefault(sums, source)) != source and sums[0] >= _FEWEST_GAMES:
                raise InputError(
                    f"it has the same games as {first}", "Give only one of the two", Place(source)
                )
