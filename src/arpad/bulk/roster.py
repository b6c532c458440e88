"""Everyone who has a rating in a run: one number for each player in each pool."""

import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arpad.formats import fields
from arpad.formats.stream.rows import APART
from arpad.identity import names
from arpad.model import values

Id = int | str | None


def name_key(name: str) -> str:
    """A real name in any spelling of `names.same`; a user name in any case."""
    if " " not in name and "," not in name:
        return name.casefold()
    surname, _, given = name.partition(",")
    return " ".join(names.words(f"{given} {surname}"))


class Roster:
    def __init__(self) -> None:
        self.pools: list[str] = []
        self.names: list[str] = []
        self.ids: list[Id] = []
        self.bots: set[int] = set()
        self._numbers: dict[tuple[str, Id, str], int] = {}

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, people: Sequence[str]) -> NDArray[np.int32]:
        """For the people of a batch."""
        numbers = []
        for pool, id, name, bot in (text.split(APART) for text in people):
            numbers.append(self.enter(sys.intern(pool), fields.player_id(id) if id else None, name))
            if bot:
                self.bots.add(numbers[-1])
        return np.array(numbers, np.int32)

    def find(self, pool: str, id: Id, name: str) -> int | None:
        return self._found(pool, id, name_key(name))

    def _found(self, pool: str, id: Id, key: str) -> int | None:
        """By id; else the first bearer of the name, unless they have another id."""
        if id is not None and (number := self._numbers.get((pool, id, ""))) is not None:
            return number
        number = self._numbers.get((pool, None, key))
        return number if number is None or None in (id, self.ids[number]) else None

    def enter(self, pool: str, id: Id, name: str) -> int:
        name = values.clean(name)
        if name[:-2].isdigit():  # A column of numbers with a gap in it is saved as 1.0, 2.0.
            name = name.removesuffix(".0")
        number = self._found(pool, id, key := name_key(name))
        if number is None:
            number = len(self.names)
            self.pools.append(pool)
            self.names.append(name or str(id))
            self.ids.append(None)
        if key:
            self._numbers.setdefault((pool, None, key), number)
        if id is not None:
            self.ids[number], self._numbers[pool, id, ""] = id, number
        return number
