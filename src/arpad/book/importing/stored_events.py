"""Finding the book's events that a report may be of, without reading all the others."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product

from arpad.book.importing.comparison import Candidates, ReportComparison
from arpad.book.importing.preparing import inheriting
from arpad.book.importing.shared_games import NEAR_DAYS, are_near, names_agree, same_name
from arpad.book.storage import list_assignment, reports
from arpad.book.storage.reports import LATEST, EventOverrides, ReportHeader, StoredReport
from arpad.book.storage.store import Store, among
from arpad.identity import names
from arpad.model import Player, Tournament

Pairings = set[frozenset[int]]


class StoredEvents:
    """The latest report of each event, removed or not, with a batch's names or about its days."""

    def __init__(self, store: Store, batch: Sequence[Tournament], given: EventOverrides) -> None:
        self._store, self._given = store, given
        self._headers: dict[int, ReportHeader] = {}
        self._by_player: dict[int, list[int]] = defaultdict(list)
        self._load = cache(self._read)
        starts, ends = zip(*map(list_assignment.days, batch), strict=True)
        margin, wanted = dt.timedelta(NEAR_DAYS), {names.words(t.name) for t in batch}
        all_names = store.column("SELECT DISTINCT name FROM report")
        for header in reports.headers(
            store,
            f"""(first_day <= ? AND ? <= last_day OR name IN (SELECT value FROM json_each(?)))
            AND {LATEST}""",
            str(max(ends) + margin),
            str(min(starts) - margin),
            among(name for name in all_names if names.words(name) in wanted),
        ):
            self.put(header, reports.player_numbers(store, header.id))

    def __bool__(self) -> bool:
        return bool(self._headers)

    def put(self, header: ReportHeader, players: Iterable[int]) -> None:
        self._headers[header.id] = header
        for number in set(players):
            self._by_player[number].append(header.id)

    def take(self, header: ReportHeader) -> None:
        self._headers.pop(header.id, None)

    def like(self, new: Tournament, candidates: Candidates) -> Iterator[ReportComparison]:
        """The events that `new` may be a report of."""
        everyone = set[int]().union(*candidates.possible.values())
        common = Counter(id for number in everyone for id in self._by_player.get(number, ()))
        pairings = cache(lambda: _pairings(new, candidates.possible))
        for id in sorted(common.keys() & self._headers.keys()):
            header = self._headers[id]
            old, near = header.tournament, are_near(header.tournament, new)
            # Of years of club nights, few are worth comparing game by game.
            if not (near and names_agree(old, new)) and (
                common[id] < 2
                or not (near or same_name(old, new))
                or pairings().isdisjoint(self._load(header)[1])
            ):
                continue
            if (both := self.compared(header, new, candidates)).may_be_one_event():
                yield both

    def compared(
        self, header: ReportHeader, new: Tournament, candidates: Candidates
    ) -> ReportComparison:
        old, store = self._load(header)[0], self._store
        rules = store.rules.on_list(old.parts[-1].month)
        kind = list_assignment.rated_as(*inheriting(new, self._given, header), rules).type
        people = {player: store.person(number) for player, number in old.numbers.items()}
        action = store.value("SELECT action FROM log WHERE entry = ?", header.entry)
        edited = action == "game" and not header.by_hand
        return ReportComparison(old, new, kind, people, candidates, edited=edited)

    def _read(self, header: ReportHeader) -> tuple[StoredReport, Pairings]:
        report = reports.load(self._store, header)
        people = {player: {self._store.person(n)} for player, n in report.numbers.items()}
        return report, _pairings(report.tournament, people)


def _pairings(tournament: Tournament, people: Mapping[Player, set[int]]) -> Pairings:
    sides = (
        (people.get(g.white, ()), people.get(g.black, ())) for g in tournament.games if g.black
    )
    return {frozenset(pair) for white, black in sides for pair in product(white, black)}
