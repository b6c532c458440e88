"""The JSON API. It only reads, and its answers are those of `--format json`."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Request
from fastapi.responses import HTMLResponse

from arpad.book.snapshot.snapshot import Page
from arpad.model import InputError, values
from arpad.output import history, need, rankings, records
from arpad.output.records import Record
from arpad.rating import calculator
from arpad.tournament.performance import performance
from arpad.web import schemas
from arpad.web.app_state import AppState, TheAppState
from arpad.web.forms import Fields
from arpad.web.routes.lists import Number, chosen

router = APIRouter(prefix="/api", responses={422: {"model": schemas.Error}})
_OF_THE_BOOK: dict[int | str, dict[str, Any]] = {
    404: {"model": schemas.Error},
    503: {"model": schemas.Error},
}
Listed = Annotated[str, Path(description="YYYY-MM, latest or live", examples=["latest"])]


@router.get("", include_in_schema=False)
def manual(office: TheAppState, request: Request) -> HTMLResponse:
    return office.page("api.html", schema=request.app.openapi())


@router.get("/calc", response_model=schemas.Calculation, operation_id="calc")
def calc(asked: Annotated[schemas.CalcQuery, Query()]) -> Record:
    """A new rating from one event's games, with the working."""
    options = asked.model_dump(exclude={"rating", "game"})
    games = list(map(values.typed_game, asked.game))
    return records.calculation_record(calculator.calculate(asked.rating, games, **options))


@router.get("/expect", response_model=schemas.Expectation, operation_id="expect")
def expect(asked: Annotated[schemas.ExpectQuery, Query()]) -> Record:
    """The score that FIDE expects in one game."""
    return {"expected": records.number(calculator.expect(**asked.model_dump()))}


@router.get("/performance", response_model=schemas.Performance, operation_id="performance")
def perform(asked: Annotated[schemas.Games, Query()]) -> Record:
    """The average opponent, TPR and PTP."""
    return need.performance_record(performance(map(values.typed_game, asked.game)))


@router.get("/lists", response_model=schemas.Lists, responses=_OF_THE_BOOK, operation_id="lists")
def lists(office: TheAppState) -> Record:
    """The months, types and federations that the book has lists of."""
    book = office.snapshot()
    months = list(map(str, book.months))
    return {"months": months, "types": book.types, "federations": book.federations}


def _fields(asked: schemas.Category) -> Fields:
    return Fields((name, str(value)) for name, value in asked if value is not None)


def _record(office: AppState, page: Page) -> Record:
    facts = {"version": page.ranking.label or None, "total": page.total}
    return rankings.record(page.ranking) | facts | {"behind": office.current.behind}


@router.get(
    "/lists/{month}", response_model=schemas.Ranking, responses=_OF_THE_BOOK, operation_id="list"
)
def ranking(
    office: TheAppState, month: Listed, asked: Annotated[schemas.ListQuery, Query()]
) -> Record:
    """A page of a published or live list. Its players' numbers lead to their histories."""
    book = office.snapshot()
    choice = chosen(book, _fields(asked), month)
    if asked.revision and not choice.month:
        raise InputError("the live list has no revisions", "Name a month")
    return _record(office, book.page(choice, asked.offset, asked.limit, asked.search))


@router.get(
    "/lists/{month}/federations",
    response_model=schemas.Federations,
    responses=_OF_THE_BOOK,
    operation_id="federations",
)
def federations(
    office: TheAppState, month: Listed, asked: Annotated[schemas.Category, Query()]
) -> Record:
    """Federations, by the average of their best ten active players."""
    book = office.snapshot()
    return _record(office, book.federation_table(chosen(book, _fields(asked), month)))


@router.get(
    "/players", response_model=schemas.Ranking, responses=_OF_THE_BOOK, operation_id="players"
)
def players(office: TheAppState, asked: Annotated[schemas.ListQuery, Query()]) -> Record:
    """Find players by name or id, with their figures on the latest list."""
    return ranking(office, "latest", asked)


@router.get(
    "/players/{number}",
    response_model=schemas.History,
    responses=_OF_THE_BOOK,
    operation_id="player",
)
def player(office: TheAppState, number: Number) -> Record:
    """A player's history, with every game. The number is the book's own, not an id."""
    if not (found := office.snapshot().player(number)):
        raise HTTPException(
            404, "There is no such player. To find one by id: /api/players?search=ID"
        )
    return history.record(found)
