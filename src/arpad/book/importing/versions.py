"""Deciding whether a report is a new version of an event that the book holds."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto

from arpad.book.importing.comparison import ReportComparison
from arpad.book.importing.matching import Match
from arpad.book.storage import list_assignment, reports
from arpad.book.storage.reports import LATEST, EventOverrides, ReportHeader, StoredReport
from arpad.book.storage.store import Store, among
from arpad.events import types
from arpad.events.copies import PROOF
from arpad.identity import names
from arpad.model import InputError, Place, Player, Tournament
from arpad.model.messages import Message, Setting
from arpad.model.values import count, quote

# This many equal games, of this many players, are no coincidence.
_SURE_GAMES, _SURE_PLAYERS = 6, 4


class Relation(Enum):
    OTHER = auto()
    ALIKE = auto()
    """Another event, but worth a word."""
    UNCLEAR = auto()
    VERSION = auto()


class StoredEvents:
    """The latest version of each event, removed or not, that a batch of reports may repeat."""

    def __init__(self, store: Store, batch: Sequence[Tournament]) -> None:
        self._store = store
        self._held: dict[int, tuple[ReportHeader, int]] = {}
        self._by_player: dict[int, list[int]] = defaultdict(list)
        self._loaded: dict[int, tuple[StoredReport, set[object]]] = {}
        starts, ends = zip(*map(list_assignment.days, batch), strict=True)
        near = """(first_day <= ?1 AND ?2 <= last_day
            OR name IN (SELECT value FROM json_each(?3))
            OR source IN (SELECT value FROM json_each(?4)))"""
        named, sources = among({t.name for t in batch}), among({t.source for t in batch})
        parameters = str(max(ends)), str(min(starts)), named, sources
        for header in reports.headers(store, f"{near} AND {LATEST}", *parameters):
            self.put(header, set(reports.player_numbers(store, header.id)))

    def put(self, header: ReportHeader, players: Collection[int]) -> None:
        self._held[header.id] = header, len(players)
        for number in players:
            self._by_player[number].append(header.id)

    def take(self, header: ReportHeader) -> None:
        self._held.pop(header.id, None)

    def compared(
        self,
        new: Tournament,
        overrides: EventOverrides,
        matches: Mapping[Player, Match],
        file: Sequence[Tournament],
    ) -> Iterator[tuple[ReportComparison, Relation]]:
        """The events that `new`, which is one of the events in `file`, resembles."""
        store = self._store
        numbers = {store.person(n) for match in matches.values() for n in match.candidates}
        shared = Counter(report for number in numbers for report in self._by_player.get(number, ()))
        who = {
            player: match.number and store.person(match.number) for player, match in matches.items()
        }
        results = None
        for id in sorted(shared.keys() & self._held.keys()):
            header, size = self._held[id]
            old = header.tournament
            if not _may_repeat(old, new, shared[id], size) or _is_anothers(old, new, file):
                continue
            report, its_results = self._report(header)
            # Of years of club nights, few are worth comparing.
            if not list_assignment.overlap(old, new):
                results = results or set(reports.results(new, who))
                if 2 * len(results & its_results) < len(its_results):
                    continue
            if judged := self._judged(ReportComparison(report, new, matches), overrides, file):
                yield judged

    def _report(self, header: ReportHeader) -> tuple[StoredReport, set[object]]:
        if header.id not in self._loaded:
            report = reports.load(self._store, header)
            self._loaded[header.id] = report, set(report.results(self._store))
        return self._loaded[header.id]

    def _judged(
        self, both: ReportComparison, overrides: EventOverrides, file: Sequence[Tournament]
    ) -> tuple[ReportComparison, Relation] | None:
        new, kind = both.new, both.old.parts[0].type

        def has_that_type(tournament: Tournament) -> bool:
            return list_assignment.rated_as(tournament, overrides, self._store.rules).type is kind

        typed = overrides.type or (not both.old.header.overrides.type and types.type_of(new).type)
        if typed and not has_that_type(new):
            claimed = any(each.name == new.name and has_that_type(each) for each in file)
            return None if claimed else (both, _of_another_type(both))
        verdict, redated = _verdict(both), replace(both, by_day=False)
        if verdict is not Relation.VERSION and _is_redated(redated):
            return redated, Relation.VERSION
        return both, verdict

    def others_from(self, source: str) -> list[ReportHeader]:
        found = (header for header, _ in self._held.values() if not header.withdrawn)
        return [header for header in found if header.tournament.source == source]


def _one_name(one: Tournament, other: Tournament) -> bool:
    return one.unnamed or other.unnamed or names.words(one.name) == names.words(other.name)


def _is_anothers(old: Tournament, new: Tournament, file: Sequence[Tournament]) -> bool:
    """Whether another event of the file has the old one's name and clock, which `new` lacks."""

    def is_it(one: Tournament) -> bool:
        alike = (one.name, one.time_control) == (old.name, old.time_control)
        return alike and list_assignment.overlap(one, old)

    return not is_it(new) and any(map(is_it, file))


