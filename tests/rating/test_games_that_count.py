import pytest

import arpad
from arpad import Player
from tests.builders import event, reasons, trf, trf_line

ANN, BOB, CY = (Player(name, 1800, k=20) for name in ("Ann", "Bob", "Cy"))
NEWCOMER = Player("Newcomer")


def test_a_forfeit_is_not_rated(write):
    content = trf(
        trf_line(1, "Ann", 1800, "2 w +", "3 b ="),
        trf_line(2, "Bob", 2000, "1 b -"),
        trf_line(3, "Cy", 1800, "0000 - U", "1 w ="),
    )
    period = arpad.rate(write("a.trf", content))
    ann = period.player("Ann")
    assert (ann.games, ann.score, ann.change, ann.performance) == (1, 0.5, 0, 1800)
    assert reasons(period) == ["forfeit (art. 5.1)", "bye or absence (art. 5.1)"]


def test_a_game_against_an_unrated_player_counts_for_that_player_alone():
    period = arpad.rate(event((ANN, NEWCOMER, 0), (ANN, BOB, 1)))
    assert (period.player("Ann").change, period.player("Newcomer").games) == (10, 1)
    assert "only toward their first rating (art. 8.3.1)" in reasons(period)[0]


@pytest.mark.parametrize(
    ("start", "control", "higher", "counts"),
    [
        ("2026-03-07", "45+15", 1799, True),
        ("2026-03-07", "45+30", 1800, False),
        ("2026-03-07", "60+30", 2399, True),
        ("2026-03-07", "89+30", 2400, False),
        ("2026-03-07", "90+30", 2400, True),
        ("2021-12-31", "45+30", 1600, False),
        ("2021-12-31", "60+30", 2200, False),
        ("2026-03-07", "25/60, 60", 1500, False),
        ("2026-03-07", "30/60, 60", 1500, True),
        ("2026-03-07", "3+0", 1500, False),
        ("2026-03-07", "W300-B240", 1500, False),
    ],
)
def test_minimum_time(start, control, higher, counts):
    game = Player("Low", 1500), Player("High", higher), 1
    period = arpad.rate(event(game, start=start, control=control))
    assert [result.games for result in period.players] == [counts, counts]
    assert [entry.why.article[:2] for entry in period.left_out] == ([] if counts else ["1."])


def test_fast_classic_waives_the_minimum():
    tournament = event((Player("Top", 2500), ANN, 1), control="45+30")
    assert arpad.rate(tournament, fast_classic=True).player("Top").games == 1


def test_a_match_with_an_unrated_player_is_not_rated():
    period = arpad.rate(event(*[(ANN, NEWCOMER, 0.5)] * 6))
    assert period.player("Newcomer").new_rating is None
    assert set(reasons(period)) == {"a match with an unrated player (art. 6.1)"}


MATCH = [(ANN, BOB, 1), (BOB, ANN, 0), (ANN, BOB, 0.5), (BOB, ANN, 1)]


def test_games_after_a_match_is_decided_are_dropped():
    for period in arpad.rate(event(*MATCH, rounds=4)), arpad.rate(event(*MATCH), match_games=4):
        assert period.player("Ann").change == 20
        assert reasons(period) == ["played after the match was decided (art. 6.2)"]
    assert arpad.rate(event(*MATCH, rounds=6)).player("Ann").change == 10


def test_a_match_of_unknown_length_counts_whole_and_says_so():
    period = arpad.rate(event(*MATCH))
    assert period.player("Ann").games == 4
    assert any("`match_games`" in note for note in period.notes)


def test_armageddon_is_left_out_unless_a_type_is_given():
    tournament = event((ANN, BOB, 1), name="Armageddon playoff")
    assert arpad.rate(tournament).player("Ann").games == 0
    assert arpad.rate(tournament, type="blitz").player("Ann").games == 1


def test_a_rating_under_the_floor_is_a_placeholder():
    tournament = event((ANN, Player("Low", 1399), 1))
    period = arpad.rate(tournament)
    low = period.player("Low")
    assert (period.player("Ann").games, low.rating) == (0, None)
    assert "`floor=False`" in low.notes[0]
    assert "--no-floor" in arpad.explain(period.player("Ann"))
    assert arpad.rate(tournament, floor=False).player("Low").new_rating == 1397
    assert arpad.rate(tournament, date="2024-01-15").player("Low").new_rating == 1397


@pytest.mark.parametrize(("start", "said"), [("2021-12-31", True), ("2022-01-01", False)])
def test_an_old_round_robin_says_that_it_is_rated_as_a_swiss(start, said):
    period = arpad.rate(event((ANN, BOB, 1), (ANN, NEWCOMER, 1), (BOB, NEWCOMER, 0), start=start))
    assert period.player("Ann").games == 1
    assert any("as a Swiss" in note for note in period.notes) == said
