"""What one server keeps between requests."""

from dataclasses import dataclass, field
from threading import BoundedSemaphore
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse

from arpad.book.reading.snapshot import Snapshot
from arpad.web.analyses import Analyses
from arpad.web.current import Current
from arpad.web.keys import Keys
from arpad.web.links import Links, ServerLinks
from arpad.web.rendering import render

REPORTS_AT_ONCE = 4


@dataclass(frozen=True)
class Office:
    current: Current
    title: str | None = None
    keys: Keys = field(default_factory=Keys)
    analyses: Analyses = field(default_factory=Analyses)
    rating: BoundedSemaphore = field(default_factory=lambda: BoundedSemaphore(REPORTS_AT_ONCE))

    @property
    def links(self) -> Links:
        return ServerLinks(self.title, self.current.exists, self.current.behind)

    def page(self, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
        return HTMLResponse(render(template, self.links, **context), status)

    def snapshot(self) -> Snapshot:
        if found := self.current.get():
            return found
        if self.current.exists:
            raise HTTPException(503, "The book is not ready to be read. Try again in a minute.")
        raise HTTPException(404, "This server has no book. Its officer can start one at the desk.")


async def office_of(request: Request) -> Office:
    office: Office = request.app.state.office
    return office


TheOffice = Annotated[Office, Depends(office_of)]
