"""The report page, which rates uploads. It holds its own downloads, so nothing is kept."""

import base64
from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from arpad.events.pairing import SYSTEMS
from arpad.events.reading import read
from arpad.fide.norms.facts import EventKind
from arpad.formats.files import MB, Upload
from arpad.formats.reports import OnlyPlayersError
from arpad.model import InputError
from arpad.output import export, rated_period, records
from arpad.output import norms as norms_report
from arpad.rating.period import rate
from arpad.rating.results import RatedPeriod
from arpad.tournament.norms import Norms, norms_by_event
from arpad.web import wording, worker
from arpad.web.app_state import TheAppState
from arpad.web.forms import Fields, Posted
from arpad.web.links import Links
from arpad.web.rendering import render

MAX_PLAYERS, MAX_GAMES = 5000, 30_000
MAX_SECONDS, MAX_MEMORY = 120, 1500 * MB

router = APIRouter()
_MENUS = {"kinds": list(EventKind), "systems": list(SYSTEMS)}


@router.get("/report")
def ask(app_state: TheAppState) -> HTMLResponse:
    return app_state.page("report.html", form=Fields(), period=None, **_MENUS)


@router.post("/report")
def answer(app_state: TheAppState, form: Posted) -> HTMLResponse:
    try:
        with app_state.turn():
            files = form.uploads("reports"), form.uploads("lists")
            work = partial(_rated, app_state.links, form.texts(), *files)
            return HTMLResponse(worker.run(work, MAX_SECONDS, MAX_MEMORY))
    except InputError as error:
        shown = {"error": error, "only_players": isinstance(error, OnlyPlayersError)}
        return app_state.page("report.html", 422, form=form, period=None, **shown, **_MENUS)


def _is_a_list(file: Upload, encoding: str | None) -> bool:
    try:
        read(file, encoding=encoding)
    except InputError as error:
        return isinstance(error, OnlyPlayersError)
    return False


def _rated(links: Links, form: Fields, dropped: list[Upload], lists: list[Upload]) -> str:
    strays = [each for each in dropped if dropped[1:] and _is_a_list(each, form.get("encoding"))]
    reports, lists = [each for each in dropped if each not in strays], [*lists, *strays]
    reading: dict[str, Any] = {"rating_list": lists, "floor": not form.ticked("no_floor")}
    reading |= form.options("list_month", "type", "date", "time_control", "encoding", "date_order")
    period = rate(
        reports,
        fast_classic=form.ticked("fast_classic"),
        formula=form.ticked("formula"),
        cap=not form.ticked("no_cap"),
        **form.options("month", "rules", "match_games"),
        **reading,
    )
    games = sum(len(event.tournament.games) for event in period.events)
    if len(period.players) > MAX_PLAYERS or games > MAX_GAMES:
        cause = f"a page shows at most {MAX_PLAYERS:,} players and {MAX_GAMES:,} games"
        raise InputError(cause, "Send fewer events at a time")
    options = form.options("kind", "host", "system") | reading
    checked = list(norms_by_event(reports, period.events, **options))
    norms = [found for _, found in checked if isinstance(found, Norms)]
    notes = rated_period.notes(period)
    return render(
        "report.html",
        links,
        form=form,
        reports=reports,
        lists=lists,
        period=period,
        notes=notes,
        norms=norms,
        unchecked=[(name, why) for name, why in checked if isinstance(why, InputError)],
        downloads=_downloads(period, notes, norms),
        **_MENUS,
    )


def _downloads(period: RatedPeriod, notes: list[str], norms: Sequence[Norms]) -> dict[str, str]:
    notes = [*notes, *rated_period.first_rating_assumption(period)]
    sheets = records.period_sheets(period, notes)
    sheets["Games"] = records.period_sheets(period, notes, period.players)["Games"]
    of_events = [(found.event.name, norms_report.sheets(found)) for found in norms]
    for name in ("Norms", "Conditions"):
        sheets[name] = [{"event": event} | row for event, its in of_events for row in its[name]]
    sheets = export.all_worded(sheets, wording.of_page("report.html").text)
    csv = export.BYTE_ORDER_MARK + export.to_csv(sheets["Players"])
    files = {
        export.XLSX_TYPE: export.to_xlsx(sheets),
        "text/csv;charset=utf-8": csv.encode(errors="replace"),
    }
    addresses = (f"data:{kind};base64,{base64.b64encode(d).decode()}" for kind, d in files.items())
    return dict(zip(("xlsx", "csv"), addresses, strict=True))
