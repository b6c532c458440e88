"""The rating that a player's event would give with various results in the games to come."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from arpad.fide import eligibility
from arpad.fide.change import rate_period
from arpad.fide.working import Calculation, Card, Encounter, Exclusion
from arpad.model import Player, Score


class NextGameOutcome(NamedTuple):
    """What one result of the next game would do to the rating."""

    result: Score
    change: Decimal | None
    new_rating: int | None
    """If the event ended there."""


def _encounter(card: Card, opponent: Player, score: Score) -> Encounter:
    both = card.rating, opponent.rating
    why = eligibility.mismatch(both, both, card.edition)
    return Encounter(opponent.rating, score, opponent.name, left_out=why)


def why_not(card: Card, opponent: Player) -> Exclusion | None:
    return eligibility.exclusion_for_side(_encounter(card, opponent, Score.DRAW), card.edition)


def after(card: Card, games: Iterable[tuple[Player, Score]]) -> Calculation:
    more = (_encounter(card, *game) for game in games)
    return rate_period([replace(card, encounters=(*card.encounters, *more))])


def worths(card: Card, opponent: Player) -> tuple[NextGameOutcome, ...]:
    return tuple(
        NextGameOutcome(score, then.working[-1].change, then.new_rating)
        for score in (Score.WIN, Score.DRAW, Score.LOSS)
        for then in [after(card, [(opponent, score)])]
    )


def spread(halves: int, games: int) -> list[Score]:
    """Results that make this many half points, with as many draws as can be."""
    return [Score(Score.DRAW * ((halves + n) // games)) for n in range(games)]


def after_scoring(card: Card, opponents: Sequence[Player], halves: int) -> Calculation:
    """A rating depends on the total, and not on which games brought it."""
    return after(card, zip(opponents, spread(halves, len(opponents)), strict=True))
