"""Where the ratings stand as a whole. Games tell only the gaps between them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arpad.bulk.fitting.lineup import Lineup
from arpad.bulk.kernels import Floats, Players
from arpad.model.messages import assumption
from arpad.model.values import count


class Known(NamedTuple):
    """Ratings from elsewhere, each with the unknown that it is for. NaN is none."""

    unknowns: Players
    ratings: Floats
    note: str = ""


def of_list(lineup: Lineup, unknowns: Players) -> Known:
    players = count(int((~np.isnan(lineup.listed)).sum()), "player")
    return Known(unknowns, lineup.listed, f"The mean of {players} is set to their mean on the list")


def of_file(lineup: Lineup, white: Players, black: Players) -> Known:
    ratings = np.append(lineup.details["white_rating"], lineup.details["black_rating"])
    note = "The ratings are shifted so that, over all games, their mean is that of the file's own"
    return Known(np.append(white, black), np.where(ratings > 0, ratings, np.nan), note)


def levelled(
    ratings: Floats,
    groups: Players,
    firsts: Players,
    known: Sequence[Known],
    start: float,
    notes: list[str],
) -> Floats:
    """Shift each group to the mean of the first of `known` that has any of its players.

    Any other group's `firsts` get the mean `start`.
    """
    shifts = np.full(groups.max() + 1, np.nan)
    for number, (unknowns, theirs, note) in enumerate(
        [*known, Known(firsts, np.full(len(firsts), start))]
    ):
        unset = ~np.isnan(theirs) & np.isnan(shifts)[groups[unknowns]]
        if not unset.any():
            continue
        if number == len(known) and not np.isnan(shifts).all():
            note = assumption(
                "A group with no known rating in it is given a mean of {}", f"{start:g}"
            )
        unknowns, theirs = unknowns[unset], theirs[unset]
        sizes = np.bincount(groups[unknowns], minlength=len(shifts))
        sums = np.bincount(groups[unknowns], theirs - ratings[unknowns], len(shifts))
        np.divide(sums, sizes, out=shifts, where=sizes > 0)
        notes += [note] if note else []
    return ratings + shifts[groups]
