import math
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest

import arpad
from arpad import InputError
from arpad.bulk.fitting import errors, scatter
from tests.builders import pgn_game
from tests.bulk import simulated
from tests.bulk.helpers import notes
from tests.bulk.simulated import by_number, covered, field


def table(*rows):
    """Each row is White, Black, the result, and how many such games there are."""
    games = [row[:3] for row in rows for _ in range(row[3])]
    return pl.DataFrame(games, ["white", "black", "result"], orient="row")


def both_ways(one, other, wins, losses):
    return [
        *((one, other, "1-0", wins), (other, one, "0-1", wins)),
        *((one, other, "0-1", losses), (other, one, "1-0", losses)),
    ]


def figures(found, column="rating"):
    return dict(found.players.select("name", column).rows())


def margins(found):
    return dict(found.players.select("name", (pl.col("high") - pl.col("low")) / 2).rows())


@pytest.mark.parametrize("scale", [400, 403.5])
def test_a_match_has_the_textbooks_gap_and_error(scale):
    found = arpad.fit(table(*both_ways("A", "B", 75, 25)), prior=False, scale=scale, anchors="B=0")
    gap, error = scale * math.log10(3), scale / math.log(10) / math.sqrt(200 * 0.75 * 0.25)
    assert figures(found) == pytest.approx({"A": gap, "B": 0}, abs=0.01)
    assert margins(found) == pytest.approx({"A": 1.96 * error, "B": 0}, abs=0.02)
    assert (found.advantage, found.pools[0].draw_rate, figures(found, "points")["A"]) == (0, 0, 150)


@pytest.mark.parametrize(("exact", "within"), [(True, 0.002), (False, 0.06)])
def test_it_equals_a_dense_fit(monkeypatch, exact, within):
    monkeypatch.setattr(scatter, "_IMAGINED_GAMES", 1e9)  # The dense fit has one draw rate.
    if not exact:
        monkeypatch.setattr(errors, "EXACT_UP_TO", 0)
    games, _ = field(1, 60, 1500)
    sides = games.select(pl.col("white", "black").str.slice(1).cast(int)).rows()
    ratings, covariance = simulated.dense(games, sides, 1e-9 * np.eye(61))
    centring = np.eye(60) - 1 / 60
    deviations = np.sqrt((centring @ covariance[:60, :60] @ centring).diagonal())
    found = arpad.fit(games, prior=False)
    assert by_number(found.players, "rating") == pytest.approx(1500 + ratings[:60], abs=0.02)
    assert found.advantage == pytest.approx(ratings[60], abs=0.02)
    widths = by_number(found.players, "high") - by_number(found.players, "low")
    assert widths == pytest.approx(2 * 1.96 * deviations, rel=within)
    for name, other, chance in found.superiority(5).select("name", "other", "chance").rows():
        gap = np.eye(61)[int(name[1:])] - np.eye(61)[int(other[1:])]
        expected = NormalDist().cdf(gap @ ratings / np.sqrt(gap @ covariance @ gap))
        assert chance == pytest.approx(expected, abs=within / 3)


def test_the_priors_two_steps():
    """Four wins and one imagined draw make 9 to 1. Then A is pulled, with B held."""
    found = arpad.fit(table(*both_ways("A", "B", 2, 0)), start=0, deviation=150)
    tried = np.arange(0, 200, 0.01)
    expected = 1 / (1 + 10 ** (-(tried + 200 * math.log10(9)) / 400))
    height = 4 * (0.9 * np.log(expected) + 0.1 * np.log(1 - expected)) - (tried / 150) ** 2 / 2
    assert figures(found)["A"] == pytest.approx(tried[height.argmax()], abs=0.03)


def test_intervals_hold_for_those_who_draw_seldom_among_those_who_draw_often():
    held = []
    for seed in range(100):
        chance = np.random.default_rng(seed)
        often, seldom = simulated.pairings(chance, 4, 1200), simulated.pairings(chance, 4, 400)
        games = [
            simulated.played(chance, *often, np.zeros(1200), 0.9),
            simulated.played(chance, *np.add(seldom, 3), np.zeros(400), 0.1),
        ]
        held.append(covered(arpad.fit(pl.concat(games), anchors="P3=0").players, 0)[4:])
    assert np.mean(held) > 0.9


