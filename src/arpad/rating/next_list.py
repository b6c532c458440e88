"""One month's step: from a player's cards and their last standing to their standing on a list.

The book, `rate` and the calculator all take this step. They differ only in where they keep the
lists: the book in its file, and the others in a `Timeline`.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Generic, NamedTuple, TypeVar

from arpad.fide import first_rating, k_factor, lists
from arpad.fide.change import rate_period
from arpad.fide.editions import Edition
from arpad.fide.eligibility import countable
from arpad.fide.k_factor import KFactor, games_behind
from arpad.fide.working import Calculation, Card
from arpad.model import Month, Player
from arpad.rating.cards import Basis, StartingRating
from arpad.rating.standing import GivenFigures, ListRules, Standing

Who = TypeVar("Who", bound=Hashable)


class ListCard(NamedTuple):
    """A card that goes on a list, with its event's number and the source of its rating."""

    event: int
    basis: Basis
    card: Card


Period = tuple[Month, Sequence[ListCard]]
"""A player's cards for one list."""


class Past(NamedTuple):
    """What the earlier lists know of a player."""

    before: Standing | None
    """On the list before."""
    pool: Sequence[Period] = ()
    """An unrated player's periods since their first game toward a rating."""
    born: int | None = None
    reported_born: int | None = None
    """From this list's reports, which is used if nothing else gives the year."""
    base: int | None = None
    """The rating to add the change to, where FIDE has corrected the last list's."""


class Rated(NamedTuple):
    standing: Standing
    calculation: Calculation
    cards: Sequence[ListCard]
    """This list's own, as they counted."""


class NextList(Generic[Who]):
    """One month's list of one type, while its players' cards come in."""

    def __init__(self, rules: ListRules) -> None:
        self.rules = rules
        self._cards: dict[Who, list[ListCard]] = defaultdict(list)
        self._starts: dict[Who, list[StartingRating]] = defaultdict(list)

    @property
    def players(self) -> Collection[Who]:
        return self._cards.keys()

    def enter(self, player: Who, event: int, start: StartingRating, card: Card) -> None:
        """Enter a player's events in the order of their first days."""
        self._cards[player].append(ListCard(event, start.basis, card))
        self._starts[player].append(start)

    def rate(self, player: Who, past: Past, given: GivenFigures | None = None) -> Rated:
        rules, before = self.rules, past.before
        cards = _as_they_count(self._cards[player], before)
        calculation = calculate([each.card for each in pooled(cards, past, rules)], before, rules)
        if past.base and calculation.rating:
            calculation = replace(calculation, rating=past.base)
        if not (before and before.rating):
            before = _unlisted_start(before, self._starts[player], calculation, rules)
        born = past.born or before.born or past.reported_born
        standing = _after(before, calculation, cards, born, rules)
        if not standing.rating and calculation.falls_off_list and not (given and given.rating):
            standing = standing.delisted()
        return Rated(rules.close(standing, before, given), calculation, cards)


def standing_in(standard: Player, k: KFactor, edition: Edition) -> StartingRating:
    """For a rapid or blitz event, from the player's rating and K on the standard list."""
    facts = Player("", standard.rating, born=standard.born)
    return StartingRating(
        Basis.STANDARD,
        standard.rating,
        k_factor.standing_in(k, edition),
        facts if edition.standard_k_stands_in else None,
    )


def joining(player: Player, k: KFactor, rules: ListRules) -> Standing:
    """The standing of a player who comes onto the list with a rating and a K from elsewhere."""
    return Standing(
        rules.month,
        active_until=rules.active_until,
        rating=player.rating,
        k=k.value,
        total_games=games_behind(replace(player, k=k.value), rules.month.year, rules.edition),
        peak=max(player.peak or 0, player.rating or 0),
        born=player.born,
        k_assumed=k.assumed,
    )


def _as_they_count(cards: Sequence[ListCard], before: Standing | None) -> Sequence[ListCard]:
    """A player who has left the list since an event began plays it as a newcomer."""
    if before is None or before.rating:
        return cards
    return [
        each if each.basis in (Basis.STANDARD, Basis.START) else _unrated(each) for each in cards
    ]


def _unrated(entered: ListCard, period: Month | None = None) -> ListCard:
    return entered._replace(card=replace(entered.card, rating=None, k=None, period=period))


def pooled(cards: Sequence[ListCard], past: Past, rules: ListRules) -> Sequence[ListCard]:
    """A list's own cards and, for an unrated player, the earlier ones that still matter."""
    before = past.before
    if not past.pool or (before and before.rating) or any(each.card.rating for each in cards):
        return cards
    periods = (*past.pool, (rules.month, cards))
    pool = [_unrated(each, month) for month, its in periods for each in its]
    pool.sort(key=lambda each: each.card.start)
    needed = first_rating.bearing([each.card for each in pool], rules.month, rules.closing)
    return list(compress(pool, needed))


def calculate(cards: Sequence[Card], before: Standing | None, rules: ListRules) -> Calculation:
    if before and (k := rules.playing_k(before, rules.month_before)):
        k = KFactor(k.value, "from the latest list", k.assumed)
        return rate_period(cards, before.rating, k, rules.closing)
    return rate_period(cards, compressed_base(cards, rules), closing=rules.closing)


def compressed_base(cards: Sequence[Card], rules: ListRules) -> int | None:
    """The start for a player who joins the list after the compression, on a rating from before."""
    latest = max((card for card in cards if card.rating), key=lambda c: c.start, default=None)
    if not (latest and latest.rating):
        return None
    missed = rules.rulebook.compressed_between(Month.of(latest.start), rules.month)
    return lists.compressed(latest.rating) if missed else None


def _unlisted_start(
    before: Standing | None,
    starts: Sequence[StartingRating],
    calculation: Calculation,
    rules: ListRules,
) -> Standing:
    """What a player who is not on the list starts the period from."""
    blank = before or Standing(rules.month)
    if calculation.rating is None:
        return blank
    start = next(start for start in reversed(starts) if start.rating)
    reported = start.basis is Basis.REPORT
    if start.joining and start.k and (reported or calculation.games):
        joined = joining(replace(start.joining, rating=calculation.rating), start.k, rules)
        return joined._replace(entered_at=start.rating if reported else None)
    return blank._replace(provisional=start.basis is Basis.START)


def _after(
    before: Standing,
    calculation: Calculation,
    cards: Sequence[ListCard],
    born: int | None,
    rules: ListRules,
) -> Standing:
    """The standing with the period's games in it."""
    month, rating, games = rules.month, calculation.new_rating, calculation.games
    if not (rating or calculation.rating) or not (games or before.rating):
        games = sum(len(countable(each.card)) for each in cards)
        pool_since = before.pool_since or (month if games else None)
        return Standing(
            month, pool_since=pool_since, games=games, born=born, entered_at=before.entered_at
        )
    standing = Standing(
        month=month,
        active_until=rules.active_until if games else rules.carry(before).active_until,
        rating=rating,
        k=before.k,
        games=games,
        total_games=None if before.total_games is None else before.total_games + games,
        peak=before.peak,
        born=born,
        provisional=before.provisional,
        rating_assumed=any(each.basis in (Basis.REPORT, Basis.OPENING) for each in cards),
        k_assumed=before.k_assumed,
        entered_at=before.entered_at,
    )
    return (
        standing._replace(provisional=rules.is_provisional(standing))
        if before.provisional
        else standing
    )
