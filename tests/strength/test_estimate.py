"""Whose games they are, their order, and the answers that are given without an engine."""

import datetime as dt
import random
import re

import pytest

import arpad
from tests.builders import EXAMPLES, pgn_game

pytest.importorskip("chess", reason="the strength extra is not installed")
from arpad.strength.results import StrengthLevel, StrengthRange
from tests.strength.samples import MOVES, PATH, TEXT, THREE, ranges

pytestmark = pytest.mark.usefixtures("no_engine")


def said(result):
    return " ".join(result.stdout.split())


def test_names_ratings_results_and_order_change_nothing():
    chance = random.Random(1)
    scrambled = re.sub(
        r'\[(White|Black) ".*"\]',
        lambda m: f'[{m[1]} "P{chance.random()}"]\n[{m[1]}Elo "{chance.randint(600, 3000)}"]',
        TEXT.replace("1-0", "0-1").replace("1/2-1/2", "1-0"),
    )
    backward = "[Event".join(["", *scrambled.split("[Event")[:0:-1]]).replace("[Event", "\n[Event")
    first = ranges(arpad.estimate_strength(PATH))
    assert ranges(arpad.estimate_strength(pgn=backward))[::-1] == first
    assert all(side.low < side.estimate < side.high for side in first[0])


def test_one_players_range_narrows_and_a_copy_adds_nothing():
    found = arpad.estimate_strength(PATH)
    ((speed, number, span),), single = found.levels, found.games[0].white
    assert (found.player, speed, number) == ("Lindqvist, Saga", "rapid", 3)
    assert span.high - span.low < single.high - single.low
    assert arpad.estimate_strength(pgn=f"{TEXT}\n{TEXT}", player="saga").levels == found.levels


def test_the_limit_counts_one_players_games_and_a_near_name_is_noted():
    assert arpad.estimate_strength(PATH, player="Novak", limit=1).levels[0].games == 1
    text = TEXT.replace("Lindqvist, Saga", "Lindqvist,S", 1)
    found = arpad.estimate_strength(pgn=text, player="Lindqvist, Saga", limit=1)
    assert found.notes == ("Assumed to be someone else: Lindqvist,S",)


def test_games_that_are_left_out_are_counted():
    found = arpad.estimate_strength(
        pgn=TEXT + pgn_game("A", "B", moves=MOVES), player="Saga", limit=2
    )
    assert (found.judged, found.unjudged) == (
        2,
        {"not the chosen player's": 1, "after the first 2, which is the limit": 2},
    )


def test_bare_moves_ask_for_the_side(run, write):
    path = write("moves.txt", "\n".join(THREE))
    assert "Which side is yours? Give --side white or --side black" in said(run("strength", path))
    named = arpad.estimate_strength(pgn=re.sub(r"\[TimeControl.*\n", "", TEXT))
    for side in ("wbw", "White, black, WHITE", "w b w"):
        assert arpad.estimate_strength(path, side=side).levels == named.levels
    assert arpad.estimate_strength(path, side="b").levels[0].games == 3
    assert arpad.estimate_strength(path, side="w-w").unjudged == {"not the chosen player's": 1}


def test_games_without_a_common_name_ask_for_it(run, write):
    path = write("games.pgn", TEXT + pgn_game("A", "B", moves=MOVES))
    assert "Whose games are these? Lindqvist, Saga is in 4;" in said(run("strength", path))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"side": "wb"}, "2 sides for 3 games"),
        ({"side": "red"}, "does not say which side"),
        ({"side": "---"}, "does not say which side"),
        ({"player": "Ann"}, "name no players"),
        ({"player": "Ann", "side": "w"}, "both a name and a side"),
    ],
)
def test_a_side_that_cannot_be_used(options, message):
    with pytest.raises(arpad.InputError, match=message):
        arpad.estimate_strength(pgn="\n".join(THREE), **options)


def dated(*tags):
    """Different games of Ann's, each with its own tags."""
    cut = (" ".join(MOVES.split()[: 60 + 3 * n]) for n in range(len(tags)))
    return "".join(
        pgn_game("Ann", f"P{n}", moves=moves, **each)
        for n, (moves, each) in enumerate(zip(cut, tags, strict=True))
    )


@pytest.mark.parametrize(
    ("dates", "times", "order"),
    [
        (["2026.03.02", "2026.03.02", "2026.03.01"], ["", "", ""], [3, 2, 1]),
        (["2026.03.01", "2026.03.01", "2026.03.02"], ["", "", ""], [1, 2, 3]),
        (["2026.03.01"] * 3, ["21:00:00", "9:30:00", "10:00:00"], [2, 3, 1]),
        (["????.??.??", "14/03/2026", "02/03/2026"], ["", "", ""], [3, 2, 1]),
        (["03/04/2026", "01/05/2026", "02/03/2026"], ["", "", ""], [1, 2, 3]),
    ],
)
def test_games_go_in_date_order(dates, times, order):
    text = dated(*({"Date": d, "UTCTime": t} for d, t in zip(dates, times, strict=True)))
    assert [game.number for game in arpad.estimate_strength(pgn=text).games] == order


def test_dates_that_could_be_read_both_ways_are_asked_about():
    text = dated({"Date": "03/04/2026"}, {"Date": "01/05/2026"})
    assert "date_order" in arpad.estimate_strength(pgn=text).notes[0]
    assert arpad.estimate_strength(pgn=text, date_order="mdy").games[0].day == dt.date(2026, 1, 5)


def test_the_trend_of_a_sites_export_runs_forward(run, write, tmp_path):
    site = {"Site": "https://lichess.org/abcdefgh"}
    text = dated(
        *({"Date": f"2026.03.0{n}", "WhiteElo": 1500 + 10 * n} | site for n in range(6, 0, -1))
    )
    (trend,) = arpad.estimate_strength(pgn=text).trends
    assert trend.earlier[:3] == (dt.date(2026, 3, 1), dt.date(2026, 3, 3), 3)
    assert (trend.site, trend.earlier.rating, trend.later.rating) == ("Lichess", 1520, 1550)
    assert [point.rating for point in trend.points] == list(range(1510, 1561, 10))
    assert not trend.more_than_chance
    result = run("strength", write("games.pgn", text), "--plot", chart := tmp_path / "form.svg")
    assert "do not show a real change" in said(result)
    drawn = chart.read_text("utf-8")
    assert drawn.index("2026-03-01") < drawn.index("2026-03-06") < drawn.index("Lichess rating")


def test_the_fide_range_adds_both_uncertainties():
    """1780, 1950 and 2100 are 1710, 1795 and 1925. With 220, 85 makes 236 and 130 makes 256."""
    found = StrengthLevel("blitz", 10, StrengthRange(1950, 1780, 2100)).fide
    assert (found.estimate, found.low, found.high) == (1795, 1560, 2050)
    assert StrengthLevel("rapid", 10, StrengthRange(1100, 900, 1300)).fide.below_floor
    assert StrengthLevel("rapid", 10, StrengthRange(2800, 2600, 3000)).fide is None


def test_one_game_says_whether_it_tells_its_players_apart(run, write):
    result = said(run("strength", write("game.txt", MOVES)))
    assert "This game cannot tell which of its two players is the stronger" in result
    assert result.count("As a FIDE rating") == 2


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
def test_every_format_is_written(run, tmp_path, suffix):
    result = run("strength", EXAMPLES / "online-blitz.pgn", "--output", tmp_path / f"a.{suffix}")
    assert (result.exit_code, "without an engine" in result.stderr) == (0, True)
