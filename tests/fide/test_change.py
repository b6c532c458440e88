import decimal
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arpad import Event, InputError, calculate, calculate_period, expect

TODAY = "2026-03-07"


@pytest.mark.parametrize(
    ("rating", "k", "games", "change", "new_rating"),
    [
        (2400, 10, [(2200, 1)], "2.4", 2402),
        (2400, 10, [(2200, 0)], "-7.6", 2392),
        (2200, 20, [(2400, 1)], "15.2", 2215),
        (1800, 40, [(2000, 1), (1800, 0.5), (1650, 0)], "2.4", 1802),
        (1500, 20, [(1400, 1), (1600, 0.5), (1550, 0)], "1.4", 1501),
        (2200, 20, [(1850, 1)], "2.2", 2202),
        (2649, 10, [(2149, 1)], "0.8", 2650),
        (2650, 10, [(2150, 1)], "0.4", 2650),
        (2150, 20, [(2650, 0)], "-1.6", 2148),
        (2200, 20, [(2700, 0)], "-1.6", 2198),
        (2000, 10, [(1807, 0.5)], "-2.5", 1997),
        (2000, 10, [(2193, 0.5)], "2.5", 2003),
        (1410, 40, [(1500, 0)], "-15.2", None),
        (1410, 20, [(1410, 0)], "-10", 1400),
        (1200, 20, [(1200, 1)], "10", 1210),
    ],
)
def test_change(rating, k, games, change, new_rating):
    result = calculate(rating, games, k=k, date=TODAY)
    assert (result.change, result.new_rating) == (Decimal(change), new_rating)


@pytest.mark.parametrize(
    ("options", "win", "loss"),
    [
        ({}, "1.6", "-18.4"),
        ({"formula": True}, "1.8", "-18.2"),
        ({"formula": True, "cap": False}, "1.1", "-18.9"),
        ({"cap": False}, "0.8", "-19.2"),
    ],
)
def test_textbook_options(options, win, loss):
    changes = [calculate(1500, [(1000, s)], k=20, date=TODAY, **options).change for s in (1, 0)]
    assert [round(change, 1) for change in changes] == [Decimal(win), Decimal(loss)]


def test_no_floor_keeps_a_low_rating():
    assert calculate(1410, [(1500, 0)], k=40, date=TODAY, floor=False).new_rating == 1395


def test_a_period_is_rounded_once():
    # 0.57 + 0.26 and -0.26 make +8.3 and -2.6: 2795, where two roundings give 2794.
    events = [
        Event(2789, [(2839, 1), (2605, 1)], k=10, date="2025-10-12"),
        Event(2789, [(2589, 0.5)], k=10, date="2025-10-20"),
    ]
    result = calculate_period(events)
    assert (result.change, result.new_rating) == (Decimal("5.7"), 2795)


def test_events_keep_their_ratings_and_the_base_stands_apart():
    events = [
        Event(1800, [(1800, 1)], k=20, date="2026-03-07"),
        Event(1750, [(1750, 1)], k=40, date="2026-02-27"),
    ]
    assert calculate_period(events).new_rating == 1830
    assert calculate_period(events, base=1803).new_rating == 1833


@pytest.mark.parametrize(
    ("kind", "date", "rating", "opponent", "expected"),
    [
        ("standard", "2009-06-30", 2500, 2000, "0.89"),
        ("standard", "2009-07-01", 2500, 2000, "0.92"),
        ("standard", "2025-09-30", 2813, 2400, "0.92"),
        ("standard", "2025-10-01", 2813, 2400, "0.93"),
        ("standard", "2025-10-01", 2400, 2813, "0.08"),
        ("rapid", "2025-10-01", 2813, 2400, "0.92"),
        ("blitz", "2016-06-01", 2500, 2000, "0.92"),
        ("blitz", "2021-06-01", 2500, 2000, "0.96"),
        ("blitz", "2021-06-01", 2500, 1500, "0.99"),
        ("blitz", "2022-01-01", 2500, 2000, "0.92"),
    ],
)
def test_the_gap_limit_of_each_edition(kind, date, rating, opponent, expected):
    assert expect(rating, opponent, type=kind, date=date) == Decimal(expected)


