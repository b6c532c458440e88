"""The page of the events that the server follows."""

import datetime as dt

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from arpad.model import InputError, values
from arpad.rating.rankings import Request
from arpad.web.app_state import TheAppState
from arpad.web.forms import Asked

SHOWN, MOST_SHOWN = 30, 1000

router = APIRouter()


@router.get("/follow")
def follow(app_state: TheAppState, form: Asked) -> HTMLResponse:
    if not (follower := app_state.follower):
        raise HTTPException(404, "This server follows no event.")
    state, ranking, trouble = follower.state, None, None
    request = Request.of(
        women=form.ticked("women"),
        juniors=form.ticked("juniors"),
        federation=form.get("federation"),
        limit=values.bounded(form.get("limit") or SHOWN, "limit", 1, MOST_SHOWN),
    )
    if state:
        kind = values.parse_type(form.get("type") or next(iter(state.lists)))
        listed = state.lists.get(kind) or InputError(
            f"no {kind} game is followed", "Choose another"
        )
        if isinstance(listed, InputError):
            trouble = listed
        else:
            ranking = listed.ranking(request, form.ticked("played"))
    return app_state.page(
        "follow.html",
        form=form,
        follower=follower,
        state=state,
        ranking=ranking,
        trouble=trouble,
        now=dt.datetime.now(dt.UTC),
        limits=[(str(n), f"{n:,}") for n in (SHOWN, 100, MOST_SHOWN)],
    )
