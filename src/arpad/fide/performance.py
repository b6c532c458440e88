"""Tournament performance (Handbook C.07, article 10)."""

from collections.abc import Sequence

from arpad.fide.exact import half_up
from arpad.fide.tables import rating_difference


def tournament_performance(opponents: Sequence[int], score: int) -> int | None:
    """10.2: the average opponent (10.1) plus dp. `score` is in hundredths."""
    games = len(opponents)
    if games == 0:
        return None
    return half_up(sum(opponents), games) + rating_difference(half_up(score, games))
