"""One player's performance from typed results."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from arpad.fide import performance as rules
from arpad.fide.exact import decimal, half_up
from arpad.fide.tables import rating_difference
from arpad.model import InputError, points, values
from arpad.rating.calculator import Rating, Result


@dataclass(frozen=True, repr=False)
class Performance:
    """The average opponent and the performance ratings of one player's games."""

    opponents: tuple[int, ...]
    hundredths: int
    unrated: int
    """The games against unrated opponents, which are left out."""

    @property
    def score(self) -> Decimal:
        return points(self.hundredths)

    @property
    def average_opponent(self) -> int:
        return rules.average_opponent(self.opponents)

    @property
    def percent(self) -> int:
        return half_up(self.hundredths, len(self.opponents))

    @property
    def difference(self) -> int:
        return rating_difference(self.percent)

    @property
    def tpr(self) -> int | None:
        return rules.tournament_performance(self.opponents, self.hundredths)

    @property
    def ptp(self) -> int:
        return rules.perfect_performance(self.opponents, self.hundredths)

    def expected(self, rating: int) -> Decimal:
        return decimal(rules.expected_total(rating, self.opponents))

    def __repr__(self) -> str:
        return f"<Performance: average {self.average_opponent}, TPR {self.tpr}, PTP {self.ptp}>"


def performance(games: Iterable[tuple[Rating, Result]]) -> Performance:
    """From (opponent, result) pairs.

    >>> performance([(1750, 1), (1900, 1), (2200, 0), (1450, 1), (2100, 1)])
    <Performance: average 1880, TPR 2120, PTP 2216>
    """
    pairs = values.pairs_of(games)
    typed = [(values.parse_rating(rating), values.parse_score(result)) for rating, result in pairs]
    rated = [(rating, score) for rating, score in typed if rating]
    if not rated:
        raise InputError("a performance needs a rated opponent", "Give at least one")
    opponents, scores = zip(*rated, strict=True)
    return Performance(opponents, sum(scores), len(typed) - len(rated))
