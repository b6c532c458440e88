"""A player's figures on one list, and how they follow from those on the list before."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from arpad.fide import k_factor, lists
from arpad.fide.editions import Edition
from arpad.fide.k_factor import KFactor, KFacts, PlayerAt
from arpad.model import Month, RatingType
from arpad.rating.rulebook import Rulebook, Rules


class Standing(NamedTuple):
    """A player's figures from `month` until their next standing. Idle months take no space."""

    month: Month
    active_until: Month | None = None
    pool_since: Month | None = None
    """The list with an unrated player's first game toward a rating."""
    rating: int | None = None
    k: int | None = None
    games: int = 0
    """On this list."""
    total_games: int | None = 0
    """None where the games before the book are unknown."""
    peak: int | None = None
    born: int | None = None
    provisional: bool = False
    rating_assumed: bool = False
    k_assumed: bool = False
    entered_at: int | None = None
    """The rating with which a report brought the player into the book."""
    compressed_from: int | None = None
    setting: int | None = None
    """The log entry in which the officer set this rating or K."""

    def delisted(self) -> "Standing":
        """The player has left the list, and starts again like any newcomer."""
        return Standing(self.month, games=self.games, born=self.born, entered_at=self.entered_at)

    def is_active(self, month: Month) -> bool:
        return self.active_until is not None and month <= self.active_until


class GivenFigures(NamedTuple):
    """What an officer or FIDE's own list gives, in place of the calculated figures."""

    rating: int | None
    """0 for unrated."""
    k: int | None
    """0 for the K that the rules give."""
    entry: int | None = None
    """In a book's log."""


def _facts(standing: Standing) -> KFacts:
    return KFacts(standing.rating, standing.born, standing.total_games, standing.peak)


def derived_k(standing: Standing, year: int, edition: Edition) -> KFactor:
    return k_factor.derive(_facts(standing), year, edition)


@cache
def _listed_k(value: int, assumed: bool) -> KFactor:
    return KFactor(value, "", bool(assumed))


