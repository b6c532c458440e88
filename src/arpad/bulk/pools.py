"""Which games are rated together: one speed or variant, over the board or on one server."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from arpad.formats import servers, time_control
from arpad.formats.results import ORTHODOX
from arpad.formats.time_control import Origin
from arpad.model import RatingType, TimeControl
from arpad.model.values import clean, quote, types_named

ALL = "all"
SPEEDS = ("ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence")
_ONLINE_ONLY = ("ultrabullet", "bullet", "correspondence", "daily")
LICHESS_EVENT = rf"(?i)^(?:rated|casual) ({'|'.join(SPEEDS)}) "


class Marks(NamedTuple):
    """What a game says of its kind."""

    speed: str
    """As a Lichess event's name gives it."""
    site: str
    clock: str
    variant: str
    pool: str
    type: str
    event_type: str


def origin_of(kinds: Sequence[Marks], notes: list[str]) -> Origin:
    """A table's codes, such as 60+0, are in seconds if any of them can only be."""
    codes = [m.clock for m in kinds if not m.site and time_control.base_and_increment(m.clock)]
    unsure = [c for c in codes if time_control.parse(c) != time_control.parse(c, "server")]
    in_seconds = len(unsure) < len(codes)
    if unsure:
        unit = "seconds" if in_seconds else "minutes"
        notes.append(f"Time controls such as {quote(unsure[0])} are assumed to start with {unit}")
    return "server" if in_seconds else "prose"


def pool_of(
    marks: Marks, origin: Origin, type_of: Callable[[TimeControl], str], notes: list[str]
) -> str:
    if marks.pool:
        return clean(marks.pool).lower()
    site = marks.site or ("Lichess" if marks.speed else "")
    if marks.variant.lower() not in ORTHODOX:
        kind = re.sub(r"\W", "", marks.variant)
    elif site:
        kind = marks.speed or _labelled(marks.type, SPEEDS) or _on_server(site, marks.clock)
    elif marks.type.lower() in _ONLINE_ONLY:
        kind = marks.type
    elif control := time_control.read(marks.clock, notes, origin):
        kind = type_of(control)
    else:
        named = types_named(f"{marks.type} {marks.event_type} {marks.clock}")
        kind = named[0] if named else _labelled(marks.type, SPEEDS) or RatingType.STANDARD
    return f"{site} {kind}".strip().lower()


def _labelled(label: str, known: tuple[str, ...]) -> str:
    return label if label.lower() in known else ""


def _on_server(site: str, clock: str) -> str:
    if not clock:
        return ""
    base, increment = time_control.base_and_increment(clock) or (86_400, 0)
    return servers.speed_on(site, servers.seconds_of(base, increment))
