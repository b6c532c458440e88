"""The monthly list: its closing date, inactivity, and the compression (4.1, 7.1, 7.2, 9.1)."""

import datetime as dt

from arpad.fide.exact import half_up
from arpad.model import Month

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


def compressed(rating: int) -> int:
    """Two fifths of the way to 2000, to the nearest point."""
    return rating + half_up(2 * max(0, _COMPRESSED_UNDER - rating), 5)


def compression_ahead(began: Month, ended: Month) -> str | None:
    """What to tell of the compression, if it comes on the list that an event goes on."""
    if began < COMPRESSION and COMPRESSION.since(ended) <= 1:
        when = f"{COMPRESSION.first_day:%B %Y}"
        return f"On the list of {when} FIDE also raised every rating under {_COMPRESSED_UNDER}"
    return None
