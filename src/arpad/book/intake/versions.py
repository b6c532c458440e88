"""Whether a report is a new version of an event that the book holds."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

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

# A namesake event that repeats every game, of at least this many players and games, is the same
# event with a corrected date.
_REDATED_PLAYERS, _REDATED_GAMES = 4, 6


class Shelf:
    """The latest version of each event, removed or not, that a batch of reports may repeat."""

    def __init__(self, store: Store, batch: Sequence[Tournament]) -> None:
        self._store = store
        self._held: dict[int, tuple[Heading, int]] = {}
        self._by_player: dict[int, list[int]] = defaultdict(list)
        self._loaded: dict[int, Report] = {}
        starts, ends = zip(*map(placing.days, batch), strict=True)
        near = "(first_day <= ? AND ? <= last_day OR name IN (SELECT value FROM json_each(?)))"
        named = among({tournament.name for tournament in batch if not tournament.unnamed})
        parameters = str(max(ends)), str(min(starts)), named
        for heading in reports.headings(store, f"{near} AND {LATEST}", *parameters):
            self.put(heading, reports.seats(store, heading.id))

    def put(self, heading: Heading, players: Sequence[int]) -> None:
        self._held[heading.id] = heading, len(players)
        for number in players:
            self._by_player[number].append(heading.id)

    def take(self, heading: Heading) -> None:
        self._held.pop(heading.id, None)

    def versions(
        self,
        new: Tournament,
        terms: Terms,
        matches: Mapping[Player, Match],
        file: Sequence[Tournament],
    ) -> list[Comparison]:
        """The events that `new`, which is one of the events in `file`, replaces."""
        numbers = {number for match in matches.values() for number in match.candidates}
        shared = Counter(report for number in numbers for report in self._by_player.get(number, ()))
        kind = placing.rated_as(new, terms, self._store.rules).type
        found = []
        for report in sorted(shared.keys() & self._held.keys()):
            heading, size = self._held[report]
            if _may_repeat(heading.tournament, new, shared[report], size):
                if report not in self._loaded:
                    self._loaded[report] = reports.load(self._store, heading)
                both = Comparison(self._loaded[report], new, matches)
                typed = terms.type or (not heading.terms.type and events.stated_type(new)[0])
                if _replaces(both, bool(typed) and kind is not both.old.parts[0].type, file):
                    found.append(both)
        return [both for both in found if not both.old.heading.withdrawn] or found


def _one_name(one: Tournament, other: Tournament) -> bool:
    return one.unnamed or other.unnamed or names.words(one.name) == names.words(other.name)


def _may_repeat(old: Tournament, new: Tournament, common: int, size: int) -> bool:
    """A quick test on the number of players in common, of the old event's `size`."""
    if not placing.overlap(old, new):
        return common == size >= _REDATED_PLAYERS and old.name == new.name and not new.unnamed
    if not _one_name(old, new):
        return 2 * common >= size
    return common >= 2 or size <= 2 or old.source == new.source


def _replaces(both: Comparison, other_type: bool, file: Sequence[Tournament]) -> bool:
    """An overlap that may or may not be a new version is the officer's to decide."""
    old, new = both.old.tournament, both.new
    total, new_total = map(len, both.games)
    repeated = both.identical == total
    if not placing.overlap(old, new):
        return repeated and total == new_total >= _REDATED_GAMES
    if other_type:
        return repeated and _one_name(old, new) and (total >= PROOF or old.source == new.source)
    if _one_name(old, new):
        if _half(len(both.shared), total) or _half(_spread(both, file), total):
            return True
        if old.source == new.source and _half(both.clashes, total):
            return True
        overlaps = bool(both.shared) or _half(both.clashes, total)
    elif repeated:
        return total >= PROOF
    else:
        overlaps = both.identical >= max(PROOF, 3 * min(total, new_total) // 4)
    if overlaps and not both.old.heading.withdrawn:
        event = both.old.heading.event
        raise InputError(
            f"{quote(new.name)} overlaps event {event}, {quote(old.name)}: of that event's "
            f"{count(total, 'pairing')} it repeats {len(both.shared)}",
            f"If it is that event's whole report, add it with --replaces {event}. If its games are "
            "other games, add it with --new",
            Place(new.source),
        )
    return overlaps


def _half(part: int, whole: int) -> bool:
    return 2 * part >= whole


def _spread(both: Comparison, file: Sequence[Tournament]) -> int:
    """The old games that the whole file covers. Past 30 days it is read as several events."""
    if not both.shared:
        return 0
    new = both.new
    others = [placing.days(t) for t in file if t.name == new.name and not placing.overlap(t, new)]
    days = (game.date for game in both.games[0].values() if game.date)
    return len(both.shared) + sum(any(a <= day <= b for a, b in others) for day in days)
