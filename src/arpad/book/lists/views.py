"""The book's lists as rankings: published, as first published, and live."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import filterfalse, islice
from typing import NamedTuple

from arpad.book.lists import period, publishing
from arpad.book.lists.period import GameCounts
from arpad.book.lists.recompute import recompute_lists
from arpad.book.lists.stored import Draft, Lists
from arpad.book.storage import membership, players
from arpad.book.storage.players import PRESENT, Member
from arpad.book.storage.store import Store
from arpad.fide.ranking import Category, RankedPlayer
from arpad.model import InputError, Month, RatingType
from arpad.model.messages import Command, Message, Setting, assumption, by_importance, warning
from arpad.model.values import count
from arpad.rating import rankings
from arpad.rating.rankings import Previous, Ranking, Request
from arpad.rating.standing import Standing

CORRECTION_AWAITS = warning("A correction to this list awaits publishing")
CORRECTION_INCLUDED = warning("These figures include a correction that awaits publishing")
_BATCH = 1000


class ListVersion(NamedTuple):
    """One version of one list. A live list is a draft of the last month that has news."""

    lists: Lists
    kind: RatingType
    month: Month

    @property
    def dated(self) -> Month:
        """What ages and activity are reckoned by. Pending games make nobody older or inactive.

        A club need never publish, so there the games' own months count.
        """
        store = self.lists.store
        return min(self.month, Month.of(dt.date.today()) if store.club else store.latest)

    def entries(self, numbers: Sequence[int]) -> Iterator[RankedPlayer]:
        lists, kind, month = self
        standings, blank = lists.standings(kind, month, numbers), Standing(month, total_games=None)
        games = (
            lists.pending_games(kind, numbers)
            if isinstance(lists, Draft)
            else {number: s.games for number, s in standings.items() if s.month == month}
        )
        unranked, dated = membership.unranked(lists.store, month), self.dated
        for player in players.members(lists.store, numbers):
            s = standings.get(player.number, blank)
            # By position: keywords would slow a list of a million players.
            entry = RankedPlayer(
                player.name,
                player.id,
                player.title,
                player.women_title,
                player.federation,
                player.sex,
                s.born or player.born,
                s.rating,
                s.k,
                games.get(player.number, 0),
                s.is_active(dated),
                bool(s.provisional),
                bool(s.rating_assumed),
                bool(s.k_assumed),
                s.total_games,
                s.peak,
                player.number,
            )
            role = unranked.get(player.number)
            yield entry._replace(status=role) if role else entry

    def as_previous(self, request: Request) -> Previous:
        return Previous(
            self.by_rating(request),
            self.month,
            lambda players: self.entries([each.number or 0 for each in players]),
            partial(self.lists.tally, self.kind, self.month)
            if request.category == Category()
            else None,
        )

    def by_rating(self, request: Request) -> Iterator[RankedPlayer]:
        """Highest first. The figures of a batch are read only when it is reached."""
        remaining = self._in_order(request)
        while batch := list(islice(remaining, _BATCH)):
            yield from self.entries(batch)

    def _in_order(self, request: Request) -> Iterator[int]:
        store, federation = self.lists.store, request.category.federation
        chosen = "SELECT number FROM player WHERE (?1 IS NULL OR federation = ?1)"
        # Going down from the top passes every past standing too, so it pays only if it ends soon.
        if request.limit and not (federation or request.federations):
            rated = self.lists.highest(self.kind, self.month)
        else:
            ratings = self.lists.ratings(self.kind, self.month, store.column(chosen, federation))
            rated = iter(sorted(filter(ratings.get, ratings), key=lambda n: -(ratings[n] or 0)))
        seen = set()
        for number in store.progress(rated, f"Reading {self.month}", "players"):
            seen.add(number)
            yield number
        if request.unrated:
            present = store.column(f"{chosen} AND merged_into IS NULL AND {PRESENT}", federation)
            yield from filterfalse(seen.__contains__, present)


def _ranked(now: ListVersion, before: ListVersion | None, request: Request) -> Ranking:
    previous = before.as_previous(request) if before else None
    return rankings.rank(now.dated, now.kind, request, now.by_rating(request), previous)


def revisions(store: Store, month: Month) -> list[int]:
    """The log entries that published a month's list and each revision of it."""
    return store.column("SELECT entry FROM list WHERE month = ? ORDER BY entry", month)


