"""An estimate of strength. These load without the extra."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Range(NamedTuple):
    """On Lichess's scale. It is meant to hold the rating four times in five."""

    estimate: int
    low: int
    high: int


class JudgedGame(NamedTuple):
    names: tuple[str, str]
    date: str
    speed: str
    speed_assumed: bool
    white: Range | None
    black: Range | None
    reason: str | None
    """Why it has no figures."""
    side: int | None
    """0 or 1, if the chosen player had White or Black."""


class Level(NamedTuple):
    """The chosen player's, at one speed."""

    speed: str
    games: int
    range: Range


@dataclass(frozen=True)
class Strength:
    player: str | None
    levels: tuple[Level, ...]
    games: tuple[JudgedGame, ...] = field(repr=False)
    engine: str = field(repr=False)
    engine_measured: bool = field(repr=False)
    """If not, the ranges are wider."""
    notes: tuple[str, ...] = field(repr=False)
