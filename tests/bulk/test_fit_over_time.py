import datetime as dt
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

import arpad
from arpad import InputError
from arpad.bulk.fitting import errors, scatter
from tests.bulk import simulated
from tests.bulk.helpers import notes


def careers(seed, players=8, games=900, months=60):
    """P0 falls by 400 points, and P1 rises by as much."""
    chance = np.random.default_rng(seed)
    white, black = simulated.pairings(chance, players, games)
    month, slope = chance.integers(months, size=games), np.append([-1, 1], np.zeros(players - 2))
    lead = (slope[white] - slope[black]) * 400 * (month / months - 0.5)
    lead += 150 * ((white < 2).astype(int) - (black < 2))
    dates = [dt.date(2000 + m // 12, m % 12 + 1, 1 + n % 28) for n, m in enumerate(month.tolist())]
    return simulated.played(chance, white, black, lead + 30, 0.3, date=dates)


def dated(*rows):
    return pl.DataFrame(rows, ["white", "black", "result", "date"], orient="row")


@pytest.mark.parametrize(("exact", "within"), [(True, 0.002), (False, 0.2)])
def test_it_equals_a_dense_fit(monkeypatch, exact, within):
    monkeypatch.setattr(scatter, "_IMAGINED_GAMES", 1e9)  # The dense fit has one draw rate.
    if not exact:
        monkeypatch.setattr(errors, "EXACT_UP_TO", 0)
    games = careers(1, games=500)
    sides = [[(name, day.replace(day=1)) for name in names] for *names, _, day in games.rows()]
    unknowns = sorted({side for game in sides for side in game})
    size, first = len(unknowns), [0]
    prior = np.zeros((size + 1, size + 1))
    for n, (one, other) in enumerate(pairwise(unknowns)):
        if one[0] == other[0]:
            variance = 70**2 * (other[1] - one[1]).days / 365.25
            prior[n : n + 2, n : n + 2] += np.array([[1, -1], [-1, 1]]) / variance
        else:
            first.append(n + 1)
    prior[first, first] += 250.0**-2
    prior[-1, -1] = 100**-2
    ratings, covariance = simulated.dense(
        games, [map(unknowns.index, each) for each in sides], prior
    )
    centring = np.eye(size + 1)[:size]
    centring[:, first] -= 1 / len(first)
    margins = 1.96 * np.sqrt((centring @ covariance @ centring.T).diagonal())

    history = arpad.fit_over_time(games, drift=70, deviation=250).history.sort("name", "time")
    assert history.select("name", "time").rows() == unknowns
    assert history["rating"].to_numpy() == pytest.approx(1500 + ratings[:size], abs=0.02)
    shares = (history["high"] - history["rating"]).to_numpy() / margins
    assert shares == pytest.approx(1, abs=within)
    assert shares.mean() == pytest.approx(1, abs=within / 4)


def test_the_lead_changes_hands():
    found = arpad.fit_over_time(careers(2, games=3000))
    leaders, peaks = (
        dict(found.leaders["year", "name"].rows()),
        dict(found.peaks["name", "time"].rows()),
    )
    assert (list(leaders), leaders[2000], leaders[2004]) == ([*range(2000, 2005)], "P0", "P1")
    assert (peaks["P0"].year, peaks["P1"].year) == (2000, 2004)
    assert (found.at("2000-06")["name"][0], found.players["name"][0]) == ("P0", "P1")
    assert all(found.at(year)["name"][0] == name for year, name in leaders.items())
    assert found.followed["name"].unique(maintain_order=True).to_list()[:2] == ["P0", "P1"]


def test_the_order_of_the_games_does_not_matter():
    games = careers(3, players=60, games=3000)
    first, second = (arpad.fit_over_time(each).history for each in (games, games.reverse()))
    assert len(first) > errors.EXACT_UP_TO
    assert first.equals(second)


def test_a_ranking_between_games_and_long_after_them():
    games = dated(
        ("A", "B", "1-0", "2000-01-15"),
        ("B", "A", "1-0", "2002-01-15"),
        ("C", "A", "1-0", "2010-01-15"),
    )
    found = arpad.fit_over_time(games, at="2001-01-01")
    before, after = found.history.filter(name="B")["rating"]
    assert found.players.filter(name="B")["rating"][0] == pytest.approx(
        (before + after) / 2, abs=0.05
    )
    assert set(found.players["name"]) == {"A", "B"}
    last, then = found.history.filter(name="B")[-1], found.at("2011-01-01").filter(name="B")
    variances = [((each["high"] - each["rating"])[0] / 1.96) ** 2 for each in (last, then)]
    assert (then["rank"][0], then["rating"][0]) == (None, after)
    assert variances[1] - variances[0] == pytest.approx(9 * 50**2, rel=0.01)
    assert found.leaders["year"].to_list() == [2000, 2001, 2002, 2003, 2010]
    assert "Nobody is ranked on 2007-12-31" in arpad.explain(arpad.fit_over_time(games, at=2007))
    with pytest.raises(InputError, match="no game is as early as 1999-12-31"):
        found.at(1999)


def test_a_player_with_few_games_has_no_rank():
    games = pl.concat([careers(4), dated(*[("Lucky", "P1", "1-0", dt.date(2004, 12, 1))] * 9)])
    usual, everyone = arpad.fit_over_time(games), arpad.fit_over_time(games, min_games=0)
    assert (usual.players["name"][0], everyone.players["name"][0]) == ("P1", "Lucky")
    assert usual.players[-1].select("name", "rank").row(0) == ("Lucky", None)
    assert "Lucky" not in [usual.peaks["name"][0], *usual.leaders["name"]]


def test_partial_and_missing_dates():
    dates = ["1964.??.??", "1966.03.??", "1970", "????.??.??", "1972.01.20"]
    found = arpad.fit_over_time(dated(*(("A", "B", "1-0", date) for date in dates)))
    times = found.history.filter(name="A")["time"].dt.to_string("%Y-%m")
    assert times.to_list() == ["1964-07", "1966-03", "1970-07", "1972-01"]
    assert (found.games, found.left_out) == (4, {"no date": 1})
    assert "1 July" in notes(found)
    with pytest.raises(InputError, match="have no dates"):
        arpad.fit_over_time(dated(("A", "B", "1-0", "")))


def test_the_level_comes_from_the_file_or_an_anchor():
    games = careers(5).with_columns(white_rating=2400, black_rating=2200)
    history = arpad.fit_over_time(games, file_ratings=True).history
    in_period = pl.col("games").diff().fill_null(pl.col("games")).over("name")
    assert history.select((pl.col("rating") * in_period).sum()).item() / 1800 == pytest.approx(2300)
    anchored = arpad.fit_over_time(games, anchors="P3=2000").history.filter(name="P3")
    assert anchored["rating"].mean() == pytest.approx(2000, abs=0.01)


def test_each_pool_has_its_own_curves():
    parts = {"a": careers(1), "b": careers(2, players=5)}
    games = pl.concat(part.with_columns(pool=pl.lit(pool)) for pool, part in parts.items())
    found = arpad.fit_over_time(games, by_pool=True, follow="P1")
    alone = arpad.fit_over_time(parts["b"], follow="P1")
    assert found.followed.filter(pool="b").drop("pool").equals(alone.followed.drop("pool"))
    assert found.leaders["pool"].to_list() == ["a"] * 5 + ["b"] * 5


def test_a_short_span_goes_by_the_day():
    found = arpad.fit_over_time(
        dated(("A", "B", "1-0", "2026-03-04"), ("A", "B", "0-1", "2026-03-08"))
    )
    assert (found.period, found.history["time"].n_unique()) == ("day", 2)
    weekly = arpad.fit_over_time(dated(("A", "B", "1-0", "2026-03-08")), period="week")
    assert weekly.history["time"][0] == dt.date(2026, 3, 2)


def test_the_command_writes_the_curves_and_the_chart(run_json, write, tmp_path):
    path, history, chart = (
        write("a.csv", careers(6).write_csv()),
        tmp_path / "h.parquet",
        tmp_path / "c.svg",
    )
    found = run_json(
        "fit",
        path,
        "--over-time",
        "--at",
        2001,
        "--history",
        history,
        "--plot",
        chart,
        "--player",
        "P5",
    )
    assert (found["date"], found["leaders"][0]["year"], len(found["peaks"])) == (
        "2001-12-31",
        2000,
        8,
    )
    assert pl.read_parquet(history)["name"].n_unique() == 8
    assert ("<!-- P5 -->" in chart.read_text(), "<!-- P0 -->" in chart.read_text()) == (True, False)


def test_pandas_comes_back(tmp_path):
    games = careers(7)
    found = arpad.fit_over_time(games.to_pandas())
    assert found.at(2000)["name"].iloc[0] == "P0"
    assert arpad.explain(found) == arpad.explain(arpad.fit_over_time(games))
    arpad.plot(found, tmp_path / "a.png")


def test_history_has_its_known_leaders(shared):
    found = arpad.fit_over_time(shared / "games/history.parquet")
    leaders = dict(found.leaders["year", "name"].rows())
    assert [leaders[year] for year in (1860, 1895, 1925, 1972, 1990, 2014)] == [
        *("morphy_p", "lasker_e", "capablanca_j", "fischer_r", "kasparov_g", "carlsen_m")
    ]
    assert "different eras" in notes(found)


def test_the_masters_take_fides_scale(shared):
    found = arpad.fit_over_time(shared / "games/masters.parquet", file_ratings=True, at=2014)
    # FIDE's list of January 2015 has Carlsen first, at 2862.
    assert found.players.select("name", "rating").row(0) == (
        "carlsen_m",
        pytest.approx(2862, abs=50),
    )
