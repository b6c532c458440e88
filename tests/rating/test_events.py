import datetime as dt
from dataclasses import replace

import pytest

import arpad
from arpad import InputError, Player
from tests.builders import HARBOUR, event, figures, pgn_game

ANN, BOB, CY = (Player(name, 1800, k=20) for name in ("Ann", "Bob", "Cy"))
WIN = ANN, BOB, 1


@pytest.mark.parametrize(
    ("name", "control", "start", "kind", "assumed"),
    [
        ("Open", "10+0", "2026-03-07", "blitz", False),
        ("Open", "10+1", "2026-03-07", "rapid", False),
        ("Open", "10+1", "2013-03-07", "blitz", False),
        ("Open", "59+0", "2026-03-07", "rapid", False),
        ("Rapid City Open", "90+30", "2026-03-07", "standard", False),
        ("Spring Rapid", None, "2026-03-07", "rapid", True),
        ("BLITZ 2026", None, "2026-03-07", "blitz", True),
        ("Grand Rapids Open", None, "2026-03-07", "standard", True),
    ],
)
def test_type(name, control, start, kind, assumed):
    [rated] = arpad.rate(event(WIN, name=name, control=control, start=start)).events
    assert (rated.type, rated.type_assumed) == (kind, assumed)


def test_types_are_never_added_together():
    events = event(WIN, name="Rapid", source="a"), event((ANN, CY, 0), source="b")
    period = arpad.rate(*events)
    assert [period.player("Ann", kind).change for kind in ("rapid", "standard")] == [10, -10]
    assert [result.name for result in arpad.rate(*events, type="rapid").players] == ["Ann", "Bob"]
    with pytest.raises(InputError, match="none is blitz"):
        arpad.rate(events[0], replace(events[1], source="a"), type="blitz")


def test_a_name_with_two_types_is_ambiguous():
    with pytest.raises(InputError, match="`type`"):
        arpad.rate(event(WIN, name="Rapid & Blitz"))


def test_no_date_means_todays_rules_marked_as_assumed():
    period = arpad.rate(event(WIN, start=None))
    assert (period.events[0].start, period.events[0].start_assumed) == (dt.date.today(), True)
    assert "(assumed)" in arpad.explain(period)


def test_a_long_event_is_one_event_under_the_rules_of_its_start():
    period = arpad.rate(event(WIN, start="2025-09-20", end="2026-04-01"))
    assert period.events[0].edition.name == "FIDE standard rules of March 2024"


def test_events_that_end_in_one_month_make_a_live_rating():
    late = event(
        (replace(ANN, rating=1750), Player("Di", 1750), 1), start="2026-02-27", end="2026-03-01"
    )
    ann = arpad.rate(event(WIN), late).player("Ann")
    assert (ann.rating, ann.games, ann.new_rating) == (1800, 2, 1820)


def test_the_700_rule_counts_the_games_of_all_events():
    junior = replace(ANN, k=40)
    events = [
        event(*[(junior, Player(f"{name} {n}", 1800), 0.5) for n in range(10)], name=name)
        for name in ("Open", "League")
    ]
    assert arpad.rate(*events).player("Ann").k == 35


def test_a_month_picks_the_events_that_end_in_it():
    events = event(WIN), event((ANN, CY, 0), name="League", start="2026-04-04")
    period = arpad.rate(*events, month="2026-04")
    assert period.player("Ann").change == -10
    assert "1 game of other months (Open)" in period.notes[0]
    with pytest.raises(InputError, match="no event ends in 2026-05"):
        arpad.rate(*events, month="2026-05")


def test_rows_over_months_are_one_event_only_under_one_name(write):
    rows = "date,white,black,result,{}\n2026-01-10,A,B,1-0,Cup\n2026-03-10,A,C,1-0,Cup\n"
    assert len(arpad.rate(write("a.csv", rows.format("event"))).events) == 1
    assert len(arpad.rate(write("a.csv", rows.format("remark"))).events) == 2


def test_earlier_months_pool_toward_a_first_rating():
    def against(rating, scores, start):
        games = [(Player("New"), Player(f"P{rating} {n}", rating), s) for n, s in enumerate(scores)]
        return event(*games, start=start)

    events = against(1450, [0.5, 0, 0, 0, 0], "2026-01-10"), against(1600, [1] * 3, "2026-03-07")
    assert arpad.rate(*events, month="2026-01").player("New").new_rating is None
    assert arpad.rate(*events, month="2026-03").player("New").new_rating == 1529


def test_an_event_begun_unrated_counts_at_the_rating_since_published():
    early = event((Player("Ann", id=7), CY, 1), start="2026-02-27", end="2026-03-02", name="Cup")
    period = arpad.rate(early, event((replace(ANN, id=7), BOB, 1)))
    assert (period.player("Ann").change, period.player("Cy").change) == (20, 0)


def test_a_report_given_twice_counts_once(write):
    period = arpad.rate(HARBOUR, write("copy.txt", HARBOUR.read_text("utf-8"), "utf-16"))
    assert figures(period) == figures(arpad.rate(HARBOUR))
    assert "counted once" in period.notes[0]


def test_namesakes_in_different_files_stay_apart():
    other = event((Player("Ann", 2200), CY, 1), name="League")
    period = arpad.rate(event(WIN), other)
    anns = [result for result in period.players if result.name == "Ann"]
    assert [(ann.games, ann.rating_assumed) for ann in anns] == [(1, True), (1, True)]


def test_one_id_on_two_players_in_different_files():
    events = event((replace(ANN, id=7), BOB, 1)), event((replace(CY, id=7), BOB, 1), name="Cup")
    with pytest.raises(InputError, match="id 7 is on two players"):
        arpad.rate(*events)


def test_site_ratings_are_not_presented_as_fides(write):
    game = pgn_game("ann", "bob", Site="Chess.com", WhiteElo=1200, BlackElo=1200, TimeControl=180)
    period = arpad.rate(write("a.pgn", game))
    ann = period.player("ann")
    assert (ann.site, ann.new_rating) == ("Chess.com", 1210)
    assert "not FIDE" in str(ann)
    assert "Not FIDE ratings" in arpad.explain(period)


def test_a_corrected_base_leaves_the_opponents_alone():
    period = arpad.rate(event(WIN), base={"Ann": 1850})
    assert [result.new_rating for result in period.players] == [1860, 1790]


def test_a_servers_speeds_are_kept_apart(write):
    games = [
        pgn_game("ann", "bob", Site="Chess.com", WhiteElo=own, BlackElo=own, TimeControl=control)
        for own, control in ((1800, 600), (1600, 180))
    ]
    results = arpad.rate(write("a.pgn", "".join(games))).results_of("ann")
    assert [result.new_rating for result in results] == [1610, 1810]


def test_a_given_date_does_not_gather_several_months():
    january, undated = event(WIN, start="2026-01-10"), event((ANN, CY, 1), name="Cup", start=None)
    with pytest.raises(InputError, match="their own dates, in 2 months"):
        arpad.rate(january, event(WIN, name="Cup"), date="2026-03-01")
    assert len(arpad.rate(january, undated, date="2026-03-01").player("Ann").lists) == 2
    assert arpad.rate(january, undated, date="2026-01-20").player("Ann").games == 2


def test_namesakes_of_different_files_can_be_chosen():
    period = arpad.rate(event(WIN), event((Player("Ann", 2200), CY, 1), name="League"))
    with pytest.raises(InputError, match=r"Ann, 2200 \(#1\); Ann, 1800 \(#2\)"):
        period.player("Ann")
    assert period.player("#2").rating == 1800
