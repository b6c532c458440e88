"""The JSON API. It only reads, and its answers are those of `--format json`."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Request
from fastapi.responses import HTMLResponse

from arpad.book.snapshot.snapshot import Page
from arpad.model import InputError, values
from arpad.output import history, need, rankings, records
from arpad.output.export import all_worded
from arpad.output.record_types import (
    CalculationRecord,
    ErrorRecord,
    ExpectationRecord,
    FederationsPage,
    HistoryRecord,
    ListsRecord,
    PageDetails,
    PerformanceRecord,
    PlayersPage,
)
from arpad.rating import calculator
from arpad.tournament.performance import performance
from arpad.web import schemas, wording
from arpad.web.app_state import AppState, TheAppState
from arpad.web.forms import Fields
from arpad.web.routes.lists import Number, chosen

router = APIRouter(prefix="/api", responses={422: {"model": ErrorRecord}})
_OF_THE_BOOK: dict[int | str, dict[str, Any]] = {
    404: {"model": ErrorRecord},
    503: {"model": ErrorRecord},
}
Listed = Annotated[str, Path(description="YYYY-MM, latest or live", examples=["latest"])]


def _for_a_program(note: str) -> str:
    return wording.for_api(note, ())


@router.get("", include_in_schema=False)
def manual(app_state: TheAppState, request: Request) -> HTMLResponse:
    return app_state.page("api.html", schema=request.app.openapi())


@router.get("/calc", operation_id="calc")
def calc(asked: Annotated[schemas.CalcQuery, Query()]) -> CalculationRecord:
    """A new rating from one event's games, with the working."""
    options = asked.model_dump(exclude={"rating", "game", "next"})
    games = list(map(values.typed_game, asked.game))
    result = calculator.calculate(asked.rating, games, **options)
    return all_worded(records.calculation_record(result, asked.next), _for_a_program)


@router.get("/expect", operation_id="expect")
def expect(asked: Annotated[schemas.ExpectQuery, Query()]) -> ExpectationRecord:
    """The score that FIDE expects in one game."""
    return records.expectation_record(calculator.expect(**asked.model_dump()))


@router.get("/performance", operation_id="performance")
def perform(asked: Annotated[schemas.Games, Query()]) -> PerformanceRecord:
    """The average opponent, TPR and PTP."""
    return need.performance_record(performance(map(values.typed_game, asked.game)))


@router.get("/lists", responses=_OF_THE_BOOK, operation_id="lists")
def lists(app_state: TheAppState) -> ListsRecord:
    """The months, types and federations that the book has lists of."""
    book = app_state.snapshot()
    months = list(map(str, book.months))
    return {"months": months, "types": list(book.types), "federations": list(book.federations)}


def _fields(asked: schemas.CategoryQuery) -> Fields:
    return Fields((name, str(value)) for name, value in asked if value is not None)


def _details(app_state: AppState, page: Page) -> PageDetails:
    shown = page.ranking
    return {
        "month": str(shown.month),
        "type": shown.type,
        "version": shown.label or None,
        "total": page.total,
        "behind": app_state.snapshot_cache.behind,
        "notes": all_worded(list(shown.notes), _for_a_program),
    }


@router.get("/lists/{month}", responses=_OF_THE_BOOK, operation_id="list")
def ranking(
    app_state: TheAppState, month: Listed, asked: Annotated[schemas.ListQuery, Query()]
) -> PlayersPage:
    """A page of a published or live list. Its players' numbers lead to their histories."""
    book = app_state.snapshot()
    choice = chosen(book, _fields(asked), month)
    if asked.revision and not choice.month:
        raise InputError("the live list has no revisions", "Name a month")
    page = book.page(choice, asked.offset, asked.limit, asked.search)
    rows = list(map(rankings.player_record, page.ranking.players))
    return {**_details(app_state, page), "players": rows}


@router.get(
    "/lists/{month}/federations",
    responses=_OF_THE_BOOK,
    operation_id="federations",
)
def federations(
    app_state: TheAppState, month: Listed, asked: Annotated[schemas.CategoryQuery, Query()]
) -> FederationsPage:
    """Federations, by the average of their best ten active players."""
    book = app_state.snapshot()
    page = book.federation_table(chosen(book, _fields(asked), month))
    rows = list(map(rankings.federation_record, page.ranking.federations or ()))
    return {**_details(app_state, page), "federations": rows}


@router.get("/players", responses=_OF_THE_BOOK, operation_id="players")
def players(app_state: TheAppState, asked: Annotated[schemas.ListQuery, Query()]) -> PlayersPage:
    """Find players by name or id, with their figures on the latest list."""
    return ranking(app_state, "latest", asked)


@router.get(
    "/players/{number}",
    responses=_OF_THE_BOOK,
    operation_id="player",
)
def player(app_state: TheAppState, number: Number) -> HistoryRecord:
    """A player's history, with every game. The number is the book's own, not an id."""
    if not (found := app_state.snapshot().player(number)):
        raise HTTPException(
            404, "There is no such player. To find one by id: /api/players?search=ID"
        )
    return all_worded(history.record(found), _for_a_program)
