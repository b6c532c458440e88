"""Each system against published figures and a plain reading of its paper."""

import datetime as dt
import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arpad
from arpad.glicko.formulas import new_volatility
from tests.builders import pgn_game
from tests.bulk import reference
from tests.bulk.helpers import by_name, frame, games, notes

DAY = dt.date(2026, 3, 7)
FIGURES = "rating", "deviation", "volatility"
PERIODS = ["day", "week", "month"]


def agree(found, expected):
    return found == {name: pytest.approx(figures, rel=1e-6) for name, figures in expected.items()}


@pytest.mark.parametrize("period", ["game", *PERIODS])
@pytest.mark.parametrize("seed", range(3))
def test_elo(seed, period):
    found = arpad.replay(frame(games(seed)), period=period, k=24, advantage=15 * seed)
    assert agree(by_name(found), reference.elo(games(seed), period, 24, 15 * seed))


@pytest.mark.parametrize("period", PERIODS)
@pytest.mark.parametrize("seed", range(3))
def test_glicko(seed, period):
    found = arpad.replay(frame(games(seed)), system="glicko", period=period, advantage=15 * seed)
    expected = reference.glicko(games(seed), period, 34.6, 15 * seed)
    assert agree(by_name(found, *FIGURES[:2]), expected)


@pytest.mark.parametrize("period", PERIODS)
@pytest.mark.parametrize("seed", range(3))
def test_glicko2(seed, period):
    found = arpad.replay(frame(games(seed)), system="glicko2", period=period, advantage=15 * seed)
    expected = reference.glicko2(games(seed), period, 0.5, 15 * seed)
    assert agree(by_name(found, *FIGURES), expected)


def test_glicko2_with_a_period_to_each_game():
    rows = [(*game[:3], DAY) for game in games(0, players=2)]
    found = arpad.replay(frame(rows), system="glicko2", period="game")
    assert agree(by_name(found, *FIGURES), reference.glicko2(rows, "game", 0.5, 0))


@pytest.mark.parametrize(("pool", "gain"), [("lichess blitz", 1.005), ("lichess rapid", 1.015)])
def test_lichess(pool, gain):
    found = arpad.replay(frame(games(4)).with_columns(pool=pl.lit(pool)), system="lichess")
    assert agree(by_name(found, *FIGURES), reference.lichess(games(4), gain))


def test_the_example_in_glickmans_paper():
    listed = pl.DataFrame(
        {"name": list("ABCD"), "rating": [1500, 1400, 1550, 1700], "rd": [200, 30, 100, 300]}
    )
    played = frame([("A", "B", 1, DAY), ("A", "C", 0, DAY), ("D", "A", 1, DAY)])
    first = arpad.replay(played, system="glicko", rating_list=listed)
    second = arpad.replay(played, system="glicko2", rating_list=listed)
    assert by_name(first, *FIGURES[:2])["A"] == pytest.approx((1464.106463, 151.398902))
    assert by_name(second, *FIGURES)["A"] == pytest.approx((1464.050671, 151.516524, 0.05999598))


@pytest.mark.parametrize(
    ("score", "advantage", "expected"),
    [
        (1, 0, (1662.21, 290.2305)),
        (1, None, (1658.56, 290.2538)),
        (0.5, None, (1496.32, 290.2538)),
        (0, None, (1334.08, 290.2538)),
    ],
)
def test_lichesss_own_vectors(score, advantage, expected):
    start = {"deviation": 350, "volatility": 0.06, "advantage": advantage}
    found = arpad.replay(frame([("A", "B", score, DAY)]), system="lichess", **start)
    assert by_name(found, *FIGURES[:2])["A"] == pytest.approx(expected, abs=0.005)


def test_lichess_marks_a_deviation_of_110_as_provisional():
    rows = [("A", "B", 0.5, DAY)] * 20 + [("C", "D", 0.5, DAY)]
    found = by_name(arpad.replay(frame(rows), system="lichess"), "provisional")
    assert found == {"A": False, "B": False, "C": True, "D": True}


def test_lichess_halves_a_humans_change_against_a_bot():
    game = frame([("A", "B", 1, DAY)])
    plain = by_name(arpad.replay(game, system="lichess"))
    found = by_name(arpad.replay(game.with_columns(black_title=pl.lit("BOT")), system="lichess"))
    assert found == pytest.approx({"A": (1500 + plain["A"]) / 2, "B": plain["B"]})


@pytest.mark.parametrize("period", ["game", "month"])
def test_a_deviation_grows_across_months_without_any_game(period):
    first, later = ("A", "B", 1, dt.date(2020, 1, 1)), ("C", "D", 1, dt.date(2024, 1, 1))
    before, after = (
        by_name(arpad.replay(frame(rows), system="glicko", period=period, c=20), "deviation")["A"]
        for rows in ([first], [first, later])
    )
    assert after == pytest.approx(math.sqrt(before**2 + 48 * 20**2))


