"""The desk's routes for starting a book, adding reports, settling names and publishing."""

import datetime as dt
import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from arpad.book.book import Book
from arpad.book.importing.consent import Answer, Conflict, ConsentError
from arpad.book.storage.store import LogEntry
from arpad.model import InputError, Month, values
from arpad.model.messages import Command, Message
from arpad.web.app_state import TheAppState
from arpad.web.forms import Asked, Fields
from arpad.web.keys import fits
from arpad.web.routes.officer import (
    LOCKED,
    Desk,
    Signed,
    TheDesk,
    changing,
    cookie_name,
    done,
    out_of_date,
)
from arpad.web.site import zipped_site

_MOST_SHOWN = 300
_MOST_QUESTIONS = 50  # Each is a field, and a form may have only so many.
_MOST_PREVIEWED = 20

router = APIRouter(prefix="/desk")


def _home(desk: Desk, **context: Any) -> HTMLResponse:
    if not desk.path.exists():
        return desk.page("start", path=desk.path.absolute(), **context)
    book = desk.book
    latest, awaiting, today = book.latest, book.awaiting, Month.of(dt.date.today())
    pending = [each.lists[-1] for each in book.events() if each.lists and each.lists[-1] > latest]
    # A published list makes later reports late, so the month on offer goes only as far as the news.
    due = max(latest if awaiting else latest.plus(1), min(today, max(pending, default=latest)))
    return desk.page(
        "home",
        latest=latest,
        due=due,
        awaiting=awaiting,
        pending=pending,
        doubts=book.doubts(),
        undoable=book.undoable,
        most=_MOST_SHOWN,
        **({"added": None, "questions": {}, "answers": {}} | context),
    )


@router.get("/enter")
async def enter(app_state: TheAppState, request: Request, form: Asked) -> RedirectResponse:
    """Trade the link's secret for a cookie, and leave it out of the address bar."""
    if not fits(form.get("key"), app_state.keys.secret):
        raise HTTPException(403, LOCKED)
    answer = RedirectResponse("/desk/games" if app_state.links.club else "/desk", 303)
    secure = request.url.scheme == "https"
    answer.set_cookie(
        cookie_name(request), app_state.keys.cookie, path="/desk", secure=secure, httponly=True
    )
    return answer


@router.get("")
def home(desk: TheDesk, form: Asked) -> HTMLResponse:
    entry = values.whole_number(form.get("done"))
    logged = entry and next((each for each in desk.book.log() if each.entry == entry), None)
    return _home(desk, done=logged, advice=desk.book.advice(logged) if logged else ())


@router.post("/start")
@changing
def start(desk: TheDesk, form: Signed) -> Response:
    path = desk.path
    create = partial(
        Book.create,
        rating_list=next(iter(form.uploads("list")), None),
        club=form.ticked("club"),
        **form.options("month", "type", "federation", "encoding", "columns"),
    )
    try:
        if path.exists():
            cause = "this server already has a book, which is never overwritten"
            raise InputError(cause, "Go on with that book")
        if not (form.uploads("list") or form.ticked("empty")):
            cause = "no opening list is chosen, and one cannot be given later"
            raise InputError(cause, Message("Choose {rating_list}, or tick {empty}"))
        if not _is_a_trial(form):
            return done(desk.do(create, path).log()[0].entry)
        with TemporaryDirectory(prefix="arpad-") as folder:
            book = desk.do(create, Path(folder, "book"))
            first = desk.do(book.list, all=True, unrated=True, limit=_MOST_PREVIEWED).players
            shown: dict[str, Any] = {"done": book.log()[0], "players": first[:_MOST_PREVIEWED]}
    except InputError as error:
        shown = {"error": error}
    return _home(desk, form=form, tables=desk.preview(form.uploads("list"), form), **shown)


def _is_a_trial(form: Fields) -> bool:
    """A change in the menu over a column only reads the files again."""
    return form.ticked("dry_run") or form.ticked("preview")


def _key(conflict: Conflict) -> str:
    """An answer holds only for the very question that was shown."""
    return hashlib.sha256(ascii(conflict).encode()).hexdigest()[:16]


def _answered(answers: Mapping[str, Answer], conflict: Conflict) -> Answer | None:
    return answers.get(_key(conflict))


