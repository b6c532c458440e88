"""Evidence that two names are two people: they met, or played in the same round."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property
from itertools import combinations

from arpad.book.storage import reports
from arpad.book.storage.reports import ReportHeader
from arpad.book.storage.store import Store, among
from arpad.events.spellings import boards_in
from arpad.identity.people import Board, play_at_once
from arpad.model import Player, Tournament


class Meetings:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament

    @cached_property
    def _boards(self) -> dict[Player, list[Board[Player]]]:
        boards = defaultdict(list)
        for player, board in boards_in(self._tournament):
            boards[player].append(board)
        return boards

    def are_several(self, entries: Collection[Player]) -> bool:
        """A report with a line for each player has no room for a second spelling."""
        if len(entries) < 2 or not self._tournament.by_game:
            return len(entries) > 1
        pairs = combinations((self._boards[player] for player in entries), 2)
        return any(play_at_once(*pair) for pair in pairs)


class CoAppearances:
    """The book's events, each read once however many players are asked about."""

    def __init__(self, store: Store) -> None:
        self._store, self._read = store, cache(self._load)

    def _load(self, header: ReportHeader) -> tuple[Meetings, dict[int, list[Player]]]:
        report, entries = reports.load(self._store, header), defaultdict(list)
        for player, number in report.numbers.items():
            entries[self._store.person(number)].append(player)
        return Meetings(report.tournament), entries

    def against(self, one: int, other: int) -> str | None:
        """The name of an event that shows these to be two people."""
        theirs = "SELECT report FROM entrant WHERE player IN (SELECT value FROM json_each(?))"
        both = f"withdrawn IS NULL AND report IN ({theirs} INTERSECT {theirs})"
        aliases = (among(self._store.aliases(number)) for number in (one, other))
        for header in reports.headers(self._store, both, *aliases):
            meetings, entries = self._read(header)
            if meetings.are_several(entries[one] + entries[other]):
                return header.tournament.name
        return None
