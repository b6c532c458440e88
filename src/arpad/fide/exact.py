"""Exact arithmetic in hundredths of a point. Python's `round` sends halves to even; FIDE never."""

from decimal import Context, Decimal
from fractions import Fraction

Hundredths = int | Fraction
"""Whole under FIDE's table. Only the textbook curve gives parts of a hundredth."""

# Our own context, so that a caller's decimal settings cannot change a figure.
CONTEXT = Context(prec=28)


def half_up(numerator: Hundredths, denominator: int) -> int:
    return int((2 * numerator + denominator) // (2 * denominator))


def half_away_from_zero(numerator: Hundredths, denominator: int) -> int:
    if numerator < 0:
        return -half_up(-numerator, denominator)
    return half_up(numerator, denominator)


def decimal(hundredths: Hundredths) -> Decimal:
    if isinstance(hundredths, int):
        return Decimal(hundredths).scaleb(-2, CONTEXT)
    return CONTEXT.divide(hundredths.numerator, 100 * hundredths.denominator)
