"""How many rounds may be played in one day."""

from arpad.model import RatingType, TimeControl

FOR_NORMS = 2
"""B.01 1.1.3."""
HOURS = 12
"""3.1 for standard chess, with games of 60 moves."""
_FAST = {RatingType.RAPID: 15, RatingType.BLITZ: 30}  # 3.1 of their own chapter


def for_rating(kind: RatingType, control: TimeControl | None) -> int | None:
    """None for standard chess whose rate of play is not known."""
    if kind is RatingType.STANDARD and control:
        return max(1, HOURS * 3600 // (2 * control.seconds))
    return _FAST.get(kind)
