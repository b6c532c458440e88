"""Who plays, what they have scored, and which games remain."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from arpad.events import pairing
from arpad.events.reading import Report
from arpad.formats.files import Upload
from arpad.formats.rating_list import list_in
from arpad.formats.reports import OnlyPlayersError
from arpad.model import (
    EventFormat,
    InputError,
    PairingSystem,
    Player,
    Score,
    Tournament,
    name_from,
    values,
)
from arpad.model.messages import Message
from arpad.sources.addresses import fetched
from arpad.tournament.single_event import (
    EventOptions,
    Loaded,
    SingleEvent,
    is_pending,
    lacks_a_side,
    options_in,
    tournaments_in,
)

MAX_PLAYERS = 50
MAX_GAMES = 5000
_USUAL_PLAYERS = 16


class Pairing(NamedTuple):
    white: Player
    black: Player
    colours_known: bool


def events_in(source: Report, reading: EventOptions) -> Loaded:
    """A table of players is an event that has not begun."""
    source, options = fetched(source), options_in(reading)
    try:
        return tournaments_in([source], reading, options)
    except OnlyPlayersError:
        listed = list_in(source if isinstance(source, Upload) else str(source), options)
        players = tuple(entry.player for entry in listed.entries)
        if twice := [player for player, rows in Counter(players).items() if rows > 1]:
            raise InputError(
                f"{values.quote(twice[0].name)} is listed twice", "Delete one"
            ) from None
        round_robin, file = EventFormat(PairingSystem.ROUND_ROBIN), str(source)
        event = Tournament(
            name_from(file), players, (), stated_format=round_robin, source=file, notes=listed.notes
        )
        return tournaments_in([event], reading, options)


def cycles_of(settled: SingleEvent, given: int | None) -> tuple[int, bool]:
    """How often each pair meets, and whether that is assumed."""
    tournament, players = settled.tournament, len(settled.entrants)
    pairing.require_whole_field(tournament)
    if not 2 <= players <= MAX_PLAYERS:
        cause = f"there {'is one player' if players == 1 else f'are {players} players'}"
        raise InputError(cause, f"Give a match, or a round robin of up to {MAX_PLAYERS}")
    most = max(settled.meetings.values(), default=1)
    if given is not None:
        return values.bounded(
            given, "number of meetings", most, MAX_GAMES // (players * (players - 1) // 2)
        ), False
    format = pairing.format_of(tournament)
    too_few_rounds = 0 < (tournament.rounds or 0) < players - 1
    if format.teams or not (format.cycles or (format.assumed and not too_few_rounds)):
        cause = f"this is a {pairing.described(format)} event, which cannot be forecast"
        raise InputError(cause, "Give a round robin of single players, or a match")
    if not format.cycles and players > _USUAL_PLAYERS:
        cause = f"with {players} players this looks like a Swiss"
        raise InputError(cause, Message("If it is a round robin, give {cycles}"))
    if format.system is PairingSystem.MATCH and not tournament.rounds:
        raise InputError("the match's length is not given", Message("Give it as {cycles}"))
    cycles = format.cycles or pairing.format_of(tournament, "round-robin").cycles
    return cycles_of(settled, cycles)[0], not (tournament.rounds or tournament.stated_format.cycles)


def halves_scored(settled: SingleEvent) -> Counter[Player]:
    """Forfeits count, as in the standings."""
    scored = Counter[Player]()
    for game in settled.tournament.games:
        if lacks_a_side(game):
            cause = f"a game of {values.quote(game.white.name)} has only one side"
            raise InputError(cause, "Complete it, or delete it", game.place)
        if game.black and game.score is not None:
            scored[game.white] += game.score // Score.DRAW
            scored[game.black] += (game.scores[1] or 0) // Score.DRAW
    return scored


def remaining(settled: SingleEvent, cycles: int) -> Iterator[Pairing]:
    """Each pair's colours even out as far as they can. An odd game's are not known."""
    games = [game for game in settled.tournament.games if game.black]
    whites = Counter((game.white, game.black) for game in games if game.colours_known)
    for game in filter(is_pending, games):
        assert game.black is not None
        yield Pairing(game.white, game.black, game.colours_known)
    for one, other in combinations(settled.entrants, 2):
        met, lead = (
            settled.meetings[frozenset((one, other))],
            whites[one, other] - whites[other, one],
        )
        colourless = met > whites[one, other] + whites[other, one]
        for left in range(settled.unpaired(one, other, cycles), 0, -1):
            known = not colourless and (lead != 0 or left > 1)
            yield Pairing(other, one, known) if lead > 0 else Pairing(one, other, known)
            lead += -1 if lead > 0 else 1
