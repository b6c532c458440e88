"""Rankings of FIDE's list or of a book's, with the movement since the list before."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypedDict, Unpack

from arpad.fide import ranking
from arpad.fide.ranking import Category, RankedFederation, RankedPlayer
from arpad.formats.files import FilePath
from arpad.formats.rating_list import ListedPlayer, RatingList, open_list
from arpad.model import InputError, Month, Place, RatingType, values
from arpad.model.messages import Message, assumption, by_importance
from arpad.progress import Progress, silent

TOP = 100


@dataclass(frozen=True)
class Ranking:
    """One list's players, or its federations, in order."""

    month: Month | None
    type: RatingType
    category: Category
    players: tuple[RankedPlayer, ...] = field(default=(), repr=False)
    federations: tuple[RankedFederation, ...] | None = field(default=None, repr=False)
    compared: bool = False
    """Whether there is a previous list to show movement from."""
    label: str = ""
    """What sets this version of the list apart, such as "live"."""
    notes: tuple[str, ...] = field(default=(), repr=False)


class Shown(TypedDict, total=False):
    """The options that choose what a ranking shows."""

    women: bool
    juniors: bool
    girls: bool
    federation: str | None
    federations: bool
    all: bool
    """Inactive players too."""
    unrated: bool
    limit: int | None


@dataclass(frozen=True)
class Request:
    """What to show of a list."""

    category: Category
    federations: bool = False
    inactive: bool = False
    unrated: bool = False
    limit: int | None = None

    @classmethod
    def of(cls, **shown: Unpack[Shown]) -> "Request":
        if unknown := shown.keys() - Shown.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        girls, limit = shown.get("girls", False), shown.get("limit")
        category = Category(
            shown.get("women") or girls,
            shown.get("juniors") or girls,
            values.parse_federation(shown.get("federation")),
        )
        limit = values.bounded(limit or 0, "limit", 0, 100_000_000) or None
        flags = (
            shown.get("federations", False),
            shown.get("all", False),
            shown.get("unrated", False),
        )
        return cls(category, *flags, limit)

    def shows(self, entry: RankedPlayer) -> bool:
        return self.unrated if entry.rating is None else self.inactive or entry.has_rank


def rank(
    month: Month | None,
    kind: RatingType,
    request: Request,
    entries: Iterable[RankedPlayer],
    previous: Iterable[RankedPlayer] | None = None,
    previous_month: Month | None = None,
) -> Ranking:
    """Rank `entries`, with the movement within the same category of the `previous` list.

    Both come highest rating first, and are read only as far as needed.
    """
    category, year = request.category, (month or dt.date.today()).year
    earlier_year = previous_month.year if previous_month else year
    now = (entry for entry in entries if request.shows(entry) and category.holds(entry, year))
    before = (e for e in previous or () if e.rating and category.holds(e, earlier_year))
    result = Ranking(month, kind, category, compared=previous is not None)
    if request.federations:
        table = ranking.federations(now)[: request.limit]
        was = {each.federation: each for each in ranking.federations(before)}
        return replace(result, federations=tuple(_moved(f, was.get(f.federation)) for f in table))

    shown = list(islice(ranking.in_order(now), request.limit))
    wanted = {_identity(entry) for _, entry in shown}
    found = (each for each in ranking.in_order(before) if _identity(each[1]) in wanted)
    earlier = {_identity(e): (e.rating, place) for place, e in islice(found, len(wanted))}
    players = []
    for place, entry in shown:
        rating, was_at = earlier.get(_identity(entry), (None, None))
        players.append(entry._replace(rank=place, previous_rating=rating, previous_rank=was_at))
    return replace(result, players=tuple(players))


def _identity(entry: RankedPlayer) -> object:
    return entry.number or entry.id or (entry.name, entry.born)


def _moved(now: RankedFederation, was: RankedFederation | None) -> RankedFederation:
    return now._replace(previous_average=was.average, previous_rank=was.rank) if was else now


def top(
    path: FilePath,
    *,
    previous: FilePath | None = None,
    type: RatingType | str | None = None,
    month: Month | str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
    **shown: Unpack[Shown],
) -> Ranking:
    """Rank FIDE's list or a table of players. The options are the `top` command's.

    Without a `limit` it gives the top 100 players, or every federation. A limit of 0 is none.
    """
    request = Request.of(**shown)
    if shown.get("limit") is None and not request.federations:
        request = replace(request, limit=TOP)
    wanted = None if type is None else values.parse_type(type)

    def read(path: FilePath, month: Month | str | None) -> tuple[RatingList, list[RankedPlayer]]:
        only = request.category.federation
        with open_list(path, month=month, encoding=encoding, federation=only) as reader:
            listed = progress(reader.entries, "Reading the list", "players")
            entries = _entries(reader.list, listed, wanted)
            return reader.list, sorted(entries, key=lambda entry: -(entry.rating or 0))

    source, entries = read(path, month)
    kind = wanted = wanted or source.type or RatingType.STANDARD
    earlier, before = read(previous, None) if previous else (None, None)
    if earlier and earlier.month and source.month and earlier.month >= source.month:
        cause = f"the list of {earlier.month} is not before that of {source.month}"
        raise InputError(cause, Message("Give the older list as {previous}"), Place(earlier.source))
    notes = list(source.notes)
    if source.has_ratings and not (source.type or type):
        notes.append(
            assumption(
                "The list does not name its type, so it is assumed to be standard. If it is "
                "not, give {type}"
            )
        )
    if request.category.juniors and source.month is None:
        notes.append(
            assumption(
                "The list does not name its month, so ages are counted in this year. For "
                "another year, give {month}"
            )
        )
    if source.from_fide and source.named_types and kind is not RatingType.STANDARD:
        notes.append(
            assumption(
                "The combined list flags a player as inactive only once. The flag is "
                "assumed to hold for {} too",
                kind,
            )
        )
    result = rank(source.month, kind, request, entries, before, earlier.month if earlier else None)
    return replace(result, notes=by_importance(notes))


def _entries(
    source: RatingList, entries: Iterable[ListedPlayer], wanted: RatingType | None
) -> Iterator[RankedPlayer]:
    kind = wanted or source.type or RatingType.STANDARD
    unnamed = source.type or kind
    if kind not in source.named_types and not (source.has_ratings and unnamed is kind):
        cause = f"the list has no {kind} ratings"
        raise InputError(
            cause, Message("Give another list, or another {type}"), Place(source.source)
        )
    for listed in entries:
        rating, k, games = listed.standing(kind, unnamed) or (None, None, 0)
        if rating:
            p = listed.player
            details = p.name, p.id, p.title, listed.women_title, p.federation, p.sex, p.born
            yield RankedPlayer(
                *details, rating, k, games, listed.active, total_games=p.games, peak=p.peak
            )
