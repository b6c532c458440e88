"""The model that turns features into a range of ratings. `benchmarks/strength` fits it.

A weighted sum scores a side's game. That score is, on average, a straight line in the true rating,
whichever players were sampled. Read backward, with Lichess's natural spread of ratings as the
prior, the line gives the estimate.
"""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from arpad.strength import features
from arpad.strength.engine import Analysis
from arpad.strength.games import SPEEDS, Play
from arpad.strength.results import StrengthRange

_Z_80 = 1.2816
_LONGEST_SECONDS = 6600


def circumstances(play: Play) -> dict[str, float]:
    """The fitted games give no blitz clocks, and none under the usual one or over 90+30."""
    usual = SPEEDS[play.speed]
    seconds = usual if play.speed == "blitz" else max(usual, min(_LONGEST_SECONDS, play.seconds))
    return {**{s: float(s == play.speed) for s in SPEEDS}, "time": math.log(seconds / usual)}


def weighed(weights: Mapping[str, float], figures: Mapping[str, float]) -> float:
    return sum(weights[name] * figure for name, figure in figures.items())


def both_sides(play: Play, analysis: Analysis, habits: Iterable[float]) -> list[dict[str, float]]:
    """Each side's features, with the opponent's: players are paired with their equals."""
    own = [e | {"habits": h} for e, h in zip(features.errors(play, analysis), habits, strict=True)]
    return [own[side] | {f"opponent's {k}": v for k, v in own[1 - side].items()} for side in (0, 1)]


class StrengthModel(NamedTuple):
    engines: Mapping[str, float]
    """The versions that were measured, and how far each one's readings lie above the rating."""
    other_engine_deviation: float
    mean: float
    deviation: float
    """Of Lichess's ratings."""
    slope: float
    intercepts: Mapping[str, float]
    game_deviation: float
    player_deviation: float
    """What more games of one player do not average away."""
    weights: Mapping[str, float]
    habits: Mapping[str, float]

    def habit_score(self, play: Play, side: int) -> float:
        return math.fsum(self.habits.get(habit, 0) for habit in features.habits(play, side))

    def readings(self, play: Play, analysis: Analysis) -> list[float]:
        """White's and Black's rating, as this game alone reads: unbiased, and very noisy."""
        habits = (self.habit_score(play, side) for side in (0, 1))
        usual = weighed(self.intercepts, circumstances(play))
        scores = (weighed(self.weights, each) for each in both_sides(play, analysis, habits))
        return [(score - usual) / self.slope for score in scores]

    def range(self, readings: Sequence[float], engine: str) -> StrengthRange:
        """For one player."""
        reading = sum(readings) / len(readings)
        variance = self.game_deviation**2 / len(readings) + self.player_deviation**2
        trust = self.deviation**2 / (self.deviation**2 + variance)
        estimate = self.mean + trust * (reading - self.engines.get(engine, 0) - self.mean)
        doubt = 0 if engine in self.engines else trust * self.other_engine_deviation
        margin = _Z_80 * math.sqrt(trust * variance + doubt**2)
        return StrengthRange(*(int(round(estimate + side * margin, -1)) for side in (0, -1, 1)))


@cache
def shipped() -> StrengthModel:
    return StrengthModel(**json.loads(files(__package__).joinpath("model.json").read_text("utf-8")))
