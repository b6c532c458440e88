"""Games among players whose true ratings are known, and a plain dense fit of them."""

import numpy as np
import polars as pl

POINTS = 400 / np.log(10)
RESULTS = np.array(["0-1", "1/2-1/2", "1-0"])


def chances(lead, draw_rate):
    """Of a win and of a draw, where draws² is in proportion to wins times losses."""
    score = 1 / (1 + np.exp(-lead / POINTS))
    low, high = np.zeros_like(score), 2 * np.minimum(score, 1 - score)
    for _ in range(40):
        draw = (low + high) / 2
        wins_and_losses = (score - draw / 2) * (1 - score - draw / 2)
        few = (draw * (1 - draw_rate)) ** 2 < 4 * draw_rate**2 * wins_and_losses
        low, high = np.where(few, draw, low), np.where(few, high, draw)
    return score - low / 2, low


def played(chance, white, black, lead, draw_rate, **columns):
    win, draw = chances(np.asarray(lead, float), draw_rate)
    luck = chance.random(len(white))
    result = RESULTS[(luck < win).astype(int) + (luck < win + draw)]
    sides = {"white": [f"P{n}" for n in white], "black": [f"P{n}" for n in black]}
    return pl.DataFrame({**sides, "result": result, **columns})


def pairings(chance, players, games):
    white = chance.integers(players, size=games)
    return white, (white + chance.integers(1, players, games)) % players


def field(seed, players, games, draw_rate=0.3, spread=150):
    """The games, and the true ratings about a mean of 1500."""
    chance = np.random.default_rng(seed)
    truth, (white, black) = chance.normal(0, spread, players), pairings(chance, players, games)
    truth += 1500 - truth.mean()
    return played(chance, white, black, truth[white] - truth[black] + 35, draw_rate), truth


def in_pairs(seed, truth, openings, bias=200):
    """Each opening favours one colour, and is played with both in one round."""
    chance = np.random.default_rng(seed)
    one, other = pairings(chance, len(truth), openings)
    white, black = np.append(one, other), np.append(other, one)
    lead = truth[white] - truth[black] + np.tile(chance.normal(0, bias, openings), 2)
    return played(chance, white, black, lead, 0.4, round=np.tile(np.arange(openings) + 1, 2))


def by_number(players, column):
    return players.sort(pl.col("name").str.slice(1).cast(int))[column].to_numpy()


def covered(players, truth):
    return (by_number(players, "low") <= truth) & (truth <= by_number(players, "high"))


def dense(games, sides, prior):
    """The most likely figures and their covariance, in points, from whole matrices.

    `sides` has White's and Black's columns for each game. `prior` is the precision in points, and
    its last column is White's advantage.
    """
    score = (
        games["result"]
        .replace_strict({"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}, return_dtype=pl.Float64)
        .to_numpy()
    )
    design = np.zeros((len(score), len(prior)))
    for row, (white, black) in zip(design, sides, strict=True):
        row[[white, black, -1]] = np.array([1, -1, 1]) / POINTS
    found = np.zeros(len(prior))
    for _ in range(15):
        expected = 1 / (1 + np.exp(-design @ found))
        hessian = design.T * (expected * (1 - expected)) @ design + prior
        found += np.linalg.solve(hessian, design.T @ (score - expected) - prior @ found)
    low, high, lead = 0, 1, POINTS * design @ found
    for _ in range(25):
        rate = (low + high) / 2
        few = chances(lead, rate)[1].sum() < (score == 0.5).sum()
        low, high = (rate, high) if few else (low, rate)
    variance = expected * (1 - expected) - chances(lead, rate)[1] / 4
    inverse = np.linalg.inv(hessian)
    return found, inverse @ (design.T * variance @ design + prior) @ inverse
