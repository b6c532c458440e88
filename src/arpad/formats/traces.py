"""What a game's record has that tells a copy from a rematch: moves, time stamps, an address."""

import re
from collections.abc import Mapping

from arpad.formats import dates, servers
from arpad.model import Trace

TIMES = "clock", "stamp", "end_stamp", "moment"
FIELDS = *TIMES, "address", "game", "moves", "fen"
"""Two games that differ in one of these are never copies."""
OPENING_MOVES = 8
"""So many moves, of both sides together, tell one opening from another."""
TO_THE_SECOND = re.compile(r"[0-9]{1,2}:[0-9]{2}:[0-9]{2}")
TWO_MOVES = re.compile(r"[A-Za-z]\S*\s.*[A-Za-z]")
MIDNIGHT = re.compile(r"(?i)(?:^|[T ])(?:0?0:00:00|12:00:00 ?a)")

_TIME_OF_DAY = re.compile(r"[0-9]{1,2}:[0-9]{2}.*")
_UNIX_TIME = re.compile(dates.UNIX_TIME)
_MOVE = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_INNERMOST_VARIATION = re.compile(r"\([^()]*\)")
_DEEPEST_VARIATION = 20


def main_line(moves: str) -> list[str]:
    """The moves without their numbers, signs and variations, in which two copies may differ."""
    for _ in range(_DEEPEST_VARIATION):
        if "(" in moves:
            moves = _INNERMOST_VARIATION.sub(" ", moves)
    return _MOVE.findall(moves)


def is_stamp(text: str) -> bool:
    """A time to the second. A whole club night may be at 19:00, and a bare date is at midnight."""
    if unix := _UNIX_TIME.fullmatch(text):
        return int(unix[1]) % 86_400 > 0
    return bool(TO_THE_SECOND.search(text)) and not MIDNIGHT.search(text)


def trace_of(cells: Mapping[str, str], play: int | None = None, tags: int | None = None) -> Trace:
    """For a PGN game in which both sides have moved, `play` and `tags` are hashes of those."""
    marks: dict[str, object] = {field: cells[field] for field in FIELDS if cells.get(field)}
    date, site = cells.get("date", ""), cells.get("site", "")
    if time := _TIME_OF_DAY.search(date) or _UNIX_TIME.fullmatch(date):
        marks["date"] = time[0]
    if servers.GAME_ADDRESS.match(site):
        marks["site"] = site
    stamped = ("address" in marks or "site" in marks) or any(
        is_stamp(cells[field]) for field in (*TIMES, "date") if field in marks
    )
    if play is not None:
        marks["play"] = play
    return Trace(tuple(marks.items()), cells.get("round", ""), stamped, tags)
