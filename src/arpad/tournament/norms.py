"""Every player's norms in one report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Unpack

from arpad.events import length, pairing
from arpad.events.reading import Report, flattened
from arpad.fide import titles
from arpad.fide.change import rate_period
from arpad.fide.norms import search
from arpad.fide.norms.facts import (
    MAX_GAMES,
    NO_FEDERATION,
    OUTSIDE_FIDE,
    Candidate,
    EventFacts,
    EventKind,
    Foreigners,
    NormGame,
)
from arpad.fide.norms.norm import Norm
from arpad.fide.titles import TitleRating
from arpad.model import Game, InputError, PairingSystem, Player, RatingType, Score, Status, values
from arpad.model.messages import Message, by_importance, warning
from arpad.rating.rated_event import SLOW_ENOUGH, RatedEvent
from arpad.tournament.single_event import (
    EventOptions,
    SingleEvent,
    is_pending,
    lacks_a_side,
    tournaments_in,
    with_ratings,
)

_ROUNDS_SHORT = 4
_FIRST_YEAR = 2024


class TitleRatingReached(NamedTuple):
    player: Player
    threshold: TitleRating
    k_assumed: bool


@dataclass(frozen=True)
class Norms:
    event: RatedEvent = field(repr=False)
    setting: EventFacts = field(repr=False)
    system: str
    """As in "Swiss (assumed)"."""
    norms: tuple[Norm, ...] = field(repr=False)
    """For each player, every title that they do not hold."""
    ratings: tuple[TitleRatingReached, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    player: Player | None = field(repr=False)
    """The one who was asked for."""

    @property
    def achieved(self) -> list[Norm]:
        return [norm for norm in self.norms if norm.achieved]


def norms(
    *reports: Report | Sequence[Report],
    player: str | int | None = None,
    title: str | None = None,
    kind: str | None = None,
    host: str | None = None,
    system: str | None = None,
    **reading: Unpack[EventOptions],
) -> Norms:
    """Check one event, whose games may be in several files. The options are `arpad norms`'s."""
    settled = with_ratings(tournaments_in(flattened(reports), reading), **reading)
    judge = Judge(settled, kind, host, system)
    chosen = list(settled.entrants) if player is None else [settled.find(player)]
    sought = [titles.parse_title(title)] if title else titles.NORMS.values()
    found: list[Norm] = []
    reached: list[TitleRatingReached] = []
    for reported in chosen:
        entry, calculation = judge.entry(reported), rate_period([settled.cards[reported]])
        found += (
            search.best_norm(each, entry)
            for each in sought
            if titles.may_seek(entry.player, each.name) or (title and player)
        )
        reached += (
            TitleRatingReached(entry.player, each, calculation.k_assumed)
            for each in titles.thresholds(entry.player, calculation)
        )
    only = None if player is None else settled.entrants[chosen[0]].player
    notes = by_importance((*settled.notes, *judge.notes()))
    return Norms(
        settled.event, judge.setting, judge.system, tuple(found), tuple(reached), notes, only
    )


def norms_by_event(
    reports: Sequence[Report],
    rated: Iterable[RatedEvent],
    kind: str | None = None,
    host: str | None = None,
    system: str | None = None,
    **reading: Unpack[EventOptions],
) -> Iterator[tuple[str, Norms | InputError]]:
    """Each of the reports' `rated` events that can have norms, or why it cannot be checked."""
    # Rating takes a long event month by month, and norms need it whole.
    if not (named := {event.name for event in rated if has_norms(event)}):
        return
    events, reading["rating_list"], _ = tournaments_in(reports, reading)
    reading.pop("columns", None)  # No table remains to be read.
    for event in (each for each in events if each.name in named):
        try:
            yield event.name, norms(event, kind=kind, host=host, system=system, **reading)
        except InputError as error:
            yield event.name, error


def has_norms(event: RatedEvent) -> bool:
    return event.type is RatingType.STANDARD and not event.site


