"""The groups of players that compete for a prize: by rating, by age or by sex."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from arpad.fide.titles import is_woman
from arpad.model import InputError, Player
from arpad.model.messages import Message
from arpad.model.values import quote

MAX_GROUPS = 50
_OLDEST = 120
"""A number up to this is an age, and a larger one a rating."""
_RANGE = re.compile(r"u([0-9]{1,4})|([0-9]{1,4})\+|([0-9]{1,4})[-\u2013]([0-9]{1,4})")
_SEXES = {"women": True, "girls": True, "men": False, "boys": False}


class Limit(NamedTuple):
    meaning: str
    holds: Callable[[Player], bool | None]
    """None where the report lacks what would tell."""


class PrizeGroup(NamedTuple):
    name: str
    limits: tuple[Limit, ...]

    @property
    def meaning(self) -> str:
        return ", ".join(limit.meaning for limit in self.limits)

    def holds(self, player: Player) -> bool | None:
        answers = {limit.holds(player) for limit in self.limits}
        return False if False in answers else None if None in answers else True


def parse_groups(given: str | Iterable[str], year: int | None) -> list[PrizeGroup]:
    """From texts such as "U1800, 1800-1999, unrated, U14 girls, 50+". `year` is the event's."""
    texts = [given] if isinstance(given, str) else given
    names = [" ".join(name.split()) for text in texts for name in re.split("[,;]", str(text))]
    if len(names := list(dict.fromkeys(filter(None, names)))) > MAX_GROUPS:
        raise InputError(f"there are over {MAX_GROUPS} prize groups", "Give fewer at a time")
    return [PrizeGroup(name, tuple(_limit(w, name, year) for w in _words(name))) for name in names]


def _words(name: str) -> list[str]:
    joined = re.sub(r"\b(?:u|under)[ -]?(?=[0-9])", "u", name.lower())
    return re.sub(r" ?([-\u2013]) ?| (\+)", r"\1\2", joined).split()


def _limit(word: str, name: str, year: int | None) -> Limit:
    if word == "unrated":
        return Limit("without a rating", lambda player: not player.rating)
    if word in _SEXES:
        wanted = _SEXES[word]
        sex = "women" if wanted else "men"
        return Limit(sex, lambda p: None if is_woman(p) is None else is_woman(p) == wanted)
    match = _RANGE.fullmatch(word)
    numbers = [int(each) for each in match.groups() if each] if match else [0]
    if not (match and max(numbers)) or 0 < min(numbers) <= _OLDEST < max(numbers):
        remedy = "Write each like U1800, 1800-1999, 2000+, unrated, U14, 50+, women or U14 girls"
        raise InputError(f"{quote(name)} is not a prize group", remedy)
    under, least, *between = (int(each or 0) for each in match.groups())
    low, high = sorted(between) if any(between) else (least, under)
    if max(low, high) > _OLDEST:
        return _of_ratings(low, high - bool(under))
    if year is None:
        cause = f"{quote(name)} is an age group, and the event has no date"
        raise InputError(cause, Message("Give its first day as {date}"))
    return _of_births(year - high if high else 0, year - low if low else 0)


def _of_ratings(low: int, high: int) -> Limit:
    """Either end may be 0, for none."""
    words = f"{low} to {high}" if low and high else f"{low} or more" if low else f"under {high + 1}"
    return Limit(
        f"rated {words}", lambda p: bool(p.rating and low <= p.rating <= (high or p.rating))
    )


def _of_births(first: int, last: int) -> Limit:
    """Ages go by the year of birth, as in FIDE's youth and senior events."""
    words = (
        f"from {first} to {last}"
        if first and last
        else (f"in {first} or later" if first else f"in {last} or earlier")
    )
    return Limit(f"born {words}", lambda p: first <= p.born <= (last or p.born) if p.born else None)
