"""Each clause of B.01, on both sides of its line."""

import datetime as dt
from dataclasses import replace

import pytest

import arpad
from arpad import Game, Player, Score, Status
from arpad.model import EventFormat, PairingSystem
from tests.builders import EXAMPLES, trf, trf_line
from tests.tournament.helpers import ABROAD, ME, field, norm, round_robin, scoring, swiss, unmet

NINE_GAMES = {
    "GM": [2680, 2643, 2600, 2557, 2520, 2475, 2434, 2380],
    "IM": [2530, 2493, 2450, 2407, 2370, 2325, 2284, 2230],
    "WGM": [2480, 2443, 2400, 2357, 2320, 2275, 2234, 2180],
    "WIM": [2330, 2293, 2250, 2207, 2170, 2125, 2084, 2030],
}
GOOD = scoring(6)
AT_HOME = field(federations=["NOR"] * 9)


@pytest.mark.parametrize("title", NINE_GAMES)
def test_the_least_average_for_each_score(title):
    for halves, average in enumerate(NINE_GAMES[title], 7):
        assert norm(swiss(field(average), scoring(halves / 2)), title).achieved
        assert not norm(swiss(field(average - 1), scoring(halves / 2)), title).achieved


def test_a_third_of_the_points_is_too_few():
    assert unmet(norm(swiss(field(2800), scoring(3)))) == {"Score in percent": "missed"}


def test_only_the_lowest_is_raised_and_the_unrated_count_as_1400():
    found = norm(swiss(field([None, None, 1900, *[2600] * 6]), GOOD))
    assert sorted(found.ratings)[:3] == [1400, 1900, 2050]
    assert found.average == 2328  # 20,950 / 9


def test_half_a_point_of_average_rounds_up():
    assert norm(swiss(field([2445, *[2450] * 9]), scoring(5, 10))).performance == 2450


@pytest.mark.parametrize(
    ("titles", "title", "lacking"),
    [
        ("GM IM IM FM WFM", "IM", {}),
        ("GM IM IM FM CM", "IM", {"Titled opponents"}),
        ("GM IM WGM FM FM", "IM", {"GM/IM"}),
        ("GM IM WGM FM FM", "WGM", {}),
        ("GM IM WIM FM FM", "WGM", {"GM/IM/WGM"}),
        ("WIM WIM WIM FM FM", "WIM", {}),
        ("GM GM IM IM IM", "GM", {"GM"}),
    ],
)
def test_titled_opponents(titles, title, lacking):
    opponents = field(2500, titles=titles.split() + [None] * 4)
    assert set(unmet(norm(swiss(opponents, GOOD), title))) == set(lacking)


@pytest.mark.parametrize(
    ("federations", "expected"),
    [
        ("NOR " * 5 + "SWE SWE SWE DEN", {}),
        ("NOR " * 6 + "SWE SWE DEN", {"Own federation, at most": "missed"}),
        ("NOR " * 5 + "SWE " * 4, {"Other federations": "missed"}),
        ("NOR " * 5 + "SWE SWE SWE FID", {"Other federations": "missed"}),
        ("SWE " * 6 + "DEN DEN DEN", {}),
        ("SWE " * 7 + "DEN DEN", {"One federation, at most": "missed"}),
        ("FID " * 7 + "SWE DEN", {}),
        ("NOR " * 5 + "SWE SWE DEN -", {"Own federation, at most": "unknown"}),
        ("NOR " * 4 + "SWE SWE DEN DEN -", {}),
    ],
)
def test_federations(federations, expected):
    opponents = field(federations=[each.strip("-") or None for each in federations.split()])
    assert unmet(norm(swiss(opponents, GOOD))) == expected


@pytest.mark.parametrize(
    ("kind", "host", "verdict"),
    [
        (None, None, "unknown"),
        ("ordinary", "NOR", "missed"),
        ("zonal", None, "met"),
        ("national-final", "nor", "met"),
        ("national-team", "SWE", "missed"),
        ("national-final", None, "unknown"),
    ],
)
def test_exemptions_by_the_kind_of_event(kind, host, verdict):
    found = norm(swiss(AT_HOME, GOOD), kind=kind, host=host)
    assert (found.verdict, found.achieved) == (verdict, verdict == "met")
    assert ("give `" in found.conditions[3].remark) == (verdict == "unknown")


