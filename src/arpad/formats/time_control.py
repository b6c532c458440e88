"""Rates of play, from PGN's and TRF's codes and from arbiters' prose."""

import re
from functools import lru_cache
from typing import NamedTuple

from arpad.model import TimeControl
from arpad.values import quote

MOVES = 60
"""FIDE measures a rate of play over a game of this length (1.1)."""


class _Period(NamedTuple):
    moves: int | None
    seconds: int
    increment: int = 0


_CODED_PERIOD = re.compile(r"(?:([0-9]{1,3})/)?([0-9]{1,7})(?:\+([0-9]{1,3}))?")
_UNITS = {
    "hours": r"h\b|h(?=\d)|hrs?\b|hours?|horas?|heures?|std|stunden?|or[ae]\b|час",
    "seconds": r"''|\"|s\b|se[cgk]|сек",
    "minutes": r"'|m\b|mn|min|мин",
    "moves": r"mov|mvs?\b|z[üu]e?ge|jug|coups|moss|drag|lances|ход",
}
_TOKEN = re.compile(
    r"(?P<plus>(?:\+|\bplus\b|\binc[a-z]*|\bdelay|\bd)\W*)?(?P<number>[0-9]+(?:\.[0-9]+)?)\s*(?:"
    + "|".join(f"(?P<{unit}>{pattern})" for unit, pattern in _UNITS.items())
    + ")?"
)
_FROM_MOVE = re.compile(
    r"(?:move|mossa|jugada|coup|zug|movimiento)\s*(?:no\.?\s*|#)?([0-9]+)\b(?!\s*(?:'|min|se))"
    r"|([0-9]+)(?:st|nd|th|er|\.|ª)\s*(?:move|mossa|jugada|coup|zug)\b"
)


def read(text: str, notes: list[str], *, coded: bool = False) -> TimeControl | None:
    """`parse`, adding to `notes` if the text has figures that are not understood."""
    control = parse(text, coded=coded)
    if control is None and re.search("[0-9]", text):
        notes.append(f"The time control {quote(text)} was not understood; see --time-control")
    return control


@lru_cache(maxsize=1024)
def parse(text: str, *, coded: bool = False) -> TimeControl | None:
    """Read a time control, or return None if it is not understood.

    `coded` says that the field is defined in seconds, as in PGN and TRF's record 222.
    """
    if len(text) > 300:
        return None
    if clocks := re.fullmatch(r"W([0-9/+:]+)-B([0-9/+:]+)", text.strip(), re.IGNORECASE):
        white, black = (_in_seconds(clock, coded=True) for clock in clocks.groups())
        if not (white and black):
            return None
        return TimeControl(min(_total(white), _total(black)), None, white == black, text)
    periods = _in_seconds(text, coded) or _in_prose(text)
    if not periods or not _total(periods):
        return None
    # One move a period is correspondence play, not a move count.
    moves = periods[0].moves if periods[0].moves != 1 else None
    return TimeControl(_total(periods), moves, text=text)


def _total(periods: list[_Period]) -> int:
    seconds, left = 0, MOVES
    for period in periods:
        if left > 0:
            moves = left if period is periods[-1] else min(left, period.moves or left)
            seconds += period.seconds + moves * period.increment
            left -= moves
    return seconds


def _in_seconds(text: str, coded: bool) -> list[_Period] | None:
    """`40/5400+30:1800+30`, unless the numbers only make sense as minutes, as in `90+30`."""
    matches = [_CODED_PERIOD.fullmatch(part) for part in text.replace(" ", "").split(":")]
    periods = [_Period(int(m[1] or 0) or None, int(m[2]), int(m[3] or 0)) for m in matches if m]
    if len(periods) < len(matches):
        return None
    moves, base, increment = periods[0]
    if base >= 300 or (base >= 180 and 0 < increment < 10):
        return periods
    return periods if coded and base >= 30 and increment < 10 and not moves else None


def _in_prose(text: str) -> list[_Period] | None:
    text = text.lower().translate(str.maketrans("’′´”″", "'''\"\""))
    starts = _FROM_MOVE.search(text)
    first_increment = int(starts[1] or starts[2]) if starts else 1

    moves: list[int] = []
    times: list[int] = []
    increment = 0
    tokens = list(_TOKEN.finditer(_spell_out(_FROM_MOVE.sub(" ", text))))
    has_seconds = any(token["seconds"] for token in tokens)
    for token in tokens:
        number = float(token["number"])
        bare = not any(token[unit] for unit in _UNITS)
        if token["moves"]:
            moves.append(int(number))
        elif token["seconds"] or (bare and token["plus"] and times and not has_seconds):
            increment = int(number)
        elif times and not moves and not token["plus"]:
            return None  # Two rates of play, or a number that is no time at all.
        else:
            times.append(round(number * (3600 if token["hours"] else 60)))
    if not times or times[0] > 6 * 3600 or increment > 120:
        return None
    if not moves:
        times = [sum(times)]
    times[0] += increment * max(0, MOVES + 1 - first_increment)
    return [_Period(moves[n] if n < len(moves) else None, time) for n, time in enumerate(times)]


def _spell_out(text: str) -> str:
    """Rewrite `1:30`, `1h30`, `40/120` and `90'x40` with their units."""

    def minutes(match: re.Match[str]) -> str:
        return f"{60 * int(match[1]) + int(match[2])} min "

    def period(match: re.Match[str]) -> str:
        time, moves = int(match[1]), int(match[3])
        if not match[2] and (match[4] or not 20 <= moves < time):
            time, moves = moves, time
        return f"{moves} moves {time} {match[4] or 'min'} "

    text = re.sub(r"\b([0-9])\s*(?::|h[a-z]*\s*)([0-5][0-9])\b\s*(?:h\w*|m[in]*\b)?", minutes, text)
    text = re.sub(r"\b([0-9])\s*h[a-z]*\s*([0-5][0-9])m\w*", minutes, text)
    return re.sub(
        r"([0-9]+)\s*('|min\w*\.?)?\s*[/x]\s*([0-9]+)\s*(h|'|min)?(?:\s*mov\w*)?", period, text
    )
