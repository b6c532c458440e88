"""Files that hold the same games, or different rounds of one event."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arpad.events import gathering
from arpad.identity import names
from arpad.model import Game, Place, Status, Tournament
from arpad.model.values import count, types_named

# Under different event names a few equal games may be chance, but not this many.
PROOF = 10


def combined(files: Sequence[Sequence[Tournament]]) -> tuple[list[Tournament], list[str]]:
    """The events of all files, with each game once and each event in one piece."""
    if len(files) == 1 and len({tournament.source for tournament in files[0]}) == 1:
        return list(files[0]), []
    kept: list[Tournament] = []
    holders: dict[object, dict[int, int]] = defaultdict(dict)
    notes = []
    for tournament in (tournament for file in files for tournament in file):
        keys = [_keys(tournament, game) for game in tournament.games]
        repeats = _repeats(tournament, keys, kept, holders)
        if repeats:
            notes.append(
                f"{tournament.source}: {count(len(repeats), 'pairing')} of {tournament.name} "
                "stood in an earlier file or sheet too, and counted once"
            )
            games = tuple(game for n, game in enumerate(tournament.games) if n not in repeats)
            tournament = replace(tournament, games=games)
        if tournament.played or not repeats:
            new = Counter(key for n, each in enumerate(keys) if n not in repeats for key in each)
            for key, times in new.items():
                holders[key][len(kept)] = times
            kept.append(tournament)
    return _joined(kept), notes


def _keys(tournament: Tournament, game: Game) -> set[object]:
    """A game is known by its event's first day, as in a report, and by its own, as in PGN."""
    sides = tuple((names.key(p.name), p.rating) for p in (game.white, game.black) if p)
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


def _joined(tournaments: list[Tournament]) -> list[Tournament]:
    """Make one event of its parts, as when each round comes in a file of its own."""
    return [
        tournament
        for group in grouped(tournaments)
        for tournament in (_regathered(group) if len(group) > 1 else group)
    ]


def grouped(tournaments: Sequence[Tournament]) -> list[list[Tournament]]:
    """Each event's parts. Most events have one."""
    groups: dict[object, list[Tournament]] = defaultdict(list)
    for position, tournament in enumerate(tournaments):
        groups[whole(tournament) or position].append(tournament)
    return [
        parts
        for group in groups.values()
        for parts in ([group] if _are_parts(group) else [[each] for each in group])
    ]


def whole(part: Tournament) -> object:
    """What the parts of one event share: its name or, if it has none, their workbook."""
    if part.site or not part.by_game:
        return None
    workbook = part.source.rpartition(" [")[0] if part.source.endswith("]") else part.source
    event = (workbook, *types_named(part.name)) if part.unnamed else names.words(part.name)
    return event, part.time_control, part.stated_type


def _are_parts(group: list[Tournament]) -> bool:
    """Monthly events of one name each have a round 1. Without rounds, only closeness tells."""
    if len({tournament.source for tournament in group}) < 2:
        return False
    days = [day for tournament in group for day in (tournament.start, tournament.end) if day]
    span = max(days) - min(days) if days else None
    rounds = [{game.round for game in tournament.games} for tournament in group]
    if any(None in each for each in rounds):
        return not span or span <= gathering.LONGEST_UNNAMED
    distinct = sum(map(len, rounds)) == len(set().union(*rounds))
    one_start = len({tournament.start for tournament in group}) == 1
    return one_start or (distinct and (not span or span <= gathering.LONGEST_NAMED))


def _regathered(parts: list[Tournament]) -> Iterable[Tournament]:
    name = f"{parts[0].name} and other sheets" if parts[0].unnamed else parts[0].name
    first_day = min((part.start for part in parts if part.start), default=None)
    doubts = {player.name: doubt for part in parts for player, doubt in part.doubts}
    for tournament in gathering.gather(
        gathering.GameRecord(
            game.white,
            game.black,
            game.status,
            game.score,
            game.place or Place(part.source),
            event=name,
            event_date=first_day,
            date=game.date,
            round=game.round,
            pace=gathering.Pace(part.time_control, part.stated_type),
            notes=part.notes,
        )
        for part in parts
        for game in part.games
    ):
        inherited = ((p, doubts[p.name]) for p in tournament.players if p.name in doubts)
        yield replace(tournament, doubts=(*inherited, *tournament.doubts))
