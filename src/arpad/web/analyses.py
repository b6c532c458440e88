"""Background jobs that estimate strength. One runs at a time, since it uses every core."""

import secrets
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass

from cachetools import TTLCache

from arpad.model import InputError
from arpad.progress import Item, Progress
from arpad.strength.results import Strength
from arpad.web.forms import Fields
from arpad.web.worker import stopped

_KEPT, _KEPT_SECONDS = 20, 3600
_STOPPING_SECONDS = 10


@dataclass
class AnalysisJob:
    form: Fields
    """Emptied once every game is judged as someone's. Until then it may be needed again."""
    done: int = 0
    total: int = 0
    result: Strength | None = None
    error: InputError | None = None
    stopped: bool = False

    def follow(self, items: Iterable[Item], label: str, unit: str, /) -> Iterator[Item]:
        self.total = len(items) if isinstance(items, Sized) else 0
        for item in items:
            if self.stopped:
                raise stopped()
            yield item
            self.done += 1


class Analyses:
    def __init__(self) -> None:
        self._busy, self._lock = threading.Lock(), threading.Lock()
        self._kept: TTLCache[str, AnalysisJob] = TTLCache(_KEPT, _KEPT_SECONDS)
        self._latest = b"", ""

    def start(self, analysis: AnalysisJob, work: Callable[[Progress], Strength]) -> str | None:
        """Start a job. Return its ticket, or None if another is under way.

        A double click sends a form twice, and the second gets the ticket of the first.
        """
        asked = analysis.form.digest()
        with self._lock:
            if not self._busy.acquire(blocking=False):
                return self._latest[1] if self._latest[0] == asked else None
            self._kept[ticket := secrets.token_urlsafe(16)] = analysis
            self._latest = asked, ticket
        threading.Thread(target=self._run, args=(analysis, work), daemon=True).start()
        return ticket

    def get(self, ticket: str) -> AnalysisJob | None:
        with self._lock:
            return self._kept.get(ticket)

    def stop(self) -> None:
        """End the one under way, and give its engines a moment to close."""
        warnings.filterwarnings("ignore", module="joblib")  # It would count the games left.
        with self._lock:
            for analysis in self._kept.values():
                analysis.stopped = True
        self._busy.acquire(timeout=_STOPPING_SECONDS)

    def _run(self, analysis: AnalysisJob, work: Callable[[Progress], Strength]) -> None:
        result, error = None, InputError("the analysis broke off", "Try it again")
        try:
            result = work(analysis.follow)
            if result.levels and not result.unjudged:
                analysis.form = Fields()
        except InputError as fault:
            error = fault.with_traceback(None)
        except KeyboardInterrupt:  # Ctrl+C reaches the workers too, and they hand it on.
            pass
        finally:
            self._busy.release()  # Before the outcome shows, so that the next may start at once.
            analysis.result, analysis.error = result, None if result else error
