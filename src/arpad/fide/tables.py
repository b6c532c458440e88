"""FIDE's two tables. Both are symmetric, so each is stated from 50% up."""

from bisect import bisect_left
from functools import cache

# fmt: off
# 8.1.1: the rating difference for a score of 50%, 51%, ... 100%.
_DIFFERENCES = (
      0,   7,  14,  21,  29,  36,  43,  50,  57,  65,
     72,  80,  87,  95, 102, 110, 117, 125, 133, 141,
    149, 158, 166, 175, 184, 193, 202, 211, 220, 230,
    240, 251, 262, 273, 284, 296, 309, 322, 336, 351,
    366, 383, 401, 422, 444, 470, 501, 538, 589, 677,
    800,
)
# 8.1.2: the widest gap at which the favourite expects 0.50, 0.51, ... 0.99.
_WIDEST_GAPS = (
      3,  10,  17,  25,  32,  39,  46,  53,  61,  68,
     76,  83,  91,  98, 106, 113, 121, 129, 137, 145,
    153, 162, 170, 179, 188, 197, 206, 215, 225, 235,
    245, 256, 267, 278, 290, 302, 315, 328, 344, 357,
    374, 391, 411, 432, 456, 484, 517, 559, 619, 735,
)
# fmt: on


def rating_difference(percent: int) -> int:
    """Table 8.1.1: dp for a score in whole percent."""
    return _DIFFERENCES[percent - 50] if percent >= 50 else -_DIFFERENCES[50 - percent]


def gaps() -> list[tuple[int, int | None]]:
    """Table 8.1.2's rows: the narrowest and the widest gap of each."""
    return list(zip((0, *(gap + 1 for gap in _WIDEST_GAPS)), (*_WIDEST_GAPS, None), strict=True))


@cache
def expected_score(difference: int) -> int:
    """Table 8.1.2: PD in hundredths, for a player rated `difference` above the opponent."""
    edge = bisect_left(_WIDEST_GAPS, abs(difference))
    return 50 + edge if difference >= 0 else 50 - edge
