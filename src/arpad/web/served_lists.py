"""The rating lists that the server was started with."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from arpad.formats.files import NO_OPTIONS, ReadOptions
from arpad.model import InputError, Month
from arpad.progress import Progress, silent
from arpad.rating.lookup import Register
from arpad.sources.fide_downloads import LATE_SECONDS
from arpad.sources.fide_lists import FideLists, ListSource
from arpad.sources.published import Published, Source
from arpad.web import worker

_log = logging.getLogger(__name__)


class ServedLists:
    """Files are read once. FIDE's lists are renewed in the background as new ones come out."""

    def __init__(
        self,
        given: Sequence[ListSource],
        month: Month | str | None = None,
        progress: Progress = silent,
        options: ReadOptions = NO_OPTIONS,
    ) -> None:
        published = Published(given, month, options, progress)
        self._folder = TemporaryDirectory(prefix="arpad-", ignore_cleanup_errors=True)
        for n, each in enumerate(published.files):
            # Visitors see its name, and should not see its folder.
            each.list = replace(each.list, source=PurePath(each.list.source).name)
            published.files[n] = each.copied_to(Path(self._folder.name, str(n)))
        fide = [FideLists(served=True)] * any(isinstance(each, FideLists) for each in given)
        self.sources: list[Source] = [*published.files, *fide]
        self.published = partial(Published, self.sources, month)
        """For a worker process to call."""
        self._register = Register.of(published)
        self._renew_at = time.monotonic() + LATE_SECONDS if fide else None
        self._lock = threading.Lock()

    @property
    def register(self) -> Register:
        with self._lock:
            if self._renew_at and time.monotonic() > self._renew_at:
                self._renew_at = time.monotonic() + LATE_SECONDS
                threading.Thread(target=self._renew, daemon=True).start()
        return self._register

    @property
    def name(self) -> str:
        """What the pages call them."""
        if any(isinstance(each, FideLists) for each in self.sources):
            return "FIDE’s list"
        return ", ".join(dict.fromkeys(each.list.source for each in self._register.lists.values()))

    def _renew(self) -> None:
        try:
            self._register = worker.run(partial(_register_of, self.published))
        except InputError as error:
            _log.error("FIDE's lists were not renewed: %s", error)


def _register_of(published: Callable[[], Published]) -> Register:
    return Register.of(published())