def published_version(
    store: Store, kind: RatingType, month: Month, revision: int | None
) -> tuple[ListVersion, ListVersion | None]:
    """A published list, and the one that its movement is measured from."""
    entries = revisions(store, month)
    if not entries:
        there = publishing.span(store.opening, store.latest)
        remedy: str = "Choose one of those"
        if month > store.latest:
            publish = Command("Book.publish", (str(month),))
            remedy = Message("{}, or publish it with {}", remedy, publish)
        raise InputError(f"there is no list of {month}: the book has {there}", remedy)
    if revision and revision > len(entries):
        raise InputError(
            f"the list of {month} has only {count(len(entries), 'version')}",
            Message("Give a lower {revision}"),
        )
    lists = Lists(store, entries[revision - 1] if revision else None)
    if month == store.opening:
        return ListVersion(lists, kind, month), None
    before = month.plus(-1)
    earlier = Lists(store, revisions(store, before)[0]) if revision == 1 else lists
    return ListVersion(lists, kind, month), ListVersion(earlier, kind, before)


def label(store: Store, month: Month, revision: int | None) -> str:
    """What sets a version apart, where a list has several."""
    entries = revisions(store, month)
    if len(entries) == 1:
        return ""
    time = store.value("SELECT time FROM log WHERE entry = ?", entries[(revision or 0) - 1])
    return "as first published" if revision == 1 else f"revised on {time[:10]}"


def published(
    store: Store, kind: RatingType, month: Month | None, revision: int | None, request: Request
) -> Ranking:
    month = month or store.latest
    ranking = _ranked(*published_version(store, kind, month, revision), request)
    version, notes = label(store, month, revision), list(_notes(store, ranking))
    if version and not revision:
        notes.append(Message("To see it as first published, give {}", Setting("revision", "1")))
    if store.stale_from and store.stale_from <= month:
        notes.append(awaiting(CORRECTION_AWAITS))
    return replace(ranking, label=version, notes=by_importance(notes))


def awaiting(correction: str) -> Message:
    """A note that a correction is waiting, and how the officer applies it."""
    return warning("{}. To apply it, use {}", correction, Command("Book.publish"))


def has_opening_ratings(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM opening"))


def assumptions(store: Store) -> Iterator[str]:
    if store.opening_assumed and store.club:
        if has_opening_ratings(store):
            yield assumption("The ratings on the list of members are taken as starting ratings")
    elif store.opening_assumed:
        yield assumption("The book was given no month, and is assumed to open in {}", store.opening)


def _notes(store: Store, ranking: Ranking) -> Iterator[str]:
    yield from assumptions(store)
    if store.club and not store.has_games():
        add, game = Command("Book.add", ("FILE",)), Command("Book.game")
        yield Message("There are no games yet. Add them with {} or {}", add, game)
    elif store.club and not ranking.players:
        note = "No member is shown. To see guests and inactive players too, give {}"
        yield Message(note, Setting("all", True))
    elif not (ranking.players or ranking.federations):
        yield Message(
            "Nobody is shown. Give {} to include inactive players, {} to include unrated "
            "ones, or {type} for another list",
            Setting("all", True),
            Setting("unrated", True),
        )


def ahead(store: Store) -> tuple[Draft, Month, GameCounts]:
    """The lists as they would be with everything published, and the last month that has news."""
    last = store.last_with_news()
    draft, counts = recompute_lists(store, store.stale_from or store.latest.plus(1), last)
    return draft, last, counts


def live(store: Store, kind: RatingType, request: Request) -> Ranking:
    """The latest list with all pending games in it. `games` counts those games."""
    draft, last, counts = ahead(store)
    from_nothing = store.unpublished and not has_opening_ratings(store)
    before = None if from_nothing else ListVersion(Lists(store), kind, store.latest)
    ranking = _ranked(ListVersion(draft, kind, last), before, request)
    notes = [*_notes(store, ranking), *period.notes(counts)]
    if store.stale_from and not store.club:
        notes.append(awaiting(CORRECTION_INCLUDED))
    if others := sorted(
        {k for (month, k) in +counts.events if k is not kind and month > store.latest}
    ):
        types = " and ".join(others)
        notes.append(Message("There are pending {} games too. To see them, give {type}", types))
    month, version = (last, "current") if store.club else (store.latest, "live")
    return replace(ranking, month=month, label=version, notes=by_importance(notes))


def require_rating(store: Store, player: Member, kind: RatingType, month: Month | None) -> None:
    """Only a rated player has a K. Pending games and corrections may yet give the rating."""
    month, wanted = month or store.in_force(), [player.number]
    if not any(Lists(store).ratings(kind, month, wanted).values()) and not any(
        ahead(store)[0].ratings(kind, month, wanted).values()
    ):
        cause = f"{player} has no {kind} rating on the list of {month}, and so no K"
        raise InputError(cause, Message("Give {rating} too, or another {month}"))


def main_type(store: Store) -> RatingType:
    """Standard, unless the book has only faster games and ratings."""
    sql = """SELECT EXISTS (SELECT 1 FROM opening WHERE type = ?1) OR EXISTS (
        SELECT 1 FROM part JOIN report USING (report) WHERE type = ?1 AND withdrawn IS NULL)"""
    return next((kind for kind in RatingType if store.value(sql, kind)), RatingType.STANDARD)
