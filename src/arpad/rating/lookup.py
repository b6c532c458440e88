"""Finding players on a rating list by id or by name."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from arpad.fide.ranking import Category, Ranks, counts_as_woman
from arpad.formats import fields
from arpad.formats.column_map import Columns
from arpad.formats.files import ReadOptions
from arpad.formats.rating_list import ListedPlayer, joined
from arpad.identity import names, search
from arpad.model import InputError, Month, Player, RatingType, values
from arpad.model.messages import Message, assumption, by_importance, warning
from arpad.progress import Progress, silent
from arpad.sources.fide_lists import FideLists, ListSource
from arpad.sources.indexed_list import IndexedList
from arpad.sources.published import Published

SHOWN, MOST_SHOWN = 20, 10_000
MAX_TEXT = 200
_COMPARED = 200


class FoundRating(NamedTuple):
    """A player's figures on one type of list. The ranks are among its active players."""

    rating: int
    k: int | None
    active: bool
    rank: int | None
    federation_rank: int | None
    women_rank: int | None


class FoundPlayer(NamedTuple):
    player: Player
    """With the details, but without a rating."""
    ratings: Mapping[RatingType, FoundRating]


@dataclass(frozen=True)
class Lookup:
    """The players whom a text fits: those of just that name first, and then the best rated."""

    text: str
    players: tuple[FoundPlayer, ...] = field(repr=False)
    months: Mapping[RatingType, Month | None] = field(repr=False)
    """The lists that were searched."""
    notes: tuple[str, ...] = field(repr=False)


def lookup(
    name_or_id: str | int,
    rating_list: ListSource | Sequence[ListSource] | None = None,
    *,
    month: Month | str | None = None,
    limit: int = SHOWN,
    encoding: str | None = None,
    columns: Columns | None = None,
    progress: Progress = silent,
) -> Lookup:
    """Search FIDE's lists, which are downloaded if need be, or else `rating_list`.

    A name may be cut short, in any order and spelling. The options are the `lookup` command's.
    """
    text, most = searched(name_or_id), values.bounded(limit, "limit", 1, MOST_SHOWN)
    options = ReadOptions.of(encoding, columns)
    published = Published(rating_list or FideLists(progress=progress), month, options, progress)
    options.require_columns_found()
    return Register.of(published).lookup(text, most)


def searched(name_or_id: str | int) -> str:
    text = values.clean(str(name_or_id))
    if not 0 < len(text) <= MAX_TEXT:
        cause = f"the search has over {MAX_TEXT} characters" if text else "the search is empty"
        raise InputError(cause, "Give a name, part of one, or an id")
    return text


