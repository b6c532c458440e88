"""Whether a report is a new version of an event that the book holds."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum, auto

from arpad import names
from arpad.book.facts import placing, reports
from arpad.book.facts.reports import LATEST, Heading, Report, Terms
from arpad.book.facts.store import Store, among
from arpad.book.intake.comparison import Comparison
from arpad.book.intake.matching import Match
from arpad.model import InputError, Place, Player, Tournament
from arpad.period import events
from arpad.period.overlap import PROOF
from arpad.values import count, quote

# This many equal games, of this many players, are no coincidence.
_SURE_GAMES, _SURE_PLAYERS = 6, 4


class Verdict(Enum):
    OTHER = auto()
    ALIKE = auto()
    """Another event, but worth a word."""
    UNCLEAR = auto()
    VERSION = auto()


class Shelf:
    """The latest version of each event, removed or not, that a batch of reports may repeat."""

    def __init__(self, store: Store, batch: Sequence[Tournament]) -> None:
        self._store = store
        self._held: dict[int, tuple[Heading, int]] = {}
        self._by_player: dict[int, list[int]] = defaultdict(list)
        self._loaded: dict[int, Report] = {}
        starts, ends = zip(*map(placing.days, batch), strict=True)
        near = """(first_day <= ?1 AND ?2 <= last_day
            OR name IN (SELECT value FROM json_each(?3))
            OR source IN (SELECT value FROM json_each(?4)))"""
        named, sources = among({t.name for t in batch}), among({t.source for t in batch})
        parameters = str(max(ends)), str(min(starts)), named, sources
        for heading in reports.headings(store, f"{near} AND {LATEST}", *parameters):
            self.put(heading, set(reports.seats(store, heading.id)))

    def put(self, heading: Heading, players: Collection[int]) -> None:
        self._held[heading.id] = heading, len(players)
        for number in players:
            self._by_player[number].append(heading.id)

    def take(self, heading: Heading) -> None:
        self._held.pop(heading.id, None)

    def compared(
        self,
        new: Tournament,
        terms: Terms,
        matches: Mapping[Player, Match],
        file: Sequence[Tournament],
    ) -> Iterator[tuple[Comparison, Verdict]]:
        """The events that `new`, which is one of the events in `file`, resembles."""
        store = self._store
        numbers = {store.person(n) for match in matches.values() for n in match.candidates}
        shared = Counter(report for number in numbers for report in self._by_player.get(number, ()))
        for report in sorted(shared.keys() & self._held.keys()):
            heading, size = self._held[report]
            if not _may_repeat(heading.tournament, new, shared[report], size):
                continue
            if report not in self._loaded:
                self._loaded[report] = reports.load(store, heading)
            both = Comparison(self._loaded[report], new, matches)
            kind = both.old.parts[0].type
            typed = terms.type or (not heading.terms.type and events.stated_type(new)[0])
            if not typed or placing.rated_as(new, terms, store.rules).type is kind:
                yield both, _verdict(both)
            elif not any(
                t.name == new.name and placing.rated_as(t, terms, store.rules).type is kind
                for t in file
            ):
                yield both, _of_another_type(both)

    def others_from(self, source: str) -> list[Heading]:
        found = (heading for heading, _ in self._held.values() if not heading.withdrawn)
        return [heading for heading in found if heading.tournament.source == source]


def _one_name(one: Tournament, other: Tournament) -> bool:
    return one.unnamed or other.unnamed or names.words(one.name) == names.words(other.name)


def _may_repeat(old: Tournament, new: Tournament, common: int, size: int) -> bool:
    """A quick test on the number of players in common, of the old event's `size`."""
    if not placing.overlap(old, new):
        return common == size and old.name == new.name
    if not _one_name(old, new):
        return 2 * common >= size
    return common >= 2 or size <= 2 or old.source == new.source


def _verdict(both: Comparison) -> Verdict:
    old, new = both.old.tournament, both.new
    if not placing.overlap(old, new):
        return _of_a_copy(both, sure=_is_sizeable(both))
    if not _one_name(old, new):
        sure = old.source == new.source or (len(both.games[0]) >= 4 and len(old.players) > 2)
        return _of_a_copy(both, sure)
    total, new_total = map(len, both.games)
    shared, clashing = 2 * len(both.shared) >= total, 2 * both.clashes >= total
    if old.source == new.source:
        if shared or clashing:
            return Verdict.VERSION
    elif shared:
        # Another file that leaves out whole rounds, days or sections may be only part of the event.
        partial = both.beyond > 1 or (both.beyond and new_total > len(both.shared))
        return Verdict.UNCLEAR if partial or (total and both.are_returns()) else Verdict.VERSION
    return Verdict.UNCLEAR if both.shared or clashing else Verdict.OTHER


def _is_sizeable(both: Comparison) -> bool:
    return len(both.games[0]) >= _SURE_GAMES and len(both.old.tournament.players) >= _SURE_PLAYERS


def _of_a_copy(both: Comparison, sure: bool) -> Verdict:
    """For a report under another name, date or type, which only its results can give away."""
    total, new_total = map(len, both.games)
    if 0 < total == both.identical and (total == new_total or _is_sizeable(both)):
        return Verdict.VERSION if sure else Verdict.ALIKE
    nearly = both.identical >= PROOF and 5 * both.identical >= 4 * min(total, new_total)
    return Verdict.UNCLEAR if nearly else Verdict.OTHER


def _of_another_type(both: Comparison) -> Verdict:
    old, new = both.old.tournament, both.new
    if not (placing.overlap(old, new) and _one_name(old, new)):
        return Verdict.OTHER
    verdict = _of_a_copy(both, sure=old.source == new.source or _is_sizeable(both))
    edited = old.source == new.source and 2 * both.identical >= len(both.games[0]) > 1
    return Verdict.UNCLEAR if edited and verdict is Verdict.OTHER else verdict


def unclear(both: Comparison) -> InputError:
    event, old = both.old.heading.event, both.old.tournament
    return InputError(
        f"{quote(both.new.name)} overlaps event {event}, {quote(old.name)} of {old.start}: of that "
        f"event's {count(len(both.games[0]), 'pairing')} it repeats {len(both.shared)}",
        f"If it is that event's whole report, add it alone with --replaces {event}. If its games "
        "are other games, add it with --new",
        Place(both.new.source),
    )


def contradiction(both: Comparison) -> InputError:
    return InputError(
        f"it and {both.old.tournament.source} are two versions of {quote(both.new.name)}",
        "Add only the right one or, if they are two events, add them with --new",
        Place(both.new.source),
    )