class Judge:
    """Turns a report into each player's `Entry`."""

    def __init__(
        self, settled: SingleEvent, kind: str | None, host: str | None, system: str | None
    ) -> None:
        event, tournament = settled.event, settled.tournament
        if event.site:
            cause = f"these games were played on {event.site}, where there are no norms"
            raise InputError(cause, "Give the report of an event that was played over the board")
        if not has_norms(event):
            raise InputError(
                f"{values.quote(event.name)} is {event.type} chess, with no norms",
                Message("Give a standard event or, if this is one, give {time_control} or {type}"),
            )
        self._settled, self._players = settled, {p: e.player for p, e in settled.entrants.items()}
        format = pairing.format_of(tournament, system)
        cycles, self.system = format.cycles, pairing.described(format)
        if format.assumed:
            self.system = Message("{} (assumed; you can give {system})", self.system)
        rounds = max(map(len, settled.games_of.values()), default=0)
        if rounds > MAX_GAMES:
            raise InputError(f"a player has over {MAX_GAMES} games", "Give one event")
        rounds = max(rounds, tournament.rounds or 0, *(g.round or 0 for g in tournament.games))
        # An odd round robin has a round more than its players have games.
        rounds = cycles * (len(self._players) - 1) or rounds
        host = values.parse_federation(host)
        if host and len(host) != 3 and all(p.federation != host for p in self._players.values()):
            raise InputError(
                f"{values.quote(host)} is no federation", Message("Write {host} like NOR")
            )
        host = host or tournament.federation
        control, swiss = tournament.time_control, format.system is PairingSystem.SWISS
        self.setting = EventFacts(
            rounds=rounds,
            kind=EventKind.parse(kind),
            host=host,
            cycles=cycles,
            fixed_pairings=pairing.has_fixed_pairings(format),
            players=len(self._players),
            titles_known=any(player.title for player in self._players.values()),
            foreigners=self._foreigners(host, settled.rounds_paired) if swiss else (),
            seconds=control.seconds if control else None,
            long=length.is_long(tournament),
            may_be_round_robin=format.assumed and _like_a_round_robin(settled, rounds),
        )
        self._barred = set(self._uncounted())

    def _uncounted(self) -> Iterator[Player]:
        """1.4.2a and b."""
        for reported, player in self._players.items():
            if player.federation == OUTSIDE_FIDE:
                yield reported
            elif self.setting.cycles and not player.rating:
                card = self._settled.cards[reported]
                if not any(game.score for game in card.encounters if game.opponent_rating):
                    yield reported

    def _foreigners(self, host: str | None, rounds: int) -> tuple[Foreigners, ...]:
        """1.4.3d counts those who miss one round at most, in the rounds that they play."""
        present: dict[int, list[Player]] = defaultdict(list)
        for reported, games in self._settled.games_of.items():
            player = self._players[reported]
            if player.rating and player.federation not in (None, NO_FEDERATION):
                attended = {g.round for g in games if g.round and _attends(g, reported)}
                for round in attended if len(attended) >= rounds - 1 else ():
                    present[round].append(player)
        federations = {player.federation for players in present.values() for player in players}

        def poorest(host: str | None) -> Foreigners:
            abroad = ([p for p in present[n] if p.federation != host] for n in range(1, rounds + 1))
            counts = (
                (
                    len(each),
                    len({p.federation for p in each}),
                    sum(p.title in titles.NORMS for p in each),
                )
                for each in abroad
            )
            return Foreigners(*map(min, zip(*counts, strict=True)))

        return tuple(map(poorest, [host] if host else [None, *federations])) if rounds else ()

    def entry(self, reported: Player) -> Candidate:
        settled, setting, games, last_forfeit, walkover = (
            self._settled,
            self.setting,
            [],
            None,
            False,
        )
        for game in settled.games_of[reported]:
            other, score = game.opponent_of(reported), game.score_of(reported)
            won_unplayed = game.status is Status.FORFEIT and score is Score.WIN
            walkover |= won_unplayed or game.allocated
            if other is None or other in self._barred or score is None:
                continue
            if game.status is Status.PLAYED:
                games.append(NormGame(self._players[other], score, game.round))
            elif won_unplayed and (game.round or 0) >= setting.rounds:
                last_forfeit = NormGame(self._players[other], Score.LOSS, game.round, True)
        field = (
            [p for p in self._players if p != reported and p not in self._barred]
            if setting.cycles
            else []
        )
        return Candidate(
            self._players[reported],
            tuple(games),
            setting,
            walkover,
            last_forfeit,
            tuple(self._players[other] for other in field) * setting.cycles,
            sum(other in field for other in settled.to_play(reported, setting.cycles)),
            _unclear(settled.games_of[reported]),
        )

    def entry_before_the_end(self, reported: Player, unpaired: int) -> Candidate:
        """To be given results for the games to play, of which some are `unpaired` as yet."""
        entry, games = self.entry(reported), self._settled.games_of[reported]
        setting = entry.setting._replace(rounds=max(entry.setting.rounds, len(games) + unpaired))
        return entry._replace(pending=0, unclear=sum(map(lacks_a_side, games)), setting=setting)

    def notes(self) -> Iterator[str]:
        if self._settled.event.start.year < _FIRST_YEAR:
            yield warning(
                "The title rules of {} are applied, though the event is older", _FIRST_YEAR
            )
        if self.setting.seconds is None and SLOW_ENOUGH not in self._settled.notes:
            yield SLOW_ENOUGH
        yield "The arbiter still has to check the rounds a day, the registration and the officials"


def _like_a_round_robin(settled: SingleEvent, rounds: int) -> bool:
    """One with a few games missing, or a few rounds to go."""
    players = len(settled.entrants)
    return players - 1 <= rounds + _ROUNDS_SHORT and 3 * len(settled.meetings) >= players * rounds


def _unclear(games: Sequence[Game]) -> int:
    """An unfinished game after the last finished one is still to come."""
    last = max((n for n, game in enumerate(games) if game.status is Status.PLAYED), default=0)
    one_sided = sum(map(lacks_a_side, games))
    return one_sided + sum(map(is_pending, games[:last]))


def _attends(game: Game, player: Player) -> bool:
    absent = game.status is Status.FORFEIT and game.score_of(player) is not Score.WIN
    return game.allocated or (game.black is not None and not absent)
