"""The monthly list: its closing date, who is on it, and the compression (4.1, 7.1, 7.2, 9.1)."""

import datetime as dt

from arpad.fide.editions import Edition
from arpad.fide.exact import half_up
from arpad.model import Month, RatingType

CLOSING_DAYS = 3
"""7.1.3: an event must end this many days before the list's date."""
LONG_EVENT = dt.timedelta(30)
"""4.1: a longer event is rated month by month."""
LAST_CHANCE = 3
"""9.1: a report that misses this many lists after the event is not rated by FIDE."""
INACTIVE_AFTER = 12
"""7.2.2: the rating periods without a game that make a player inactive."""

COMPRESSION = Month(2024, 3)
"""The list on which FIDE raised every rating under 2000."""
_COMPRESSED_UNDER = 2000


def is_long_event(first_day: dt.date, last_day: dt.date) -> bool:
    """Both days count, so an event from 1 to 31 March is long. B.01 1.1.4 draws the same line."""
    return last_day - first_day + dt.timedelta(1) > LONG_EVENT


def due(end: dt.date, closing_days: int = CLOSING_DAYS) -> Month:
    """7.1.3: the first list that an event ending on this day can go on."""
    return Month.of(end + dt.timedelta(closing_days - 1)).plus(1)


def too_late(end: dt.date, month: Month) -> bool:
    return month.since(Month.of(end)) > LAST_CHANCE


def active_until(last_played: Month, inactive_after: int = INACTIVE_AFTER) -> Month:
    """7.2.2: the last list that shows a player as active, given the list of their last game."""
    return last_played.plus(inactive_after - 1)


def reaches_floor(rating: int | None, edition: Edition) -> bool:
    return rating is not None and rating >= edition.lowest_rating


def listed_rating(rating: int, edition: Edition) -> int | None:
    """7.2.1: what the list shows. Under the floor it is None, and the player starts again."""
    floor = edition.lowest_rating
    if rating >= floor:
        return rating
    return floor if rating and edition.floor_holds else None


def stand_in(kind: RatingType) -> RatingType | None:
    """7.2.1 for rapid and blitz: the rating that counts for a player who has none of this type."""
    return None if kind is RatingType.STANDARD else RatingType.STANDARD


def compresses(month: Month) -> bool:
    return month == COMPRESSION


def compression_between(began: Month, month: Month) -> Month | None:
    """The list that compressed ratings after an event began, and before the list that it is on."""
    return COMPRESSION if began < COMPRESSION < month else None


def compressed(rating: int) -> int:
    """Two fifths of the way to 2000, to the nearest point."""
    return rating + half_up(2 * max(0, _COMPRESSED_UNDER - rating), 5)
