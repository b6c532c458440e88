"""Any result as the text that the command prints."""

from arpad.book.lists.history import History
from arpad.fide.working import Calculation
from arpad.glicko.calculation import GlickoCalculation
from arpad.period.results import PlayerResult, RatedPeriod
from arpad.rankings import Ranking
from arpad.report import glicko, history, rankings, standings, working
from arpad.report.text import note


def explain(
    result: Calculation | PlayerResult | RatedPeriod | History | Ranking | GlickoCalculation,
) -> str:
    """A player's working game by game, a period's tables with their notes, or a ranking."""
    if isinstance(result, GlickoCalculation):
        return glicko.text(result)
    if isinstance(result, History):
        return history.text(result)
    if isinstance(result, Ranking):
        return rankings.text(result)
    if isinstance(result, Calculation):
        return working.sheet(result)
    if isinstance(result, PlayerResult):
        return standings.player_sheet(result)
    notes = "\n".join(map(note, standings.notes(result)))
    return f"{standings.standings(result)}\n\n{notes}".rstrip()
