"""Finding a report's players in the book: by id, else by a name that only one player can bear."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import permutations
from operator import attrgetter
from typing import Any, NamedTuple

from arpad.book.storage.co_appearances import Meetings
from arpad.book.storage.players import COLUMNS, FROM_AN_AGE, PRESENT, Member
from arpad.book.storage.possible_duplicates import Likeness
from arpad.book.storage.store import Store, among
from arpad.identity import names, similar
from arpad.identity.names import MOST_NAMESAKES
from arpad.identity.people import could_be
from arpad.model import Player, Tournament

_MOST_REPORTED = 5

Likenesses = tuple[tuple[int, Likeness], ...]


class Match(NamedTuple):
    """A player of the book, or else those whose name or id a report's player has."""

    number: int | None = None
    """Of a merged player, the entry that fits, so that undoing the merge returns the games."""
    like: Likenesses = ()

    @property
    def has_anothers_id(self) -> bool:
        return any(kind is Likeness.ID for _, kind in self.like)


def _near_keys(name: str) -> Iterator[object]:
    """Near names share a whole word, and the beginning or the end of another."""
    words = names.words(name)[:6]
    for whole, other in permutations(("", *words) if len(words) == 1 else words, 2):
        if other.isalpha():
            yield from ((whole, other[0]), (whole, "", other[-2:]))
        elif other:
            yield whole, other


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


