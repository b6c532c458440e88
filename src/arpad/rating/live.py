"""Live ratings: the published list, with the games that have been played since."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import merge
from itertools import islice
from typing import NamedTuple, Unpack

from arpad.events.reading import Report, Reports, at_rate_of_play, flattened, read_options
from arpad.fide import ranking
from arpad.fide.ranking import Category, RankedPlayer, Ranks
from arpad.formats.broadcast import Broadcast
from arpad.formats.column_map import Columns
from arpad.formats.files import ReadOptions
from arpad.formats.rating_list import RatingList
from arpad.model import Month, RatingType, Tournament
from arpad.model.messages import Message, assumption, by_importance, warning
from arpad.model.values import some
from arpad.progress import Progress, silent
from arpad.rating import rankings
from arpad.rating.list_lookup import GivenList, lists_for, names_on
from arpad.rating.pending import Change, LiveEvent, pending
from arpad.rating.rankings import Previous, Ranking, Request, Shown
from arpad.rating.rated_event import Choices
from arpad.rating.results import RatedPeriod
from arpad.rating.selection import types_of
from arpad.rating.top import on_the_list
from arpad.sources import list_cache
from arpad.sources.addresses import fetched
from arpad.sources.fide_lists import FideLists, ListSource
from arpad.sources.indexed_list import IndexedList
from arpad.sources.published import Published


@dataclass(frozen=True, kw_only=True)
class LiveRanking(Ranking):
    """A player's `previous_rating` is the published one, and `games` counts the games since."""

    events: tuple[LiveEvent, ...] = field(repr=False)
    period: RatedPeriod | None = field(repr=False)
    """The working of those games."""


def live(
    *sources: Report | Sequence[Report],
    rating_list: ListSource | Sequence[ListSource] | None = None,
    list_month: Month | str | None = None,
    type: RatingType | str | None = None,
    on_list: Month | str | None = None,
    played: bool = False,
    date: dt.date | str | None = None,
    time_control: str | None = None,
    floor: bool = True,
    encoding: str | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    progress: Progress = silent,
    **shown: Unpack[Shown],
) -> LiveRanking:
    """Rank FIDE's latest list, or else `rating_list`, with the games of `sources` in it.

    With `played`, only those who have such a game are shown. The options are the command's.
    """
    request, reading = Request.for_top(**shown), read_options(encoding, date_order, date, columns)
    choices = Choices.of(type=type, on_list=on_list, date=date, floor=floor)
    reports = list(map(fetched, flattened(sources)))
    given = rating_list or FideLists(progress=progress)
    games = LiveGames.of(reports, Published(given, list_month, reading, progress), reading)
    games = games._replace(tournaments=at_rate_of_play(games.tournaments, time_control))
    return LiveList.of(games, choices.type or games.types[0], choices).ranking(request, played)


class LiveGames(NamedTuple):
    """The events of all the sources with each game once, and the lists that go with them."""

    tournaments: list[Tournament]
    published: Published
    lists: list[GivenList]
    notes: list[str]

    @classmethod
    def of(
        cls, reports: Iterable[Report], published: Published, options: ReadOptions
    ) -> "LiveGames":
        begun, notes = [], []
        for report in reports:
            if isinstance(report, Broadcast) and not report.has_games:
                notes.append(f"{report.schedule.name} has no games yet")
            else:
                begun.append(report)
        files = Reports(begun, options)
        lists = lists_for(files, published.sources, None)
        found, more = files.together(names_on(lists)) if begun else ([], [])
        if online := [each.name for each in found if each.site]:
            notes.append(warning("Left out, since a server rates them itself: {}", some(online)))
        return cls([each for each in found if not each.site], published, lists, notes + more)

    @property
    def types(self) -> list[RatingType]:
        """The slowest first. Without any game, it is standard."""
        kinds = types_of(self.tournaments, RatingType.STANDARD)
        return [kind for kind in RatingType if kind in kinds] or [RatingType.STANDARD]


