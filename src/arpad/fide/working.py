"""A player's games going in, and the record of the calculation coming out.

Every total is read off the record, so an explanation cannot drift from its number.
"""

import datetime as dt
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from arpad.fide.editions import Edition, cited
from arpad.fide.exact import Hundredths, decimal, half_away_from_zero, half_up
from arpad.fide.k_factor import KFactor
from arpad.fide.performance import tournament_performance
from arpad.model import Colour, Month, Score, points


class Exclusion(NamedTuple):
    """Why a game does not count."""

    reason: str
    article: str

    def __str__(self) -> str:
        return f"{self.reason}{cited(self.article)}"


class Encounter(NamedTuple):
    """A game from one player's side. `score` is None unless it was played over the board."""

    opponent_rating: int | None
    score: Score | None
    opponent: str = ""
    round: int | None = None
    colour: Colour | None = None
    left_out: Exclusion | None = None


@dataclass(frozen=True, slots=True)
class Card:
    """One player's event, with the rating and K of its first day."""

    edition: Edition
    start: dt.date
    rating: int | None
    k: KFactor | None
    encounters: tuple[Encounter, ...] = field(repr=False)
    event: str = ""
    period: Month | None = None
    """The list that it went on, where that is known."""


class GameWorking(NamedTuple):
    """One game's line. The figures are None for a game left out or an unrated player."""

    encounter: Encounter
    left_out: Exclusion | None = None
    difference: int | None = None
    counted_difference: int | None = None
    expected_hundredths: Hundredths | None = None
    change_hundredths: Hundredths | None = None

    @property
    def opponent(self) -> int | None:
        return self.encounter.opponent_rating

    @property
    def score(self) -> Decimal | None:
        return None if self.encounter.score is None else points(self.encounter.score)

    @property
    def expected(self) -> Decimal | None:
        return None if self.expected_hundredths is None else decimal(self.expected_hundredths)

    @property
    def change(self) -> Decimal | None:
        return None if self.change_hundredths is None else decimal(self.change_hundredths)

    def __repr__(self) -> str:
        game = f"{self.score} against {self.opponent or 'unrated'}"
        if self.left_out:
            return f"<left out: {self.left_out}>"
        if self.change is None:
            return f"<{game}>"
        return f"<{game}: expected {self.expected:.2f}, change {self.change:+.2f}>"


class EventWorking(NamedTuple):
    card: Card
    k: int | None
    """The K applied, after the 700 rule."""
    games: tuple[GameWorking, ...]
    dropped: Exclusion | None = None
    """Why the event does not count toward a first rating."""


@dataclass(frozen=True, slots=True)
class FirstRating:
    """The steps to a first rating (8.2), as far as the games allow."""

    games_missing: int
    average: Fraction | None = None
    percent: int | None = None
    adjustment: int | None = None
    computed: int | None = None
    """Before the maximum and the floor."""
    rating: int | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Calculation:
    """One player's rating period on one list."""

    rating: int | None
    """The rating that the change is added to."""
    events: tuple[EventWorking, ...]
    edition: Edition
    """The rules that close the period."""
    first_rating: FirstRating | None = None

    @property
    def k(self) -> int | None:
        return self.events[-1].k

    @property
    def k_assumed(self) -> bool:
        return any(event.card.k and event.card.k.assumed for event in self.events)

    @property
    def working(self) -> tuple[GameWorking, ...]:
        """Every game, those left out too."""
        return tuple(game for event in self.events for game in event.games)

    def _counted(self) -> list[GameWorking]:
        return [game for event in self.events for game in event.games if game.left_out is None]

    @property
    def games(self) -> int:
        return len(self._counted())

    @property
    def score(self) -> Decimal:
        return points(sum(game.encounter.score or 0 for game in self._counted()))

    @property
    def expected(self) -> Decimal:
        return decimal(sum(game.expected_hundredths or 0 for game in self._counted()))

    @property
    def _change(self) -> Hundredths:
        return sum([game.change_hundredths or 0 for event in self.events for game in event.games])

    @property
    def change(self) -> Decimal | None:
        """The exact change before rounding; None for an unrated player."""
        return None if self.rating is None else decimal(self._change)

    @property
    def rounded_change(self) -> int:
        """8.3.4: one rounding for the whole period."""
        return (half_up if self.edition.halves_up else half_away_from_zero)(self._change, 100)

    @property
    def falls_off_list(self) -> bool:
        return self.rating is not None and self.new_rating is None

    @property
    def new_rating(self) -> int | None:
        """The next list's rating; None for a player who ends up unrated."""
        if self.rating is None:
            return self.first_rating.rating if self.first_rating else None
        total, floor = self.rating + self.rounded_change, self.edition.lowest_rating
        if self.edition.floor_holds:
            return max(total, floor)
        # 7.2.1. A typed rating that was already under the floor has only zero to fall through.
        return total if total >= (floor if self.rating >= floor else 1) else None

    @property
    def performance(self) -> int | None:
        """TPR over all games played against rated opponents, whether or not they are rated."""
        played = [
            (game.opponent, game.encounter.score)
            for game in self.working
            if game.opponent is not None and game.encounter.score is not None
        ]
        opponents = [opponent for opponent, _ in played]
        return tournament_performance(opponents, sum(score for _, score in played))

    def __str__(self) -> str:
        detail = f"{self.score}/{self.games}"
        if self.change is not None:
            detail = f"{self.change:+.2f} from {detail}, K {self.k}"
            detail += " assumed" if self.k_assumed else ""
        return f"{self.rating or 'unrated'} -> {self.new_rating or 'unrated'} ({detail})"

    def __repr__(self) -> str:
        return f"<Calculation: {self}>"
