"""From rating gaps to expected scores (8.3.1, 8.3.2a)."""

from collections.abc import Sequence
from fractions import Fraction

from arpad.fide import tables
from arpad.fide.editions import Edition
from arpad.fide.exact import CONTEXT, Hundredths


def counted_differences(rating: int, opponents: Sequence[int], edition: Edition) -> list[int]:
    """The 400-point rule, for one player's games in one event. Each side is judged alone."""
    gaps = [rating - opponent for opponent in opponents]
    limit, ends_at = edition.gap_limit, edition.gap_limit_ends_at
    if not gaps or limit is None or (ends_at is not None and rating >= ends_at):
        return gaps
    counted = [limit if gap > limit else -limit if gap < -limit else gap for gap in gaps]
    if not edition.one_benefit:
        return counted
    widest = gaps.index(max(gaps))
    return [gap if gap > 0 and n != widest else counted[n] for n, gap in enumerate(gaps)]


def expected_score(difference: int, edition: Edition) -> Hundredths:
    if not edition.formula:
        return tables.expected_score(difference)
    odds = CONTEXT.power(10, CONTEXT.divide(-difference, 400))
    return Fraction(CONTEXT.divide(100, CONTEXT.add(1, odds)))