@pytest.mark.parametrize(("tau", "expected"), [(1, 1.261037), (0.5, 1.122876)])
def test_the_volatility_search_ends_where_others_hang(tau, expected):
    case = 1.6120769827184547, 1.0902101511891367, 19.070260525665084, 25.99074482989495
    assert new_volatility(*case, tau) == pytest.approx(expected, abs=1e-6)


@given(
    st.floats(0.001, 6),
    st.floats(0.001, 2),
    st.floats(-1e4, 1e4),
    st.floats(0.001, 1e12),
    st.floats(0.05, 3),
)
def test_the_volatility_is_always_a_positive_number(phi, sigma, delta, v, tau):
    assert 0 < new_volatility(phi, sigma, delta, v, tau) < math.inf


def test_a_long_run_of_coin_flips_stays_bounded():
    halves = 2 * np.random.default_rng(1).integers(0, 2, 400_000)
    white = np.zeros_like(halves)
    found = arpad.replay_arrays(white, white + 1, halves, system="glicko2", period="game")
    assert found.volatility.max() <= 0.1
    assert found.deviation == pytest.approx([80, 80], abs=20)


def test_a_list_gives_the_start_and_the_rest_is_noted():
    listed = pl.DataFrame({"name": ["a", "Idle"], "rating": [1900, 2000]})
    found = arpad.replay(frame([("A", "B", 0.5, DAY)]), rating_list=listed, k=11)
    assert by_name(found) == pytest.approx({"Idle": 2000, "a": 1895.5, "B": 1504.5})
    assert "not on the list starts at 1500. That applies to 1 player" in notes(found)


@pytest.mark.parametrize("system", ["elo", "fide", "glicko", "glicko2", "lichess"])
def test_arrays_give_what_a_frame_gives(system):
    white, black, scores, days = zip(*games(5), strict=True)
    numbers = [[int(name[1:]) for name in side] for side in (white, black)]
    seconds = np.array(days, "datetime64[s]").astype(np.int64)
    found = arpad.replay_arrays(*numbers, [int(2 * s) for s in scores], seconds, system=system)
    expected = by_name(arpad.replay(frame(games(5)), system=system))
    assert {f"P{n}": rating for n, rating in enumerate(found.rating)} == expected


@pytest.mark.parametrize(
    "arrays",
    [
        ([0], [0], [1]),
        ([0], [-1], [1]),
        ([0], [1], [3]),
        ([0], [1], [256]),
        ([0], [2**32 + 1], [1]),
        ([0], [1], [math.nan]),
        ([0, 1], [1], [1]),
        ([], [], []),
        ([0, 1], [1, 0], [1, 1], [5, 4]),
    ],
)
def test_unsound_arrays_are_refused(arrays):
    with pytest.raises(arpad.InputError):
        arpad.replay_arrays(*arrays)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"system": "trueskill"}, "is not a system"),
        ({"system": "fide", "period": "day"}, "cannot be rated by"),
        ({"tau": 0.5}, "elo has no tau"),
        ({"k": math.nan}, "nan"),
        ({"system": "glicko2", "volatility": -1}, "-1"),
    ],
)
def test_unsound_options_are_refused(options, message):
    with pytest.raises(arpad.InputError, match=message):
        arpad.replay(frame(games(0)), **options)


@pytest.mark.parametrize("suffix", ["csv", "pgn"])
def test_a_replay_starts_from_the_games_first_ratings(write, suffix):
    rows = [("A", "B", 2400, 2400), ("C", "D", 2000, ""), ("A", "E", 2700, 2420)]
    text = "white,black,result,white_rating,black_rating\n" + "".join(
        f"{w},{b},1/2-1/2,{x},{y}\n" for w, b, x, y in rows
    )
    if suffix == "pgn":
        text = "".join(pgn_game(w, b, "1/2-1/2", WhiteElo=x, BlackElo=y) for w, b, x, y in rows)
    found = arpad.replay(write(f"a.{suffix}", text), file_ratings=True)
    gain = 20 * (0.5 - reference.expected(-305))
    assert by_name(found)["B"] == 2400
    assert (by_name(found)["C"], by_name(found)["D"]) == pytest.approx((2000 + gain, 2305 - gain))
    assert "Anyone who has no rating in the games starts at 2305" in " ".join(found.notes)
    assert "150 points below the games' own ratings" in " ".join(found.notes)


def test_lichess_says_that_bots_start_like_people(write):
    path = write("a.pgn", pgn_game("maia1", "someone", WhiteTitle="BOT"))
    assert "That applies to 1 bot" in " ".join(arpad.replay(path, system="lichess").notes)
