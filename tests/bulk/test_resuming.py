"""A run that goes on from another's output equals one long run."""

import datetime as dt
from pathlib import Path

import polars as pl
import pytest

import arpad
from tests.bulk.helpers import by_name, frame, games, notes

SETUPS = [
    *(("elo", period) for period in ("game", "week")),
    *((name, period) for name in ("glicko", "glicko2") for period in ("game", "day", "month")),
    ("lichess", "game"),
    ("fide", "month"),
]
FROZEN = Path(__file__).with_name("frozen")


def whole(players):
    return players.sort("name").rows()


@pytest.mark.parametrize(("system", "period"), SETUPS)
@pytest.mark.parametrize("cuts", [(1, 2), (77, 150), (200, 299)])
def test_wherever_the_run_is_cut(system, period, cuts):
    rows, players = games(cuts[0]), None
    for first, stop in zip((0, *cuts), (*cuts, None), strict=True):
        part = frame(rows[first:stop])
        players = arpad.replay(part, system=system, period=period, rating_list=players).players
    assert whole(players) == whole(arpad.replay(frame(rows), system=system, period=period).players)


@pytest.mark.parametrize("cut", [3, 20, 60, 140])
def test_unrated_players_keep_their_pooled_games(cut):
    listed = pl.DataFrame({"name": ["P0", "P1", "P2"], "rating": [1450, 1800, 2390]})
    rows, options = games(cut), {"system": "fide", "start": "unrated"}
    first = arpad.replay(frame(rows[:cut]), rating_list=listed, **options)
    second = arpad.replay(frame(rows[cut:]), rating_list=first.players, **options)
    at_once = arpad.replay(frame(rows), rating_list=listed, **options)
    assert whole(second.players) == whole(at_once.players)


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx", "parquet"])
@pytest.mark.parametrize("system", ["fide", "glicko2"])
def test_from_every_kind_of_output(run, run_json, tmp_path, system, suffix):
    rows = [
        (white.replace("P1", "=P1"), black.replace("P1", "=P1"), *rest)
        for white, black, *rest in games(1)
    ]
    paths = [tmp_path / f"{name}.csv" for name in "ab"]
    frame(rows[:100]).write_csv(paths[0])
    frame(rows[100:]).write_csv(paths[1])
    run("replay", paths[0], "--system", system, "--output", saved := tmp_path / f"out.{suffix}")
    resumed = run_json("replay", paths[1], "--system", system, "--list", saved)
    assert resumed["players"] == run_json("replay", *paths, "--system", system)["players"]


@pytest.mark.parametrize("system", ["elo", "fide", "glicko", "glicko2", "lichess"])
def test_output_of_format_1_still_resumes(system):
    """The files hold the first 100 of these games."""
    rows, saved = games(1, players=4), FROZEN / f"{system}.csv"
    resumed = arpad.replay(frame(rows[100:]), system=system, rating_list=saved)
    assert by_name(resumed) == pytest.approx(by_name(arpad.replay(frame(rows), system=system)))
    assert "Edited" not in notes(resumed)


def test_an_edited_rating_is_taken_as_shown():
    rows = games(2)
    edited = arpad.replay(frame(rows)).players.with_columns(rating=2000)
    found = arpad.replay(frame([("P0", "P1", 1, rows[-1][3])]), rating_list=edited)
    assert by_name(found)["P0"] == 2010
    assert "rows for 12 players were edited" in notes(found)


def test_games_from_before_the_stop_are_refused():
    earlier = arpad.replay(frame([("A", "B", 1, dt.date(2025, 5, 1))])).players
    with pytest.raises(arpad.InputError, match="runs to 2025-05-01, and the games start before"):
        arpad.replay(frame(games(0)), rating_list=earlier)


@pytest.mark.parametrize(
    "resume", ["2 elo/game/0,20,1500 0 0 1510.0 1510.0 0.0", "1 elo/game/0,20,1500 0 0 1510 nan 0"]
)
def test_a_newer_or_altered_column_is_refused(resume):
    listed = pl.DataFrame({"name": ["P0"], "rating": [1510], "resume": [resume]})
    with pytest.raises(arpad.InputError, match="altered, or comes from a newer Arpad"):
        arpad.replay(frame(games(0)), rating_list=listed)


@pytest.mark.parametrize(
    "options",
    [
        {"k": 40, "period": "week", "one_pool": True},
        {"system": "glicko2", "tau": 1, "advantage": 30},
    ],
)
def test_the_earlier_runs_settings_carry_over(options):
    rows, system = games(3), options.get("system", "elo")
    first = arpad.replay(frame(rows[:100]), **options).players
    second = arpad.replay(frame(rows[100:]), system=system, rating_list=first)
    assert whole(second.players) == whole(arpad.replay(frame(rows), **options).players)
    other = arpad.replay(frame(rows[100:]), system=system, rating_list=first, advantage=5)
    assert other.system.parameters["advantage"] == 5


def test_a_list_with_a_column_for_each_type():
    listed = pl.DataFrame({"name": ["A"], "rating": [1800], "blitz": [1500]})
    game = frame([("A", "B", 1, dt.date(2026, 3, 7))]).with_columns(type=pl.lit("blitz"))
    found = arpad.replay(game, rating_list=listed).players.filter(name="A")
    assert dict(found["pool", "rating"].rows()) == {"blitz": 1510, "standard": 1800}
    assert by_name(arpad.replay(game, rating_list=listed, one_pool=True))["A"] > 1800


def test_rows_whose_names_are_now_one_go_on_as_two():
    """The file is from a run that told Müller from Muller, and had a player called Average."""
    pairs = [("MULLER", "Li Wen"), ("Müller", "Average"), ("Wen Li", "Jan De Vries")]
    later = pl.DataFrame(pairs, ["white", "black"], orient="row").with_columns(result=1)
    assert by_name(arpad.replay(later, rating_list=FROZEN / "spellings.csv")) == {
        "Muller": 1510,
        "Li Wen": 1490,
        "Müller": 1500,
        "Average": 1480,
        "Li, Wen": 1520,
        "De Vries, Jan": 1500,
        "DeVries, Jan": 1490,
        "Fish 16": 1510,
    }
