import pytest
from hypothesis import given
from hypothesis import strategies as st

import arpad


def results(opponents, score):
    whole, half = divmod(int(2 * score), 2)
    return list(zip(opponents, [1] * whole + [0.5] * half + [0] * len(opponents), strict=False))


@pytest.mark.parametrize(
    ("opponents", "score", "tpr", "ptp"),
    [
        ([1750, 1900, 2200, 1450, 2100], 4, 2120, 2216),
        ([1700, 1950, 1850, 2050, 2150], 3.5, 2089, 2112),
        ([1550, 2100, 1750, 1850], 2, 1813, 1810),
        ([2050], 0, 1250, 1250),
        ([2000], 1, 2800, 2736),
        ([1800, 2000], 2, 2700, 2736),
        ([2000] * 4, 1.5, 1913, 1909),  # 37.5% rounds up, and 0.38 is expected from -91.
        ([2000] * 4, 2.5, 2095, 2092),
    ],
)
def test_published_vectors_and_edges(opponents, score, tpr, ptp):
    found = arpad.performance(results(opponents, score))
    assert (found.tpr, found.ptp) == (tpr, ptp)


@given(
    st.lists(st.tuples(st.integers(1400, 2800), st.sampled_from([0.5, 1])), min_size=1, max_size=6)
)
def test_ptp_is_the_lowest_rating_that_expects_the_score(games):
    def expected(rating):
        return sum(arpad.expect(rating, opponent, cap=False) for opponent, _ in games)

    ptp = min(arpad.performance(games).ptp, 3500)
    assert expected(ptp - 1) < sum(score for _, score in games)
    assert ptp == 3500 or expected(ptp) >= sum(score for _, score in games)


def test_the_unrated_are_left_out_and_counted(run, run_json):
    found = run_json("performance", "1801:1", "1800:0", "unrated:1")
    assert (found["average_opponent"], found["tpr"], found["left_out"]) == (1801, 1801, 1)
    assert "needs a rated opponent" in run("performance", "unrated:1").stderr
