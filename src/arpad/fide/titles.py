"""What each title asks (Handbook B.01), and the ratings that reach one."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, Protocol

from arpad.fide.exact import half_up
from arpad.fide.working import Calculation
from arpad.model import InputError, Player
from arpad.model.values import quote

RATINGS = {
    "GM": 2500,
    "IM": 2400,
    "WGM": 2300,
    "WIM": 2200,  # 1.5.3, beside the norms
    "FM": 2300,
    "CM": 2200,
    "WFM": 2100,
    "WCM": 2000,  # 1.3, by themselves
}
TITLED = frozenset(RATINGS) - {"CM", "WCM"}  # 1.4.5a
RATED_GAMES = 30  # 1.3


class TitleRules(NamedTuple):
    """What a norm for one title requires."""

    name: str
    performance: int
    """1.4.8."""
    average: int
    """1.4.8a."""
    floor: int
    """1.4.6b."""
    peers: tuple[str, ...]
    """The titles that a third of the opponents must hold, and the article that says so."""
    article: str


NORMS = {
    title.name: title
    for title in (
        TitleRules("GM", 2600, 2380, 2200, ("GM",), "1.4.5b"),
        TitleRules("IM", 2450, 2230, 2050, ("GM", "IM"), "1.4.5c"),
        TitleRules("WGM", 2400, 2180, 2000, ("GM", "IM", "WGM"), "1.4.5d"),
        TitleRules("WIM", 2250, 2030, 1850, ("GM", "IM", "WGM", "WIM"), "1.4.5e"),
    )
}


def parse_title(name: str) -> TitleRules:
    if name.upper() not in NORMS:
        raise InputError(
            f"{quote(name)} is not a title that has norms", f"Use one of {', '.join(NORMS)}"
        )
    return NORMS[name.upper()]


class _Person(Protocol):
    @property
    def title(self) -> str | None: ...
    @property
    def sex(self) -> str | None: ...


def is_woman(player: _Person) -> bool | None:
    if player.title and player.title.startswith("W"):
        return True
    return None if player.sex is None else player.sex == "F"


def may_seek(player: Player, title: str, women_title: str | None = None) -> bool:
    """Unless they hold it or a higher one, or it is for women and they are a man.

    A woman holds a women's title beside her open one, so an IM may still become a WGM or a WIM.
    """
    for_women, held = title.startswith("W"), [player.title or "", women_title or ""]
    if for_women and is_woman(player) is False:
        return False
    if not for_women:
        held = [each for each in held if not each.startswith("W")]
    elif title in NORMS:
        held = [each for each in held if each.startswith("W") or each == "GM"]
    return all(RATINGS.get(each, 0) < RATINGS[title] for each in held)


class TitleRating(NamedTuple):
    """A title's rating, first reached in this event. It need not be published (1.5.3a)."""

    title: str
    rating: int
    game: int
    """How many of the player's rated games it took."""
    round: int | None


def thresholds(
    player: Player, calculation: Calculation, women_title: str | None = None
) -> Iterator[TitleRating]:
    start, games = calculation.rating, [g for g in calculation.working if g.left_out is None]
    if start is None:
        return
    sums = accumulate(game.change_hundredths or 0 for game in games)
    interim = [start + half_up(change, 100) for change in sums]
    for title, line in RATINGS.items():
        if start < line <= max(interim, default=0) and may_seek(player, title, women_title):
            at = next(n for n, rating in enumerate(interim) if rating >= line)
            yield TitleRating(title, interim[at], at + 1, games[at].encounter.round)
