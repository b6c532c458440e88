"""Who is who, in an event whose games each describe their players again."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import NamedTuple

from arpad.formats.pairings import shared_id
from arpad.identity import names
from arpad.model import InputError, Place, Player
from arpad.model.values import quote, some

# One person's ratings for one day may come from different lists, but hardly differ by more.
_SAME_DAY_GAP = 100


class Appearance(NamedTuple):
    player: Player
    date: dt.date | None
    round: int | None
    opponent: str
    place: Place


class Identified(NamedTuple):
    players: tuple[Player, ...]
    """One for each person, as of their first game."""
    who: dict[int, Player]
    """By the `id` of an appearance, which is far quicker than its hash."""
    doubts: tuple[tuple[Player, str], ...]


def identify(appearances: Sequence[Appearance], live_ratings: bool) -> Identified:
    players: list[Player] = []
    who: dict[int, Player] = {}
    doubts = []
    for number, (person, namesake) in enumerate(_people(appearances, live_ratings), 1):
        person.sort(key=lambda seen: (seen.date or dt.date.max, seen.round or 0))
        versions = list(dict.fromkeys({id(seen.player): seen.player for seen in person}.values()))
        player = _merged(versions, number)
        players.append(player)
        who.update(dict.fromkeys(map(id, person), player))
        ratings = list(dict.fromkeys(version.rating for version in versions if version.rating))
        if namesake:
            doubts.append((player, "Taken to be different people of one name; ids would settle it"))
        elif len(ratings) > 1:
            doubt = "Taken to be one person, at the first of several ratings in the file"
            doubts.append((player, doubt))
        elif player.id is None and _at_two_boards(person):
            doubt = "Taken to be one person, though at two boards in one round; ids would settle it"
            doubts.append((player, doubt))
    return Identified(tuple(players), who, tuple(doubts))


def _at_two_boards(person: list[Appearance]) -> bool:
    boards = {(seen.date, seen.round, seen.opponent) for seen in person if seen.round}
    return len(boards) > len({(date, round) for date, round, _ in boards})


def _merged(versions: list[Player], number: int) -> Player:
    """The earliest value that the file gives for each detail."""
    player = replace(versions[0], number=number)
    for later in versions[1:]:
        unknown = [field.name for field in fields(Player) if getattr(player, field.name) is None]
        player = replace(player, **{name: getattr(later, name) for name in unknown})
    return player


def _people(
    appearances: Sequence[Appearance], live_ratings: bool
) -> Iterator[tuple[list[Appearance], bool]]:
    """Each person's appearances, and whether they were parted from a namesake without ids."""
    spelling = _spellings({seen.player.name for seen in appearances})
    by_id: dict[int | str, list[Appearance]] = defaultdict(list)
    ids_of_name: dict[tuple[str, ...], dict[int | str, Player]] = defaultdict(dict)
    for seen in appearances:
        if (id := seen.player.id) is not None:
            first = by_id[id][0] if by_id[id] else seen
            if not names.compatible(first.player.name, seen.player.name):
                raise shared_id(seen.player, seen.place, first.player, first.place)
            by_id[id].append(seen)
            ids_of_name[spelling[seen.player.name]][id] = seen.player

    by_name: dict[tuple[str, ...], list[Appearance]] = defaultdict(list)
    for seen in appearances:
        if seen.player.id is None:
            name = spelling[seen.player.name]
            id = _id_meant(seen, ids_of_name.get(name, {}))
            (by_name[name] if id is None else by_id[id]).append(seen)

    for person in by_id.values():
        yield person, False
    for name, group in by_name.items():
        people = _namesakes(group, live_ratings)
        for person in people:
            yield person, len(people) > 1 or name in ids_of_name


def _spellings(written: set[str]) -> dict[str, tuple[str, ...]]:
    """Each name's words. "Wen Li" takes those of "Li, Wen", unless "Wen, Li" plays too."""
    with_comma = defaultdict(set)
    for name in written:
        if "," in name:
            with_comma[names.key(name)].add(names.words(name))
    return {
        name: min(forms) if len(forms := with_comma[names.key(name)]) == 1 else names.words(name)
        for name in written
    }


def _id_meant(seen: Appearance, namesakes: dict[int | str, Player]) -> int | str | None:
    """The id of a player whom other games give one."""
    fits = [
        id
        for id, other in namesakes.items()
        if all(
            None in (mine, theirs) or mine == theirs
            for mine, theirs in ((seen.player.rating, other.rating), (seen.player.born, other.born))
        )
    ]
    if len(fits) > 1:
        raise InputError(
            f"{quote(seen.player.name)} has no id here, and could be {some(fits)}",
            "Give the id",
            seen.place,
        )
    return fits[0] if fits else None


def _namesakes(group: list[Appearance], live_ratings: bool) -> list[list[Appearance]]:
    """Part the bearers of one name where the file shows that they are not one person."""
    for detail in ("born", "federation", "rating"):
        stated = {getattr(seen.player, detail) for seen in group} - {None}
        if len(stated) > 1 and (detail != "rating" or (not live_ratings and _clash(group))):
            people: dict[object, list[Appearance]] = defaultdict(list)
            for seen in group:
                people[getattr(seen.player, detail)].append(seen)
            return list(people.values())
    return [group]


def _clash(group: list[Appearance]) -> bool:
    """Two ratings in one round, or two far apart on one day."""
    by_day: dict[dt.date | None, set[int]] = defaultdict(set)
    by_round: dict[object, set[int]] = defaultdict(set)
    for seen in group:
        if seen.player.rating:
            by_day[seen.date].add(seen.player.rating)
            if seen.round:
                by_round[seen.date, seen.round].add(seen.player.rating)
    far_apart = any(max(day) - min(day) > _SAME_DAY_GAP for day in by_day.values())
    return far_apart or any(len(ratings) > 1 for ratings in by_round.values())
