"""Single values as people type them, on the command line or in a cell."""

import datetime as dt
import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import SupportsFloat, TypeVar

from arpad.model import InputError, Month, Place, Player, RatingType, Score
from arpad.model.messages import Message

Opponent = TypeVar("Opponent")
Result = TypeVar("Result")

MAX_RATING = 3500
MAX_K = 200
EARLIEST_BIRTH = 1880
LAST_YEAR = 9000
"""It leaves room to count on from a date."""
LOWEST_RATING = 100
"""The floor where players have a starting rating and no floor is named."""
PARAMETERS = {
    "rating": (-10_000, 10_000),
    "start": (0, 10_000),
    "k": (0.1, 1000),
    "advantage": (-500, 500),
    "deviation": (0.1, 2000),
    "volatility": (0.0001, 5),
    "max_volatility": (0.0001, 5),
    "c": (0, 1000),
    "tau": (0.01, 5),
    "drift": (1, 1000),
    "scale": (10, 10_000),
    "split": (0, 0.99),
}

_NOTHING = {"", "-", "--", "?", "n/a", "na", "none", "null"}
_UNRATED = _NOTHING | {"unrated", "unr", "unr.", "ur", "nr", "ungraded", "ug"}
_SCORES = {
    **dict.fromkeys(["1", "1.0", "1,0", "w", "win", "won"], Score.WIN),
    **dict.fromkeys(["0.5", "0,5", ".5", "0.50", "1/2", "½", "=", "d", "draw"], Score.DRAW),
    **dict.fromkeys(["0", "0.0", "0,0", "l", "loss", "lost"], Score.LOSS),
}
# Terminal escapes and direction overrides would let a name repaint the screen.
_CONTROLS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\ufeff]")


