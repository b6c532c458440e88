"""FIDE's monthly lists, downloaded when they are first needed and then kept in the cache."""

import datetime as dt
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from arpad import saving
from arpad.formats import dates, sheets
from arpad.formats.files import MB, Upload
from arpad.formats.rating_list import ListedPlayer, ListReader, open_list
from arpad.model import InputError, Month, Place, RatingType
from arpad.model.messages import Message, warning
from arpad.sources import cache
from arpad.sources.errors import MissingError, UnreachableError
from arpad.sources.fide_lists import FideLists
from arpad.sources.indexed_list import IndexedList

DOWNLOADS = "https://ratings.fide.com/download/"
MAX_BYTES = 200 * MB
FIRST_ARCHIVED = Month(2015, 2)
LATE_SECONDS = 3600
"""While this month's list is not out, FIDE is asked for it this often at most."""
CORRECTED_SECONDS = 7 * 86_400
"""FIDE corrects a list during its month, so a copy from that time is renewed at this age."""
SERVED_MONTHS = 24
_SITE = "FIDE's site"
_LATEST = "latest"


class Downloads:
    """One run's use of FIDE's site."""

    def __init__(self, asked: FideLists) -> None:
        self._progress, self._served = asked.progress, asked.served
        self._unreachable: UnreachableError | None = None

    def list(self, kind: RatingType, month: Month | None = None) -> IndexedList:
        """The list of that month. It is the latest if there is no month, or its list is not out."""
        if found := _fresh(kind, month):
            return found
        if month is None or month >= Month.of(dt.date.today()):
            latest = self._renewed(kind, None)
            if month is None or _month(latest) <= month:
                return latest
        if not self._served:
            return self._renewed(kind, month)
        if Month.of(dt.date.today()).since(month) < SERVED_MONTHS:
            with suppress(InputError):
                return self._renewed(kind, month)
        return _kept(kind, month) or self._renewed(kind, None)

    def _renewed(self, kind: RatingType, month: Month | None) -> IndexedList:
        """If it cannot be downloaded, the cache's copy serves."""
        try:
            if found := _fresh(kind, month):
                return found
            with _turn():  # Another run may have fetched it while this one waited.
                return _fresh(kind, month) or self._downloaded(kind, month)
        except InputError as error:
            if not (kept := _kept(kind, month)):
                raise
            note = "This copy is from the cache, and FIDE may have a newer one: {}"
            kept.note(warning(note, error.cause))
            return kept

    def _downloaded(self, kind: RatingType, month: Month | None) -> IndexedList:
        if month is None:
            return self._stored(kind, f"{kind}_rating_list.zip", None)
        try:
            return self._stored(kind, file_name(kind, month), month)
        except MissingError as error:
            if month < FIRST_ARCHIVED:
                advice = "FIDE's archive starts in {}, so give a file as {rating_list}"
                raise MissingError(error.cause, Message(advice, FIRST_ARCHIVED.in_words)) from None
            with suppress(InputError):  # The latest list may not be in the archive yet.
                return self._stored(kind, f"{kind}_rating_list.zip", month)
            raise

    def _stored(self, kind: RatingType, name: str, month: Month | None) -> IndexedList:
        from arpad.sources import list_cache

        wanted = f"{kind} list of {month}" if month else f"latest {kind} list"
        data = self._get(name, wanted)
        is_latest = month is None or name != file_name(kind, month)
        origin = f"{len(data)} {zlib.crc32(data)} {_LATEST if is_latest else 'archived'}"
        with _checked(data, kind, month, wanted) as (reader, its_month):
            target = cache.fide_list(kind, its_month)
            if (kept := IndexedList.at(target)) and kept.origin == origin:
                target.touch()
                return kept
            del kept  # Windows replaces no open file.
            list_cache.store(reader, target, origin, self._progress)
        if not (found := _kept(kind, its_month)):
            raise InputError("the cache was emptied meanwhile", "Try again")
        return found

    def _get(self, name: str, wanted: str) -> bytes:
        from arpad.sources.client import BACK_OFF_SECONDS, Client

        if self._unreachable:  # Each further list would wait as long again.
            raise self._unreachable
        # A server's downloads run in processes that end, and so forget a site's wish for a pause.
        failed = cache.cache_folder() / ".download-failed"
        if (
            self._served
            and failed.exists()
            and time.time() - failed.stat().st_mtime < BACK_OFF_SECONDS
        ):
            raise InputError(f"{_SITE} failed a moment ago", "Try again in a minute")
        site = Client(
            _SITE, patient=not self._served, most_bytes=MAX_BYTES, progress=self._progress
        )
        folder = (os.environ.get("ARPAD_FIDE_URL") or DOWNLOADS).rstrip("/")
        try:
            return site.get(f"{folder}/{name}", wanted)
        except InputError as error:
            if self._served:
                failed.touch()
            remedy = Message("Try again later, or download it and give the file as {rating_list}")
            if isinstance(error, MissingError):
                raise MissingError(error.cause, remedy) from None
            cause = f"the {wanted} was not downloaded, because {error.cause}"
            if isinstance(error, UnreachableError):
                self._unreachable = UnreachableError(error.cause, error.remedy)
            raise InputError(cause, error.remedy) from None


