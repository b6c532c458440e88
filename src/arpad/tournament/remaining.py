"""The rating that a player's event would give with various results in the games to come."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple

from arpad.fide import eligibility
from arpad.fide.change import rate_period
from arpad.fide.lists import compressed
from arpad.fide.working import Calculation, Card, Encounter, Exclusion
from arpad.model import Player, Score
from arpad.rating.calculator import encounter

if TYPE_CHECKING:
    from arpad.rating.timeline import ListResult


class NextGameOutcome(NamedTuple):
    """What one result of the next game would do to the rating."""

    result: Score
    change: Decimal | None
    new_rating: int | None
    """If the event ended there."""


class InProgress(NamedTuple):
    """A player's period, with one event in which games remain."""

    so_far: Calculation
    position: int = -1
    """That event's, among the period's."""
    compresses: bool = False
    """Its list is the one on which FIDE raised every rating under 2000."""

    @classmethod
    def on(cls, listed: "ListResult", position: int = -1) -> "InProgress":
        return cls(listed.calculation, position, listed.compresses)

    def new_rating(self, then: Calculation) -> int | None:
        rating = then.new_rating
        return compressed(rating) if rating and self.compresses else rating

    @property
    def card(self) -> Card:
        return self.so_far.events[self.position].card

    def _encounter(self, opponent: Player, score: Score) -> Encounter:
        return encounter(self.card.rating, opponent.rating, score, self.card.edition, opponent.name)

    def why_not(self, opponent: Player) -> Exclusion | None:
        game = self._encounter(opponent, Score.DRAW)
        return eligibility.exclusion_for_side(game, self.card.edition)

    def after(self, games: Iterable[tuple[Player, Score]]) -> Calculation:
        cards, more = [event.card for event in self.so_far.events], starmap(self._encounter, games)
        cards[self.position] = replace(self.card, encounters=(*self.card.encounters, *more))
        return rate_period(cards, self.so_far.rating, closing=self.so_far.edition)

    def after_scoring(self, opponents: Sequence[Player], halves: int) -> Calculation:
        """A rating depends on the total, and not on which games brought it."""
        return self.after(zip(opponents, spread(halves, len(opponents)), strict=True))

    def worths(self, opponent: Player) -> tuple[NextGameOutcome, ...]:
        return tuple(
            NextGameOutcome(
                score, then.events[self.position].games[-1].change, self.new_rating(then)
            )
            for score in (Score.WIN, Score.DRAW, Score.LOSS)
            for then in [self.after([(opponent, score)])]
        )


def spread(halves: int, games: int) -> list[Score]:
    """Results that make this many half points, with as many draws as can be."""
    return [Score(Score.DRAW * ((halves + n) // games)) for n in range(games)]
