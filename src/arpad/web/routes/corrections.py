"""The officer's corrections: events, players and the book's own rules, and their log."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from arpad import names
from arpad.book.facts.store import LogEntry
from arpad.formats.files import Upload
from arpad.model import InputError
from arpad.web.forms import Asked, Fields
from arpad.web.pages import Paging
from arpad.web.routes.lists import page_and_search
from arpad.web.routes.officer import Desk, Signed, TheDesk, done

_DETAILS = ("name", "id", "born", "sex", "federation", "title")

router = APIRouter(prefix="/desk")


def _events(desk: Desk, form: Fields, **context: Any) -> HTMLResponse:
    (number, search), found = page_and_search(form), list(reversed(desk.book.events(all=True)))
    if search:
        found = names.fitting(search, ((event.name, event) for event in found))
    paging = Paging(number, len(found))
    return desk.page("events", events=paging.of(found), paging=paging, search=search, **context)


@router.get("/events")
def events(desk: TheDesk, form: Asked) -> HTMLResponse:
    return _events(desk, form)


@router.post("/events/{action}")
def change_event(desk: TheDesk, form: Signed, action: Literal["remove", "restore"]) -> Response:
    book, event, reason = desk.book, form.get("event") or "", form.get("reason")
    try:
        if action == "remove":
            desk.do(book.remove, event, reason=reason)
        else:
            desk.do(book.restore, event, reason=reason)
    except InputError as error:
        return _events(desk, form, error=error)
    return done(book.log()[-1].entry)


def _player(desk: Desk, form: Fields, action: str = "", **context: Any) -> HTMLResponse:
    shown = {"form": form, "action": action, "player": None}
    try:
        player = desk.do(desk.book.find, who) if (who := form.get("who")) else None
    except InputError as error:
        return desk.page("player", error=error, **shown)
    details = Fields((name, str(getattr(player, name, None) or "")) for name in _DETAILS)
    return desk.page("player", **shown | {"player": player, "details": details} | context)


@router.get("/player")
def player(desk: TheDesk, form: Asked) -> HTMLResponse:
    return _player(desk, form)


def _changed(desk: Desk, form: Fields, action: str) -> LogEntry:
    book, who, reason = desk.book, form.get("who") or "", form.get("reason")
    if action == "edit":
        # Only what was changed: to restate a birth year would count as vouching for it.
        was, typed = book.find(who), {name: form.get(name) or "" for name in _DETAILS}
        changed = {n: text for n, text in typed.items() if text != str(getattr(was, n) or "")}
        return desk.do(book.edit, who, reason=reason, **changed)
    if action == "set":
        figures = form.options("rating", "k", "month", "type")
        return desk.do(book.set, who, reason=reason or "", **figures)
    if action == "unset":
        return desk.do(book.unset, who, reason=reason, **form.options("month", "type"))
    if action == "merge":
        return desk.do(book.merge, who, form.get("into") or "", reason=reason)
    return desk.do(book.separate, form.get("merged") or who, event=form.get("event"), reason=reason)


@router.post("/player/{action}")
def change_player(
    desk: TheDesk, form: Signed, action: Literal["edit", "set", "unset", "merge", "separate"]
) -> Response:
    try:
        entry = _changed(desk, form, action)
    except InputError as error:
        return _player(desk, form, action, error=error)
    return done(entry.entry)


@router.get("/rules")
def rules(desk: TheDesk) -> HTMLResponse:
    in_force = desk.book.rules()
    form = Fields(("rules", toml) for _, toml in in_force[-1:])
    return desk.page("rules", form=form, in_force=in_force)


@router.post("/rules")
def change_rules(desk: TheDesk, form: Signed) -> Response:
    text = Upload("the rules", (form.get("rules") or "").encode())
    try:
        entry = desk.do(desk.book.set_rules, text, **form.options("month", "reason"))
    except InputError as error:
        return desk.page("rules", form=form, error=error, in_force=desk.book.rules())
    return done(entry.entry)


@router.get("/log")
def log(desk: TheDesk, form: Asked) -> HTMLResponse:
    entries = desk.book.log()[::-1]
    paging = Paging(page_and_search(form)[0], len(entries))
    return desk.page("log", entries=paging.of(entries), paging=paging)
