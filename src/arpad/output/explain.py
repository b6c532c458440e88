"""Any result as the text that the command prints."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from arpad.book.importing.import_results import Added
from arpad.book.importing.single_games import DayGame, GameChange
from arpad.book.lists.audit import Check
from arpad.book.lists.history import History
from arpad.book.lists.publishing import Publication
from arpad.book.lists.season import Season
from arpad.book.storage.catalogue import BookEvent
from arpad.book.storage.players import Person
from arpad.book.storage.possible_duplicates import Doubt
from arpad.book.storage.store import LogEntry
from arpad.fide.working import Calculation
from arpad.glicko.calculation import GlickoCalculation
from arpad.model import InputError
from arpad.model.messages import by_importance
from arpad.output import (
    book,
    cache,
    check,
    club,
    forecast,
    glicko,
    history,
    live,
    lookup,
    need,
    norms,
    rankings,
    rated_period,
    standings,
    strength,
    timeline,
    working,
)
from arpad.output.text import note
from arpad.rating.live import LiveRanking
from arpad.rating.lookup import Lookup
from arpad.rating.rankings import Ranking
from arpad.rating.results import PlayerResult, RatedPeriod
from arpad.rating.timeline import ListResult
from arpad.sources.cache import Cache
from arpad.strength.conversion import Conversion
from arpad.strength.results import Strength
from arpad.tournament.check import ReportCheck
from arpad.tournament.export import Export
from arpad.tournament.forecast.forecast import Forecast
from arpad.tournament.need import Need
from arpad.tournament.norms import Norms
from arpad.tournament.performance import Performance
from arpad.tournament.standings import Standings


def _publication(result: Publication) -> str:
    return "\n\n".join(filter(None, [book.preview_text(result), book.publication_text(result)]))


_TEXTS: dict[type, Callable[[Any], str]] = {
    Calculation: working.sheet,
    Decimal: str,
    PlayerResult: rated_period.player_sheet,
    RatedPeriod: rated_period.standings,
    History: history.text,
    Ranking: rankings.text,
    LiveRanking: live.text,
    Lookup: lookup.text,
    Cache: cache.text,
    GlickoCalculation: glicko.text,
    Performance: need.performance_text,
    Norms: norms.text,
    ReportCheck: check.text,
    Export: lambda export: "\n".join(export.text.splitlines()),
    Standings: standings.text,
    Need: need.text,
    Forecast: forecast.text,
    Strength: strength.text,
    Conversion: strength.conversion_text,
    Added: book.added_text,
    Publication: _publication,
    GameChange: club.change_text,
    Season: club.season_text,
    Check: book.check_text,
    LogEntry: book.entry_text,
}
_OF_SEVERAL: dict[type, Callable[[Any], str]] = {
    ListResult: timeline.sheet,
    BookEvent: book.events_text,
    DayGame: club.games_text,
    Person: club.members_text,
    Doubt: book.doubts_text,
    LogEntry: book.log_text,
}


def explain(result: object) -> str:
    """The result of any call that has a command, as its working or its tables, with the notes."""
    text, lines = _text(result), map(note, by_importance(_notes(result)))
    return "\n".join([text, "", *lines]).rstrip()


def _text(result: object) -> str:
    if type(result) in _TEXTS:
        return _TEXTS[type(result)](result)
    if type(result) is list or type(result) is tuple:
        several = _OF_SEVERAL.get(type(result[0])) if result else None
        return several(result) if several else "\n\n".join(map(explain, result))
    return _bulk_text(result)


def _bulk_text(result: object) -> str:
    """Only these results need Polars and Numba, which are slow to load."""

    from arpad.bulk.comparing import Comparison
    from arpad.bulk.fitting.results import Fit, FitOverTime, with_frames_of
    from arpad.bulk.frames import as_table
    from arpad.bulk.replaying import Replay
    from arpad.output import fit, replay

    if isinstance(result, Replay):
        return replay.replay_text(replace(result, players=as_table(result.players)), replay.SHOWN)
    if isinstance(result, Comparison):
        return replay.comparison_text(replace(result, systems=as_table(result.systems)))
    if isinstance(result, Fit | FitOverTime):
        return fit.fit_text(with_frames_of("polars", result))
    remedy = "Give the result of a call that has a command, such as `rate` or `replay`"
    raise InputError(f"a {type(result).__name__} has no explanation", remedy)


def _notes(result: object) -> Iterable[str]:
    if isinstance(result, RatedPeriod):
        return rated_period.notes(result)
    if isinstance(result, Standings):
        return standings.notes(result)
    if isinstance(result, Export):
        return *result.notes, *result.missing
    if isinstance(result, LiveRanking):
        return live.notes(result)
    return () if isinstance(result, PlayerResult) else getattr(result, "notes", ())
