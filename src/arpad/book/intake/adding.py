"""Adding reports to the book, and removing and restoring events."""

import datetime as dt
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from pathlib import PurePath
from typing import NamedTuple

from arpad.book.facts import catalogue, doubts, placing, reports
from arpad.book.facts.catalogue import BookEvent
from arpad.book.facts.doubts import Doubt
from arpad.book.facts.reports import Heading, Terms
from arpad.book.facts.store import LogEntry, Store
from arpad.book.intake import entering, founding, outlook
from arpad.book.intake.comparison import Comparison
from arpad.book.intake.matching import Match, Register
from arpad.book.intake.versions import Shelf
from arpad.model import InputError, Month, Place, Player, Tournament
from arpad.values import some

# A log entry names this many of a report's changes.
_MOST_CHANGES = 20


class Outcome(StrEnum):
    ADDED = auto()
    REPLACED = auto()
    RESTORED = auto()
    UNCHANGED = auto()


class Receipt(NamedTuple):
    outcome: Outcome
    event: BookEvent
    changes: tuple[str, ...] = ()

    def __str__(self) -> str:
        event = self.event
        text = f"Event {event.number}, {event.name} ({event.source}), {self.outcome}"
        return f"{text}: {some(self.changes, _MOST_CHANGES)}" if self.changes else text


@dataclass(frozen=True)
class Added:
    receipts: tuple[Receipt, ...]
    new_players: int
    doubts: tuple[Doubt, ...]
    """Those that these reports raised."""
    notes: tuple[str, ...]
    corrects: Month | None
    """The first published list that awaits correction."""


def dated(tournaments: Sequence[Tournament], day: dt.date) -> list[Tournament]:
    """`--date` supplies a file's missing dates. A file of one event it overrules."""

    def on_the_day(tournament: Tournament) -> Tournament:
        games = tuple(replace(game, date=None) for game in tournament.games)
        return replace(tournament, start=day, end=day, round_dates=(), games=games)

    return [on_the_day(t) if len(tournaments) == 1 or t.start is None else t for t in tournaments]


def _prepared(tournament: Tournament) -> Tournament:
    """With both days, with each game's day where its round has one, and without its folder."""
    start, end = placing.days(tournament)
    days, games = dict(enumerate(tournament.round_dates, 1)), tournament.games
    if days and placing.is_long(tournament):
        games = tuple(replace(game, date=days.get(game.round or 0)) for game in games)
    source = PurePath(tournament.source).name
    return replace(tournament, start=start, end=end, games=games, source=source)


