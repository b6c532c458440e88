"""An event's games judged one by one, and entered on each player's card."""

import datetime as dt
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from arpad.events import pairing
from arpad.fide import eligibility
from arpad.fide.k_factor import KFactor
from arpad.fide.working import Card, Encounter, Exclusion
from arpad.model import Colour, Game, InputError, Player, Score, Status
from arpad.model.messages import assumption, warning
from arpad.model.values import MAX_RATING, count
from arpad.rating.rated_event import RatedEvent

_COLOURS = Colour.WHITE, Colour.BLACK


class Basis(StrEnum):
    """Where a player's rating in an event comes from. Books store these values."""

    LIST = "list"
    OPENING = "opening"
    """The event began before the opening list, which stands in."""
    STANDARD = "standard"
    REPORT = "report"
    START = "start"
    UNRATED = "unrated"


class StartingRating(NamedTuple):
    """A player's rating and K in one event, and where they come from."""

    basis: Basis
    rating: int | None = None
    k: KFactor | None = None
    joining: Player | None = None
    """For a player who joins the list with this rating and K, the facts behind that K."""
    under_floor: bool = False
    """The player is unrated, since the rating that they have is too low to be FIDE's."""


UNRATED = StartingRating(Basis.UNRATED)


class LeftOut(NamedTuple):
    """A game that does not count, for one side or both."""

    event: str
    game: Game
    why: Exclusion


class EventCards(NamedTuple):
    cards: dict[Player, Card]
    left_out: list[LeftOut]
    notes: list[str]


class _OpenCard(NamedTuple):
    name: str
    start: StartingRating
    rating: int | None
    encounters: list[Encounter]


def build_cards(
    event: RatedEvent,
    starts: Mapping[Player, StartingRating],
    match_games: int | None = None,
    games: Sequence[Game] | None = None,
) -> EventCards:
    """`games` are those to enter, if they are only one month's part of the event."""
    games = event.tournament.games if games is None else games
    notes = _remarks(event, starts)
    whole_event = _event_exclusion(event, starts)
    surplus = _after_the_decision(event, match_games, notes) if _is_match(event) else set()
    open_cards = {
        player: _OpenCard(player.name, start, start.rating, []) for player, start in starts.items()
    }
    same_object = {id(player): card for player, card in open_cards.items()}  # Quicker than a hash.
    judge, edition = _Judge(event), event.edition
    left_out = []
    for game in games:
        try:
            white = same_object.get(id(game.white)) or open_cards[game.white]
            black = (
                (same_object.get(id(game.black)) or open_cards[game.black]) if game.black else None
            )
        except KeyError as stranger:
            cause = f"{stranger.args[0].name!r} has a game but is not among the players"
            raise InputError(cause, "Add them to the tournament", game.place) from None
        unplayed = eligibility.unplayed(game, edition)
        why = unplayed or whole_event
        if why is None and black:
            why = judge.after_decision if id(game) in surplus else judge.exclusion(white, black)
        if why or not (white.rating and black and black.rating):
            listed = why or judge.unrated[not (white.rating or (black and black.rating))]
            left_out.append(LeftOut(event.name, game, listed))

        scores = (None, None) if unplayed else game.scores
        colours = _COLOURS if game.colours_known else (None, None)
        white.encounters.append(judge.encounter(black, scores[0], game.round, colours[0], why))
        if black:
            black.encounters.append(judge.encounter(white, scores[1], game.round, colours[1], why))
    rounds = list(map(_round_of, games))
    in_order = rounds == sorted(rounds)
    cards = {
        player: Card(
            event.edition,
            event.start,
            card.rating,
            card.start.k,
            tuple(card.encounters if in_order else sorted(card.encounters, key=_round_of)),
            event.name,
        )
        for player, card in open_cards.items()
    }
    return EventCards(cards, left_out, notes)


def _round_of(game: Game | Encounter) -> int:
    return game.round or 0


