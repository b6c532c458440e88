"""What the rows above a table's header say about its event, as chess-results.com writes them."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.formats import dates, time_control, trf_header
from arpad.formats.sheets import Sheet, SheetRow
from arpad.model import RatingType, Tournament, name_from, values
from arpad.model.messages import Message, warning

PAGE_ROWS = 150
"""As many as chess-results shows unasked."""
COMPLETE_LIST = "On chess-results.com, choose to show the complete list before you save the page"

_DAY = re.compile(r"[0-9]{4}/[0-9]{2}/[0-9]{2}")
_UPDATE = re.compile(r"[0-9]{2}\.[0-9]{2}\.[0-9]{4}(?= [0-9]{2}:[0-9]{2})")
_ROUND_WORD = "(?:round|runde|rond[ae]?|rodada|turno|тур)"
_ROUND = re.compile(
    rf"(?i)(?:{_ROUND_WORD} ?([0-9]{{1,2}})|([0-9]{{1,2}})\.? ?{_ROUND_WORD})"
    r"(?: (?!robin)\D{0,12}(?:([0-9]{4}[/.-][0-9]{2}[/.-][0-9]{2}).*|[0-9]{1,2}:[0-9]{2}))?"
)
_NO_NAME = re.compile(
    r"(?i)(?:starting rank|(?:final )?rank(?:ing)? (?:after|crosstable)|alphabetical list"
    r"|pairings/results|player info|last update)\b"
    r"|(?:organizer\(s\)|federation|date|number of rounds|time control[^:]*) ?:"
)
"""The site's captions and details, with which a copy begins if the event's name was left out."""
_ROUNDS = re.compile(
    r"(?i)(?:number of rounds|número de rondas|rundenanzahl) ?: ?([1-9][0-9]?)$"
    r"|\bRd\.[0-9]+/([1-9][0-9]?)\b"  # The link to the latest pairings, as in Rd.2/7.
)
_HOST = re.compile(r"(?i:f[eéö]d)\w+ ?:[^(]*\( ?([A-Z]{3}) ?\)$")
_CITY = re.compile(r"(?i)^location ?: ?(.+)")
_ARBITER = re.compile(r"(?i)^chief arbiter ?: ?(.+)")
_SYSTEM = re.compile(r"(?i)^tournament type ?:(.*)")
_ONLY_NATIONAL = re.compile(r"(?i): ?(?:rating|elo) na[ctz]ionale?$")


class RoundHeading(NamedTuple):
    round: str
    day: str


def text_of(row: SheetRow) -> str:
    """A label and its value read the same in one cell as in two: `Date : 2026/04/11`."""
    filled = list(filter(None, row.cells))
    return " : ".join((filled[0].rstrip(" :"), filled[1])) if filled[1:] else filled[0]


def round_heading(row: SheetRow) -> RoundHeading | None:
    """Such as `Round 2 on 2026/08/08 at 10:45`."""
    alone = len(row.cells) - row.cells.count("") == 1
    match = alone and _ROUND.fullmatch(text_of(row))
    return RoundHeading(match[1] or match[2], match[3] or "") if match else None


def event_above(sheet: Sheet) -> Tournament:
    """The event, as yet without players and games. Its notes are on these rows alone."""
    rows = [row for row in sheet.titles if not round_heading(row)]
    header = list(map(text_of, rows))
    rows = [row for row in rows if "chess-results" not in text_of(row).lower()]
    titles = list(map(text_of, rows))
    named = bool(titles) and not _NO_NAME.match(titles[0])
    details, source = titles[named:], sheet.header.place.file
    notes: list[str] = []
    start, end = _days(details, notes)
    text, kind = _rate_of_play(details)
    rounds = _first(_ROUNDS, details)
    return Tournament(
        name=next(filter(None, rows[0].cells)) if named else name_from(source),
        unnamed=not named,
        players=(),
        games=(),
        start=start,
        end=end,
        time_control=time_control.read(text, notes) if text else None,
        stated_type=kind,
        rounds=int(rounds) if rounds else None,
        stated_format=trf_header.stated_format("", _first(_SYSTEM, details) or ""),
        federation=_first(_HOST, details),
        city=_first(_CITY, details),
        arbiter=_first(_ARBITER, details),
        header=tuple(("", text) for text in header),
        source=source,
        notes=(*notes, *national_ratings(sheet)),
    )


def has_titles(event: Tournament) -> bool:
    """Whether it was read from a table with its name above it."""
    return not event.unnamed and bool(event.header) and not event.header[0][0]


def with_details(event: Tournament, details: Tournament) -> Tournament:
    """The event, with what it lacks taken from another account of it."""
    days = [day for each in (event, details) for day in (each.start, each.end) if day]
    return replace(
        event,
        start=min(days, default=None),
        end=max(days, default=None),
        time_control=event.time_control or details.time_control,
        stated_type=event.stated_type or details.stated_type,
        rounds=event.rounds or details.rounds,
        stated_format=event.stated_format if any(event.stated_format) else details.stated_format,
        federation=event.federation or details.federation,
        city=event.city or details.city,
        arbiter=event.arbiter or details.arbiter,
        header=event.header or details.header,
        unrated_games=(*event.unrated_games, *details.unrated_games),
    )


def national_ratings(sheet: Sheet) -> list[str]:
    """A warning if the event is rated only nationally, and the ratings are not called FIDE's."""
    national = any(_ONLY_NATIONAL.search(text_of(row)) for row in sheet.titles)
    rated = not {"rating", "white_rating"}.isdisjoint(sheet.layout.fields)
    if national and rated and not sheet.layout.fide_ratings:
        return [not_fides("The event is rated only nationally")]
    return []


def not_fides(sign: str) -> Message:
    note = "{}, so the table's ratings may not be FIDE's. FIDE's can come from {rating_list}"
    return warning(note, sign)


def _first(pattern: re.Pattern[str], details: Sequence[str]) -> str | None:
    found = (match for text in details if (match := pattern.search(text[:500])))
    return next((match[match.lastindex or 0] for match in found), None)


def _days(details: Sequence[str], notes: list[str]) -> tuple[dt.date | None, dt.date | None]:
    """The details block writes `Date : 2026/04/11 to 2026/04/13`, in the site's language."""
    for text in details:
        days = [dates.readings(day).get("ymd") for day in _DAY.findall(text)]
        if days and all(days) and "update" not in text.lower():
            return days[0], days[-1]
    if update := _UPDATE.search(" ".join(details)):
        notes.append(f"The table gives no day of play, only its last update, {update[0]}")
    return None, None


def _rate_of_play(details: Sequence[str]) -> tuple[str, RatingType | None]:
    """The details block writes `Time control (Rapid) : 15+10`; only the type is not translated."""
    for title in details:
        label, colon, text = title.partition(":")
        kinds = values.types_named(label) if "(" in label else []
        if colon and (kinds or "time control" in label.lower()):
            return text.strip(), kinds[0] if kinds else None
    return "", None
