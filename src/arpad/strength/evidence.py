"""All that is known of one game, as named figures for the model to weigh."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arpad.strength import clocks, errors
from arpad.strength.errors import AnalysedMove
from arpad.strength.games import SPEEDS, Play
from arpad.strength.network import UNIT, Impression

Named = Mapping[str, float]

_LONGEST_SECONDS = 6600
"""The fitted games have nothing slower than 90+30."""


class Evidence(NamedTuple):
    level: Named
    """Of the two players together."""
    lead: Named
    """White's less Black's."""
    pace: Named
    clocks: Named | None
    random: tuple[float, float]
    """For each side, the probability that its moves are random."""
    mastery: tuple[Named, Named]
    """For each side, what tells a strong engine from other players."""


def evidence(play: Play, seen: Impression, analysed: Sequence[AnalysedMove] | None) -> Evidence:
    white, black = (errors.summary(analysed, side) if analysed else {} for side in (0, 1))
    length, (speed, seconds, increment) = math.log(len(play.uci)), play.pace
    white_mastery, black_mastery = (
        {"network": odds, "level": seen.level / UNIT, "length": length, "one": 1, **own}
        for odds, own in zip(seen.engine, (white, black), strict=True)
    )
    return Evidence(
        level={"network": seen.level, "length": length} | {k: white[k] + black[k] for k in white},
        lead={"network": seen.lead} | {k: white[k] - black[k] for k in white},
        pace={
            **{each: float(each == speed) for each in SPEEDS},
            "time": math.log(min(seconds, _LONGEST_SECONDS) / SPEEDS[speed]),
            "increment": math.log1p(min(increment or 0, 30)),
        },
        clocks=clocks.summary(play) if clocks.are_usable(play) else None,
        random=seen.random,
        mastery=(white_mastery, black_mastery),
    )
