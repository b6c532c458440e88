"""The desk's routes for correcting events and players, and its log."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from arpad.book.lists.history import History
from arpad.book.snapshot.snapshot import Choice
from arpad.book.storage.players import Member
from arpad.book.storage.store import LogEntry
from arpad.identity.search import all_fitting
from arpad.model import InputError
from arpad.web.forms import Asked, Fields
from arpad.web.pages import Paging
from arpad.web.routes.lists import page_and_search
from arpad.web.routes.officer import Desk, Signed, TheDesk, changing, done, out_of_date

_DETAILS = ("name", "id", "born", "sex", "federation", "title")
_MEMBERSHIP = ("status", "public")

router = APIRouter(prefix="/desk")


def _events(desk: Desk, form: Fields, **context: Any) -> HTMLResponse:
    seen = desk.book.log()[-1].entry
    (number, search), found = page_and_search(form), list(reversed(desk.book.events(all=True)))
    if search:
        found = all_fitting(search, ((event.name, event) for event in found))
    paging = Paging(number, len(found))
    return desk.page(
        "events",
        events=paging.of(found),
        paging=paging,
        search=search,
        seen=seen,
        form=form,
        **context,
    )


@router.get("/events")
def events(desk: TheDesk, form: Asked) -> HTMLResponse:
    return _events(desk, form)


@router.post("/events/{action}")
@changing
def change_event(desk: TheDesk, form: Signed, action: Literal["remove", "restore"]) -> Response:
    book, event, reason = desk.book, form.get("event") or "", form.get("reason")
    try:
        if form.get("seen") not in (None, str(book.log()[-1].entry)):
            raise out_of_date()
        if action == "remove":
            desk.do(book.remove, event, reason=reason)
        else:
            desk.do(book.restore, event, reason=reason)
    except InputError as error:
        return _events(desk, form, error=error)
    return done(book.log()[-1].entry)


def _history(desk: Desk, player: Member | None) -> History | None:
    """The pages' copy is quicker than the book, but it lacks the hidden players."""
    if not (player and (copy := desk.app_state.snapshot_cache.get())):
        return None
    if player.number in copy.hidden:
        return desk.do(desk.book.player, player.handle)
    return copy.player(player.number)


def _player(desk: Desk, form: Fields, action: str = "", **context: Any) -> HTMLResponse:
    book, player, into, candidates = desk.app_state.snapshot_cache.get(), None, None, None
    try:
        player = desk.do(desk.book.find, text) if (text := form.get("who")) else None
        into = desk.do(desk.book.find, text) if player and (text := form.get("into")) else None
    except InputError as error:
        page = book and book.page(Choice(book.main_type, None), search=text or "")
        found = page.ranking.players if page else ()
        candidates = [each for each in found if not player or each.number != player.number]
        context.setdefault("error", None if candidates else error)
    history = _history(desk, player)
    events = desk.book.events(player=player.handle) if player else ()
    shown = {name: str(getattr(player, name, None) or "") for name in _DETAILS}
    if player:
        person = desk.book.member(player.handle)
        shown |= {"status": person.status, "public": person.public if person.public_chosen else ""}
    return desk.page(
        "player",
        form=form,
        action=action,
        player=player,
        into=None if into == player else into,
        candidates=candidates,
        history=history,
        into_history=_history(desk, into),
        events=[(each.number, f"{each.name}, {each.start}") for each in reversed(events)],
        main_type=book and book.main_type,
        details=Fields([*shown.items(), *((f"was_{name}", was) for name, was in shown.items())]),
        **context,
    )


@router.get("/player")
def player(desk: TheDesk, form: Asked) -> HTMLResponse:
    return _player(desk, form)


def _changed(desk: Desk, form: Fields, action: str) -> LogEntry:
    book, who, reason = desk.book, form.get("who") or "", form.get("reason")
    if action == "edit":
        # Only what was typed over, since the rest may have changed while the form was open.
        names = (n for n in (*_DETAILS, *_MEMBERSHIP) if form.get(n) != form.get(f"was_{n}"))
        changed = {name: form.get(name) or "" for name in names}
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
@changing
def change_player(
    desk: TheDesk, form: Signed, action: Literal["edit", "set", "unset", "merge", "separate"]
) -> Response:
    try:
        entry = _changed(desk, form, action)
    except InputError as error:
        return _player(desk, form, action, error=error)
    return done(entry.entry)


@router.get("/log")
def log(desk: TheDesk, form: Asked) -> HTMLResponse:
    entries = desk.book.log()[::-1]
    paging = Paging(page_and_search(form)[0], len(entries))
    return desk.page("log", entries=paging.of(entries), paging=paging)
