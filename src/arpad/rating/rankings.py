"""Rankings of FIDE's list or of a book's, with the movement since the list before."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, takewhile
from typing import TYPE_CHECKING, NamedTuple, TypedDict, Unpack

from arpad.fide import ranking
from arpad.fide.ranking import Category, RankedFederation, RankedPlayer, Ranks
from arpad.model import Month, Player, RatingType, values

if TYPE_CHECKING:
    from arpad.formats.rating_list import ListedPlayer
    from arpad.sources.indexed_list import IndexedList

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

    @classmethod
    def for_top(cls, **shown: Unpack[Shown]) -> "Request":
        """Without a `limit` it is for the top 100 players, or for every federation."""
        request = cls.of(**shown)
        unlimited = shown.get("limit") is None and not request.federations
        return replace(request, limit=TOP) if unlimited else request

    def shows(self, entry: RankedPlayer) -> bool:
        return self.unrated if entry.rating is None else self.inactive or entry.has_rank


class Previous(NamedTuple):
    """The list that movement is measured from."""

    entries: Iterable[RankedPlayer]
    month: Month | None
    find: Callable[[Sequence[RankedPlayer]], Iterable[RankedPlayer]] | None = None
    """Some players' entries on it. Without this, one newcomer has it read to its end."""
    tally: Callable[[int], Mapping[int, int]] | None = None
    """How many of the category's ranked players have each rating, from a given one up."""


def rank(
    month: Month | None,
    kind: RatingType,
    request: Request,
    entries: Iterable[RankedPlayer],
    previous: Previous | None = None,
) -> Ranking:
    """Rank `entries`, with the movement within the same category of the `previous` list.

    Both come highest rating first, and are read only as far as needed.
    """
    category, year = request.category, (month or dt.date.today()).year
    now = (entry for entry in entries if request.shows(entry) and category.holds(entry, year))
    earlier, earlier_month, find, tally = previous or Previous((), None)
    earlier_year = earlier_month.year if earlier_month else year

    def held(found: Iterable[RankedPlayer]) -> Iterator[RankedPlayer]:
        return (entry for entry in found if entry.rating and category.holds(entry, earlier_year))

    result = Ranking(month, kind, category, compared=previous is not None)
    if request.federations:
        table = ranking.federations(now)[: request.limit]
        was = {each.federation: each for each in ranking.federations(held(earlier))}
        return replace(result, federations=tuple(_moved(f, was.get(f.federation)) for f in table))

    shown = list(islice(ranking.in_order(now), request.limit))
    if find and request.limit:
        own = list(held(find([entry for _, entry in shown])))
    else:
        earlier = own = list(held(earlier))
    lowest = min((entry.rating or 0 for entry in own), default=values.MAX_RATING + 1)
    above = held(takewhile(lambda entry: (entry.rating or 0) >= lowest, earlier))
    ranks = Ranks(tally(lowest) if tally else Counter(e.rating or 0 for e in above if e.has_rank))
    before = {_identity(entry): entry for entry in own}
    players = []
    for place, entry in shown:
        old = before.get(_identity(entry))
        rating, was_at = (old.rating, ranks.of_entry(old)) if old else (None, None)
        players.append(entry._replace(rank=place, previous_rating=rating, previous_rank=was_at))
    return replace(result, players=tuple(players))


def _identity(entry: RankedPlayer) -> object:
    return entry.number or entry.id or (entry.name, entry.born)


def _moved(now: RankedFederation, was: RankedFederation | None) -> RankedFederation:
    return now._replace(previous_average=was.average, previous_rank=was.rank) if was else now


def entries(
    listed: "IndexedList", kind: RatingType, request: Request, spare: int = 0
) -> Iterator[RankedPlayer]:
    """What `rank` needs of a list. For federations that is each one's team, and `spare` more."""
    category, year = request.category, (listed.list.month or dt.date.today()).year
    found = listed.by_rating(kind, category, year, request.inactive)
    if request.federations:
        names = [category.federation] if category.federation else listed.federations(kind)
        teams = (listed.by_rating(kind, replace(category, federation=n), year) for n in names)
        found = chain.from_iterable(islice(team, ranking.TEAM_SIZE + spare) for team in teams)
    return filter(None, (entry(each, kind, listed.list.type or kind) for each in found))


def entry(listed: "ListedPlayer", kind: RatingType, unnamed: RatingType) -> RankedPlayer | None:
    """None for a player who has no rating of this type."""
    rating, k, games = listed.standing(kind, unnamed) or (None, None, 0)
    if not rating:
        return None
    p = listed.player
    details = p.name, p.id, p.title, listed.women_title, p.federation, p.sex, p.born
    active = listed.is_active(kind)
    return RankedPlayer(*details, rating, k, games, active, total_games=p.games, peak=p.peak)


def entry_of(player: Player) -> RankedPlayer:
    """For a player who is on no list yet."""
    details = player.name, player.id, player.title, None, player.federation, player.sex, player.born
    return RankedPlayer(*details, rating=None, k=None, games=0, active=True)
