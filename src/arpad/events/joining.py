"""Making one event of its parts, as when each round comes in a file of its own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from arpad.events import length
from arpad.events.gathering import gather
from arpad.events.spellings import Spellings
from arpad.formats.game_records import GameRecord, Pace
from arpad.formats.title_rows import with_details
from arpad.identity import names
from arpad.model import Place, Tournament
from arpad.model.values import types_named


def joined(tournaments: Sequence[Tournament], spellings: Spellings) -> list[Tournament]:
    return [
        tournament
        for group in grouped(tournaments)
        for tournament in (_regathered(group, spellings) if len(group) > 1 else group)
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
        return not span or span <= length.longest_span(named=False)
    distinct = sum(map(len, rounds)) == len(set().union(*rounds))
    one_start = len({tournament.start for tournament in group}) == 1
    return one_start or (distinct and (not span or span <= length.longest_span(named=True)))


def _regathered(parts: list[Tournament], spellings: Spellings) -> Iterable[Tournament]:
    name = f"{parts[0].name} and other sheets" if parts[0].unnamed else parts[0].name
    first_day = min((part.start for part in parts if part.start), default=None)
    doubts = {player.name: doubt for part in parts for player, doubt in part.doubts}
    records = (
        GameRecord(
            game.white,
            game.black,
            game.place or Place(part.source),
            game.trace,
            game.status,
            game.score,
            game.black_score,
            event=name,
            event_date=first_day,
            date=game.date,
            round=game.round,
            pace=Pace(part.time_control, part.stated_type),
            notes=part.notes,
            colours_known=game.colours_known,
        )
        for part in parts
        for game in part.games
    )
    for tournament in gather(records, spellings):
        inherited = ((p, doubts[p.name]) for p in tournament.players if p.name in doubts)
        tournament = replace(tournament, doubts=(*inherited, *tournament.doubts))
        yield reduce(with_details, (part for part in parts if part.header), tournament)