class Register:
    """The part of the book that a batch of reports can refer to."""

    def __init__(self, store: Store, entrants: Collection[Player]) -> None:
        self._store = store
        self.known: dict[int, Member] = {}
        self._by_id: dict[object, list[int]] = defaultdict(list)
        self._by_name: dict[object, list[int]] = defaultdict(list)
        self._former = names.NameIndex[tuple[str, int]]()
        self._gone: set[int] = set()
        query = f"SELECT {COLUMNS} FROM player WHERE {PRESENT}"
        ids = among({player.id for player in entrants if player.id is not None})
        for row in store.db.execute(f"{query} AND id IN (SELECT value FROM json_each(?))", [ids]):
            self.known[row[0]] = Member._make(row)
            self._by_id[row[2]].append(row[0])

        strangers = [player for player in entrants if self._plainly(player) is None]
        self._new_ids_only = all(
            self._telling_id(p) is not None and p.id not in self._by_id for p in strangers
        )
        if strangers:
            # Two of FIDE's ids are two people, however alike their names.
            query += " AND id IS NULL" if self._new_ids_only and store.from_fide else ""
            self._index_like(
                strangers, store.progress(store.db.execute(query), "Matching", "players")
            )
            former = f"""SELECT former_name.name, {COLUMNS.replace("name", "player.name")}
                FROM former_name JOIN player ON number = player WHERE {PRESENT}"""
            for name, *details in store.db.execute(former):
                self.known.setdefault(details[0], Member._make(details))
                self._former.add(name, (name, details[0]))

    def _telling_id(self, player: Player) -> int | str | None:
        """A club's own id says nothing in a book of FIDE's ids."""
        return None if player.own_id and self._store.from_fide else player.id

    def _index_like(self, strangers: Collection[Player], rows: Iterable[tuple[Any, ...]]) -> None:
        words = {word for player in strangers for word in names.words(player.name)}
        lone = any(len(names.words(player.name)) == 1 for player in strangers)
        may_be_one = names.sieve({player.name for player in strangers})
        for row in rows:
            theirs = names.words(row[1])
            if lone or len(theirs) == 1 or not words.isdisjoint(theirs) or may_be_one(row[1]):
                self._index(Member._make(row))

    def _index(self, player: Member) -> None:
        self.known[player.number] = player
        keys: set[object] = {*names.keys(player.name)}
        if player.id is None or not self._new_ids_only:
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

    def _bearers(self, id: object) -> list[Member]:
        found = [self.known[n] for n in self._by_id.get(id, ()) if n not in self._gone]
        return [each for each in found if each.id == id]

    def _plainly(self, player: Player) -> int | None:
        """The bearer of a player's id, if their names agree too."""
        alike = None
        for number in self._by_id.get(player.id, ()):
            if (known := self.known[number]).id == player.id and number not in self._gone:
                if known.name == player.name:
                    return number
                alike = alike or (number if names.same(known.name, player.name) else None)
        return alike

    def _found(self, keys: Iterable[object]) -> list[Member]:
        numbers = {n for key in keys for n in self._by_name.get(key, ())[-MOST_NAMESAKES:]}
        return [self.known[number] for number in sorted(numbers - self._gone)]

    def _named(self, name: str, on_server: bool) -> list[Member]:
        """Those who bear a name or, if nobody does, those who bore it until they were renamed."""
        found = self._found(names.keys(name))
        return [each for each in found if names.same(each.name, name, on_server)] or [
            self.known[number]._replace(name=former)
            for former, number in self._former.find(name, on_server)
            if number not in self._gone
        ]

    def match(self, tournament: Tournament) -> dict[Player, Match]:
        """One event's players. Two are one player of the book only if the event allows it."""
        person = self._store.person
        plain = {player: self._plainly(player) for player in tournament.players}
        taken = {number for number in plain.values() if number}
        found = {
            p: Match(number) if number else self._searched(p, taken, bool(tournament.site))
            for p, number in plain.items()
        }
        claims, meetings = defaultdict(list), Meetings(tournament)
        for player, match in found.items():
            if match.number:
                claims[person(match.number)].append(player)
        for number, rivals in claims.items():
            spellings = len(rivals) == len({found[player].number for player in rivals})
            if len(rivals) > 1 and (not spellings or meetings.are_several(rivals)):
                claim = {p: found[p].number if spellings else plain[p] for p in rivals}
                if not any(claim.values()):
                    closest = names.closest(
                        self.known[found[rivals[0]].number or 0].name, rivals, attrgetter("name")
                    )
                    claim[closest[0]] = None if closest[1:] else number
                doubtful = [player for player in rivals if claim[player] != number]
                found |= dict.fromkeys(doubtful, Match(None, ((number, Likeness.NAMESAKE),)))
        return found

    def _searched(self, player: Player, taken: Collection[int], on_server: bool) -> Match:
        person, bearers = self._store.person, self._bearers(player.id)
        id = None if bearers else self._telling_id(player)
        namesakes = [
            each for each in self._named(player.name, on_server) if each.number not in taken
        ]
        shown = replace(player, id=id)
        namesakes = [self._seen_by(player, each) for each in namesakes]
        fits = [each for each in namesakes if could_be(each.as_player(), shown, on_server)]
        if not self._store.from_fide:
            fits = list(names.closest(player.name, fits, attrgetter("name")))
        people = {person(each.number) for each in fits}
        if bearers and (found := self._under_another_name(player, bearers[0], fits)):
            return found
        if len(people) == 1 and not bearers:
            return Match(fits[0].number)
        like = {person(each.number): Likeness.ID for each in bearers}
        for each in fits or namesakes:
            if not (
                _differ(each.id, id) and (self._store.from_fide or _differ(each.born, player.born))
            ):
                like.setdefault(person(each.number), Likeness.NAMESAKE)
        return Match(None, tuple(like.items())[:_MOST_REPORTED])

    def _seen_by(self, player: Player, known: Member) -> Member:
        """With the report's year of birth, where that fits the age on the opening list."""
        if player.born and known.born == player.born + 1:
            sql = "SELECT born_given FROM player WHERE number = ?"
            if self._store.value(sql, known.number) == FROM_AN_AGE:
                return known._replace(born=player.born)
        return known

    def _under_another_name(
        self, player: Player, bearer: Member, fits: list[Member]
    ) -> Match | None:
        """A name may change, but an id may also be mistyped, or be a national one."""
        if not (
            fits or similar.unrelated(bearer.name, player.name) or _differ(bearer.born, player.born)
        ):
            return Match(bearer.number)
        person = self._store.person(bearer.number)
        sql = "SELECT 1 FROM doubt WHERE player = ? AND other = ? AND kind = 'id'"
        met_before = (each for each in fits if self._store.value(sql, each.number, person))
        return next((Match(each.number, ((person, Likeness.ID),)) for each in met_before), None)

    def renamed(self, matches: Mapping[Player, Match]) -> Iterator[str]:
        for player, match in matches.items():
            if match.number and player.id and self.known[match.number].name != player.name:
                name = self.known[match.number].name
                if not (names.same(name, player.name) or similar.near(name, player.name)):
                    yield f"{player.name} as {name}"

    def near(self, player: Player) -> Likenesses:
        """Those whose name is a slip or an initial away."""
        words = names.words(player.name)
        alone = words if len(words) == 1 else [(word,) for word in words]
        like = {
            self._store.person(each.number): Likeness.NEAR
            for each in self._found([*_near_keys(player.name), *alone])
            if not (_differ(each.id, player.id) or _differ(each.born, player.born))
            and similar.near(each.name, player.name)
        }
        return tuple(like.items())[:_MOST_REPORTED]
