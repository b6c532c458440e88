"""The page that fits ratings to an uploaded file of games. Nothing is kept."""

from functools import partial
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from arpad.formats.files import Upload
from arpad.model import InputError
from arpad.web import worker
from arpad.web.app_state import TheAppState
from arpad.web.forms import Fields, Posted
from arpad.web.links import Links
from arpad.web.rendering import render
from arpad.web.routes.report import MAX_MEMORY, MAX_SECONDS

router = APIRouter()


def _page(links: Links, form: Fields, **shown: Any) -> str:
    return render("fit.html", links, form=form, **({"answer": None} | shown))


@router.get("/fit")
def ask(app_state: TheAppState) -> HTMLResponse:
    return HTMLResponse(_page(app_state.links, Fields()))


@router.post("/fit")
def answer(app_state: TheAppState, form: Posted) -> HTMLResponse:
    try:
        with app_state.turn():
            work = partial(_answer, app_state.links, form.texts(), form.uploads("games"))
            return HTMLResponse(worker.run(work, MAX_SECONDS, MAX_MEMORY))
    except InputError as error:
        return HTMLResponse(_page(app_state.links, form, error=error), 422)


def _answer(links: Links, form: Fields, files: list[Upload]) -> str:
    from arpad.web import fit_answer  # Only the worker needs Polars and Numba.

    return _page(links, form, answer=fit_answer.answer(form, files))
