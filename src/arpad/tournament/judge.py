"""From a report to the facts on which each player's norms are judged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, repeat

from arpad.events import length, pairing, round_days
from arpad.fide import rounds_a_day, titles
from arpad.fide.federations import CODES
from arpad.fide.norms.conditions import GAMES
from arpad.fide.norms.facts import (
    MAX_GAMES,
    NO_FEDERATION,
    OUTSIDE_FIDE,
    STRONGEST,
    Candidate,
    EventFacts,
    EventKind,
    Foreigners,
    NormGame,
)
from arpad.model import (
    EventFormat,
    Game,
    InputError,
    PairingSystem,
    Player,
    RatingType,
    Score,
    Status,
    values,
)
from arpad.model.messages import Message, warning
from arpad.model.scoring import last_round, result_code
from arpad.rating.rated_event import SLOW_ENOUGH, RatedEvent
from arpad.tournament.norm_opponents import Opponents
from arpad.tournament.single_event import SingleEvent, is_pending, lacks_a_side

_ROUNDS_SHORT = 4
_FIRST_YEAR = 2024
_STATED_SCORES = {"1": Score.WIN, "=": Score.DRAW, "0": Score.LOSS, "": Score.WIN}
"""What one player's account of a game allows at best. Any other result was not played."""


def has_norms(event: RatedEvent) -> bool:
    return event.type is RatingType.STANDARD and not event.site


