"""The calculator, and the page on how the rating works."""

from itertools import zip_longest
from typing import Any, NamedTuple

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from arpad.fide.working import Card, Exclusion
from arpad.model import InputError, Place, Player, Score, values
from arpad.rating import calculator
from arpad.tournament import remaining
from arpad.tournament.performance import performance
from arpad.tournament.remaining import NextGameOutcome
from arpad.web import labels, pages
from arpad.web.app_state import TheAppState
from arpad.web.forms import Asked, Fields
from arpad.web.schemas import MAX_GAMES

_SPARE_ROWS = 3

router = APIRouter()


class TypedGame(NamedTuple):
    opponent: str = ""
    result: str = ""


def _rows(form: Fields) -> list[TypedGame]:
    """Up to the last that holds anything, so that each keeps its number."""
    rows = []
    for opponent, result in zip_longest(form.every("opponent"), form.every("result"), fillvalue=""):
        score = values.score_of(result)
        rows.append(TypedGame(opponent, result if score is None else score.name.lower()))
    while rows and not any(rows[-1]):
        rows.pop()
    return rows


class NextGame(NamedTuple):
    opponent: int | None
    why_not: Exclusion | None
    worths: tuple[NextGameOutcome, ...]
    k: int | None
    """For all the games, once there is one more."""


def _next_game(card: Card, typed: str | None) -> NextGame:
    opponent = Player(
        "", values.parse_rating(typed or card.rating, Place(labels.CALCULATOR["next"]))
    )
    k = remaining.InProgress.of(card).after([(opponent, Score.DRAW)]).k
    why_not = remaining.InProgress.of(card).why_not(opponent)
    return NextGame(opponent.rating, why_not, remaining.InProgress.of(card).worths(opponent), k)


def _answer(form: Fields, rows: list[TypedGame]) -> dict[str, Any]:
    if len(rows) > MAX_GAMES:
        raise InputError(f"there are over {MAX_GAMES} games", "Give only one month's games")
    whole = {number: row for number, row in enumerate(rows, 1) if all(row)}
    for number, row in whole.items():
        values.parse_rating(row.opponent, Place(f"Game {number}"))
    games = list(whole.values())
    result = calculator.calculate(
        form.get("rating"),
        games,
        formula=form.ticked("formula"),
        cap=not form.ticked("no_cap"),
        floor=not form.ticked("no_floor"),
        **form.options("k", "born", "games_played", "peak", "type", "date", "rules"),
    )
    card, rated = result.events[0].card, any(game.opponent for game in result.working)
    return {
        "result": result,
        "numbers": list(whole),
        "unfinished": [n for n, row in enumerate(rows, 1) if any(row) and not all(row)],
        "performance": rated and performance(games),
        "next": (form.get("next") or card.rating) and _next_game(card, form.get("next")),
    }


@router.get("/calculator")
def calculate(app_state: TheAppState, form: Asked) -> HTMLResponse:
    rows = _rows(form)
    shown = {"form": form, "rows": [*rows[: MAX_GAMES + 1], *[TypedGame()] * _SPARE_ROWS]}
    try:
        answer = _answer(form, rows) if rows or form.get("rating") else None
    except InputError as error:
        return app_state.page("calculator.html", 422, error=error, answer=None, **shown)
    return app_state.page("calculator.html", answer=answer, **shown)


@router.get("/how")
def explain(app_state: TheAppState) -> HTMLResponse:
    return HTMLResponse(pages.explainer(app_state.snapshot_cache.get(), app_state.links))
