"""The report page, which rates uploads. It holds its own downloads, so nothing is kept."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from arpad.events.pairing import SYSTEMS
from arpad.fide.norms.facts import EventKind
from arpad.fide.titles import NORMS
from arpad.formats.files import MB, Upload
from arpad.model import InputError
from arpad.sources.published import Source
from arpad.web import carry_over, report_answer, report_files, table_preview, worker
from arpad.web.app_state import TheAppState
from arpad.web.forms import Fields, Posted
from arpad.web.links import Links
from arpad.web.rendering import render
from arpad.web.report_files import Sent

MAX_SECONDS, MAX_MEMORY = 120, 1500 * MB

router = APIRouter()


def _page(links: Links, form: Fields, status: int = 200, /, **shown: Any) -> tuple[str, int]:
    blank: dict[str, Any] = {
        "period": None,
        "only_lists": False,
        "undated": (),
        "cleared": {},
        "held": {},
        "preview": None,
        "check": None,
        "events": (),
    }
    menus = {"kinds": list(EventKind), "systems": list(SYSTEMS), "titles": list(NORMS)}
    return render("report.html", links, form=form, **(blank | menus | shown)), status


@router.get("/report")
def ask(app_state: TheAppState) -> HTMLResponse:
    return HTMLResponse(*_page(app_state.links, Fields()))


@router.post("/report")
def answer(app_state: TheAppState, form: Posted) -> HTMLResponse:
    try:
        fetched = app_state.broadcasts.get(form.get("broadcast"))
        with app_state.turn():
            texts = table_preview.with_menus(form.texts().without("held_reports", "held_lists"))
            served = app_state.lists.sources if app_state.lists else ()
            work = partial(_answer, app_state.links, texts, Sent.of(form), fetched, served)
            return HTMLResponse(*worker.run(work, MAX_SECONDS, MAX_MEMORY))
    except InputError as error:
        return HTMLResponse(*_page(app_state.links, form, 422, error=error))


def _answer(
    links: Links, typed: Fields, sent: Sent, fetched: Sequence[Upload], served: Sequence[Source]
) -> tuple[str, int]:
    reader = report_files.Reader()
    files = sent.sorted(partial(reader.is_a_list, typed))
    held = {field: report_files.to_hold(files[field]) for field in files if typed.ticked("hold")}
    files["reports"] = [*files["reports"], *fetched]
    if pasted := typed.raw("pasted"):
        files["reports"] = [*files["reports"], Upload("pasted table", pasted.encode())]
    if files["lists"] and not files["reports"]:
        return _page(links, typed, only_lists=True, held=held)
    form, cleared = carry_over.renewed(typed, files)
    preview = table_preview.preview([*files["reports"], *files["lists"]], form)
    shown: dict[str, Any] = {"cleared": cleared, "held": held, "preview": preview, **files}
    try:
        reports = reader.reports(form, files["reports"])
        shown |= report_answer.answer(form, reports, files["lists"] or served)
    except InputError as error:
        shown["error"] = error
    return _page(links, form, 422 if "error" in shown else 200, **shown)
