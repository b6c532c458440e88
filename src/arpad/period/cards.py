"""An event's games judged one by one, and dealt onto each player's card."""

import datetime as dt
from collections.abc import Mapping
from typing import NamedTuple

from arpad.fide import eligibility
from arpad.fide.working import Card, Encounter, Exclusion
from arpad.model import Colour, Game, InputError, Player, Status
from arpad.period.events import RatedEvent
from arpad.period.roster import Entrant
from arpad.values import count


class LeftOut(NamedTuple):
    """A game that does not count, for one side or both."""

    event: str
    game: Game
    why: Exclusion


class Dealt(NamedTuple):
    cards: dict[Player, Card]
    left_out: list[LeftOut]
    notes: list[str]


def deal(event: RatedEvent, entrants: Mapping[Player, Entrant], match_games: int | None) -> Dealt:
    notes = _remarks(event, entrants)
    whole_event = _event_exclusion(event, entrants)
    surplus = _after_the_decision(event, match_games, notes) if _is_match(event) else set()
    encounters: dict[Player, list[Encounter]] = {player: [] for player in entrants}
    left_out = []
    for game in event.tournament.games:
        try:
            white, black = entrants[game.white], entrants[game.black] if game.black else None
        except KeyError as stranger:
            cause = f"{stranger.args[0].name!r} has a game but is not among the players"
            raise InputError(cause, "Add them to the tournament", game.place) from None
        why = eligibility.unplayed(game, event.edition) or whole_event
        if why is None and black:
            why = _game_exclusion(event, white, black, id(game) in surplus)
        ratings = white.player.rating, black and black.player.rating
        if why or None in ratings:
            listed = why or eligibility.unrated_pairing(event.edition, both=not any(ratings))
            left_out.append(LeftOut(event.name, game, listed))

        encounters[game.white].append(_encounter(event, game, Colour.WHITE, black, why))
        if game.black:
            encounters[game.black].append(_encounter(event, game, Colour.BLACK, white, why))
    cards = {
        player: Card(
            event.edition,
            event.start,
            entrant.player.rating,
            entrant.k,
            tuple(sorted(encounters[player], key=lambda encounter: encounter.round or 0)),
            event.name,
        )
        for player, entrant in entrants.items()
    }
    return Dealt(cards, left_out, notes)


def _encounter(
    event: RatedEvent, game: Game, colour: Colour, opponent: Entrant | None, why: Exclusion | None
) -> Encounter:
    if why is None and opponent and opponent.under_floor:
        why = eligibility.opponent_under_floor(event.edition)
    score = game.score if game.status is Status.PLAYED else None
    return Encounter(
        opponent.player.rating if opponent else None,
        score if score is None or colour is Colour.WHITE else score.opposite,
        opponent.player.name if opponent else "",
        game.round,
        colour if game.colours_known else None,
        why,
    )


def _is_match(event: RatedEvent) -> bool:
    tournament = event.tournament
    return len(tournament.players) == 2 and len(tournament.games) > 1 and not event.site


def _event_exclusion(event: RatedEvent, entrants: Mapping[Player, Entrant]) -> Exclusion | None:
    if _is_match(event) and not all(entrant.player.rating for entrant in entrants.values()):
        return eligibility.unrated_match(event.edition)
    if event.type_assumed and "armageddon" in event.name.lower():
        why = "Armageddon, assumed to have unequal clocks (--type rates it)"
        return eligibility.unequal_clocks(event.edition, why)
    return None


def _game_exclusion(
    event: RatedEvent, white: Entrant, black: Entrant, after_decision: bool
) -> Exclusion | None:
    if after_decision:
        return eligibility.decided_match(event.edition)
    ratings = white.player.rating, black.player.rating
    if event.time_control:
        higher = max(rating or 0 for rating in ratings)
        if why := eligibility.too_fast(event.time_control, higher, event.edition):
            return why
    own = [side.player.rating for side in (white, black) if side.on_this_list]
    return eligibility.mismatch(ratings, own, event.edition)


def _after_the_decision(event: RatedEvent, length: int | None, notes: list[str]) -> set[int]:
    """The identities of a match's surplus games.

    The number of games in the file is no guide to the length: most matches stop once decided.
    """
    games = sorted(event.tournament.games, key=lambda g: (g.date or dt.date.max, g.round or 0))
    length = length or event.tournament.rounds
    decided = eligibility.games_to_decide(games, length or len(games))
    if length:
        return {id(game) for game in games[decided:]}
    if decided < len(games):
        notes.append(
            f"The match's length is not given, so every game is assumed to count. Over "
            f"{len(games)} games it was decided after {count(decided, 'game')}; see --match-games"
        )
    return set()


def _remarks(event: RatedEvent, entrants: Mapping[Player, Entrant]) -> list[str]:
    unrated = sum(entrant.player.rating is None for entrant in entrants.values())
    notes = []
    if 0 < unrated < len(entrants) and event.edition.round_robins_differ and _is_round_robin(event):
        notes.append(
            "This round robin with unrated players is rated as a Swiss. Before 2022 FIDE also "
            "counted games against the unrated, so its figures may differ"
        )
    if unrated and event.edition.first_rating is None:
        notes.append("First ratings are not computed for events before July 2014")
    return notes


def _is_round_robin(event: RatedEvent) -> bool:
    """The report says so, or everyone meets everyone."""
    players, games = event.tournament.players, event.tournament.games
    pairs = {frozenset((game.white, game.black)) for game in games if game.black}
    possible = len(players) * (len(players) - 1) // 2
    return event.tournament.round_robin or (len(players) > 2 and len(pairs) == possible)
