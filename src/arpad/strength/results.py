"""The types of an estimate of strength. They load without the `strength` extra."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from arpad.strength import conversion
from arpad.strength.conversion import Conversion

LOWEST, HIGHEST = 600, 3000
"""The ends of the scale, which are those of the games that it was fitted on."""


class StrengthRange(NamedTuple):
    """A range on Lichess's scale, which is meant to hold the rating four times in five.

    The figures stop at the ends of the scale, and one that stands at an end means "or beyond".
    """

    estimate: int
    low: int
    high: int

    @property
    def beyond(self) -> Literal["above", "below"] | None:
        """Where the play lies, if it is off the scale."""
        return "above" if self.estimate >= HIGHEST else "below" if self.estimate <= LOWEST else None

    @property
    def is_known(self) -> bool:
        """It is not if the opponent played like a machine. The range is then the whole scale."""
        return (self.low, self.high) != (LOWEST, HIGHEST)


class JudgedGame(NamedTuple):
    """How well each side played one game."""

    names: tuple[str, str]
    date: str
    speed: str
    speed_assumed: bool
    white: StrengthRange | None
    black: StrengthRange | None
    reason: str | None
    """Why it has no figures."""
    side: int | None
    """0 or 1, if the chosen player had White or Black."""
    number: int = 0
    """Its place among the games as they were given, from 1."""
    day: dt.date | None = None
    """The `date`, if it is a whole one."""
    stronger: int | None = None
    """0 or 1, if White or Black leads by more than equal players usually do."""


class StrengthLevel(NamedTuple):
    """The chosen player's strength over all their games at one speed."""

    speed: str
    games: int
    range: StrengthRange

    @property
    def fide(self) -> Conversion | None:
        """With the uncertainty of the estimate and of the conversion. None if there is none."""
        estimate, low, high = self.range
        if not self.range.is_known:
            return None
        pool = "lichess-blitz" if self.speed == "blitz" else "lichess-rapid"
        return conversion.within_survey(estimate, pool, "fide", low, high)


class TrendPoint(NamedTuple):
    """One game of a trend."""

    game: int
    """The game's `number`."""
    day: dt.date
    range: StrengthRange
    """From the ten games around it, or from half of the games if there are under twenty."""
    rating: int | None
    """As the game gives it."""


class TrendHalf(NamedTuple):
    """The earlier or the later half of a player's games."""

    first_day: dt.date
    last_day: dt.date
    games: int
    range: StrengthRange
    rating: int | None
    """The mean of those that the games give."""


class Trend(NamedTuple):
    """How the chosen player's strength at one speed has moved."""

    speed: str
    earlier: TrendHalf
    later: TrendHalf
    margin: int
    """Chance alone makes a larger change at most one time in twenty."""
    site: str | None
    """Whose ratings the games give, if they are a playing site's."""
    points: tuple[TrendPoint, ...]

    @property
    def change(self) -> int:
        return self.later.range.estimate - self.earlier.range.estimate

    @property
    def more_than_chance(self) -> bool:
        return abs(self.change) > self.margin


class PhaseLoss(NamedTuple):
    """The part of the chosen player's lost winning chances that fell in one phase, in percent."""

    phase: str
    moves: int
    """Those that were made while the game was still open."""
    share: int
    usual_share: int
    """For players of the same level, in as many moves."""
    more_than_chance: bool


class CostlyMove(NamedTuple):
    """One of the moves that cost the chosen player most."""

    game: int
    """The game's `number`."""
    move: str
    """Such as `23...Qd7`."""
    better: str
    chances_before: int
    chances_after: int
    """The player's winning chances, in percent."""


@dataclass(frozen=True)
class Strength:
    """An estimate of strength from the moves, for each game and for one chosen player."""

    player: str | None
    levels: tuple[StrengthLevel, ...]
    games: tuple[JudgedGame, ...] = field(repr=False)
    """The oldest come first, and those without a date last."""
    engine: str | None = field(repr=False)
    engine_measured: bool = field(repr=False)
    """If not, the estimates are from the moves alone."""
    notes: tuple[str, ...] = field(repr=False)
    unjudged: Mapping[str, int] = field(default_factory=dict, repr=False)
    """How many of the games that were given have no figures, by the reason."""
    with_clocks: int = field(default=0, repr=False)
    """In so many games the clocks were used."""
    trends: tuple[Trend, ...] = field(default=(), repr=False)
    phases: tuple[PhaseLoss, ...] = field(default=(), repr=False)
    costly_moves: tuple[CostlyMove, ...] = field(default=(), repr=False)

    @property
    def model(self) -> Literal["moves", "moves and engine"]:
        """Which model gave the estimates."""
        return "moves and engine" if self.engine_measured else "moves"

    @property
    def judged(self) -> int:
        return sum(not game.reason for game in self.games)
