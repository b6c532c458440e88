"""The games that a published list does not hold yet, and what they do to its players."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.fide.ranking import RankedPlayer
from arpad.formats.rating_list import ListedPlayer, RatingList
from arpad.model import Month, RatingType, Status, Tournament
from arpad.model.messages import Message, assumption, warning
from arpad.model.values import count, some
from arpad.rating import rankings
from arpad.rating.cards import Basis
from arpad.rating.event_parts import EventPart
from arpad.rating.field import Field, Outcome
from arpad.rating.list_lookup import GivenList, ListIndex, indexed, months_of
from arpad.rating.rated_event import Choices, RatedEvent
from arpad.rating.results import PlayerResult, RatedPeriod
from arpad.rating.selection import select


class LiveEvent(NamedTuple):
    name: str
    games: int
    """Those that were played, and that the list is taken to lack."""
    on_the_list: int
    """Those that it is taken to hold already."""
    assumed: bool
    """Only the closing date tells which games are which."""


class Change(NamedTuple):
    published: RankedPlayer | None
    now: RankedPlayer


class Pending(NamedTuple):
    listed: RatingList
    """The list's entries for the events' players."""
    changes: tuple[Change, ...]
    events: tuple[LiveEvent, ...]
    period: RatedPeriod | None
    notes: tuple[str, ...]


def pending(
    tournaments: Sequence[Tournament],
    kind: RatingType,
    listed: RatingList | None,
    lists: Sequence[GivenList],
    choices: Choices,
) -> Pending:
    """`lists` give the events' ratings. Where nothing is `listed`, the players make the list."""
    selection = select(tournaments, replace(choices, type=kind, later_games=True), months_of(lists))
    closing = _Closing(selection.parts, listed.month if listed else None, choices)
    notes, events = [*closing.notes()], closing.events()
    if not closing.new:
        return Pending(listed or _list_of((), kind), (), events, None, (*notes,))
    remarks = {part.whole: selection.remarks[part.whole] for part in closing.new}
    # The games on the list still count toward first ratings.
    selection = selection._replace(parts=closing.new, earlier=closing.held, remarks=remarks)
    field = Field(selection, indexed(lists, [part.event for part in closing.new]), None)
    outcome = field.rate({})
    results, left_out = tuple(outcome.results.values()), tuple(outcome.left_out)
    period = RatedPeriod(
        selection.month, (*remarks,), results, left_out, (*outcome.notes,), bool(listed)
    )
    listed = listed or _list_of(results, kind)
    index = ListIndex(listed, kind, closing.new[0].began)
    changes, missing = _changes(field, outcome, index, closing.doubtful)
    if missing:
        note = "Not found on the list, and so not ranked: {} ({})"
        notes.append(warning(note, count(len(missing), "player"), some(missing)))
    return Pending(listed, changes, events, period, (*notes,))


class _Closing:
    """A list names no events, so the month that each is due on decides whether it holds them."""

    def __init__(self, parts: Sequence[EventPart], month: Month | None, choices: Choices) -> None:
        self._month = month
        self.held = [part for part in parts if month and part.month <= month]
        self.new = [part for part in parts if not month or part.month > month]
        self.doubtful = {
            part
            for part in parts
            if month and _ended(part) < month and part.month != choices.on_list
        }
        """They were over when the list came out, so it may hold them or not."""

    def notes(self) -> Iterator[str]:
        def named(parts: Iterable[EventPart]) -> str:
            return some(dict.fromkeys(part.event.name for part in parts))

        if self.doubtful.intersection(self.held):
            yield assumption(
                "By the closing date, the list of {} is assumed to hold these games already, so "
                "they are not added: {}. If it lacks them, give the next month as {on_list}",
                self._month,
                named(self.held),
            )
        elif self.held:
            note = "The list of {} holds these games already, so they are not added: {}"
            yield Message(note, self._month, named(self.held))
        if late := [part for part in self.new if part in self.doubtful]:
            yield assumption(
                "These games ended after the closing date, so the list of {} is assumed to lack "
                "them: {}. If it holds them, give that month as {on_list}",
                self._month,
                named(late),
            )

    def events(self) -> tuple[LiveEvent, ...]:
        played: dict[RatedEvent, Counter[bool]] = defaultdict(Counter)
        for is_new, parts in ((False, self.held), (True, self.new)):
            for part in parts:
                played[part.whole][is_new] += sum(g.status is Status.PLAYED for g in part.games)
        unsure = {part.whole for part in self.doubtful}
        return tuple(
            LiveEvent(event.name, games[True], games[False], event in unsure)
            for event, games in played.items()
        )


def _ended(part: EventPart) -> Month:
    last_day = None if part.is_one_of_several else part.whole.tournament.end
    return Month.of(last_day or part.event.start)


def _list_of(results: Iterable[PlayerResult], kind: RatingType) -> RatingList:
    """The players, with the ratings that their first events give them."""
    players = (replace(each.player, rating=each.rating) for each in results)
    entries = tuple(ListedPlayer(player, {}, line=n) for n, player in enumerate(players))
    return RatingList("the events", entries, len(entries), from_fide=False, type=kind)


def _changes(
    field: Field, outcome: Outcome, index: ListIndex, doubtful: set[EventPart]
) -> tuple[tuple[Change, ...], list[str]]:
    """Also the names of rated players who are not found, and so might be ranked twice."""
    results = {person: each for person, each in outcome.results.items() if each.games}
    found = {person: index.find(each.player) for person, each in results.items()}
    claims = Counter(id(listed) for listed in found.values() if listed)
    changes, missing = [], []
    for person, result in results.items():
        listed, appearances = found[person], field.appearances[person]
        before = rankings.entry(listed, result.type, index.type) if listed else None
        start = outcome.starts[appearances[0].part][appearances[0].reported]
        if claims[id(listed)] > 1 or (start.basis is Basis.LIST and not before):
            missing.append(result.name)
        elif before or result.new_rating:
            now = (before or rankings.entry_of(result.player))._replace(
                rating=result.new_rating,
                previous_rating=before.rating if before else None,
                k=result.k,
                games=result.games,
                active=True,
                rating_assumed=result.rating_assumed
                or any(a.part in doubtful for a in appearances),
                k_assumed=result.k_assumed,
            )
            changes.append(Change(before, now))
    return tuple(changes), missing
