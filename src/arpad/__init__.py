"""Chess ratings exactly as FIDE computes them, with the working shown.

`calculate`, `calculate_period` and `expect` take typed numbers. `rate` takes tournament reports.
`Book` keeps a list month after month, and `top` ranks one. `replay` and `compare` run Elo and
Glicko over large files or data frames. `performance`, `norms`, `need` and `forecast` answer what
players ask during an event. `explain` puts a result into words.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from arpad.fide.working import Calculation
from arpad.model import (
    Game,
    InputError,
    Month,
    Player,
    RatingType,
    Score,
    Status,
    TimeControl,
    Tournament,
)
from arpad.rating.calculator import Event, calculate, calculate_period, expect

__all__ = [
    "Book",
    "Calculation",
    "Comparison",
    "Conversion",
    "Event",
    "Forecast",
    "Game",
    "GlickoCalculation",
    "InputError",
    "Month",
    "Need",
    "Norm",
    "Norms",
    "Performance",
    "Player",
    "PlayerResult",
    "Ranking",
    "RatedPeriod",
    "RatingList",
    "RatingType",
    "Replay",
    "Score",
    "Status",
    "Strength",
    "TimeControl",
    "Tournament",
    "calculate",
    "calculate_glicko",
    "calculate_period",
    "compare",
    "convert",
    "estimate_strength",
    "expect",
    "explain",
    "forecast",
    "need",
    "need_in",
    "norms",
    "performance",
    "plot",
    "rate",
    "read",
    "read_list",
    "replay",
    "replay_arrays",
    "top",
]

if TYPE_CHECKING:
    from arpad.book.book import Book
    from arpad.bulk.arrays import replay_arrays
    from arpad.bulk.comparing import Comparison, compare
    from arpad.bulk.replaying import Replay, replay
    from arpad.fide.norms.norm import Norm
    from arpad.formats.rating_list import RatingList, read_list
    from arpad.formats.reports import read
    from arpad.glicko.calculation import GlickoCalculation, calculate_glicko
    from arpad.output.explain import explain
    from arpad.output.plots import plot
    from arpad.rating.period import rate
    from arpad.rating.rankings import Ranking, top
    from arpad.rating.results import PlayerResult, RatedPeriod
    from arpad.strength.conversion import Conversion, convert
    from arpad.strength.estimate import estimate_strength
    from arpad.strength.results import Strength
    from arpad.tournament.forecast.forecast import Forecast, forecast
    from arpad.tournament.need import Need, need
    from arpad.tournament.need_in import need_in
    from arpad.tournament.norms import Norms, norms
    from arpad.tournament.performance import Performance, performance
else:
    # The readers load on first use, so that the calculator starts at once.
    _HOMES = {
        "Book": "book.book",
        "Comparison": "bulk.comparing",
        "GlickoCalculation": "glicko.calculation",
        "PlayerResult": "rating.results",
        "Ranking": "rating.rankings",
        "RatedPeriod": "rating.results",
        "RatingList": "formats.rating_list",
        "Replay": "bulk.replaying",
        "calculate_glicko": "glicko.calculation",
        "compare": "bulk.comparing",
        "explain": "output.explain",
        "plot": "output.plots",
        "rate": "rating.period",
        "read": "formats.reports",
        "read_list": "formats.rating_list",
        "replay": "bulk.replaying",
        "replay_arrays": "bulk.arrays",
        "top": "rating.rankings",
        "Conversion": "strength.conversion",
        "convert": "strength.conversion",
        "Strength": "strength.results",
        "estimate_strength": "strength.estimate",
        "Forecast": "tournament.forecast.forecast",
        "forecast": "tournament.forecast.forecast",
        "Need": "tournament.need",
        "need": "tournament.need",
        "need_in": "tournament.need_in",
        "Norms": "tournament.norms",
        "norms": "tournament.norms",
        "Norm": "fide.norms.norm",
        "Performance": "tournament.performance",
        "performance": "tournament.performance",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arpad' has no attribute {name!r}")
        return getattr(import_module(f"arpad.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
