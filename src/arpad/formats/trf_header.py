"""What the header records of a TRF say: its days, its format and its teams."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arpad.formats import dates, stated_points
from arpad.model import EventFormat, PairingSystem, Place, Scoring, Team
from arpad.model.messages import assumption, warning
from arpad.model.values import clean, quote

_LONGEST_EVENT = dt.timedelta(400)
# The first that fits decides. Most of record 192's Swiss systems lack the word.
_SYSTEMS = {
    PairingSystem.ROUND_ROBIN: "robin",
    PairingSystem.SCHEVENINGEN: "scheveningen",
    PairingSystem.SCHILLER: "schiller",
    PairingSystem.KNOCKOUT: "knock.?out",
    PairingSystem.SWISS: "swiss|dutch|dubov|burstein|^fide.team",
}
# Where a team's name stands in the text of each record, and where its start numbers begin.
_TEAM_COLUMNS = {"310": (slice(4, 36), 69), "013": (slice(0, 32), 32)}
# What record 162 calls each result, and what the pairing engines' records BBW and XXS do.
_SCORED = {
    **dict.fromkeys(("W", "WW"), "win"),
    **dict.fromkeys(("D", "WD"), "draw"),
    **dict.fromkeys(("L", "WL"), "loss"),
    **dict.fromkeys(("A", "Z", "ZPB"), "absence"),
    **dict.fromkeys(("P", "U", "PAB"), "allocated_bye"),
}


class TrfRecord(NamedTuple):
    """One line's text, and where it stands."""

    text: str
    place: Place


def stated_format(coded: str, free_text: str) -> EventFormat:
    """From record 192 or, where that names no system, from record 092."""
    teams = re.search(r"(?<![a-z])teams?(?![a-z])", f"{coded} {free_text}", re.I) is not None
    for text in (coded.lower(), free_text.lower()):
        for system, pattern in _SYSTEMS.items():
            if re.search(pattern, text):
                times = re.search(r"_g([1-9][0-9]?)$", text)
                cycles = int(times[1]) if times else 2 if "double" in text else 0
                return EventFormat(system, 0 if system is PairingSystem.SWISS else cycles, teams)
    return EventFormat(teams=teams)


def teams(records: Iterable[tuple[str, str]]) -> tuple[Team, ...]:
    """From record 310, which replaces 013 where a report has both."""
    found: dict[str, list[Team]] = {code: [] for code in _TEAM_COLUMNS}
    for code, text in records:
        if code in _TEAM_COLUMNS:
            name, first_number = _TEAM_COLUMNS[code]
            numbers = map(int, re.findall(r"\b[0-9]{1,5}\b", text[first_number:]))
            found[code].append(Team(clean(text[name]), tuple(filter(None, numbers))))
    return tuple(found["310"] or found["013"])


def scoring(records: Sequence[tuple[str, str]]) -> Scoring:
    texts = [text for code, text in records if code in ("162", "XXS")]
    texts += [f"{code[2]} {text}" for code, text in records if code.startswith("BB")]
    given = {
        _SCORED[name]: worth
        for name, number in re.findall(r"\b([A-Z]{1,3})[ =]*([0-9.]+)", " ".join(texts).upper())
        if name in _SCORED and (worth := stated_points.hundredths(number)) is not None
    }
    return Scoring(**{"allocated_bye": given.get("win", Scoring().win)} | given)


def days(
    header: Mapping[str, TrfRecord], date_order: str | None, notes: list[str]
) -> tuple[dt.date | None, dt.date | None]:
    """The first and last day. Where two orders fit, the rest of the report decides."""
    given = [
        header[c] for c in ("042", "052") if c in header and re.search("[1-9]", header[c].text)
    ]
    rounds = header["132"].text.split() if "132" in header else []
    first_round = dates.readings(rounds[0]).get("ymd") if rounds else None
    if not given:
        return first_round, first_round and dates.readings(rounds[-1]).get("ymd")

    text, place = given[0]
    if day := dates.earliest(text):
        note = "The first day, {}, is assumed to be {}. If it is not, give {date}"
        notes.append(assumption(note, quote(text), day))
        return day, day
    starts, ends = dates.readings(text), dates.readings(given[-1].text)
    orders = [order for order in starts if date_order in (None, order)]
    if not orders:
        raise dates.unreadable(text, place)
    title = header["012"].text if "012" in header else ""
    for evidence in (
        {o for o in ends if o in starts and dt.timedelta() <= ends[o] - starts[o] < _LONGEST_EVENT},
        {o for o in starts if starts[o] == first_round},
        {o for o in starts if str(starts[o].year) in title},
    ):
        orders = [order for order in orders if order in evidence] or orders
    start = starts[orders[0]]
    if not ends:
        notes.append(warning("The last day, {}, was not understood", quote(given[-1].text)))
    if len({starts[order] for order in orders}) > 1:
        if "ymd" in orders:
            raise dates.ambiguous(text, orders, place)
        note = "{} is assumed to be {}, with the day first. If it is not, give {date_order}"
        notes.append(assumption(note, quote(text), start))
    return start, max(start, ends.get(orders[0], start))


def round_dates(text: str, start: dt.date | None, end: dt.date | None) -> tuple[dt.date, ...]:
    """Record 132, if some order of day, month and year puts every round inside the event."""
    readings = [dates.readings(word) for word in text.split()]
    for order in ("ymd", "dmy", "mdy") if start and end else ():
        days = tuple(reading[order] for reading in readings if order in reading)
        if len(days) == len(readings) and all(start and end and start <= d <= end for d in days):
            return days
    return ()
