import pytest

from arpad import Month, Player, RatingType, calculate
from arpad.fide import editions, k_factor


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


def at(year, rating, born=1980, games=100):
    edition = editions.in_force(RatingType.STANDARD, Month(year, 1).first_day)
    return k_factor.PlayerAt(Player("", rating, born=born, games=games), year, edition)


@pytest.mark.parametrize(
    ("k", "then", "now", "carried"),
    [
        (40, at(2025, 1800), at(2026, 1900), 40),
        (20, at(2025, 2390), at(2026, 2400), None),
        (40, at(2025, 1800, games=29), at(2025, 1800, games=30), None),
        (40, at(2025, 1800, born=2007), at(2026, 1800, born=2007), None),
        (40, at(2025, 1800, born=2008), at(2026, 1800, born=2008), 40),
        (30, at(2014, 1800), at(2015, 1800), None),
        (10, at(2025, 2405), at(2026, 2350), 10),
        (10, at(2014, 2350), at(2015, 2350), 10),
    ],
)
def test_an_earlier_lists_k_holds_until_the_facts_or_the_rules_change(k, then, now, carried):
    assert k_factor.from_other_list(k, then, now, earlier=True) == carried


def test_a_later_list_does_not_prove_a_peak():
    assert k_factor.from_other_list(10, at(2026, 2405), at(2025, 2350), earlier=False) is None


def test_a_junior_keeps_their_k_to_the_end_of_the_year_of_their_18th_birthday():
    assert [k_factor.no_longer_juniors(Month(2026, month)) for month in (1, 2)] == [2007, None]
