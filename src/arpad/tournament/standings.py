"""An event's standings, with each player's performance and rating change, and its prize groups."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, partial
from typing import NamedTuple, Unpack

from arpad.events import pairing, places
from arpad.events.cross_table import CrossTable, cross_table
from arpad.events.reading import Report, flattened
from arpad.fide.ranking import Ranks
from arpad.model import InputError, Month, Player, Tournament, points, values
from arpad.model.messages import Message, by_importance, warning
from arpad.model.scoring import result_code
from arpad.rating.field import Field
from arpad.rating.list_lookup import GivenList, indexed, months_of
from arpad.rating.period import period_of
from arpad.rating.rated_event import Choices, RatedEvent
from arpad.rating.results import PlayerResult, RatedPeriod
from arpad.rating.selection import select
from arpad.tournament.norms import Norms, event_norms
from arpad.tournament.prizes import PrizeGroup, parse_groups
from arpad.tournament.single_event import EventOptions, choices_in, chosen_event, tournaments_in

PRIZES_BY = "points", "expectation"


class Placing(NamedTuple):
    """A player's line in the standings."""

    place: int
    player: Player
    """With the rating of the event's first day."""
    points: Decimal
    """With byes and forfeits."""
    rounds: int
    """Those that have a result."""
    result: PlayerResult
    """What `rate` gives for this event alone."""
    reported: Player
    """As the report's games name the player."""

    @property
    def name(self) -> str:
        return self.result.name

    @property
    def performance(self) -> int | None:
        return self.result.performance

    @property
    def change(self) -> Decimal | None:
        return self.result.change

    @property
    def above_expectation(self) -> Decimal | None:
        """The score less the expected score, in the games that count for the player's rating."""
        rated = [each.calculation for each in self.result.counted if each.rating]
        if not any(each.games for each in rated):
            return None
        return sum((each.score - each.expected for each in rated), Decimal())


class Prize(NamedTuple):
    """The standings within one group."""

    group: str
    meaning: str
    """Such as "born in 2012 or later"."""
    players: tuple[Placing, ...]
    """With their places in the group."""


@dataclass(frozen=True)
class Standings:
    period: RatedPeriod
    """The event, rated by itself."""
    players: tuple[Placing, ...] = field(repr=False)
    by_arbiter: bool = field(repr=False)
    """The places are the report's own ranks. Otherwise equal scores share a place."""
    prizes: tuple[Prize, ...] = field(repr=False)
    prizes_by: str = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    """On the places and the prizes. Those on the ratings are the period's."""

    _judged: Callable[[str | None, str | None, str | None], Norms] = field(
        repr=False, compare=False
    )

    def norms(
        self, kind: str | None = None, host: str | None = None, system: str | None = None
    ) -> Norms:
        """The event's norms, without reading its files again."""
        return self._judged(kind, host, system)

    @property
    def event(self) -> RatedEvent:
        return self.period.events[0]

    @cached_property
    def cross_table(self) -> CrossTable:
        """Its rows are in the order of `players`."""
        tournament, order = self.event.tournament, [each.reported for each in self.players]
        return cross_table(tournament.games, order, tournament.scoring)


def standings(
    *reports: Report | Sequence[Report],
    prizes: str | Iterable[str] = (),
    by: str = "points",
    rules: Month | str | None = None,
    match_games: int | None = None,
    **reading: Unpack[EventOptions],
) -> Standings:
    """The standings of one event. The options are those of `arpad standings`."""
    loaded = tournaments_in(flattened(reports), reading)
    choices = replace(choices_in(reading), rules=values.parse_month(rules) if rules else None)
    length = None if match_games is None else values.parse_match_length(match_games)
    tournament = chosen_event(loaded.tournaments, reading)
    return standings_of(tournament, loaded.lists, choices, prizes, by, length)


def standings_of(
    tournament: Tournament,
    lists: Sequence[GivenList],
    choices: Choices,
    prizes: str | Iterable[str] = (),
    by: str = "points",
    match_games: int | None = None,
) -> Standings:
    if by not in PRIZES_BY:
        raise InputError(f"prizes cannot go by {values.quote(by)}", "Use points or expectation")
    pairing.require_whole_field(tournament)
    selection = select([tournament], choices, months_of(lists))
    rated = Field(selection, indexed(lists, selection.events), match_games)
    outcome, totals = rated.rate({}), places.points_in(tournament)
    ranks, by_arbiter = places.places_in(tournament, totals)
    rounds = _rounds_with_results(tournament)
    found = [
        Placing(
            place=ranks[reported],
            player=replace(
                ratings.entrants[reported].player, rating=outcome.starts[part][reported].rating
            ),
            points=points(totals[reported]),
            rounds=rounds[reported],
            result=outcome.results[person],
            reported=reported,
        )
        for person, [(part, reported, ratings), *_] in rated.appearances.items()
    ]
    found.sort(key=lambda each: (each.place, -(each.player.rating or 0), each.name))
    groups = parse_groups(prizes, tournament.start.year if tournament.start else None)
    if by == "expectation" and not groups:
        groups = [PrizeGroup("Everyone", ())]
    notes = [note for group in groups for note in _unplaced(group, found)]
    notes += places.on_other_points(tournament, totals)
    if places.stated_ranks(tournament) and not by_arbiter:
        notes.append(warning("The report's ranks do not follow the points, and are not used"))
    return Standings(
        period=period_of(selection, outcome, (), bool(lists)),
        players=tuple(found),
        by_arbiter=by_arbiter,
        prizes=tuple(_prize(group, found, by) for group in groups),
        prizes_by=by,
        notes=by_importance(notes),
        _judged=partial(event_norms, tournament, lists, choices),
    )


def _rounds_with_results(tournament: Tournament) -> Counter[Player]:
    return Counter(
        side
        for game in tournament.games
        for side in (game.white, game.black)
        if side and result_code(game, side)
    )


def _prize(group: PrizeGroup, everyone: Sequence[Placing], by: str) -> Prize:
    members = [each for each in everyone if group.holds(each.player)]
    if by == "points":
        merits = [(-each.place, each) for each in members]
    else:
        gains = ((each.above_expectation, each) for each in members)
        merits = [(int(100 * gain), each) for gain, each in gains if gain is not None]
    ranks = Ranks(Counter(merit for merit, _ in merits))
    ranked = (each._replace(place=ranks.of(merit)) for merit, each in merits)
    return Prize(group.name, group.meaning, tuple(sorted(ranked, key=lambda each: each.place)))


def _unplaced(group: PrizeGroup, everyone: Sequence[Placing]) -> Iterator[Message]:
    if unknown := [each.name for each in everyone if group.holds(each.player) is None]:
        note = "{} leaves out {} whose age or sex is not known: {}. You can give {rating_list}"
        yield warning(note, group.name, values.count(len(unknown), "player"), values.some(unknown))
