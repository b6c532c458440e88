"""An unrated player's way to a first rating (7.1.4, 8.2)."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile

from arpad.fide.editions import Edition, FirstRatingRules
from arpad.fide.eligibility import countable, exclusion_for_side
from arpad.fide.exact import half_up
from arpad.fide.tables import rating_difference
from arpad.fide.working import Calculation, Card, EventWorking, Exclusion, FirstRating, GameWorking
from arpad.model import Month, Score, points


def rate_newcomer(cards: Sequence[Card], edition: Edition) -> Calculation:
    """Pool an unrated player's events, given in order of their start."""
    scoreless = _before_the_first_score(cards, edition.first_rating)
    latest = max(map(_period, cards))
    events = []
    pool: list[tuple[int, Score]] = []
    for card in cards:
        dropped = _dropped(card, any(card is each for each in scoreless), latest, edition)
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


def bearing(cards: Sequence[Card], month: Month, edition: Edition) -> list[bool]:
    """Which of these cards bear on a first rating on one month's list.

    The first event and the first score do at any age, since a zero after them counts.
    """
    rules, played = edition.first_rating, list(filter(countable, cards))
    firsts = [*played[:1], *played[len(_before_the_first_score(cards, rules)) :][:1]]
    months = rules.months if rules else 1
    return [month.since(_period(c)) < months or any(c is each for each in firsts) for c in cards]


def _score(card: Card) -> int:
    return sum(score for _, score in countable(card))


def _before_the_first_score(cards: Sequence[Card], rules: FirstRatingRules | None) -> list[Card]:
    """8.2.1 speaks of the first event. FIDE's lists show that the next is then a first one too."""
    least = rules.least_first_score if rules else 0
    found = list(takewhile(lambda card: _score(card) < least, filter(countable, cards)))
    return found[:1] if rules and rules.drops_only_one else found


def _period(card: Card) -> Month:
    return card.period or Month.of(card.start)


def _dropped(card: Card, is_scoreless: bool, latest: Month, edition: Edition) -> Exclusion | None:
    rules, articles = edition.first_rating, edition.articles
    if rules is None:
        return None
    if latest.since(_period(card)) >= rules.months:
        return Exclusion(f"played before the last {rules.months} months", articles.pool)
    if is_scoreless:
        reason = f"a first event with a score of {points(_score(card))} is dropped"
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
