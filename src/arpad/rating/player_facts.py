"""What the user says of one player, and what to try where their age is missing."""

import datetime as dt
from collections.abc import Callable, Iterable
from typing import NamedTuple

from arpad.fide.k_factor import oldest_juniors
from arpad.fide.working import Calculation
from arpad.model import Player, values


class PlayerFacts(NamedTuple):
    """What the user says of one player, which overrules the files."""

    k: int | None = None
    born: int | None = None
    games: int | None = None
    peak: int | None = None
    base: int | None = None
    """The rating to add the first change to."""

    @classmethod
    def of(cls, k: object, born: object, games: object, peak: object) -> "PlayerFacts":
        """From values as they were typed."""
        return cls(
            None if k is None else values.parse_k(k),
            None if born is None else values.parse_birth_year(born),
            None if games is None else values.parse_game_count(games),
            values.parse_rating(peak),
        )

    def player(self, rating: int | None = None) -> Player:
        return Player("", rating, born=self.born, games=self.games, peak=self.peak)


def junior_birth_year(calculations: Iterable[Calculation]) -> int | None:
    """A year of birth that makes a junior in all these events, if their K is only assumed."""
    years = [e.card.start.year for c in calculations if c.k_assumed for e in c.events]
    return min(oldest_juniors(max(years)), dt.date.today().year) if years else None


def as_junior(adult: Calculation, calculate: Callable[..., Calculation]) -> Calculation | None:
    """What `calculate` gives for a junior, if that differs. It must take `born`."""
    junior = calculate(born=year) if (year := junior_birth_year([adult])) else adult
    return junior if junior.k != adult.k else None
