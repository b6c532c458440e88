"""Players, games and tournaments as frozen values, and the messages about them."""

from arpad.model.errors import InputError, Place
from arpad.model.games import Colour, Game, Score, Status, Trace, points
from arpad.model.months import Month
from arpad.model.players import Player
from arpad.model.tournaments import (
    EventFormat,
    PairingSystem,
    RatingType,
    Team,
    TimeControl,
    Tournament,
    name_from,
)

__all__ = [
    "Colour",
    "EventFormat",
    "Game",
    "InputError",
    "Month",
    "PairingSystem",
    "Place",
    "Player",
    "RatingType",
    "Score",
    "Status",
    "Team",
    "TimeControl",
    "Tournament",
    "Trace",
    "name_from",
    "points",
]