class _Judge:
    """Applies one event's rules to single games."""

    def __init__(self, event: RatedEvent) -> None:
        self._edition, control = event.edition, event.time_control
        # A rate of play that is slow enough for the strongest needs no check game by game.
        suspect = control and eligibility.too_fast(control, MAX_RATING, event.edition)
        self._too_fast_for_some = control if suspect else None
        system = event.unapproved_system
        self._no_first_ratings = eligibility.unapproved_format(system) if system else None
        self.after_decision = eligibility.decided_match(event.edition)
        self.unrated = {
            both: eligibility.unrated_pairing(event.edition, both) for both in (False, True)
        }

    def exclusion(self, white: _OpenCard, black: _OpenCard) -> Exclusion | None:
        if self._too_fast_for_some:
            higher = max(white.rating or 0, black.rating or 0)
            if why := eligibility.too_fast(self._too_fast_for_some, higher, self._edition):
                return why
        if self._no_first_ratings and bool(white.rating) != bool(black.rating):
            return self._no_first_ratings
        if self._edition.mismatch is None:
            return None
        own = [side.rating for side in (white, black) if side.start.basis is not Basis.STANDARD]
        return eligibility.mismatch((white.rating, black.rating), own, self._edition)

    def encounter(
        self,
        opponent: _OpenCard | None,
        score: Score | None,
        round: int | None,
        colour: Colour | None,
        why: Exclusion | None,
    ) -> Encounter:
        if opponent is None:
            return Encounter(None, score, "", round, colour, why)
        if why is None and opponent.start.under_floor:
            why = eligibility.opponent_under_floor(self._edition)
        return Encounter(opponent.rating, score, opponent.name, round, colour, why)


def _is_match(event: RatedEvent) -> bool:
    """Whether the rules for matches apply, which they do not to a single game."""
    if event.site or event.edition.club:
        return False
    return pairing.is_match(event.tournament) and len(_of_the_match(event)) > 1


def _of_the_match(event: RatedEvent) -> list[Game]:
    """A casual game or a variant beside it neither makes a match nor helps to decide one."""
    games = event.tournament.games
    return [g for g in games if not (g.status is Status.CASUAL or g.status.is_variant)]


def _event_exclusion(
    event: RatedEvent, starts: Mapping[Player, StartingRating]
) -> Exclusion | None:
    if _is_match(event) and not all(start.rating for start in starts.values()):
        return eligibility.unrated_match(event.edition)
    unequal = event.is_armageddon and not event.edition.club
    return eligibility.armageddon(event.edition) if unequal else None


def _after_the_decision(event: RatedEvent, length: int | None, notes: list[str]) -> set[int]:
    """The identities of a match's surplus games.

    The number of games in the file is no guide to the length: most matches stop once decided.
    """
    games = sorted(_of_the_match(event), key=lambda g: (g.date or dt.date.max, g.round or 0))
    length = length or event.tournament.rounds
    decided = eligibility.games_to_decide(games, length or len(games))
    if length:
        return {id(game) for game in games[decided:]}
    if decided < len(games):
        note = (
            "The match's length is not given, so every game is assumed to count. If it was over "
            "{} games, it was decided after {}. You can give {match_games}"
        )
        notes.append(assumption(note, len(games), count(decided, "game")))
    return set()


def _remarks(event: RatedEvent, starts: Mapping[Player, StartingRating]) -> list[str]:
    unrated = sum(start.rating is None for start in starts.values())

    def is_round_robin() -> bool:
        return unrated < len(starts) and pairing.is_round_robin(event.tournament)

    caveats = eligibility.unrated_players_caveats(event.edition, is_round_robin) if unrated else ()
    notes: list[str] = [warning("{}", caveat) for caveat in caveats]
    if unrated and event.unapproved_system:
        note = (
            "The games of unrated players do not count in a {} event. If FIDE approved the event, "
            "give {approved_format}"
        )
        notes.append(assumption(note, event.unapproved_system.capitalize()))
    return notes
