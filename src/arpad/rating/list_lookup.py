"""Reading the lists that go with some reports, and finding the reports' players on them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from arpad.events.reading import Reports
from arpad.events.spellings import ListedNames
from arpad.formats.files import Readable
from arpad.formats.rating_list import WHOLE_LIST, ListedPlayer, ListedRating, RatingList, read_list
from arpad.identity import names, similar
from arpad.identity.names import NameIndex
from arpad.identity.people import could_be
from arpad.model import Month, Player, RatingType, values
from arpad.rating.rated_event import RatedEvent

ListSource = Readable | RatingList


def lists_for(
    reports: Reports,
    given: ListSource | Sequence[ListSource] | None,
    month: Month | str | None,
    encoding: str | None,
) -> list[RatingList]:
    """The lists, with as much of FIDE's as the reports need."""
    if given is None:
        return []
    lists = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    players = list(reports.players()) if lists else []
    return [
        replace(source, month=source.month or (values.parse_month(month) if month else None))
        if isinstance(source, RatingList)
        else read_list(source, only=players, month=month, encoding=encoding)
        for source in lists
    ]


def months_of(lists: Sequence[RatingList]) -> list[Month]:
    return [each.month for each in lists if each.month]


def names_on(lists: Sequence[RatingList]) -> ListedNames:
    return lambda: (listed.player.name for each in lists for listed in each.entries)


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
        return kind in self.list.named_types or (self.list.has_ratings and kind is self.type)

    def rules_out(self, player: Player) -> bool:
        """Whether the list shows, by leaving a player out, that they have no rating."""
        whole = self.list.from_fide and self.list.size >= WHOLE_LIST
        return whole and player.fide_id is not None and player.id not in self._by_id

    def find(self, player: Player, namesakes: Sequence[Player] = ()) -> ListedPlayer | None:
        """By id, else by a name that only one entry can bear.

        `namesakes` are the event's players of this name, with this one among them.
        """
        if player.id and (listed := self._by_id.get(player.id)):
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
        if not self.list.from_fide:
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


def _shows_the_rating(listed: ListedPlayer, player: Player) -> bool:
    ratings = {listed.player.rating, *(standing.rating for standing in listed.standings.values())}
    return player.rating in ratings - {None}


def indexed(lists: Iterable[RatingList], events: Sequence[RatedEvent]) -> list[ListIndex]:
    """A list that names no type is of the events' type, if they have one in common."""
    kinds = {event.type for event in events}
    default_type = kinds.pop() if len(kinds) == 1 else RatingType.STANDARD
    opening = min(Month.of(event.start) for event in events)
    return [ListIndex(each, default_type, opening) for each in lists]