@dataclass(frozen=True)
class ListRules:
    """The rules that close one list of one type."""

    rulebook: Rulebook
    kind: RatingType
    month: Month

    @cached_property
    def rules(self) -> Rules:
        return self.rulebook.at(self.month)

    @cached_property
    def edition(self) -> Edition:
        """In force from the list's date, and so the source of its K values and its floor."""
        return self.rulebook.edition(self.kind, self.month)

    @cached_property
    def closing(self) -> Edition:
        """In force in the period that the list closes."""
        return self.for_games.edition(self.kind, self.month_before)

    @cached_property
    def month_before(self) -> Month:
        return self.month.plus(-1)

    @cached_property
    def for_games(self) -> Rulebook:
        return self.rulebook.on_list(self.month)

    def playing_k(self, standing: Standing, listed: Month) -> KFactor | None:
        """The K for this list's games that an earlier list gives, under any newer rules."""
        if not (standing.rating and standing.k):
            return None
        amended = self.for_games is not self.rulebook
        if amended and self.for_games.at(listed) is not self.rulebook.at(listed):
            then, now = (
                PlayerAt(_facts(standing), listed.year, rulebook.edition(self.kind, listed))
                for rulebook in (self.rulebook, self.for_games)
            )
            k = k_factor.from_other_list(standing.k, then, now, earlier=True)
            if k != standing.k:
                return KFactor(k, "", bool(standing.k_assumed)) if k else k_factor.derive(*now)
        return _listed_k(standing.k, standing.k_assumed)

    @cached_property
    def active_until(self) -> Month:
        return self.rules.active_until(self.month)

    @cached_property
    def compresses(self) -> bool:
        return self.rules.compresses(self.month)

    @cached_property
    def _earlier_rules(self) -> Rules:
        return self.rulebook.at(self.month_before)

    @cached_property
    def _earlier_edition(self) -> Edition:
        return self.rulebook.edition(self.kind, self.month_before)

    @property
    def concerns_everyone(self) -> bool:
        now, before = self.edition, self._earlier_edition
        amended = self.rules is not self._earlier_rules
        return self.compresses or amended or (now.k, now.floor) != (before.k, before.floor)

    @cached_property
    def moves_idle_players(self) -> bool:
        return self.concerns_everyone or bool(k_factor.no_longer_juniors(self.month))

    def is_provisional(self, standing: Standing) -> bool:
        return bool(standing.provisional) and (standing.total_games or 0) < (
            self.rules.minimum_games or 0
        )

    def carry(self, standing: Standing) -> Standing:
        """An earlier list's standing on this one, before its games."""
        standing = standing._replace(month=self.month, games=0, compressed_from=None, setting=None)
        if self.rules is self._earlier_rules:
            return standing
        longer = self.rules.active_lists - self._earlier_rules.active_lists
        until = standing.active_until and standing.active_until.plus(longer)
        return standing._replace(active_until=until, provisional=self.is_provisional(standing))

    def close(
        self, standing: Standing, before: Standing | None, setting: GivenFigures | None
    ) -> Standing:
        """Finish a standing that has the period's games in it."""
        rating = standing.rating
        if self.compresses and rating and rating != lists.compressed(rating):
            standing = standing._replace(rating=lists.compressed(rating), compressed_from=rating)
        return self.with_figures(standing, before, setting)

    def with_figures(
        self, standing: Standing, before: Standing | None, setting: GivenFigures | None
    ) -> Standing:
        """Apply any given figures, and settle K."""
        standing = self.rated(standing, setting)
        k = self._next_k(standing, before) if standing.rating else None
        return self.with_k(standing, k, setting)

    def rated(self, standing: Standing, setting: GivenFigures | None) -> Standing:
        """Apply a given rating, then the floor, and note a new peak."""
        if setting and setting.rating is not None:
            standing = standing._replace(
                rating=setting.rating,
                active_until=standing.active_until or self.active_until,
                pool_since=None,
                provisional=False,
                rating_assumed=False,
            )
        if standing.rating is None:
            return standing
        rating = lists.listed_rating(standing.rating, self.edition)
        if rating is None:
            return standing.delisted()
        if rating == standing.rating and rating <= (standing.peak or 0):
            return standing
        return standing._replace(rating=rating, peak=max(rating, standing.peak or 0))

    def with_k(
        self, standing: Standing, k: KFactor | None, setting: GivenFigures | None
    ) -> Standing:
        if setting:
            standing = standing._replace(setting=setting.entry)
            if k and setting.k is not None:
                by_rule = derived_k(standing, self.month.year, self.edition)
                k = KFactor(setting.k, "") if setting.k else by_rule
        if k is None or (k.value, k.assumed) == (standing.k, standing.k_assumed):
            return standing
        return standing._replace(k=k.value, k_assumed=k.assumed)

    def _next_k(self, standing: Standing, before: Standing | None) -> KFactor:
        """The K on this list, and whether it is still an assumption."""
        now = derived_k(standing, self.month.year, self.edition)
        if before is None or before.k is None or before.rating is None:
            return now
        if before.k == now.value:
            return now if before.k_assumed or not now.assumed else KFactor(now.value, "")
        # A K that was not assumed came from someone who knew the player's age.
        known = before if before.k_assumed else before._replace(born=standing.born)
        k = k_factor.from_other_list(
            before.k,
            then=PlayerAt(_facts(known), self.month_before.year, self._earlier_edition),
            now=PlayerAt(_facts(standing), self.month.year, self.edition),
            earlier=True,
        )
        return now if k is None else KFactor(k, "", before.k_assumed)


class RulesByMonth(dict[Month, ListRules]):
    """One type's `ListRules`, each made once."""

    def __init__(self, rulebook: Rulebook, kind: RatingType) -> None:
        self._rulebook, self._kind = rulebook, kind

    def __missing__(self, month: Month) -> ListRules:
        return self.setdefault(month, ListRules(self._rulebook, self._kind, month))
