"""Reading the lists that go with some reports, and finding the reports' players on them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from arpad.events.reading import Reports
from arpad.events.spellings import ListedNames
from arpad.fide.titles import is_woman
from arpad.formats.rating_list import WHOLE_LIST, ListedPlayer, ListedRating, RatingList, list_in
from arpad.identity import names, similar
from arpad.identity.names import NameIndex
from arpad.identity.people import could_be
from arpad.model import InputError, Month, Player, RatingType, values
from arpad.model.messages import Message
from arpad.rating.rated_event import RatedEvent
from arpad.sources.fide_lists import FideLists, ListSource, each_list
from arpad.sources.indexed_list import IndexedList

GivenList = RatingList | FideLists
"""FIDE's own lists are chosen later, once it is known which the events need."""

# A report may be a few lists behind, but one that is further off means a namesake.
_RATING_GAP = 200


def lists_for(
    reports: Reports,
    given: ListSource | IndexedList | Sequence[ListSource | IndexedList] | None,
    month: Month | str | None,
) -> list[GivenList]:
    """The lists, with as much of FIDE's as the reports need."""
    if given is None:
        return []
    lists: Sequence[ListSource | IndexedList] = each_list(given)
    players = list(reports.players()) if lists else []
    stated = values.parse_month(month) if month else None
    if stated and lists and all(isinstance(each, FideLists) for each in lists):
        cause = "FIDE's lists are chosen by the events' dates, and name their own months"
        raise InputError(
            cause, Message("Leave out {list_month}. If a date is missing, give {date}")
        )

    def read(source: ListSource | IndexedList) -> GivenList:
        if isinstance(source, IndexedList):
            source = source.holding(players)
        if isinstance(source, RatingList):
            return replace(source, month=source.month or stated)
        if isinstance(source, FideLists):
            return source
        return list_in(source, reports.options, players, month)

    return list(map(read, lists))


def _at_hand(lists: Iterable[GivenList]) -> list[RatingList]:
    return [each for each in lists if isinstance(each, RatingList)]


def months_of(lists: Sequence[GivenList]) -> list[Month]:
    return [each.month for each in _at_hand(lists) if each.month]


def names_on(lists: Sequence[GivenList]) -> ListedNames:
    return lambda: (listed.player.name for each in _at_hand(lists) for listed in each.entries)


class ListIndex:
    """A list, indexed by id and by name, for events of which the first starts in `opening`.

    An unnamed rating column is read as `default_type`.
    """

    def __init__(self, rating_list: RatingList, default_type: RatingType, opening: Month) -> None:
        self.list, self.opening = rating_list, opening
        self.type = rating_list.type or default_type
        self._by_id = {each.player.id: each for each in rating_list.entries if each.player.id}

    @cached_property
    def _by_name(self) -> NameIndex[ListedPlayer]:
        return NameIndex((each.player.name, each) for each in self.list.entries)

    @property
    def type_assumed(self) -> bool:
        return self.list.has_ratings and self.list.type is None

    @property
    def opens(self) -> bool:
        """Whether it is a table from which the later months are calculated, as a book's are."""
        return not self.list.from_fide and self.list.month in (None, self.opening)

    def rates(self, kind: RatingType) -> bool:
        return self.list.rates(kind, self.type)

    def rules_out(self, player: Player) -> bool:
        """Whether the list shows, by leaving a player out, that they have no rating."""
        whole = self.list.from_fide and self.list.size >= WHOLE_LIST
        return whole and player.fide_id is not None and player.id not in self._by_id

    def with_id(self, player: Player) -> ListedPlayer | None:
        """The entry that has the player's id, whatever its name."""
        return self._by_id.get(player.id) if player.id else None

    def find(self, player: Player, namesakes: Sequence[Player] = ()) -> ListedPlayer | None:
        """By id, else by a name that only one entry can bear.

        `namesakes` are the event's players of this name, with this one among them.
        """
        if listed := self.with_id(player):
            # Reports put national ids in FIDE's column, where they may be someone else's.
            unrelated = self.list.from_fide and similar.unrelated(player.name, listed.player.name)
            if not unrelated or _shows_the_rating(listed, player):
                return listed.seen_by(player)
            if not player.own_id:
                return None
        # A club's own id says nothing about who a player is on FIDE's list.
        shown = replace(player, id=None) if player.own_id and self.list.from_fide else player
        named = (each.seen_by(player) for each in self._by_name.find(player.name))
        fits: Sequence[ListedPlayer] = [each for each in named if could_be(shown, each.player)]
        # On FIDE's list a spelling is chance, but a club's list spells its members as its files do.
        if self.list.from_fide:
            fits = [each for each in fits if not _contradicts(each, player)]
        else:
            fits = names.closest(player.name, fits, lambda each: each.player.name)
        if len(fits) > 1 or any(_has_rival(player, each, namesakes) for each in fits):
            fits = [listed for listed in fits if _confirms(listed, player)]
        return fits[0] if len(fits) == 1 else None

    def standing(self, listed: ListedPlayer, kind: RatingType) -> ListedRating | None:
        return listed.standing(kind, self.type)


def _has_rival(player: Player, listed: ListedPlayer, namesakes: Sequence[Player]) -> bool:
    closest = names.closest(listed.player.name, namesakes, lambda each: each.name)
    return any(each != player for each in closest)


def _confirms(listed: ListedPlayer, player: Player) -> bool:
    return _shows_the_rating(listed, player) or bool(player.born and listed.player.born)


def _contradicts(listed: ListedPlayer, player: Player) -> bool:
    """Another sex, or a distant rating where no birth year speaks for the entry."""
    if {is_woman(player), is_woman(listed.player)} == {True, False}:
        return True
    gaps = [abs(each - player.rating) for each in _ratings(listed) if player.rating]
    return min(gaps, default=0) > _RATING_GAP and not _confirms(listed, player)


def _shows_the_rating(listed: ListedPlayer, player: Player) -> bool:
    return player.rating in _ratings(listed)


def _ratings(listed: ListedPlayer) -> list[int]:
    named = (standing.rating for standing in listed.standings.values())
    return list(filter(None, (listed.player.rating, *named)))


def indexed(lists: Sequence[GivenList], events: Sequence[RatedEvent]) -> list[ListIndex]:
    """A list that names no type is of the events' type, if they have one in common."""
    kinds = {event.type for event in events}
    default_type = kinds.pop() if len(kinds) == 1 else RatingType.STANDARD
    opening = min(Month.of(event.start) for event in events)
    found = _at_hand(lists)
    if asked := next((each for each in lists if isinstance(each, FideLists)), None):
        from arpad.rating.fetched_lists import fetched_for

        given = {(each.source, each.month) for each in found}
        found += (e for e in fetched_for(asked, events) if (e.source, e.month) not in given)
    return [ListIndex(each, default_type, opening) for each in found]
