"""The replay of games that are already numbers in memory: the shortest way to the kernels."""

from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from arpad.bulk import kernels, run
from arpad.bulk.rater import Field, RatingArrays
from arpad.bulk.raters import GlickoRater
from arpad.bulk.spool import GameArrays
from arpad.bulk.systems import Given, RatingSystem
from arpad.model import InputError
from arpad.model.messages import Command, Message

MAX_PLAYERS = 100_000_000
_TYPES = np.int32, np.int32, np.int8, np.int64
_MOST_SECONDS = 1000 * 365 * 86_400


def replay_arrays(
    white: ArrayLike,
    black: ArrayLike,
    halves: ArrayLike,
    seconds: ArrayLike | None = None,
    *,
    system: str = "elo",
    period: str | None = None,
    **parameters: Unpack[Given],
) -> RatingArrays:
    """Rate games whose players are numbered from 0. Each array of the result is by that number.

    `halves` is White's score as 0, 1 or 2, and `seconds` the time since 1970, in order. Arrays of
    int32, int32, int8 and int64 are used as they are.
    """
    chosen = RatingSystem.of(system, period, parameters)
    given = [np.asarray(each) for each in (white, black, halves, seconds) if each is not None]
    if any(each.dtype.kind not in "iu" or each.shape != (given[0].size or -1,) for each in given):
        raise InputError(
            "the games are not whole numbers in arrays of one length",
            "Number the players from 0, and give White's score as 0, 1 or 2",
        )
    size = kernels.field_size(*given[:3])
    if not 0 < size <= MAX_PLAYERS or (seconds is not None and not _in_order(given[3])):
        raise InputError(
            "some game has a number out of range, is out of order, or has a player against "
            "themselves",
            Message(
                "Correct it, or give a data frame to {}, which sorts the games and leaves "
                "out faulty ones",
                Command("replay"),
            ),
        )
    if seconds is None:
        given.append(np.zeros(len(given[0]), np.int64))
    games = GameArrays(*map(np.ascontiguousarray, given, _TYPES))
    rater = run.RATERS.get(chosen.name, GlickoRater)(chosen, Field(size, dated=seconds is not None))
    rater.rate(games)
    return rater.finish()


def _in_order(seconds: np.ndarray) -> bool:
    within = max(abs(int(seconds[0])), abs(int(seconds[-1]))) < _MOST_SECONDS
    return within and bool((seconds[1:] >= seconds[:-1]).all())
