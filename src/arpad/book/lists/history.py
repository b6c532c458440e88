"""One player's history, with the working behind every change."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from arpad.book.lists import stored_cards, views
from arpad.book.lists.stored import Lists
from arpad.book.lists.stored_cards import StoredStanding
from arpad.book.storage import catalogue, membership, players
from arpad.book.storage.membership import Role
from arpad.book.storage.players import Member
from arpad.book.storage.store import Store, among
from arpad.fide import k_factor, rule_notes
from arpad.fide import lists as list_rules
from arpad.fide.eligibility import countable
from arpad.fide.k_factor import KFactor
from arpad.fide.working import Calculation, Card
from arpad.model import Month, RatingType, Score
from arpad.model.messages import by_importance
from arpad.model.values import some
from arpad.rating import next_list
from arpad.rating.cards import Basis
from arpad.rating.next_list import ListCard
from arpad.rating.rulebook import Rulebook
from arpad.rating.standing import ListRules, Standing, derived_k

_K_SOURCES = {
    Basis.START: "the player is new to the list",
    Basis.REPORT: "from what the report says of the player",
}


class EventNumbers(NamedTuple):
    """The book's numbers for one event of a calculation."""

    event: int | None
    """None once it has been removed."""
    opponents: tuple[int | None, ...]


@dataclass(frozen=True)
class ListChange:
    """What one list did to a player."""

    month: Month
    previous: int | None
    rating: int | None
    k: int | None
    k_assumed: bool
    games: int
    calculation: Calculation | None
    notes: tuple[str, ...] = field(repr=False)
    pending: bool = False
    sources: tuple[EventNumbers, ...] = field(default=(), repr=False)
    """One for each of the calculation's events."""

    @property
    def change(self) -> int | None:
        return self.rating - self.previous if self.rating and self.previous else None


class HeadToHead(NamedTuple):
    """A player's results against one opponent."""

    opponent: Member
    wins: int
    draws: int
    losses: int

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass(frozen=True)
class Career:
    """A player on one of the three lists. The figures are those of the latest published list."""

    type: RatingType
    rating: int | None
    k: KFactor | None
    active: bool
    total_games: int | None
    peak: int | None
    peak_month: Month | None
    """None for a peak from before the book."""
    changes: tuple[ListChange, ...] = field(repr=False)
    opponents: tuple[HeadToHead, ...] = field(default=(), repr=False)
    """Over all the games in `changes`. Those who were met most often come first."""

    @property
    def live_rating(self) -> int | None:
        return self.changes[-1].rating


@dataclass(frozen=True)
class History:
    player: Member
    month: Month
    """That of the latest published list."""
    careers: tuple[Career, ...]
    notes: tuple[str, ...] = field(repr=False)
    merged: tuple[Member, ...] = field(default=(), repr=False)
    """Those who turned out to be this player."""
    status: Role = Role.MEMBER

    def career(self, type: RatingType | str = RatingType.STANDARD) -> Career | None:
        return next((each for each in self.careers if each.type == type), None)


def history(store: Store, player: Member, ahead: Lists | None = None) -> History:
    """`ahead` is the live lists, if they are at hand."""
    aliases = among(store.aliases(player.number))
    has_news = store.value(
        """SELECT 1 FROM entrant JOIN report USING (report) JOIN part USING (report)
        WHERE player IN (SELECT value FROM json_each(?1)) AND withdrawn IS NULL AND month > ?2
        UNION ALL SELECT 1 FROM setting
        WHERE player IN (SELECT value FROM json_each(?1)) AND withdrawn IS NULL AND month > ?2""",
        aliases,
        store.latest,
    )
    draft = (ahead or views.ahead(store)[0]) if has_news else None
    reader = _Reader(store, player.number)
    published_rules = store.rules_as_of(
        store.value(
            """SELECT max(entry) FROM log
            WHERE (action = 'publish' AND undone IS NULL) OR entry IN (SELECT entry FROM list)"""
        )
    )
    careers = []
    for kind in RatingType:
        rows = Lists(store).rows(kind, player.number)
        changes = list(reader.changes(kind, rows, published_rules, pending=False))
        if draft:
            changes += reader.changes(
                kind, draft.rows(kind, player.number), store.rules, pending=True
            )
        if changes:
            career = _career(store, kind, [row.standing for row in rows], changes, published_rules)
            careers.append(replace(career, opponents=reader.opponents(kind)))
    notes: list[str] = []
    if store.stale_from:
        notes.append(
            views.awaiting(
                f"A correction to the lists from {store.stale_from} on awaits publishing"
            )
        )
    if merged := [players.member(store, number) for number in store.aliases(player.number)[1:]]:
        notes.append(f"These entries were merged into this player: {some(merged)}")
    role = membership.of(store, player.number).role
    return History(player, store.latest, tuple(careers), by_importance(notes), tuple(merged), role)


