"""Players, games and tournaments as frozen values, and the messages about them."""

from arpad.model.errors import InputError, Place
from arpad.model.games import Cell, Colour, Game, Score, Status, Trace, points
from arpad.model.months import Month
from arpad.model.players import Player
from arpad.model.problems import Problem, Severity
from arpad.model.scoring import Scoring
from arpad.model.tournaments import (
    EventFormat,
    PairingSystem,
    RatingType,
    ReportRow,
    Team,
    TimeControl,
    Tournament,
    name_from,
)

__all__ = [
    "Cell",
    "Colour",
    "EventFormat",
    "Game",
    "InputError",
    "Month",
    "PairingSystem",
    "Place",
    "Player",
    "Problem",
    "RatingType",
    "ReportRow",
    "Score",
    "Scoring",
    "Severity",
    "Status",
    "Team",
    "TimeControl",
    "Tournament",
    "Trace",
    "name_from",
    "points",
]
