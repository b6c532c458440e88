"""Who is the same person from one event to the next."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arpad.events.entrants import KEPT_APART
from arpad.fide.lists import stand_in
from arpad.formats.pairings import shared_id
from arpad.identity import names, similar
from arpad.identity.names import MOST_NAMESAKES, NameIndex
from arpad.identity.people import could_be
from arpad.model import Month, Place, Player
from arpad.model.messages import assumption
from arpad.rating.rated_event import Pool, RatedEvent
from arpad.rating.starting_ratings import Entrant

_BY_NAME_ALONE = assumption("Players of one name in several events are taken to be one person")


class Participation(NamedTuple):
    event: RatedEvent
    entrant: Entrant


@dataclass(eq=False)
class Person:
    """One player's events on one list, in order."""

    entries: list[Participation] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def pool(self) -> Pool:
        return self.entries[0].event.pool

    @property
    def player(self) -> Player:
        """As their latest event shows them."""
        return self.entries[-1].entrant.player


class People:
    """Links entrants by id, or by a name where nothing tells them apart."""

    def __init__(self) -> None:
        self._by_id: dict[tuple[Pool, int | str], Person] = {}
        self._by_name: dict[Pool, NameIndex[Person]] = defaultdict(NameIndex)

    def add(self, event: RatedEvent, entrants: Sequence[Entrant]) -> list[Person]:
        """Who each of the next event's entrants is."""
        earlier, on_server, people = self._by_name[event.pool], bool(event.site), []
        found = {
            entrant.player: earlier.find(entrant.player.name, on_server, MOST_NAMESAKES)
            for entrant in (entrants if earlier else ())
        }
        claims: dict[Person, list[Player]] = defaultdict(list)
        for player, namesakes in found.items():
            for fit in _fits(player, namesakes, event):
                claims[fit].append(player)

        for entrant in entrants:
            player, namesakes = entrant.player, found.get(entrant.player, [])
            person = self._with_id(event, entrant) or _only_fit(player, namesakes, claims, event)
            if person is None:
                person = Person()
                earlier.add(player.name, person)
                for other in namesakes:
                    if not (player.id and other.player.id):
                        person.doubts.append(KEPT_APART)
                        other.doubts.append(KEPT_APART)
            person.entries.append(Participation(event, entrant))
            people.append(person)
            if player.id:
                self._by_id.setdefault((event.pool, player.id), person)
        return people

    def in_standard(self, person: Person) -> Person | None:
        """A rapid or blitz player among those of the standard events."""
        kind, player = stand_in(person.pool.type), person.player
        if kind is None or person.pool.site:
            return None
        by_id = self._by_id.get((Pool(kind), player.id or 0))
        if by_id and similar.spelt_alike(by_id.player.name, player.name):
            return by_id
        named = self._by_name[Pool(kind)].find(player.name, most=MOST_NAMESAKES)
        fits = [each for each in named if could_be(each.player, player)]
        return fits[0] if len(fits) == 1 else None

    def _with_id(self, event: RatedEvent, entrant: Entrant) -> Person | None:
        player = entrant.player
        if not (person := self._by_id.get((event.pool, player.id or 0))):
            return None
        known_event, known = person.entries[-1].event, person.player
        if known_event is not event and similar.spelt_alike(known.name, player.name):
            return person
        if known.own_id != player.own_id:  # A club's id that happens to be someone's FIDE id.
            return None
        here, there = Place(event.tournament.source), Place(known_event.tournament.source)
        raise shared_id(player, here, known, there)


def _fits(player: Player, namesakes: Sequence[Person], event: RatedEvent) -> Sequence[Person]:
    """The people whom a player of a later event may be."""

    def is_possible(person: Person) -> bool:
        # One list gives one person one rating.
        one_list = Month.of(person.entries[-1].event.start) == Month.of(event.start)
        other_rating = one_list and not event.site and person.player.rating != player.rating
        return not other_rating and could_be(person.player, player, bool(event.site))

    return names.closest(player.name, [*filter(is_possible, namesakes)], lambda p: p.player.name)


def _only_fit(
    player: Player,
    namesakes: Sequence[Person],
    claims: Mapping[Person, Sequence[Player]],
    event: RatedEvent,
) -> Person | None:
    """The one person whom the player may be, unless another of the event has as good a claim."""
    fits = [person for person in namesakes if player in claims.get(person, ())]
    if len(fits) != 1 or fits[0].entries[-1].event is event:
        return None
    person, known = fits[0], fits[0].player
    rivals = [each for each in claims[person] if each.rating == known.rating] or claims[person]
    if list(names.closest(known.name, rivals, lambda each: each.name)) != [player]:
        return None
    if not (event.site or (player.rating and player.rating == known.rating)):
        person.doubts.append(_BY_NAME_ALONE)
    return person
