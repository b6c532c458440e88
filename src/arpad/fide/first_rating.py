"""An unrated player's way to a first rating (7.1.4, 8.2)."""

from collections.abc import Sequence
from fractions import Fraction

from arpad.fide.editions import Edition, FirstRatingRules
from arpad.fide.eligibility import countable, exclusion_for_side
from arpad.fide.exact import half_up
from arpad.fide.tables import rating_difference
from arpad.fide.working import Calculation, Card, EventWorking, Exclusion, FirstRating, GameWorking
from arpad.model import Month, Score, points


def rate_newcomer(cards: Sequence[Card], edition: Edition) -> Calculation:
    """Pool an unrated player's events, given in order of their start."""
    first = next((card for card in cards if countable(card)), None)
    latest = max(map(_period, cards))
    events = []
    pool: list[tuple[int, Score]] = []
    for card in cards:
        dropped = _dropped(card, card is first, latest, edition)
        if dropped is None:
            pool += countable(card)
        games = tuple(
            GameWorking(encounter, exclusion_for_side(encounter, card.edition) or dropped)
            for encounter in card.encounters
        )
        events.append(EventWorking(card, None, games, dropped))
    rules = edition.first_rating
    total, score = sum(opponent for opponent, _ in pool), sum(score for _, score in pool)
    steps = rules and from_totals(len(pool), total, score, rules, edition)
    return Calculation(None, tuple(events), edition, steps)


def _period(card: Card) -> Month:
    return card.period or Month.of(card.start)


def _dropped(card: Card, is_first: bool, latest: Month, edition: Edition) -> Exclusion | None:
    rules, articles = edition.first_rating, edition.articles
    if rules is None:
        return None
    if latest.since(_period(card)) >= rules.months:
        return Exclusion(f"played before the last {rules.months} months", articles.pool)
    score = sum(score for _, score in countable(card))
    if is_first and score < rules.least_first_score:
        reason = f"a first event with a score of {points(score)} is dropped"
        return Exclusion(reason, articles.first_event)
    return None


def from_totals(
    games: int, total: int, score: int, rules: FirstRatingRules, edition: Edition
) -> FirstRating:
    """From the pool's games, the sum of its opponents' ratings, and its score in hundredths."""
    if games < rules.games:
        return FirstRating(games_missing=rules.games - games)
    draws = rules.imaginary_draws  # 8.2.2
    games, total, score = games + len(draws), total + sum(draws), score + Score.DRAW * len(draws)

    percent = half_up(score, games)
    half_points_over = score // Score.DRAW - games
    if rules.per_half_point is not None and half_points_over >= 0:
        adjustment = rules.per_half_point * half_points_over
    else:
        adjustment = rating_difference(percent)
    computed = half_up(total, games) + adjustment  # 8.2.3

    rating, floor = min(computed, rules.maximum or computed), edition.lowest_rating
    published = max(rating, floor) if rating >= floor or edition.floor_holds else None  # 7.1.4
    return FirstRating(0, Fraction(total, games), percent, adjustment, computed, published)
