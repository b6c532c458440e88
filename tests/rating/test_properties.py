from hypothesis import given
from hypothesis import strategies as st

import arpad
from tests.builders import event, figures


@st.composite
def games(draw):
    ratings = draw(st.lists(st.none() | st.integers(1400, 2850), min_size=3, max_size=7))
    players = [arpad.Player(f"P{n}", rating, k=20) for n, rating in enumerate(ratings)]
    pairs = [(white, black) for white in players for black in players if white is not black]
    extra = draw(st.lists(st.sampled_from(pairs), max_size=25))
    return [(*pair, draw(st.sampled_from([0, 0.5, 1]))) for pair in [*pairs[:2], *extra]]


@given(games())
def test_rate_agrees_with_the_calculator(games):
    for result in arpad.rate(event(*games)).players:
        own = [(b.rating, score) for w, b, score in games if w.name == result.name]
        own += [(w.rating, 1 - score) for w, b, score in games if b.name == result.name]
        alone = arpad.calculate(result.rating, own, k=20, date="2026-03-07")
        assert (result.change, result.new_rating) == (alone.change, alone.new_rating)


@given(games())
def test_colours_and_order_do_not_matter(games):
    mirrored = [(black, white, 1 - score) for white, black, score in reversed(games)]
    assert figures(arpad.rate(event(*mirrored))) == figures(arpad.rate(event(*games)))


@given(games())
def test_every_game_is_counted_or_has_a_reason_on_both_cards(games):
    working = [g for r in arpad.rate(event(*games)).players for g in r.calculation.working]
    assert len(working) == 2 * len(games)
    assert all(game.left_out.article if game.left_out else game.opponent for game in working)
