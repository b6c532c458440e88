"""The routes of the book's public pages: lists, players and events."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Path, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse

from arpad.book.lists.publishing import span
from arpad.book.snapshot.snapshot import Choice, Snapshot
from arpad.model import InputError, values
from arpad.output import export
from arpad.output.workbook import to_workbook
from arpad.rating import rankings
from arpad.web import pages, worker
from arpad.web.app_state import TheAppState
from arpad.web.forms import Asked, Fields
from arpad.web.schemas import MAX_SEARCH

MAX_EXCEL_ROWS = 50_000
Number = Annotated[int, Path(ge=1, lt=2**31)]

router = APIRouter()


def chosen(book: Snapshot, form: Fields, month: str | None = None) -> Choice:
    """The month is "latest", "live" or like 2026-04."""
    name, revision = (month or form.get("month") or "latest").lower(), form.get("revision")
    named = {"latest": book.latest, "live": None}
    found = named[name] if name in named else values.parse_month(name)
    if found and not book.opening <= found <= book.latest:
        there = span(book.opening, book.latest)
        raise HTTPException(404, f"There is no list of {found}. The book has {there}.")
    request = rankings.Request.of(
        women=form.ticked("women"),
        juniors=form.ticked("juniors"),
        federation=form.get("federation"),
        all=form.ticked("inactive"),
    )
    return Choice(
        values.parse_type(form.get("type") or book.main_type),
        found,
        request,
        values.bounded(revision, "revision", 1, 1_000_000) if revision and found else None,
    )


def page_and_search(form: Fields) -> tuple[int, str]:
    search = values.clean(form.get("search") or "")
    if len(search) > MAX_SEARCH:
        raise InputError(f"the search has over {MAX_SEARCH} characters", "Shorten it")
    return values.bounded(form.get("page") or 1, "page", 1, 100_000_000), search


@router.get("/")
def home(app_state: TheAppState, request: Request) -> RedirectResponse:
    if app_state.follower:
        return _redirect("/follow", request)
    return _redirect("/list" if app_state.snapshot_cache.get() else "/calculator", request)


def _redirect(path: str, request: Request) -> RedirectResponse:
    return RedirectResponse(f"{path}?{request.url.query}".rstrip("?"))


@router.get("/list")
def ranking(app_state: TheAppState, form: Asked) -> HTMLResponse:
    book = app_state.snapshot()
    return HTMLResponse(
        pages.ranking(book, app_state.links, chosen(book, form), *page_and_search(form))
    )


@router.get("/live")
def live(app_state: TheAppState, form: Asked, request: Request) -> Response:
    if app_state.follower and not app_state.snapshot_cache.exists:
        return _redirect("/follow", request)
    book = app_state.snapshot()
    choice = chosen(book, form, "live")
    return HTMLResponse(pages.ranking(book, app_state.links, choice, *page_and_search(form)))


@router.get("/federations")
def federations(app_state: TheAppState, form: Asked) -> HTMLResponse:
    book = app_state.snapshot()
    return HTMLResponse(pages.federations(book, app_state.links, chosen(book, form)))


@router.get("/season")
def season(app_state: TheAppState, form: Asked) -> HTMLResponse:
    book = app_state.snapshot()
    if not book.has_seasons:
        raise HTTPException(404, "This book has too many players for a page on each season.")
    kind = values.parse_type(form.get("type") or book.main_type)
    first, last = (text and values.parse_month(text) for text in map(form.get, ("first", "last")))
    if first and last and first > last:  # The two menus are changed one after the other.
        first, last = last, first
    span = book.span(kind, first or None, last or None)
    return HTMLResponse(pages.season(book, app_state.links, kind, span))


@router.get("/download/list.{suffix}")
def download(app_state: TheAppState, form: Asked, suffix: Literal["csv", "xlsx"]) -> Response:
    book = app_state.snapshot()
    choice = chosen(book, form)
    name = f"{choice.type}-{choice.month or 'live'}.{suffix}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    size = book.page(choice, limit=0).total  # It also refuses a bad choice before a stream starts.
    if suffix == "csv":
        return StreamingResponse(pages.csv(book, choice), 200, headers, "text/csv")
    if size > MAX_EXCEL_ROWS:
        cause = f"an Excel download holds at most {MAX_EXCEL_ROWS:,} players"
        raise InputError(cause, "Choose one federation, or download the CSV file")
    with app_state.turn():
        sheets = {"Players": [row for batch in pages.rows(book, choice) for row in batch]}
        return Response(worker.run(partial(to_workbook, sheets)), 200, headers, export.XLSX_TYPE)


@router.get("/players")
def players(request: Request) -> RedirectResponse:
    """The list has the search, which finds every player."""
    return RedirectResponse(f"/list?inactive=1&{request.url.query}".rstrip("&"))


@router.get("/players/{number}")
def player(app_state: TheAppState, number: Number) -> Response:
    book = app_state.snapshot()
    if not (history := book.player(number)):
        raise HTTPException(404, "There is no such player.")
    return HTMLResponse(pages.player(book, app_state.links, history))


@router.get("/events")
def events(app_state: TheAppState, form: Asked) -> HTMLResponse:
    return HTMLResponse(pages.events(app_state.snapshot(), app_state.links, *page_and_search(form)))


@router.get("/events/{number}")
def event(app_state: TheAppState, number: Number) -> HTMLResponse:
    def made() -> str:
        if not (results := book.event(number)):
            raise HTTPException(404, "There is no such event, or it has been removed.")
        return pages.event(book, links, results)

    book, links = app_state.snapshot(), app_state.links
    return HTMLResponse(app_state.kept((book.stamp, links, number), made))
