"""One player's lists, month by month, where no book keeps them."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from arpad.fide import eligibility, k_factor, lists, rule_notes
from arpad.fide.k_factor import KFactor
from arpad.fide.working import Calculation
from arpad.model import Month, Player
from arpad.rating import next_list
from arpad.rating.cards import UNRATED, Basis, StartingRating
from arpad.rating.next_list import Past, Period, Rated
from arpad.rating.standing import GivenFigures, ListRules, RulesByMonth, Standing, derived_k


@dataclass(frozen=True, slots=True)
class ListResult:
    """What one monthly list does to a player."""

    month: Month | None
    """None for games without a date, and for a server's games, which go on no list."""
    calculation: Calculation
    new_rating: int | None
    """The calculation's, unless FIDE also moved everyone on that list."""
    so_far: bool = False
    """The list is still open, or one of the games is unfinished."""
    shown: int | None = None
    """Another rating that a list or a report of that month gives. Later lists start from it."""
    compresses: bool = field(default=False, repr=False)
    """It is the list on which FIDE raised every rating under 2000."""
    notes: tuple[str, ...] = field(default=(), repr=False)

    @property
    def rating(self) -> int | None:
        return self.calculation.rating

    @property
    def change(self) -> Decimal | None:
        return self.calculation.change


class Shown(NamedTuple):
    """A player as one list or one report shows them."""

    player: Player
    given_k: KFactor | None = None
    likely_k: KFactor | None = None
    """For a player who has no earlier standing to go by."""
    certain: bool = False
    """As a list is, even if it repeats a rating or shows none."""


class _Step(NamedTuple):
    standing: Standing
    k: KFactor | None
    """The standing's, with its reason."""


