"""The application's state: what one server keeps between requests."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import BoundedSemaphore, Lock
from typing import Annotated, Any

from cachetools import LRUCache
from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse

from arpad.book.snapshot.snapshot import Snapshot
from arpad.web.analyses import Analyses
from arpad.web.changes import Changes
from arpad.web.following import Follower
from arpad.web.keys import Keys
from arpad.web.links import Links, ServerLinks
from arpad.web.rendering import render
from arpad.web.served_lists import ServedLists
from arpad.web.snapshot_cache import SnapshotCache
from arpad.web.visitors_broadcasts import VisitorsBroadcasts

HEAVY_AT_ONCE = 4
_KEPT_CHARACTERS = 20_000_000


@dataclass(frozen=True)
class AppState:
    snapshot_cache: SnapshotCache
    title: str | None = None
    lists: ServedLists | None = None
    follower: Follower | None = None
    broadcasts: VisitorsBroadcasts = field(default_factory=VisitorsBroadcasts)
    keys: Keys = field(default_factory=Keys)
    analyses: Analyses = field(default_factory=Analyses)
    turns: BoundedSemaphore = field(default_factory=lambda: BoundedSemaphore(HEAVY_AT_ONCE))
    changes: Changes = field(default_factory=Changes)
    _pages: LRUCache[object, str] = field(default_factory=lambda: LRUCache(_KEPT_CHARACTERS, len))
    _making: Lock = field(default_factory=Lock)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One of the few turns at heavy work that any visitor may ask for."""
        if not self.turns.acquire(blocking=False):
            raise HTTPException(429, "The server is busy with others' files. Try again shortly.")
        try:
            yield
        finally:
            self.turns.release()

    def kept(self, key: object, make: Callable[[], str]) -> str:
        """A page that is slow to make, made once however many ask for it."""
        with self._making:
            if (page := self._pages.get(key)) is None:
                page = make()
                with suppress(ValueError):  # It is larger than the whole cache.
                    self._pages[key] = page
            return page

    @property
    def links(self) -> Links:
        book, list_name = self.snapshot_cache, self.lists.name if self.lists else None
        links = ServerLinks(self.title, book.exists, book.behind, bool(self.follower), list_name)
        return links.of(book.latest) if book.latest else links

    def page(self, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
        return HTMLResponse(render(template, self.links, **context), status)

    def snapshot(self) -> Snapshot:
        if found := self.snapshot_cache.get():
            return found
        if self.snapshot_cache.exists:
            raise HTTPException(503, "The book is not ready to be read. Try again in a minute.")
        raise HTTPException(404, "This server has no book. Its officer can start one at the desk.")


async def _app_state(request: Request) -> AppState:
    app_state: AppState = request.app.state.app_state
    return app_state


TheAppState = Annotated[AppState, Depends(_app_state)]
