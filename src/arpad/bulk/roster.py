"""Everyone who has a rating in a run: one number for each player in each pool."""

import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arpad import names, values
from arpad.formats import fields
from arpad.formats.stream.rows import APART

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
        self._as_written: dict[str, int] = {}
        self._numbers: dict[tuple[str, Id, str], int] = {}

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, people: Sequence[str]) -> NDArray[np.int32]:
        """For the people of a batch."""
        known = self._as_written
        for text in [text for text in people if text not in known]:
            pool, id, name, bot = text.split(APART)
            known[text] = self.enter(sys.intern(pool), fields.player_id(id) if id else None, name)
            if bot:
                self.bots.add(known[text])
        return np.fromiter(map(known.__getitem__, people), np.int32, len(people))

    def find(self, pool: str, id: Id, name: str) -> int | None:
        """By id; else the first bearer of the name, unless they have another id."""
        if id is not None and (number := self._numbers.get((pool, id, ""))) is not None:
            return number
        number = self._numbers.get((pool, None, name_key(name))) if name else None
        return number if number is None or None in (id, self.ids[number]) else None

    def enter(self, pool: str, id: Id, name: str) -> int:
        name = values.clean(name)
        number = self.find(pool, id, name)
        if number is None:
            number = len(self.names)
            self.pools.append(pool)
            self.names.append(name or str(id))
            self.ids.append(None)
        if name:
            self._numbers.setdefault((pool, None, name_key(name)), number)
        if id is not None:
            self.ids[number], self._numbers[pool, id, ""] = id, number
        return number
