"""One rating period: its events, made into players' cards by the code that `rate` uses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arpad.book.lists.starting_ratings import StartingRatings
from arpad.book.rules import set_rules
from arpad.book.storage import list_assignment, reports
from arpad.book.storage.reports import Part, ReportHeader
from arpad.book.storage.store import Store
from arpad.events import joining, length
from arpad.fide import rule_notes
from arpad.fide.editions import cited
from arpad.fide.working import Exclusion
from arpad.model import Month, Player, RatingType, Status
from arpad.model.messages import Command, Message, warning
from arpad.model.values import about, count, some
from arpad.rating.cards import build_cards
from arpad.rating.next_list import NextList
from arpad.rating.rated_event import RatedEvent


def nobody_rated(month: Month | None = None) -> Message:
    """With `month`, the advice still holds once that list is published."""
    return warning(
        "{}. A club can start everyone at one rating: write rules with the line starting_rating = "
        "1500, and apply them with {}. Or give some players a rating with {}",
        rule_notes.NOBODY_RATED,
        set_rules(month),
        Command("Book.set"),
    )


class ScheduledPart(NamedTuple):
    """The part of a report that goes on one list."""

    header: ReportHeader
    part: Part
    players: Mapping[int, int]
    """Each player's number in the book, by their position in the report."""


@dataclass
class GameCounts:
    """What happened to the games of the lists that were computed."""

    events: Counter[tuple[Month, RatingType]] = field(default_factory=Counter)
    games: Counter[tuple[Month, RatingType]] = field(default_factory=Counter)
    left_out: dict[Exclusion, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The games played that count for one side or neither, by reason and event."""
    nobody_rated: dict[str, Month] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def scheduled_on(
    store: Store, month: Month, chosen: Callable[[ReportHeader], bool] = lambda _: True
) -> dict[RatingType, list[ScheduledPart]]:
    """The parts of reports that go on one month's lists."""
    found = defaultdict(list)
    condition = "withdrawn IS NULL AND report IN (SELECT report FROM part WHERE month = ?)"
    for header in filter(chosen, reports.headers(store, condition, month)):
        everyone = dict(enumerate(reports.player_numbers(store, header.id)))
        parts = reports.parts(store, header.id)
        for part in parts:
            if part.month == month:
                players = everyone if len(parts) == 1 else _players_of_part(store, part, everyone)
                found[part.type].append(ScheduledPart(header, part, players))
    return found


def _players_of_part(store: Store, part: Part, everyone: Mapping[int, int]) -> dict[int, int]:
    """A month's players, and enough of the others that a league's lone pairing is no match."""
    sql = "SELECT white FROM game WHERE part = ?1 UNION SELECT black FROM game WHERE part = ?1"
    return {n: everyone[n] for n in (0, 1, 2, *store.column(sql, part.id)) if n in everyone}


def _alike(scheduled: Sequence[ScheduledPart]) -> list[list[ScheduledPart]]:
    """The parts that may be rounds of one event, whatever the order of their adding."""

    def order(each: ScheduledPart) -> tuple[object, ...]:
        part, tournament = each.part, each.header.tournament
        return part.first_day, part.last_day, tournament.name, tournament.source, part.played

    groups = defaultdict(list)
    for each in sorted(scheduled, key=order):
        tournament = each.header.tournament
        # A month of a long event is rated by itself.
        days = each.part.first_day, each.part.last_day
        is_a_month = length.is_long(tournament) and days != (tournament.start, tournament.end)
        whole = None if is_a_month else joining.whole(tournament)
        groups[Month.of(each.part.first_day), whole or each.part.id].append(each)
    return list(groups.values())


def _events(
    store: Store, alike: Sequence[ScheduledPart]
) -> Iterator[tuple[RatedEvent, list[ScheduledPart]]]:
    """Each event with its parts. Its players are stand-ins, named by their numbers in the book."""
    numbers = {number for each in alike for number in each.players.values()}
    stand_ins = {number: Player(str(number), number=number) for number in numbers}
    tournaments = []
    for header, part, positions in alike:
        by_position = {position: stand_ins[number] for position, number in positions.items()}
        games = tuple(reports.games(store, part.id, by_position))
        players = tuple(dict.fromkeys(by_position.values()))
        whole = replace(header.tournament, start=part.first_day, end=part.last_day)
        tournaments.append(replace(whole, players=players, games=games))
    scheduled = {id(tournament): each for tournament, each in zip(tournaments, alike, strict=True)}
    for group in joining.grouped(tournaments):
        tournament, parts = group[0], [scheduled[id(each)] for each in group]
        if len(group) > 1:
            players = tuple(dict.fromkeys(player for each in group for player in each.players))
            games = tuple(game for each in group for game in each.games)
            tournament = replace(tournament, players=players, games=games)
        kind, rules = parts[0].part.type, store.rules.on_list(parts[0].part.month)
        event = list_assignment.rated_as(tournament, parts[0].header.overrides, rules)
        yield replace(event, type=kind, edition=rules.edition(kind, event.start)), parts


def rated_together(
    store: Store, header: ReportHeader, part: Part, month: Month
) -> list[ScheduledPart]:
    """The parts that are one event with this one. Their cards are stored under the first."""
    whole = joining.whole(header.tournament)

    def may_belong(other: ReportHeader) -> bool:
        return other.id == header.id or bool(whole and whole == joining.whole(other.tournament))

    scheduled = scheduled_on(store, month, may_belong)[part.type]
    groups = (parts for alike in _alike(scheduled) for _, parts in _events(store, alike))
    return next(parts for parts in groups if any(each.part == part for each in parts))


def enter_events(
    store: Store,
    coming: NextList[int],
    scheduled: Sequence[ScheduledPart],
    starting: StartingRatings,
    counts: GameCounts,
) -> None:
    month = coming.rules.month
    groups = store.progress(_alike(scheduled), f"Judging games for {month}", "events")
    for event, parts in (each for alike in groups for each in _events(store, alike)):
        players = {player.number or 0: player for player in event.tournament.players}
        starts = starting.in_event(event, players, [each.header.id for each in parts])
        built = build_cards(event, {players[number]: start for number, start in starts.items()})
        for (number, start), card in zip(starts.items(), built.cards.values(), strict=True):
            if card.encounters:
                coming.enter(number, parts[0].header.event, start, card)

        played = sum(each.part.played for each in parts)
        counts.events[month, event.type] += 1
        counts.games[month, event.type] += played
        for name, game, why in built.left_out:
            if game.status not in (Status.BYE, Status.FORFEIT):
                counts.left_out[why][name] += 1
        if played and not any(start.rating for start in starts.values()):
            counts.nobody_rated.setdefault(event.name, month)
        for note in built.notes:
            counts.notes[note].append(event.name)


def notes(counts: GameCounts) -> Iterator[str]:
    if counts.nobody_rated:
        yield about(counts.nobody_rated, nobody_rated(min(counts.nobody_rated.values())))
    for why, events in counts.left_out.items():
        games = f"{count(events.total(), 'game')} {'was' if events.total() == 1 else 'were'}"
        yield Message(
            "{} left out of {}: {}{}", games, some(events, 3), why.reason, cited(why.article)
        )
    for note, names in counts.notes.items():
        yield about(names, note)
