"""Access to the officer's desk, and the helpers that its routes share."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec, TypeVar

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from arpad.book.book import Book
from arpad.formats.column_map import ColumnMap
from arpad.formats.files import MB, Upload
from arpad.model import InputError
from arpad.web import table_preview, worker
from arpad.web.app_state import AppState, TheAppState
from arpad.web.forms import Fields, Posted
from arpad.web.keys import fits

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MAX_MEMORY = 4000 * MB
LOCKED = (
    "The desk is for the rating officer. To enter, open the officer's link that the server "
    "printed when it last started."
)


def cookie_name(request: Request) -> str:
    """A name for this port alone, since browsers share a host's cookies among its ports."""
    return f"arpad-{request.scope['server'][1]}"


def done(entry: int) -> RedirectResponse:
    """Back to the desk, which shows this entry of the log."""
    return RedirectResponse(f"/desk?done={entry}", 303)


def out_of_date() -> InputError:
    cause = "nothing was done, because the book has changed since this page was loaded"
    return InputError(cause, "Check it as it is now, and try again")


class Desk:
    """The officer's access to the book, for one request."""

    def __init__(self, app_state: AppState) -> None:
        self.app_state = app_state

    @property
    def path(self) -> Path:
        return self.app_state.snapshot_cache.path

    @property
    def book(self) -> Book:
        if not self.path.exists():
            raise HTTPException(404, "There is no book. Start one at the desk.")
        return Book(self.path)

    def do(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Call one of the book's methods, and let the public pages catch up."""
        result = worker.run(partial(work, *args, **kwargs), memory=MAX_MEMORY)
        self.app_state.snapshot_cache.get()
        return result

    def preview(self, files: Sequence[Upload], form: Fields) -> table_preview.Preview | None:
        """How uploaded tables are read, with the columns that the book remembers."""
        texts = self.book.column_mappings() if self.path.exists() else ()
        remembered = list(map(ColumnMap.parse, texts))
        return self.do(table_preview.preview, files, form.texts(), remembered) if files else None

    def page(self, name: str, **context: Any) -> HTMLResponse:
        # The serial number tells a form sent twice from one that was loaded and sent again.
        signature = {"token": self.app_state.keys.token, "serial": secrets.token_hex(8)}
        shown = {"signature": signature, "form": Fields(), "done": None} | context
        status = 422 if context.get("error") else 200
        return self.app_state.page(f"desk/{name}.html", status, **shown)


async def _admitted(request: Request, app_state: TheAppState) -> Desk:
    if not fits(request.cookies.get(cookie_name(request)), app_state.keys.cookie):
        raise HTTPException(403, LOCKED)
    return Desk(app_state)


TheDesk = Annotated[Desk, Depends(_admitted)]


async def _signed(desk: TheDesk, form: Posted) -> Fields:
    if not fits(form.get("token"), desk.app_state.keys.token):
        raise HTTPException(
            403, "This form is out of date, or did not come from the desk. Load it again."
        )
    return table_preview.with_menus(form)


Signed = Annotated[Fields, Depends(_signed)]
"""A form from the desk's own page. A stranger's is refused before it is read."""


def changing(route: Callable[..., Response]) -> Callable[..., Response]:
    """A decorator for a route that takes `desk` and `form`, and changes the book."""

    @wraps(route)
    def once(desk: Desk, form: Fields, **path: str) -> Response:
        sent = route, path, form.digest()
        return desk.app_state.changes.once(sent, desk.path, partial(route, desk, form, **path))

    return once
