"""The pages that estimate strength from the moves, and convert between pools."""

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from arpad.model import InputError, values
from arpad.model.messages import Message
from arpad.strength import conversion
from arpad.strength.estimate import RECENT_GAMES, estimate_strength
from arpad.web import charts
from arpad.web.analyses import AnalysisJob
from arpad.web.app_state import AppState, TheAppState
from arpad.web.forms import Asked, Fields, Posted

MAX_GAMES, MAX_PASTED = 200, 1_000_000
MAX_MARKED = 100_000
"""More games than the longest text can hold."""

router = APIRouter()


def _page(app_state: AppState, form: Fields, status: int = 200, **context: Any) -> HTMLResponse:
    shown = {
        "analysis": None,
        "installed": bool(find_spec("chess")),
        "usual": RECENT_GAMES,
        "most": MAX_GAMES,
        "trend_chart": charts.trend_chart,
    }
    return app_state.page("strength.html", status, form=form, **(shown | context))


@router.get("/strength")
def ask(app_state: TheAppState) -> HTMLResponse:
    return _page(app_state, Fields())


def _with_answer(form: Fields) -> Fields:
    """The answer to "Whose games are these?" goes into the form's own fields."""
    marks = {name: text for name, text in form.filled() if name.startswith("game-")}
    plain = form.without("chosen", "marked", *marks)
    if name := form.get("chosen"):
        return plain.without("player", "side").plus("player", name)
    if marks and (games := min(values.whole_number(form.get("marked")) or 0, MAX_MARKED)):
        sides = "".join(marks.get(f"game-{number}", "-") for number in range(1, games + 1))
        return plain.without("player", "side").plus("side", sides)
    return plain


@router.post("/strength")
def start(app_state: TheAppState, form: Posted) -> Response:
    form = _with_answer(form)
    source = form.options("pgn")
    if user := form.get("user"):
        source["chesscom" if form.get("site") == "chesscom" else "lichess"] = user
    try:
        if len(source) != 1:
            remedy = Message("Fill in either {pgn} or {user}")
            raise InputError("the games need one source", remedy)
        if len(source.get("pgn", "")) > MAX_PASTED:
            raise InputError(f"the text has over {MAX_PASTED:,} characters", "Paste fewer games")
        usual = RECENT_GAMES if user else MAX_GAMES
        limit = values.bounded(form.get("limit") or usual, "limit", 1, MAX_GAMES)
    except InputError as error:
        return _page(app_state, form, 422, error=error)
    options = source | form.options("player", "side", "speed", "date_order")
    ticket = app_state.analyses.start(
        AnalysisJob(form.texts()),
        lambda progress: estimate_strength(limit=limit, progress=progress, visitor=True, **options),
    )
    if ticket is None:
        return _page(
            app_state, form, 429, error="Another analysis is under way. Try again shortly."
        )
    return RedirectResponse(f"/strength/{ticket}", 303)


@router.get("/strength/{ticket}")
def follow(app_state: TheAppState, ticket: str) -> HTMLResponse:
    if not (analysis := app_state.analyses.get(ticket)):
        raise HTTPException(404, "This analysis is no longer kept. Run it again.")
    if error := analysis.error:
        return _page(app_state, analysis.form, 422, error=error)
    # The other thread goes on, and the page must show one moment.
    return _page(app_state, analysis.form, analysis=replace(analysis))


@router.get("/convert")
def convert(app_state: TheAppState, form: Asked) -> HTMLResponse:
    def page(status: int = 200, **answer: object) -> HTMLResponse:
        shown = {"form": form, "survey": conversion, "result": None, "no_figure": None}
        return app_state.page("convert.html", status, **(shown | answer))

    if not (rating := form.get("rating")):
        return page()
    # The page answers at each key, and 18 is on the way to 1800.
    if values.whole_number(rating) in range(values.LOWEST_RATING):
        return page(no_figure="Type the whole rating, such as 1800.")
    pools = form.get("from") or "lichess-blitz", form.get("to") or "fide"
    try:
        return page(result=conversion.convert(rating, *pools))
    except conversion.OutsideSurveyError as outside:
        return page(no_figure=str(outside))
    except InputError as error:
        return page(422, error=error)
