"""Which games are copies: within a file, and from one file to another.

A copy has the event, day, round, players and result of an earlier game, and the same `Trace`. So
has a rematch that the file says too little about. An equal game is therefore a copy only if it has
a round, a time stamp or an address, or if it is a PGN game whose tags and moves are all the same.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.formats.game_records import GameRecord
from arpad.identity import names
from arpad.model import Game, Status, Tournament
from arpad.model.messages import warning
from arpad.model.values import count, some

# Under different event names a few equal games may be chance, but not this many.
PROOF = 10


def rematches_note(games: int, where: str) -> str:
    note = (
        "The same two players already meet on that day or in that round, and both games count: "
        "{} ({}). Delete any that are not rematches"
    )
    return warning(note, count(games, "game"), where)


def repeats_note(tournament: Tournament, pairings: int) -> str:
    note = "{}: {} of {} stood in another file or sheet too, and counted once"
    return warning(note, tournament.source, count(pairings, "pairing"), tournament.name)


def without_copies(records: Sequence[GameRecord]) -> tuple[list[GameRecord], list[str]]:
    """One event's games without the copies, and notes on those and on games that look alike."""
    seen: set[object] = set()
    met: set[object] = set()
    kept, copies, alike = [], [], []
    for record in records:
        white, black, trace, round = record.white, record.black, record.trace, record.round
        if white and black:
            one = white.id or names.plainly(white.name, bool(record.site))
            other = black.id or names.plainly(black.name, bool(record.site))
            pairing = one, other, record.date, round and trace.round
            game = pairing, record.score, record.black_score, record.status, trace.marks
            if round or trace.is_conclusive:
                copy = game, trace.stamped or (trace.others, round or trace.tags)
                if copy in seen:
                    copies.append(record.place.line)
                    continue
                seen.add(copy)
            # A row's id may be just its number, so two rows of one round still get the note.
            if not (trace.stamped and trace.tags is not None if round else trace.is_conclusive):
                if (likeness := pairing if round else game) in met:
                    alike.append(record.place.line)
                met.add(likeness)
        kept.append(record)
    notes = [rematches_note(len(alike), f"line {some(alike)}")] if alike else []
    if copies:
        note = "Left out as exact copies: {} (line {})"
        notes.insert(0, warning(note, count(len(copies), "game"), some(copies)))
    return kept, notes


class _Held(NamedTuple):
    """A game of an earlier file or sheet."""

    event: int
    game: Game


def without_repeats(tournaments: Sequence[Tournament]) -> tuple[list[Tournament], list[str]]:
    """The events of several files or sheets, without the games that an earlier one holds."""
    who = names.numbered(player.name for each in tournaments for player in each.players)
    kept: list[Tournament] = []
    held: dict[object, list[_Held]] = defaultdict(list)
    notes: list[str] = []
    for tournament in tournaments:
        keys = [_keys(tournament, game, who) for game in tournament.games]
        repeats, alike = set[int](), set[int]()
        for other, shared in _shared(tournament, keys, held).items():
            repeats |= _repeats(tournament, kept[other], shared)
            alike |= shared.keys() if _one_name(tournament, kept[other]) else set()
        if alike := alike - repeats:
            places = (tournament.games[n].place for n in sorted(alike))
            notes.append(rematches_note(len(alike), some(filter(None, places)) or tournament.name))
        new = {n: game for n, game in enumerate(tournament.games) if n not in repeats}
        if repeats:
            notes.append(repeats_note(tournament, len(repeats)))
            tournament = replace(tournament, games=tuple(new.values()))
        if tournament.played or not repeats:
            for n, game in new.items():
                for key in keys[n]:
                    held[key].append(_Held(len(kept), game))
            kept.append(tournament)
    return kept, notes


def _keys(tournament: Tournament, game: Game, who: Mapping[str, int]) -> set[object]:
    """A game is known by its event's first day, as in a report, and by its own, as in PGN."""
    sides = tuple((who.get(p.name), p.rating) for p in (game.white, game.black) if p)
    days = {game.date or tournament.start} | ({tournament.start} if game.round else set())
    return {(day, game.round, sides, game.scores, game.status) for day in days}


def _shared(
    tournament: Tournament, keys: Sequence[set[object]], held: Mapping[object, list[_Held]]
) -> dict[int, dict[int, Game]]:
    """For each earlier event, its games that equal one of this event's, by that one's position."""
    shared: dict[int, dict[int, Game]] = defaultdict(dict)
    matched: set[tuple[int, int]] = set()
    for position, game in enumerate(tournament.games):
        for other, theirs in (each for key in keys[position] for each in held.get(key, ())):
            free = (other, id(theirs)) not in matched and position not in shared.get(other, ())
            if free and not game.trace.differs(theirs.trace):
                shared[other][position] = theirs
                matched.add((other, id(theirs)))
    return shared


def _one_name(one: Tournament, other: Tournament) -> bool:
    if _at_two_rates(one, other) or one.unnamed != other.unnamed:
        return False
    return one.unnamed or names.words(one.name) == names.words(other.name)


def _at_two_rates(one: Tournament, other: Tournament) -> bool:
    return bool(one.time_control and other.time_control) and one.time_control != other.time_control


def _repeats(one: Tournament, other: Tournament, shared: Mapping[int, Game]) -> set[int]:
    """Of the positions of `one`'s games that `other` has too, those of the copies."""
    games = {position: one.games[position] for position in shared}
    played = sum(game.status is Status.PLAYED for game in games.values())
    if not _one_name(one, other):
        contained = played >= max(PROOF, min(len(one.played), len(other.played)))
        return set(games) if contained and not _at_two_rates(one, other) else set()
    days = {game.date for game in (*games.values(), *shared.values())}
    of_those_days = min(sum(game.date in days for game in each.played) for each in (one, other))
    if played >= of_those_days and (played > 1 or one.source == other.source):
        return set(games)
    return {
        position
        for position, game in games.items()
        if (game.round and (one.start or not one.unnamed))
        or (game.trace.is_conclusive and shared[position].trace.is_conclusive)
    }
