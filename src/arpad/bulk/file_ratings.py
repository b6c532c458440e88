"""Starting a replay from the ratings that its games carry."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.kernels import Floats, Players
from arpad.bulk.loading import LoadedGames
from arpad.bulk.starting_list import Starter
from arpad.bulk.systems import RatingSystem
from arpad.model import InputError, Place, Player
from arpad.model.messages import Message, warning

_LATEST_SHARE = 0.02
_NOTICEABLE = 20


def none_found() -> InputError:
    remedy = Message("Leave out {file_ratings}, or name their columns with {columns}")
    return InputError("the games carry no ratings", remedy)


def start_from_file(found: LoadedGames, system: RatingSystem, keep_start: bool) -> RatingSystem:
    """Start each player who is on no list from the first rating that a game gives them.

    Unless the system is to `keep_start`, the others start from the mean of those.
    """
    first = np.zeros(len(found.roster))
    for records in found.spool.records():
        players, ratings = _rated_sides(records)
        new = first[players] == 0
        numbers, places = np.unique(players[new], return_index=True)
        first[numbers] = ratings[new][places]
    if not first.any():
        raise none_found()
    for number in np.flatnonzero(first).tolist():
        player, rating = Player(found.roster.names[number]), round(float(first[number]), 2)
        found.starters.setdefault(number, Starter(player, Place(""), rating=rating))
    return system if keep_start else system.varied({"start": round(first[first > 0].mean())})


def drift_note(found: LoadedGames, final: Floats) -> Iterator[str]:
    """Players who improve take points from the rest, so the pool sinks below the file's level."""
    latest = found.spool.records(int((1 - _LATEST_SHARE) * found.spool.size))
    known = np.concatenate([final[players] - given for players, given in map(_rated_sides, latest)])
    if len(known := known[~np.isnan(known)]) and abs(gap := known.mean()) >= _NOTICEABLE:
        note = "The players of the latest games end {} points {} the games' own ratings, on average"
        yield warning(note, f"{abs(gap):.0f}", "below" if gap < 0 else "above")


def _rated_sides(records: NDArray[np.void]) -> tuple[Players, Floats]:
    """Each side that has a rating, in order of time."""
    details = records["details"]
    players = np.column_stack([records["white"], records["black"]]).ravel()
    ratings = np.column_stack([details["white_rating"], details["black_rating"]]).ravel()
    return players[ratings > 0], ratings[ratings > 0]
