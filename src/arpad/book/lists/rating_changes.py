"""The rating changes that a draft list would make, for previews and dry runs."""

from collections.abc import Collection
from typing import NamedTuple

from arpad.book.lists.stored import Draft, Lists
from arpad.book.storage import players
from arpad.book.storage.players import Member
from arpad.model import Month, RatingType


class RatingChange(NamedTuple):
    player: Member
    type: RatingType
    previous: int | None
    """On the latest published list."""
    rating: int | None

    @property
    def change(self) -> int | None:
        return self.rating - self.previous if self.rating and self.previous else None


def steps(draft: Draft, month: Month, numbers: Collection[int]) -> tuple[RatingChange, ...]:
    """Those who join or leave come first, then the largest changes."""
    store, found = draft.store, []
    for kind in RatingType:
        was = Lists(store).ratings(kind, store.latest, numbers)
        now = draft.ratings(kind, month, numbers)
        for player in players.members(store, [n for n in numbers if was.get(n) != now.get(n)]):
            found.append(RatingChange(player, kind, was.get(player.number), now.get(player.number)))
    return tuple(sorted(found, key=_order))


def _order(step: RatingChange) -> tuple[int, str]:
    return -abs((step.rating or 0) - (step.previous or 0)), step.player.name
