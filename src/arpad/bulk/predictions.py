"""What each system, and each baseline, expects of a run's games before they are played."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arpad.bulk import run
from arpad.bulk.fitting.predicting import WholeHistory
from arpad.bulk.kernels import Floats
from arpad.bulk.loading import LoadedGames
from arpad.bulk.scoring import Scoreboard
from arpad.bulk.spool import UNCOLOURED, GameArrays
from arpad.bulk.systems import NAMES, RatingSystem
from arpad.glicko.formulas import SCALE


class Predictions:
    def __init__(self, found: LoadedGames, floor: bool) -> None:
        self._found, self._floor = found, floor
        self._whole_history: WholeHistory | None = None

    def scored(self, system: RatingSystem, first: int, stop: int) -> Scoreboard:
        """Rate the games up to `stop`, and score those from `first`."""
        board, done = Scoreboard(stop - first), 0
        for expected, halves in self._predicted(system, stop):
            skipped = max(0, first - done)
            board.add(expected[skipped:], halves[skipped:])
            done += len(expected)
        return board

    def with_ratings(self, first: int) -> int:
        """How many of the games from `first` on have both players' ratings."""
        return sum(int(_both_rated(part).sum()) for part in self._found.spool.records(first))

    def _predicted(
        self, system: RatingSystem, stop: int
    ) -> Iterator[tuple[Floats, NDArray[np.int8]]]:
        if system.name in NAMES:
            rater, _ = run.started(system, self._found, self._floor)
            for games in map(GameArrays.of, self._found.spool.records(stop=stop)):
                rater.rate(games, expected := np.empty(len(games.halves)))
                yield expected, games.halves
        elif system.name == "whr":
            fitted = self._whole_history = self._whole_history or self._chained(system)
            yield fitted.expected(system.parameters, stop), fitted.halves[:stop]
        else:
            for records in self._found.spool.records(stop=stop):
                lead = (
                    _lead_in_file(records, system)
                    if system.name == "file"
                    else np.zeros(len(records))
                )
                yield 1 / (1 + np.exp(-lead / SCALE)), records["halves"]

    def _chained(self, system: RatingSystem) -> WholeHistory:
        listed = np.full(len(self._found.roster), np.nan)
        for number, starter in self._found.starters.items():
            listed[number] = starter.rating or np.nan
        games = GameArrays.of(np.concatenate(list(self._found.spool.records())))
        return WholeHistory(games, listed, system.period)


def _both_rated(records: NDArray[np.void]) -> NDArray[np.bool_]:
    details = records["details"]
    return np.asarray((details["white_rating"] > 0) & (details["black_rating"] > 0))


def _lead_in_file(records: NDArray[np.void], system: RatingSystem) -> Floats:
    """Where a rating is missing, the players are taken to be equal."""
    gap = (records["details"]["white_rating"] - records["details"]["black_rating"]).astype(float)
    edge = system.parameters["advantage"] * (records["halves"] < UNCOLOURED)
    return np.asarray(gap * _both_rated(records) + edge)
