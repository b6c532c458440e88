import pytest

from arpad import calculate


@pytest.mark.parametrize(
    ("rating", "born", "games", "peak", "k"),
    [
        (2250, 2010, 200, 2400, 10),
        (2250, 2010, 200, 2300, 20),
        (2250, 2010, 200, 2299, 40),
        (2400, 1990, 10, 2400, 10),
        (2350, 1990, 29, 2350, 40),
        (2350, 1990, 30, 2350, 20),
        (1800, 2008, 200, 1800, 40),
        (1800, 2007, 200, 1800, 20),
    ],
)
def test_order_of_precedence(rating, born, games, peak, k):
    result = calculate(
        rating, [(2000, 1)], born=born, games_played=games, peak=peak, date="2026-12-31"
    )
    assert (result.k, result.k_assumed) == (k, False)


def test_missing_facts_are_marked_as_assumed():
    result = calculate(1800, [(1800, 1)])
    assert (result.k, result.k_assumed) == (20, True)


@pytest.mark.parametrize(
    ("kind", "date", "newcomer", "junior", "established", "top"),
    [
        ("standard", "2011-06-30", 25, 15, 15, 10),
        ("standard", "2014-06-30", 30, 15, 15, 10),
        ("standard", "2014-07-01", 40, 40, 20, 10),
        ("rapid", "2022-09-30", 20, 20, 20, 20),
        ("rapid", "2022-10-01", 40, 40, 20, 10),
    ],
)
def test_k_of_each_edition(kind, date, newcomer, junior, established, top):
    players = [{"games_played": 5}, {"born": 2005}, {}, {"peak": 2400}]
    ks = [calculate(1800, [(1800, 1)], type=kind, date=date, **facts).k for facts in players]
    assert ks == [newcomer, junior, established, top]


@pytest.mark.parametrize(
    ("k", "games", "date", "applied"),
    [
        (40, 17, "2026-03-07", 40),
        (40, 18, "2026-03-07", 38),
        (40, 20, "2026-03-07", 35),
        (20, 39, "2026-03-07", 17),
        (20, 40, "2026-03-07", 17),
        (10, 71, "2026-03-07", 9),
        (20, 40, "2017-06-30", 20),
    ],
)
def test_the_700_rule(k, games, date, applied):
    result = calculate(1800, [(1800, 1)] * games, k=k, date=date)
    assert (result.k, 2 * result.change) == (applied, applied * games)


def test_games_that_do_not_count_do_not_lower_k():
    assert calculate(1800, [(1800, 1)] * 17 + [(None, 1)] * 5, k=40).k == 40
