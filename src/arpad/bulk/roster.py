"""Everyone who has a rating in a run: one number for each player in each pool.

While the games are read, each id and each spelling without an id is an entry of its own. Only when
all have been read can `people` tell which entries are one person.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arpad.formats import fields
from arpad.identity import names, people, similar
from arpad.identity.names import MOST_NAMESAKES, NameIndex
from arpad.model import Player, Status, values
from arpad.model.messages import assumption
from arpad.model.values import quote, some

Id = int | str | None

_PROOFREAD = 5000
"""Among more names than this, so many are alike that a note on them would not help."""

ABSENT = {Status.BYE: -1, Status.UNNAMED: -2}
"""The numbers of names that stand for no player."""


class People(NamedTuple):
    """Players as a file writes them, by columns."""

    pools: Sequence[str]
    servers: Sequence[str | None]
    names: Sequence[str]
    ids: Sequence[str]
    bots: Sequence[bool]


class Roster:
    def __init__(self) -> None:
        self.pools: list[str] = []
        self.names: list[str] = []
        self.ids: list[Id] = []
        self.bots: set[int] = set()
        self._personal: list[int] = []
        """The entries that had neither an id nor an account's name when they were made."""
        self._plain: dict[tuple[str, tuple[str, ...]], int] = {}
        self._first_spelt = array("i")
        self._by_id: dict[str, dict[Id, int]] = defaultdict(dict)
        self._by_spelling: dict[str, dict[str, int]] = defaultdict(dict)
        self._other_names: dict[tuple[int, str], None] = {}
        self._own_ids: set[int] = set()
        self._server_pools: set[str] = set()

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, described: People, own_ids: bool) -> NDArray[np.int32]:
        """For the people of a batch."""
        numbers = []
        for pool, server, name, id_text, bot in zip(*described, strict=True):
            id, name = fields.player_id(id_text) if id_text else None, values.clean(name)
            if absent := fields.absence(name, id is not None, server is not None):
                numbers.append(ABSENT[absent])
                continue
            if server:
                self._server_pools.add(pool)
            numbers.append(number := self.enter(pool, id, name))
            if id and own_ids:
                self._own_ids.add(number)
            if bot:
                self.bots.add(number)
        return np.array(numbers, np.int32)

    def enter(self, pool: str, id: Id, name: str) -> int:
        if name[:-2].isdigit():  # A column of numbers with a gap in it is saved as 1.0, 2.0.
            name = name.removesuffix(".0")
        new = len(self.names)
        if id is None:
            number = self._by_spelling[pool].setdefault(names.spelling(name), new)
        else:
            number = self._by_id[pool].setdefault(id, new)
        if number == new:
            self.pools.append(pool)
            self.names.append(name or str(id))
            self.ids.append(id)
            exact = id is not None or names.is_account(name, pool in self._server_pools)
            first = number if exact else self._plain.setdefault((pool, names.plainly(name)), number)
            self._first_spelt.append(first)
            if not exact:
                self._personal.append(number)
        elif id is not None and name != self.names[number]:
            self._other_names[number, name] = None
        return number

    def first_spelt(self, numbers: NDArray[np.int32]) -> NDArray[np.int32]:
        """The entries as they were first spelt, so that a copy is known without its accents."""
        return np.array(self._first_spelt or [0], np.int32).take(numbers, mode="clip")

    def _named(self) -> Iterator[tuple[int, str]]:
        yield from enumerate(self.names)
        yield from self._other_names

    def pools_by_player(self) -> Callable[[Player], list[str]]:
        """A search for the pools that a listed player may have played in, so far."""
        pools, index = (
            list(dict.fromkeys(self.pools)),
            NameIndex((name, n) for n, name in self._named()),
        )

        def find(player: Player) -> list[str]:
            by_id = [pool for pool in pools if player.id in self._by_id[pool]]
            by_name = [
                self.pools[n]
                for n in index.find(player.name, most=MOST_NAMESAKES)
                if None in (player.id, self.ids[n]) or (player.fide_id and n in self._own_ids)
                if names.same(player.name, self.names[n], self.pools[n] in self._server_pools)
                or self.ids[n]
            ]
            return list(dict.fromkeys([*by_id, *by_name]))

        return find

    def alike(self, on_fides_list: Collection[int]) -> dict[str, list[tuple[int, Player]]]:
        """In each pool, the entries that have the name of another and may be the same person."""
        # A club's own id says nothing about who a player is on FIDE's list.
        unsure = self._own_ids.difference(on_fides_list) if on_fides_list else ()
        ids = [None if n in unsure else id for n, id in enumerate(self.ids)] if unsure else self.ids
        if None not in ids:
            return {}
        # An account can be the same only as a name with an id or a comma, and most runs have none.
        written = "".join(self.names)
        every_name = any(ids) or "," in written
        if not every_name and self._server_pools.issuperset(self.pools) and " " not in written:
            return {}
        first: dict[tuple[str, str], tuple[int, str]] = {}
        found: dict[tuple[int, str], None] = {}
        for entry in self._named() if every_name else ((n, self.names[n]) for n in self._personal):
            pool = self.pools[entry[0]]
            if every_name or not names.is_account(entry[1], pool in self._server_pools):
                for key in names.keys(entry[1]):
                    if (other := first.setdefault((pool, key), entry))[0] != entry[0]:
                        found[other] = found[entry] = None
        by_pool = defaultdict(list)
        for number, name in sorted(found):
            by_pool[self.pools[number]].append((number, Player(name, id=ids[number])))
        return by_pool

    def slips(self) -> Iterator[tuple[int, int]]:
        """The entries of one pool whose names may be one, mistyped."""
        for pool in dict.fromkeys(self.pools) if len(self) <= _PROOFREAD else ():
            entries = {name: n for n, name in enumerate(self.names) if self.pools[n] == pool}
            for one, other in () if pool in self._server_pools else similar.slips(entries):
                if not (self.ids[entries[one]] and self.ids[entries[other]]):
                    yield entries[one], entries[other]

    def numbered(
        self, alike: dict[str, list[tuple[int, Player]]]
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """For each entry, the first entry of its name, and the first of its very spelling."""
        name, spelling = np.tile(np.arange(len(self), dtype=np.int32), (2, 1))
        for entries in alike.values():
            who, first = (
                names.numbered(player.name for _, player in entries),
                dict[int | str, int](),
            )
            for number, player in entries:
                name[number] = min(name[number], first.setdefault(who[player.name], number))
                spelling[number] = first.setdefault(names.spelling(player.name), number)
        return name, spelling

    def people(
        self,
        alike: dict[str, list[tuple[int, Player]]],
        are_two: Callable[[int, int], bool],
        notes: list[str],
    ) -> NDArray[np.int32]:
        """For each entry, the entry that stands for its person."""
        person = np.arange(len(self), dtype=np.int32)
        written: dict[int, list[str]] = defaultdict(list)
        undecided = []
        for pool, entries in alike.items():
            numbers, players = zip(*entries, strict=True)

            def apart(n: int, m: int, numbers: Sequence[int] = numbers) -> bool:
                one, other = numbers[n], numbers[m]
                return one != other and ({one, other} <= self._own_ids or are_two(one, other))

            found = people.grouped(players, apart, pool in self._server_pools)
            for (number, player), n in zip(entries, found.person, strict=True):
                person[number] = numbers[n]
                written[numbers[n]].append(player.name)
            undecided += [players[n].name for n in found.undecided]
        joined = (people.joined_spellings(each) for n, each in written.items() if not self.ids[n])
        if pairs := [" and ".join(map(quote, each)) for each in joined if each]:
            note = "Spellings of one name are taken to be one player, unless they have ids: {}"
            notes.append(assumption(note, some(pairs, 3)))
        if undecided:
            note = (
                "Some games give a name that several players have, but no id. "
                "They go to a separate player of that name: {}"
            )
            notes.append(assumption(note, some(dict.fromkeys(undecided), 3)))
        return person

    def merge(self, person: NDArray[np.int32], wanted: NDArray[np.bool_]) -> NDArray[np.int32]:
        """Keep one number for each person who has a `wanted` entry. Return each entry's number."""
        entries = np.flatnonzero(wanted)
        _, first, place = np.unique(person[entries], return_index=True, return_inverse=True)
        numbers = np.zeros(len(self), np.int32)
        numbers[entries] = np.argsort(np.argsort(first))[place]
        kept = entries[np.sort(first)].tolist()
        self.ids = [self.ids[n] or self.ids[person[n]] for n in kept]
        self.pools, self.names = [self.pools[n] for n in kept], [self.names[n] for n in kept]
        self.bots = {int(numbers[n]) for n in self.bots if wanted[n]}
        return numbers