@router.post("/add")
@changing
def add(desk: TheDesk, form: Signed) -> HTMLResponse:
    options = form.options("type", "month", "date", "time_control", "match_games", "replaces")
    options |= form.options("reason", "encoding", "date_order", "columns")
    options |= {name: form.ticked(name) for name in ("fast_classic", "approved_format", "new")}
    options["dry_run"] = tried = _is_a_trial(form)
    given = (
        each.partition(" ") for n in range(_MOST_QUESTIONS) for each in form.every(f"answer{n}")
    )
    answers = {key: Answer(answer) for key, _, answer in given if answer in list(Answer)}
    shown: dict[str, Any] = {"form": form, "answers": answers}
    try:
        ask = partial(_answered, answers)
        reports = [*form.uploads("reports"), *desk.app_state.broadcasts.get(form.get("broadcast"))]
        added = desk.do(desk.book.add, reports, ask=ask, **options)
    except ConsentError as error:
        if len(answers) + len(error.conflicts) > _MOST_QUESTIONS:
            cause = f"over {_MOST_QUESTIONS} of these reports resemble events in the book"
            return _home(desk, form=form, error=InputError(cause, "Add fewer files at a time"))
        return _home(desk, questions={_key(each): each for each in error.conflicts}, **shown)
    except InputError as error:
        return _home(desk, error=error, tables=desk.preview(form.uploads("reports"), form), **shown)
    if tried:
        shown["tables"] = desk.preview(form.uploads("reports"), form)
    return _home(desk, added=added, notes=added.notes, tried=tried, **(shown if tried else {}))


@router.post("/undo")
@changing
def undo(desk: TheDesk, form: Signed) -> Response:
    try:
        entry = desk.do(desk.book.undo, confirm=partial(_is_shown, form.get("entry")))
    except InputError as error:
        return _home(desk, error=error)
    return done(entry.entry)


def _is_shown(entry: str | None, change: LogEntry) -> bool:
    if entry != str(change.entry):
        raise out_of_date()
    return True


@router.post("/settle")
@changing
def settle(desk: TheDesk, form: Signed) -> Response:
    book, player, same_as = desk.book, form.get("player") or "", form.get("same_as")
    try:
        if all(doubt.player.handle != player for doubt in book.doubts()):
            remedy = Message("See {}", Command("Book.log"))
            raise InputError("that name has been settled meanwhile", remedy)
        if same_as:
            entry = desk.do(book.merge, player, same_as)
        else:
            entry = desk.do(book.separate, player, other=form.get("other"))
    except InputError as error:
        return _home(desk, error=error)
    return done(entry.entry)


@router.post("/settle/all")
@changing
def settle_all(desk: TheDesk, form: Signed) -> Response:
    try:
        if form.get("doubts") != str(len(desk.book.doubts())):
            raise out_of_date()
        return done(desk.do(desk.book.merge, doubts=True).entry)
    except InputError as error:
        return _home(desk, error=error)


@router.get("/site.zip")
def site(desk: TheDesk) -> Response:
    packed = desk.do(zipped_site, desk.book.path, desk.app_state.title)
    headers = {"Content-Disposition": 'attachment; filename="site.zip"'}
    return Response(packed, 200, headers, "application/zip")


def _preview(desk: Desk, form: Fields, error: InputError | None = None) -> HTMLResponse:
    try:
        preview = desk.do(desk.book.preview, form.get("month"))
    except InputError as fault:
        return desk.page("publish", form=form, error=fault, preview=None)
    awaiting = desk.book.awaiting
    return desk.page(
        "publish", form=form, error=error, preview=preview, awaiting=awaiting, most=_MOST_SHOWN
    )


@router.get("/publish")
def preview(desk: TheDesk, form: Asked) -> HTMLResponse:
    return _preview(desk, form)


@router.post("/publish")
@changing
def publish(desk: TheDesk, form: Signed) -> Response:
    try:
        published = desk.do(
            desk.book.publish,
            form.get("month"),
            confirm=form.ticked("confirm"),
            reason=form.get("reason"),
            new_readings=form.ticked("new_readings") if form.get("new_readings") else None,
            previewed=values.whole_number(form.get("previewed")) or 0,
        )
    except InputError as error:
        return _preview(desk, form, error)
    return done(published.entry + 1)
