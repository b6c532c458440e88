"""Adding reports to the book."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from arpad.book.importing import create, import_warnings, register_players, versions
from arpad.book.importing.comparison import ReportComparison
from arpad.book.importing.import_results import Added, Outcome, Receipt
from arpad.book.importing.matching import Match, Register
from arpad.book.importing.preparing import inheriting, prepared
from arpad.book.importing.versions import Relation, StoredEvents
from arpad.book.storage import catalogue, list_assignment, possible_duplicates, reports
from arpad.book.storage.reports import EventOverrides, ReportHeader, StoredReport
from arpad.book.storage.store import Store
from arpad.model import InputError, Player, Tournament
from arpad.model.messages import Command, Message, Setting, warning

_SAME = Relation.VERSION, Relation.UNCLEAR


class Importer:
    """Adds one command's reports. Each file is compared with the book as it was before it."""

    def __init__(
        self, store: Store, files: Sequence[Sequence[Tournament]], overrides: EventOverrides
    ) -> None:
        self._store, self._overrides = store, overrides
        self._files = [[prepared(tournament) for tournament in file] for file in files]
        everything = [tournament for file in self._files for tournament in file]
        self._register = Register(store, [player for t in everything for player in t.players])
        self._stored = StoredEvents(store, everything)
        self._receipts: list[Receipt] = []
        self._notes: list[str] = []
        self._added: dict[int, import_warnings.AddedReport] = {}
        self._seen: set[int] = set()  # The events that this command's reports are of.
        # Of the file in hand: what it has saved, what that replaced, and its own earlier reports.
        self._this_file: list[tuple[StoredReport, Sequence[ReportComparison]]] = []
        self._replaced: dict[int, ReportComparison] = {}
        self._edited: list[ReportHeader] = []
        self._first_player: int = store.value("SELECT coalesce(max(number), 0) + 1 FROM player")
        self._events = itertools.count(
            store.value("SELECT coalesce(max(event), 0) + 1 FROM report")
        )

    def add(self, new: bool, reason: str | None) -> Added:
        """With `new`, no report is taken for a version of an event."""
        work = [(file, tournament) for file in self._files for tournament in file]
        for file, tournament in self._store.progress(work, "Adding", "events"):
            matches = self._register.match(tournament)
            olds = [] if new else self._versions(tournament, matches, file)
            earlier = (both.old.header for both in olds)
            self._edited += (h for h in earlier if h.tournament.source == tournament.source != "")
            if kept := self._kept(olds, alone=len(work) == 1):
                self._seen.add(kept.event)
                outcome = Outcome.REMOVED if kept.withdrawn else Outcome.UNCHANGED
                self._receipts.append(Receipt(outcome, catalogue.described(self._store, kept)))
            else:
                self._save(tournament, matches, olds, inherit=True)
            if tournament is file[-1]:
                self._finish_file()
        return self._finished("add", reason)

    def replace(self, event: ReportHeader, reason: str | None, restoring: bool = False) -> Added:
        tournament, *others = (tournament for file in self._files for tournament in file)
        if others:
            cause = Message("{replaces} is for one event, but there are several here")
            raise InputError(cause, "Add that event by itself")
        matches = self._register.match(tournament)
        if restoring:
            self._require_games_not_elsewhere(event, tournament, matches)
        old = ReportComparison(reports.load(self._store, event), tournament, matches)
        self._save(tournament, matches, [old], inherit=not restoring)
        self._finish_file()
        return self._finished("restore" if restoring else "add", reason)

    def _require_games_not_elsewhere(
        self, event: ReportHeader, report: Tournament, matches: Mapping[Player, Match]
    ) -> None:
        removed = self._store.value("SELECT withdrawn FROM report WHERE report = ?", event.id)
        for both, verdict in self._stored.compared(report, self._overrides, matches, ()):
            other = both.old.header
            rival = (
                not other.withdrawn and other.event != event.event and other.entry >= (removed or 0)
            )
            if rival and verdict in _SAME and both.identical:
                cause = f"event {other.event} now holds games of event {event.event}"
                remedy = Message(
                    "Remove event {} first, or add the report again with {}",
                    other.event,
                    Setting("new", True),
                )
                raise InputError(cause, remedy)

    def _versions(
        self, new: Tournament, matches: Mapping[Player, Match], file: Sequence[Tournament]
    ) -> list[ReportComparison]:
        """The events that a report replaces. A removed one comes into it only if no other does."""
        found = list(self._stored.compared(new, self._overrides, matches, file))
        standing = [(both, verdict) for both, verdict in found if not both.old.header.withdrawn]
        for both, verdict in standing:
            if verdict in _SAME and (self._is_earlier_stage(both) or both.is_a_copy()):
                return [both]
        olds = _apart([both for both, verdict in standing if verdict is Relation.VERSION])
        for both, verdict in standing:
            if verdict is Relation.UNCLEAR:
                raise versions.unclear(both)
            if verdict is Relation.ALIKE and not olds:
                event = both.old.header.event
                self._notes.append(
                    warning("{}: It resembles event {}, and both are rated", new.name, event)
                )
        return olds or _apart(
            [
                both
                for both, verdict in found
                if verdict is Relation.VERSION
                or (verdict is Relation.UNCLEAR and both.old.tournament.source == new.source)
            ]
        )

    def _is_earlier_stage(self, both: ReportComparison) -> bool:
        """Among several files, one that holds only part of an event leaves the event as it is."""
        old = both.old.tournament
        fewer = len(both.new.played) < len(old.played) and old.source != both.new.source
        return len(self._files) > 1 and fewer and both.only_repeats()

    def _kept(self, olds: Sequence[ReportComparison], alone: bool) -> ReportHeader | None:
        """The stored report, if the new one is to leave it as it is."""
        for both in olds:
            header = both.old.header
            if self._is_earlier_stage(both):
                return header
            if (
                header.event in self._seen
                and header.id not in self._replaced
                and not both.keeps_results()
            ):
                raise versions.contradiction(both)
        if len(olds) != 1 or olds[0].old.header.id in self._replaced:
            return None
        both, header = olds[0], olds[0].old.header
        overrides = inheriting(both.new, self._overrides, header)[1]
        unchanged = overrides == header.overrides and not both.changes()
        return header if unchanged and not (header.withdrawn and alone) else None

    def _save(
        self,
        tournament: Tournament,
        matches: Mapping[Player, Match],
        olds: Sequence[ReportComparison],
        inherit: bool,
    ) -> None:
        store, overrides = self._store, self._overrides
        previous = next((each for each in olds if each.old.header.id not in self._replaced), None)
        outcome, changes = Outcome.ADDED, []
        if previous:
            was = previous.old.header
            if inherit:
                tournament, overrides = inheriting(tournament, overrides, was)
            outcome = Outcome.RESTORED if was.withdrawn or not inherit else Outcome.REPLACED
            changes = [*previous.changes(), *_other_changes(previous, overrides, olds)]

        earlier = [part for each in olds for part in each.old.parts]
        split = list_assignment.split(store, tournament, overrides, earlier)
        renamed = list(self._register.renamed(matches))
        numbers = register_players.resolve(store, self._register, matches, olds)
        register_players.require_apart(store, tournament, numbers)
        for each in olds:
            self._withdraw(each)
        event = previous.old.header.event if previous else next(self._events)
        report = StoredReport(
            reports.save(store, event, tournament, overrides, numbers), tournament, numbers, split
        )
        reports.save_games(store, report.header.id, tournament.players, split)
        reports.touch_changes(store, [each.old for each in olds], report)

        rated = list_assignment.rated_as(tournament, overrides, store.rules)
        people = {player: store.person(number) for player, number in numbers.items()}
        self._added[report.header.id] = import_warnings.AddedReport(
            event=rated,
            overrides=overrides,
            parts=report.parts,
            numbers=people,
            matches=matches,
            renamed=renamed,
        )
        self._this_file.append((report, olds))
        self._seen.add(event)
        described = catalogue.described(store, report.header)
        self._receipts.append(Receipt(outcome, described, tuple(changes)))

    def _withdraw(self, both: ReportComparison) -> None:
        self._replaced[both.old.header.id] = both
        self._added.pop(both.old.header.id, None)
        reports.withdraw(self._store, both.old.header.id)

    def _vanished(self) -> None:
        """Events that an edited file used to hold. One goes if its games have moved to another."""
        store, entries = self._store, {header.entry for header in self._edited}
        gained: Counter[object] = Counter()
        for report, olds in self._this_file:
            gained.update(report.results(store))
            for both in olds:
                gained.subtract(both.old.results(store))
        for header in self._stored.others_from(self._edited[0].tournament.source):
            days = (
                list_assignment.overlap(header.tournament, r.tournament) for r, _ in self._this_file
            )
            absent = header.event not in self._seen and header.id not in self._replaced
            if not (absent and (header.entry in entries or any(days))):
                continue
            gone = reports.load(store, header)
            if (games := gone.results(store)) and games <= +gained:
                gained.subtract(games)
                reports.withdraw(store, header.id)
                reports.touch_changes(store, [gone], None)
                self._stored.take(header)
                event = catalogue.described(store, header._replace(withdrawn=True))
                self._receipts.append(Receipt(Outcome.REMOVED, event, ("its games have moved",)))
            elif header.entry in entries:
                self._notes.append(
                    warning(
                        "{} no longer holds event {}, which is still rated. To take it out, use {}",
                        header.tournament.source,
                        header.event,
                        Command("Book.remove", (str(header.event),)),
                    )
                )

    def _finish_file(self) -> None:
        """Let later files see what this one did."""
        if self._edited:
            self._vanished()
        for report, _ in self._this_file:
            self._stored.put(report.header, set(map(self._store.person, report.numbers.values())))
        for each in self._replaced.values():
            self._stored.take(each.old.header)
            register_players.forget_absent(self._store, self._register, each.old.numbers.values())
            # Or each round of an event would store all those before it again.
            if each.old.header.event in self._seen and each.only_grew():
                reports.delete(self._store, each.old.header.id)
        self._replaced.clear()
        self._this_file.clear()
        self._edited.clear()

    def _finished(self, action: str, reason: str | None) -> Added:
        store = self._store
        if changed := [each for each in self._receipts if each.is_change]:
            store.log(action, "\n".join(map(str, changed)), reason)
            create.settle_opening(store)
        return Added(
            receipts=tuple(self._receipts),
            new_players=tuple(
                store.column("SELECT name FROM player WHERE number >= ?", self._first_player)
            ),
            doubts=possible_duplicates.open_doubts(store, self._first_player),
            notes=(*self._notes, *import_warnings.notes(store, list(self._added.values()))),
            corrects=store.stale_from,
        )


def _apart(versions: Sequence[ReportComparison]) -> list[ReportComparison]:
    """A game of the new report stands for one old game only. The closest event has first claim."""
    kept, claimed = [], set[int]()
    for both in sorted(
        versions, key=lambda b: (b.old.tournament.source != b.new.source, -b.identical)
    ):
        games = {id(new) for _, new in both.shared}
        if claimed.isdisjoint(games):
            kept.append(both)
            claimed |= games
    return kept


def _other_changes(
    previous: ReportComparison, overrides: EventOverrides, olds: Sequence[ReportComparison]
) -> Iterator[str]:
    for field, now, was in zip(
        EventOverrides._fields, overrides, previous.old.header.overrides, strict=True
    ):
        if now != was:
            yield f"{field.replace('_', ' ')} given as {now}"
    for each in olds:
        if each is not previous:
            yield f"it takes in event {each.old.header.event}"
