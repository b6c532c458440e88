"""The inner loops of FIDE's rules, in whole numbers. The rules' figures come in as arrays."""

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.kernels import Floats
from arpad.bulk.spool import Games
from arpad.compiled import compiled

Whole = NDArray[np.int32]

RATING, SURPRISE, GAMES = range(3)
"""What every game touches. A rating of 0 is none; the surprise is in hundredths of a point."""
CHAPTER, K, RULED_K, TOTAL, PEAK, BORN, WIDEST, OPPONENTS, MET = range(9)
"""The rest. `RULED_K` is what the rule gave on the last list, even if K was supplied."""
LIMIT, LIMIT_ENDS, ONE_BENEFIT, MISMATCH_GAP, MISMATCH_ABOVE, K_TIMES_GAMES, HALVES_UP, FLOOR = (
    range(8)
)
NEXT_FLOOR, KEPT_TOP, NEXT_TOP, NEW_KS = range(8, 12)
"""A chapter's rules, for a month and for the list that closes it."""

WIDEST_GAP = 800
"""`table[WIDEST_GAP + gap]` is the expected score."""


@compiled
def _expected(table: Whole, gap: int) -> int:
    return int(table[WIDEST_GAP + max(-WIDEST_GAP, min(WIDEST_GAP, gap))])


@compiled
def _one_side(
    hot: Whole,
    cold: Whole,
    rules: Whole,
    table: Whole,
    player: np.uint32,
    other: np.uint32,
    score: int,
) -> int:
    """A game with a wide gap or an unrated player. Returns the expected score."""
    rating, theirs, rule = hot[player, RATING], hot[other, RATING], rules[cold[player, CHAPTER]]
    gap, expected = rating - theirs, 50
    if not rating:
        cold[player, MET] = 1
        cold[player, OPPONENTS] += theirs
    elif theirs:
        if rating < rule[LIMIT_ENDS] and gap > 0 and rule[ONE_BENEFIT]:
            cold[player, WIDEST] = max(gap, cold[player, WIDEST])
        elif rating < rule[LIMIT_ENDS]:
            gap = max(-rule[LIMIT], min(rule[LIMIT], gap))
        expected = _expected(table, gap)
        if (
            abs(rating - theirs) >= rule[MISMATCH_GAP]
            and max(rating, theirs) > rule[MISMATCH_ABOVE]
        ):
            return expected
    if theirs:
        hot[player, SURPRISE] += score - expected if rating else score
        hot[player, GAMES] += 1
    return expected


@compiled
def play(
    games: Games, hot: Whole, cold: Whole, rules: Whole, table: Whole, expected: Floats
) -> None:
    plain = min(rules[:, LIMIT].min(), rules[:, MISMATCH_GAP].min() - 1)
    for n in range(len(games.white)):
        white, black, score = (
            np.uint32(games.white[n]),
            np.uint32(games.black[n]),
            50 * games.halves[n],
        )
        mine, theirs = hot[white, RATING], hot[black, RATING]
        if mine and theirs and abs(mine - theirs) <= plain:
            hundredths = table[np.uint32(WIDEST_GAP + mine - theirs)]
            hot[white, SURPRISE] += score - hundredths
            hot[black, SURPRISE] -= score - hundredths
            hot[white, GAMES] += 1
            hot[black, GAMES] += 1
        else:
            hundredths = _one_side(hot, cold, rules, table, white, black, score)
            _one_side(hot, cold, rules, table, black, white, 100 - score)
        if len(expected):
            expected[n] = hundredths / 100


@compiled
def close(hot: Whole, cold: Whole, rules: Whole, table: Whole, holds: bool) -> Whole:
    """Add the month's change to each rated player who played, and return those players."""
    played, size = np.empty(len(hot), np.int32), 0
    for player in range(len(hot)):
        games = hot[player, GAMES]
        if not (games and hot[player, RATING]):
            continue
        rule, surprise = rules[cold[player, CHAPTER]], np.int64(hot[player, SURPRISE])
        if cold[player, WIDEST] > rule[LIMIT]:
            surprise += _expected(table, cold[player, WIDEST]) - _expected(table, rule[LIMIT])
        k = cold[player, K]
        change = (
            k if k * games <= rule[K_TIMES_GAMES] else rule[K_TIMES_GAMES] // games
        ) * surprise
        rounded = (change + 50) // 100 if change > 0 or rule[HALVES_UP] else -((50 - change) // 100)
        rating = hot[player, RATING] + rounded
        hot[player, RATING] = max(rating, rule[FLOOR]) if holds or rating >= rule[FLOOR] else 0
        hot[player, SURPRISE] = hot[player, GAMES] = cold[player, WIDEST] = 0
        cold[player, TOTAL] += games
        played[size] = player
        size += 1
    return played[:size]


@compiled
def relist(hot: Whole, cold: Whole, players: Whole, rules: Whole, ks: Whole, lines: Whole) -> None:
    """The floor, the peak and K on the new list.

    `ks` is by chapter, the lines that the peak has reached, junior and newcomer. `lines` are those
    two ratings, the earliest birth year of a junior, and a newcomer's games.
    """
    for player in players:
        chapter, rating = cold[player, CHAPTER], hot[player, RATING]
        if rating < rules[chapter, NEXT_FLOOR]:
            hot[player, RATING] = cold[player, K] = cold[player, RULED_K] = 0
            cold[player, TOTAL] = cold[player, PEAK] = 0
            continue
        peak = cold[player, PEAK] = max(rating, cold[player, PEAK])
        reached = (peak >= lines[0]) + (peak >= lines[1])
        ruled = ks[
            chapter,
            reached,
            int(cold[player, BORN] >= lines[2]),
            int(cold[player, TOTAL] < lines[3]),
        ]
        if cold[player, K] == rules[chapter, KEPT_TOP]:
            cold[player, K] = rules[chapter, NEXT_TOP]
        elif ruled != cold[player, RULED_K] or rules[chapter, NEW_KS]:
            cold[player, K] = ruled
        cold[player, RULED_K] = ruled
