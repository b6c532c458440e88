"""Whether two entries are one person.

Entries with one id are. Otherwise they need the same name, and nothing that tells them apart:
another id, birth year or federation, or a sign that two spellings belong to two people.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from arpad.identity import names
from arpad.identity.names import MOST_NAMESAKES, NameIndex
from arpad.model import Player

Who = TypeVar("Who", bound=Hashable)


class Board(NamedTuple, Generic[Who]):
    """One game of a player."""

    when: Hashable
    """Its event, day and round or, without a round, something that only this game has."""
    opponent: Who
    """Equal for all spellings of the opponent's name, unless that is the player's own name too."""


def play_at_once(one: Iterable[Board[Who]], other: Iterable[Board[Who]]) -> bool:
    """Whether they meet each other, or have different opponents in one round."""
    opponents = defaultdict(set)
    for when, opponent in one:
        opponents[when].add(opponent)
    return any(opponents[when] - {opponent} for when, opponent in other if when in opponents)


def could_be(one: Player, other: Player, on_server: bool = False) -> bool:
    """One name, and no detail that tells them apart."""
    details = (one.id, other.id), (one.born, other.born), (one.federation, other.federation)
    return all(mine == theirs for mine, theirs in details if mine and theirs) and names.same(
        one.name, other.name, on_server
    )


class Grouping(NamedTuple):
    """Which entries are one person. Entries are known by their positions."""

    person: list[int]
    """For each entry, the one that stands for its person."""
    namesakes: dict[int, list[int]]
    """The entries without an id that were kept apart from others of their name, with those."""
    undecided: dict[int, list[int]]
    """The entries that could be any of several people, with those. They are kept apart."""


def grouped(
    entries: Sequence[Player], are_two: Callable[[int, int], bool], on_server: bool = False
) -> Grouping:
    """Group entries into people. `are_two` is asked about entries that could be one."""
    first_with_id: dict[object, int] = {}
    person = [
        n if p.id is None else first_with_id.setdefault(p.id, n) for n, p in enumerate(entries)
    ]
    grouping = Grouping(person, {}, {})
    if not (without_id := [n for n, entry in enumerate(entries) if entry.id is None]):
        return grouping

    def vagueness(n: int) -> tuple[int, bool]:
        entry = entries[n]
        return (entry.born, entry.federation).count(None), "," not in entry.name

    # The vaguer an entry, the later it is placed, so that it sees everyone whom it could be.
    index = NameIndex((entry.name, n) for n, entry in enumerate(entries) if entry.id is not None)
    for n in sorted(without_id, key=vagueness):
        entry = entries[n]
        if namesakes := index.find(entry.name, on_server, MOST_NAMESAKES):
            others = {
                person[m]
                for m in namesakes
                if not could_be(entry, entries[m], on_server) or are_two(n, m)
            }
            fits = [m for m in namesakes if person[m] not in others]
            fits = list(names.closest(entry.name, fits, lambda m: entries[m].name))
            people = list(dict.fromkeys(person[m] for m in fits))
            if len(people) == 1:
                person[n] = people[0]
            else:
                grouping.namesakes[n] = list(dict.fromkeys(person[m] for m in namesakes))
            if len(people) > 1:
                grouping.undecided[n] = people
        index.add(entry.name, n)
    return grouping


def joined_spellings(written: Iterable[str]) -> list[str]:
    """One person's spellings, if they differ in more than case, accents and a comma's order."""
    distinct: dict[tuple[str, ...], str] = {}
    for name in sorted(dict.fromkeys(written), key=lambda name: "," not in name):
        if len(distinct) < MOST_NAMESAKES and names.words(name) not in distinct:
            distinct |= dict.fromkeys(names.word_orders(name), name)
    found = list(dict.fromkeys(distinct.values()))
    return found if len(found) > 1 else []
