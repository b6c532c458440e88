"""From the evidence of games to a range of ratings. `benchmarks/strength` fits the figures.

A game gives a reading: a rating that is right on average at every level, but very noisy. The range
stands around the mean reading, so that it holds for rare levels as for common ones. The estimate is
drawn toward the common levels, which makes it right more often.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import NamedTuple

from arpad.strength.evidence import Evidence, Named
from arpad.strength.losses import UsualLosses
from arpad.strength.results import HIGHEST, LOWEST, StrengthRange

BEND = 1900

_Z_80, _Z_95 = 1.2816, 1.96
_RANGE_PRIOR = 900
"""The deviation of ratings that the range assumes. It is so wide that it favours no level much."""
_OFF_CENTRE = 0.8
"""The estimate stays within this share of the way from the range's middle to its end."""
_HIGHEST_CLASSICAL = 2350
"""Hardly any fitted classical game is by a stronger player, so from here a range has no top."""
_CLEARLY_AN_ENGINE = 1
"""So far past the limit of people, play is above the scale. Before that, its range has no top."""
_ENGINE_ODDS = math.log(3)
"""A win over random moves is put above the scale once the odds on an engine are three to one."""


def weighed(weights: Named, figures: Named) -> float:
    return sum(weights[name] * figure for name, figure in figures.items())


class Reading(NamedTuple):
    """What one game says of one side."""

    level: float
    """Of both players."""
    lead: float
    """Over the opponent."""
    is_random: bool = False
    engine_odds: float | None = None
    """If the opponent's moves are random, the logarithm of the odds that an engine played."""
    is_classical: bool = False
    likeness: float = -math.inf
    """To a strong engine, against any opponent."""

    @property
    def is_between_people(self) -> bool:
        return not self.is_random and self.engine_odds is None


def telling(readings: Sequence[Reading]) -> Sequence[Reading]:
    """Games with random moves count only if most games have them."""
    usual = [each for each in readings if each.is_between_people]
    return usual if 2 * len(usual) >= len(readings) else readings


