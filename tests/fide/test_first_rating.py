import pytest

from arpad import Event, calculate, calculate_period, explain


def games(opponent, *scores):
    return [(opponent, score) for score in scores]


@pytest.mark.parametrize(
    ("results", "computed", "published"),
    [
        ([(1902, 0.5), (1877, 0.5), (1884, 1), (2012, 0), (1832, 1)], 1922, 1922),
        (games(2400, 1, 1, 1, 0, 0), 2279, 2200),
        (games(1450, 0.5, 0, 0, 0, 0), 1320, None),
        (games(1800, 1, 1, 1, 1, 0, 0), 1895, 1895),
        (games(1500, 1, 1, 1, 0, 0), 1636, 1636),
    ],
)
def test_first_rating(results, computed, published):
    result = calculate("unrated", results, date="2026-03-07")
    assert (result.first_rating.computed, result.new_rating) == (computed, published)
    assert (result.change, result.k) == (None, None)


@pytest.mark.parametrize(
    ("scores", "rating"),
    [((1, 1, 1, 1, 0), 2360), ((1, 1, 0.5, 0, 0), 2300), ((1, 0, 0, 0, 0), 2060)],
)
def test_before_2024_there_are_no_imaginary_draws_and_no_maximum(scores, rating):
    assert calculate(None, games(2300, *scores), date="2024-02-29").new_rating == rating


def test_before_2014_none_is_computed():
    result = calculate(None, games(2000, 1, 1, 1, 0, 0), date="2014-06-30")
    assert result.new_rating is None
    assert "not computed" in explain(result)


def test_what_is_missing_is_said():
    assert "needs 2 more" in explain(calculate(None, games(1800, 1, 0, 1) + games(None, 1, 1)))
    assert "1320 is under 1400" in explain(calculate(None, games(1450, 0.5, 0, 0, 0, 0)))


def pooled(*events):
    return calculate_period([Event(None, results, date=date) for date, results in events])


def test_events_pool():
    first = games(1450, 0.5, 0, 0, 0, 0)
    assert pooled(("2026-01-10", first), ("2026-03-07", games(1600, 1, 1, 1))).new_rating == 1529


def test_every_zero_before_the_first_score_is_dropped():
    zero, good = games(1800, 0, 0), games(1800, 1, 1, 0.5)
    result = pooled(("2026-01-10", zero), ("2026-02-07", zero), ("2026-03-07", good))
    assert (result.games, result.new_rating) == (3, None)
    assert [game.left_out.article for game in result.working[:4]] == ["8.2.1"] * 4


def test_a_zero_after_a_score_counts():
    zero, good = games(1800, 0, 0), games(1800, 1, 1, 0.5)
    result = pooled(("2026-01-10", zero), ("2026-02-07", good), ("2026-03-07", zero))
    assert (result.games, result.new_rating) == (5, 1800)


@pytest.mark.parametrize(("date", "counted"), [("2024-05-01", 5), ("2024-04-30", 2)])
def test_the_pool_spans_26_months(date, counted):
    assert pooled((date, games(1800, 1, 0, 1)), ("2026-06-15", games(1800, 1, 0))).games == counted


def test_an_old_rapid_first_event_needed_a_whole_point():
    half = games(1800, 0.5, 0, 0, 0, 0)
    assert calculate(None, half, type="rapid", date="2021-06-01").new_rating is None
    assert calculate(None, half, date="2021-06-01").new_rating == 1800 - 366
