"""The types of an estimate of strength. They load without the `strength` extra."""

from dataclasses import dataclass, field
from typing import NamedTuple


class StrengthRange(NamedTuple):
    """A range on Lichess's scale, which is meant to hold the rating four times in five."""

    estimate: int
    low: int
    high: int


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


class StrengthLevel(NamedTuple):
    """The chosen player's strength over all their games at one speed."""

    speed: str
    games: int
    range: StrengthRange


@dataclass(frozen=True)
class Strength:
    """An estimate of strength from the moves, for each game and for one chosen player."""

    player: str | None
    levels: tuple[StrengthLevel, ...]
    games: tuple[JudgedGame, ...] = field(repr=False)
    engine: str = field(repr=False)
    engine_measured: bool = field(repr=False)
    """If not, the ranges are wider."""
    notes: tuple[str, ...] = field(repr=False)
