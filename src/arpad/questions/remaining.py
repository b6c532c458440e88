"""A player's event with games to come, rated by the rules of `calc`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from arpad.fide import eligibility
from arpad.fide.change import rate_period
from arpad.fide.working import Calculation, Card, Encounter
from arpad.model import Player, Score


def _encounter(card: Card, opponent: Player, score: Score) -> Encounter:
    both = card.rating, opponent.rating
    why = eligibility.mismatch(both, both, card.edition)
    return Encounter(opponent.rating, score, opponent.name, left_out=why)


def counts(card: Card, opponent: Player) -> bool:
    encounter = _encounter(card, opponent, Score.DRAW)
    return eligibility.exclusion_for_side(encounter, card.edition) is None


def after(card: Card, games: Iterable[tuple[Player, Score]]) -> Calculation:
    more = (_encounter(card, *game) for game in games)
    return rate_period([replace(card, encounters=(*card.encounters, *more))])


def spread(halves: int, games: int) -> list[Score]:
    """Results that make this many half points, with as many draws as can be."""
    return [Score(Score.DRAW * ((halves + n) // games)) for n in range(games)]


def after_scoring(card: Card, opponents: Sequence[Player], halves: int) -> Calculation:
    """A rating depends on the total, and not on which games brought it."""
    return after(card, zip(opponents, spread(halves, len(opponents)), strict=True))