def file_name(kind: RatingType, month: Month) -> str:
    """As in FIDE's archive. Messages call the list by it."""
    return f"{kind}_{dates.ABBREVIATIONS[month.month - 1]}{month.year % 100:02}frl.zip"


def _month(found: IndexedList) -> Month:
    assert found.list.month is not None
    return found.list.month


def _kept(kind: RatingType, month: Month | None) -> IndexedList | None:
    """The cache's copy of that month's list, or its latest."""
    months = [month] if month else cache.fide_months(kind)
    return next(filter(None, (IndexedList.at(cache.fide_list(kind, m)) for m in months)), None)


def _fresh(kind: RatingType, month: Month | None) -> IndexedList | None:
    """The cache's copy, if FIDE need not be asked for a newer one."""
    if not (kept := _kept(kind, month)):
        return None
    try:
        asked = cache.fide_list(kind, _month(kept)).stat().st_mtime
    except OSError:
        return None
    age = time.time() - asked
    if month is None and _month(kept) < Month.of(dt.date.today()):
        return kept if kept.origin.endswith(_LATEST) and age < LATE_SECONDS else None
    is_final = Month.of(dt.date.fromtimestamp(asked)) > _month(kept)
    return kept if is_final or age < CORRECTED_SECONDS else None


@contextmanager
def _turn() -> Iterator[None]:
    """Runs that share a cache download one after the other."""
    folder = cache.cache_folder()
    if not cache.can_write():
        remedy = "Set ARPAD_CACHE to a folder that you may write to"
        raise InputError("the cache cannot be written", remedy, Place(str(folder)))
    with saving.locked(folder / ".download.lock"):
        yield


@contextmanager
def _checked(
    data: bytes, kind: RatingType, month: Month | None, wanted: str
) -> Iterator[tuple[ListReader, Month]]:
    """A reader for the download and its month, if it is the list that was asked for."""
    sent = f"in place of the {wanted}, {_SITE} sent"
    remedy = Message("Try again later, or give a file as {rating_list}")
    if not data.startswith(sheets.ZIP):
        raise MissingError(f"{sent} a file that is not a zip archive", remedy)

    def damaged(error: InputError) -> InputError:
        return InputError(f"{sent} a damaged file ({error.cause})", remedy)

    def sound(entries: Iterable[ListedPlayer]) -> Iterator[ListedPlayer]:
        try:
            yield from entries
        except InputError as error:
            raise damaged(error) from None

    with ExitStack() as stack:
        try:  # This name claims neither a type nor a month.
            reader = stack.enter_context(open_list(Upload("download", data)))
        except InputError as error:
            raise damaged(error) from None
        its_month, its_type = reader.stated_month, reader.list.type
        if its_month is None or its_month > Month.of(dt.date.today()).plus(1):
            raise MissingError(f"{sent} a file whose header names no month up to now", remedy)
        if month not in (None, its_month) or its_type not in (None, kind):
            raise MissingError(f"{sent} the {its_type or kind} list of {its_month}", remedy)
        reader.list = replace(reader.list, source=file_name(kind, its_month), type=kind)
        reader.entries, reader.unreadable = sound(reader.entries), []
        yield reader, its_month
