"""Conversion between Lichess, Chess.com and FIDE ratings, by the levels that a survey found."""

import math
import re
from bisect import bisect_left
from typing import NamedTuple

from arpad.fide.editions import FLOOR
from arpad.model import InputError, values
from arpad.model.messages import Message

SOURCE = "the ChessGoals survey of July 2025"
LEVELS = {
    "chesscom-blitz": (500, 800, 1000, 1250, 1500, 1750, 2000, 2300, 2600, 3000),
    "chesscom-rapid": (735, 1035, 1230, 1450, 1655, 1850, 2035, 2190, 2355, 2625),
    "lichess-blitz": (1030, 1200, 1420, 1605, 1780, 1950, 2100, 2295, 2560, 2850),
    "lichess-rapid": (1205, 1400, 1615, 1795, 1930, 2055, 2185, 2330, 2510, 2735),
    "fide": (None, None, 1450, 1570, 1710, 1795, 1925, 2135, 2350, 2590),
}
NAMES = {
    "lichess-blitz": "Lichess blitz",
    "lichess-rapid": "Lichess rapid",
    "chesscom-blitz": "Chess.com blitz",
    "chesscom-rapid": "Chess.com rapid",
    "fide": "FIDE",
}
MARGIN = 220
"""The survey has half of the players within 70 to 115. At 115, a normal curve has 80% in this."""


class OutsideSurveyError(InputError):
    """A possible rating, for which the survey has no figure."""


class Conversion(NamedTuple):
    """Where the players of one rating in one pool stand in another."""

    rating: int
    from_pool: str
    to_pool: str
    estimate: int | None
    """None if they are probably below FIDE's floor."""
    low: int | None
    high: int | None
    """None if even the top of the range is below that floor."""
    source: str = SOURCE

    @property
    def below_floor(self) -> bool:
        return self.estimate is None

    @property
    def span(self) -> str:
        """The range in words. FIDE's floor may cut it short."""
        if self.below_floor:
            at_best = f", though it may reach {self.high}" * bool(self.high)
            return f"probably below FIDE's floor of {FLOOR}{at_best}"
        cut = self.to_pool == "fide" and self.low == FLOOR
        return f"{self.low} to {self.high}" + ", or unrated" * cut


def _pool(text: str) -> str:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower())

    if found := [pool for pool in LEVELS if plain(pool) == plain(str(text))]:
        return found[0]
    raise InputError(
        f"there is no survey of {values.quote(text)}", f"Use one of {', '.join(LEVELS)}"
    )


def _rows(start: str, end: str) -> list[tuple[int, int]]:
    return [(x, y) for x, y in zip(LEVELS[start], LEVELS[end], strict=True) if x and y]


def _matching(rating: int, rows: list[tuple[int, int]]) -> float:
    """Along the line between two rows. The first and the last line go on past the table."""
    above = min(max(1, bisect_left(rows, (rating, 0))), len(rows) - 1)
    (x0, y0), (x1, y1) = rows[above - 1 : above + 1]
    return y0 + (y1 - y0) * (rating - x0) / (x1 - x0)


def within_survey(rating: int, start: str, end: str, low: int, high: int) -> Conversion | None:
    """For a rating that is itself known only to lie from `low` to `high`."""
    rows = _rows(start, end)
    if rating > rows[-1][0] or (rating < rows[0][0] and end != "fide"):
        return None
    middle = _matching(rating, rows)
    # The two uncertainties are independent, so their squares add.
    down, up = (math.hypot(_matching(each, rows) - middle, MARGIN) for each in (low, high))
    estimate, least, most = (5 * round(each / 5) for each in (middle, middle - down, middle + up))
    if end != "fide":
        return Conversion(rating, start, end, estimate, least, most)
    if rating < rows[0][0]:
        return Conversion(rating, start, end, None, None, most if most > FLOOR else None)
    return Conversion(rating, start, end, estimate, max(least, FLOOR), most)


def _outside(rating: int, start: str, end: str) -> OutsideSurveyError:
    (lowest, _), *_, (highest, _) = _rows(start, end)
    if rating > highest:
        where = "above the survey's highest level"
    elif start == "fide" and rating < FLOOR:
        where = f"below FIDE's floor of {FLOOR}"
    else:
        where = "below the survey's lowest level"
    return OutsideSurveyError(
        f"{NAMES[start]} {rating} is {where}",
        f"From {NAMES[start]} to {NAMES[end]}, the survey covers {lowest} to {highest}",
    )


def convert(rating: int | str, from_pool: str, to_pool: str) -> Conversion:
    """The range in which most players of that rating are thought to stand in the other pool.

    >>> convert(1500, "chesscom-blitz", "lichess-blitz")[3:6]
    (1780, 1560, 2000)
    >>> convert(1100, "lichess-blitz", "fide").below_floor
    True
    """
    start, end = _pool(from_pool), _pool(to_pool)
    given = values.bounded(rating, "rating", 1, values.MAX_RATING)
    if start == end:
        raise InputError("the two pools are the same", Message("Choose another pool for {to_pool}"))
    if found := within_survey(given, start, end, given, given):
        return found
    raise _outside(given, start, end)
