"""The regulations as dated records. An amendment is a new row here, never an `if` elsewhere."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from arpad.model import InputError, Month, PairingSystem, RatingType
from arpad.model.messages import Message, Setting, assumption

NEWCOMER_GAMES = 30
GROUP_SYSTEMS = PairingSystem.SCHEVENINGEN, PairingSystem.SCHILLER
"""The systems in which players meet only those of other groups."""


class Articles(NamedTuple):
    """Where an edition states each rule."""

    time: str = "1.1"
    clocks: str = "1.2"
    unplayed: str = "5.1"
    unrated_match: str = "6.1"
    decided_match: str = "6.2"
    pool: str = "7.1.4"
    floor: str = "7.2.1"
    standard_rating: str = ""
    first_event: str = "8.2.1"
    first_rating: str = "8.2.3"
    opponent: str = "8.3.1"
    gap: str = "8.3.1"
    change: str = "8.3.2"
    k: str = "8.3.3"
    rounding: str = "8.3.4"


def cited(article: str) -> str:
    """What follows a rule's statement. A club's rules have no articles."""
    return article and f" (art. {article})"


class KValues(NamedTuple):
    newcomer: int
    established: int
    top: int
    junior: int | None = None


class FirstRatingRules(NamedTuple):
    games: int = 5
    months: int = 26
    least_first_score: int = 50
    """In hundredths. An event with less is dropped, until the player has scored this in one."""
    drops_only_one: bool = False
    imaginary_draws: tuple[int, ...] = ()
    per_half_point: int | None = None
    """Added for each half point over 50%, in place of table 8.1.1."""
    maximum: int | None = None


class MismatchRule(NamedTuple):
    """A game is not rated at this gap or more, if a player is rated over `above`."""

    gap: int
    above: int


@dataclass(frozen=True, slots=True, repr=False)
class Edition:
    """The rules for events that start in or after the month `since`."""

    since: Month
    articles: Articles
    k: KValues
    gap_limit: int | None
    gap_limit_ends_at: int | None = None
    """Players rated this or more use the whole gap."""
    one_benefit: bool = False
    """A favourite has the gap limited in one game of an event only."""
    k_times_games: int | None = None
    newcomer_games: int = NEWCOMER_GAMES
    halves_up: bool = True
    floor: int | None = None
    floor_holds: bool = False
    """A club's rule: a rating stops at the floor, and the player stays on the list."""
    first_rating: FirstRatingRules | None = None
    minimum_minutes: tuple[tuple[int, int], ...] = ()
    """(higher rating of the two, minutes for 60 moves), highest band first."""
    first_period_moves: int | None = None
    round_robins_differ: bool = False
    need_approval: tuple[PairingSystem, ...] = ()
    """Systems that give neither norms nor first ratings, unless FIDE approves the event.

    The Qualification Commission's notice of 6 January 2024 says so.
    """
    blitz_seconds: range | None = None
    """Set in the rapid and blitz chapter. Rapid runs from its end up to an hour."""
    mismatch: MismatchRule | None = None
    standard_k_stands_in: bool = False
    """A standard rating that counts in rapid or blitz brings its K. FIDE's lists show this."""
    caveat: str | None = None
    text_of: Month | None = None
    """Where only FIDE's practice changed: the edition whose name this one keeps."""
    formula: bool = False
    departures: tuple[str, ...] = ()
    """How the user has changed FIDE's rules."""
    club: bool = False
    """A club's rules, which keep only the table and the formula of FIDE's."""

    @property
    def lowest_rating(self) -> int:
        """The floor or, where there is none, 1."""
        return self.floor or 1

    @property
    def name(self) -> str:
        if self.club:
            return "The club's rules"
        chapter = "standard" if self.blitz_seconds is None else "rapid and blitz"
        name = f"FIDE {chapter} rules of {(self.text_of or self.since).in_words}"
        return f"{name}, but {' and '.join(self.departures)}" if self.departures else name

    def __repr__(self) -> str:
        return f"<Edition: {self.name}>"

    def varied(self, *, formula: bool = False, cap: bool = True, floor: bool = True) -> "Edition":
        """This edition with the departures that textbooks and clubs make."""
        departures = {
            "with the formula in place of the table": formula,
            "with no limit on the rating gap": not cap,
            "with no rating floor": not floor,
        }
        return replace(
            self,
            formula=formula,
            gap_limit=self.gap_limit if cap else None,
            floor=self.floor if floor else None,
            departures=tuple(text for text, made in departures.items() if made),
        )


def _history(first: Edition, amendments: dict[Month, dict[str, Any]]) -> tuple[Edition, ...]:
    """Each edition is the one before it with its amendments. Remarks do not carry over."""
    editions = [first]
    for since, changes in amendments.items():
        editions.append(
            replace(replace(editions[-1], since=since, caveat=None, text_of=None), **changes)
        )
    return tuple(editions)


_ARTICLES_2003 = Articles(
    unplayed="5",
    unrated_match="6",
    decided_match="6.5",
    opponent="10.51",
    gap="10.51",
    change="10.51",
    k="10.52",
    rounding="10.53",
)
_ARTICLES_2009 = Articles(
    unrated_match="6",
    decided_match="6",
    pool="7.14",
    floor="7.21",
    first_event="8.2",
    first_rating="8.2",
    opponent="8.52",
    gap="8.54",
    change="8.55",
    k="8.56",
    rounding="8.57",
)
_FAST_ARTICLES = Articles(
    unplayed="4.1",
    unrated_match="5.1",
    decided_match="5.2",
    pool="6.1.4",
    floor="6.2.1",
    standard_rating="7.2.1",
    first_event="7.2.2",
    first_rating="7.2.4",
    opponent="7.3.1",
    gap="7.3.1",
    change="7.3.2",
    k="7.3.3",
    rounding="7.3.4",
)
_K_2014 = KValues(newcomer=40, established=20, top=10, junior=40)
_FIRST_RATING_2014 = FirstRatingRules(per_half_point=20)
_FIRST_RATING_2024 = FirstRatingRules(imaginary_draws=(1800, 1800), maximum=2200)
_HALVES_CHANGED = Month(2018, 8)
"""The text stayed, but from the list of September 2018 FIDE rounded -2.5 to -3."""

