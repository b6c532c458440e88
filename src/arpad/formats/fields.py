"""A player's details as the various formats spell them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from arpad.formats import dates
from arpad.model import Place, Player, values

_TITLES = {
    title + suffix: (title + "m").upper()
    for title in ("g", "i", "f", "c", "wg", "wi", "wf", "wc")
    for suffix in ("", "m")
} | {"m": "IM", "wm": "WIM"}
DUMMY = re.compile(
    r"(bye|dummy|draw|vacant|vakant|spielfrei|freilos|frirond|descansa|exempt|not paired)"
    r"( \w| \d+)?",
    re.IGNORECASE,
)


def title(text: str) -> str | None:
    """A FIDE title in its usual letters. National titles are passed over."""
    return _TITLES.get(text.strip().lower())


@lru_cache(maxsize=64)
def sex(text: str) -> str | None:
    return {"m": "M", "f": "F", "w": "F"}.get(text.strip()[:1].lower())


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
    if values.is_blank(text) or not text.strip("0?/.- "):
        return None
    years = {date.year for date in dates.readings(text).values()}
    year = year_in(text) or (years.pop() if len(years) == 1 else text)
    return values.parse_birth_year(year, place)


@lru_cache(maxsize=4096)
def round_number(text: str) -> int | None:
    """The round of `3`, `3.12` or `Round 3`."""
    number = re.search(r"[0-9]{1,6}", text)
    return int(number[0]) if number else None


def is_dummy(player: Player) -> bool:
    """A filler that makes the field even. Meeting it is a bye."""
    return player.id is None and DUMMY.fullmatch(player.name) is not None


def player(cells: Mapping[str, str], place: Place) -> Player:
    """A player from cleaned text, keyed by the fields of `Player`."""

    def cell(field: str) -> str:
        return cells.get(field, "")

    games = cell("games")
    return Player(
        name=cell("name"),
        rating=values.parse_rating(cell("rating"), place),
        id=player_id(cell("id")),
        k=k(cell("k"), place),
        born=birth_year(cell("born"), place),
        games=None if values.is_blank(games) else values.parse_game_count(games, place),
        peak=values.parse_rating(cell("peak"), place),
        sex=sex(cell("sex")),
        federation=cell("federation").upper() or None,
        title=title(cell("title")),
    )
