"""One list's events, dealt onto each player's cards by the code that `rate` uses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arpad.book.lists.starting_ratings import StartingRating, StartingRatings
from arpad.book.lists.stored_cards import StoredCard
from arpad.book.storage import list_assignment, reports
from arpad.book.storage.reports import Part, ReportHeader
from arpad.book.storage.store import Store
from arpad.events import joining, length
from arpad.fide.working import Exclusion
from arpad.model import Month, Player, RatingType, Status
from arpad.model.values import count, some
from arpad.rating.cards import build_cards
from arpad.rating.selection import RatedEvent

NOBODY_RATED = (
    "Nobody in it has a rating, and only games against rated players count (art. 8.3.1), so it "
    "gives nobody one. A club can start everyone at one rating: put the line starting_rating = "
    "1500 in a file, and run: arpad book rules FILE. Or give some players a rating: arpad book set"
)


class Booked(NamedTuple):
    """Part of a report, and the book's player in each of its seats."""

    heading: ReportHeader
    part: Part
    players: Mapping[int, int]


@dataclass
class GameCounts:
    """What happened to the games of the lists that were computed."""

    events: Counter[tuple[Month, RatingType]] = field(default_factory=Counter)
    games: Counter[tuple[Month, RatingType]] = field(default_factory=Counter)
    left_out: dict[Exclusion, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The games played that count for one side or neither, by reason and event."""
    nobody_rated: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def booked_on(
    store: Store, month: Month, chosen: Callable[[ReportHeader], bool] = lambda _: True
) -> dict[RatingType, list[Booked]]:
    found = defaultdict(list)
    condition = "withdrawn IS NULL AND report IN (SELECT report FROM part WHERE month = ?)"
    for heading in filter(chosen, reports.headings(store, condition, month)):
        seats, parts = (
            dict(enumerate(reports.seats(store, heading.id))),
            reports.parts(store, heading.id),
        )
        for part in parts:
            if part.month == month:
                players = seats if len(parts) == 1 else _at_the_board(store, part, seats)
                found[part.type].append(Booked(heading, part, players))
    return found


def _at_the_board(store: Store, part: Part, seats: Mapping[int, int]) -> dict[int, int]:
    """A month's players, and enough of the others that a league's lone pairing is no match."""
    sql = "SELECT white FROM game WHERE part = ?1 UNION SELECT black FROM game WHERE part = ?1"
    return {seat: seats[seat] for seat in (0, 1, 2, *store.column(sql, part.id)) if seat in seats}


def _alike(booked: Sequence[Booked]) -> list[list[Booked]]:
    """The parts that may be rounds of one event, whatever the order of their adding."""

    def order(each: Booked) -> tuple[object, ...]:
        part, tournament = each.part, each.heading.tournament
        return part.first_day, part.last_day, tournament.name, tournament.source, part.played

    groups = defaultdict(list)
    for each in sorted(booked, key=order):
        tournament = each.heading.tournament
        # A month of a long event is rated by itself.
        days = each.part.first_day, each.part.last_day
        is_a_month = length.is_long(tournament) and days != (tournament.start, tournament.end)
        whole = None if is_a_month else joining.whole(tournament)
        groups[Month.of(each.part.first_day), whole or each.part.id].append(each)
    return list(groups.values())


def _events(store: Store, alike: Sequence[Booked]) -> Iterator[tuple[RatedEvent, list[Booked]]]:
    """Each event with its parts. Its players are stand-ins, named by their numbers in the book."""
    numbers = {number for each in alike for number in each.players.values()}
    stand_ins = {number: Player(str(number), number=number) for number in numbers}
    tournaments = []
    for heading, part, seats in alike:
        seated = {seat: stand_ins[number] for seat, number in seats.items()}
        games = tuple(reports.games(store, part.id, seated))
        players = tuple(dict.fromkeys(seated.values()))
        whole = replace(heading.tournament, start=part.first_day, end=part.last_day)
        tournaments.append(replace(whole, players=players, games=games))
    booked = {id(tournament): each for tournament, each in zip(tournaments, alike, strict=True)}
    for group in joining.grouped(tournaments):
        tournament, parts = group[0], [booked[id(each)] for each in group]
        if len(group) > 1:
            players = tuple(dict.fromkeys(player for each in group for player in each.players))
            games = tuple(game for each in group for game in each.games)
            tournament = replace(tournament, players=players, games=games)
        event = list_assignment.rated_as(tournament, parts[0].heading.terms, store.rules)
        kind = parts[0].part.type
        yield replace(event, type=kind, edition=store.rules.edition(kind, event.start)), parts


def rated_together(store: Store, heading: ReportHeader, part: Part, month: Month) -> list[Booked]:
    """The parts that are one event with this one. Their cards are filed under the first."""
    whole = joining.whole(heading.tournament)

    def may_belong(other: ReportHeader) -> bool:
        return other.id == heading.id or bool(whole and whole == joining.whole(other.tournament))

    booked = booked_on(store, month, may_belong)[part.type]
    groups = (parts for alike in _alike(booked) for _, parts in _events(store, alike))
    return next(parts for parts in groups if any(each.part == part for each in parts))


def dealt_cards(
    store: Store,
    month: Month,
    booked: Sequence[Booked],
    seating: StartingRatings,
    tally: GameCounts,
) -> dict[int, list[tuple[StoredCard, StartingRating]]]:
    cards = defaultdict(list)
    groups = store.progress(_alike(booked), f"Judging games for {month}", "events")
    for event, parts in (each for alike in groups for each in _events(store, alike)):
        players = {player.number or 0: player for player in event.tournament.players}
        seats = seating.seat(event, players, [each.heading.id for each in parts])
        entrants = {players[n]: seat.entrant(players[n].name) for n, seat in seats.items()}
        dealt = build_cards(event, entrants, None)
        for number, player in players.items():
            if (card := dealt.cards[player]).encounters:
                cards[number].append(
                    (StoredCard(parts[0].heading.event, seats[number].basis, card), seats[number])
                )

        played = sum(each.part.played for each in parts)
        tally.events[month, event.type] += 1
        tally.games[month, event.type] += played
        for name, game, why in dealt.left_out:
            if game.status not in (Status.BYE, Status.FORFEIT):
                tally.left_out[why][name] += 1
        if played and not any(seat.rating for seat in seats.values()):
            tally.nobody_rated.append(event.name)
        for note in dealt.notes:
            tally.notes[note].append(event.name)
    return cards


def remarks(tally: GameCounts) -> Iterator[str]:
    if tally.nobody_rated:
        yield f"{some(dict.fromkeys(tally.nobody_rated), 3)}: {NOBODY_RATED}"
    for why, events in tally.left_out.items():
        yield f"Left out, {count(events.total(), 'game')}: {why}. In {some(events, 3)}"
    for note, names in tally.notes.items():
        yield f"{some(dict.fromkeys(names), 3)}: {note}"
