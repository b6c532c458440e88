"""Who played whom in each round, parked on disk in case two spellings have to be told apart."""

import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.spool import IN_MEMORY, WINDOW_GAMES, GameArrays, append
from arpad.identity.people import Board

_RECORD = np.dtype([("white", "i4"), ("black", "i4"), ("round", "u8")])


class Rounds:
    """It takes 16 bytes for each game that has a round."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def add(self, sides: NDArray[np.int32], rounds: NDArray[np.uint64]) -> None:
        records = np.empty(len(rounds), _RECORD)
        records["white"], records["black"], records["round"] = *sides.T, rounds
        append(self._file, records[rounds > 0])

    def _parts(self) -> Iterator[NDArray[np.void]]:
        self._file.seek(0)
        while data := self._file.read(WINDOW_GAMES * _RECORD.itemsize):
            yield np.frombuffer(data, _RECORD)

    def boards(
        self, players: Collection[int], games: Iterable[GameArrays]
    ) -> dict[int, list[Board[int]]]:
        """These players' games that have a round, and those of `games` that are among them."""
        found, wanted, own_time = defaultdict(list), np.array(list(players)), count(-1, -1)
        for part in self._parts():
            for side, other in (("white", "black"), ("black", "white")):
                for player, opponent, round in part[np.isin(part[side], wanted)][
                    [side, other, "round"]
                ].tolist():
                    found[player].append(Board(round, opponent))
        for white, black, _, _ in games:
            among = np.isin(white, wanted) & np.isin(black, wanted)
            for one, two in set(zip(white[among].tolist(), black[among].tolist(), strict=True)):
                when = next(own_time)
                found[one].append(Board(when, two))
                found[two].append(Board(when, one))
        return found
