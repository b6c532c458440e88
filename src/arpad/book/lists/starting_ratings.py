"""Each player's rating and K in an event, from the book's list in force on its first day."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from arpad.book.lists.stored import Lists
from arpad.book.storage import reports
from arpad.book.storage.store import among
from arpad.fide import k_factor
from arpad.fide.k_factor import KFactor
from arpad.fide.lists import reaches_floor, stand_in
from arpad.model import Month, Player
from arpad.rating.cards import UNRATED, Basis, StartingRating
from arpad.rating.next_list import standing_in
from arpad.rating.rated_event import RatedEvent
from arpad.rating.standing import ListRules, Standing


class StartingRatings:
    """The starting ratings for one list. Ask for its events in the order of their first days."""

    def __init__(self, lists: Lists, rules: ListRules, players: Collection[int]) -> None:
        self._lists, self._store, self._rules = lists, lists.store, rules
        self.before = lists.standings(rules.kind, rules.month_before, players)
        """Everyone's standing on the list before."""
        self.born: dict[int, int] = {}
        """The birth years that the opening list or the officer gave."""
        self._guests: set[int] = set()
        self._entered: dict[int, StartingRating] = {}
        for number, born, vouched in self._store.db.execute(
            """SELECT number, CASE WHEN born_given THEN born END, vouched FROM player
            WHERE number IN (SELECT value FROM json_each(?))""",
            [among(players)],
        ):
            if born:
                self.born[number] = born
            if not vouched:
                self._guests.add(number)
        self._guests -= {self._store.person(each) for each in self._vouched_aliases()}

    def _vouched_aliases(self) -> list[int]:
        return self._store.column("SELECT number FROM player WHERE merged_into NOTNULL AND vouched")

    def in_event(
        self, event: RatedEvent, players: Collection[int], sources: Sequence[int]
    ) -> dict[int, StartingRating]:
        """Each player's starting rating. `sources` are the event's reports."""
        began = Month.of(event.start)
        month = max(began, self._store.opening)
        basis = Basis.LIST if month == began else Basis.OPENING
        listed = (
            self.before
            if month == self._rules.month_before
            else self._lists.standings(self._rules.kind, month, players)
        )
        starts = {
            number: StartingRating(basis, found.rating, k)
            for number in players
            if (found := listed.get(number)) and (k := self._rules.playing_k(found, month))
        }
        newcomer = KFactor(event.edition.k.newcomer, "")
        if other_type := stand_in(self._rules.kind):
            others = [number for number in players if number not in starts]
            its_rules = replace(self._rules, kind=other_type)
            for number, found in self._lists.standings(other_type, month, others).items():
                if k := its_rules.playing_k(found, month):
                    standard = Player("", found.rating, born=found.born)
                    starts[number] = standing_in(standard, k, event.edition)
        rules = self._rules.for_games.at(began)
        guests = {n for n in players if n not in starts and n not in listed and n in self._guests}
        if guests and rules.report_ratings:
            starts |= self._from_reports(event, guests, sources)
        rest = (
            StartingRating(Basis.START, rules.starting_rating, newcomer)
            if rules.starting_rating
            else UNRATED
        )
        return {number: starts.get(number, rest) for number in players}

    def _from_reports(
        self, event: RatedEvent, guests: set[int], sources: Sequence[int]
    ) -> dict[int, StartingRating]:
        """Players whom the book did not know on the first day bring their rating with them."""
        starts = {}
        for report in sources:
            shown = zip(
                reports.player_numbers(self._store, report),
                reports.reported(self._store, report),
                strict=True,
            )
            for number, player in shown:
                if number in guests and (start := self._guest(event, number, player)):
                    starts[number] = self._entered[number] = start
        return starts

    def _guest(self, event: RatedEvent, number: int, player: Player) -> StartingRating | None:
        before: Standing | None = self.before.get(number)
        if before and not before.entered_at:
            return None
        if event.site or not reaches_floor(player.rating, event.edition):
            if not before:
                return self._entered.get(number)
            player = replace(player, rating=before.entered_at)
        given = self._rules.for_games.at(Month.of(event.start)).supplied(player.k, event.edition)
        player = replace(player, k=given, born=self.born.get(number, player.born))
        k = k_factor.starting(player, event.start.year, event.edition)
        return StartingRating(Basis.REPORT, player.rating, k, player)
