"""Who is the same person from one event to the next."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arpad.fide.working import Card
from arpad.formats.pairings import shared_id
from arpad.identity import names
from arpad.model import Month, Place
from arpad.rating.list_lookup import could_be
from arpad.rating.selection import Pool, RatedEvent
from arpad.rating.starting_ratings import Entrant

# More namesakes than this are not searched, which keeps the time linear.
_MOST_NAMESAKES = 20


class Participation(NamedTuple):
    event: RatedEvent
    entrant: Entrant
    card: Card


@dataclass(eq=False)
class Person:
    """One player's events on one list, in order."""

    entries: list[Participation] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


class People:
    """Links entrants by id, or by a name where nothing tells them apart."""

    def __init__(self) -> None:
        self.everyone: list[Person] = []
        self._by_id: dict[tuple[Pool, int | str], Person] = {}
        self._by_name: dict[tuple[Pool, tuple[str, ...]], list[Person]] = defaultdict(list)

    def add(self, event: RatedEvent, entrants: Iterable[tuple[Entrant, Card]]) -> None:
        pool = event.pool
        entrants = list(entrants)
        twins = Counter((names.key(e.player.name), e.player.rating) for e, _ in entrants)
        newcomers = []
        for entrant, card in entrants:
            player, name = entrant.player, names.key(entrant.player.name)
            namesakes = self._by_name.get((pool, name), [])[-_MOST_NAMESAKES:]
            person = self._by_id.get((pool, player.id or 0))
            if person:
                _require_one_name(person, event, entrant)
            elif twins[name, player.rating] == 1:
                person = _only_fit(namesakes, event, entrant)
            if person is None:
                person = Person()
                self.everyone.append(person)
                newcomers.append((name, person))
                for other in namesakes:
                    if not (player.id and other.entries[-1].entrant.player.id):
                        for each in (person, other):
                            each.doubts.append("Kept apart from a namesake; ids would settle it")
            person.entries.append(Participation(event, entrant, card))
            if player.id:
                self._by_id[pool, player.id] = person
        for name, person in newcomers:
            self._by_name[pool, name].append(person)


def _require_one_name(person: Person, event: RatedEvent, entrant: Entrant) -> None:
    known_event, known, _ = person.entries[-1]
    if known_event is event or not names.compatible(known.player.name, entrant.player.name):
        here, there = Place(event.tournament.source), Place(known_event.tournament.source)
        raise shared_id(entrant.player, here, known.player, there)


def _only_fit(namesakes: list[Person], event: RatedEvent, entrant: Entrant) -> Person | None:
    fits = []
    for person in namesakes:
        known_event, known, _ = person.entries[-1]
        # One list gives one person one rating.
        one_list = Month.of(known_event.start) == Month.of(event.start) and not event.site
        same_rating = known.player.rating == entrant.player.rating
        possible = known_event is not event and (same_rating or not one_list)
        if possible and could_be(known.player, entrant.player):
            fits.append((person, same_rating))
    if len(fits) != 1:
        return None
    person, same_rating = fits[0]
    if not (event.site or (same_rating and entrant.player.rating)):
        person.doubts.append("Taken to be one person in several events by name alone")
    return person
