"""A rated player's change over a rating period (8.3)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

from arpad.fide import k_factor
from arpad.fide.editions import Edition
from arpad.fide.eligibility import countable, exclusion_for_side
from arpad.fide.expectation import counted_differences, expected_score
from arpad.fide.first_rating import rate_newcomer
from arpad.fide.k_factor import KFactor
from arpad.fide.working import Calculation, Card, EventWorking, GameWorking
from arpad.model import Score


def rate_period(
    cards: Sequence[Card],
    base: int | None = None,
    base_k: KFactor | None = None,
    closing: Edition | None = None,
) -> Calculation:
    """Rate one player's events of one period.

    `base` and `base_k` are the player's figures on the latest list, and `closing` the rules at the
    period's end. Where they are not given, the latest event supplies them.
    """
    cards = sorted(cards, key=lambda card: card.start)
    closing = closing or cards[-1].edition
    rated = [card for card in cards if card.rating is not None]
    if not (rated or base_k):
        return rate_newcomer(cards, closing)
    rating, k = (base, base_k) if base_k else (rated[-1].rating, rated[-1].k)
    # 8.2.4: an event begun unrated is rated at the rating that has since been published.
    cards = [card if card.rating else replace(card, rating=rating, k=k) for card in cards]
    counted = [countable(card) for card in cards]
    games = sum(map(len, counted))
    events = tuple(map(_rate_event, cards, counted, repeat(games)))
    return Calculation(base or rating, events, closing)


def _rate_event(card: Card, counted: list[tuple[int, Score]], period_games: int) -> EventWorking:
    rating, edition = card.rating, card.edition
    assert rating is not None
    assert card.k is not None
    k = k_factor.limited(card.k.value, period_games, edition)

    opponents = [opponent for opponent, _ in counted]
    differences = iter(counted_differences(rating, opponents, edition))
    games = []
    for encounter in card.encounters:
        opponent, score = encounter.opponent_rating, encounter.score
        if encounter.left_out or opponent is None or score is None:
            games.append(GameWorking(encounter, exclusion_for_side(encounter, edition)))
            continue
        difference = next(differences)
        expected = expected_score(difference, edition)
        change = k * (score - expected)  # 8.3.2
        games.append(GameWorking(encounter, None, rating - opponent, difference, expected, change))
    return EventWorking(card, k, tuple(games))
