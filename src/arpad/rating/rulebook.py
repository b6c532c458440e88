"""The rules that make the lists: FIDE's edition of the day, with a club's amendments."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from arpad.fide import editions, lists
from arpad.fide.editions import Edition, FirstRatingRules, KValues
from arpad.model import Month, RatingType, values
from arpad.model.months import SEASON_STARTS

_NEVER = 12 * 1000


@dataclass(frozen=True, eq=False)
class Rules:
    """What a club has set. None leaves FIDE's rule."""

    toml: str = ""
    floor: int | None = None
    floor_holds: bool | None = None
    starting_rating: int | None = None
    k: Mapping[str, int] = field(default_factory=dict)
    k_times_games: int | None = None
    cap: int | None = None
    minimum_games: int | None = None
    imaginary_opponent: int | None = None
    minimum_minutes: int | None = None
    minimum_blitz_minutes: int | None = None
    pool_months: int | None = None
    inactive_after_months: int = lists.INACTIVE_AFTER
    closing_days: int = lists.CLOSING_DAYS
    compression: bool | None = None
    report_ratings: bool = True
    newcomer_games: int | None = None
    season_starts: int = SEASON_STARTS
    """The month of the year."""
    one_list: bool = False
    """Rapid and blitz games go on the standard list too."""
    club: bool = False
    """They are a club's book's, and owe nothing to FIDE's regulations."""

    @property
    def affects_list_assignment(self) -> bool:
        return self.minimum_minutes is not None or self.closing_days != lists.CLOSING_DAYS

    @property
    def active_lists(self) -> int:
        return self.inactive_after_months or _NEVER

    def supplied(self, k: int | None, edition: Edition) -> int | None:
        """A K from a list or a report, unless the club's own values leave no room for it."""
        return None if self.k and k not in edition.k else k

    def active_until(self, last_played: Month) -> Month:
        return lists.active_until(last_played, self.active_lists)

    def compresses(self, month: Month) -> bool:
        own_scale = self.floor is not None or self.starting_rating is not None
        wanted = not own_scale if self.compression is None else self.compression
        return wanted and lists.compresses(month)

    def amend(self, edition: Edition) -> Edition:
        if self.club:
            return self._of_a_club()
        changes: dict[str, Any] = {
            "k": edition.k._replace(**self.k),
            "newcomer_games": self.newcomer_games or edition.newcomer_games,
            "first_rating": self._first_rating(edition.first_rating),
            "floor_holds": bool(
                self.starting_rating if self.floor_holds is None else self.floor_holds
            ),
        }
        if self.floor is not None or self.starting_rating:
            changes["floor"] = values.LOWEST_RATING if self.floor is None else self.floor or None
        if self.k_times_games is not None:
            changes["k_times_games"] = self.k_times_games or None
        if self.cap is not None:
            changes |= {
                "gap_limit": self.cap or None,
                "gap_limit_ends_at": None,
                "one_benefit": False,
            }
        if edition.blitz_seconds is None and self.minimum_minutes is not None:
            changes |= {"minimum_minutes": ((0, self.minimum_minutes),), "first_period_moves": None}
        if edition.blitz_seconds is not None and self.minimum_blitz_minutes is not None:
            changes["blitz_seconds"] = range(
                60 * self.minimum_blitz_minutes, edition.blitz_seconds.stop
            )
        amended = replace(edition, **changes)
        if amended == edition and not self.starting_rating:
            return edition
        return replace(amended, departures=("with the book's own rules",))

    def _of_a_club(self) -> Edition:
        k = self.k
        return replace(
            editions.CLUB,
            k=KValues(k["newcomer"], k["established"], k["established"], k.get("junior")),
            newcomer_games=self.newcomer_games or 0,
            k_times_games=self.k_times_games or None,
            gap_limit=self.cap or None,
            floor=self.floor or None,
        )

    def _first_rating(self, rules: FirstRatingRules | None) -> FirstRatingRules | None:
        if rules and self.imaginary_opponent is not None:
            draws = tuple(self.imaginary_opponent for _ in rules.imaginary_draws)
            rules = rules._replace(imaginary_draws=draws if self.imaginary_opponent else ())
        return rules and rules._replace(
            games=self.minimum_games or rules.games, months=self.pool_months or rules.months
        )


class DatedRules(NamedTuple):
    since: Month | None
    """None for rules that hold from the beginning."""
    rules: Rules
    by_list: bool = True
    """They rate all games on the lists from `since` on. Format 1's rate those begun from then."""


FideRules = Callable[[RatingType, dt.date], Edition]
"""FIDE's edition for a type and a day."""


class Rulebook:
    """The rules over time. A later entry holds from its month on."""

    def __init__(
        self,
        entries: Sequence[DatedRules] = (),
        fide: FideRules = editions.in_force,
        old_readings: Month | None = None,
    ) -> None:
        """The lists up to `old_readings` read FIDE's rules as Arpad 0.3 did."""
        self._old_readings = old_readings
        self.entries, self._fide = entries, fide
        self._editions: dict[tuple[RatingType, Month], Edition] = {}
        self._on_lists: dict[Month, Rulebook] = {}

    def at(self, month: Month) -> Rules:
        fitting = (e.rules for e in reversed(self.entries) if not e.since or e.since <= month)
        return next(fitting, _FIDE)

    def on_list(self, month: Month | None) -> "Rulebook":
        """The rules for the games that go on one list, whenever they were played."""
        if month is None or not (self._old_readings or any(each.since for each in self.entries)):
            return self
        if month not in self._on_lists:
            old = self._old_readings and month <= self._old_readings
            self._on_lists[month] = Rulebook(
                [
                    e._replace(since=None) if e.by_list and e.since and e.since <= month else e
                    for e in self.entries
                ],
                editions.as_first_read if old else self._fide,
            )
        return self._on_lists[month]

    def in_force(self) -> list[DatedRules]:
        """The entries that a later one has not wholly replaced."""
        return [e for e in self.entries if self.at(e.since or Month(1, 1)) is e.rules]

    def compressed_between(self, began: Month, month: Month) -> bool:
        """Whether the book's ratings were compressed after one month and before another."""
        when = lists.compression_between(began, month)
        return when is not None and self.at(when).compresses(when)

    def edition(self, kind: RatingType, when: Month | dt.date) -> Edition:
        month = Month(when.year, when.month)
        if (kind, month) not in self._editions:
            fide = self._fide(kind, max(month, editions.earliest(kind)).first_day)
            self._editions[kind, month] = self.at(month).amend(fide)
        return self._editions[kind, month]


_FIDE = Rules()
