"""Rating uploaded reports. The answer holds its own downloads, so nothing has to be kept."""

import base64
from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from arpad.fide.norms.facts import Kind
from arpad.formats.files import Upload
from arpad.model import InputError, RatingType
from arpad.period.rating import rate
from arpad.period.results import RatedPeriod
from arpad.questions.norms import Norms, norms_by_event
from arpad.report import export, records, standings
from arpad.report import norms as norms_report
from arpad.web import apart
from arpad.web.forms import Fields, Posted
from arpad.web.links import Links
from arpad.web.office import TheOffice
from arpad.web.rendering import render

MAX_PLAYERS, MAX_GAMES, MAX_SECONDS = 10_000, 60_000, 120

router = APIRouter()
_EMPTY = {"kinds": list(Kind), "period": None}


@router.get("/report")
def ask(office: TheOffice) -> HTMLResponse:
    return office.page("report.html", form=Fields(), **_EMPTY)


@router.post("/report")
def answer(office: TheOffice, form: Posted) -> HTMLResponse:
    if not office.rating.acquire(blocking=False):
        busy = "Other reports are being rated. Try again in a minute."
        return office.page("report.html", 429, form=form, error=busy, **_EMPTY)
    try:
        files = form.uploads("reports"), form.uploads("lists")
        work = partial(_rated, office.links, form.texts(), *files)
        return HTMLResponse(apart.run(work, MAX_SECONDS))
    except InputError as error:
        return office.page("report.html", 422, form=form, error=error, **_EMPTY)
    finally:
        office.rating.release()


def _rated(links: Links, form: Fields, reports: list[Upload], lists: list[Upload]) -> str:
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
        raise InputError(cause, "Use: arpad rate FILE --output changes.xlsx")
    named = {e.name for e in period.events if e.type is RatingType.STANDARD and not e.site}
    options = form.options("kind", "host") | reading
    checked = list(norms_by_event(reports, named, **options)) if named else []
    norms = [found for _, found in checked if isinstance(found, Norms)]
    notes = standings.notes(period)
    return render(
        "report.html",
        links,
        form=form,
        kinds=list(Kind),
        period=period,
        notes=notes,
        norms=norms,
        unchecked=[(name, why) for name, why in checked if isinstance(why, InputError)],
        downloads=_downloads(period, notes, norms),
    )


def _downloads(period: RatedPeriod, notes: list[str], norms: Sequence[Norms]) -> dict[str, str]:
    sheets = records.period_sheets(period, notes)
    sheets["Games"] = records.period_sheets(period, notes, period.players)["Games"]
    for name in ("Norms", "Conditions"):
        sheets[name] = [
            {"event": found.event.name} | row
            for found in norms
            for row in norms_report.sheets(found)[name]
        ]
    files = {
        export.XLSX_TYPE: export.to_xlsx(sheets),
        "text/csv;charset=utf-8": export.to_csv(sheets["Players"]).encode(errors="replace"),
    }
    addresses = (f"data:{kind};base64,{base64.b64encode(d).decode()}" for kind, d in files.items())
    return dict(zip(("xlsx", "csv"), addresses, strict=True))