def test_in_2023_only_the_widest_gap_is_limited():
    games = [(1063, 1), (1299, 1), (1413, 1), (1427, 1), (1682, 1), (1872, 0.5), (1851, 0)]
    assert calculate(2000, games, k=20, type="rapid", date="2023-05-01").change == Decimal("-12.2")
    underdog = calculate(1500, [(2000, 0), (2100, 0)], k=20, date="2023-05-01")
    assert underdog.change == Decimal("-3.2")


@pytest.mark.parametrize(("date", "new_rating"), [("2018-07-28", 1998), ("2018-08-01", 1997)])
def test_negative_halves_went_up_until_2018(date, new_rating):
    assert calculate(2000, [(1807, 0.5)], k=10, date=date).new_rating == new_rating


@pytest.mark.parametrize(("date", "new_rating"), [("2014-06-30", 995), ("2014-07-01", None)])
def test_early_years_have_no_floor(date, new_rating):
    assert calculate(1005, [(1005, 0)], k=20, date=date).new_rating == new_rating


@pytest.mark.parametrize(("kind", "date"), [("standard", "2002-12-31"), ("rapid", "2011-12-31")])
def test_earlier_still_is_refused_unless_rules_are_named(kind, date):
    with pytest.raises(InputError, match="give `rules="):
        calculate(2000, [(2000, 1)], type=kind, date=date)
    assert calculate(2000, [(2000, 1)], type=kind, date=date, rules="2024-03").new_rating == 2010


@pytest.mark.parametrize(
    ("date", "rating", "opponent", "games"),
    [
        ("2024-12-01", 2601, 2001, 0),
        ("2024-12-01", 2001, 2601, 0),
        ("2024-12-01", 2601, 2002, 1),
        ("2024-12-01", 2600, 1900, 1),
        ("2024-11-30", 2601, 2001, 1),
    ],
)
def test_blitz_mismatches_are_not_rated(date, rating, opponent, games):
    assert calculate(rating, [(opponent, 1)], type="blitz", date=date).games == games


@pytest.mark.parametrize(
    ("opponents", "score", "tpr"),
    [
        ([1750, 1900, 2200, 1450, 2100], [1, 1, 1, 1, 0], 2120),
        ([1700, 1950, 1850, 2050, 2150], [1, 1, 1, 0.5, 0], 2089),
        ([1550, 2100, 1750, 1850], [1, 1, 0, 0], 1813),
        ([2000] * 4, [1, 0.5, 0, 0], 1913),
        ([2050], [0], 1250),
        ([2000], [1], 2800),
    ],
)
def test_performance(opponents, score, tpr):
    assert calculate(1800, zip(opponents, score, strict=True)).performance == tpr


def test_a_callers_decimal_context_changes_nothing():
    with decimal.localcontext(prec=2):
        assert calculate(1800, [(2000, 1)], k=40).change == Decimal("30.4")


ratings = st.integers(1400, 2649)
scores = st.sampled_from([0, 0.5, 1])
results = st.lists(st.tuples(ratings, scores), min_size=1, max_size=80)


@given(ratings, ratings, scores)
def test_with_equal_k_one_gains_what_the_other_loses(one, other, score):
    gain = calculate(one, [(other, score)], k=20, date=TODAY).change
    assert gain == -calculate(other, [(one, 1 - score)], k=20, date=TODAY).change


@given(ratings, results, st.randoms(use_true_random=False))
def test_order_and_division_into_events_do_not_matter(rating, games, random):
    whole = calculate(rating, games, k=40, date=TODAY)
    games = random.sample(games, len(games))
    cut = random.randint(0, len(games))
    parts = calculate_period(
        [Event(rating, g, k=40, date=TODAY) for g in (games[:cut], games[cut:])]
    )
    assert (parts.change, parts.new_rating, parts.k) == (whole.change, whole.new_rating, whole.k)


@given(ratings, results)
def test_rounding_agrees_with_decimal_arithmetic(rating, games):
    result = calculate(rating, games, k=10, date=TODAY)
    total = sum(result.k * (game.score - game.expected) for game in result.working)
    assert result.rounded_change == total.quantize(1, decimal.ROUND_HALF_UP)


@pytest.mark.parametrize(
    "later", [Event(None, [(1500, 1)], date="2026-03-01"), Event(1500, [], date="2027-03-01")]
)
def test_separate_periods_are_not_added_together(later):
    with pytest.raises(InputError, match="not one rating period"):
        calculate_period([Event(1410, [(1500, 0)], k=40, date="2026-01-01"), later])
