"""One event with its ratings settled, as `rate` settles them."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypedDict, Unpack

from arpad.events import pairing, round_days, types
from arpad.events.gathering import ROUGH_DATES
from arpad.events.reading import Report, Reports, at_rate_of_play, read_options
from arpad.fide import editions
from arpad.fide.working import Card
from arpad.formats.column_map import Columns
from arpad.formats.files import NO_OPTIONS, ReadOptions
from arpad.model import Game, InputError, Month, Player, RatingType, Status, Tournament, values
from arpad.model.messages import Message, by_importance
from arpad.model.scoring import last_round
from arpad.rating.cards import build_cards
from arpad.rating.event_parts import assumed_days, dated
from arpad.rating.list_lookup import GivenList, ListIndex, indexed, lists_for, months_of, names_on
from arpad.rating.rated_event import Choices, RatedEvent, rated_event, remarks
from arpad.rating.results import fitting, several
from arpad.rating.starting_ratings import Entrant, EventRatings
from arpad.sources.fide_lists import ListSource

_MOST_ROUNDS = 1000


class EventOptions(TypedDict, total=False):
    """The options that these questions share with `rate`."""

    rating_list: ListSource | Sequence[ListSource] | None
    list_month: Month | str | None
    event: str | None
    """Part of the name of one of a file's events."""
    type: RatingType | str | None
    date: dt.date | str | None
    time_control: str | None
    fast_classic: bool
    approved_format: bool
    floor: bool
    encoding: str | None
    date_order: str | None
    columns: Columns | None


class Loaded(NamedTuple):
    """The events of some files, and the lists that were given with them."""

    tournaments: list[Tournament]
    lists: list[GivenList]
    options: ReadOptions = NO_OPTIONS


@dataclass(frozen=True)
class SingleEvent:
    event: RatedEvent
    entrants: Mapping[Player, Entrant]
    """By the report's own players."""
    notes: tuple[str, ...]
    lists: Sequence[ListIndex]

    @property
    def tournament(self) -> Tournament:
        return self.event.tournament

    @cached_property
    def cards(self) -> Mapping[Player, Card]:
        return build_cards(self.event, {p: e.start for p, e in self.entrants.items()}).cards

    @cached_property
    def meetings(self) -> Counter[frozenset[Player]]:
        """How often each pair is paired, played or not."""
        return pairing.meetings(self.tournament)

    @cached_property
    def games_of(self) -> Mapping[Player, list[Game]]:
        """In order of play."""
        found: dict[Player, list[Game]] = {player: [] for player in self.entrants}
        for game in sorted(self.tournament.games, key=lambda game: game.round or 0):
            found[game.white].append(game)
            if game.black:
                found[game.black].append(game)
        return found

    def cycles_under(self, system: str | None) -> int:
        """How often everyone meets; 0 if it is neither a round robin nor a match."""
        return pairing.format_of(self.tournament, system).cycles

    @cached_property
    def rounds_paired(self) -> int:
        return last_round(self.tournament.games)

    @cached_property
    def rounds_scheduled(self) -> int | None:
        return pairing.scheduled_rounds(self.tournament, pairing.format_of(self.tournament))

    def unpaired(self, one: Player, other: Player, cycles: int) -> int:
        """A round robin's games to come. One who is absent for every round left has withdrawn."""
        rounds = cycles * pairing.rounds_a_cycle(self.tournament)
        over = (
            max(self.rounds_paired, *(len(self.games_of[each]) for each in (one, other))) >= rounds
        )
        # Rounds that are numbered past the schedule are not the event's own.
        if one == other or (over and self.rounds_paired <= rounds):
            return 0
        return cycles - self.meetings[frozenset((one, other))]

    def unpaired_rounds(self, player: Player) -> list[int]:
        """The rounds that lie ahead, in which the player has neither an opponent nor a bye."""
        games, rounds = self.games_of[player], min(self.rounds_scheduled or 0, _MOST_ROUNDS)
        if self.rounds_paired >= rounds:
            return []
        # Some pages leave out byes, and a file of games may have only part of the latest round.
        own = max(last_round(games), sum(not game.round for game in games))
        past = own if self.tournament.by_game else max(own, self.rounds_paired)
        return sorted(set(range(past + 1, rounds + 1)) - {game.round or 0 for game in games})

    def to_play(self, player: Player, cycles: int) -> list[Player]:
        """The opponents of unfinished games, and of a round robin's games not yet paired."""
        paired = [g.opponent_of(player) for g in self.games_of[player] if is_pending(g)]
        others = self.entrants if cycles else ()
        later = [each for each in others for _ in range(self.unpaired(player, each, cycles))]
        return [*filter(None, paired), *later]

    def find(self, who: str | int) -> Player:
        """By id, name, part of a name, or start number as in "#12"."""
        found = fitting(who, [(entrant.player, p) for p, entrant in self.entrants.items()])
        if len(found) > 1:
            raise several(who, [self.entrants[player].player for player in found])
        return found[0]


