"""Tournament performance (Handbook C.07, article 10). Scores are in hundredths."""

from bisect import bisect_left
from collections.abc import Sequence

from arpad.fide.exact import half_up
from arpad.fide.tables import expected_score, rating_difference

_BEYOND_THE_TABLE = 800


def average_opponent(opponents: Sequence[int]) -> int:
    """10.1."""
    return half_up(sum(opponents), len(opponents))


def tournament_performance(opponents: Sequence[int], score: int) -> int | None:
    """10.2: the average opponent plus dp."""
    if not opponents:
        return None
    return average_opponent(opponents) + rating_difference(half_up(score, len(opponents)))


def expected_total(rating: int, opponents: Sequence[int]) -> int:
    """With no 400-point rule."""
    return sum(expected_score(rating - opponent) for opponent in opponents)


def perfect_performance(opponents: Sequence[int], score: int) -> int:
    """10.3: the lowest rating that is expected to make the score."""
    ratings = range(min(opponents) - _BEYOND_THE_TABLE, max(opponents) + _BEYOND_THE_TABLE)
    return ratings[bisect_left(ratings, score, key=lambda each: expected_total(each, opponents))]
