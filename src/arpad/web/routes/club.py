"""The desk's routes for entering a night's games, and for the members."""

import datetime as dt
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from arpad.book.snapshot.snapshot import Choice
from arpad.book.storage.players import Person
from arpad.model import InputError, values
from arpad.model.messages import Message, Setting
from arpad.web.forms import Asked, Fields
from arpad.web.routes.officer import Desk, Signed, TheDesk, changing, out_of_date

MOST_ON_A_MENU = 1000

router = APIRouter(prefix="/desk")


def _people(desk: Desk) -> tuple[Person, ...] | None:
    """None for a book with too many players to choose from."""
    copy = desk.app_state.snapshot_cache.get()
    return None if copy and copy.size > MOST_ON_A_MENU else desk.book.members()


def _ratings(desk: Desk) -> dict[int | None, int | None]:
    if not (copy := desk.app_state.snapshot_cache.get()) or copy.size > MOST_ON_A_MENU:
        return {}
    live = Choice(copy.main_type, None)
    everyone = live._replace(request=replace(live.request, inactive=True))
    return {e.number: e.rating for e in copy.page(everyone, limit=copy.size).ranking.players}


def _page(desk: Desk, name: str, form: Fields, **context: Any) -> HTMLResponse:
    log, entry = desk.book.log(), values.whole_number(form.get("done"))
    return desk.page(
        name,
        form=form,
        done=next((each for each in log if each.entry == entry), None),
        seen=log[-1].entry,
        people=_people(desk),
        ratings=_ratings(desk),
        doubts=desk.book.doubts(),
        **context,
    )


def _back(name: str, **query: object) -> RedirectResponse:
    return RedirectResponse(f"/desk/{name}?{urlencode(query)}#enter", 303)


def _games(desk: Desk, form: Fields, **context: Any) -> HTMLResponse:
    try:
        day = values.parse_date(form.get("date") or dt.date.today())
    except InputError as error:
        day, context["error"] = dt.date.today(), error
    games, number = desk.book.games(day), values.whole_number(form.get("replaces"))
    old = next((game for game in games if game.number == number), None)
    if old and not form.get("token"):
        filled = {"white": old.white.handle, "black": old.black.handle, "result": old.result}
        form = Fields([*form.filled(), *filled.items()])
    form = form if form.get("date") else form.plus("date", str(day))
    context = {"twin": None} | context
    return _page(desk, "games", form, day=day, games=games, old=old, **context)


@router.get("/games")
def games(desk: TheDesk, form: Asked) -> HTMLResponse:
    return _games(desk, form)


def _side(form: Fields, colour: str) -> str:
    given = form.options(colour, f"new_{colour}")
    if len(given) != 1:
        cause = f"{colour.capitalize()} is {'given twice' if given else 'missing'}"
        choices = Setting(colour), Setting(f"new_{colour}")
        raise InputError(cause, Message("Choose {}, or else type {}", *choices))
    return str(*given.values())


@router.post("/games")
@changing
def change_game(desk: TheDesk, form: Signed) -> Response:
    book, day, number = desk.book, form.get("date"), form.get("replaces")
    try:
        # A game's number may be another's by now.
        if number and form.get("seen") != str(book.log()[-1].entry):
            return _games(desk, Fields([("date", day or "")]), error=out_of_date())
        if number and form.ticked("delete"):
            change = desk.do(book.delete_game, number, date=day)
        else:
            sides = _side(form, "white"), _side(form, "black")
            choices = form.options("date", "replaces", "event")
            choices["again"] = form.ticked("again")
            change = desk.do(book.game, *sides, form.get("result") or "", **choices)
    except InputError as error:
        return _games(desk, form, error=error)
    if not change.entry:
        return _games(desk, form, twin=change.game)
    return _back("games", date=change.game.date, **form.options("event"), done=change.entry.entry)


@router.get("/members")
def members(desk: TheDesk, form: Asked) -> HTMLResponse:
    return _page(desk, "members", form)


@router.post("/members")
@changing
def change_status(desk: TheDesk, form: Signed) -> Response:
    who, _, status = (form.get("change") or "").partition(" ")
    try:
        entry = desk.do(desk.book.edit, who, status=status)
    except InputError as error:
        return _page(desk, "members", form, error=error)
    return _back("members", done=entry.entry)


@router.post("/members/add")
@changing
def add_members(desk: TheDesk, form: Signed) -> Response:
    files, error = form.uploads("table"), None
    try:
        if not files:
            raise InputError("no file is chosen", Message("Choose {table}"))
        if not form.ticked("preview"):
            entry = desk.do(desk.book.add_members, files[0], **form.options("encoding", "columns"))
            return _back("members", done=entry.entry)
    except InputError as fault:
        error = fault
    return _page(desk, "members", form, error=error, tables=desk.preview(files, form))
