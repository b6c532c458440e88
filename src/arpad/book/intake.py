"""Adding reports to the book, and removing and restoring events."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from pathlib import PurePath
from typing import NamedTuple

from arpad.book import catalogue, doubts, entering, outlook, placing, reports
from arpad.book.catalogue import BookEvent
from arpad.book.doubts import Doubt
from arpad.book.matching import Match, Register
from arpad.book.reports import Heading, Terms
from arpad.book.store import LogEntry, Store
from arpad.book.versions import Comparison, Shelf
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
    overruled = len(tournaments) == 1
    return [
        replace(
            t,
            start=day,
            end=day,
            round_dates=(),
            games=tuple(replace(g, date=None) for g in t.games),
        )
        if overruled or t.start is None
        else t
        for t in tournaments
    ]


def _prepared(tournament: Tournament) -> Tournament:
    """With both days, with each game's day where its round has one, and without its folder."""
    start, end = placing.days(tournament)
    days, games = tournament.round_dates, tournament.games
    if days and placing.is_long(tournament):
        games = tuple(
            replace(g, date=days[g.round - 1]) if g.round and g.round <= len(days) else g
            for g in games
        )
    if strangers := {p for game in games for p in (game.white, game.black) if p} - set(
        tournament.players
    ):
        cause = f"{strangers.pop().name!r} has a game but is not among the players"
        raise InputError(cause, "Add them to the tournament")
    return replace(
        tournament, start=start, end=end, games=games, source=PurePath(tournament.source).name
    )


class Intake:
    """One command's reports. The events of a file are compared with the book as it was before it."""

    def __init__(self, store: Store, files: Sequence[Sequence[Tournament]], terms: Terms) -> None:
        self.store, self.terms = store, terms
        self.files = [[_prepared(tournament) for tournament in file] for file in files]
        everything = [tournament for file in self.files for tournament in file]
        self.register = Register(store, [player for t in everything for player in t.players])
        self.shelf = Shelf(store, everything)
        self.receipts: list[Receipt] = []
        self.notes: dict[str, list[str]] = defaultdict(list)
        self._filed: dict[int, outlook.Filed] = {}
        self._first_player: int = store.value("SELECT coalesce(max(number), 0) + 1 FROM player")
        self._next_event: int = store.value("SELECT coalesce(max(event), 0) + 1 FROM report")

    def run(self, replaces: Heading | None, new: bool, action: str, reason: str | None) -> Added:
        store = self.store
        if replaces and sum(map(len, self.files)) > 1:
            raise InputError(
                "--replaces is for one event, and these are several", "Add that one by itself"
            )
        work = [(file, tournament) for file in self.files for tournament in file]
        replaced: dict[int, Comparison] = {}
        saved: list[tuple[Heading, list[int]]] = []
        for file, tournament in store.progress(work, "Adding", "events"):
            matches = self.register.match(tournament.players)
            if replaces:
                olds = [Comparison(reports.load(store, replaces), tournament, matches)]
            else:
                kind = placing.rated_as(tournament, self.terms, store.rules).type
                olds = (
                    [] if new else self.shelf.versions(tournament, kind, self.terms, matches, file)
                )
            saved += self._file(tournament, matches, olds, replaced)
            if tournament is file[-1]:
                self._shelve(replaced, saved)

        changed = [each for each in self.receipts if each.outcome is not Outcome.UNCHANGED]
        if changed:
            store.log(action, "\n".join(map(str, changed)), reason)
            entering.settle_opening(store)
        for note, name in outlook.remarks(store, list(self._filed.values())):
            self.notes[note].append(name)
        several = len(self.receipts) > 1
        notes = (
            f"{some(dict.fromkeys(where), 3)}: {note}" if several else note
            for note, where in self.notes.items()
        )
        new_players = store.value(
            "SELECT count(*) FROM player WHERE number >= ?", self._first_player
        )
        raised = doubts.open_doubts(store, self._first_player)
        return Added(tuple(self.receipts), new_players, raised, tuple(notes), store.stale_from)

    def _file(
        self,
        tournament: Tournament,
        matches: Mapping[Player, Match],
        olds: list[Comparison],
        replaced: dict[int, Comparison],
    ) -> list[tuple[Heading, list[int]]]:
        store, terms = self.store, self.terms
        heir = next((each for each in olds if each.old.heading.id not in replaced), None)
        changes = []
        if heir:
            tournament, terms = _inheriting(tournament, terms, heir.old.heading)
            changes = heir.changes() + [
                f"{field.replace('_', ' ')} given as {now}"
                for field, now, was in zip(
                    Terms._fields, terms, heir.old.heading.terms, strict=True
                )
                if now != was
            ]
            changes += [
                f"it takes in event {each.old.heading.event}" for each in olds if each is not heir
            ]
            if not (changes or heir.old.heading.withdrawn):
                self.receipts.append(
                    Receipt(Outcome.UNCHANGED, catalogue.described(store, heir.old.heading))
                )
                return []
        split = placing.split(
            store, tournament, terms, [part for each in olds for part in each.old.parts]
        )
        numbers = entering.entered(store, self.register, matches, olds)
        if heir:
            event = heir.old.heading.event
        else:
            event, self._next_event = self._next_event, self._next_event + 1
        for each in olds:
            replaced[each.old.heading.id] = each
            reports.withdraw(store, each.old.heading.id)
            self._filed.pop(each.old.heading.id, None)
        heading = Heading(
            reports.save(store, event, tournament, terms, numbers),
            event,
            replace(tournament, players=(), games=()),
            terms,
            False,
        )
        reports.save_games(store, heading.id, tournament.players, split)

        parts = [part for part, _ in split]
        rated = placing.rated_as(tournament, terms, store.rules)
        self._filed[heading.id] = outlook.Filed(rated, terms, parts, numbers)
        outcome = (
            Outcome.ADDED
            if not heir
            else Outcome.RESTORED
            if heir.old.heading.withdrawn
            else Outcome.REPLACED
        )
        self.receipts.append(Receipt(outcome, catalogue.described(store, heading), tuple(changes)))
        return [(heading, list(numbers.values()))]

    def _shelve(
        self, replaced: dict[int, Comparison], saved: list[tuple[Heading, list[int]]]
    ) -> None:
        for heading, players in saved:
            self.shelf.put(heading, players)
        for each in replaced.values():
            self.shelf.take(each.old.heading)
            entering.forget_absent(self.store, self.register, each.old.numbers.values())
            if each.only_grew():
                reports.delete(self.store, each.old.heading.id)
        replaced.clear()
        saved.clear()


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
    entering.settle_opening(store)
    return entry


def restore(store: Store, event: Heading, reason: str | None) -> Added:
    """Bring back a removed event, or else the report that the present one replaced."""
    withdrawn = reports.headings(store, "event = ? AND withdrawn NOTNULL", event.event)
    if not withdrawn:
        cause = f"event {event.event} is not removed, and has no earlier report"
        raise InputError(cause, "See: arpad book events --all", Place(event.tournament.source))
    earlier = reports.load(store, event if event.withdrawn else withdrawn[-1])
    intake = Intake(store, [[earlier.tournament]], earlier.heading.terms)
    return intake.run(event, False, "restore", reason)
