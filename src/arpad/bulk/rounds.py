"""Who played whom in each round, parked on disk in case two spellings have to be told apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.bulk.scratch import ScratchFile
from arpad.bulk.spool import WINDOW_GAMES, GameArrays
from arpad.identity.people import Board

_RECORD = np.dtype([("white", "i4"), ("black", "i4"), ("round", "u8")])


class Rounds:
    """It takes 16 bytes for each game that has a round."""

    def __init__(self) -> None:
        self._file = ScratchFile(_RECORD)

    def close(self) -> None:
        self._file.close()

    def add(self, sides: NDArray[np.int32], rounds: NDArray[np.uint64]) -> None:
        records = np.empty(len(rounds), _RECORD)
        records["white"], records["black"], records["round"] = *sides.T, rounds
        self._file.append(records[rounds > 0])

    def _parts(self) -> Iterator[NDArray[np.void]]:
        for first in range(0, self._file.size, WINDOW_GAMES):
            yield self._file.read(first, first + WINDOW_GAMES)

    def boards(
        self, name: NDArray[np.int32], spelling: NDArray[np.int32]
    ) -> dict[int, list[Board[int]]]:
        """The games of each round in which one name stands in two spellings.

        For each entry, `name` and `spelling` give a number that equal ones share.
        """
        several = np.isin(name, name[name != spelling])
        sides = [
            pl.DataFrame(
                {"player": part[side], "opponent": part[other], "round": part["round"]}
            ).filter(several[part[side]])
            for part in self._parts()
            for side, other in (("white", "black"), ("black", "white"))
        ]
        found: dict[int, list[Board[int]]] = defaultdict(list)
        if sides:
            games = pl.concat(sides)
            players = games["player"].to_numpy()
            games = games.with_columns(name=name[players], spelling=spelling[players])
            shared = games.filter(pl.col("spelling").n_unique().over("name", "round") > 1)
            for player, opponent, round in shared.select("player", "opponent", "round").iter_rows():
                found[player].append(Board(round, int(name[opponent])))
        return found


def meetings(games: Iterable[GameArrays], name: NDArray[np.int32]) -> set[frozenset[int]]:
    """The entries of one name that play each other."""
    found: set[frozenset[int]] = set()
    for white, black, _, _ in games:
        meet = name[white] == name[black]
        found.update(map(frozenset, zip(white[meet].tolist(), black[meet].tolist(), strict=True)))
    return found
