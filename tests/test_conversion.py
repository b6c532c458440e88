import pytest
from hypothesis import given
from hypothesis import strategies as st

import arpad


@pytest.mark.parametrize(
    ("rating", "start", "end", "expected"),
    [
        (1500, "Chess.com blitz", "lichess_blitz", (1780, 1560, 2000)),
        (2025, "lichess-blitz", "FIDE", (1860, 1640, 2080)),
        (1450, "fide", "chesscom-blitz", (1000, 780, 1220)),
        (1615, "lichess-rapid", "fide", (1450, 1400, 1670)),
        (3000, "chesscom-blitz", "chesscom-rapid", (2625, 2405, 2845)),
    ],
)
def test_the_surveys_levels_and_those_between(rating, start, end, expected):
    found = arpad.convert(rating, start, end)
    assert (found.estimate, found.low, found.high) == expected


@given(st.integers(1420, 2850))
def test_there_and_back(rating):
    there = arpad.convert(rating, "lichess-blitz", "fide").estimate
    assert abs(arpad.convert(there, "fide", "lichess-blitz").estimate - rating) <= 10


@pytest.mark.parametrize(
    ("rating", "start", "end", "message"),
    [
        (1300, "fide", "lichess-blitz", "FIDE 1300 is below FIDE's floor"),
        (1420, "fide", "lichess-blitz", "below the survey's lowest level"),
        (2900, "lichess-blitz", "fide", "covers 1420 to 2850"),
        (1500, "lichess-bullet", "fide", "no survey"),
        (1500, "fide", "fide", "the same"),
        ("strong", "fide", "lichess-blitz", "impossible"),
    ],
)
def test_it_declines_outside_its_data(run, rating, start, end, message):
    result = run("convert", rating, "--from", start, "--to", end)
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize("rating", [100, 1200, 1419])
def test_under_the_survey_the_answer_is_fides_floor(run, run_json, rating):
    arguments = "convert", rating, "--from", "lichess-blitz", "--to", "fide"
    assert "is probably below FIDE's floor of 1400" in run(*arguments).stdout
    assert (run_json(*arguments)["estimate"], run_json(*arguments)["below_floor"]) == (None, True)
