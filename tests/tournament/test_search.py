"""The search for games to ignore, against trying every choice under a plain reading of B.01."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from arpad.fide.tables import rating_difference
from tests.tournament.helpers import field, norm, round_robin, swiss


def rounded(fraction):
    return math.floor(fraction + Fraction(1, 2))


def has_the_mix(games):
    n, titles = len(games), [opponent.title for opponent, _ in games]
    met = Counter(opponent.federation for opponent, _ in games if opponent.federation != "FID")
    return (
        2 * sum(title in ("GM", "IM", "FM") for title in titles) >= n
        and 3 * sum(title in ("GM", "IM") for title in titles) >= n
        and len(set(met) - {"NOR"}) >= 2
        and 5 * met["NOR"] <= 3 * n
        and 3 * max(met.values()) <= 2 * n
    )


def performance_if_norm(games):
    ratings = sorted(opponent.rating for opponent, _ in games)
    average = rounded(Fraction(sum(ratings[1:]) + max(2050, ratings[0]), len(games)))
    percent = Fraction(int(200 * sum(score for _, score in games)), 2 * len(games))
    performance = average + rating_difference(rounded(percent))
    strong = average >= 2230 and percent >= 35 and performance >= 2450
    return performance if strong and has_the_mix(games) else None


def brute_force(games, fixed):
    if fixed and not has_the_mix(games):
        return None
    found = []
    for stop in [len(games)] if fixed else range(9, len(games) + 1):
        wins = [n for n in range(stop) if games[n][1] == 1]
        for size in range(stop - 8):
            for dropped in combinations(wins, size):
                kept = [games[n] for n in range(stop) if n not in dropped]
                if performance := performance_if_norm(kept):
                    found.append((len(kept), performance))
    return max(found, default=None)


@pytest.mark.parametrize("fixed", [False, True])
def test_the_search_equals_brute_force(fixed):
    chance, outcomes = random.Random(1), Counter()
    for _ in range(250):
        n = chance.randint(9, 14)
        opponents = field(
            chance.choices([1600, 2000, 2200, 2270, 2330, 2390, 2460], [1, 1, 2, 2, 2, 2, 2], k=n),
            titles=chance.choices(["GM", "IM", "FM", "CM", None], [2, 2, 2, 1, 3], k=n),
            federations=chance.choices(
                ["NOR", "SWE", "DEN", "FIN", "FID"],
                chance.choice([[9, 3, 1, 1, 1], [1, 12, 2, 1, 1], None]),
                k=n,
            ),
        )
        results = chance.choices([0, 0.5, 1], [1, 2, 6], k=n)
        found = norm((round_robin if fixed else swiss)(opponents, results))
        expected = brute_force(list(zip(opponents, results, strict=True)), fixed)
        assert ((len(found.games), found.performance) if found.achieved else None) == expected
        outcomes[found.achieved, bool(found.ignored)] += 1
    assert min(outcomes[True, True], outcomes[True, False], outcomes[False, False]) >= 10
