"""Copies of games, and files that hold the same games, found in bounded memory."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.spool import GameArrays
from arpad.model import InputError, Place
from arpad.model.messages import warning

REMEMBERED = 5_000_000
"""A copy is found among at least this many earlier games that have a fingerprint."""
_SAMPLE = 1000
_FEWEST_GAMES = 5  # Two smaller files may be equal by chance.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class SeenGames:
    """The fingerprints of the latest games, sorted, in a newer and an older half."""

    def __init__(self) -> None:
        self._newer = self._older = np.empty(0, np.uint64)

    def copies(self, fingerprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        """Which of these games repeat an earlier one, as `events.copies` defines that."""
        new, first = np.unique(fingerprints, return_index=True)
        is_new = new > 0
        for seen in filter(len, (self._newer, self._older)):
            is_new &= seen.take(np.searchsorted(seen, new), mode="clip") != new
        if len(self._newer) >= REMEMBERED:
            self._newer, self._older = self._newer[:0], self._newer
        self._newer = np.insert(self._newer, np.searchsorted(self._newer, new[is_new]), new[is_new])
        repeated = fingerprints > 0
        repeated[first[is_new]] = False
        return repeated


class FileOverlaps:
    """Each file has a sum of its games' hashes, and its smallest hashes as a sample."""

    def __init__(self) -> None:
        self._sums: dict[str, tuple[int, int]] = defaultdict(lambda: (0, 0))
        self._samples: dict[str, NDArray[np.uint64]] = defaultdict(lambda: np.empty(0, np.uint64))

    def add(self, source: str, games: GameArrays, kept: NDArray[np.bool_]) -> None:
        hashes = np.zeros(len(games.halves), np.uint64)
        for column in games:
            hashes = (hashes + column.astype(np.uint64) + np.uint64(1)) * _MIXER
            hashes ^= hashes >> np.uint64(29)
        size, total = self._sums[source]
        self._sums[source] = size + len(hashes), (total + int(hashes.sum())) % 2**64
        if len(hashes := hashes if kept.all() else hashes[kept]) > _SAMPLE:
            hashes = np.partition(hashes, _SAMPLE)[:_SAMPLE]
        self._samples[source] = np.union1d(self._samples[source], hashes)[:_SAMPLE]

    def refuse_whole(self) -> None:
        seen: dict[tuple[int, int], str] = {}
        for source, sums in self._sums.items():
            if (first := seen.setdefault(sums, source)) != source and sums[0] >= _FEWEST_GAMES:
                raise InputError(
                    f"it has the same games as {first}", "Give only one of the two", Place(source)
                )

    def notes(self) -> Iterator[str]:
        """A game in two files may be a rematch, so it is not left out."""
        seen: dict[int, str] = {}
        for source, sample in self._samples.items():
            others = {seen.setdefault(each, source) for each in sample.tolist()} - {source}
            if others:
                note = (
                    "{} and {} have games of the same time, players and result, which nothing "
                    "shows to be copies. They are assumed to be rematches, and all are rated"
                )
                yield warning(note, source, min(others))
