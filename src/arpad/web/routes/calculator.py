"""The calculator, and the page on how the rating works."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from arpad import calculator, values
from arpad.model import InputError, Player
from arpad.questions import remaining
from arpad.questions.performance import performance
from arpad.web import pages
from arpad.web.forms import Asked, Fields
from arpad.web.office import TheOffice
from arpad.web.schemas import MAX_GAMES

_SPARE_ROWS = 3

router = APIRouter()


class Row(NamedTuple):
    opponent: str = ""
    result: str = ""


def _rows(form: Fields) -> Iterator[Row]:
    for opponent, result in zip_longest(form.every("opponent"), form.every("result"), fillvalue=""):
        if opponent or result:
            score = values.score_of(result)
            yield Row(opponent, result if score is None else score.name.lower())


def _answer(form: Fields, rows: list[Row]) -> dict[str, Any]:
    if len(rows) > MAX_GAMES:
        raise InputError(f"there are over {MAX_GAMES} games", "Give one month's")
    games = list(filter(all, rows))
    result = calculator.calculate(
        form.get("rating"),
        games,
        formula=form.ticked("formula"),
        cap=not form.ticked("no_cap"),
        floor=not form.ticked("no_floor"),
        **form.options("k", "born", "games_played", "peak", "type", "date", "rules"),
    )
    card, rated = result.events[0].card, any(game.opponent for game in result.working)
    opponent = Player("", values.parse_rating(form.get("next") or card.rating))
    return {
        "result": result,
        "unfinished": [row for row in rows if not all(row)],
        "performance": rated and performance(games),
        "next": (form.get("next") or card.rating)
        and (opponent, remaining.why_not(card, opponent), remaining.worths(card, opponent)),
    }


@router.get("/calculator")
def calculate(office: TheOffice, form: Asked) -> HTMLResponse:
    rows = list(_rows(form))
    shown = {"form": form, "rows": [*rows[: MAX_GAMES + 1], *[Row()] * _SPARE_ROWS]}
    try:
        answer = _answer(form, rows) if rows or form.get("rating") else None
    except InputError as error:
        return office.page("calculator.html", 422, error=error, answer=None, **shown)
    return office.page("calculator.html", answer=answer, **shown)


@router.get("/how")
def explain(office: TheOffice) -> HTMLResponse:
    return HTMLResponse(pages.explainer(office.links))
