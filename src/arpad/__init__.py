"""Chess ratings exactly as FIDE computes them, with the working shown.

`calculate`, `calculate_period` and `expect` take typed numbers. `rate` takes tournament reports.
`Book` keeps a list month after month, and `top` ranks one. `explain` puts any result into words.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from arpad.calculator import Event, calculate, calculate_period, expect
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

__all__ = [
    "Book",
    "Calculation",
    "Event",
    "Game",
    "InputError",
    "Month",
    "Player",
    "PlayerResult",
    "Ranking",
    "RatedPeriod",
    "RatingList",
    "RatingType",
    "Score",
    "Status",
    "TimeControl",
    "Tournament",
    "calculate",
    "calculate_period",
    "expect",
    "explain",
    "rate",
    "read",
    "read_list",
    "top",
]

if TYPE_CHECKING:
    from arpad.book.book import Book
    from arpad.formats.rating_list import RatingList, read_list
    from arpad.formats.reports import read
    from arpad.period.rating import rate
    from arpad.period.results import PlayerResult, RatedPeriod
    from arpad.rankings import Ranking, top
    from arpad.report.explain import explain
else:
    # The readers load on first use, so that the calculator starts at once.
    _HOMES = {
        "Book": "book.book",
        "Ranking": "rankings",
        "top": "rankings",
        "PlayerResult": "period.results",
        "RatedPeriod": "period.results",
        "RatingList": "formats.rating_list",
        "explain": "report.explain",
        "rate": "period.rating",
        "read": "formats.reports",
        "read_list": "formats.rating_list",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arpad' has no attribute {name!r}")
        return getattr(import_module(f"arpad.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
