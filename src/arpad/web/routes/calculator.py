"""The calculator, and the page on how the rating works."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, JSONResponse

from arpad.fide import lists as fide_lists
from arpad.fide.working import Exclusion
from arpad.model import InputError, Player, Score, points, values
from arpad.model.messages import Message
from arpad.output import need as need_output
from arpad.output import timeline
from arpad.rating.calculator import Event
from arpad.rating.lookup import searched
from arpad.rating.player_facts import junior_birth_year
from arpad.rating.timeline import ListResult
from arpad.rating.typed_lists import calculate_lists
from arpad.tournament.need import Need, need_after
from arpad.tournament.performance import performance
from arpad.tournament.remaining import InProgress, NextGameOutcome
from arpad.web import calculator_names, pages, typed_events
from arpad.web.app_state import TheAppState
from arpad.web.forms import Asked, Fields
from arpad.web.typed_events import TypedEvent

_HISTORY = "born", "games_played", "peak"

router = APIRouter()


class NextGame(NamedTuple):
    opponent: int | None
    assumed: bool
    why_not: Exclusion | None
    worths: tuple[NextGameOutcome, ...]
    k: int | None
    """For all the games, once there is one more."""


def _next_game(period: InProgress, typed: str | None) -> NextGame:
    opponent = Player("", values.parse_rating(typed or period.card.rating))
    k = period.after([(opponent, Score.DRAW)]).k
    return NextGame(
        opponent.rating, not typed, period.why_not(opponent), period.worths(opponent), k
    )


def _is_fast(form: Fields) -> bool:
    """Whether a standard rating would count for a player without one of this type."""
    return bool(fide_lists.stand_in(values.parse_type(form.get("type") or "standard")))


def _lists(form: Fields, events: Sequence[TypedEvent], **more: Any) -> tuple[ListResult, ...]:
    k = values.parse_k(form.get("k")) if form.get("k") else None
    return calculate_lists(
        [
            Event(form.get("rating"), e.games.values(), k=k, date=e.date, end=e.end, name=e.name)
            for e in events
        ],
        formula=form.ticked("formula"),
        cap=not form.ticked("no_cap"),
        floor=not form.ticked("no_floor"),
        **form.options(*_HISTORY, "standard", "type", "rules", "on_list") | more,
    )


def _coming(form: Fields, last: TypedEvent) -> list[str]:
    """The opponents still to play: those without a result, or else the next one."""
    unplayed = [row.opponent for row in last.rows if row.opponent and not row.result]
    return unplayed or list(form.options("next").values())


def _need(form: Fields, lists: Sequence[ListResult], coming: Sequence[str]) -> Need | None:
    if form.get("target") and (coming or form.get("remaining")):
        return need_after(lists, coming, **form.options("target", "remaining"))
    return None


def _notes(
    form: Fields, events: Sequence[TypedEvent], lists: Sequence[ListResult]
) -> Iterator[str]:
    rated = any(each.rating for each in lists)
    if not rated and form.options("k", *_HISTORY):
        yield Message("A first rating depends on neither {k} nor your history.")
    elif form.get("k") and form.options(*_HISTORY):
        yield Message("Your history is not used while {k} is filled in.")
    if len(events) > 1 and not lists[0].month:
        yield "The events have no dates, so they are assumed to go on one list."
    if any(event.date and not event.end for event in events) and not form.get("on_list"):
        yield "An event without a last day is assumed to end on its first, which decides its list."
    opponents = (game.opponent for event in events for game in event.games.values())
    if _is_fast(form) and any(map(values.is_unrated, opponents)):
        yield "If an unrated opponent has a standard rating, type that, since it counts here."
    for each in lists:
        yield from each.notes


def _answer(form: Fields, events: Sequence[TypedEvent]) -> dict[str, Any]:
    lists, named = _lists(form, events), {event.name: event for event in events}
    period = InProgress.on(lists[-1])
    last, games = named[period.card.event], [g for e in events for g in e.games.values()]
    coming, notes = _coming(form, last), list(_notes(form, events, lists))
    if not (need := _need(form, lists, coming)) and form.get("target"):
        notes.append(Message("To see what you need, give {remaining}, or the opponents to come."))
    next_opponent = form.get("next") or next(iter(coming), None)
    if not form.options("k", "born") and (year := junior_birth_year(e.calculation for e in lists)):
        junior = _lists(form, events, born=year)
        if [each.calculation.k for each in junior] != [each.calculation.k for each in lists]:
            answer = need_output.answer(found) if (found := _need(form, junior, coming)) else ""
            notes.insert(0, timeline.for_a_junior(junior, answer))
    rated = any(values.parse_rating(game.opponent) for game in games)
    return {
        "lists": lists,
        "events": named,
        "played": len(games),
        "score": points(sum(values.parse_score(game.result) for game in games)),
        "unfinished": [
            event.label(f"game {number}")
            for event in events
            for number, row in enumerate(event.rows, 1)
            if any(row) and not all(row) and not (need and event is last and row.opponent)
        ],
        "performance": rated and performance(games),
        "need": need,
        "next": (next_opponent or period.card.rating) and _next_game(period, next_opponent),
        "notes": notes,
    }


@router.get("/calculator")
def calculate(app_state: TheAppState, form: Asked) -> HTMLResponse:
    on_names, unknown = list[str](), None
    if app_state.lists:
        try:
            form, on_names = calculator_names.with_ratings(form, app_state.lists.register)
        except InputError as error:
            unknown = error
    events = typed_events.events_in(form)
    filled = [event for event in events if event.is_filled]

    def page(status: int = 200, **more: Any) -> HTMLResponse:
        shown = {"form": form, "events": events, "answer": None, "asks_standard": False}
        return app_state.page("calculator.html", status, **(shown | more))

    if unknown:
        return page(422, error=unknown)
    if not (any(event.rows for event in events) or form.options("rating", "standard")):
        return page()
    try:
        typed_events.check(form, events)
        unrated = values.parse_rating(form.get("rating")) is None
        if unrated and _is_fast(form) and not form.get("standard"):
            question = Message("Give {standard}, or 0 if you have none.")
            return page(asks_standard=True, notes=[question])
        answer = _answer(form, filled or events[:1])
    except InputError as error:
        return page(422, error=error)
    return page(answer=answer, notes=[*on_names, *answer["notes"]])


@router.get("/calculator/names")
def names(app_state: TheAppState, form: Asked) -> JSONResponse:
    if not app_state.lists:
        raise HTTPException(404, "This server has no rating list.")
    text, kind = (
        searched(form.get("search") or ""),
        values.parse_type(form.get("type") or "standard"),
    )
    found = calculator_names.suggestions(app_state.lists.register, text, kind)
    return JSONResponse([each._asdict() for each in found])


@router.get("/how")
def explain(app_state: TheAppState) -> HTMLResponse:
    return HTMLResponse(pages.explainer(app_state.snapshot_cache.get(), app_state.links))