@pytest.mark.parametrize(
    ("titled", "absences", "host", "verdict"),
    [
        (10, 0, "NOR", "met"),
        (9, 0, "NOR", "missed"),
        (10, 1, "NOR", "missed"),
        (10, 0, None, "unknown"),
    ],
)
def test_a_large_swiss_is_exempt_if_it_is_so_in_every_round(titled, absences, host, verdict):
    guests = [
        Player(f"G{n}", 2300, title="IM" if n < titled else None, federation=ABROAD[n])
        for n in range(20)
    ]
    games = [
        Game(guests[n], guests[10 + (n + r) % 10], Score.DRAW, round=r)
        for r in range(1, 10)
        for n in range(10)
    ]
    assert norm(swiss(AT_HOME, GOOD, more=games[absences:]), host=host).verdict == verdict


@pytest.mark.parametrize(
    ("results", "kind", "verdict", "length"),
    [
        ([*scoring(5, 8), "U"], "ordinary", "met", 9),
        (["+", *scoring(5, 8)], "ordinary", "met", 9),
        (["H", *scoring(5, 8)], "ordinary", "missed", None),
        (["U", "H", *scoring(5, 8)], "ordinary", "missed", None),
        (["H", *scoring(6, 8), "+"], "ordinary", "met", 9),
        (["H", *scoring(5, 8), "+"], "ordinary", "missed", None),
        (scoring(4.5, 7), None, "unknown", None),
        (scoring(4.5, 7), "team-championship", "met", 7),
        (scoring(5, 8), "world-cup", "met", 9),
        (scoring(7.5), "ordinary", "met", 11),
        (scoring(9, 15), "ordinary", "met", 13),
    ],
)
def test_the_number_of_games(results, kind, verdict, length):
    found = norm(swiss(field(number=len(results)), results), kind=kind)
    assert (found.verdict, found.length) == (verdict, length)


def test_later_games_may_be_ignored_but_not_in_a_round_robin():
    opponents, results = field(number=11), [*scoring(5.5), 0, 0]
    assert [game.round for game in norm(swiss(opponents, results)).ignored] == [10, 11]
    assert norm(round_robin(opponents, results)).verdict == "missed"


def test_a_win_over_a_weak_opponent_may_be_ignored():
    found = norm(swiss(field([1500, *[2230] * 9]), [1, *scoring(7)]))
    assert (found.achieved, [game.round for game in found.ignored]) == (True, [1])


def test_a_round_robins_full_field_must_have_the_mix():
    opponents = field(number=11, titles=[None] * 6 + ["GM"] * 5)
    results = [1, 1, *GOOD]
    assert norm(swiss(opponents, results)).achieved
    assert unmet(norm(round_robin(opponents, results))) == {"Titled opponents": "missed"}


@pytest.mark.parametrize(("scored", "games"), [(True, 9), (False, 8)])
def test_an_unrated_player_of_a_round_robin_counts_only_if_they_score(scored, games):
    def others(white, black):
        return 1 if black.rating is None and not (scored and white.name == "O0") else 0.5

    found = norm(round_robin(field([*[2400] * 8, None]), [*scoring(5, 8), 1], others))
    assert (len(found.games), found.achieved) == (games, scored)
    assert not scored or (found.average, found.performance) == (2361, 2486)


def test_a_double_round_robin_raises_both_games_against_one_opponent():
    opponents = field([1900, *[2500] * 4], titles=[None, "GM", "IM", "FM", None])
    found = norm(round_robin(opponents, scoring(6, 10), cycles=2))
    assert (found.achieved, found.average) == (True, 2410)
    assert "Players" in unmet(norm(round_robin(opponents[1:], scoring(8, 12), cycles=3)))


def test_what_the_file_cannot_settle_is_never_a_pass():
    event = swiss(field(), GOOD)
    assert unmet(norm(swiss(field(), GOOD, replace(ME, sex=None)), "WIM")) == {"Sex": "unknown"}
    assert norm(swiss(field(titles=[None] * 9), GOOD)).verdict == "unknown"
    assert norm(replace(event, end=dt.date(2026, 5, 1))).verdict == "unknown"
    lone = Game(ME, None, None, Status.ONE_SIDED, 10)
    assert unmet(norm(swiss(field(), GOOD, more=[lone]))) == {"Incomplete games": "unknown"}
    assert unmet(norm(event, time_control="60+10")) == {"Minutes for 60 moves": "missed"}


