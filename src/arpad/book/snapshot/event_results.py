"""One event of the book: its games, and what they did for each player."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arpad.book.lists import period, stored_cards
from arpad.book.lists.period import ScheduledPart
from arpad.book.lists.stored import Lists
from arpad.book.storage import catalogue, players, reports
from arpad.book.storage.catalogue import BookEvent
from arpad.book.storage.players import Member
from arpad.book.storage.reports import ReportHeader
from arpad.events.cross_table import CrossTable, cross_table
from arpad.fide.working import Calculation
from arpad.model import Game, Month, Player
from arpad.rating import next_list
from arpad.rating.cards import Basis
from arpad.rating.standing import ListRules


class PlayerLine(NamedTuple):
    player: Member
    calculation: Calculation
    """This event's share of the player's period, which is rounded only as a whole."""
    rating_assumed: bool

    @property
    def k_assumed(self) -> bool:
        return self.calculation.k_assumed


@dataclass(frozen=True)
class Section:
    """The games that go on one list. Only a long event has several."""

    month: Month | None
    """None for games that the opening list is taken to include."""
    games: tuple[Game, ...] = field(repr=False)
    """A player's `number` is the book's."""
    lines: tuple[PlayerLine, ...] = field(repr=False)
    rated_with: tuple[int, ...]
    """The events that hold other rounds of this one, and whose games are in the lines too."""


@dataclass(frozen=True)
class EventResults:
    event: BookEvent
    time_control: str | None
    sections: tuple[Section, ...]

    @property
    def cross_table(self) -> CrossTable:
        return cross_table([game for section in self.sections for game in section.games])


def results(lists: Lists, header: ReportHeader, hidden: Container[int] = ()) -> EventResults:
    """The `hidden` players get no line of figures."""
    store, control = lists.store, header.tournament.time_control
    members = players.members(store, reports.player_numbers(store, header.id))
    by_position = {position: Player(m.name, number=m.number) for position, m in enumerate(members)}
    sections = []
    for part in reports.parts(store, header.id):
        games = sorted(reports.games(store, part.id, by_position), key=lambda game: game.round or 0)
        playing = {side.number for game in games for side in (game.white, game.black) if side}
        present = list(dict.fromkeys(each for each in members if each.number in playing))
        present = [each for each in present if each.number not in hidden]
        group = period.rated_together(store, header, part, part.month) if part.month else []
        lines = _lines(lists, group[0], part.month, present) if part.month else ()
        others = tuple(each.header.event for each in group if each.part != part)
        sections.append(Section(part.month, tuple(games), tuple(sorted(lines, key=_order)), others))
    described = catalogue.described(store, header)
    return EventResults(described, control.text if control else None, tuple(sections))


def _lines(
    lists: Lists, first: ScheduledPart, month: Month, members: Sequence[Member]
) -> Iterator[PlayerLine]:
    rules = ListRules(lists.store.rules, first.part.type, month)
    for member in members:
        rows = [row for row in lists.rows(rules.kind, member.number) if row.standing.month <= month]
        _, pool = stored_cards.cards_behind(rows, len(rows) - 1, rules)
        before = rows[-2].standing if len(rows) > 1 else None
        whole = next_list.calculate([each.card for each in pool], before, rules)
        for stored, working in zip(pool, whole.events, strict=True):
            if (stored.event, stored.card.start) == (first.header.event, first.part.first_day):
                share = Calculation(working.card.rating, (working,), whole.edition)
                yield PlayerLine(member, share, stored.basis in (Basis.REPORT, Basis.OPENING))


def _order(line: PlayerLine) -> tuple[int, str]:
    return -(line.calculation.rating or 0), line.player.name