class Intake:
    """One command's reports. A file's events are compared with the book as it was before it."""

    def __init__(self, store: Store, files: Sequence[Sequence[Tournament]], terms: Terms) -> None:
        self._store, self._terms = store, terms
        self._files = [[_prepared(tournament) for tournament in file] for file in files]
        everything = [tournament for file in self._files for tournament in file]
        self._register = Register(store, [player for t in everything for player in t.players])
        self._shelf = Shelf(store, everything)
        self._receipts: list[Receipt] = []
        self._filed: dict[int, outlook.Filed] = {}
        self._replaced: dict[int, Comparison] = {}
        self._unshelved: list[tuple[Heading, list[int]]] = []
        self._first_player: int = store.value("SELECT coalesce(max(number), 0) + 1 FROM player")
        self._events = itertools.count(
            store.value("SELECT coalesce(max(event), 0) + 1 FROM report")
        )

    def add(self, new: bool, reason: str | None) -> Added:
        """With `new`, no report is taken for a version of an event."""
        work = [(file, tournament) for file in self._files for tournament in file]
        for file, tournament in self._store.progress(work, "Adding", "events"):
            matches = self._register.match(tournament.players)
            olds = [] if new else self._shelf.versions(tournament, self._terms, matches, file)
            self._file(tournament, matches, olds, inherit=True)
            if tournament is file[-1]:
                self._shelve()
        return self._finished("add", reason)

    def replace(self, event: Heading, reason: str | None, restoring: bool = False) -> Added:
        tournament, *others = (tournament for file in self._files for tournament in file)
        if others:
            cause = "--replaces is for one event, and these are several"
            raise InputError(cause, "Add that one by itself")
        matches = self._register.match(tournament.players)
        old = Comparison(reports.load(self._store, event), tournament, matches)
        self._file(tournament, matches, [old], inherit=not restoring)
        self._shelve()
        return self._finished("restore" if restoring else "add", reason)

    def _file(
        self,
        tournament: Tournament,
        matches: Mapping[Player, Match],
        olds: Sequence[Comparison],
        inherit: bool,
    ) -> None:
        store, terms = self._store, self._terms
        heir = next((each for each in olds if each.old.heading.id not in self._replaced), None)
        outcome, changes = Outcome.ADDED, []
        if heir:
            was = heir.old.heading
            if inherit:
                tournament, terms = _inheriting(tournament, terms, was)
            outcome = Outcome.RESTORED if was.withdrawn or not inherit else Outcome.REPLACED
            changes = [*heir.changes(), *_other_changes(heir, terms, olds)]
            if outcome is Outcome.REPLACED and not changes:
                self._receipts.append(Receipt(Outcome.UNCHANGED, catalogue.described(store, was)))
                return

        earlier = [part for each in olds for part in each.old.parts]
        split = placing.split(store, tournament, terms, earlier)
        numbers = entering.entered(store, self._register, matches, olds)
        for each in olds:
            self._replaced[each.old.heading.id] = each
            self._filed.pop(each.old.heading.id, None)
            reports.withdraw(store, each.old.heading.id)
        event = heir.old.heading.event if heir else next(self._events)
        heading = reports.save(store, event, tournament, terms, numbers)
        reports.save_games(store, heading.id, tournament.players, split)

        rated, parts = placing.rated_as(tournament, terms, store.rules), [part for part, _ in split]
        self._filed[heading.id] = outlook.Filed(rated, terms, parts, numbers, matches)
        self._unshelved.append((heading, list(numbers.values())))
        self._receipts.append(Receipt(outcome, catalogue.described(store, heading), tuple(changes)))

    def _shelve(self) -> None:
        """Let later files see what this one did."""
        for heading, players in self._unshelved:
            self._shelf.put(heading, players)
        for each in self._replaced.values():
            self._shelf.take(each.old.heading)
            entering.forget_absent(self._store, self._register, each.old.numbers.values())
            if each.only_grew():  # Or each round of an event would store all those before it.
                reports.delete(self._store, each.old.heading.id)
        self._replaced.clear()
        self._unshelved.clear()

    def _finished(self, action: str, reason: str | None) -> Added:
        store = self._store
        if changed := [each for each in self._receipts if each.outcome is not Outcome.UNCHANGED]:
            store.log(action, "\n".join(map(str, changed)), reason)
            founding.settle_opening(store)
        return Added(
            tuple(self._receipts),
            store.value("SELECT count(*) FROM player WHERE number >= ?", self._first_player),
            doubts.open_doubts(store, self._first_player),
            tuple(outlook.remarks(store, list(self._filed.values()))),
            store.stale_from,
        )


def _other_changes(heir: Comparison, terms: Terms, olds: Sequence[Comparison]) -> Iterator[str]:
    for field, now, was in zip(Terms._fields, terms, heir.old.heading.terms, strict=True):
        if now != was:
            yield f"{field.replace('_', ' ')} given as {now}"
    for each in olds:
        if each is not heir:
            yield f"it takes in event {each.old.heading.event}"


def _inheriting(tournament: Tournament, terms: Terms, old: Heading) -> tuple[Tournament, Terms]:
    """What the officer or an earlier report said about an event holds until it is unsaid."""
    was = old.tournament
    tournament = replace(
        tournament,
        name=was.name if tournament.unnamed and not was.unnamed else tournament.name,
        time_control=tournament.time_control or was.time_control,
        stated_type=tournament.stated_type or was.stated_type,
        rounds=tournament.rounds or was.rounds,
    )
    fits = old.terms.month and placing.days(tournament)[1] < old.terms.month.first_day
    month = terms.month or (old.terms.month if fits or placing.is_long(tournament) else None)
    return tournament, Terms(
        terms.type or old.terms.type, month, terms.fast_classic or old.terms.fast_classic
    )


def remove(store: Store, event: Heading, reason: str | None) -> LogEntry:
    if event.withdrawn:
        raise InputError(
            f"event {event.event} is already removed",
            f"To bring it back: arpad book restore {event.event}",
        )
    reports.withdraw(store, event.id)
    entry = store.log("remove", f"Event {event.event}, {event.tournament.name}, removed", reason)
    founding.settle_opening(store)
    return entry


def restore(store: Store, event: Heading, reason: str | None) -> Added:
    """Bring back a removed event, or else the report that the present one replaced."""
    withdrawn = reports.headings(store, "event = ? AND withdrawn NOTNULL", event.event)
    if not withdrawn:
        cause = f"event {event.event} is not removed, and has no earlier report"
        raise InputError(cause, "See: arpad book events --all", Place(event.tournament.source))
    earlier = reports.load(store, event if event.withdrawn else withdrawn[-1])
    intake = Intake(store, [[earlier.tournament]], earlier.heading.terms)
    return intake.replace(event, reason, restoring=True)