def test_a_round_robin_in_progress_gives_no_norm_yet():
    found = arpad.norms(EXAMPLES / "fjord-masters-round-7.trf", player="Aune", title="IM").norms[0]
    assert (found.verdict, unmet(found)["Rounds to play"]) == ("unknown", "unknown")


def test_a_near_miss_says_what_was_missing():
    text = arpad.explain(arpad.norms(swiss(field(), scoring(5)), title="IM", kind="ordinary"))
    said = "Performance 2443, and 2450 is needed. The player scored 5; 5.5 would have been enough."
    assert said in " ".join(text.split())


def test_titles_that_are_held_or_for_women_are_not_sought():
    def sought(**details):
        found = arpad.norms(swiss(field(), GOOD, replace(ME, **details)), player="Me")
        return " ".join(each.title for each in found.norms)

    assert sought(title="FM") == "GM IM WGM WIM"
    assert sought(title="WGM") == "GM IM"
    assert sought(title="IM", sex="M") == "GM"
    assert sought(title="IM") == "GM WGM WIM"
    assert sought(title="WIM") == "GM IM WGM"
    assert sought(title="GM") == ""


def test_a_rating_reached_in_the_middle_of_an_event():
    me = replace(ME, rating=2285, k=20, sex="M")
    (found,) = arpad.norms(swiss(field(2285, 4), [1, 1, 0, 0], me), player="Me").ratings
    assert found.threshold == ("FM", 2305, 2, 2)


@pytest.mark.parametrize(("bye", "games"), [("U", 8), ("F", 9)])
def test_trf_tells_an_allocated_bye_from_another(write, bye, games):
    cells = [f"{n + 2:4} w 1" for n in range(8)]
    lines = [trf_line(n + 2, f"O{n}", 2400, *[""] * n, "   1 b 0") for n in range(8)]
    lines += [trf_line(10, "Y", 2400, *[""] * 8, "  11 w 1")]
    lines += [trf_line(11, "Z", 2400, *[""] * 8, "  10 b 0")]
    path = write("open.trf", trf(trf_line(1, "Me", 2300, *cells, f"0000 - {bye}"), *lines))
    assert norm(path).conditions[0].required == games


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--type", "blitz"], "no norms"),
        (["--player", "Nobody"], "no player called"),
        (["--event", "Other"], "no event fits"),
        ([EXAMPLES / "harbour-open.trf"], "2 events"),
    ],
)
def test_bad_input(run, options, message):
    result = run("norms", EXAMPLES / "fjord-masters.trf", *options)
    assert (result.exit_code, message in result.stderr) == (1, True)


def test_every_real_report_is_checked_or_refused_with_a_reason(shared, run):
    paths = [*shared.glob("samples/trf/*"), *shared.glob("samples/sheets/cr-cross*")]
    results = [run("norms", path, "--format", "json") for path in paths]
    assert all(each.exit_code == 0 or "no norms" in each.stderr for each in results)
    assert sum(each.exit_code == 0 for each in results) > 20


def test_a_round_robin_with_a_game_missing_is_not_taken_for_a_swiss():
    whole = round_robin(field(number=11), [*scoring(5.5), 0, 0])
    event = replace(whole, games=whole.games[:-1])
    assert unmet(norm(event)) == {"System": "unknown"}
    assert (norm(event, system="swiss").achieved, norm(event, system="round-robin").achieved) == (
        True,
        False,
    )


def test_a_withdrawn_players_games_are_not_waited_for():
    whole = round_robin(field(number=11), scoring(7, 11))
    event = replace(
        whole, games=whole.games[1:], stated_format=EventFormat(PairingSystem.ROUND_ROBIN)
    )
    assert (norm(event).achieved, arpad.forecast(event).remaining) == (True, 0)


def test_another_date_keeps_a_long_event_long():
    event = replace(swiss(field(), GOOD), end=dt.date(2026, 5, 1))
    assert norm(event, date="2026-03-08").verdict == "unknown"
