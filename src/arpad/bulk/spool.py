"""A run's games, parked on disk at 17 bytes each and read back in order of time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.scratch import ScratchFile
from arpad.formats.stream.times import DAY

WINDOW_GAMES = 2_000_000
UNCOLOURED = 16
_GAME = [("white", "i4"), ("black", "i4"), ("halves", "i1"), ("seconds", "i8")]
DETAILS = np.dtype(
    [
        ("white_rating", "f4"),
        ("black_rating", "f4"),
        ("opening", "u8"),
        ("round", "u8"),
        ("dated", "?"),
    ]
)
"""What `details` finds. 0 is a rating, an opening or a round that the file does not give."""


class GameArrays(NamedTuple):
    white: NDArray[np.int32]
    black: NDArray[np.int32]
    halves: NDArray[np.int8]
    """White's score in half points, 0 to 2. Black has the rest, unless `own_halves` made it.

    `UNCOLOURED` is added if it is not known who had White.
    """
    seconds: NDArray[np.int64]

    @classmethod
    def of(cls, records: NDArray[np.void]) -> "GameArrays":
        return cls(*(records[name].copy() for name in cls._fields))

    def part(self, first: int, stop: int | None) -> "GameArrays":
        at = slice(first, stop)
        return GameArrays(self.white[at], self.black[at], self.halves[at], self.seconds[at])


def own_halves(white: int, black: int) -> int:
    """An item of `halves` for an arbiter's ½-0 or the like. The kernels' `scores` reads it."""
    return white + 4 * (black + 1)


class _Run(NamedTuple):
    """Games in order of time. Those of `days[n]` start at record `starts[n]`."""

    days: NDArray[np.int64]
    starts: NDArray[np.intp]


def _in_order(records: NDArray[np.void]) -> NDArray[np.void]:
    return records.take(np.argsort(records["seconds"], kind="stable"))


class Spool:
    def __init__(self, with_details: bool = False) -> None:
        self._record = np.dtype([*_GAME, ("details", DETAILS)] if with_details else _GAME)
        self._file = ScratchFile(self._record)
        self._runs: list[_Run] = []
        self.size, self.first, self.last = 0, 0, 0
        self._undated, self._their_time = 0, 0
        self.reordered, self._overlapping = False, False
        self.numbers: NDArray[np.int32] | None = None
        """The players' final numbers, where they differ from those that were added."""

    def close(self) -> None:
        self._file.close()

    def add(self, games: GameArrays, details: NDArray[np.void] | None = None) -> None:
        if not len(games.seconds):
            return
        records = np.empty(len(games.seconds), self._record)
        for name, column in games._asdict().items():
            records[name] = column
        if details is not None:
            records["details"] = details
        if (games.seconds[1:] < games.seconds[:-1]).any():
            records, self.reordered = _in_order(records), True
        first, last = int(records["seconds"][0]), int(records["seconds"][-1])
        if self.size and first < self.last:
            self.reordered = self._overlapping = True
        self.first, self.last = (
            (min(first, self.first), max(last, self.last)) if self.size else (first, last)
        )

        days = records["seconds"].copy() // DAY  # NumPy divides a packed column far more slowly.
        starts = np.append(0, np.flatnonzero(days[1:] != days[:-1]) + 1)
        self._runs.append(_Run(days[starts], self.size + np.append(starts, len(days))))
        self._file.append(records)
        self.size += len(records)

    def redate(self, seconds: int) -> None:
        """Give one time to all the games so far, which had none."""
        self._undated, self._their_time = self.size, seconds
        self._runs = [run._replace(days=np.array([seconds // DAY])) for run in self._runs]
        self.first = self.last = seconds

    def _read(self, first: int, stop: int) -> NDArray[np.void]:
        records = self._file.read(first, stop)
        records["seconds"][: max(0, self._undated - first)] = self._their_time
        if self.numbers is not None:
            for side in ("white", "black"):
                records[side] = self.numbers.take(records[side])
        return records

    def __iter__(self) -> Iterator[GameArrays]:
        """Games of one time keep the order in which they were added."""
        return map(GameArrays.of, self.records())

    def records(self, first: int = 0, stop: int | None = None) -> Iterator[NDArray[np.void]]:
        """The games with their `details`. `first` and `stop` count them in order of time."""
        done, stop = 0, self.size if stop is None else stop
        for records in self._windows():
            yield records[max(0, first - done) : stop - done]
            if (done := done + len(records)) >= stop:
                return

    def _windows(self) -> Iterator[NDArray[np.void]]:
        if self._overlapping:
            return self._merged()
        firsts = range(0, self.size, WINDOW_GAMES)
        return (self._read(first, min(first + WINDOW_GAMES, self.size)) for first in firsts)

    def unordered(self) -> NDArray[np.void]:
        """All the records at once."""
        return self._read(0, self.size)

    def _merged(self) -> Iterator[NDArray[np.void]]:
        """Whole days at a time, each gathered from every run that has some of it."""
        days, place = np.unique(
            np.concatenate([run.days for run in self._runs]), return_inverse=True
        )
        sizes = np.bincount(place, np.concatenate([np.diff(run.starts) for run in self._runs]))
        windows = (np.cumsum(sizes) - sizes) // WINDOW_GAMES
        for window in np.split(days, np.flatnonzero(np.diff(windows)) + 1):
            bounds = (
                run.starts[np.searchsorted(run.days, [window[0], window[-1] + 1])]
                for run in self._runs
            )
            records = np.concatenate(
                [self._read(first, stop) for first, stop in bounds if stop > first]
            )
            yield _in_order(records)
