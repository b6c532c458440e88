"""Following the sources that the operator named, and keeping their last good state."""

import datetime as dt
import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arpad.events.reading import Reports
from arpad.formats import files
from arpad.formats.broadcast import Broadcast
from arpad.formats.files import MAX_REPORT_BYTES, MB, NO_OPTIONS, FilePath, ReadOptions, Upload
from arpad.model import InputError, RatingType
from arpad.rating.live import LiveGames, LiveList
from arpad.rating.rated_event import Choices, rated_event
from arpad.sources import addresses
from arpad.sources.addresses import Address
from arpad.sources.fide_downloads import LATE_SECONDS
from arpad.sources.published import Published
from arpad.tournament.overview import Overview, overview
from arpad.web import worker

POLL_SECONDS = 30
"""The least pause between two requests for one address."""
FINISHED_SECONDS = 900
"""The pause for a broadcast whose rounds are all over."""
FILE_SECONDS = 1
MAX_SOURCES, MAX_EVENTS = 50, 50
_PAUSE_TO_WORK = 4
"""A large broadcast takes Lichess minutes to export, and is left alone this many times as long."""
_MAX_SECONDS = 900

_log = logging.getLogger(__name__)


class State(NamedTuple):
    lists: Mapping[RatingType, LiveList | InputError]
    events: Sequence[Overview]
    more_events: int
    """Those beyond the limit, which count but have no section."""
    unusable: Sequence[tuple[str, str]]
    """The events that cannot be rated, each with the reason."""
    time: dt.datetime


@dataclass
class FollowedSource:
    source: FilePath | Address
    name: str
    """For visitors, so without a folder, a password or a query."""
    heard: dt.datetime | None = None
    """When it last gave a good answer."""
    error: InputError | None = None
    report: Upload | None = None
    """The last good one."""
    due: float = 0
    stamp: object = None

    @property
    def title(self) -> str:
        if isinstance(self.report, Broadcast):
            schedule, round = self.report.schedule, self.report.round
            return f"{schedule.name}, {round.name}" if round else schedule.name
        return self.name


class Follower:
    """It asks each source in turn, and works the page's figures out again after any change."""

    def __init__(
        self,
        sources: Sequence[FilePath | Address],
        lists: Callable[[], Published],
        choices: Choices,
        options: ReadOptions = NO_OPTIONS,
    ) -> None:
        given = list(dict.fromkeys(sources))
        if len(given) > MAX_SOURCES:
            raise InputError(f"there are over {MAX_SOURCES} sources", "Follow fewer")
        self.sources: list[FollowedSource] = []
        for source in given:
            name = str(source) if isinstance(source, Address) else Path(source).name
            if not isinstance(source, Address):
                with files.opened(source):  # A mistyped name should stop the server's start.
                    taken = any(each.name == name for each in self.sources)
                name = f"{len(self.sources) + 1}-{name}" if taken else name
            self.sources.append(FollowedSource(source, name))
        self.state: State | None = None
        self.error: InputError | None = None
        """Why the state is older than the sources' last good answers."""
        self._lists, self._choices, self._options = lists, choices, options
        self._compute_at = 0.0
        self._stopped = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(FILE_SECONDS):
            try:
                self.poll()
            except Exception:
                _log.exception("The followed events were not updated")
                self.error = InputError("there is a fault in Arpad", "See the server's log")
                self._stopped.wait(POLL_SECONDS)

    def poll(self) -> None:
        """Ask the sources that are due."""
        for each in self.sources:
            if each.due <= time.monotonic() and not self._stopped.is_set():
                self._ask(each)
        if self._compute_at <= time.monotonic():
            reports = [each.report for each in self.sources if each.report]
            work = partial(_state_of, reports, self._lists, self._choices, self._options)
            try:
                self.state, self.error = worker.run(work, _MAX_SECONDS), None
            except InputError as error:
                self.error = error
            # A new list may have come out, even if no game has changed.
            self._compute_at = time.monotonic() + (POLL_SECONDS if self.error else LATE_SECONDS)

    def _ask(self, each: FollowedSource) -> None:
        began, source = time.monotonic(), each.source
        try:
            if isinstance(source, Address):
                each.due = began + POLL_SECONDS
                report = addresses.fetch(source, patient=False)
            elif (stamp := _stamp(Path(source))) != each.stamp:
                each.stamp, report = stamp, _contents(source, each.name)
            else:
                return
            if report != each.report:
                worker.run(
                    partial(_require_games, report, each.report, self._options), _MAX_SECONDS
                )
                each.report, self._compute_at = report, 0
            each.heard, each.error = dt.datetime.now(dt.UTC), None
        except InputError as error:
            each.error = InputError(error.cause, error.remedy)
        if isinstance(source, Address):
            over = isinstance(each.report, Broadcast) and each.report.is_over and not each.error
            pause = FINISHED_SECONDS if over else POLL_SECONDS
            each.due = time.monotonic() + max(pause, _PAUSE_TO_WORK * (time.monotonic() - began))


def _stamp(path: Path) -> object:
    try:
        found = path.stat()
    except OSError as error:
        return error.errno
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _contents(path: FilePath, name: str) -> Upload:
    with files.opened(path) as file:
        data = file.read(MAX_REPORT_BYTES + 1)
    if len(data) > MAX_REPORT_BYTES:
        raise files.too_large(name, f"{MAX_REPORT_BYTES // MB} MB")
    return Upload(name, data)


def _require_games(report: Upload, before: Upload | None, options: ReadOptions) -> None:
    """A broadcast may have none at first, but does not lose them all."""
    if not (isinstance(report, Broadcast) and not report.has_games):
        Reports([report], options).require_sound()
    elif isinstance(before, Broadcast) and before.has_games:
        raise InputError("the broadcast has lost all its games", "Check it in your browser")


def _state_of(
    reports: Sequence[Upload],
    lists: Callable[[], Published],
    choices: Choices,
    options: ReadOptions,
) -> State:
    games = LiveGames.of(reports, lists(), options)
    usable, events, unusable = [], list[Overview](), []
    for each in games.tournaments:
        try:
            rated_event(each, choices)
            if len(events) < MAX_EVENTS:
                events.append(overview(each, games.lists))
            usable.append(each)
        except InputError as error:
            unusable.append((each.name, error.cause))
    games = games._replace(tournaments=usable)
    found: dict[RatingType, LiveList | InputError] = {}
    for kind in games.types:
        try:
            found[kind] = LiveList.of(games, kind, choices)
        except InputError as error:
            if len(games.types) == 1:
                raise
            found[kind] = error
    return State(found, events, len(usable) - len(events), unusable, dt.datetime.now(dt.UTC))