def clean(text: str) -> str:
    """Text on one line, with single spaces and no control characters."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize(
            "NFC", _CONTROLS.sub("", text.encode(errors="replace").decode())
        )
    return " ".join(text.split())


def quote(value: object) -> str:
    """A user's value, made short and safe for a message."""
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some(items: Iterable[object], most: int = 5) -> str:
    """The first few items, and how many follow."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return "; ".join(texts[:most]) + rest


def about(names: Iterable[str], note: str) -> Message:
    """A note, after the names of the events that it concerns."""
    return Message("{}: {}", some(dict.fromkeys(names), 3), note)


def is_blank(text: str) -> bool:
    return text.lower() in _NOTHING


def is_unrated(text: str) -> bool:
    return text.strip().lower() in _UNRATED or whole_number(text) == 0


def is_name_or_id(value: object) -> bool:
    """As against a rating. Every FIDE id is higher than any rating."""
    text = str(value).strip()
    number = whole_number(text)
    return number > MAX_RATING if number else text[:1].isalpha() and not is_unrated(text)


def whole_number(value: object) -> int | None:
    """A whole number, also as spreadsheets write it: 1800.0, 1,800 or 1.8E+03."""
    text = unicodedata.normalize("NFKC", str(value)).strip()
    if len(text) > 18 or not text.isascii():
        return None
    if text.isdigit():
        return int(text)
    if re.fullmatch(r"[1-9]\d{0,2}([ ,.']\d{3})+", text):
        return int(re.sub(r"\D", "", text))
    if re.fullmatch(r"\d+([.,]\d+)?([eE]\+?0?\d)?", text):
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() else None
    return None


def bounded(value: object, what: str, low: int, high: int, place: Place | None = None) -> int:
    number = whole_number(value)
    if number is None or not low <= number <= high:
        raise InputError(
            f"{quote(value)} is an impossible {what}",
            f"Give a whole number from {low} to {high}",
            place,
        )
    return number


def parse_rating(value: object, place: Place | None = None) -> int | None:
    """A rating, or None for the usual ways of saying that there is none."""
    if isinstance(value, Player):
        value = value.rating
    if value is None or is_unrated(str(value)):
        return None
    return bounded(value, "rating", 1, MAX_RATING, place)


def parse_k(value: object, place: Place | None = None) -> int:
    return bounded(value, "K", 1, MAX_K, place)


def parse_birth_year(value: object, place: Place | None = None) -> int:
    return bounded(value, "birth year", EARLIEST_BIRTH, dt.date.today().year, place)


def parse_game_count(value: object, place: Place | None = None) -> int:
    return bounded(value, "number of games", 0, 1_000_000, place)


def parse_match_length(value: object) -> int:
    return bounded(value, "match length", 1, 1000)


def parse_parameter(name: str, value: object, place: Place | None = None) -> float:
    """A figure that may have decimals. NaN is within no bounds."""
    low, high = PARAMETERS[name]
    text = str(value).strip()
    # "1,850" is a rating as spreadsheets group it, and "0,06" a decimal comma.
    grouped = name in ("rating", "start") and re.fullmatch(r"[1-9][,. ']\d{3}", text)
    try:
        number = float(re.sub(r"\D", "", text) if grouped else text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        cause = f"{quote(value)} is an impossible {name.replace('_', ' ')}"
        raise InputError(cause, f"Give a number from {low:g} to {high:g}", place)
    return number


def score_of(text: str) -> Score | None:
    return _SCORES.get(text.strip().lower())


def spellings_of(score: Score) -> list[str]:
    return [text for text, meant in _SCORES.items() if meant is score]


def parse_score(value: Score | SupportsFloat | str) -> Score:
    if isinstance(value, Score):
        return value
    score = score_of(str(value))
    if score is None:
        raise InputError(f"{quote(value)} is an unknown result", "Use win, draw, loss, 1, 0.5 or 0")
    return score


def pairs_of(games: Iterable[tuple[Opponent, Result]]) -> list[tuple[Opponent, Result]]:
    """Games as the library takes them, checked to be pairs."""
    given = list(games) if isinstance(games, Iterable) and not isinstance(games, str) else [games]
    for game in given:
        if not (isinstance(game, Collection) and len(game) == 2) or isinstance(game, str):
            remedy = "Give a list of pairs of opponent and result, like [(2000, 'win')]"
            raise InputError(f"{quote(game)} is not a game", remedy)
    return given


def typed_game(text: str) -> tuple[str, str]:
    opponent, _, result = text.partition(":")
    if not (opponent and result):
        raise InputError(f"{quote(text)} is not a game", "Write OPPONENT:RESULT, like 2000:win")
    return opponent, result


def _day(text: str, layout: str) -> dt.date | None:
    try:
        day = dt.datetime.strptime(re.sub("[./]", "-", text), layout).date()
    except ValueError:
        return None
    return day if day.year <= LAST_YEAR else None


def parse_month(value: Month | str) -> Month:
    if day := _day(str(value), "%Y-%m"):
        return Month.of(day)
    raise InputError(f"{quote(value)} is not a month", "Write it like 2026-03")


def parse_date(value: dt.date | str) -> dt.date:
    if isinstance(value, dt.date):
        return dt.date(value.year, value.month, value.day)
    if day := _day(str(value), "%Y-%m-%d") or _day(str(value), "%Y-%m"):
        return day
    raise InputError(f"{quote(value)} is not a date", "Write it like 2026-03-14")


def parse_type(value: RatingType | str) -> RatingType:
    try:
        return RatingType(str(value).lower())
    except ValueError:
        raise InputError(
            f"{quote(value)} is not a rating type", "Use standard, rapid or blitz"
        ) from None


def parse_federation(value: str | None) -> str | None:
    return clean(value or "").upper() or None


def parse_host(text: str | None, players: Iterable[Player] = ()) -> str | None:
    """A code, or else a federation as the players' own lines name it."""
    host = parse_federation(text)
    if host and len(host) != 3 and all(player.federation != host for player in players):
        raise InputError(f"{quote(host)} is no federation", Message("Write {host} like NOR"))
    return host


_TYPE_WORDS = {
    RatingType.STANDARD: r"standard|classical",
    RatingType.RAPID: r"rapid(?:play|[oae]s?)?|schnellschach\w*|snabb\w*|рапид|быстры\w+",
    RatingType.BLITZ: r"blitz(?:schach|turnier|meister)?\w*|blixt\w*|lampo|relampago|блиц\w*",
}


def types_named(text: str) -> list[RatingType]:
    """The rating types that an event's name or description mentions."""
    plain = unicodedata.normalize("NFKD", text.lower()).replace("\u0301", "")
    words = re.sub(r"[\d_]", " ", plain)
    return [kind for kind, word in _TYPE_WORDS.items() if re.search(rf"\b(?:{word})\b", words)]