def _career(
    store: Store,
    kind: RatingType,
    standings: Sequence[Standing],
    changes: Sequence[ListChange],
    rules: Rulebook,
) -> Career:
    now = standings[-1] if standings else Standing(store.latest)
    peak = max((standing.peak or 0 for standing in standings), default=0) or None
    peak_month = next((each.month for each in standings if peak and each.rating == peak), None)
    k = _k(store, standings, store.latest, kind, rules)
    return Career(
        type=kind,
        rating=now.rating,
        k=k,
        active=now.is_active(store.latest),
        total_games=now.total_games,
        peak=peak,
        peak_month=peak_month,
        changes=tuple(changes),
    )


def _k(
    store: Store, standings: Sequence[Standing], month: Month, kind: RatingType, rules: Rulebook
) -> KFactor | None:
    """The K on one list, with its reason."""
    earlier = [standing for standing in standings if standing.month <= month]
    if not (earlier and (k := earlier[-1].k)):
        return None
    by_rule = derived_k(earlier[-1], month.year, rules.edition(kind, month))
    if by_rule.value == k:
        reason = by_rule.reason if earlier[-1].k_assumed else by_rule.reason.partition(" (")[0]
    else:
        first = list(takewhile(lambda standing: standing.k == k, reversed(earlier)))[-1]
        source = (
            "the opening list gave it"
            if first.month == store.opening
            else "it came with the player"
        )
        reason = "the officer set it" if first.setting else source
    return KFactor(k, reason, bool(earlier[-1].k_assumed))


