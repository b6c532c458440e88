import math
from collections import Counter, defaultdict
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arpad
from arpad import Player
from arpad.tournament.forecast.odds import OddsModel
from benchmarks import odds
from tests.builders import EXAMPLES, event

MODEL = OddsModel.of("standard")
A, B, C, D = (Player(n, r, k=20) for n, r in zip("ABCD", (2500, 2420, 2350, 2300), strict=True))
TABLE = "name,rating\nA,2500\nB,2400\n"


def enumerated(played, pairings):
    """Every way that the pairings can end: each player's chance of first, score and changes."""
    first, expected, changes = Counter(), Counter(), defaultdict(Counter)
    for outcome in product(range(3), repeat=len(pairings)):
        chance = math.prod(p[2][n] for p, n in zip(pairings, outcome, strict=True))
        games = [*played, *((*p[:2], n / 2) for p, n in zip(pairings, outcome, strict=True))]
        cards = defaultdict(list)
        for white, black, score in games:
            cards[white].append((black.rating, score))
            cards[black].append((white.rating, 1 - score))
        scores = {player: sum(score for _, score in card) for player, card in cards.items()}
        leaders = [player for player in scores if scores[player] == max(scores.values())]
        for player, card in cards.items():
            first[player.name] += chance * (player in leaders) / len(leaders)
            expected[player.name] += chance * scores[player]
            changes[player.name][arpad.calculate(player.rating, card, k=20).change] += chance
    return first, expected, changes


def either_colour(one, other):
    both = MODEL.chances(one.rating, other.rating) + MODEL.chances(other.rating, one.rating)[::-1]
    return one, other, both / 2


def coloured(white, black):
    return white, black, MODEL.chances(white.rating, black.rating)


def quantile(chances, share):
    return min(x for x in chances if sum(p for y, p in chances.items() if y <= x) >= share)


@pytest.mark.parametrize(
    ("played", "cycles", "pairings"),
    [
        (
            [(D, A, 1), (B, C, 0.5)],
            1,
            [either_colour(*p) for p in [(A, B), (A, C), (B, D), (C, D)]],
        ),
        ([(A, B, 0), (C, A, 0)], 2, [coloured(*p) for p in [(B, A), (A, C), (B, C), (C, B)]]),
        ([(B, A, 1)], 5, [*(coloured(*p) for p in [(A, B), (A, B), (B, A)]), either_colour(A, B)]),
    ],
)
def test_against_exact_enumeration(played, cycles, pairings):
    first, expected, changes = enumerated(played, pairings)
    for row in arpad.forecast(event(*played), cycles=cycles).players:
        mine = changes[row.name]
        assert row.first_place == pytest.approx(first[row.name], abs=0.005)
        assert row.expected_score == pytest.approx(expected[row.name])
        assert row.expected_change == pytest.approx(sum(float(x) * p for x, p in mine.items()))
        assert (row.change_low, row.change_high) == (quantile(mine, 0.05), quantile(mine, 0.95))


def test_a_tie_for_first_is_split():
    rows = arpad.forecast(event((A, B, 1), (B, A, 1)), cycles=2).players
    assert {(r.first_place, r.outright_first, r.shared_first) for r in rows} == {(0.5, 0, 1)}


def test_a_seed_repeats_and_another_differs(run_json):
    path = EXAMPLES / "fjord-masters-round-7.trf"
    one, again, other = (run_json("forecast", path, "--seed", n)["players"] for n in (1, 1, 2))
    assert one == again != other
    assert sum(row["first_place"] for row in one) == pytest.approx(1)
    assert sum(row["expected_score"] for row in one) == pytest.approx(45)


@given(st.integers(100, 3500), st.integers(100, 3500), st.sampled_from(arpad.RatingType))
def test_the_chances_are_chances(white, black, kind):
    model = OddsModel.of(kind)
    loss, draw, win = model.chances(white, black)
    ties = model.draws + model.draws_by_level * (max(2000, (white + black) / 2) - 2600) / 100
    assert (min(loss, draw, win) >= 0, loss + draw + win) == (True, pytest.approx(1))
    assert abs(white - black) > 1500 or draw == pytest.approx(math.exp(ties) * (win * loss) ** 0.5)


def test_the_shipped_odds_beat_a_fixed_draw_rate_on_later_games(shared):
    for kind, games in odds.by_speed(shared / "games/masters.parquet").items():
        earlier, later = odds.split(games)
        ours = odds.chances(OddsModel.of(kind), later)
        fixed = odds.with_fixed_draws(ours @ [0, 0.5, 1], (earlier["halves"] == 1).mean())
        assert odds.losses(ours, later).mean() < odds.losses(fixed, later).mean()
        assert odds.fitted(earlier) == pytest.approx(OddsModel.of(kind), rel=0.02)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE, [], "length is not given"),
        (TABLE, ["--games", 0], "impossible"),
        (TABLE, ["--games", 2, "--runs", "many"], "impossible"),
        (TABLE + "C,\n", [], "'C' has no rating"),
        (TABLE + "A,2500\n", [], "listed twice"),
        ("name,rating\nA,2500\n", [], "one player"),
        ((EXAMPLES / "harbour-open.trf").read_text("utf-8"), [], "Swiss"),
    ],
    ids=range(7),
)
def test_bad_input(run, write, text, options, message):
    result = run("forecast", write("players.csv", text), *options)
    assert (result.exit_code, message in result.stderr) == (1, True)
