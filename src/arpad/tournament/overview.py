"""How one event stands: its table, its norms and, for a round robin, its forecast."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from arpad.fide.norms.norm import Norm
from arpad.model import InputError, Tournament
from arpad.rating.list_lookup import GivenList
from arpad.rating.rated_event import RatedEvent
from arpad.tournament.forecast.forecast import Forecast, forecast_of
from arpad.tournament.norm_chances import NormChance, norm_chances
from arpad.tournament.norms import Judge, has_norms
from arpad.tournament.single_event import Loaded, with_ratings
from arpad.tournament.standings import Placing, standings

RUNS = 20_000
"""Enough for whole percentages."""


class Overview(NamedTuple):
    event: RatedEvent
    round: int
    """The latest that has been paired."""
    standings: Sequence[Placing]
    norms: Sequence[Norm]
    chances: Sequence[NormChance] | None
    """None for an event that has no norms."""
    forecast: Forecast | None
    notes: tuple[str, ...]


def overview(tournament: Tournament, lists: Sequence[GivenList]) -> Overview:
    settled = with_ratings(Loaded([tournament], [*lists]))
    norms: Sequence[Norm] = ()
    chances = forecast = None
    if has_norms(settled.event):
        with suppress(InputError):  # Such as a season with too many games for one event.
            norms, chances = norm_chances(settled, Judge(settled, None, None, None))
    with suppress(InputError):  # It is a Swiss, or somebody has no rating.
        forecast = forecast_of(settled, runs=RUNS)
    return Overview(
        event=settled.event,
        round=settled.rounds_paired,
        standings=standings(settled),
        norms=norms,
        chances=chances,
        forecast=forecast if forecast and forecast.remaining else None,
        notes=settled.notes,
    )
