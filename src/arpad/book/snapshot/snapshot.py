"""A copy of the whole book at one moment. Its readers never wait for a writer, or delay one."""

import datetime as dt
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from arpad.book.lists import publishing, season, views
from arpad.book.lists.history import History, history
from arpad.book.lists.season import Season, Span
from arpad.book.lists.stored import Draft, Lists
from arpad.book.lists.views import ListVersion
from arpad.book.snapshot import privacy
from arpad.book.snapshot.event_results import EventResults, results
from arpad.book.snapshot.index import Index
from arpad.book.snapshot.rank_index import RankIndexCache
from arpad.book.storage import catalogue, file, players, reports
from arpad.book.storage.catalogue import BookEvent
from arpad.book.storage.players import LISTED, Member
from arpad.book.storage.store import Store
from arpad.fide.ranking import Category
from arpad.model import Month, RatingType, values
from arpad.model.messages import by_importance
from arpad.progress import Progress, silent
from arpad.rating.rankings import Ranking, Request

_COPY = "book"
MOST_FOR_SEASONS = 2000
"""Beyond so many players, only a club's pages add up a season's games."""


class Choice(NamedTuple):
    """One of the book's rankings."""

    type: RatingType
    month: Month | None
    """None for the live list."""
    request: Request = Request(Category())
    revision: int | None = None


@dataclass(frozen=True)
class Page:
    ranking: Ranking
    total: int
    """The players on all its pages."""
    revisions: int


class Prepared(NamedTuple):
    """What `prepare` works out about its copy of the book."""

    stamp: object
    arrays: Index
    since: Month
    last: Month
    main_type: RatingType
    withheld: privacy.Withheld


def prepare(path: Path, folder: Path, progress: Progress = silent) -> Prepared:
    """Copy a book into an empty private folder, and index it. This is the slow part."""
    stamp = file.copy(path, folder / _COPY)
    with file.transaction(folder / _COPY, write=True) as db:
        store = Store(db, progress)
        if store.club:
            store = publishing.up_to_date(store)
            # Members know a season's sheet by its own name, and not by its workbook's.
            db.execute(
                """UPDATE report SET name = rtrim(substr(name, instr(name, ' [') + 2), ']')
                WHERE unnamed AND name LIKE '% [%]'"""
            )
        draft, last, _ = views.ahead(store)
        draft.keep()
        withheld = privacy.withheld(store)
        arrays = Index(store, draft, withheld.players)  # The juniors' list needs every year.
        privacy.erase(store, withheld)
        return Prepared(
            stamp=stamp,
            arrays=arrays,
            since=draft.since,
            last=last,
            main_type=views.main_type(store),
            withheld=withheld,
        )