class _Reader:
    """Turns a player's stored rows back into calculations, with names in place of numbers."""

    def __init__(self, store: Store, number: int) -> None:
        self.store, self.number = store, number
        self._name = cache(lambda number: number and players.member(store, int(number)).name)
        self._event = cache(lambda number: catalogue.find(store, number))
        self._scores: dict[RatingType, dict[int, Counter[Score]]] = defaultdict(
            lambda: defaultdict(Counter)
        )

    def opponents(self, kind: RatingType) -> tuple[HeadToHead, ...]:
        """From the rows that have been read."""
        scores = self._scores[kind]
        found = (
            HeadToHead(member, own[Score.WIN], own[Score.DRAW], own[Score.LOSS])
            for member, own in zip(
                players.members(self.store, [*scores]), scores.values(), strict=True
            )
        )
        return tuple(sorted(found, key=lambda each: (-each.games, each.opponent.name)))

    def changes(
        self, kind: RatingType, rows: Sequence[StoredStanding], rulebook: Rulebook, pending: bool
    ) -> Iterator[ListChange]:
        store, standings = self.store, [row.standing for row in rows]
        for position, standing in enumerate(standings):
            if (standing.month > self.store.latest) != pending:
                continue
            before = standings[position - 1] if position else None
            rules = ListRules(rulebook, kind, standing.month)
            stored, pool = stored_cards.cards_behind(rows, position, rules)
            for game in (game for each in stored for game in each.card.encounters):
                if game.opponent and game.score is not None:
                    self._scores[kind][store.person(int(game.opponent))][game.score] += 1
            named = [self._named(each, standings, rules) for each in pool]
            calculation = next_list.calculate(named, before, rules) if pool else None
            notes = (
                *_rating_sources(stored, before, rules),
                *self._other_effects(standing, before, calculation, rules),
                *self._corrections(standing, before, kind),
            )
            k_assumed = bool(standing.k_assumed)
            previous = before.rating if before else None
            yield ListChange(
                month=standing.month,
                previous=previous,
                rating=standing.rating,
                k=standing.k,
                k_assumed=k_assumed,
                games=standing.games - _dropped_games(standing, calculation),
                calculation=calculation,
                notes=notes,
                pending=pending,
                sources=tuple(map(self._source, pool)),
            )

    def _source(self, stored: ListCard) -> EventNumbers:
        opponents = (each.opponent for each in stored.card.encounters)
        return EventNumbers(
            None if self._event(stored.event).withdrawn else stored.event,
            tuple(self.store.person(int(number)) if number else None for number in opponents),
        )

    def _named(self, stored: ListCard, standings: Sequence[Standing], rules: ListRules) -> Card:
        card, k = stored.card, stored.card.k
        if k and stored.basis in _K_SOURCES:
            k = k._replace(reason=_K_SOURCES[stored.basis])
        elif k and stored.basis is Basis.STANDARD:
            k = k._replace(reason=k_factor.standing_in(k, card.edition).reason)
        elif k:
            month = max(Month.of(card.start), self.store.opening)
            listed = _k(self.store, standings, month, rules.kind, rules.rulebook)
            reason = f"from the list of {month}" + (f", as {listed.reason}" if listed else "")
            if listed and listed.value != k.value:
                reason = f"the book's rules have changed since the list of {month}"
            k = k._replace(reason=reason)
        encounters = tuple(
            each._replace(opponent=self._name(each.opponent)) for each in card.encounters
        )
        return replace(
            card, k=k, encounters=encounters, event=self._event(stored.event).tournament.name
        )

    def _other_effects(
        self,
        standing: Standing,
        before: Standing | None,
        calculation: Calculation | None,
        rules: ListRules,
    ) -> Iterator[str]:
        """What the list did besides rating the games."""
        store, month = self.store, standing.month
        rating = (
            calculation.new_rating
            if calculation and calculation.games
            else before and before.rating
        )
        if month == store.opening:
            yield "From the opening list"
            listed = store.value(
                "SELECT rating FROM opening WHERE player = ? AND type = ?", self.number, rules.kind
            )
            rating = listed
        if standing.compressed_from:
            rating = list_rules.compressed(standing.compressed_from)
            yield rule_notes.compressed(standing.compressed_from)
        if standing.setting:
            time, text, reason = store.row(
                "SELECT time, text, reason FROM log WHERE entry = ?", standing.setting
            )
            yield f"Set by the officer on {time[:10]} ({text.rpartition(': ')[2]}): {reason}"
        elif (
            rating
            and rating != standing.rating
            and not list_rules.reaches_floor(rating, rules.edition)
        ):
            yield rule_notes.under_floor(rating, rules.edition)
        if before and before.k and standing.k and before.k != standing.k and not standing.setting:
            reason = derived_k(standing, month.year, rules.edition).reason
            yield f"K is {standing.k} from this list: {reason}"
        if calculation and calculation.new_rating and not (calculation.games or standing.rating):
            yield "No game counted, so the player is not on the list yet"
        if standing.provisional:
            yield f"The player gets a rank after {rules.rules.minimum_games} rated games"

    def _corrections(
        self, standing: Standing, before: Standing | None, kind: RatingType
    ) -> Iterator[str]:
        store, month = self.store, standing.month
        if before and before.month <= store.latest < month:
            listed = Lists(store).ratings(kind, store.latest, [self.number]).get(self.number)
            if listed != before.rating:
                yield "This starts from a corrected rating, which awaits publishing"
        elif len(versions := views.revisions(store, month)) > 1:
            first = Lists(store, versions[0]).ratings(kind, month, [self.number]).get(self.number)
            if first != standing.rating:
                yield f"First published as {first or 'unrated'}, and corrected since"


def _dropped_games(standing: Standing, calculation: Calculation | None) -> int:
    """An unrated player's standing counts the month's games even if their event is dropped."""
    events = calculation.events if calculation and not standing.rating else ()
    return sum(
        len(countable(each.card))
        for each in events
        if each.dropped and each.card.period in (None, standing.month)
    )


def _rating_sources(
    stored: Sequence[ListCard], before: Standing | None, rules: ListRules
) -> Iterator[str]:
    """Where a rating that was not simply the list's came from."""
    bases = {each.basis for each in stored}
    rated = before is not None and before.rating is not None
    if Basis.OPENING in bases:
        yield "An event began before the opening list, whose ratings are assumed to have held then"
    if Basis.REPORT in bases and any(each.card.rating for each in stored):
        yield "The player was new to the book, and is assumed to have had the rating in the report"
    if Basis.STANDARD in bases:
        yield rule_notes.standard_rating_counts(rules.kind, rules.closing)
    if not rated and (base := next_list.compressed_base([each.card for each in stored], rules)):
        yield rule_notes.added_to_compressed(base)
    if Basis.START in bases:
        yield "The player had no rating, and began at the book's starting rating"
    if Basis.UNRATED in bases and (rated or any(each.card.rating for each in stored)):
        yield rule_notes.RATED_SINCE
    if Basis.LIST in bases and not rated:
        yield rule_notes.UNRATED_SINCE
