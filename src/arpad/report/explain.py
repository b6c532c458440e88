"""Any result as the text that the command prints."""

from collections.abc import Callable
from typing import Any

from arpad.book.lists.history import History
from arpad.conversion import Conversion
from arpad.fide.working import Calculation
from arpad.glicko.calculation import GlickoCalculation
from arpad.period.results import PlayerResult, RatedPeriod
from arpad.questions.forecast.forecast import Forecast
from arpad.questions.need import Need
from arpad.questions.norms import Norms
from arpad.questions.performance import Performance
from arpad.rankings import Ranking
from arpad.report import (
    forecast,
    glicko,
    history,
    need,
    norms,
    rankings,
    standings,
    strength,
    working,
)
from arpad.report.text import note
from arpad.strength.results import Strength

Result = (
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
    PlayerResult: standings.player_sheet,
    RatedPeriod: standings.standings,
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


def explain(result: Result) -> str:
    """A player's working game by game, or an event's tables with their notes."""
    notes = result.notes if isinstance(result, Norms | Need | Forecast) else ()
    lines = map(note, standings.notes(result) if isinstance(result, RatedPeriod) else notes)
    return "\n".join([_TEXTS[type(result)](result), "", *lines]).rstrip()
