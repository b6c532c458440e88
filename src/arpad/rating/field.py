"""Rating some reports month by month, with the lists taken from files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from arpad.identity.names import same
from arpad.model import Month, Player
from arpad.model.values import about
from arpad.rating.cards import Basis, LeftOut, StartingRating, build_cards
from arpad.rating.event_parts import EventPart
from arpad.rating.list_lookup import ListIndex
from arpad.rating.next_list import ListCard, NextList, Period
from arpad.rating.people import People, Person
from arpad.rating.player_facts import PlayerFacts, junior_birth_year
from arpad.rating.rated_event import RatedEvent
from arpad.rating.reported_player import Appearance, ReportedPlayer
from arpad.rating.results import PlayerResult, one_player
from arpad.rating.selection import Selection
from arpad.rating.starting_ratings import EventRatings


class Outcome(NamedTuple):
    results: dict[Person, PlayerResult]
    """By list and by rating."""
    starts: dict[EventPart, dict[Player, StartingRating]]
    left_out: list[LeftOut]
    notes: list[str]

    def find(self, who: str | int) -> list[Person]:
        """One player, once for each type that they played."""
        found = one_player(who, list(self.results.values()))
        return [
            person for person, result in self.results.items() if any(result is r for r in found)
        ]


class Field:
    """The players of some events, each linked from event to event."""

    def __init__(
        self, selection: Selection, lists: Sequence[ListIndex], match_games: int | None
    ) -> None:
        self._selection, self._match_games = selection, match_games
        self._people = People()
        self._who: dict[RatedEvent, dict[Player, Person]] = {}
        self._ratings: dict[EventPart, EventRatings] = {}
        self.appearances: dict[Person, list[Appearance]] = defaultdict(list)
        self._pools: dict[Person, list[Period]] = defaultdict(list)
        for part in selection.earlier:
            self._pool(part, EventRatings(part.event, lists))
        for part in selection.parts:
            ratings = self._ratings[part] = EventRatings(
                part.event, lists, monthly=part.is_one_of_several
            )
            for player, person in self._linked(part, ratings).items():
                self.appearances[person].append(Appearance(part, player, ratings))

    def _linked(self, part: EventPart, ratings: EventRatings) -> dict[Player, Person]:
        if part.whole not in self._who:
            people = self._people.add(part.whole, list(ratings.entrants.values()))
            self._who[part.whole] = dict(zip(ratings.entrants, people, strict=True))
        return self._who[part.whole]

    def _pool(self, part: EventPart, ratings: EventRatings) -> None:
        """7.1.4: earlier events pool, back to the last one that was played with a rating."""
        cards = build_cards(part.event, ratings.starts, self._match_games, part.games).cards
        for player, person in self._linked(part, ratings).items():
            if cards[player].rating:
                self._pools[person].clear()
            elif cards[player].encounters:
                self._pools[person].append(
                    (part.month, [ListCard(0, Basis.UNRATED, cards[player])])
                )

    def rate(self, facts: Mapping[Person, PlayerFacts]) -> Outcome:
        """Go through the lists in order. `facts` are what the user has said of some players."""
        rules, players = self._selection.rules, {}
        for person, its in self.appearances.items():
            own = facts.get(person, PlayerFacts())
            players[person] = ReportedPlayer(its, own, rules[person.pool], self._pools[person])
        outcome = Outcome({}, {}, [], list(self._selection.notes))
        remarks = {event: list(notes) for event, notes in self._selection.remarks.items()}
        for (month, _), group in groupby(sorted(self._ratings, key=_list_of), _list_of):
            parts = list(group)
            coming = NextList[Person](rules[parts[0].event.pool][month])
            for part in parts:
                remarks[part.whole] += self._enter(part, coming, players, outcome)
            for person in coming.players:
                timeline = players[person].timeline
                rated = coming.rate(person, timeline.past(month))
                timeline.record(rated, on_a_list=any(part.whole.lists for part in parts))
        results = [(person, each.result(self._doubts(person))) for person, each in players.items()]
        results.sort(key=lambda each: (each[1].pool.order, -(each[1].rating or 0), each[1].name))
        for number, (person, result) in enumerate(results, 1):
            # Start numbers tell players apart only within one event.
            player = replace(result.player, number=number) if len(remarks) > 1 else result.player
            outcome.results[person] = replace(result, player=player)
        outcome.notes.extend(_gathered(remarks))
        return outcome

    def rate_for(
        self, people: Sequence[Person], facts: Mapping[Person, PlayerFacts], plain: Outcome
    ) -> Outcome:
        """With the `facts`, and with what `people` would get as juniors if their age is missing.

        `plain` is the outcome without any facts.
        """
        outcome = plain if set(facts.values()) <= {PlayerFacts()} else self.rate(facts)
        if unsure := [person for person in people if outcome.results[person].may_be_junior]:
            year = junior_birth_year(
                e.calculation for p in unsure for e in outcome.results[p].lists
            )
            young = {p: facts[p]._replace(born=year) for p in people}
            juniors = self.rate({**facts, **young}).results
            for person in unsure:
                outcome.results[person] = replace(
                    outcome.results[person], as_junior=juniors[person]
                )
        return outcome

    def card_holder(self) -> list[Person]:
        """The player who is meant where nobody is named: the one whose cards these are."""
        names = [p.name for event in self._selection.events for p in event.tournament.cards_of]
        if not (names and all(same(name, names[0]) for name in names)):
            return []
        return [person for person in self.appearances if same(person.player.name, names[0])]

    def _doubts(self, person: Person) -> Sequence[str]:
        """Those about an earlier month's event matter only if its games are pooled."""
        events = {each.part.whole for each in self.appearances[person]}
        alone = len(events) == 1 < len(person.entries) and not self._pools[person]
        return () if alone else person.doubts

    def _enter(
        self,
        part: EventPart,
        coming: NextList[Person],
        players: Mapping[Person, ReportedPlayer],
        outcome: Outcome,
    ) -> list[str]:
        """Enter a part's cards on their list, and return the notes on it."""
        who, starts = self._who[part.whole], {}
        for player, person in who.items():
            other = self._people.in_standard(person)
            starts[player] = players[person].starting(part, players.get(other) if other else None)
        built = build_cards(part.event, starts, self._match_games, part.games)
        for player, person in who.items():
            card, own = built.cards[player], players[person]
            # Someone who has no game at all is shown with the last list that they could be on.
            if card.encounters or (not own.has_played and self._is_last(part, person)):
                coming.enter(person, 0, starts[player], card)
                own.plays(part, starts[player])
        outcome.starts[part] = starts
        outcome.left_out.extend(built.left_out)
        return [*self._ratings[part].notes(starts), *built.notes]

    def _is_last(self, part: EventPart, person: Person) -> bool:
        return part.month == max(each.part.month for each in self.appearances[person])


def _gathered(remarks: Mapping[RatedEvent, Sequence[str]]) -> Iterator[str]:
    """Each note once, with the events that it concerns unless it concerns them all."""
    where = defaultdict(list)
    for event, notes in remarks.items():
        for note in dict.fromkeys(notes):
            where[note].append(event.name)
    for note, names in where.items():
        of_all = len(names) == len(remarks)
        yield note if of_all else about(names, note)


def _list_of(part: EventPart) -> tuple[Month, tuple[str, int, str]]:
    return part.month, part.event.pool.order
