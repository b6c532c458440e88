"""Finding a report's players on a rating list."""

from collections import defaultdict

from arpad.formats.rating_list import WHOLE_LIST, ListedPlayer, ListedRating, RatingList
from arpad.identity import names
from arpad.model import Player, RatingType


def could_be(one: Player, other: Player) -> bool:
    """One name, and no detail that tells them apart."""
    details = (one.id, other.id), (one.born, other.born), (one.federation, other.federation)
    return names.same(one.name, other.name) and all(
        mine == theirs for mine, theirs in details if mine and theirs
    )


class ListIndex:
    """A list, indexed by id and by name. An unnamed rating column is read as `default_type`."""

    def __init__(self, rating_list: RatingList, default_type: RatingType) -> None:
        self.list = rating_list
        self.type = rating_list.type or default_type
        self._by_id = {each.player.id: each for each in rating_list.entries if each.player.id}
        self._by_name: dict[tuple[str, ...], list[ListedPlayer]] = defaultdict(list)
        for listed in rating_list.entries:
            self._by_name[names.key(listed.player.name)].append(listed)

    @property
    def type_assumed(self) -> bool:
        return self.list.has_ratings and self.list.type is None

    def rates(self, kind: RatingType) -> bool:
        return kind in self.list.named_types or (self.list.has_ratings and kind is self.type)

    def rules_out(self, player: Player) -> bool:
        """Whether the list shows, by leaving a player out, that they have no rating."""
        whole = self.list.from_fide and self.list.size >= WHOLE_LIST
        return whole and player.fide_id is not None and player.id not in self._by_id

    def find(self, player: Player, has_namesake: bool) -> ListedPlayer | None:
        """By id, else by a name that only one entry can bear."""
        if player.id and (listed := self._by_id.get(player.id)):
            # Reports put national ids in FIDE's column, where they may be someone else's.
            stranger = self.list.from_fide and names.unrelated(player.name, listed.player.name)
            return None if stranger else listed
        fits = [
            e for e in self._by_name.get(names.key(player.name), ()) if could_be(player, e.player)
        ]
        if len(fits) > 1 or has_namesake:
            fits = [listed for listed in fits if _confirms(listed, player)]
        return fits[0] if len(fits) == 1 else None

    def standing(self, listed: ListedPlayer, kind: RatingType) -> ListedRating | None:
        return listed.standing(kind, self.type)


def _confirms(listed: ListedPlayer, player: Player) -> bool:
    ratings = {listed.player.rating, *(standing.rating for standing in listed.standings.values())}
    return player.rating in ratings - {None} or bool(player.born and listed.player.born)