@pytest.mark.parametrize(("steps", "games"), [(30, 50), (1300, 20)])
def test_a_ladder_of_versions_keeps_its_height_and_its_error(steps, games):
    wins = 6 * games // 10
    ladder = [
        row for n in range(steps) for row in both_ways(f"P{n + 1}", f"P{n}", wins, games - wins)
    ]
    found = arpad.fit(table(*ladder), anchors="P0=0")
    error = simulated.POINTS * math.sqrt(steps / (2 * games * 0.6 * 0.4))
    assert figures(found)[f"P{steps}"] == pytest.approx(steps * 400 * math.log10(1.5), rel=0.03)
    assert margins(found)[f"P{steps}"] == pytest.approx(1.96 * error, rel=0.2)


def test_anchors_far_apart_do_not_draw_the_others_between_them():
    games = table(*both_ways("New", "Top", 5, 5), *both_ways("Old", "Low", 5, 5))
    found = figures(arpad.fit(games, anchors={"Top": 3500, "Low": 1500}))
    assert (found["New"], found["Old"]) == pytest.approx((3500, 1500), abs=10)


def test_each_pool_is_fitted_by_itself():
    parts = {pool: field(1, 6, 300, rate)[0] for pool, rate in (("a", 0.1), ("b", 0.8))}
    games = pl.concat(part.with_columns(pool=pl.lit(pool)) for pool, part in parts.items())
    found = arpad.fit(games, by_pool=True, anchors="P1=2000")
    for figures, (pool, part) in zip(found.pools, parts.items(), strict=True):
        alone = arpad.fit(part, anchors="P1=2000")
        assert found.players.filter(pool=pool).drop("pool").equals(alone.players.drop("pool"))
        assert figures[1:] == alone.pools[0][1:]
    assert len(found.superiority()) == 60


@pytest.mark.parametrize("draw_rate", [0.05, 0.7])
@pytest.mark.parametrize(("players", "games", "files"), [(100, 4000, 40), (4000, 120_000, 1)])
def test_the_intervals_hold_the_truth(draw_rate, players, games, files):
    fields = (field(seed, players, games, draw_rate) for seed in range(files))
    held = [covered(arpad.fit(games).players, truth) for games, truth in fields]
    assert 0.94 <= np.mean(held) <= 0.96


@pytest.mark.parametrize("players", [8, 1500])
def test_the_order_of_the_games_does_not_matter(players):
    games, _ = field(2, players, 12 * players)
    first, *others = (
        arpad.fit(each)
        for each in (games, games.reverse(), games.sample(fraction=1, shuffle=True, seed=1))
    )
    assert all(each.players.equals(first.players) for each in others)


def test_a_perfect_score_is_finite_and_two_games_do_not_top_the_list():
    ladder = [row for n in range(5) for row in both_ways(f"P{n}", f"P{n + 1}", 32, 18)]
    found = arpad.fit(table(*ladder, *both_ways("Lucky", "P1", 1, 0), ("P5", "Unlucky", "1-0", 9)))
    ratings = figures(found)
    assert ratings["P0"] > ratings["Lucky"] > ratings["P2"] > ratings["P5"] > ratings["Unlucky"] > 0


def test_a_few_draws_do_not_prove_equality():
    assert margins(arpad.fit(table(("A", "B", "1/2-1/2", 1), ("B", "A", "1/2-1/2", 1))))["A"] > 100


def test_groups_that_never_met_are_named_and_ranked_apart(run, write):
    games = table(
        *both_ways("A", "B", 3, 1), *both_ways("B", "C", 3, 1), *both_ways("X", "Y", 9, 1)
    )
    found = arpad.fit(games, anchors="Y=2000")
    assert found.players.select("name", "group", "rank").rows() == [
        *(("A", 1, 1), ("B", 1, 2), ("C", 1, 3), ("X", 2, 1), ("Y", 2, 2))
    ]
    assert (figures(found)["B"], figures(found)["Y"]) == (1500, 2000)
    assert figures(found, "stronger_than_next")["C"] is None
    assert len(found.superiority()) == 6 + 2
    assert "within a group: X, Y" in notes(found)
    assert "is given a mean of 1500" in notes(found)
    assert "Ratings, group 2" in run("fit", write("a.csv", games.write_csv())).stdout


