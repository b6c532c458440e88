from decimal import Decimal
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arpad
from tests.builders import EXAMPLES
from tests.tournament.helpers import ABROAD, field, scoring, swiss

RATINGS = st.integers(1400, 2300)
GAMES = st.lists(st.tuples(RATINGS, st.sampled_from([0, 0.5, 1])), max_size=4)


@given(st.none() | RATINGS, GAMES, st.lists(RATINGS, min_size=1, max_size=3), st.integers(-40, 40))
def test_the_least_score_that_calc_finds_enough(rating, played, coming, gain):
    target = rating and rating + gain
    enough = [
        sum(results)
        for results in product([0, 0.5, 1], repeat=len(coming))
        for after in [arpad.calculate(rating, [*played, *zip(coming, results, strict=True)], k=40)]
        if (after.new_rating or 0) >= (target or 1)
    ]
    assert arpad.need(rating, played, coming, target=target, k=40).needed == min(
        enough, default=None
    )


def test_what_the_next_game_is_worth():
    found = arpad.need(1800, [], [2000], k=40)
    assert [(each.change, each.new_rating) for each in found.next_game] == [
        (Decimal("30.4"), 1830),
        (Decimal("10.4"), 1810),
        (Decimal("-9.6"), 1790),
    ]
    assert (found.goal, found.needed) == ("keep 1800", 0.5)


def test_out_of_reach_is_said_plainly(run, run_json):
    arguments = "need", 1800, 1800, 1800, "--target", 1821, "--k", 20
    assert "Out of reach" in run(*arguments).stdout
    assert (run_json(*arguments)["reachable"], run_json(*arguments)["needed"]) == (False, None)


def test_an_unrated_opponent_is_not_in_the_score():
    found = arpad.need(1800, [], ["unrated", 1800], k=20, target=1810)
    assert (found.needed, len(found.remaining)) == (1, 1)


def test_unknown_opponents_are_assumed_and_shown():
    found = arpad.need(1800, [(1700, 1)], [1901], remaining=2)
    assert [each.rating for each in found.remaining] == [1901, 1801]
    assert "A rating of 1801 is assumed for 1 unknown opponent" in arpad.explain(found)


def test_a_norm_from_typed_opponents():
    played = list(zip(field(number=7), scoring(4.5, 7), strict=True))
    found = arpad.need(2300, played, ["2400/GM/swe", "2400"], norm="im", federation="NOR")
    assert (found.needed, found.steps[2].norm.achieved) == (1, True)
    bare = arpad.need(2300, [(2400, 1)] * 7, [2400, 2400], norm="IM")
    assert "if the conditions marked unknown are met" in " ".join(arpad.explain(bare).split())
    assert not arpad.need(2300, played, [2400], norm="IM", kind="ordinary").reachable


def test_the_order_of_results_can_matter_to_a_norm():
    event = swiss(field(number=8), scoring(4.5, 8), rounds=10)
    steps = arpad.need_in(event, "Me", norm="IM").steps
    assert [(step.may_do, step.enough) for step in steps[1:4]] == [
        (False, False),
        (True, False),
        (True, True),
    ]


def test_a_round_robins_remaining_opponents_come_from_the_report():
    found = arpad.need_in(EXAMPLES / "fjord-masters-round-7.trf", "Aune", norm="IM")
    # Against an average of 2367 it takes 6, and he has 5.
    assert (len(found.remaining), found.needed) == (2, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("1800 1900:1", "no game remains"),
        ("1800 1900 --target 1850 --norm IM", "two goals"),
        ("1800 1900/King", "not an opponent"),
        ("1800 1900 1900 --remaining 1", "from 2 to 100"),
        ("1800 1900 --norm IM --type blitz", "no norms"),
        ("1800 1900 --host NOR", "needs a FILE"),
        ("open.trf 1800:1", "not with their results"),
        ("unrated --remaining 5", "no rating is known"),
    ],
)
def test_bad_input(run, arguments, message):
    result = run("need", *arguments.split())
    assert (result.exit_code > 0, message in result.stderr) == (True, True)


def test_an_early_win_may_be_ignored_however_many_games_remain():
    played = list(zip(field([1500, 1600, 2500, 2500, 2400, 2400]), [1, 1, *[0.5] * 4], strict=True))
    found = arpad.need(2350, played, field(number=5), norm="IM", federation="NOR")
    assert found.needed == 3  # 5/9 against 2422 is 2465.


def test_a_large_swiss_stays_exempt_before_its_last_round_is_paired():
    guests = [arpad.Player(f"G{n}", 2500, title="GM", federation=ABROAD[n]) for n in range(20)]
    more = [
        arpad.Game(guests[n], guests[10 + (n + r) % 10], arpad.Score.DRAW, round=r)
        for r in range(1, 9)
        for n in range(10)
    ]
    event = swiss(field(number=8, federations=["NOR"] * 8), scoring(5, 8), more=more, rounds=9)
    assert arpad.need_in(event, "Me", norm="IM", kind="ordinary", host="NOR").needed == 0.5


def test_a_typed_opponent_orders_a_round_robin_and_adds_no_game():
    found = arpad.need_in(EXAMPLES / "fjord-masters-round-7.trf", "Aune", [2479])
    assert [each.rating for each in found.remaining] == [2479, 2541]


def test_a_double_round_robin_at_half_way():
    found = arpad.need_in(EXAMPLES / "fjord-masters.trf", "Aune", system="double-round-robin")
    assert sum(each.rating for each in found.remaining) == 21_239


@pytest.mark.parametrize("games", [(2000, 1), [2000, 1900], ["2000:win"], {2000: 1}, 2000, "21"])
def test_games_that_are_no_pairs_are_refused(games):
    for call in (arpad.performance, lambda games: arpad.calculate(1800, games)):
        with pytest.raises(arpad.InputError, match="is not a game"):
            call(games)
    with pytest.raises(arpad.InputError, match="is not a game"):
        arpad.need(1800, games, [2000], target=1810)


@pytest.mark.parametrize("opponent", ["2000", 2000])
def test_one_opponent_needs_no_list(opponent):
    alone, listed = (arpad.need(1800, [], each, target=1810) for each in (opponent, [2000]))
    assert alone == listed
