import datetime as dt
import math

import numpy as np
import polars as pl
import pytest

import arpad
from tests.bulk import reference
from tests.bulk.helpers import frame, games, notes

DAY = dt.date(2026, 3, 7)


def scores(comparison, column="log_loss"):
    rows = comparison.systems.select("system", "tuned", column).rows()
    return {(system, tuned): figure for system, tuned, figure in rows}


def with_an_edge(seed, number=4000):
    """Equal players, of whom White scores as if 100 points stronger."""
    wins = np.random.default_rng(seed).random(number) < reference.expected(100)
    return [(*g[:2], int(win), g[3]) for g, win in zip(games(seed, number), wins, strict=True)]


@pytest.mark.parametrize("period", ["game", "month"])
def test_the_scores_equal_a_plain_calculation(period):
    rows, earlier, losses, errors = games(3, 80), [], [], []
    for part in reference.periods(rows, period):
        ratings = reference.elo(earlier, period, 20, 0) if earlier else {}
        for white, black, score, _ in part:
            p = reference.expected(ratings.get(white, 1500) - ratings.get(black, 1500))
            losses.append(-score * math.log(p) - (1 - score) * math.log(1 - p))
            errors.append((p - score) ** 2)
        earlier += part
    found = arpad.compare(frame(rows), systems="elo", period=period)
    (row,) = found.systems.to_dicts()
    margin = 2.023 * np.reshape(losses, (40, 2)).mean(1).std(ddof=1) / 40**0.5
    assert (row["log_loss"], row["brier"]) == pytest.approx((np.mean(losses), np.mean(errors)))
    assert row["log_loss_high"] == pytest.approx(np.mean(losses) + margin)
    assert found.calibration["games"].sum() == 80


def test_glickos_prediction_is_the_papers():
    listed = pl.DataFrame({"name": ["A", "B"], "rating": [1400, 1500], "deviation": [80, 150]})
    found = arpad.compare(frame([("A", "B", 1, DAY)]), systems="glicko", rating_list=listed)
    assert found.calibration["expected"].to_list() == pytest.approx([0.376], abs=0.0005)


def test_no_system_sees_the_result_that_it_predicts():
    *rows, last = games(1, 100)
    won, lost = (
        arpad.compare(frame([*rows, (*last[:2], score, last[3])]), split=0.99) for score in (1, 0)
    )
    expected = [dict(each.calibration["system", "expected"].rows()) for each in (won, lost)]
    assert (won.scored, len(expected[0])) == (1, 7)
    assert expected[0] == expected[1]


def test_tuning_finds_whites_edge_from_the_earlier_games_alone():
    rows = with_an_edge(2)
    flipped = rows[:2800] + [(w, b, 1 - score, day) for w, b, score, day in rows[2800:]]
    found, other = (arpad.compare(frame(r), systems="elo", tune=True) for r in (rows, flipped))
    assert found.scored == 1200
    assert scores(found, "advantage")["elo", True] == pytest.approx(100, abs=20)
    assert scores(found)["elo", True] < scores(found)["elo", False]
    assert scores(other, "advantage") == scores(found, "advantage")
    assert scores(other)["elo", True] > scores(other)["elo", False]


def test_a_given_parameter_is_not_tuned():
    found = arpad.compare(frame(with_an_edge(2, 500)), systems="elo", tune=True, k=31)
    assert set(scores(found, "k").values()) == {31}


def test_the_baselines_come_last_and_show_what_loses_to_guessing():
    rows = [("A", "B", n % 2, DAY + dt.timedelta(n)) for n in range(9)] + [
        ("A", "B", 1, DAY + dt.timedelta(9))
    ]
    rated = frame(rows).with_columns(white_rating=pl.Series([1600] * 9 + [None]), black_rating=1500)
    found, p = arpad.compare(rated), reference.expected(100)
    assert found.systems["system"].to_list()[-2:] == ["guess", "file"]
    assert scores(found)["guess", False] == pytest.approx(math.log(2))
    assert scores(found)["file", False] == pytest.approx(
        -(4 * math.log(p) + 5 * math.log(1 - p) + math.log(0.5)) / 10
    )
    assert scores(found, "behind")["guess", False] == pytest.approx(
        math.log(2) - found.systems["log_loss"][0]
    )
    assert "in 1 game without both ratings" in notes(found)
    assert "better than: elo" in notes(arpad.compare(rated, systems="elo"))


def test_a_file_without_ratings_has_no_such_baseline():
    assert "file" not in arpad.compare(frame(games(1, 20))).systems["system"]
    with pytest.raises(arpad.InputError, match="both players' ratings"):
        arpad.compare(frame(games(1, 20)), systems="file")


def test_whole_history_revises_the_past():
    """A beat B, who then turned out strong. Only a refit gives A the credit."""
    months = [dt.date(2026, month, 1) for month in (1, 2, 3)]
    rows = [("A", "B", 1, months[0])] * 3 + [("C", "D", 1, months[0])] * 3
    rows += [("B", f"Other {n}", 1, months[1]) for n in range(13)] + [("A", "C", 1, months[2])]
    found = arpad.compare(frame(rows), systems=["whr", "glicko"], split=0.95)
    expected = dict(found.calibration["system", "expected"].rows())
    assert (expected["glicko"], expected["whr"] > 0.6) == (0.5, True)


def test_whole_history_starts_from_a_list_as_glicko_does():
    listed = pl.DataFrame({"name": ["A", "B"], "rating": [1400, 1500]})
    found = arpad.compare(
        frame([("A", "B", 1, DAY)]), systems=["whr", "glicko"], rating_list=listed, deviation=90
    )
    one, other = found.calibration["expected"]
    assert one == pytest.approx(other)


def test_whole_history_predicts_the_masters_best(shared):
    """With the parameters that --tune finds on the first 70%."""
    given = {"deviation": 142, "drift": 47.9, "advantage": 42.6, "split": 0.7, "one_pool": True}
    found = arpad.compare(shared / "games/masters.parquet", systems="whr", **given)
    assert found.systems["log_loss"][0] <= 0.6167
