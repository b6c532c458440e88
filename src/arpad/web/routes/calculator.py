"""The calculator, and the page on how the rating works."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from arpad.fide.working import Calculation, Card, Exclusion
from arpad.model import InputError, Place, Player, Score, points, values
from arpad.model.errors import Faults
from arpad.model.messages import Message
from arpad.rating import calculator
from arpad.tournament import remaining
from arpad.tournament.performance import performance
from arpad.tournament.remaining import NextGameOutcome
from arpad.web import labels, pages
from arpad.web.app_state import TheAppState
from arpad.web.forms import Asked, Fields
from arpad.web.schemas import MAX_GAMES

_SPARE_ROWS = 3
_HISTORY = "born", "games_played", "peak"
_Parser = Callable[[str], object]
_PARSERS: dict[str, _Parser] = {
    "rating": values.parse_rating,
    "k": values.parse_k,
    "born": values.parse_birth_year,
    "games_played": values.parse_game_count,
    "peak": values.parse_rating,
    "next": values.parse_rating,
    "type": values.parse_type,
    "date": values.parse_date,
    "rules": values.parse_month,
}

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
    opponent = Player("", values.parse_rating(typed or card.rating))
    k = remaining.after(card, [(opponent, Score.DRAW)]).k
    why_not = remaining.why_not(card, opponent)
    return NextGame(opponent.rating, why_not, remaining.worths(card, opponent), k)


def _check(form: Fields, games: dict[int, TypedGame]) -> None:
    """Raises every bad value at once, each under its field's label."""
    faults = Faults()

    def check(label: str, parse: _Parser, text: str) -> None:
        try:
            parse(text)
        except InputError as error:
            faults.add(InputError(error.cause, error.remedy, Place(label)))

    for name, text in form.options(*_PARSERS).items():
        check(labels.CALCULATOR[name], _PARSERS[name], text)
    for number, game in games.items():
        check(f"Game {number}", values.parse_rating, game.opponent)
        check(f"Game {number}", values.parse_score, game.result)
    faults.raise_any()


def _unused(form: Fields, result: Calculation) -> Iterator[str]:
    """What was typed about K, and has no effect."""
    if not result.rating and form.options("k", *_HISTORY):
        yield Message("A first rating depends on neither {k} nor your history.")
    elif form.get("k") and form.options(*_HISTORY):
        yield Message("Your history is not used while {k} is filled in.")


def _answer(form: Fields, rows: list[TypedGame]) -> dict[str, Any]:
    if len(rows) > MAX_GAMES:
        raise InputError(f"there are over {MAX_GAMES} games", "Give only one month's games")
    whole = {number: row for number, row in enumerate(rows, 1) if all(row)}
    _check(form, whole)
    games = list(whole.values())
    result = calculator.calculate(
        form.get("rating"),
        games,
        formula=form.ticked("formula"),
        cap=not form.ticked("no_cap"),
        floor=not form.ticked("no_floor"),
        **form.options("k", *_HISTORY, "type", "date", "rules"),
    )
    card, rated = result.events[0].card, any(game.opponent for game in result.working)
    return {
        "result": result,
        "score": points(sum(values.parse_score(game.result) for game in games)),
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
    notes = list(_unused(form, answer["result"])) if answer else []
    return app_state.page("calculator.html", answer=answer, notes=notes, **shown)


@router.get("/how")
def explain(app_state: TheAppState) -> HTMLResponse:
    return HTMLResponse(pages.explainer(app_state.snapshot_cache.get(), app_state.links))
