"""A rated player's change over a rating period (8.3)."""

from collections.abc import Sequence

from arpad.fide import k_factor
from arpad.fide.eligibility import countable, exclusion_for_side
from arpad.fide.expectation import counted_differences, expected_score
from arpad.fide.first_rating import rate_newcomer
from arpad.fide.working import Calculation, Card, EventWorking, GameWorking


def rate_period(cards: Sequence[Card], base: int | None = None) -> Calculation:
    """Rate one player's events of one period.

    The change is added to `base`, or else to the rating of the latest event that has one.
    """
    cards = sorted(cards, key=lambda card: card.start)
    rated = [card for card in cards if card.rating is not None]
    if not rated:
        return rate_newcomer(cards)
    games = sum(len(countable(card)) for card in cards)
    events = tuple(_rate_event(card, rated[-1], games) for card in cards)
    return Calculation(base or rated[-1].rating, events)


def _rate_event(card: Card, latest: Card, period_games: int) -> EventWorking:
    if card.rating is None:
        # 8.2.4: an event begun unrated is rated at the rating that has since been published.
        card = Card(card.edition, card.start, latest.rating, latest.k, card.encounters, card.event)
    rating, edition = card.rating, card.edition
    assert rating is not None
    assert card.k is not None
    k = k_factor.limited(card.k.value, period_games, edition)

    counted = countable(card)
    opponents = [opponent for opponent, _ in counted]
    steps = zip(counted, counted_differences(rating, opponents, edition), strict=True)
    games = []
    for encounter in card.encounters:
        if left_out := exclusion_for_side(encounter, edition):
            games.append(GameWorking(encounter, left_out))
            continue
        (opponent, score), difference = next(steps)
        expected = expected_score(difference, edition)
        change = k * (score - expected)  # 8.3.2
        games.append(GameWorking(encounter, None, rating - opponent, difference, expected, change))
    return EventWorking(card, k, tuple(games))
