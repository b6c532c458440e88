"""Deciding what each added report is: a new event, or a version of one that the book holds.

A report with an event's games changes nothing, and one that only adds to them extends the event.
Any other report that may be of a stored event needs the officer's consent. A report takes over the
games that it shares with an event that was entered by hand, and leaves that event's other games.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.book.importing.comparison import ReportComparison
from arpad.book.importing.consent import Answer, Conflict, Consent, ConsentError
from arpad.book.importing.import_results import Added, Outcome, Receipt
from arpad.book.importing.preparing import inheriting, prepared, require_fast_classic
from arpad.book.importing.report_writer import ReportWriter
from arpad.book.storage import catalogue, list_assignment
from arpad.book.storage.reports import EventOverrides, ReportHeader, StoredReport
from arpad.book.storage.store import Store
from arpad.model import Game, InputError, Tournament
from arpad.model.messages import Message
from arpad.model.values import count


class _Report(NamedTuple):
    position: int
    tournament: Tournament
    file: Sequence[Tournament]
    """All the events of its file, which are never versions of each other."""


def add(
    store: Store,
    files: Sequence[Sequence[Tournament]],
    overrides: EventOverrides,
    consent: Consent,
    reason: str | None,
) -> Added:
    ready = [[prepared(tournament) for tournament in file] for file in files]
    work = [(tournament, file) for file in ready for tournament in file]
    for tournament, _ in work if overrides.fast_classic else ():
        require_fast_classic(tournament)
    batch = _Batch(store, [_Report(n, *each) for n, each in enumerate(work)], overrides, consent)
    return batch.add(reason)


class _Batch:
    def __init__(
        self, store: Store, work: Sequence[_Report], overrides: EventOverrides, consent: Consent
    ) -> None:
        self._store, self._work, self._overrides, self._consent = store, work, overrides, consent
        self._alone = len(work) == 1
        self._writer = ReportWriter(store, [each.tournament for each in work], overrides)
        self._receipts: dict[int, Receipt] = {}
        self._file_of: dict[int, Sequence[Tournament]] = {}  # For each event met so far.
        self._unanswered: list[Conflict] = []

    def add(self, reason: str | None) -> Added:
        # Questions wait for the other reports, among which may be a later stage of the same event.
        for report in self._store.progress(self._work, "Adding", "events"):
            self._settle(report, may_ask=False)
        waiting = [report for report in self._work if report.position not in self._receipts]
        for report in sorted(waiting, key=lambda each: -len(each.tournament.games)):
            self._settle(report, may_ask=True)
        if self._unanswered:
            raise ConsentError.of(self._unanswered)
        for header in self._consent.replaces:
            if header.event not in self._file_of:
                cause = f"none of these reports resembles event {header.event}"
                raise InputError(cause, Message("Give {replaces} with that event's report alone"))
        receipts = [receipt for _, receipt in sorted(self._receipts.items())]
        return self._writer.finish("add", receipts, reason)

    def _settle(self, report: _Report, may_ask: bool) -> None:
        """Give the report its receipt, unless a question about it is still open."""
        new, stored = report.tournament, self._writer.stored
        matches, candidates = self._writer.matched(new)
        found = [b for b in stored.like(new, candidates) if not self._is_anothers(b, report)]
        by_hand = [b for b in found if b.old.header.by_hand and not b.old.header.withdrawn]
        found = [both for both in found if not both.old.header.by_hand]
        for both in found:
            if self._has_its_report(both.old.header) and both.is_an_earlier_stage():
                self._leave(report, both.old.header)
                return
        named = [h for h in self._consent.replaces if self._alone and not h.by_hand]
        olds = self._replaced(found, [stored.compared(h, new, candidates) for h in named], may_ask)
        if olds is None or (taken := self._taken_over(by_hand, olds, may_ask)) is None:
            return
        if len(olds) == 1 and self._changes_nothing(olds[0], named=bool(named)):
            self._leave(report, olds[0].old.header)
            return
        receipt = self._writer.save(new, matches, olds)
        for event in (receipt.event.number, *(both.old.header.event for both in olds)):
            self._file_of[event] = report.file
        for old, games in taken:
            self._writer.take_out(old, games)
            self._file_of[old.header.event] = ()
        if number := sum(len(games) for _, games in taken):
            change = f"it takes the place of {count(number, 'game')} that had been entered by hand"
            receipt = receipt._replace(changes=(*receipt.changes, change))
        self._receipts[report.position] = receipt

    def _taken_over(
        self, by_hand: Sequence[ReportComparison], olds: Sequence[ReportComparison], may_ask: bool
    ) -> list[tuple[StoredReport, list[Game]]] | None:
        """The hand-entered games that a report holds, by event, or None for want of an answer."""
        claimed, taken = frozenset[int]().union(*(both.shared for both in olds)), []
        for each in by_hand:
            both = replace(each, claimed=claimed)
            pairs, altered = both.games.pairs, list(both.altered_games())
            if altered:
                if not may_ask:
                    return None
                conflict = self._conflict(both)._replace(changes=tuple(d.text for d in altered))
                if (answer := self._consent.answer(conflict)) is None:
                    self._unanswered.append(conflict)
                    return None
                pairs = pairs if answer is Answer.REPLACES else both.equal_pairs
            claimed |= {id(game) for _, game in pairs}
            taken += [(both.old, [was for was, _ in pairs])] if pairs else []
        return taken

    def _replaced(
        self, found: Sequence[ReportComparison], named: Sequence[ReportComparison], may_ask: bool
    ) -> list[ReportComparison] | None:
        """The events whose place a report takes, or None for want of an answer."""
        olds, answers = list(named), {}
        standing = [both for both in found if not both.old.header.withdrawn]
        for both in named:
            standing = _remaining(standing, both)
        while standing:
            both = min(standing, key=_distance)
            if both.needs_consent:
                if not may_ask:
                    return None
                conflict = self._conflict(both)
                answers[conflict] = self._consent.answer(conflict)
                if answers[conflict] is Answer.NEW:  # Nor is it of a less likely event, then.
                    break
            olds.append(both)
            standing = _remaining(standing, both)
        if unanswered := [conflict for conflict, answer in answers.items() if answer is None]:
            self._unanswered += unanswered
            return None
        if self._consent.new and self._alone and not answers:
            if named:
                cause = "a report is either new or a replacement"
                raise InputError(cause, Message("Give {new} or {replaces}, but not both"))
            return []
        if olds or answers:
            return olds
        removed = [both for both in found if both.has_its_name_and_days()]
        return sorted(removed, key=_distance)[:1]

    def _has_its_report(self, header: ReportHeader) -> bool:
        """Whether this command has brought an event's report, which is to stay."""
        return header.event in self._file_of and not (
            header.withdrawn or header in self._consent.replaces
        )

    def _is_anothers(self, both: ReportComparison, report: _Report) -> bool:
        """Whether another event of the report's file is that event, or has its name and clock."""
        old = both.old.tournament

        def is_it(one: Tournament) -> bool:
            alike = (one.name, one.time_control) == (old.name, old.time_control)
            return alike and list_assignment.overlap(one, old)

        return self._file_of.get(both.old.header.event) is report.file or (
            not is_it(report.tournament) and any(map(is_it, report.file))
        )

    def _changes_nothing(self, both: ReportComparison, named: bool) -> bool:
        """A removed event stays out when a whole folder is added again."""
        header = both.old.header
        return not (
            both.differences
            or (named and both.omissions)
            or inheriting(both.new, self._overrides, header)[1] != header.overrides
            or (header.withdrawn and self._alone)
        )

    def _leave(self, report: _Report, header: ReportHeader) -> None:
        outcome = Outcome.REMOVED if header.withdrawn else Outcome.UNCHANGED
        self._receipts[report.position] = Receipt(outcome, catalogue.described(self._store, header))
        self._file_of.setdefault(header.event, report.file)

    def _conflict(self, both: ReportComparison) -> Conflict:
        header = both.old.header
        differences = sorted(both.differences, key=lambda each: not each.needs_consent)
        return Conflict(
            name=both.new.name,
            source=both.new.source,
            event=catalogue.described(self._store, header),
            resemblance=both.resemblance(),
            changes=tuple(each.text for each in differences),
            event_is_new=header.entry == self._store.next_entry,
        )


def _remaining(
    found: Sequence[ReportComparison], taken: ReportComparison
) -> list[ReportComparison]:
    """The other events that a report still resembles without the games of the one `taken`."""
    left = []
    for both in found:
        if both.shared and both.shared.isdisjoint(taken.shared):
            left.append(both)
        elif both.old.header.id != taken.old.header.id:
            rest = replace(both, claimed=both.claimed | taken.claimed | taken.shared)
            left += [rest] if rest.may_be_one_event() else []
    return left


def _distance(both: ReportComparison) -> tuple[object, ...]:
    """The likeliest event comes first. Of equals, it is the one from that file, or the latest."""
    likeness = bool(both.differences), -len(both.equal_pairs), both.needs_consent
    return *likeness, both.old.tournament.source != both.new.source, -both.old.header.event