def test_without_the_prior_a_perfect_scorer_has_no_rating():
    found = arpad.fit(table(*both_ways("A", "B", 3, 1), ("Perfect", "A", "1-0", 2)), prior=False)
    assert figures(found) == pytest.approx({"A": 1595.42, "B": 1404.58, "Perfect": None})
    assert "2 games cannot be used" in notes(found)
    assert "1 player cannot be rated: Perfect" in notes(found)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("A", "B", "1-0", 3)], "every game went one way"),
        ([("A", "B", "1-0", 3), ("B", "A", "1-0", 3)], "cannot tell White's advantage"),
        ([("A", "B", "1-0", 3), ("A", "B", "0-1", 1)], "cannot tell White's advantage"),
    ],
)
def test_without_the_prior_some_games_have_no_answer(rows, cause):
    with pytest.raises(InputError, match=cause):
        arpad.fit(table(*rows), prior=False)
    assert arpad.fit(table(*rows)).players["low"].is_finite().all()


def test_a_given_advantage_is_held():
    games = table(("A", "B", "1-0", 3), ("A", "B", "0-1", 1))
    found = arpad.fit(games, prior=False, advantage=40, anchors="B=0")
    assert (found.advantage, figures(found)["A"]) == (40, pytest.approx(190.85 - 40))


def test_several_anchors_are_all_held():
    games = table(*both_ways("New", "Low", 10, 10), *both_ways("New", "High=2", 10, 10))
    found = arpad.fit(games, anchors=["Low=2000", "High=2=2300"], prior=False)
    assert figures(found) == {"High=2": 2300, "New": 2150, "Low": 2000}
    expected = 1 / (1 + 10 ** (150 / 400))
    error = simulated.POINTS / math.sqrt(80 * expected * (1 - expected))
    assert margins(found) == pytest.approx({"High=2": 0, "New": 1.96 * error, "Low": 0}, abs=0.02)


@pytest.mark.parametrize(
    ("anchors", "cause"),
    [
        ("A", "no anchor"),
        ("Zed=1", "no player called"),
        ("A=x", "impossible"),
        (["A=1", "a=2"], "twice"),
    ],
)
def test_a_wrong_anchor(anchors, cause):
    with pytest.raises(InputError, match=cause):
        arpad.fit(table(*both_ways("A", "B", 1, 1)), anchors=anchors)


def test_the_level_comes_from_the_start_a_list_or_the_file():
    games = table(*both_ways("A", "B", 3, 1))
    listed = pl.DataFrame({"name": ["B", "Absent"], "rating": [2000, 900]})
    rated = games.with_columns(white_rating=2100, black_rating=pl.lit("2300"))
    assert figures(arpad.fit(games, prior=False, start=0)) == {"A": 95.42, "B": -95.42}
    assert figures(arpad.fit(games, prior=False, rating_list=listed)) == {"A": 2190.85, "B": 2000}
    assert figures(arpad.fit(rated, prior=False, file_ratings=True)) == {"A": 2295.42, "B": 2104.58}
    with pytest.raises(InputError, match="carry no ratings"):
        arpad.fit(games, file_ratings=True)


def test_pairs_give_the_pentanomial_error():
    games = simulated.in_pairs(1, np.array([30, 0]), 3000)
    own = pl.col("result").replace_strict(
        {"1-0": 0.5, "1/2-1/2": 0, "0-1": -0.5}, return_dtype=pl.Float64
    )
    mine = 0.5 + pl.when(white="P0").then(own).otherwise(-own)
    scores = games.group_by("round").agg(mine.mean().alias("score"))["score"]
    error = simulated.POINTS * scores.std() / 3000**0.5 / (scores.mean() * (1 - scores.mean()))
    found, single = (arpad.fit(games, anchors="P1=0", pairs=each) for each in (True, False))
    assert (found.pools[0].pairs, single.pools[0].pairs, figures(found)) == (
        3000,
        0,
        figures(single),
    )
    assert margins(found)["P0"] == pytest.approx(1.96 * error, rel=0.005)
    assert margins(found)["P0"] < 0.9 * margins(single)["P0"]


MOVES = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 {} 5. {}"


