"""Any result as the text that the command prints."""

from collections.abc import Callable
from typing import Any

from arpad.book.lists.history import History
from arpad.fide.working import Calculation
from arpad.glicko.calculation import GlickoCalculation
from arpad.model.messages import by_importance
from arpad.output import (
    forecast,
    glicko,
    history,
    need,
    norms,
    rankings,
    rated_period,
    strength,
    working,
)
from arpad.output.text import note
from arpad.rating.rankings import Ranking
from arpad.rating.results import PlayerResult, RatedPeriod
from arpad.strength.conversion import Conversion
from arpad.strength.results import Strength
from arpad.tournament.forecast.forecast import Forecast
from arpad.tournament.need import Need
from arpad.tournament.norms import Norms
from arpad.tournament.performance import Performance

Explainable = (
    Calculation
    | PlayerResult
    | RatedPeriod
    | History
    | Ranking
    | GlickoCalculation
    | Performance
    | Norms
    | Need
    | Forecast
    | Conversion
    | Strength
)

_TEXTS: dict[type, Callable[[Any], str]] = {
    Calculation: working.sheet,
    PlayerResult: rated_period.player_sheet,
    RatedPeriod: rated_period.standings,
    History: history.text,
    Ranking: rankings.text,
    GlickoCalculation: glicko.text,
    Performance: need.performance_text,
    Norms: norms.text,
    Need: need.text,
    Forecast: forecast.text,
    Strength: strength.text,
    Conversion: strength.conversion_text,
}


def explain(result: Explainable) -> str:
    """A player's working game by game, or an event's tables with their notes."""
    notes = result.notes if isinstance(result, Norms | Need | Forecast) else ()
    every = rated_period.notes(result) if isinstance(result, RatedPeriod) else notes
    lines = map(note, by_importance(every))
    return "\n".join([_TEXTS[type(result)](result), "", *lines]).rstrip()
