"""One list's events, dealt onto each player's cards by the code that `rate` uses."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arpad.book import placing, reports
from arpad.book.cards import Filed
from arpad.book.reports import Heading, Part
from arpad.book.seating import Seat, Seating
from arpad.book.store import Store
from arpad.fide.working import Exclusion
from arpad.model import Month, Player, RatingType, Status, Tournament
from arpad.period import overlap
from arpad.period.cards import deal
from arpad.period.events import RatedEvent
from arpad.period.roster import Entrant


class Booked(NamedTuple):
    """Part of a report. Its players are stand-ins, named by their numbers in the book."""

    heading: Heading
    part: Part
    tournament: Tournament


@dataclass
class Tally:
    """What happened to the games of the lists that were computed."""

    events: Counter[tuple[Month, RatingType]] = field(default_factory=Counter)
    games: Counter[tuple[Month, RatingType]] = field(default_factory=Counter)
    left_out: dict[Exclusion, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The games played that count for one side or neither, by reason and event."""
    nobody_rated: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def booked_on(store: Store, month: Month) -> dict[RatingType, list[Booked]]:
    stand_ins: dict[int, Player] = {}
    found = defaultdict(list)
    condition = "withdrawn IS NULL AND report IN (SELECT report FROM part WHERE month = ?)"
    for heading in store.progress(
        reports.headings(store, condition, month), f"Loading {month}", "events"
    ):
        players = tuple(
            stand_ins.get(number)
            or stand_ins.setdefault(number, Player(str(number), number=number))
            for number in reports.seats(store, heading.id)
        )
        whole = heading.tournament
        for part in reports.parts(store, heading.id):
            if part.month == month:
                tournament = replace(
                    whole,
                    players=players,
                    games=tuple(reports.games(store, part.id, players)),
                    start=part.first_day,
                    end=part.last_day,
                    by_game=whole.by_game and not placing.is_long(whole),
                )
                found[part.type].append(Booked(heading, part, tournament))
    return found


def players_of(booked: Sequence[Booked]) -> set[int]:
    return {player.number or 0 for each in booked for player in each.tournament.players}


def _events(booked: Sequence[Booked]) -> Iterator[list[Booked]]:
    """Each event's parts, as when its rounds came in several files; in an order set by the facts."""

    def order(each: Booked) -> object:
        t = each.tournament
        return (
            t.start,
            t.end,
            t.name,
            t.source,
            len(t.games),
            sum(g.score or 0 for g in t.games[:50]),
        )

    months = defaultdict(list)
    for each in sorted(booked, key=order):  # type: ignore[arg-type]
        months[Month.of(each.part.first_day)].append(each)
    for same_list in months.values():
        of = {id(each.tournament): each for each in same_list}
        for group in overlap.grouped([each.tournament for each in same_list]):
            yield [of[id(tournament)] for tournament in group]


def _joined(store: Store, parts: Sequence[Booked]) -> RatedEvent:
    tournament = parts[0].tournament
    if len(parts) > 1:
        players = dict.fromkeys(player for each in parts for player in each.tournament.players)
        games = (game for each in parts for game in each.tournament.games)
        tournament = replace(tournament, players=tuple(players), games=tuple(games))
    event = placing.rated_as(tournament, parts[0].heading.terms, store.rules)
    kind = parts[0].part.type
    return replace(event, type=kind, edition=store.rules.edition(kind, event.start))


def dealt_cards(
    store: Store, month: Month, booked: Sequence[Booked], seating: Seating, tally: Tally
) -> dict[int, list[tuple[Filed, Seat]]]:
    cards = defaultdict(list)
    for parts in store.progress(list(_events(booked)), f"Judging games for {month}", "events"):
        event = _joined(store, parts)
        players = {player.number or 0: player for player in event.tournament.players}
        seats = seating.seat(event, players, [each.heading.id for each in parts])
        entrants = {
            players[number]: Entrant(
                Player(players[number].name, seat.rating),
                seat.k,
                seat.on_this_list,
                False,
                (),
                False,
            )
            for number, seat in seats.items()
        }
        dealt = deal(event, entrants, None)
        for number, player in players.items():
            if (card := dealt.cards[player]).encounters:
                cards[number].append(
                    (Filed(parts[0].heading.event, seats[number].basis, card), seats[number])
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