@pytest.mark.parametrize(
    ("tags", "pairs"),
    [
        (lambda pair, game: {"FEN": f"4k3/8/8/8/8/8/8/4K3 w - - 0 {pair}", "Round": game}, 4),
        (
            lambda pair, game: {
                "moves": MOVES.format(f"N{'abcde'[pair]}6", f"a{game}"),
                "Round": game,
            },
            4,
        ),
        (lambda pair, game: {"Round": f"{pair}.{game}"}, 4),
        (lambda pair, game: {"Round": game}, 0),
    ],
    ids=["position", "moves", "round", "none"],
)
def test_pairs_are_found_by_opening_or_round(write, tags, pairs):
    games = (
        pgn_game(
            *"AB"[:: 1 if n % 2 else -1], ["1-0", "0-1"][n % 3 == 0], **tags(n // 2 + 1, n + 1)
        )
        for n in range(8)
    )
    assert arpad.fit(write("a.pgn", "".join(games))).pools[0].pairs == pairs


def test_speeds_are_one_pool_unless_they_are_parted(write):
    fen = "4k3/8/8/8/8/8/8/4K3 w - - 0 1"
    clocks = ["60+1", "60+1", "7200+30"]
    path = write(
        "a.pgn",
        "".join(
            pgn_game("A", "B", Round=n + 1, TimeControl=c, FEN=fen) for n, c in enumerate(clocks)
        ),
    )
    together, apart = arpad.fit(path), arpad.fit(path, by_pool=True)
    assert figures(together, "games") == {"A": 3, "B": 3}
    assert "fitted as one pool: blitz; standard" in notes(together)
    assert apart.players.filter(name="A").select("pool", "games").rows() == [
        ("blitz", 2),
        ("standard", 1),
    ]
    assert "one pool" not in notes(apart)


@pytest.mark.parametrize("library", ["pandas", "arrow"])
def test_a_frame_comes_back_in_its_kind(library, tmp_path):
    games = table(*both_ways("A", "B", 3, 1), ("Perfect", "A", "1-0", 2))
    given = getattr(games, f"to_{library}")()
    found = arpad.fit(given, prior=False)
    assert type(found.players) is type(found.superiority()) is type(given)
    assert arpad.explain(found) == arpad.explain(arpad.fit(games, prior=False))
    arpad.plot(found, tmp_path / "a.svg")
    assert "95% interval" in (tmp_path / "a.svg").read_text()


def test_the_command_writes_each_format(run, run_json, write, tmp_path):
    path = write("a.csv", table(*both_ways("=A", "B", 3, 1)).write_csv())
    found = run_json("fit", path, "--no-prior", "--anchor", "B=0", "--superiority")
    assert (found["advantage"], found["players"][0]["rating"]) == (0, 190.85)
    assert found["superiority"][0]["chance"] == found["players"][0]["stronger_than_next"]
    assert "1,'=A," in run("fit", path, "--format", "csv").stdout
    for suffix in ("parquet", "xlsx"):
        assert run("fit", path, "--output", tmp_path / f"out.{suffix}").exit_code == 0
    assert pl.read_parquet(tmp_path / "out.parquet")["name"].to_list() == ["=A", "B"]
    assert "--at needs --over-time" in run("fit", path, "--at", "1999").stderr
    assert "--no-prior does not go with" in run("fit", path, "--over-time", "--no-prior").stderr


@pytest.mark.parametrize("pairs", [True, False])
def test_it_agrees_with_ordo_on_engines(shared, pairs):
    folder = shared / "games/engines"
    ordo = pl.read_csv(folder / "sf16.ordo.csv", null_values="-").fill_null(0)
    anchor = {"Stockfish_Ver16_UCI_Elo=1785_tc=40/15min": 1785}
    found = arpad.fit(
        folder / "sf16-cutechess.pgn", anchors=anchor, prior=False, scale=403.5, pairs=pairs
    )
    assert figures(found) == pytest.approx(dict(ordo["PLAYER", "RATING"].rows()), abs=0.1)
    assert margins(found) == pytest.approx(dict(ordo["PLAYER", "ERROR"].rows()), rel=0.07)
    assert (found.advantage, found.pools[0].draw_rate) == pytest.approx((60.37, 0.0548), rel=0.001)
    chances = pl.read_csv(folder / "sf16.ordo-cfs.csv").drop("N", "NAME").to_numpy().ravel()
    assert (100 * found.superiority()["chance"]).to_list() == pytest.approx(
        chances[~np.isnan(chances)], abs=1.5
    )


def test_it_agrees_with_ordo_on_the_masters(shared):
    folder = shared / "games/engines"
    ordo = dict(pl.read_csv(folder / "masters-main.ordo.csv")["PLAYER", "RATING"].rows())
    found = arpad.fit(folder / "masters-main.pgn.gz", prior=False, scale=403.5, start=0)
    assert figures(found) == pytest.approx(ordo, abs=0.1)
    assert found.advantage == pytest.approx(39.94, abs=0.01)


def test_the_masters_that_ordo_refuses_are_topped_by_those_with_many_games(shared):
    found = arpad.fit(shared / "games/masters.parquet")
    assert found.players["rating"].is_finite().all()
    assert found.players["games"].head(10).min() > 100