@dataclass(frozen=True)
class LiveList:
    """One type's list and what has changed on it, from which any category is ranked quickly."""

    listed: IndexedList
    type: RatingType
    changes: tuple[Change, ...]
    events: tuple[LiveEvent, ...]
    period: RatedPeriod | None
    notes: tuple[str, ...]

    @classmethod
    def of(cls, games: LiveGames, kind: RatingType, choices: Choices) -> "LiveList":
        """Without any list, the events' own players are ranked."""
        chosen, notes = _of_type(games.tournaments, kind, choices.type or RatingType.STANDARD)
        listed, own, lists = None, None, games.lists
        if games.published.sources:
            listed = games.published.of(kind)
            own = listed.holding(player for each in chosen for player in each.players)
            notes += _on_its_month(own)
            if listed not in games.published.files:
                lists = [*lists, replace(own, fetched=True)]
        found = pending(chosen, kind, own, lists, choices)
        notes += (*games.notes, *found.notes, *(found.period.notes if found.period else ()))
        listed = listed or list_cache.indexed(found.listed)
        return cls(listed, kind, found.changes, found.events, found.period, by_importance(notes))

    def ranking(self, request: Request, played: bool = False) -> LiveRanking:
        source, kind, category = self.listed.list, self.type, request.category
        year = (source.month or dt.date.today()).year
        changes = [each for each in self.changes if category.holds(each.now, year)]
        moved = sorted((now for _, now in changes if request.shows(now)), key=_highest_first)
        gone = {_key(each.now) for each in changes if each.published}
        idle = (
            entry._replace(games=0, previous_rating=entry.rating)
            for entry in rankings.entries(self.listed, kind, request, spare=len(gone))
        )
        idle = (entry for entry in idle if _key(entry) not in gone)
        players, federations = tuple[RankedPlayer, ...](), None
        if request.federations:
            before = Previous(rankings.entries(self.listed, kind, request), source.month)
            table = rankings.rank(source.month, kind, request, [*idle, *moved], before)
            federations = table.federations
        else:
            entries = moved if played else merge(idle, moved, key=_highest_first)
            shown = (entry for _, entry in islice(ranking.in_order(entries), request.limit))
            players = tuple(self._with_ranks(shown, changes, category, year))
        return LiveRanking(
            month=source.month,
            type=kind,
            category=category,
            players=players,
            federations=federations,
            compared=True,
            label="live",
            notes=by_importance([*self.notes, *on_the_list(source, kind, request)]),
            events=self.events,
            period=self.period,
        )

    def _with_ranks(
        self,
        shown: Iterable[RankedPlayer],
        changes: Sequence[Change],
        category: Category,
        year: int,
    ) -> Iterator[RankedPlayer]:
        """The ranks are counted, so that a player far down costs no more than one at the top."""
        tally = self.listed.tally(self.type, category, year)
        then = Ranks(tally)
        tally.subtract(each.rating for each, _ in changes if each and each.rating and each.active)
        tally.update(each.rating for _, each in changes if each.rating)
        now, published = Ranks(tally), {_key(each.now): each.published for each in changes}
        for entry in shown:
            before = published.get(_key(entry), entry)
            yield entry._replace(
                rank=now.of_entry(entry), previous_rank=then.of_entry(before) if before else None
            )


def _key(entry: RankedPlayer) -> object:
    return entry.id or (entry.name, entry.born, entry.previous_rating)


def _highest_first(entry: RankedPlayer) -> int:
    return -(entry.rating or 0)


def _of_type(
    tournaments: Sequence[Tournament], kind: RatingType, otherwise: RatingType
) -> tuple[list[Tournament], list[str]]:
    """Here a type chooses the list, and never overrules what an event says of itself."""
    typed = list(zip(tournaments, types_of(tournaments, otherwise), strict=True))
    others = dict.fromkeys(f"{each.name} ({its})" for each, its in typed if its is not kind)
    note = "Some games count for another list: {}. To see that list, give {type}"
    notes: list[str] = [warning(note, some(others))] if others else []
    return [each for each, its in typed if its is kind], notes


def _on_its_month(listed: RatingList) -> Iterator[str]:
    yield from (Message("{}: {}", listed.source, note) for note in listed.notes)
    if listed.month is None:
        note = "{} names no month, so it is assumed to hold none of these games. "
        yield assumption(note + "If it holds some, give {list_month}", listed.source)
