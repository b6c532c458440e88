"""Putting reports into the book, in place of those that they replace."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from arpad.book.importing import advice, create, editing, import_warnings, register_players
from arpad.book.importing.comparison import Candidates, ReportComparison
from arpad.book.importing.import_results import Added, Outcome, Receipt
from arpad.book.importing.matching import Match, Register
from arpad.book.importing.preparing import inheriting
from arpad.book.importing.stored_events import StoredEvents
from arpad.book.storage import catalogue, list_assignment, players, possible_duplicates, reports
from arpad.book.storage.reports import EventOverrides, StoredReport
from arpad.book.storage.store import Store
from arpad.model import Game, Player, Tournament


class ReportWriter:
    """Saves one command's reports. Each report sees what those before it did."""

    def __init__(self, store: Store, batch: Sequence[Tournament], given: EventOverrides) -> None:
        self._store, self._given = store, given
        self._register = Register(store, [player for t in batch for player in t.players])
        self.stored = StoredEvents(store, batch, given)
        self._saved: dict[int, import_warnings.AddedReport] = {}
        self._first_player = players.next_number(store)
        self._events = itertools.count(reports.next_event(store))

    def matched(self, tournament: Tournament) -> tuple[dict[Player, Match], Candidates]:
        """Who its players are in the book, and whom they may be if their names are misspelt."""
        matches = self._register.match(tournament)

        person = self._store.person
        sure = {player: person(m.number) for player, m in matches.items() if m.number}

        def possible(player: Player) -> set[int]:
            like = matches[player].like or (self._register.near(player) if self.stored else ())
            return {person(number) for number, _ in like}

        everyone = {p: {sure[p]} if p in sure else possible(p) for p in matches}
        return matches, Candidates(sure, everyone)

    def save(
        self,
        tournament: Tournament,
        matches: Mapping[Player, Match],
        olds: Sequence[ReportComparison],
        restoring: bool = False,
    ) -> Receipt:
        """The first of `olds` gives the event its number, and any others are taken into it."""
        store, overrides = self._store, self._given
        previous = olds[0].old.header if olds else None
        if previous and not restoring:
            tournament, overrides = inheriting(tournament, overrides, previous)
        if store.club:
            list_assignment.require_past(tournament.played)
        outcome, earlier = _outcome(olds, restoring)

        earlier_parts = [part for each in olds for part in each.old.parts]
        split = list_assignment.split(store, tournament, overrides, earlier_parts)
        renamed = list(self._register.renamed(matches))
        numbers = register_players.resolve(store, self._register, matches, olds)
        register_players.require_apart(store, tournament, numbers)
        for each in olds:
            reports.withdraw(store, each.old.header.id)
            self.stored.take(each.old.header)
            self._saved.pop(each.old.header.id, None)
        event = previous.event if previous else next(self._events)
        header = reports.save(store, event, tournament, overrides, numbers, earlier)
        report = StoredReport(header, tournament, numbers, split)
        reports.save_games(store, header.id, tournament.players, split)
        reports.touch_changes(store, [each.old for each in olds], report)
        if previous and earlier != previous.id:
            reports.delete(store, previous.id)
        if olds:
            before = (number for each in olds for number in each.old.numbers.values())
            register_players.refresh(store, self._register, {*before, *numbers.values()})

        people = {player: store.person(number) for player, number in numbers.items()}
        self.stored.put(header, people.values())
        rules = store.rules.on_list(report.parts[-1].month)
        self._saved[header.id] = import_warnings.AddedReport(
            event=list_assignment.rated_as(tournament, overrides, rules),
            overrides=overrides,
            parts=report.parts,
            numbers=people,
            matches=matches,
            renamed=renamed,
        )
        changes = tuple(_changes(olds, overrides)) if olds else ()
        return Receipt(outcome, catalogue.described(store, header), changes)

    def take_out(self, old: StoredReport, games: Sequence[Game]) -> None:
        """Take games that a report now holds out of an event that was entered by hand."""
        taken = set(map(id, games))
        left = [game for game in old.tournament.games if id(game) not in taken]
        self.stored.take(old.header)
        if new := editing.with_games(self._store, old, old.tournament, old.numbers, left):
            self.stored.put(new.header, map(self._store.person, new.numbers.values()))

    def finish(self, action: str, receipts: Sequence[Receipt], reason: str | None) -> Added:
        store = self._store
        if changed := [each for each in receipts if each.is_change]:
            store.log(action, "\n".join(map(str, changed)), reason)
            create.settle_opening(store)
        new = store.column("SELECT name FROM player WHERE number >= ?", self._first_player)
        notes = list(import_warnings.notes(store, list(self._saved.values())))
        if new and store.has_members:
            notes.append(advice.how_to_admit())
        return Added(
            receipts=tuple(receipts),
            new_players=tuple(new),
            doubts=possible_duplicates.open_doubts(store, self._first_player),
            notes=tuple(notes),
            corrects=store.awaiting,
            club=store.club,
            as_guests=store.has_members,
        )


def _outcome(olds: Sequence[ReportComparison], restoring: bool) -> tuple[Outcome, int | None]:
    """Also the report to go back to. One that the new report holds whole is not kept."""
    if not olds:
        return Outcome.ADDED, None
    both, header = olds[0], olds[0].old.header
    if header.withdrawn:
        return Outcome.RESTORED, header.id if both.differences else header.earlier
    if restoring:
        return Outcome.RESTORED, header.id
    if both.has_grown and not any(each.needs_consent for each in olds):
        return Outcome.EXTENDED, None
    return Outcome.REPLACED, header.id


def _changes(olds: Sequence[ReportComparison], overrides: EventOverrides) -> Iterator[str]:
    previous, *others = olds
    yield from (each.text for each in previous.differences or previous.omissions)
    was = previous.old.header.overrides
    for field, now, then in zip(EventOverrides._fields, overrides, was, strict=True):
        if now != then:
            value = "" if now is True else f" as {now or 'none'}"
            yield f"{field.replace('_', ' ')} given{value}"
    for each in others:
        yield f"it takes in event {each.old.header.event}"
        yield from (one.text for one in each.differences if one.needs_consent)
