"""Which games are copies: within a file, and from one file to another."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from arpad.formats.game_records import GameRecord
from arpad.identity import names
from arpad.model import Game, Score, Status, Tournament
from arpad.model.messages import warning
from arpad.model.values import count, some

COPY_SHARES = ("event", "date", "round", "white", "black", "score", "play")
"""A copy has all these fields of a `GameRecord` in common with an earlier game. It must have a
round and moves, since other games may be rematches."""

# Under different event names a few equal games may be chance, but not this many.
PROOF = 10

_shares = attrgetter(*COPY_SHARES)
_pairing = attrgetter("white.name", "white.id", "black.name", "black.id", "date", "round", "play")


def without_copies(records: Sequence[GameRecord]) -> tuple[list[GameRecord], list[str]]:
    """One event's games without the copies, and notes on those and on games that look alike."""
    results: dict[object, list[Score | None]] = defaultdict(list)
    seen: set[object] = set()
    kept, copies, alike = [], [], []
    for record in records:
        if record.black is None:
            kept.append(record)
            continue
        if record.play and record.round:
            if (game := _shares(record)) in seen:
                copies.append(record.place.line)
                continue
            seen.add(game)
        earlier = results[_pairing(record)]
        repeated = record.score in earlier
        if (record.round and earlier) or (record.date and repeated):
            alike.append(record.place.line)
        if not repeated:
            earlier.append(record.score)
        kept.append(record)
    notes = {
        "Left out as exact copies: {} (line {})": copies,
        "The same two players already meet on that day or in that round, and both games count: "
        "{} (line {}). Delete any that are not rematches": alike,
    }
    return kept, [
        warning(note, count(len(at), "game"), some(at)) for note, at in notes.items() if at
    ]


def without_repeats(tournaments: Sequence[Tournament]) -> tuple[list[Tournament], list[str]]:
    """The events of several files or sheets, without the games that an earlier one holds."""
    who = names.numbered(player.name for each in tournaments for player in each.players)
    kept: list[Tournament] = []
    holders: dict[object, dict[int, int]] = defaultdict(dict)
    notes: list[str] = []
    for tournament in tournaments:
        keys = [_keys(tournament, game, who) for game in tournament.games]
        repeats = _repeats(tournament, keys, kept, holders)
        if repeats:
            note = "{}: {} of {} stood in an earlier file or sheet too, and counted once"
            pairings = count(len(repeats), "pairing")
            notes.append(warning(note, tournament.source, pairings, tournament.name))
            games = tuple(game for n, game in enumerate(tournament.games) if n not in repeats)
            tournament = replace(tournament, games=games)
        if tournament.played or not repeats:
            new = Counter(key for n, each in enumerate(keys) if n not in repeats for key in each)
            for key, times in new.items():
                holders[key][len(kept)] = times
            kept.append(tournament)
    return kept, notes


def _keys(tournament: Tournament, game: Game, who: Mapping[str, int]) -> set[object]:
    """A game is known by its event's first day, as in a report, and by its own, as in PGN."""
    sides = tuple((who.get(p.name), p.rating) for p in (game.white, game.black) if p)
    days = {game.date or tournament.start} | ({tournament.start} if game.round else set())
    return {(day, game.round, sides, game.score, game.status) for day in days}


def _repeats(
    tournament: Tournament,
    keys: Sequence[set[object]],
    earlier: Sequence[Tournament],
    holders: dict[object, dict[int, int]],
) -> set[int]:
    """The positions of the games that an earlier version of this event holds."""
    shared: dict[int, set[int]] = defaultdict(set)
    met: Counter[object] = Counter()
    for position, game_keys in enumerate(keys):
        for key in game_keys:
            met[key] += 1
            for other, times in holders.get(key, {}).items():
                if met[key] <= times:
                    shared[other].add(position)
    return {
        position
        for other, positions in shared.items()
        if _one_event(tournament, earlier[other], [tournament.games[n] for n in positions])
        for position in positions
    }


def _one_event(one: Tournament, other: Tournament, shared: list[Game]) -> bool:
    if one.time_control and other.time_control and one.time_control != other.time_control:
        return False
    played = sum(game.status is Status.PLAYED for game in shared)
    contained = played >= min(len(one.played), len(other.played))
    same_name = names.words(one.name) == names.words(other.name)
    if one.unnamed or other.unnamed:
        same_name = one.unnamed and other.unnamed
    placed = all(game.round or game.date for game in shared)
    if same_name:
        return placed or (contained and (played > 1 or one.source == other.source))
    return contained and played >= PROOF
