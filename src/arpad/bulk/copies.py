"""Copies of games among any number of games, found in bounded memory."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from arpad.bulk.fingerprints import Flags
from arpad.bulk.scratch import ScratchFile
from arpad.formats.stream.hashing import Hashes, Numbering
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
        self._latest = Numbering()
        self._days: list[int] = []

    def close(self) -> None:
        self._file.close()

    def repeated(self, hashes: Hashes, seconds: Seconds) -> Flags:
        """Which of these games have the hash of an earlier one. A hash of 0 is none."""
        repeated = hashes > 0
        rows = np.flatnonzero(repeated)
        if not len(rows):
            return repeated
        times = seconds.take(rows)
        days = [int(times.min()) // DAY, int(times.max()) // DAY]
        if earlier := self._earlier(*days):
            rows = rows[~self._on_file(hashes.take(rows), earlier)]
        before = self._latest.size
        new = rows.take(self._latest.of(hashes.take(rows)).firsts)
        if len(new):
            if before >= GENERATION:
                self._park(before)
            self._days = [min(self._days + days), max(self._days + days)]
        repeated[new] = False
        return repeated

    def _earlier(self, first_day: int, last_day: int) -> list[_Generation]:
        overlapping = [
            each
            for each in reversed(self._on_disk)
            if each.first_day <= last_day and first_day <= each.last_day
        ]
        return overlapping[: self._searched]

    def _on_file(self, hashes: Hashes, generations: list[_Generation]) -> Flags:
        ordered, known = np.sort(hashes), np.zeros(len(hashes), np.bool_)
        for each in generations:
            earlier = self._file.read(each.start, each.stop)
            known |= earlier.take(np.searchsorted(earlier, ordered), mode="clip") == ordered
        return np.isin(hashes, ordered[known])

    def _park(self, size: int) -> None:
        """Move the oldest hashes in memory to disk."""
        start, hashes = self._file.size, self._latest.hashes
        self._file.append(np.sort(hashes[:size]))
        self._on_disk.append(_Generation(start, self._file.size, min(self._days), max(self._days)))
        self._latest, self._days = Numbering(), []
        self._latest.of(hashes[size:])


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
