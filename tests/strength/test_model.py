"""The features, the arithmetic of the ranges, and the shipped model on games it has not seen."""

import random

import pytest

import arpad
from tests.builders import pgn_game

pytest.importorskip("chess", reason="the strength extra is not installed")
import chess
import numpy as np

from arpad.strength import clocks, features, games, model, network, pasted, positions
from arpad.strength.model import Reading
from benchmarks.strength import data, machines


def random_game(seed):
    board, chance = chess.Board(), random.Random(seed)
    while not board.is_game_over() and board.ply() < 90:
        board.push(chance.choice(list(board.legal_moves)))
    return board


def surveyed(*boards):
    def row(board, kind):
        return [each.pieces_mask(kind, chess.WHITE) for each in (board, board.mirror())]

    return positions.survey(
        [np.array([row(b, kind) for b in boards], np.uint64).T for kind in chess.PIECE_TYPES]
    )


def test_attacks_agree_with_python_chess():
    boards = [random_game(seed) for seed in range(30)]
    for board, found in zip(boards, surveyed(*boards).attacks.T.tolist(), strict=True):
        assert [set(chess.SquareSet(each)) for each in found] == [
            {square for square in chess.SQUARES if seen.is_attacked_by(chess.WHITE, square)}
            for seen in (board, board.mirror())
        ]


def test_threatened_men():
    """A pawn attacks the defended knight, nothing defends h4, and a pawn defends e4."""
    board = chess.Board("4r1kr/8/8/1p6/2N1P2P/1P3P2/8/4K3 w - - 0 1")
    assert list(chess.SquareSet(int(surveyed(board).threatened[0, 0]))) == [chess.C4, chess.H4]


def test_a_game_is_read_alike_whatever_stands_beside_it():
    some = [[move.uci() for move in random_game(seed).move_stack] for seed in range(5)]
    together = network.impressions(some)
    assert features.moves_of(some).labels.max() < features.LABELS
    for game, seen in zip(some, together, strict=True):
        (alone,) = network.impressions([game])
        assert np.hstack(alone) == pytest.approx(np.hstack(seen), abs=0.01)


def test_the_time_that_moves_took():
    """With 3+2, each has 261 seconds for 40 moves. A clock that falls by 4 means 6 were spent."""
    left = tuple(180 - 4 * (ply // 2) for ply in range(24))
    play = games.Play((), games.Pace("blitz", 260, 2), left)
    assert clocks.summary(play)["time in all moves"] == pytest.approx(np.log(6.5 / (261 / 40)))
    assert clocks.are_usable(play)
    assert not clocks.are_usable(play._replace(pace=games.Pace("rapid", 600)))


FIT = {"mean": 1500, "deviation": 300, "game_deviation": 480, "player_deviation": 320}


def test_the_estimate_and_the_range_follow_bayess_rule():
    """Four games leave a deviation of 400, so a reading weighs 9/25, and 81/97 for the range.

    The range is 1500 + 500 * 81/97 = 1918, give or take 1.2816 * 400 * 9/√97 = 468.
    """
    fit = model.shipped().moves._replace(stretch=1, **FIT)
    assert fit.range([Reading(2000, 0)] * 4) == (1680, 1450, 2390)
    assert fit.range([Reading(2000, 200)] * 4) == (1760, 1530, 2470)  # 100 * 81/97 more
    assert fit.margin_of_change(4, 1500) == 240  # 1.96 * 9/25 * 480 * √(2/4)
    assert fit._replace(stretch=1.5).margin_of_change(4, 2400) == 360


@pytest.mark.parametrize("fit", [model.shipped().moves, model.shipped().engine], ids=range(2))
def test_ranges_are_in_order_and_no_wider_than_promised(fit):
    for number, widest in ((1, 900), (10, 450)):
        found = [fit.range([Reading(level, 0)] * number) for level in range(-1500, 5000, 7)]
        assert all(low <= estimate <= high <= low + widest for estimate, low, high in found)
        assert found == sorted(found)
        assert (found[0].beyond, found[-1].beyond) == ("below", "above")


def test_a_masters_classical_games_have_no_upper_figure():
    fit = model.shipped().moves
    assert fit.range([Reading(2400, 0, is_classical=True)] * 10).high == 3000
    assert fit.range([Reading(2400, 0)] * 10).high < 3000


def test_a_game_against_random_moves_does_not_drag_a_level_down():
    fit, usual = model.shipped().moves, [Reading(2000, 0)] * 3
    against_random = Reading(900, 300, engine_odds=0.5)
    assert fit.range([*usual, against_random]) == fit.range(usual)
    assert not fit.range([against_random]).is_known
    assert fit.range([against_random] * 3).beyond == "above"


def test_play_that_is_more_like_an_engines_than_any_persons_is_above_the_scale():
    """With four games the limit has gone 0.5 / 0.684 of the way from 3 to -4, and is -2.1."""
    fit = model.shipped().moves._replace(likeness_limits=(3, -4))

    def at_the_top(likeness, games):
        return fit.range([Reading(1800, 0, likeness=likeness)] * games).count(3000)

    assert [at_the_top(2.9, 1), at_the_top(-2.2, 4), at_the_top(-4.1, 100)] == [0] * 3
    assert [at_the_top(3.1, 1), at_the_top(-2, 4), at_the_top(-3.1, 10)] == [1] * 3
    assert [at_the_top(4.1, 1), at_the_top(-1, 4), at_the_top(-2.9, 10)] == [3] * 3


def as_pgn(samples):
    def moves(sample):
        return chess.Board().variation_san(map(chess.Move.from_uci, sample.play.uci))

    return "".join(pgn_game(*sample.names, moves=moves(sample)) for sample in samples)


def test_an_engine_against_random_moves_comes_out_at_the_two_ends(stockfish):
    text = as_pgn(machines.match(machines.STRONG, machines.RANDOM, 10, "ends"))
    for engine in (stockfish, "none"):
        found = [
            arpad.estimate_strength(pgn=text, player=name, engine=engine).levels[0].range.beyond
            for name in (machines.STRONG, machines.RANDOM)
        ]
        assert found == ["above", "below"]


def test_the_range_holds_in_every_band_of_unseen_real_games(shared, no_engine):
    text = (shared / "games/lichess-2018-by-band.pgn").read_text("utf-8")
    held = {band: [] for band in range(5)}
    for entry in pasted.read(text, "games").games:
        play, _, reason = games.parsed(entry)
        if not reason and not data.lot("test" + "".join(play.uci), 6):
            pgn = f'[Event "{entry.header.tag("event")}"]\n{" ".join(entry.words)}'
            rating, found = (
                int(entry.header.tag("whiteelo")),
                arpad.estimate_strength(pgn=pgn).games[0],
            )
            held[data.band(rating)].append(found.white.low <= rating <= found.white.high)
    assert min(np.mean(each) for each in held.values()) >= 0.7