class Timeline:
    """A player's standings, from what is `shown` of them and the lists that are recorded.

    Record the lists in order, and ask only about months before the next one to be recorded.
    """

    def __init__(
        self,
        rules: RulesByMonth,
        shown: Mapping[Month, Sequence[Shown]],
        born: int | None = None,
        pool: Sequence[Period] = (),
        base: int | None = None,
    ) -> None:
        self.results: dict[Month, ListResult] = {}
        self.was_overruled = False
        """Whether something shown has taken the place of a rating that was calculated."""
        self._rules, self._shown, self._born = rules, shown, born
        self._pool, self._base = list(pool), base
        self._steps: list[_Step] = []
        self._next = min(shown, default=None)
        self._is_calculated = False
        self._last_rating: int | None = None
        self._last_k: KFactor | None = None

    def standing(self, month: Month) -> Standing | None:
        step = self._at(month)
        return step.standing if step else None

    def starting(self, month: Month, own: StartingRating) -> StartingRating:
        """The rating and K for an event that begins in this month, whose report gives `own`."""
        step = self._at(month)
        if not (step and step.standing.rating):
            return UNRATED if step and own.basis is Basis.LIST else own
        if own.basis is Basis.LIST and month == step.standing.month and step is self._steps[0]:
            # One list gives a player one K, so another event of that month may settle it.
            settled = (
                own.k and own.k.assumed and any(each.given_k for each in self._shown.get(month, ()))
            )
            return own._replace(k=step.k) if settled else own
        return StartingRating(Basis.LIST, step.standing.rating, step.k)

    def past(self, month: Month) -> Past:
        """For the list of this month."""
        base = None if self.results else self._base
        return Past(self.standing(month.plus(-1)), self._pool, self._born, base=base)

    def record(self, rated: Rated, on_a_list: bool) -> None:
        standing, calculation, cards = rated
        month = standing.month
        if not calculation.rating:
            self._pool.append((month, cards))
        own, self._is_calculated = self._step(standing), True
        self._add(self._as_shown(own, month), month)
        shown = self._steps[-1].standing.rating
        unfinished = any(eligibility.is_unfinished(game.left_out) for game in calculation.working)
        # A standard rating that stood in, and that no game has moved, is on no list.
        unmoved = None if calculation.games else calculation.new_rating
        self.results[month] = ListResult(
            month=month if on_a_list else None,
            calculation=calculation,
            new_rating=standing.rating or unmoved,
            so_far=unfinished or (on_a_list and lists.due(dt.date.today()) <= month),
            shown=None if shown == standing.rating else shown,
            compresses=self._rules[month].compresses,
            notes=tuple(_other_effects(standing, calculation, self._rules[month])),
        )

    def _at(self, month: Month) -> _Step | None:
        while self._next and self._next <= month:
            self._pass(self._next)
        found = bisect_right(self._steps, month, key=lambda step: step.standing.month)
        return self._steps[found - 1] if found else None

    def _pass(self, month: Month) -> None:
        """Go over a list on which the player has no games."""
        rules, step = self._rules[month], None
        if self._steps and (rules.moves_idle_players or month in self._shown):
            before = self._steps[-1].standing
            step = self._step(rules.close(rules.carry(before), before, None))
        self._add(self._as_shown(step, month), month)

    def _add(self, step: _Step | None, month: Month) -> None:
        if step:
            self._steps.append(step)
        if step and step.standing.rating:
            self._pool = []
        self._next = month.plus(1)

    def _step(self, standing: Standing, k: KFactor | None = None) -> _Step:
        """A K keeps its reason for as long as it holds."""
        k = k or (self._steps[-1].k if self._steps else None)
        if standing.k and not (k and k.value == standing.k):
            month = standing.month
            by_rule = derived_k(standing, month.year, self._rules[month].edition)
            reason = by_rule.reason if by_rule.value == standing.k else "from the list before"
            k = KFactor(standing.k, reason, standing.k_assumed)
        return _Step(standing, k)

    def _what_counts(self, month: Month) -> tuple[Shown | None, KFactor | None]:
        """The rating and the K that count, of those shown in a month.

        A report counts only where it differs from what was last shown, since start lists are often
        printed before the new list comes out.
        """
        offers = sorted(self._shown.get(month, ()), key=lambda each: each.certain)
        rated = [e for e in offers if e.certain or e.player.rating not in (None, self._last_rating)]
        last_k = self._last_k and self._last_k.value
        ks = [e.given_k for e in offers if e.given_k and (e.certain or e.given_k.value != last_k)]
        self._last_rating = rated[-1].player.rating if rated else self._last_rating
        self._last_k = ks[-1] if ks else self._last_k
        return rated[-1] if rated else None, ks[-1] if ks else None

    def _as_shown(self, own: _Step | None, month: Month) -> _Step | None:
        """What is shown overrules what is calculated, since it may hold other games too."""
        (shown, k), rules = self._what_counts(month), self._rules[month]
        rating = shown.player.rating if shown else None
        if own and own.standing.rating and (shown or k):
            self.was_overruled |= bool(
                shown and self._is_calculated and rating != own.standing.rating
            )
            self._is_calculated = self._is_calculated and not shown
            if shown and not rating:
                return _Step(own.standing.delisted(), None)
            before = self._steps[-1].standing if self._steps else None
            standing = own.standing._replace(peak=before and before.peak)
            given = GivenFigures(rating, k.value if k else None)
            return self._step(rules.with_figures(standing, before, given), k)
        if not (shown and rating):
            return own
        player, k = shown.player, k or shown.given_k
        if own and own.standing.pool_since:  # A newcomer, whatever the age.
            player = replace(player, games=player.games or own.standing.games)
        else:
            k = k or shown.likely_k
        k = k or k_factor.derive(player, month.year, rules.edition)
        return _Step(next_list.joining(player, k, rules), k)


def _other_effects(standing: Standing, calculation: Calculation, rules: ListRules) -> list[str]:
    if standing.compressed_from:
        return [rule_notes.compressed(standing.compressed_from)]
    if calculation.games and calculation.new_rating and not standing.rating:
        return [rule_notes.under_floor(calculation.new_rating, rules.edition)]
    return []