@dataclass(frozen=True)
class Register:
    """One list of each type, searched as one."""

    lists: Mapping[RatingType, IndexedList]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, published: Published) -> "Register":
        """Only the standard list has to be had."""
        lists, notes = {}, list[str]()
        for kind in RatingType:
            try:
                if found := published.find(kind, RatingType.STANDARD):
                    lists[kind] = found
            except InputError as error:
                if not lists:
                    raise
                notes.append(warning("No {} ratings are shown: {}", kind, error.cause))
        for each in published.files:
            if each.list.has_ratings and not each.list.type and each.list.from_fide:
                note = "{} does not name its type, and is assumed to be standard"
                notes.append(assumption(note, each.list.source))
        # A list of members may have no ratings at all.
        lists = lists or {RatingType.STANDARD: published.files[0]}
        notes += (Message("{}: {}", e.list.source, n) for e in lists.values() for n in e.list.notes)
        return cls(lists, by_importance(notes))

    @property
    def _distinct(self) -> list[IndexedList]:
        return list(dict.fromkeys(self.lists.values()))

    def with_id(self, text: str) -> list[ListedPlayer]:
        id = fields.player_id(text)
        return self._joined(each.with_ids([id] if id else []) for each in self._distinct)

    def called(self, text: str) -> list[ListedPlayer]:
        return self._joined(each.called(text) for each in self._distinct)

    def fitting(self, text: str, most: int, whole_words: bool = False) -> list[ListedPlayer]:
        return self._joined(each.fitting(text, most, whole_words) for each in self._distinct)[:most]

    def sounding_like(self, text: str, most: int) -> list[ListedPlayer]:
        return self._joined(each.sounding_like(text, most) for each in self._distinct)[:most]

    def found(self, text: str, most: int) -> list[ListedPlayer]:
        """By id, or else those of just that name, and then the `most` best rated that fit."""
        if by_id := self.with_id(text):
            return by_id
        others = (e for e in self.fitting(text, most) if not names.same(e.player.name, text))
        return [*self.called(text), *others]

    def one(self, text: str) -> ListedPlayer:
        """The player whom the text means. If several fit as well, none is guessed."""
        found = self.with_id(text) or self.called(text)
        if not found:
            fits = self.fitting(text, _COMPARED, whole_words=True)
            fits = fits or self.fitting(text, _COMPARED)
            found = search.fitting(text, ((each.player.name, each) for each in fits))
        if len(found) == 1:
            return found[0]
        others = found or self.sounding_like(text, 5)
        choices = "; ".join(described(each.player) for each in others[:5])
        if found:
            cause = f"{values.quote(text)} could be {choices}{', or others' * (len(found) > 5)}"
            raise InputError(cause, "Give more of the name, or the id that stands in brackets")
        alike = f" (there is {choices})" if others else ""
        remedy = "Check the spelling, or give the rating. For a player who has none, write unrated"
        raise InputError(f"the list has no player {values.quote(text)}{alike}", remedy)

    def _joined(self, hits: Iterable[Iterable[ListedPlayer]]) -> list[ListedPlayer]:
        """Each player once, with their figures on all the lists, and the best rated first."""
        entries: dict[object, dict[IndexedList, ListedPlayer]] = {}
        for source, found in zip(self._distinct, hits, strict=True):
            for each in found:
                entries.setdefault(each.player.id or (source, each.line), {})[source] = each
        ids = [id for id in entries if isinstance(id, int | str)]
        for source in self._distinct:
            for each in source.with_ids(ids):
                # A club's own id says nothing about who a player is on another list.
                theirs = entries[each.player.id]
                if all(e.player.own_id == each.player.own_id for e in theirs.values()):
                    theirs[source] = each
        players = (
            joined({kind: theirs[each] for kind, each in self.lists.items() if each in theirs})
            for theirs in entries.values()
        )
        return sorted(players, key=lambda listed: -_first_rating(listed))

    def lookup(self, text: str, most: int) -> Lookup:
        notes = list(self.notes)
        found = self.found(text, most + 1)
        if not found and (found := self.sounding_like(text, most + 1)):
            notes.append(warning("No name fits {}, but these sound like it", values.quote(text)))
        if len(found) > most:
            notes.append(Message("More players fit. Give more of the name, or a higher {limit}"))
        if not found and all(e.list.from_fide and e.list.has_ratings for e in self._distinct):
            notes.append("These lists hold only the players who have a rating")
        ranks = cache(self._ranks)

        def figures(listed: ListedPlayer, kind: RatingType) -> FoundRating:
            (rating, k, _), active = listed.standings[kind], listed.is_active(kind)
            federation = listed.player.federation
            categories = (
                Category(),
                Category(federation=federation) if federation else None,
                Category(women=True)
                if counts_as_woman(listed.player, listed.women_title)
                else None,
            )
            places = (ranks(kind, c).of(rating or 0) if c and active else None for c in categories)
            return FoundRating(rating or 0, k, active, *places)

        players = tuple(
            FoundPlayer(
                replace(each.player, title=each.player.title or each.women_title),
                {kind: figures(each, kind) for kind, own in each.standings.items() if own.rating},
            )
            for each in found[:most]
        )
        months = {kind: each.list.month for kind, each in self.lists.items()}
        return Lookup(text, players, months, by_importance(notes))

    def _ranks(self, kind: RatingType, category: Category) -> Ranks:
        return Ranks(self.lists[kind].tally(kind, category, dt.date.today().year))


def described(player: Player) -> str:
    details = ", ".join(map(str, filter(None, (player.id, player.federation, player.born))))
    return f"{player.name} ({details})" if details else player.name


def _first_rating(listed: ListedPlayer) -> int:
    return next(filter(None, (each.rating for each in listed.standings.values())), 0)
