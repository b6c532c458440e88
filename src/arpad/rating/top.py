"""The ranking of FIDE's list, or of a table of players."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

from arpad.fide.ranking import RankedPlayer
from arpad.formats.column_map import Columns
from arpad.formats.files import ReadOptions
from arpad.formats.rating_list import RatingList
from arpad.model import InputError, Month, Place, Player, RatingType, values
from arpad.model.messages import Message, assumption, by_importance
from arpad.progress import Progress, silent
from arpad.rating import rankings
from arpad.rating.rankings import Previous, Ranking, Request, Shown
from arpad.sources.fide_lists import FideLists, ListSource
from arpad.sources.indexed_list import IndexedList
from arpad.sources.published import Published


def top(
    path: ListSource,
    *,
    previous: ListSource | None = None,
    type: RatingType | str | None = None,
    month: Month | str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    progress: Progress = silent,
    **shown: Unpack[Shown],
) -> Ranking:
    """Rank FIDE's list or a table of players. The options are the `top` command's.

    Without a `limit` it gives the top 100 players, or every federation. A limit of 0 is none.
    `FideLists` stands for the list of `month` or the latest, and as `previous` for the one before.
    """
    request, kind = Request.for_top(**shown), None if type is None else values.parse_type(type)
    options = ReadOptions.of(encoding, columns)
    published = Published(path, month, options, progress)
    kind = kind or next((each.list.type for each in published.files), None) or RatingType.STANDARD
    listed = published.of(kind)
    source, before = listed.list, None
    notes = [*source.notes, *on_the_list(source, kind, request)]
    if source.has_ratings and not (source.type or type):
        note = "The list does not name its type, so it is assumed to be standard. If it is not, "
        notes.append(assumption(note + "give {type}"))
    if request.category.juniors and source.month is None:
        notes.append(assumption("To count ages in another year, give {month}"))
    if previous:
        earlier = _before(source, previous, kind, options, progress)
        year = (earlier.list.month or source.month or dt.date.today()).year
        before = Previous(
            rankings.entries(earlier, kind, replace(request, inactive=True)),
            earlier.list.month,
            lambda players: _entries_of(earlier, kind, players),
            lambda _: earlier.tally(kind, request.category, year),
        )
    options.require_columns_found()
    found = rankings.rank(
        source.month, kind, request, rankings.entries(listed, kind, request), before
    )
    return replace(found, notes=by_importance(notes))


def on_the_list(source: RatingList, kind: RatingType, request: Request) -> Iterator[str]:
    """What a ranking has to assume about a list."""
    if request.category.juniors and source.month is None:
        yield assumption("The list does not name its month, so ages are counted in this year")
    if source.from_fide and source.named_types and kind is not RatingType.STANDARD:
        note = "The combined list flags a player as inactive only once. The flag is assumed to "
        yield assumption(note + "hold for {} too", kind)


def _before(
    source: RatingList,
    previous: ListSource,
    kind: RatingType,
    options: ReadOptions,
    progress: Progress,
) -> IndexedList:
    if isinstance(previous, FideLists) and not source.month:
        cause = "the list does not name its month, so the one before it is not known"
        raise InputError(cause, Message("Give {month}"), Place(source.source))
    month = source.month and source.month.plus(-1)
    found = Published(previous, None, options, progress, in_force=month).of(kind)
    if found.list.month and source.month and found.list.month >= source.month:
        cause = f"the list of {found.list.month} is not before that of {source.month}"
        remedy = Message("Give the older list as {previous}")
        raise InputError(cause, remedy, Place(found.list.source))
    return found


def _entries_of(
    listed: IndexedList, kind: RatingType, players: Sequence[RankedPlayer]
) -> Iterator[RankedPlayer]:
    found = listed.holding(Player(each.name, id=each.id) for each in players).entries
    return filter(None, (rankings.entry(each, kind, listed.list.type or kind) for each in found))
