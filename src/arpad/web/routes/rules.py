"""The desk's form for the book's own rules."""

import calendar
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from arpad.book import rules
from arpad.model import InputError
from arpad.web import labels
from arpad.web.forms import Fields
from arpad.web.routes.officer import Desk, Signed, TheDesk, changing, done

_MENUS = {
    **dict.fromkeys(rules.SWITCHES, (("1", "Yes"), ("0", "No"))),
    "season_starts": tuple(enumerate(calendar.month_name))[1:],
}

router = APIRouter(prefix="/desk")


def _fields(club: bool) -> list[str]:
    """Each value of K has a field, such as `k_junior`."""
    offered = {*rules.keys(club), *(f"k_{who}" for who in rules.k_groups(club))}
    return [name for name in labels.RULES if name in offered]


def _filled(toml: str, club: bool) -> Fields:
    settings = rules.settings_of(rules.parse_rules(toml, club))
    settings |= {f"k_{who}": k for who, k in settings.pop("k", {}).items()}
    return Fields((name, str(int(value))) for name, value in settings.items())


def _given(form: Fields, club: bool) -> dict[str, object]:
    given = form.options(*_fields(club))
    groups = (who for who in rules.k_groups(club) if f"k_{who}" in given)
    k = {who: given.pop(f"k_{who}") for who in groups}
    return given | {name: form.ticked(name) for name in rules.SWITCHES if name in given} | {"k": k}


def _page(desk: Desk, form: Fields | None = None, **context: Any) -> HTMLResponse:
    book = desk.book
    in_force, first, club = book.rules(), book.first_open_list, book.club
    so_far = ["", *(toml for since, toml in in_force if not since or since <= first)]
    return desk.page(
        "rules",
        form=form or _filled(so_far[-1], club),
        names=_fields(club),
        menus=_MENUS,
        club=club,
        in_force=in_force,
        first=first,
        **context,
    )


@router.get("/rules")
def show(desk: TheDesk) -> HTMLResponse:
    return _page(desk)


@router.post("/rules")
@changing
def change(desk: TheDesk, form: Signed) -> Response:
    book = desk.book
    try:
        entry = desk.do(book.set_rules, _given(form, book.club), **form.options("month", "reason"))
    except InputError as error:
        return _page(desk, form, error=error)
    return done(entry.entry)
