"""Any result as the text that the command prints."""

from arpad.fide.working import Calculation
from arpad.period.results import PlayerResult, RatedPeriod
from arpad.report import standings, working
from arpad.report.text import note


def explain(result: Calculation | PlayerResult | RatedPeriod) -> str:
    """A player's working game by game, or a period's tables with their notes."""
    if isinstance(result, Calculation):
        return working.sheet(result)
    if isinstance(result, PlayerResult):
        return standings.player_sheet(result)
    notes = "\n".join(map(note, standings.notes(result)))
    return f"{standings.standings(result)}\n\n{notes}".rstrip()