def _may_repeat(old: Tournament, new: Tournament, common: int, size: int) -> bool:
    """A quick test on the number of players in common, of the old event's `size`."""
    if not list_assignment.overlap(old, new):
        return common == size and old.name == new.name
    if not _one_name(old, new):
        return 2 * common >= size
    return common >= 2 or size <= 2 or old.source == new.source


def _verdict(both: ReportComparison) -> Relation:
    old, new = both.old.tournament, both.new
    if not list_assignment.overlap(old, new):
        return _of_a_copy(both, sure=_is_sizeable(both))
    if not _one_name(old, new):
        sure = old.source == new.source or (len(both.games[0]) >= 4 and len(old.players) > 2)
        return _of_a_copy(both, sure)
    total = len(both.games[0])
    shared, clashing = 2 * len(both.shared) >= total, 2 * both.clashes >= total
    if old.source == new.source:
        if shared or clashing:
            return Relation.VERSION
        return (
            Relation.UNCLEAR
            if both.shared
            else Relation.ALIKE
            if both.beyond < total
            else Relation.OTHER
        )
    if shared:
        return Relation.UNCLEAR if total and _may_be_other_games(both) else Relation.VERSION
    return Relation.UNCLEAR if both.shared or clashing else Relation.OTHER


def _may_be_other_games(both: ReportComparison) -> bool:
    """Another file that shares half an event's pairings may hold part of it, or its sequel."""
    total, new_total = map(len, both.games)
    if both.beyond > 1 or (both.beyond and not both.only_repeats()):
        return True
    traded = len(both.shared) < min(total, new_total) and 2 * both.identical < total
    return traded or both.are_returns()


def _is_redated(both: ReportComparison) -> bool:
    old, new = both.old.tournament, both.new
    total, new_total = map(len, both.games)
    edited = old.source == new.source and not old.unnamed and list_assignment.overlap(old, new)
    return (
        0 < total == new_total == both.identical
        and old.name == new.name
        and (edited or _is_sizeable(both))
    )


def _is_sizeable(both: ReportComparison) -> bool:
    return len(both.games[0]) >= _SURE_GAMES and len(both.old.tournament.players) >= _SURE_PLAYERS


def _of_a_copy(both: ReportComparison, sure: bool) -> Relation:
    """For a report under another name, date or type, which only its results can give away."""
    total, new_total = map(len, both.games)
    edited = both.old.tournament.source == both.new.source
    if 0 < total == both.identical and (
        total == new_total or _is_sizeable(both) or (sure and edited)
    ):
        return Relation.VERSION if sure else Relation.ALIKE
    enough = _SURE_GAMES - 1 if edited else PROOF
    nearly = both.identical >= enough and 5 * both.identical >= 4 * min(total, new_total)
    return Relation.UNCLEAR if nearly else Relation.OTHER


def _of_another_type(both: ReportComparison) -> Relation:
    old, new = both.old.tournament, both.new
    if not (list_assignment.overlap(old, new) and _one_name(old, new)):
        return Relation.OTHER
    verdict = _of_a_copy(both, sure=old.source == new.source or _is_sizeable(both))
    edited = old.source == new.source and 2 * both.identical >= len(both.games[0]) > 1
    return Relation.UNCLEAR if edited and verdict is Relation.OTHER else verdict


def unclear(both: ReportComparison) -> InputError:
    event, old = both.old.header.event, both.old.tournament
    return InputError(
        f"{quote(both.new.name)} repeats {len(both.shared)} of the "
        f"{count(len(both.games[0]), 'pairing')} of event {event}, "
        f"{quote(old.name)} of {old.start}",
        Message(
            "If it is the whole report of that event, add it alone with {}. If its games are other "
            "games, add it with {}",
            Setting("replaces", str(event)),
            Setting("new", True),
        ),
        Place(both.new.source),
    )


def contradiction(both: ReportComparison) -> InputError:
    return InputError(
        f"this file and {both.old.tournament.source} are two versions of {quote(both.new.name)}",
        Message(
            "Add only the right one. If they are two events, add them with {}", Setting("new", True)
        ),
        Place(both.new.source),
    )