class Snapshot:
    """A prepared copy of the book, which threads may share. It deletes the copy's folder."""

    def __init__(self, folder: Path, prepared: Prepared) -> None:
        self.stamp, self._index, since, self._last, self.main_type, withheld = prepared
        self.hidden, self._without_year = withheld
        uri = f"{(folder / _COPY).absolute().as_uri()}?immutable=1"
        db = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._store, self._lock = Store(db, silent), threading.RLock()
        # Where an open file can be deleted, not even a crash then leaves the copy behind.
        shutil.rmtree(folder, ignore_errors=True)
        weakref.finalize(self, _discard, db, folder)

        store = self._store
        self._draft, self._published = Draft(store, since), Lists(store)
        self.opening, self.latest, self.awaiting = store.opening, store.latest, store.stale_from
        self.rules, self.club = store.rules, store.club
        self.federations: Sequence[str] = list(self._index.federations)
        self.size = len(self._index.players)
        standings = self._index.standings
        self.types = [kind for kind in RatingType if len(standings[kind]) or kind is self.main_type]
        self._rank_indexes = RankIndexCache(self._index)
        self.has_seasons = self.club or self.size <= MOST_FOR_SEASONS
        self._seasons: LRUCache[object, Season] = LRUCache(16)

    @classmethod
    def of(cls, path: Path, progress: Progress = silent) -> "Snapshot":
        with TemporaryDirectory(prefix="arpad-", ignore_cleanup_errors=True) as folder:
            return cls(Path(folder), prepare(path, Path(folder), progress))

    @property
    def months(self) -> list[Month]:
        """Those with a list, the latest first."""
        return [self.latest.plus(-n) for n in range(self.latest.since(self.opening) + 1)]

    def is_current(self, choice: Choice) -> bool:
        """Whether these are a club's current ratings. Their changes and games are the season's."""
        return self.club and choice.month in (None, self.latest)

    def _versions(self, choice: Choice) -> tuple[ListVersion, ListVersion | None]:
        kind, month, _, revision = choice
        if self.is_current(choice):
            began = max(self.opening, self.span(kind).first)
            before = ListVersion(self._published, kind, began) if began < self.latest else None
            return ListVersion(self._published, kind, self.latest), before
        if month is None:
            return ListVersion(self._draft, kind, self._last), ListVersion(
                self._published, kind, self.latest
            )
        return views.published_version(self._store, kind, month, revision)

    def page(self, choice: Choice, offset: int = 0, limit: int = 100, search: str = "") -> Page:
        """Part of a ranking. A search finds the inactive and the unrated too."""
        category = choice.request.category
        with self._lock:
            now, before = self._versions(choice)
            rank_index = self._rank_indexes.of(now)
            if search := values.clean(search):
                positions = rank_index.among(self._found(search), category)
            else:
                positions = self._rank_indexes.shown(now, choice.request)
            numbers = rank_index.numbers[positions[offset : offset + limit]].tolist()
            earlier = self._rank_indexes.places(before, numbers, category)
            entries = tuple(
                entry._replace(rank=rank, previous_rating=was, previous_rank=was_at)
                for entry, (_, rank), (was, was_at) in zip(
                    now.entries(numbers),
                    self._rank_indexes.places(now, numbers, category),
                    earlier,
                    strict=True,
                )
            )
            entries = tuple(
                each._replace(born=None) if each.number in self._without_year else each
                for each in entries
            )
            if self.is_current(choice):
                lines = self.season(now.kind, self.span(now.kind)).players
                games = {line.player.number: line.games for line in lines}
                entries = tuple(e._replace(games=games.get(e.number or 0, 0)) for e in entries)
            ranking = Ranking(now.month, now.kind, category, entries, compared=bool(before))
            return self._paged(choice, ranking, len(positions))

    def seasons(self, kind: RatingType) -> list[Span]:
        with self._lock:
            return season.seasons(self._store, kind)

    def all_seasons(self, kind: RatingType) -> Span:
        seasons = self.seasons(kind) or [self.span(kind)]
        return Span(seasons[-1].first, seasons[0].last)

    def span(self, kind: RatingType, first: Month | None = None, last: Month | None = None) -> Span:
        """By default the latest season."""
        with self._lock:
            return season.span_of(self._store, kind, first, last)

    def season(self, kind: RatingType, span: Span) -> Season:
        with self._lock:
            if (kind, span) not in self._seasons:
                whole = season.season(self._draft, kind, span)
                shown = (each for each in whole.players if each.player.number not in self.hidden)
                self._seasons[kind, span] = replace(whole, players=tuple(shown))
            return self._seasons[kind, span]

    def _found(self, text: str) -> NDArray[np.integer]:
        identified = players.identified(self._store, text)
        by_id = np.array([*identified, *map(self._store.person, identified)], np.int32)
        return np.concatenate([by_id, self._index.names.fitting(text)])

    def federation_table(self, choice: Choice) -> Page:
        with self._lock:
            ranking = self._rank_indexes.federations(
                *self._versions(choice), choice.request.category
            )
            return self._paged(choice, ranking, len(ranking.federations or ()))

    def _paged(self, choice: Choice, ranking: Ranking, total: int) -> Page:
        month, store = choice.month, self._store
        notes = list(views.assumptions(store))
        if self.awaiting and month is None:
            notes.append(views.CORRECTION_INCLUDED)
        elif self.awaiting and month and self.awaiting <= month:
            notes.append(views.CORRECTION_AWAITS)
        label = views.label(store, month, choice.revision) if month else "live"
        ranking = replace(
            ranking, month=month or self.latest, label=label, notes=by_importance(notes)
        )
        return Page(ranking, total, len(views.revisions(store, month)) if month else 0)

    def rank(self, number: int, kind: RatingType, category: Category) -> int | None:
        """On the latest list."""
        with self._lock:
            version = ListVersion(self._published, kind, self.latest)
            return self._rank_indexes.places(version, [number], category)[0][1]

    def player(self, number: int) -> History | None:
        """Of a merged player, the one who was kept. None for one whom no list or event shows."""
        with self._lock:
            store = self._store
            sql = f"""SELECT 1 FROM player WHERE number = ?
                AND ({LISTED} OR EXISTS (SELECT 1 FROM standing WHERE player = number))"""
            if not (0 < number < len(self._index.row_of) and store.value(sql, number)):
                return None
            if number in self.hidden:
                return None
            return history(store, players.member(store, store.person(number)), self._draft)

    def everyone(self) -> list[Member]:
        """In alphabetical order."""
        with self._lock:
            return [p for p in players.alphabetical(self._store) if p.number not in self.hidden]

    def person(self, number: int) -> int:
        """Who a player has become by merges."""
        with self._lock:
            return self._store.person(number)

    @cached_property
    def events(self) -> Sequence[BookEvent]:
        """The latest first."""
        with self._lock:
            found = catalogue.events(self._store, removed=False)
        return sorted(found, key=lambda event: (event.start, event.number), reverse=True)

    @cached_property
    def last_day(self) -> dt.date | None:
        """Of any event."""
        return max((event.end for event in self.events if event.end), default=None)

    @cached_property
    def pending(self) -> Mapping[RatingType, Sequence[BookEvent]]:
        """The events with games that no published list has yet, by type."""
        found: dict[RatingType, list[BookEvent]] = {}
        for event in self.events:
            if event.lists and event.lists[-1] > self.latest:
                found.setdefault(event.type, []).append(event)
        return found

    def event(self, number: int) -> EventResults | None:
        """With the figures that the facts give, which for a pending event are live."""
        with self._lock:
            found = reports.headers(self._store, "event = ? AND withdrawn IS NULL", number)
            return results(self._draft, found[0], self.hidden) if found else None


def _discard(db: sqlite3.Connection, folder: Path) -> None:
    db.close()
    shutil.rmtree(folder, ignore_errors=True)
