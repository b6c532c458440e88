"""Rates of play, from PGN's and TRF's codes and from arbiters' prose.

A misread rate puts games on the wrong list, so anything doubtful is "not understood".
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from arpad.model import TimeControl
from arpad.model.messages import assumption, warning
from arpad.model.values import is_blank, quote, types_named

MOVES = 60
"""FIDE measures a rate of play over a game of this length (1.1)."""

Origin = Literal["prose", "code", "server"]
"""Codes are defined in seconds. People type minutes into them all the same; servers never."""


class _Period(NamedTuple):
    moves: int | None
    seconds: float
    increment: float = 0


_CODED_PERIOD = re.compile(r"(?:([0-9]{1,3})/)?([0-9]{1,7})(?: ?\+ ?([0-9]{1,3}))?")
_ENGINE_PERIOD = re.compile(
    r"(?:([0-9]{1,3})/)?([0-9]{1,7}(?:\.[0-9]+)?) ?\+ ?([0-9]{1,3}\.[0-9]+)"
    r"|([0-9]{1,4}(?:\.[0-9]+)?)/move"
)
_UNITS = {
    "hours": r"h\b|hrs?\b|hours?|horas?|heures?|std|stunden?|or[ae]\b|час",
    "seconds": r"''|\"|s\b|se[cgk]|сек",
    "minutes": r"'|m\b|mn|min|мин",
    "moves": r"mov|mvs?\b|z[üu]e?ge|jug|coups|moss|drag|lances|ход",
}
_LINKS = r"(?:plus|per|from|for|then|and|with|in|inc[a-z]*|rest|all|delay|sd|d|each|followed)"
_TOKEN = re.compile(
    r"(?P<plus>(?:\+|\bplus\b|\binc[a-z]*|\bdelay|\bd)\W*)?(?P<number>[0-9]+(?:\.[0-9]+)?)\s*(?:"
    + "|".join(f"(?P<{unit}>{pattern})" for unit, pattern in _UNITS.items())
    + rf"|(?P<unknown>(?!{_LINKS}(?![a-z]))[^\W\d]|:[0-9]))?"
)
_FROM_MOVE = re.compile(
    r"(?:move|mossa|jugada|coup|zug|movimiento)\s*(?:no\.?\s*|#)?([0-9]+)\b(?!\s*(?:'|min|se))"
    r"|([0-9]+)(?:st|nd|th|er|\.|ª)\s*(?:move|mossa|jugada|coup|zug)\b"
)
_DELAY = re.compile(r"(?i)delay|bronstein|(?<![a-z])d ?/?[0-9]")
_PLAIN_QUOTES = str.maketrans(dict.fromkeys("’′´", "'") | dict.fromkeys("”″", '"'))
_HOURS = r"(?:h|hrs?|hours?)"
# Each turns a shorthand into numbers with units.
_SHORTHANDS = (
    (r"\b2 ?[x×] ?(?=[0-9])", ""),  # for each of the two players
    (r"(?<=[0-9]) ?(?:½|1/2|,5)(?= ?h)", ".5"),
    (r"\b0?([0-2]):([0-5][0-9])(?::00)?\b ?(?:h[a-z]*)?", r"\1 h + \2 min "),
    (r"\b([12])\.(15|30|45) ?h[a-z]*", r"\1 h + \2 min "),
    (rf"\b([0-9]) ?{_HOURS} ?(?:and )?([0-5][0-9])(?: ?m[a-z]*|(?= ?\+|$))", r"\1 h + \2 min "),
    (r"\b([5-9]|[1-9][0-9]|[34](?=:00 ?\+)):00\b", r"\1 min "),
    (r"^(?!40/[1-3]$)([0-9]+) ?[/|] ?([0-9]|[12][0-9]|30)$", r"\1 + \2"),
    (
        r"([0-9]+) ?(?:'|min[a-z]*\.?) ?[/x] ?([2-6][0-9])\b(?! ?['\"s])(?: ?mov[a-z]*)?",
        r"\2 moves \1 min ",
    ),
    (
        r"\b([6-9][0-9]|1[0-9][0-9]) ?/ ?([2-5][0-9])\b(?! ?['\"s])(?: ?mov[a-z]*)?",
        r"\2 moves \1 min ",
    ),
    (r"\b([2-6][0-9]) ?/ ?(?=[0-9])", r"\1 moves "),
    (r"\+ ?([0-9]+) ?(?=\+ ?[0-9]+$)", r"+ \1 min "),
)


def read(text: str, notes: list[str], origin: Origin = "prose") -> TimeControl | None:
    """`parse`, adding to `notes` what the user should know."""
    control = parse(text, origin)
    if (
        control is None
        and re.search("[0-9]" if types_named(text) else r"\w", text)
        and not is_blank(text)
    ):
        note = (
            "The time control {} was not understood, and is not used. You can give {time_control}"
        )
        notes.append(warning(note, quote(text)))
    elif origin == "code" and _in_seconds(text, "server") and not _in_seconds(text, "code"):
        notes.append(
            assumption("The time control {} is assumed to start with minutes", quote(text))
        )
    return control


def of_both_sides(white: TimeControl, black: TimeControl) -> TimeControl:
    """Unequal clocks count as the faster of the two."""
    if white == black:
        return white
    text = f"{white.text} against {black.text}"
    return TimeControl(min(white.seconds, black.seconds), None, False, text)


def origin_of_column(texts: Iterable[str], notes: list[str]) -> Origin:
    """A table's time controls are codes if one of them can only be in seconds, as 600+0 is."""
    codes = [text for text in texts if base_and_increment(text)]
    unsure = [text for text in codes if parse(text) != parse(text, "server")]
    if len(unsure) == len(codes):
        return "prose"
    if changed := [text for text in unsure if parse(text) != parse(text, "code")]:
        note = "Time controls such as {} are assumed to be in seconds, like others in the table"
        notes.append(assumption(note, quote(changed[0])))
    return "code"


