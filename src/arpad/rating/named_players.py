"""Names and ids that stand where the calculator takes a rating."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeGuard

from arpad.fide import lists as fide_lists
from arpad.fide import rule_notes
from arpad.fide.editions import in_force
from arpad.fide.k_factor import standing_in, starting
from arpad.formats.column_map import Columns
from arpad.formats.files import ReadOptions
from arpad.model import Month, Player, RatingType, values
from arpad.model.messages import Message, assumption, warning
from arpad.rating.calculator import Rating
from arpad.rating.lookup import Register, described, searched
from arpad.sources.fide_lists import ListSource
from arpad.sources.indexed_list import IndexedList
from arpad.sources.published import Published


class NamedPlayers:
    """Takes ratings from the list in force on `date`. Its `notes` say whom each text was taken for.

    A file that names no month is taken to be that of `list_month`.
    """

    def __init__(
        self,
        rating_list: ListSource | Sequence[ListSource] | None,
        *,
        type: RatingType | str = RatingType.STANDARD,
        date: dt.date | str | None = None,
        list_month: Month | str | None = None,
        encoding: str | None = None,
        columns: Columns | None = None,
    ) -> None:
        self._given, self._options = rating_list, ReadOptions.of(encoding, columns)
        self._type, self._day = values.parse_type(type), values.parse_date(date or dt.date.today())
        self._list_month = list_month
        self.notes: list[str] = []

    @cached_property
    def _register(self) -> Register:
        """No list is read, or fetched, until a name needs it."""
        month = Month.of(self._day)
        published = Published(self._given or (), self._list_month, self._options, in_force=month)
        self._options.require_columns_found()
        lists: dict[RatingType, IndexedList] = {}
        for kind in filter(None, (self._type, fide_lists.stand_in(self._type))):
            if found := published.find(kind, self._type):
                lists[kind] = found
                self.notes += (Message("{}: {}", found.list.source, n) for n in found.list.notes)
                if found.list.month not in (None, month):
                    note = "{} is the list of {}, not {}, so the ratings may be out of date"
                    self.notes.append(warning(note, found.list.source, found.list.month, month))
        return Register(lists or {self._type: published.of(self._type)})

    def _stands_for_a_player(self, text: Rating) -> TypeGuard[int | str]:
        return bool(self._given) and isinstance(text, int | str) and values.is_name_or_id(text)

    def opponent(self, text: Rating) -> Rating:
        """The listed player whom a name or an id means. A rating is passed through."""
        return self._found(text)[0] if self._stands_for_a_player(text) else text

    def player(self, text: Rating) -> Rating:
        """The same, with the K that the player has in this type of chess."""
        if not self._stands_for_a_player(text):
            return text
        player, kind = self._found(text)
        if kind is self._type or not player.rating:
            return player
        own = starting(player, self._day.year, in_force(kind, self._day))
        k = standing_in(own, in_force(self._type, self._day))
        if k.assumed:
            self.notes.append(assumption("K is assumed to be {}, since {}", k.value, k.reason))
        return replace(player, k=k.value)

    def _found(self, text: int | str) -> tuple[Player, RatingType]:
        """With the type of list that the rating is from."""
        listed, lists = self._register.one(searched(text)), self._register.lists
        kind = next((k for k, each in listed.standings.items() if each.rating), self._type)
        rating, k, _ = listed.standings.get(kind) or (None, None, 0)
        title = listed.player.title or listed.women_title
        player = replace(listed.player, rating=rating, k=k, title=title)
        source = (lists.get(kind) or next(iter(lists.values()))).list.source
        rated = f"is rated {rating}" if rating else "has no rating"
        self.notes.append(f"{described(player)} {rated} in {source}")
        if kind is not self._type:
            note = rule_notes.standard_rating_counts(self._type, in_force(self._type, self._day))
            sure = self._type in lists
            doubt = "" if sure else f". Give the {self._type} list too, to be sure of that"
            say = Message if sure else assumption
            self.notes.append(say("{}: {}{}", player.name, note, doubt))
        return player, kind


def sharing(options: ReadOptions, listed: NamedPlayers) -> NamedPlayers:
    """For a command that has read reports too, whose labels `options.columns` may name.

    It is no argument of `NamedPlayers`, since that is public and `ReadOptions` is not.
    """
    listed._options = options
    return listed
