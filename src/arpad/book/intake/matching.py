"""Finding a report's players in the book: by id, else by a name that only one player can bear."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import permutations
from typing import NamedTuple

from arpad import names
from arpad.book.facts.doubts import Likeness
from arpad.book.facts.players import COLUMNS, PRESENT, Member
from arpad.book.facts.store import Store, among
from arpad.model import Player

# No more like names than this are compared, which keeps the time linear.
_MOST_COMPARED = 50
_MOST_REPORTED = 5


class Match(NamedTuple):
    """A player of the book, or else those whom a report's player resembles."""

    number: int | None = None
    like: tuple[tuple[int, Likeness], ...] = ()

    @property
    def candidates(self) -> list[int]:
        return [self.number] if self.number else [number for number, _ in self.like]

    @property
    def has_anothers_id(self) -> bool:
        return any(kind is Likeness.ID for _, kind in self.like)


def _exact_keys(name: str) -> set[object]:
    return {names.key(name), *names.run_together(name)}


def _near_keys(name: str) -> Iterator[object]:
    """Near names share a whole word, and the beginning or the end of another."""
    words = names.words(name)[:6]
    for whole, other in permutations(("", *words) if len(words) == 1 else words, 2):
        if other:
            yield from (
                ((whole, other[0]), (whole, "", other[-2:]))
                if other.isalpha()
                else ((whole, other),)
            )


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


class Register:
    """The part of the book that a batch of reports can refer to."""

    def __init__(self, store: Store, entrants: Collection[Player]) -> None:
        self._store = store
        self.known: dict[int, Member] = {}
        self._by_id: dict[object, list[int]] = defaultdict(list)
        self._by_name: dict[object, list[int]] = defaultdict(list)
        self._indexed: set[int] = set()
        self._gone: set[int] = set()
        query = f"SELECT {COLUMNS} FROM player WHERE {PRESENT}"
        ids = among({player.id for player in entrants if player.id is not None})
        for row in store.db.execute(f"{query} AND id IN (SELECT value FROM json_each(?))", [ids]):
            self.known[row[0]] = Member._make(row)
            self._by_id[row[2]].append(row[0])

        strangers = [player for player in entrants if self._by_its_id(player) is None]
        self._all_have_ids = all(p.id is not None and p.id not in self._by_id for p in strangers)
        if strangers:
            # Two of FIDE's ids are two people, however alike their names.
            query += " AND id IS NULL" if self._all_have_ids and store.from_fide else ""
            words = {
                word
                for p in strangers
                for word in (*names.words(p.name), *names.run_together(p.name))
            }
            lone = any(len(names.words(p.name)) == 1 for p in strangers)
            for row in store.progress(store.db.execute(query), "Matching names", "players"):
                theirs = names.words(row[1])
                if not words.isdisjoint(theirs) or (lone and len(theirs) <= 3):
                    self._index(Member._make(row))

    def _index(self, player: Member) -> None:
        self.known[player.number] = player
        self._indexed.add(player.number)
        keys = _exact_keys(player.name)
        if player.id is None or not self._all_have_ids:
            keys.update(_near_keys(player.name), names.words(player.name))
        for key in keys:
            self._by_name[key].append(player.number)

    def note(self, player: Member) -> None:
        """Take in a player who is new, or whose details have changed."""
        was = self.known.get(player.number)
        self._gone.discard(player.number)
        if player.id is not None and player.number not in self._by_id[player.id]:
            self._by_id[player.id].append(player.number)
        if was is None or was.name != player.name:
            self._index(player)
        self.known[player.number] = player

    def forget(self, number: int) -> None:
        self._gone.add(number)

    def _bearers(self, id: object) -> list[int]:
        return [
            n for n in self._by_id.get(id, ()) if self.known[n].id == id and n not in self._gone
        ]

    def _by_its_id(self, player: Player) -> int | None:
        for number in self._bearers(player.id):
            name = self.known[number].name
            if name == player.name or not names.unrelated(name, player.name):
                return self._store.person(number)
        return None

    def match(self, entrants: Collection[Player]) -> dict[Player, Match]:
        """One event's players. No two of them are one player of the book."""
        by_id = {player: self._by_its_id(player) for player in entrants}
        taken = set(by_id.values())
        found = {
            p: Match(number) if number else self._by_its_name(p, taken)
            for p, number in by_id.items()
        }
        claims = Counter(match.number for match in found.values())
        return {
            player: match
            if match.number is None or claims[match.number] == 1
            else Match(None, ((match.number, Likeness.NAMESAKE),))
            for player, match in found.items()
        }

    def _found(self, keys: Collection[object], taken: set[int | None]) -> list[Member]:
        numbers = {n for key in keys for n in self._by_name.get(key, ())[-_MOST_COMPARED:]}
        return [
            self.known[n]
            for n in sorted(numbers - self._gone)
            if self._store.person(n) not in taken
        ]

    def _by_its_name(self, player: Player, taken: set[int | None]) -> Match:
        person = self._store.person
        # Reports put national ids in FIDE's column, where they may be someone else's.
        like = {person(number): Likeness.ID for number in self._bearers(player.id)}
        id = None if like else player.id
        namesakes = [
            m
            for m in self._found(_exact_keys(player.name), taken)
            if names.same(m.name, player.name)
        ]
        fits = {
            person(m.number)
            for m in namesakes
            if not (
                _differ(m.id, id)
                or _differ(m.born, player.born)
                or _differ(m.federation, player.federation)
            )
        }
        if len(fits) == 1:
            return Match(fits.pop(), tuple(like.items()))
        for each in namesakes:
            two_people = _differ(each.id, id) and (
                self._store.from_fide or _differ(each.born, player.born)
            )
            if not two_people and (not fits or person(each.number) in fits):
                like.setdefault(person(each.number), Likeness.NAMESAKE)
        if not like:
            words = names.words(player.name)
            keys = [
                *_near_keys(player.name),
                *(words if len(words) == 1 else ((word,) for word in words)),
            ]
            for each in self._found(keys, taken):
                apart = _differ(each.id, id) or _differ(each.born, player.born)
                if not apart and names.near(each.name, player.name):
                    like.setdefault(person(each.number), Likeness.NEAR)
        return Match(None, tuple(like.items())[:_MOST_REPORTED])