class Judge:
    """Turns a report into a `Candidate` for each of its players."""

    def __init__(
        self, settled: SingleEvent, kind: str | None, host: str | None, system: str | None
    ) -> None:
        event, tournament = settled.event, settled.tournament
        _require_norms(event)
        self._settled, self.opponents = settled, Opponents(settled)
        self.players = self.opponents.at_start
        format = pairing.format_of(tournament, system)
        self.system = pairing.described(format)
        if format.assumed:
            self.system = Message("{} (assumed; you can give {system})", self.system)
        rounds = max(map(len, settled.games_of.values()), default=0)
        rounds = max(
            rounds, settled.rounds_scheduled or 0, *(g.round or 0 for g in tournament.games)
        )
        # An odd round robin has a round more than its players have games.
        rounds = format.cycles * (len(self.players) - 1) or rounds
        host = values.parse_host(host, self.players.values()) or tournament.federation
        control, swiss = tournament.time_control, format.system is PairingSystem.SWISS
        self.setting = EventFacts(
            rounds=rounds,
            kind=EventKind.parse(kind),
            host=host,
            cycles=format.cycles,
            fixed_pairings=pairing.has_fixed_pairings(format),
            players=len(self.players),
            titles_known=any(player.title for player in self.players.values()),
            foreigners=self._foreigners(host, settled.rounds_paired) if swiss else (),
            may_be_large=swiss and self._may_be_large(host),
            seconds=control.seconds if control else None,
            long=length.is_long(tournament),
            lists_missing=self.opponents.lists_missing(),
            start=tournament.start,
            fast_classic=event.fast_classic,
            rounds_a_day=_rounds_a_day(settled),
            unapproved_system=event.unapproved_system,
            round_robin_rounds=_round_robin_rounds(settled, format, rounds)
            if format.assumed
            else 0,
            teams=format.teams,
        )
        self._barred = {
            p for p, player in self.players.items() if player.federation == OUTSIDE_FIDE
        }
        scoreless = set(self._scoreless())
        self._may_score = {each for each in scoreless if settled.to_play(each, format.cycles)}
        self._barred |= scoreless - self._may_score

    def _scoreless(self) -> Iterator[Player]:
        """1.4.2b: a round robin's unrated players who have scored nothing against the rated."""
        anyone_rated = any(player.rating for player in self.players.values())
        for reported, player in self.players.items():
            if self.setting.cycles and anyone_rated and not player.rating:
                card = self._settled.cards[reported]
                if not any(game.score for game in card.encounters if game.opponent_rating):
                    yield reported

    def _foreigners(self, host: str | None, rounds: int) -> tuple[Foreigners, ...]:
        """1.4.3d counts those who miss one round at most, in the rounds that they play."""
        present: dict[int, list[Player]] = defaultdict(list)
        for reported, games in self._settled.games_of.items():
            player = self.players[reported]
            if player.rating and player.federation not in (None, NO_FEDERATION):
                attended = {g.round for g in games if g.round and _attends(g, reported)}
                for round in attended if len(attended) >= rounds - 1 else ():
                    present[round].append(player)
        federations = {player.federation for players in present.values() for player in players}

        def poorest(host: str | None) -> Foreigners:
            abroad = ([p for p in present[n] if p.federation != host] for n in range(1, rounds + 1))
            return Foreigners(*map(min, zip(*map(_counted, abroad), strict=True)))

        if not 0 < rounds <= MAX_GAMES:
            return ()
        return tuple(map(poorest, [host] if host else [None, *federations]))

    def _may_be_large(self, host: str | None) -> bool:
        if self._is_an_extract:
            return True
        rated = [p for p in self.players.values() if p.rating and p.federation != (host or "")]
        unknown = sum(player.federation is None for player in rated)
        players, federations, titled = _counted(rated)
        return bool(unknown) and Foreigners(players, federations + unknown, titled).enough

    @cached_property
    def _is_an_extract(self) -> bool:
        tournament = self._settled.tournament
        return bool(tournament.cards_of) or any(g.cells and not g.black for g in tournament.games)

    @cached_property
    def _by_strength(self) -> list[Player]:
        return sorted(self.players, key=lambda each: -(self.players[each].rating or 0))

    def entry(self, reported: Player) -> Candidate:
        own, setting = self._settled.games_of[reported], self.setting
        games: dict[Status, list[NormGame]] = defaultdict(list)
        last_forfeit, walkover = None, False
        for game in own:
            other, score = game.opponent_of(reported), game.score_of(reported)
            won_unplayed = game.status is Status.FORFEIT and score is Score.WIN
            walkover |= won_unplayed or (game.allocated and not setting.cycles)
            if other in self._barred:
                continue
            if lacks_a_side(game):
                if (score := _STATED_SCORES.get(result_code(game, reported))) is not None:
                    games[Status.ONE_SIDED].append(self._against(other, score, game))
            elif other and score is not None:
                status = Status.ONE_SIDED if other in self._may_score else game.status
                games[status].append(self._against(other, score, game))
                if won_unplayed and (game.round or 0) >= setting.rounds:
                    last_forfeit = games[status].pop()._replace(score=Score.LOSS, forfeited=True)
        field = self.players if setting.cycles else ()
        to_play = tuple(self._to_play(reported))
        if max(len(own), len(games[Status.PLAYED]) + len(to_play)) > MAX_GAMES:
            raise InputError(f"a player has over {MAX_GAMES} games", "Give one event")
        return Candidate(
            player=self.players[reported],
            games=tuple(games[Status.PLAYED]),
            setting=setting,
            walkover=walkover,
            last_forfeit=last_forfeit,
            scheduled=setting.cycles
            * tuple(self.players[p] for p in field if p != reported and p not in self._barred),
            to_play=to_play,
            incomplete=(*games[Status.ONE_SIDED], *self._not_on_the_cards(reported)),
            absent=tuple(self._absent(reported, to_play)),
            without_moves=tuple(games[Status.NO_MOVES]),
        )

    def _against(self, other: Player | None, score: Score, game: Game) -> NormGame:
        if other is None:
            return NormGame(replace(STRONGEST), score, game.round)
        then = self.opponents.in_game(other, game)
        return NormGame(then or self.players[other], score, game.round, rating_known=bool(then))

    def _not_on_the_cards(self, reported: Player) -> Iterator[NormGame]:
        """A player's card shows only one game of each opponent."""
        cards_of, own = self._settled.tournament.cards_of, self._settled.games_of[reported]
        if cards_of and reported not in cards_of:
            rounds = set(range(1, self._settled.rounds_paired + 1)) - {g.round for g in own}
            yield from (NormGame(replace(STRONGEST), Score.WIN, n) for n in sorted(rounds))

    def _absent(self, reported: Player, to_play: Sequence[NormGame]) -> Iterator[NormGame]:
        """Such a file may leave out byes, forfeits and games, and need not say when it ends."""
        settled, own = self._settled, self._settled.games_of[reported]
        if not settled.tournament.by_game:
            return
        if cycles := self.setting.cycles:
            met = settled.meetings
            lacking = [p for p in self.players if met[frozenset((p, reported))] < cycles]
            others = (
                p for p in lacking if p != reported and not settled.unpaired(reported, p, cycles)
            )
            yield from (NormGame(self.players[other], Score.WIN) for other in others)
        elif all(game.round for game in own):
            last = max(settled.rounds_paired, 0 if settled.rounds_scheduled else GAMES)
            rounds = (
                set(range(1, min(last, MAX_GAMES) + 1))
                - {g.round for g in own}
                - {g.round for g in to_play}
            )
            yield from (NormGame(replace(STRONGEST), Score.WIN, n) for n in sorted(rounds))

    def _to_play(self, reported: Player) -> Iterator[NormGame]:
        settled, own = self._settled, self._settled.games_of[reported]
        rounds = chain((game.round for game in own if is_pending(game)), repeat(None))
        for other, round in zip(
            settled.to_play(reported, self.setting.cycles), rounds, strict=False
        ):
            if other not in self._barred:
                yield NormGame(self.players[other], Score.WIN, round)
        if self.setting.cycles or not (ahead := settled.unpaired_rounds(reported)):
            return
        met = {reported, *(game.opponent_of(reported) for game in own)}
        others = () if self._is_an_extract else self._by_strength
        ratings = (self.players[other].rating for other in others if other not in met)
        for round in ahead:
            rating = next(ratings, None) or STRONGEST.rating
            yield NormGame(replace(STRONGEST, rating=rating), Score.WIN, round)

    def entry_before_the_end(self, reported: Player, unpaired: int) -> Candidate:
        """To be given results for the games to play, of which some are `unpaired` as yet."""
        entry, games = self.entry(reported), self._settled.games_of[reported]
        setting = entry.setting._replace(rounds=max(entry.setting.rounds, len(games) + unpaired))
        past = tuple(game for game in entry.absent if (game.round or 0) < last_round(games))
        return entry._replace(setting=setting, absent=past)

    def notes(self) -> Iterator[str]:
        settled, setting = self._settled, self.setting
        if settled.event.start.year < _FIRST_YEAR:
            yield warning(
                "The title rules of {} are applied, though the event is older", _FIRST_YEAR
            )
        if setting.seconds is None and SLOW_ENOUGH not in settled.notes:
            yield SLOW_ENOUGH
        if strange := sorted(
            {p.federation or NO_FEDERATION for p in self.players.values()} - CODES
        ):
            note = "These are not FIDE's codes, and each is counted as a federation of its own: {}"
            yield warning(note, values.some(strange))
        unchecked = "" if setting.rounds_a_day else "the rounds a day, "
        yield f"The arbiter still has to check {unchecked}the registration and the officials"


