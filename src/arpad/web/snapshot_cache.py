"""The cache of the book's snapshot, renewed whenever the book's file changes."""

import logging
import threading
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from arpad.book.snapshot.snapshot import Choice, Snapshot, prepare
from arpad.book.storage import file
from arpad.model import InputError
from arpad.progress import Progress
from arpad.web import worker

_QUICK_SECONDS, _PATIENCE_SECONDS, _RETRY_SECONDS = 2, 5, 30
_log = logging.getLogger(__name__)


class SnapshotCache:
    """The latest snapshot of one book.

    Readers wait for a quick renewal. During a slow one they get the old snapshot, whole.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._snapshot: Snapshot | None = None
        self._lock = threading.Lock()
        self._renewal: threading.Thread | None = None
        self._took = self._wait_until = 0.0
        self._failed: tuple[object, float] = None, 0.0

    @property
    def exists(self) -> bool:
        return bool(self._snapshot) or self.path.exists()

    @property
    def latest(self) -> Snapshot | None:
        """As it is, without waiting for a renewal."""
        return self._snapshot

    @property
    def behind(self) -> bool:
        return file.stamp(self.path) != (self._snapshot and self._snapshot.stamp)

    def load(self, progress: Progress) -> None:
        began = time.monotonic()
        self._adopt(Snapshot.of(self.path, progress), began)

    def get(self) -> Snapshot | None:
        if renewal := self.renew():
            renewal.join(max(0, self._wait_until - time.monotonic()))
        return self._snapshot

    def renew(self) -> threading.Thread | None:
        """Begin a renewal if one is due, and return the one under way."""
        with self._lock:
            if not self._renewal and self._is_due():
                patience = _PATIENCE_SECONDS if self._took < _QUICK_SECONDS else 0
                self._wait_until = time.monotonic() + patience
                self._renewal = threading.Thread(target=self._catch_up, daemon=True)
                self._renewal.start()
            return self._renewal

    def _is_due(self) -> bool:
        stamp, retry_at = self._failed
        return self.behind and (stamp != file.stamp(self.path) or time.monotonic() > retry_at)

    def _catch_up(self) -> None:
        while True:
            stamp, began = file.stamp(self.path), time.monotonic()
            try:
                with TemporaryDirectory(prefix="arpad-", ignore_cleanup_errors=True) as folder:
                    prepared = worker.run(partial(prepare, self.path, Path(folder)))
                    self._adopt(Snapshot(Path(folder), prepared), began)
            except Exception as error:
                self._failed = stamp, time.monotonic() + _RETRY_SECONDS
                unforeseen = not isinstance(error, InputError)
                _log.error("The pages were not updated: %s", error, exc_info=unforeseen)
            with self._lock:
                if not self._is_due():
                    self._renewal = None
                    return

    def _adopt(self, snapshot: Snapshot, began: float) -> None:
        # The lists that most readers want are put in order before the first one asks.
        for kind in snapshot.types:
            for month in (None, snapshot.latest):
                snapshot.page(Choice(kind, month))
        _ = snapshot.pending  # The live list names these events.
        self._snapshot, self._took = snapshot, time.monotonic() - began
