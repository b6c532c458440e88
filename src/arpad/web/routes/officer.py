"""Who may use the desk, and what its pages share."""

import secrets
from collections.abc import Callable
from functools import partial, wraps
from typing import Annotated, Any, ParamSpec, TypeVar

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from arpad.book.book import Book
from arpad.formats.files import MB
from arpad.web import worker
from arpad.web.app_state import AppState, TheAppState
from arpad.web.forms import Fields, Posted
from arpad.web.keys import fits

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MAX_MEMORY = 4000 * MB
LOCKED = (
    "The desk is for the rating officer. Open the link that arpad serve printed when it last "
    "started."
)


def cookie_name(request: Request) -> str:
    """Browsers share a host's cookies among its ports, and each port may have its own book."""
    return f"arpad-{request.scope['server'][1]}"


def done(entry: int) -> RedirectResponse:
    """Back to the desk, which shows this entry of the log."""
    return RedirectResponse(f"/desk?done={entry}", 303)


class Desk:
    def __init__(self, office: AppState) -> None:
        self.office = office

    @property
    def book(self) -> Book:
        if not self.office.current.path.exists():
            raise HTTPException(404, "There is no book. Start one at the desk.")
        return Book(self.office.current.path)

    def do(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Call one of the book's methods, and let the public pages catch up."""
        result = worker.run(partial(work, *args, **kwargs), memory=MAX_MEMORY)
        self.office.current.get()
        return result

    def page(self, name: str, **context: Any) -> HTMLResponse:
        # The serial number tells a form sent twice from one that was loaded and sent again.
        signature = {"token": self.office.keys.token, "serial": secrets.token_hex(8)}
        shown = {"signature": signature, "form": Fields(), "done": None} | context
        status = 422 if context.get("error") else 200
        return self.office.page(f"desk/{name}.html", status, **shown)


async def _admitted(request: Request, office: TheAppState) -> Desk:
    if not fits(request.cookies.get(cookie_name(request)), office.keys.cookie):
        raise HTTPException(403, LOCKED)
    return Desk(office)


TheDesk = Annotated[Desk, Depends(_admitted)]


async def _signed(desk: TheDesk, form: Posted) -> Fields:
    if not fits(form.get("token"), desk.office.keys.token):
        raise HTTPException(403, "This form is out of date, or not the desk's. Load it again.")
    return form


Signed = Annotated[Fields, Depends(_signed)]
"""A form from the desk's own page. A stranger's is refused before it is read."""


def changing(route: Callable[..., Response]) -> Callable[..., Response]:
    """For a route that takes `desk` and `form`, and changes the book."""

    @wraps(route)
    def once(desk: Desk, form: Fields, **path: str) -> Response:
        office, sent = desk.office, (route, path, form.digest())
        return office.changes.once(sent, office.current.path, partial(route, desk, form, **path))

    return once
