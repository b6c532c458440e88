"""The web application: its routes behind the guard, and its answers to errors."""

from collections.abc import Iterable
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arpad.model import InputError
from arpad.model.values import clean
from arpad.web import wording
from arpad.web.app_state import AppState
from arpad.web.guard import Guard
from arpad.web.routes import (
    api,
    calculator,
    club,
    corrections,
    desk,
    fit,
    follow,
    lists,
    report,
    rules,
    strength,
)

_NOT_FOUND = "There is no such page."


def create_app(app_state: AppState, hosts: Iterable[str] = ()) -> FastAPI:
    # FastAPI's own pages for the API load their scripts from other hosts.
    app = FastAPI(
        title="Arpad",
        version=version("arpad"),
        summary="Chess ratings exactly as FIDE computes them, with the working shown.",
        openapi_url="/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.app_state = app_state
    for pages in (lists, follow, calculator, report, strength, fit, desk, club, corrections, rules):
        app.include_router(pages.router, include_in_schema=False)
    app.include_router(api.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    app.add_middleware(Guard, hosts=list(hosts), refuse=_refusal)
    for kind in (InputError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explained)
    return app


def _is_for_a_program(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def _parameters(request: Request) -> set[str]:
    """The names of the parameters that the API's route takes."""
    paths = request.app.openapi()["paths"]
    operation = paths.get(request.scope["route"].path, {}).get("get", {})
    return {each["name"] for each in operation.get("parameters", ())}


def _refusal(request: Request, status: int, error: InputError | str) -> Response:
    if _is_for_a_program(request):
        if isinstance(error, InputError):
            parameters = _parameters(request)
            error = "\n".join(clean(wording.for_api(m, parameters)) for m in error.messages())
        return JSONResponse({"error": error}, status)
    app_state: AppState = request.app.state.app_state
    return app_state.page("error.html", status, error=error, code=status)


def _explained(request: Request, error: Exception) -> Response:
    match error:
        case InputError():
            return _refusal(request, 422, error)
        case HTTPException():
            message = _NOT_FOUND if error.detail == "Not Found" else error.detail
            answer = _refusal(request, error.status_code, message)
            answer.headers.update(error.headers or {})
            return answer
        case RequestValidationError() if _is_for_a_program(request):
            faults = (f"{'.'.join(map(str, e['loc'][1:]))}: {e['msg']}." for e in error.errors())
            return _refusal(request, 422, " ".join(faults))
        case RequestValidationError():
            return _refusal(request, 404, _NOT_FOUND)
    return _refusal(
        request, 500, "This is a fault in Arpad. Whoever runs the server can see the details."
    )