def _require_norms(event: RatedEvent) -> None:
    if event.site:
        cause = f"these games were played on {event.site}, where there are no norms"
        raise InputError(cause, "Give the report of an event that was played over the board")
    if not has_norms(event):
        raise InputError(
            f"{values.quote(event.name)} is {event.type} chess, with no norms",
            Message("Give a standard event or, if this is one, give {time_control} or {type}"),
        )


def _rounds_a_day(settled: SingleEvent) -> int | None:
    """Without dates for its rounds, an event's length can prove only that there were too many."""
    busiest = round_days.busiest_day(settled.tournament)
    known = busiest and (busiest.day or busiest.rounds > rounds_a_day.FOR_NORMS)
    return busiest.rounds if busiest and known else None


def _counted(players: Sequence[Player]) -> Foreigners:
    titled = sum(player.title in titles.NORMS for player in players)
    return Foreigners(len(players), len({player.federation for player in players}), titled)


def _round_robin_rounds(settled: SingleEvent, format: EventFormat, rounds: int) -> int:
    """For an event that looks like one with a few games missing, or a few rounds to go."""
    if format.teams:
        whole = pairing.rounds_to_meet(settled.tournament.team_count)
        return whole if rounds <= whole <= rounds + _ROUNDS_SHORT else 0
    players = len(settled.entrants)
    like = players - 1 <= rounds + _ROUNDS_SHORT and 3 * len(settled.meetings) >= players * rounds
    return players - 1 if like else 0


def _attends(game: Game, player: Player) -> bool:
    absent = game.status is Status.FORFEIT and game.score_of(player) is not Score.WIN
    return game.allocated or (game.status is not Status.BYE and not absent)