class Calibration(NamedTuple):
    """One of the two models: with the engine's findings, or without."""

    mean: float
    deviation: float
    """Of Lichess's ratings."""
    level: Named
    pace: Named
    clocks: Named
    """These correct the level, which is itself among them."""
    lead: Named
    mastery: Named
    """These tell a strong engine from a feeble one, in a win over random moves."""
    likeness: Named
    """These tell it from a person, in other games."""
    likeness_limits: Sequence[float]
    """No person whom the model has seen passes these, in one game and over ten."""
    stretch: float
    """Above `BEND` the readings rise too slowly, and are stretched by this factor."""
    game_deviation: float
    player_deviation: float
    """What more games of one player do not average away."""
    clear_lead: float
    """Between equal players, one game in ten shows more."""
    shift: float = 0
    """What this version of the engine adds to a reading."""

    def readings(self, found: Evidence) -> tuple[Reading, Reading]:
        level = weighed(self.level, found.level) + weighed(self.pace, found.pace) - self.shift
        if found.clocks:
            level = weighed(self.clocks, {"level": level, "one": 1, **found.clocks})
        lead, is_random = weighed(self.lead, found.lead), [p > 0.5 for p in found.random]

        def reading(side: int) -> Reading:
            own = found.mastery[side]
            return Reading(
                level=level,
                lead=-lead if side else lead,
                is_random=is_random[side],
                engine_odds=weighed(self.mastery, own) if is_random[1 - side] else None,
                is_classical=bool(found.pace["classical"]),
                likeness=weighed(self.likeness, own),
            )

        return reading(0), reading(1)

    def straightened(self, level: float) -> float:
        return min(level, BEND) + self.stretch * max(0, level - BEND)

    def mean_reading(self, readings: Sequence[Reading]) -> float:
        return self.straightened(fmean(each.level + each.lead / 2 for each in readings))

    def variance(self, games: int) -> float:
        return self.game_deviation**2 / games + self.player_deviation**2

    def trust(self, games: int, prior: float) -> float:
        """The weight of the mean reading, by Bayes's rule."""
        return prior**2 / (prior**2 + self.variance(games))

    def range(self, readings: Sequence[Reading]) -> StrengthRange:
        """For one player."""
        readings = telling(readings)
        if not all(each.is_between_people for each in readings):
            return self._with_random_moves(readings)
        if (excess := self._past_people(readings)) > _CLEARLY_AN_ENGINE:
            return StrengthRange(HIGHEST, HIGHEST, HIGHEST)
        games, distance = len(readings), self.mean_reading(readings) - self.mean
        wide, natural = (self.trust(games, prior) for prior in (_RANGE_PRIOR, self.deviation))
        middle, margin = self.mean + wide * distance, _Z_80 * math.sqrt(wide * self.variance(games))
        # The lead is drawn toward zero already.
        usual = self.straightened(fmean(each.level for each in readings)) - self.mean
        pull = math.copysign(min((wide - natural) * abs(usual), _OFF_CENTRE * margin), usual)
        # Readings say least near the ends of the scale, so the range keeps its width there.
        kept = max(LOWEST + margin, min(HIGHEST - margin, middle))
        is_open = excess > 0 or (readings[0].is_classical and middle - pull >= _HIGHEST_CLASSICAL)
        return _on_the_scale(middle - pull, kept - margin, HIGHEST if is_open else kept + margin)

    def _past_people(self, readings: Sequence[Reading]) -> float:
        """By how much the likeness passes its limit, which falls with more games, up to ten."""
        one, ten = self.likeness_limits
        way = (1 - 1 / math.sqrt(min(len(readings), 10))) / (1 - 1 / math.sqrt(10))
        return fmean(each.likeness for each in readings) - (one + way * (ten - one))

    def _with_random_moves(self, readings: Sequence[Reading]) -> StrengthRange:
        if 2 * sum(each.is_random for each in readings) > len(readings):
            return StrengthRange(LOWEST, LOWEST, LOWEST)
        odds = sum(each.engine_odds or 0 for each in readings)
        if odds > _ENGINE_ODDS:
            return StrengthRange(HIGHEST, HIGHEST, HIGHEST)
        share = (1 + math.tanh(odds / 2)) / 2
        return _on_the_scale(self.mean + share * (HIGHEST - self.mean), LOWEST, HIGHEST)

    def stronger(self, white: Reading, black: Reading) -> int | None:
        if white.is_random or black.is_random:
            return None if white.is_random == black.is_random else int(white.is_random)
        return int(white.lead < 0) if abs(white.lead) > self.clear_lead else None

    def margin_of_change(self, games: int, level: float) -> int:
        """For two estimates of one player, each from so many games. Their style cancels out."""
        deviation = self.game_deviation * math.sqrt(2 / games)
        deviation *= self.stretch if level > BEND else 1
        return int(round(_Z_95 * self.trust(games, self.deviation) * deviation, -1))


def _on_the_scale(*figures: float) -> StrengthRange:
    return StrengthRange(*(max(LOWEST, min(HIGHEST, int(round(each, -1)))) for each in figures))


class StrengthModel(NamedTuple):
    moves: Calibration
    engine: Calibration
    shifts: Mapping[str, float]
    """For each version of Stockfish that has been measured."""
    usual_losses: UsualLosses

    def with_engine(self, version: str | None) -> Calibration | None:
        shift = self.shifts.get(version or "")
        return None if shift is None else self.engine._replace(shift=shift)


@cache
def shipped() -> StrengthModel:
    found = json.loads(files(__package__).joinpath("model.json").read_text("utf-8"))
    moves, engine = (Calibration(**found[name]) for name in ("moves", "engine"))
    return StrengthModel(moves, engine, found["shifts"], UsualLosses(**found["usual_losses"]))
