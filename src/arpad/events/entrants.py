"""Who is who, in an event whose games each describe their players again."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any, NamedTuple

from arpad.events.spellings import Spellings
from arpad.formats.pairings import shared_id
from arpad.identity import people, similar
from arpad.model import InputError, Month, Place, Player
from arpad.model.errors import Faults
from arpad.model.messages import assumption, warning
from arpad.model.values import quote, some

# One person's ratings for one day may come from different lists, but hardly differ by more.
_SAME_DAY_GAP = 100

_DETAILS = [field.name for field in fields(Player)]
_details_of = attrgetter(*_DETAILS)

KEPT_APART = assumption("Players of one name are taken to be different people. Ids would settle it")
SEVERAL_RATINGS = assumption("The file gives one player several ratings, and the first is used")
_TWO_BOARDS = warning(
    "One name is at two boards in one round, and is taken to be one person. Ids would settle it"
)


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
    later_ratings: tuple[tuple[Player, Month, int], ...]


def identify(
    appearances: Sequence[Appearance], on_server: bool, spellings: Spellings
) -> Identified:
    players: list[Player] = []
    who: dict[int, Player] = {}
    doubts, later = [], []
    for number, (person, namesake) in enumerate(_people(appearances, on_server, spellings), 1):
        person.sort(key=lambda seen: (seen.date or dt.date.max, seen.round or 0))
        versions = list(dict.fromkeys({id(seen.player): seen.player for seen in person}.values()))
        player = _merged(versions, number)
        players.append(player)
        who.update(dict.fromkeys(map(id, person), player))
        if doubt := KEPT_APART if namesake else _doubt(person, versions):
            doubts.append((player, doubt))
        if doubt is SEVERAL_RATINGS:
            later += [(player, month, rating) for month, rating in _monthly(person)]
    return Identified(tuple(players), who, tuple(doubts), tuple(later))


def _monthly(person: list[Appearance]) -> list[tuple[Month, int]]:
    """The first rating of each month, after the first month."""
    ratings: dict[Month, int] = {}
    for seen in person:
        if seen.date and seen.player.rating:
            ratings.setdefault(Month.of(seen.date), seen.player.rating)
    return list(ratings.items())[1:]


def _doubt(person: list[Appearance], versions: list[Player]) -> str | None:
    if len({version.rating for version in versions} - {None}) > 1:
        return SEVERAL_RATINGS
    if any(version.id is not None for version in versions):
        return None
    if versions[1:] and (written := people.joined_spellings(each.name for each in versions)):
        return taken_as_one(written)
    return _TWO_BOARDS if _at_two_boards(person) else None


def taken_as_one(written: Sequence[str]) -> str:
    note = "{} are taken to be one person. If they are two, give each an id"
    return assumption(note, " and ".join(map(quote, written[:5])))


def _at_two_boards(person: list[Appearance]) -> bool:
    boards = {(seen.date, seen.round, seen.opponent) for seen in person if seen.round}
    return len(boards) > len({(date, round) for date, round, _ in boards})


def _merged(versions: list[Player], number: int) -> Player:
    """The earliest value that the file gives for each detail."""
    details: dict[str, Any] = dict(
        zip(_DETAILS, _details_of(versions[0]), strict=True), number=number
    )
    for later in versions[1:]:
        unknown = [name for name, value in details.items() if value is None]
        unknown += ["own_id"] * (details["id"] is None)
        details |= {name: getattr(later, name) for name in unknown}
    return Player(**details)


def _people(
    appearances: Sequence[Appearance], on_server: bool, spellings: Spellings
) -> Iterator[tuple[list[Appearance], bool]]:
    """Each person's appearances, and whether they were parted from a namesake without ids."""
    by_version: dict[int, list[Appearance]] = defaultdict(list)
    for seen in appearances:
        by_version[id(seen.player)].append(seen)
    # A rating helps only to choose among the players who have ids.
    by_rating = len({group[0].player.id is None for group in by_version.values()}) > 1
    described: dict[object, list[Appearance]] = defaultdict(list)
    for group in by_version.values():
        p = group[0].player
        described[p.name, p.id, p.born, p.federation, by_rating and p.rating] += group
    groups = list(described.values())
    entries = [group[0].player for group in groups]

    def are_two(n: int, m: int) -> bool:
        one, other = entries[n], entries[m]
        other_rating = other.id is not None and len({one.rating, other.rating} - {None}) > 1
        return other_rating or spellings.are_two(one.name, other.name)

    found = people.grouped(entries, are_two, on_server)
    _require_clear([group[0] for group in groups], found)
    everyone: dict[int, list[Appearance]] = defaultdict(list)
    for n in sorted(range(len(groups)), key=lambda n: entries[found.person[n]].id is None):
        everyone[found.person[n]] += groups[n]
    parted = {m for n, others in found.namesakes.items() for m in (n, *others)}
    for n, person in everyone.items():
        if entries[n].id is not None:
            yield person, False
        elif on_server or not _clash(person):
            yield person, n in parted
        else:
            by_their_rating: dict[int | None, list[Appearance]] = defaultdict(list)
            for seen in person:
                by_their_rating[seen.player.rating].append(seen)
            yield from ((each, True) for each in by_their_rating.values())


def _require_clear(firsts: Sequence[Appearance], found: people.Grouping) -> None:
    """An id may not stand on two names, nor a name without one fit two ids."""
    faults = Faults()
    for seen, person in zip(firsts, found.person, strict=True):
        first = firsts[person]
        written = {first.player.name, seen.player.name} - {str(seen.player.id)}
        if seen.player.id is not None and len(written) > 1 and not similar.spelt_alike(*written):
            faults.add(shared_id(seen.player, seen.place, first.player, first.place))
    for n, fits in found.undecided.items():
        if len(ids := [firsts[m].player.id for m in fits if firsts[m].player.id]) > 1:
            cause = f"{quote(firsts[n].player.name)} has no id here, and could be {some(ids)}"
            faults.add(InputError(cause, "Give the id", firsts[n].place))
    faults.raise_any()


def _clash(group: list[Appearance]) -> bool:
    """Two ratings in one round, or two far apart on one day."""
    if len({seen.player.rating for seen in group}) < 2:
        return False
    by_day: dict[dt.date | None, set[int]] = defaultdict(set)
    by_round: dict[object, set[int]] = defaultdict(set)
    for seen in group:
        if seen.player.rating:
            by_day[seen.date].add(seen.player.rating)
            if seen.round:
                by_round[seen.date, seen.round].add(seen.player.rating)
    far_apart = any(max(day) - min(day) > _SAME_DAY_GAP for day in by_day.values())
    return far_apart or any(len(ratings) > 1 for ratings in by_round.values())
