"""How one event stands: its table, its norms and, for a round robin, its forecast."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from arpad.model import InputError, Tournament
from arpad.rating.list_lookup import GivenList
from arpad.rating.rated_event import Choices, RatedEvent
from arpad.tournament.forecast.forecast import Forecast, forecast_of
from arpad.tournament.judge import Judge, has_norms
from arpad.tournament.norms import Norms, norms_of
from arpad.tournament.single_event import settle
from arpad.tournament.standings import Placing, standings_of

RUNS = 20_000
"""Enough for whole percentages."""


class Overview(NamedTuple):
    event: RatedEvent
    round: int
    """The latest that has been paired."""
    standings: Sequence[Placing]
    norms: Norms | None
    """None for an event that has no norms."""
    forecast: Forecast | None
    notes: tuple[str, ...]


def overview(tournament: Tournament, lists: Sequence[GivenList]) -> Overview:
    settled = settle(tournament, lists, Choices())
    norms = forecast = None
    if has_norms(settled.event):
        with suppress(InputError):  # Such as a season with too many games for one event.
            norms = norms_of(settled, Judge(settled, None, None, None))
    with suppress(InputError):  # It is a Swiss, or somebody has no rating.
        forecast = forecast_of(settled, runs=RUNS)
    return Overview(
        event=settled.event,
        round=settled.rounds_paired,
        standings=() if tournament.cards_of else standings_of(tournament, lists, Choices()).players,
        norms=norms,
        forecast=forecast if forecast and forecast.remaining else None,
        notes=settled.notes,
    )
