"""A player's details as the various formats spell them."""

import datetime as dt
import re
from collections.abc import Callable, Container, Mapping
from functools import lru_cache
from typing import TypeVar

from arpad.formats import dates
from arpad.model import InputError, Place, Player, Status, values
from arpad.model.errors import Faults
from arpad.model.messages import Command, Message

Value = TypeVar("Value")

_TITLES = {
    title + suffix: (title + "m").upper()
    for title in ("g", "i", "f", "c", "wg", "wi", "wf", "wc")
    for suffix in ("", "m")
} | {"m": "IM", "wm": "WIM"}
_TITLES |= {
    woman + name: (woman[:1] + name[0] + "m").upper()
    for woman in ("", "woman ")
    for name in ("grandmaster", "international master", "fide master", "candidate master")
}
_SEXES = {
    **dict.fromkeys(("m", "male", "man", "men", "boy", "männlich", "м", "муж"), "M"),
    **dict.fromkeys(("f", "w", "female", "woman", "women", "girl", "weiblich", "ж", "жен"), "F"),
    **dict.fromkeys(("x", "u", "other", "unknown", "diverse", "non-binary"), None),
    "prefer not to say": None,
}
_STRONGEST_ENGINE = 5000
NUMERIC_ID = "0*[1-9][0-9]*"
_YEAR_FIRST = re.compile(r"([0-9]{4})[/.-]([0-9]{2})[/.-]([0-9]{2})")
_DUMMY = re.compile(
    r"(bye|dummy|draw|vacant|vakant|spielfrei|freilos|frirond|descansa|exempt|not paired"
    r"|nicht ausgelost|sin emparejar|absent|withdrawn|withdrew|late entry|no opponent"
    r"|((half|full|zero|point|pt|requested|pairing|allocated|[0-9½/.])[ -]*){1,6}bye)"
    r"( \w| [0-9/.]+| ?\([^()]*\))?",
    re.IGNORECASE,
)
# As databases and people write a missing name. The case matters, since Na and Nan are names.
_NOBODY = {
    *("-", "--", "??", "???", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", r"\N"),
    *("NULL", "null", "None"),
    *("NN", "nn", "N.N", "N.N.", "N. N.", "N N", "NN, NN", "Unknown", "unknown", "UNKNOWN"),
}


def title(text: str) -> str | None:
    """A FIDE title in its usual letters. National titles are passed over."""
    return _TITLES.get(text.strip().lower())


def sex(text: str) -> str | None:
    return _SEXES.get(text.strip().lower())


def _stated_sex(text: str, place: Place) -> str | None:
    if not (text.lower() in _SEXES or values.is_blank(text)):
        raise InputError(f"{values.quote(text)} is an unknown sex", "Write M, F or X", place)
    return sex(text)


def _rating(text: str, place: Place) -> int | None:
    try:
        return values.parse_rating(text, place)
    except InputError as error:
        if not values.MAX_RATING < (values.whole_number(text) or 0) < _STRONGEST_ENGINE:
            raise
        remedy = Message("{}. To rate engines, use {}", error.remedy, Command("fit"))
        raise InputError(error.cause, remedy, place) from None


def player_id(text: str) -> int | str | None:
    if values.is_blank(text) or text == "-1":
        return None
    number = values.whole_number(text)
    return text if number is None else number or None


def k(text: str, place: Place | None) -> int | None:
    """FIDE's lists print 0 where they have no K."""
    if values.is_blank(text) or values.whole_number(text) == 0:
        return None
    return values.parse_k(text, place)


def year_in(text: str) -> int | None:
    """The year of a birth date whose day and month may be missing or in any order."""
    year = re.search(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])", text)
    return int(year[0]) if year else None


def birth_year(text: str, place: Place) -> int | None:
    if values.is_blank(text) or text.lower().strip("0?/.- ") in ("", "unknown", "not known"):
        return None
    # Nobody writes a day of birth such as 03/04/15 with its year first.
    found = dates.readings(text)
    years = {day.year for order, day in found.items() if order != "ymd" or len(found) == 1}
    year = year_in(text) or (years.pop() if len(years) == 1 else text)
    return values.parse_birth_year(year, place)


@lru_cache(maxsize=4096)
def round_number(text: str) -> int | None:
    """The round of `3`, `3.12` or `Round 3`."""
    number = re.search(r"[0-9]{1,6}", text)
    return int(number[0]) if number else None


def birth_date(text: str) -> dt.date | None:
    """The day of birth, where the text gives one and leaves no doubt about it."""
    if len(text) < 8:
        return None
    if usual := _YEAR_FIRST.fullmatch(text):  # As in TRF, where every line has one.
        return dates.day_of(*usual.groups())
    found = set(dates.readings(text).values())
    return min(found) if len(found) == 1 else None


def absence(name: str, has_id: bool, on_server: bool = False) -> Status | None:
    """What a game is if this name stands for no player: a bye, or a game against nobody."""
    if has_id:
        return None
    if name in ("", "?") or (name == "Anonymous" if on_server else name in _NOBODY):
        return Status.UNNAMED
    return Status.BYE if not on_server and _DUMMY.fullmatch(name) else None


def id_field(fields: Container[str], prefix: str = "") -> str:
    """Which field holds the ids. Where there are both, FIDE's are used."""
    return f"{prefix}fide_id" if f"{prefix}fide_id" in fields else f"{prefix}id"


def player(cells: Mapping[str, str], place: Place) -> Player:
    """A player from cleaned text, keyed by the fields of `columns`. All faults are raised."""
    faults = Faults()

    def read(field: str, parse: Callable[[str, Place], Value]) -> Value | None:
        try:
            return parse(cells[field], place) if cells.get(field) else None
        except InputError as error:
            faults.add(error)
            return None

    id = player_id(cells.get(id_field(cells), ""))
    found = Player(
        name=cells.get("name", ""),
        rating=read("rating", _rating),
        id=id,
        own_id=id is not None and "fide_id" not in cells,
        k=read("k", k),
        born=read("born", birth_year),
        birth_date=birth_date(cells.get("born", "")),
        games=read("games", _game_count),
        peak=read("peak", values.parse_rating),
        sex=read("sex", _stated_sex),
        federation=cells.get("federation", "").upper() or None,
        title=title(cells.get("title", "")),
    )
    faults.raise_any()
    return found


def _game_count(text: str, place: Place) -> int | None:
    return None if values.is_blank(text) else values.parse_game_count(text, place)
