"""Fast classic: the events that FIDE excuses, one by one, from the minimum playing times."""

import datetime as dt

from arpad.model import TimeControl

MINUTES = 75
"""45 minutes and 30 seconds a move."""
_PILOT = dt.date(2025, 9, 1), dt.date(2025, 11, 30)
"""Its three events were rated, but gave no norms."""
YEAR = 2026
"""The Council's resolution covers this year's ratings and norms. Later ones are not known."""


def ruled_out(control: TimeControl | None, start: dt.date) -> str | None:
    """Why an event cannot be rated as fast classic."""
    if control and control.seconds < 60 * MINUTES:
        return f"fast classic needs 45+30 or slower, which is {MINUTES} minutes for 60 moves"
    if not (start.year == YEAR or _PILOT[0] <= start <= _PILOT[1]):
        return f"fast classic is known only for September to November 2025, and for {YEAR}"
    return None
