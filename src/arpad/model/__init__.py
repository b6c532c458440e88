"""Players, games and tournaments as frozen values, and the messages about them."""

from arpad.model.errors import InputError, Place
from arpad.model.games import Colour, Game, Score, Status, points
from arpad.model.months import Month
from arpad.model.players import Player
from arpad.model.tournaments import RatingType, TimeControl, Tournament, name_from

__all__ = [
    "Colour",
    "Game",
    "InputError",
    "Month",
    "Place",
    "Player",
    "RatingType",
    "Score",
    "Status",
    "TimeControl",
    "Tournament",
    "name_from",
    "points",
]
