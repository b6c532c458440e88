"""The report page, which rates uploads. It holds its own downloads, so nothing is kept."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from arpad.events.pairing import SYSTEMS
from arpad.fide.norms.facts import EventKind
from arpad.formats.files import MB, Upload
from arpad.identity import names
from arpad.model import InputError
from arpad.model.messages import Message, Setting
from arpad.output import rated_period
from arpad.rating.period import rate
from arpad.rating.results import RatedPeriod
from arpad.sources.published import Source
from arpad.tournament.norms import Norms, norms_by_event
from arpad.web import carry_over, downloads, labels, report_files, table_preview, worker
from arpad.web.app_state import TheAppState
from arpad.web.forms import Fields, Posted
from arpad.web.links import Links
from arpad.web.rendering import render
from arpad.web.report_files import Sent

MAX_PLAYERS, MAX_GAMES = 5000, 30_000
MAX_SECONDS, MAX_MEMORY = 120, 1500 * MB

_DATE_SETTINGS = {Setting("date"), Setting("on_list")}

router = APIRouter()


def _page(links: Links, form: Fields, status: int = 200, /, **shown: Any) -> tuple[str, int]:
    blank: dict[str, Any] = {
        "period": None,
        "only_lists": False,
        "undated": (),
        "cleared": {},
        "held": {},
        "preview": None,
    }
    menus = {"kinds": list(EventKind), "systems": list(SYSTEMS)}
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
    files = sent.sorted(typed.get("encoding"), typed.get("columns"))
    held = {field: report_files.to_hold(files[field]) for field in files if typed.ticked("hold")}
    files["reports"] = [*files["reports"], *fetched]
    if pasted := typed.raw("pasted"):
        files["reports"] = [*files["reports"], Upload("pasted table", pasted.encode())]
    if files["lists"] and not files["reports"]:
        return _page(links, typed, only_lists=True, held=held)
    form, cleared = carry_over.renewed(typed, files)
    preview = table_preview.preview([*files["reports"], *files["lists"]], form)
    shown = {"cleared": cleared, "held": held, "preview": preview, **files}
    try:
        return _page(
            links, form, **shown, **_rated(form, files["reports"], files["lists"] or served)
        )
    except InputError as error:
        return _page(links, form, 422, **shown, error=error)


def _rated(form: Fields, reports: list[Upload], lists: Sequence[Source]) -> dict[str, Any]:
    reading: dict[str, Any] = {"rating_list": lists, "floor": not form.ticked("no_floor")}
    reading |= form.options("list_month", "type", "date", "time_control", "encoding", "date_order")
    reading |= form.options("columns")
    period = rate(
        reports,
        fast_classic=form.ticked("fast_classic"),
        formula=form.ticked("formula"),
        cap=not form.ticked("no_cap"),
        **form.options("month", "on_list", "rules", "match_games"),
        **form.options(*labels.OWN_FACTS),
        **reading,
    )
    undated = [event for event in period.events if event.start_assumed]
    if not (form.ticked("undated") or all(event.lists for event in undated)):
        question = Message("There is no date. Give {date}, and press Rate.")
        return {"undated": [event.name for event in undated], "notes": [question]}
    games = sum(len(event.tournament.games) for event in period.events)
    if len(period.players) > MAX_PLAYERS or games > MAX_GAMES:
        cause = f"a page shows at most {MAX_PLAYERS:,} players and {MAX_GAMES:,} games"
        raise InputError(cause, "Send fewer events at a time")
    options = form.options("kind", "host", "system") | reading
    checked = list(norms_by_event(reports, period.events, **options))
    norms = [found for _, found in checked if isinstance(found, Norms)]
    notes, player = rated_period.notes(period), form.get("player")
    return {
        "period": period,
        "notes": notes,
        "on_the_date": list(filter(_is_about_the_date, period.notes)),
        "numbers": {(each.pool, each.player): n for n, each in enumerate(period.players, 1)},
        "handles": _handles(period),
        "own": period.results_of(player) if player else period.card_holders,
        "norms": norms,
        "unchecked": [(name, why) for name, why in checked if isinstance(why, InputError)],
        "downloads": downloads.of_report(period, notes, norms),
    }


def _handles(period: RatedPeriod) -> list[tuple[str, str]]:
    """For the menu of names: what finds each player, and what to call them."""
    bearers = Counter((result.pool, names.words(result.name)) for result in period.players)
    found = {}
    for result in sorted(period.card_holders or period.players, key=lambda r: names.words(r.name)):
        alone = bearers[result.pool, names.words(result.name)] == 1
        handle = result.id or (result.name if alone else f"#{result.player.number}")
        found[str(handle)] = (
            result.name if alone else f"{result.name} ({result.rating or 'unrated'})"
        )
    return list(found.items())


def _is_about_the_date(note: str) -> bool:
    """Such a note bears on every figure, and so stands above them."""
    return isinstance(note, Message) and not _DATE_SETTINGS.isdisjoint(note.parts)