@lru_cache(maxsize=1024)
def parse(text: str, origin: Origin = "prose") -> TimeControl | None:
    if len(text) > 300:
        return None
    if clocks := re.fullmatch(r"W([0-9/+:]+)-B([0-9/+:]+)", text.strip(), re.IGNORECASE):
        white, black = (_in_seconds(clock, "server") for clock in clocks.groups())
        if not (white and black):
            return None
        return TimeControl(min(_total(white), _total(black)), None, white == black, text)
    periods = _of_engines(text) or _in_seconds(text, origin) or _in_prose(text)
    if not periods or not _total(periods):
        return None
    # One move a period is correspondence play, not a move count.
    moves = periods[0].moves if periods[0].moves != 1 else None
    return TimeControl(_total(periods), moves, text=text)


def base_and_increment(text: str) -> tuple[int, int] | None:
    """A server's clock, in seconds. It is None for correspondence play."""
    moves, base, increment = (_in_seconds(text, "server") or [_Period(1, 0)])[0]
    return None if moves else (int(base), int(increment))


def coded(control: TimeControl) -> str | None:
    """As TRF's record 222 has it, such as `40/5400+30:1800+30`. None if its text is unclear."""
    text = control.text.strip()
    periods = _in_seconds(text, "server") if parse(text, "server") == control else None
    periods = periods or _in_prose(text)
    # A delay, a late increment and a sum of periods all have the right total, but no true code.
    numbers = {float(number) for number in re.findall(r"[0-9]+", text)}
    stated = (any(p.seconds / unit in numbers for unit in (1, 60, 3600)) for p in periods or ())
    if not periods or _DELAY.search(text) or not (all(stated) or ":" in text):
        return None
    code = ":".join(
        f"{f'{moves}/' if moves else ''}{seconds:.0f}{f'+{increment:.0f}' if increment else ''}"
        for moves, seconds, increment in periods
    )
    return code if parse(code, "code") == control else None


def _total(periods: list[_Period]) -> int:
    seconds, left = 0.0, MOVES
    for period in periods:
        if left > 0:
            moves = left if period is periods[-1] else min(left, period.moves or left)
            seconds += period.seconds + moves * period.increment
            left -= moves
    return round(seconds)


def _of_engines(text: str) -> list[_Period] | None:
    """`10+0.1` and `0.5/move` are in seconds, since only engines are timed in fractions of one."""
    if not (match := _ENGINE_PERIOD.fullmatch(text.strip())):
        return None
    moves, base, increment, each_move = match.groups()
    return [_Period(int(moves or 0) or None, float(base or 0), float(increment or each_move))]


def _in_seconds(text: str, origin: Origin) -> list[_Period] | None:
    """`40/5400+30:1800+30`, unless the numbers only make sense as minutes, as in `90+30`."""
    matches = [_CODED_PERIOD.fullmatch(part.strip()) for part in text.split(":")]
    periods = [_Period(int(m[1] or 0) or None, int(m[2]), int(m[3] or 0)) for m in matches if m]
    if len(periods) < len(matches):
        return None
    moves, base, increment = periods[0]
    if origin == "server" or base >= 300 or (base >= 180 and 0 < increment < 10):
        return periods
    plausible = not moves and (base >= 180 or (base >= 30 and increment < 5))
    return periods if origin == "code" and plausible else None


def _in_prose(text: str) -> list[_Period] | None:
    text = text.lower().strip().translate(_PLAIN_QUOTES)
    starts = _FROM_MOVE.search(text)
    first_increment = int(starts[1] or starts[2]) if starts else 1
    text = _FROM_MOVE.sub(" ", text)
    for shorthand, meaning in _SHORTHANDS:
        text = re.sub(shorthand, meaning, text)

    moves: list[int] = []
    times: list[int] = []
    increment = 0
    tokens = list(_TOKEN.finditer(text))
    has_seconds = any(token["seconds"] for token in tokens)
    for token in tokens:
        number = float(token["number"])
        bare = not any(token[unit] for unit in _UNITS)
        seconds = round(number * (3600 if token["hours"] else 1 if token["seconds"] else 60))
        if token["unknown"]:
            return None
        if token["moves"]:
            moves.append(int(number))
        elif times and (token["seconds"] or (bare and token["plus"] and not has_seconds)):
            increment = int(number)
        elif times and not moves and not token["plus"]:
            return None  # Two rates of play, or a number that is no time at all.
        else:
            times.append(seconds)
    # "40/2" means hours to some and is not a rate of play to others.
    if not times or not (600 if moves else 60) <= times[0] <= 6 * 3600 or increment > 120:
        return None
    times = times if moves else [sum(times)]
    if first_increment > 1:
        times[0] += increment * max(0, MOVES + 1 - first_increment)
        increment = 0
    return [
        _Period(moves[n] if n < len(moves) else None, t, increment) for n, t in enumerate(times)
    ]
