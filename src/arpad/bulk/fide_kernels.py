"""The inner loops of FIDE's rules, in whole numbers. The rules' figures come in as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpad.bulk.kernels import Floats, Players, all_add_up, scores
from arpad.bulk.spool import GameArrays
from arpad.compiled import compiled, inlined
from arpad.fide import k_factor

Records = NDArray[Any]


def _record(*fields: str) -> np.dtype[np.void]:
    return np.dtype([(field, np.int32) for field in fields])


MONTH = _record("rating", "score_minus_expected", "games")
"""What every game touches. A rating of 0 is none, and scores are in hundredths of a point."""
CAREER = _record(
    "rating_type", "k", "ruled_k", "total", "peak", "born", "widest", "opponents", "met"
)
"""`ruled_k` is what the rule gave on the last list, even if K was supplied."""
RULES = _record(
    *("limit", "limit_ends", "one_benefit", "mismatch_gap", "mismatch_above", "k_times_games"),
    *("halves_up", "floor", "next_floor", "lasting_k", "next_top", "new_ks"),
)
"""The rules of one rating type, for a month and for the list that closes it."""

WIDEST_GAP = 800
"""`table[WIDEST_GAP + gap]` is the expected score."""

_carried_k = inlined(k_factor.carried)


@compiled
def _one_side(me: Any, career: Any, rule: Any, table: Players, theirs: int, score: int) -> int:
    """A game with a wide gap or an unrated player. Returns the expected score."""
    gap, expected = me.rating - theirs, 50
    if not me.rating:
        career.met = 1
        career.opponents += theirs
    elif theirs:
        barred = abs(gap) >= rule.mismatch_gap and max(me.rating, theirs) > rule.mismatch_above
        if me.rating < rule.limit_ends and gap > 0 and rule.one_benefit:
            career.widest = max(gap, career.widest)
        elif me.rating < rule.limit_ends:
            gap = max(-rule.limit, min(rule.limit, gap))
        expected = table[WIDEST_GAP + max(-WIDEST_GAP, min(WIDEST_GAP, gap))]
        if barred:
            return int(expected)
    if theirs:
        me.score_minus_expected += score - expected if me.rating else score
        me.games += 1
    return int(expected)


@compiled
def play(
    games: GameArrays,
    month: Records,
    careers: Records,
    rules: Records,
    table: Players,
    expected: Floats,
) -> None:
    """Most games are of two rated players within every limit, and take the short way."""
    plain = min([min(rule.limit, rule.mismatch_gap - 1) for rule in rules])
    plain = plain if all_add_up(games.halves) else -1
    rare, rares = np.empty(len(games.white), np.uint32), 0
    for n in range(len(games.white)):
        white, black = month[np.uint32(games.white[n])], month[np.uint32(games.black[n])]
        gap = white.rating - black.rating
        if abs(gap) <= plain and min(white.rating, black.rating):
            hundredths = table[np.uint32(WIDEST_GAP + gap)]
            score_minus_expected = 50 * games.halves[n] - hundredths
            white.score_minus_expected += score_minus_expected
            black.score_minus_expected -= score_minus_expected
            white.games += 1
            black.games += 1
            if len(expected):
                expected[n] = hundredths / 100
        else:
            rare[rares], rares = n, rares + 1
    for at in rare[:rares]:
        one, other, (mine, theirs) = games.white[at], games.black[at], scores(games.halves[at])
        score, their_score = int(100 * mine), int(100 * theirs)
        rule = rules[careers[one].rating_type]
        _one_side(month[other], careers[other], rule, table, month[one].rating, their_score)
        hundredths = _one_side(month[one], careers[one], rule, table, month[other].rating, score)
        if len(expected):
            expected[at] = hundredths / 100


@inlined
def _add_change(me: Any, career: Any, rule: Any, holds: bool) -> None:
    score_minus_expected, k = me.score_minus_expected, career.k
    if k * me.games > rule.k_times_games:
        k = rule.k_times_games // me.games
    change = k * score_minus_expected
    # Away from zero, a negative half is one hundredth short of rounding up.
    hundredths = 100 * me.rating + change + 50 - ((change < 0) & (not rule.halves_up))
    rating = int(np.int64(np.uint32(max(0, hundredths)) // np.uint32(100)))  # Unsigned is faster.
    if rating < rule.floor:
        rating = rule.floor if holds else 0
    career.total += me.games
    me.rating, me.score_minus_expected, me.games, career.widest = rating, 0, 0, 0


@inlined
def _relist(me: Any, career: Any, rule: Any, ks: Players, lines: tuple[int, int, int, int]) -> None:
    if me.rating < rule.next_floor:
        me.rating = career.k = career.ruled_k = career.total = career.peak = 0
        return
    peak = career.peak = max(me.rating, career.peak)
    reached = 3 * career.rating_type + (peak >= lines[0]) + (peak >= lines[1])
    ruled = ks[np.uint32(4 * reached + 2 * (career.born >= lines[2]) + (career.total < lines[3]))]
    career.k = _carried_k(
        career.k, career.ruled_k, ruled, rule.lasting_k, rule.next_top, rule.new_ks != 0, ruled
    )
    career.ruled_k = ruled


@compiled
def close(
    month: Records,
    careers: Records,
    rules: Records,
    table: Players,
    holds: bool,
    raised: Players,
    ks: Players,
    lines: tuple[int, int, int, int],
    due: NDArray[np.bool_],
) -> None:
    """Make the new list for those who played, or are `due`.

    `raised` maps each rating to its compressed one, if it is not empty. `ks` is by rating type, the
    lines that the peak has reached, junior and newcomer. `lines` are those two ratings, the
    earliest birth year of a junior, and a newcomer's games.
    """
    for player in range(len(month)):
        me, career = month[player], careers[player]
        if me.rating and (me.games or due[player]):
            rule = rules[np.uint32(career.rating_type)]
            if career.widest > rule.limit:  # The favourite's one benefit.
                widest = table[WIDEST_GAP + min(WIDEST_GAP, career.widest)]
                me.score_minus_expected += widest - table[WIDEST_GAP + rule.limit]
            _add_change(me, career, rule, holds)
            if len(raised) and me.rating < len(raised):
                me.rating = raised[me.rating]
            _relist(me, career, rule, ks, lines)