def lacks_a_side(game: Game) -> bool:
    """The report has only one player's account of the game, or does not name the other."""
    return game.status in (Status.ONE_SIDED, Status.UNNAMED)


def is_pending(game: Game) -> bool:
    return game.status is Status.UNFINISHED and game.black is not None


def options_in(reading: EventOptions) -> ReadOptions:
    if unknown := reading.keys() - EventOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    return read_options(
        reading.get("encoding"),
        reading.get("date_order"),
        reading.get("date"),
        reading.get("columns"),
    )


def tournaments_in(
    reports: Sequence[Report], reading: EventOptions, options: ReadOptions | None = None
) -> Loaded:
    """`options` are those of `reading`, if some file has been read by them already."""
    files = Reports(reports, options or options_in(reading))
    lists = lists_for(files, reading.get("rating_list"), reading.get("list_month"))
    found, notes = files.together(names_on(lists), by_month=False)
    return Loaded(
        [replace(each, notes=(*each.notes, *notes)) for each in found], lists, files.options
    )


def choices_in(
    reading: EventOptions, month: Month | str | None = None, on_list: Month | str | None = None
) -> Choices:
    kind, date, floor = reading.get("type"), reading.get("date") or None, reading.get("floor", True)
    return Choices.of(
        type=kind,
        month=month,
        date=date,
        on_list=on_list,
        floor=floor,
        fast_classic=reading.get("fast_classic", False),
        approved_format=reading.get("approved_format", False),
    )


def with_ratings(loaded: Loaded, **reading: Unpack[EventOptions]) -> SingleEvent:
    return settle(chosen_event(loaded.tournaments, reading), loaded.lists, choices_in(reading))


def chosen_event(found: Sequence[Tournament], reading: EventOptions) -> Tournament:
    """The one that is meant, on the day and at the rate of play that the user gave."""
    choices = choices_in(reading)
    tournament = _one_of(found, reading.get("event"), choices.type)
    if choices.date:
        tournament = dated(_without_rough_dates(tournament), choices.date)
    return at_rate_of_play([tournament], reading.get("time_control"))[0]


def _without_rough_dates(tournament: Tournament) -> Tournament:
    if not round_days.has_rough_dates(tournament):
        return tournament
    games = tuple(replace(game, date=None) for game in tournament.games)
    notes = tuple(note for note in tournament.notes if note != ROUGH_DATES)
    return replace(tournament, start=None, end=None, games=games, notes=notes)


def settle(tournament: Tournament, given: Sequence[GivenList], choices: Choices) -> SingleEvent:
    days = assumed_days([tournament], choices, months_of(given))
    event = rated_event(tournament, choices, days)
    lists = indexed(given, [event])
    ratings = EventRatings(event, lists)
    notes = *remarks(event, choices, days), *ratings.notes(ratings.starts)
    return SingleEvent(event, ratings.entrants, by_importance(notes), lists)


def settle_at_any_date(
    tournament: Tournament, given: Sequence[GivenList], choices: Choices
) -> SingleEvent:
    """For a job that needs the players' ratings, also from before the earliest rules."""
    first = editions.earliest(choices.type or types.type_of(tournament).type or RatingType.STANDARD)
    too_early = tournament.start and Month.of(tournament.start) < first
    return settle(tournament, given, replace(choices, rules=first) if too_early else choices)


def called(found: Sequence[Tournament], name: str | None) -> list[Tournament]:
    """Those of this name or, failing that, with it in their names."""
    named = [each for each in found if (name or "").casefold() in each.name.casefold()]
    return [each for each in named if each.name.casefold() == (name or "").casefold()] or named


def _one_of(found: Sequence[Tournament], name: str | None, kind: RatingType | None) -> Tournament:
    named = called(found, name)
    if len(named) > 1 and kind:
        named = [each for each in named if types.type_of(each).type in (None, kind)]
    if len(named) != 1:
        names = dict.fromkeys(each.name for each in named or found)
        cause = f"there are {len(named)} events" if named else "no event fits"
        remedy = Message("Choose one with {event} or {type}")
        if len(names) == 1 < len(named):
            cause += " of one name, with different dates or time controls"
            remedy = Message(
                "Put one in a file of its own or, if only it has its type, give {type}"
            )
        raise InputError(f"{cause} ({values.some(names)})", remedy)
    return named[0]