STANDARD = _history(
    Edition(
        Month(2003, 1),
        _ARTICLES_2003,
        KValues(newcomer=25, established=15, top=10),
        gap_limit=350,
        round_robins_differ=True,
        caveat=assumption(
            "Games are rated one by one, as in FIDE's text of 2007. The text of 2003 used the "
            "opponents' average, and the date of the change is not known"
        ),
    ),
    {
        Month(2007, 10): {},
        Month(2009, 7): {"articles": _ARTICLES_2009, "gap_limit": 400},
        Month(2011, 7): {"k": KValues(newcomer=30, established=15, top=10)},
        Month(2014, 7): {
            "k": _K_2014,
            "floor": 1000,
            "first_rating": _FIRST_RATING_2014,
            "minimum_minutes": ((2200, 120), (1600, 90), (0, 60)),
            "first_period_moves": 40,
        },
        Month(2017, 7): {"k_times_games": 700},
        _HALVES_CHANGED: {"halves_up": False, "text_of": Month(2017, 7)},
        Month(2022, 1): {
            "articles": Articles(),
            "one_benefit": True,
            "minimum_minutes": ((2400, 120), (1800, 90), (0, 60)),
            "first_period_moves": 30,
            "round_robins_differ": False,
        },
        Month(2024, 3): {
            "one_benefit": False,
            "floor": 1400,
            "first_rating": _FIRST_RATING_2024,
            "need_approval": GROUP_SYSTEMS,
        },
        Month(2025, 10): {"gap_limit_ends_at": 2650},
    },
)

_UNDATED_735 = assumption(
    "The 735-point limit and the 700 rule are assumed to hold from 2017. They are reported for "
    "2021, and FIDE's lists of 2016 do not show them"
)
RAPID_AND_BLITZ = _history(
    Edition(
        Month(2012, 1),
        Articles(*(f"{number} of 2024" for number in _FAST_ARTICLES)),
        KValues(newcomer=20, established=20, top=20),
        gap_limit=400,
        round_robins_differ=True,
        blitz_seconds=range(5 * 60, 15 * 60),
    ),
    {
        Month(2014, 7): {
            "floor": 1000,
            "first_rating": _FIRST_RATING_2014._replace(least_first_score=100),
            "blitz_seconds": range(3 * 60 + 1, 10 * 60 + 1),
        },
        Month(2017, 1): {"gap_limit": 735, "k_times_games": 700, "caveat": _UNDATED_735},
        _HALVES_CHANGED: {"halves_up": False, "text_of": Month(2017, 1), "caveat": _UNDATED_735},
        Month(2022, 1): {
            "gap_limit": 400,
            "one_benefit": True,
            "first_rating": _FIRST_RATING_2014,
            "round_robins_differ": False,
        },
        Month(2022, 10): {"k": _K_2014, "standard_k_stands_in": True},
        Month(2024, 3): {
            "articles": _FAST_ARTICLES,
            "one_benefit": False,
            "floor": 1400,
            "first_rating": _FIRST_RATING_2024,
            "need_approval": GROUP_SYSTEMS,
        },
        Month(2024, 12): {"mismatch": MismatchRule(gap=600, above=2600)},
    },
)

CLUB = Edition(
    Month(1, 1),
    Articles._make("" for _ in Articles._fields),
    _K_2014,
    gap_limit=None,
    halves_up=False,
    floor_holds=True,
    club=True,
)
"""What a club's own figures are put into. It is the same on every date and for every type."""

FLOOR = STANDARD[-1].floor or 0
"""The lowest rating that FIDE lists today."""
FIRST_RATINGS_SINCE = next(edition.since for edition in STANDARD if edition.first_rating)
"""Arpad does not compute a first rating under earlier rules."""
PERFORMANCE_ARTICLES = {"average": "C.07 art. 10.1", "tpr": "art. 10.2", "ptp": "art. 10.3"}
"""Where the tie-break regulations define each figure."""


def earliest(kind: RatingType) -> Month:
    return (STANDARD if kind is RatingType.STANDARD else RAPID_AND_BLITZ)[0].since


def in_force(kind: RatingType, date: dt.date) -> Edition:
    """0.1: an event is governed by the edition in force on its first day."""
    history = STANDARD if kind is RatingType.STANDARD else RAPID_AND_BLITZ
    for edition in reversed(history):
        if edition.since <= Month.of(date):
            return edition
    raise InputError(
        f"{date} is before the earliest {kind} rules that Arpad knows ({earliest(kind)})",
        Message("To apply later rules, give {}", Setting("rules", str(earliest(kind)))),
    )


def as_first_read(kind: RatingType, date: dt.date) -> Edition:
    """The edition as Arpad 0.3 read it, which is how a book's older lists were made."""
    edition = in_force(kind, date)
    return replace(
        edition,
        first_rating=edition.first_rating and edition.first_rating._replace(drops_only_one=True),
        standard_k_stands_in=False,
        halves_up=Month.of(date) < Month(2018, 10),
    )
