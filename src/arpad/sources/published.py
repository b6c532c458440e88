"""The lists that were given, indexed, and which of them is the latest of each type."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from heapq import merge
from itertools import groupby, repeat

from arpad.formats.files import NO_OPTIONS, Readable, ReadOptions
from arpad.formats.rating_list import ListedPlayer, ListReader, joined, open_list
from arpad.model import InputError, Month, Place, RatingType, values
from arpad.model.messages import Message
from arpad.progress import Progress, silent
from arpad.sources import list_cache
from arpad.sources.fide_downloads import Downloads
from arpad.sources.fide_lists import FideLists, ListSource, each_list
from arpad.sources.indexed_list import IndexedList

Source = ListSource | IndexedList


class Published:
    """`month` chooses among FIDE's lists, and dates a file that names no month.

    Without it, the list that was `in_force` in that month is chosen, or else the latest.
    """

    def __init__(
        self,
        given: Source | Sequence[Source],
        month: Month | str | None = None,
        options: ReadOptions = NO_OPTIONS,
        progress: Progress = silent,
        in_force: Month | None = None,
    ) -> None:
        several: Sequence[Source] = each_list(given)
        month = None if month is None else values.parse_month(month)
        self._month, self._wanted = month, month or in_force
        self._fide = next((each for each in several if isinstance(each, FideLists)), None)
        self._downloads = self._fide and Downloads(self._fide)
        self.files = [
            each
            if isinstance(each, IndexedList)
            else list_cache.indexed(each, month, options, progress)
            for each in several
            if not isinstance(each, FideLists)
        ]

    @property
    def sources(self) -> list[Source]:
        return [*self.files, *filter(None, [self._fide])]

    def find(self, kind: RatingType, unnamed: RatingType | None = None) -> IndexedList | None:
        """A rating column that names no type is of the type `unnamed`, or else of this one."""
        found = [each for each in self.files if each.list.rates(kind, unnamed or kind)]
        if self._downloads and not found:
            fetched = self._downloads.list(kind, self._wanted)
            if self._month not in (None, fetched.list.month):
                cause = f"FIDE's {kind} list of {self._month} is not out yet"
                raise InputError(cause, f"Choose a month up to {fetched.list.month}")
            return fetched

        def fitness(each: IndexedList) -> tuple[object, ...]:
            month = each.list.month
            return each.list.rates(kind, None), bool(month) and month == self._wanted, month or ()

        return max(found, key=fitness, default=None)

    def of(self, kind: RatingType) -> IndexedList:
        if found := self.find(kind):
            return found
        place = Place(self.files[0].list.source) if self.files else None
        remedy = Message("Give another list, or another {type}")
        raise InputError(f"the list has no {kind} ratings", remedy, place)


@contextmanager
def whole_list(
    source: Readable | FideLists,
    month: Month | None,
    kind: RatingType | None,
    federation: str | None,
    options: ReadOptions,
) -> Iterator[ListReader]:
    """Every entry of a list. FIDE's lists of one month are read as one, or just that of `kind`."""
    if not isinstance(source, FideLists):
        with open_list(source, month=month, options=options, federation=federation) as reader:
            options.require_columns_found()
            yield reader
        return
    options.require_columns_found()
    downloads = Downloads(source)
    first = downloads.list(kind or RatingType.STANDARD, month)
    kinds = [kind] if kind else [*RatingType]
    lists = [first, *(downloads.list(each, first.list.month) for each in kinds[1:])]
    described = replace(
        first.list,
        source=" and ".join(each.list.source for each in lists),
        type=None,
        has_ratings=False,
        named_types=tuple(kinds),
        notes=tuple(dict.fromkeys(note for each in lists for note in each.list.notes)),
    )

    def id_of(each: tuple[RatingType, ListedPlayer]) -> int:
        return each[1].player.fide_id or 0

    in_order = merge(
        *(zip(repeat(k), each.by_id()) for k, each in zip(kinds, lists, strict=True)), key=id_of
    )
    entries = (joined(dict(its)) for _, its in groupby(in_order, id_of))
    wanted = (each for each in entries if federation in (None, each.player.federation))
    yield ListReader(described, wanted, first.list.size)
