"""Fit what turns evidence into ranges, on games that the network which judged them had not seen."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import optimize, special

from arpad.strength.errors import PHASES, AnalysedMove
from arpad.strength.evidence import Evidence, Named
from arpad.strength.losses import UsualLosses
from arpad.strength.model import BEND, Calibration, weighed
from arpad.strength.results import HIGHEST, LOWEST
from benchmarks.strength import data, machines
from benchmarks.strength.data import Sample

Games = Mapping[Sample, Evidence]

DAMPING = 10
SHOWN_GAP = 0.3
"""Where the players are far apart, the figures show this share of it. More would blur equals."""
FAR_APART, EQUAL = 300, 50


def _table(rows: Sequence[Named]) -> np.ndarray:
    return np.array([list(row.values()) for row in rows], float)


def _named(names: Named, weights: np.ndarray) -> dict[str, float]:
    return {name: float(f"{weight:.5g}") for name, weight in zip(names, weights, strict=True)}


def _regressed(
    table: np.ndarray, target: np.ndarray, weights: np.ndarray | float = 1
) -> np.ndarray:
    """Ridge regression. A constant column has no spread, and so is not damped."""
    root = np.sqrt(weights * np.ones(len(table)))
    rows = np.vstack([table * root[:, None], np.diag(np.sqrt(DAMPING) * table.std(0))])
    return np.linalg.lstsq(rows, np.pad(target * root, (0, table.shape[1])))[0]


def _evenly(ratings: np.ndarray) -> np.ndarray:
    """Weights under which every band counts alike."""
    bands = np.digitize(ratings, data.BANDS)
    return len(bands) / np.bincount(bands)[bands] / (len(data.BANDS) + 1)


def _levels(games: Games) -> np.ndarray:
    return np.array([sum(each.ratings) / 2 for each in games])


def _level(games: Games) -> tuple[Named, Named, float]:
    """The score that best predicts the rating, and then the line of that score on the rating.

    A line fitted in that direction does not depend on which ratings happened to be sampled.
    """
    first, ratings = next(iter(games.values())), _levels(games)
    table, pace = (
        _table([e.level for e in games.values()]),
        _table([e.pace for e in games.values()]),
    )
    even = _evenly(ratings)
    weights = _regressed(np.hstack([table, pace, pace[:, :1] ** 0]), ratings, even)[
        : table.shape[1]
    ]
    causes = np.column_stack([ratings, (ratings - BEND).clip(0), pace]) * np.sqrt(even)[:, None]
    slope, bend, *of_pace = np.linalg.lstsq(causes, table @ weights * np.sqrt(even))[0]
    level, pace = (
        _named(first.level, weights / slope),
        _named(first.pace, -np.array(of_pace) / slope),
    )
    return level, pace, round(slope / (slope + bend), 3)


def _clocks(games: Games, fit: Calibration) -> Named:
    """The correction keeps the reading's slope, and its value at the mean."""
    games = {s: e for s, e in games.items() if e.clocks and s.source == data.NATURAL}
    plain = np.array([fit.readings(e._replace(clocks=None))[0].level for e in games.values()])
    table, ratings = _table([e.clocks for e in games.values()]), _levels(games)
    _, of_level, *of_clocks = _regressed(np.column_stack([plain**0, plain, table]), ratings)
    weights = np.array([of_level, *of_clocks])
    both = np.column_stack([plain, table])
    weights *= np.polyfit(ratings, plain, 1)[0] / np.polyfit(ratings, both @ weights, 1)[0]
    names = {"one": 0, "level": 0, **next(iter(games.values())).clocks}
    return _named(names, [plain.mean() - (both @ weights).mean(), *weights])


def _lead(games: Games) -> tuple[Named, float]:
    games = {s: e for s, e in games.items() if s.source != "rapid-evals"}
    table = _table([each.lead for each in games.values()])
    gaps = np.array([np.subtract(*each.ratings) for each in games])
    weights, far = _regressed(table, gaps), abs(gaps) > FAR_APART
    weights *= SHOWN_GAP * abs(gaps[far]).sum() / (table[far] @ weights @ np.sign(gaps[far]))
    clear = np.quantile(abs(table[abs(gaps) <= EQUAL] @ weights), 0.9)
    return _named(next(iter(games.values())).lead, weights), round(clear)


def _engine_odds(games: Games, sides: Sequence[data.Side]) -> Named:
    """Logistic regression, which tells the strong engine's sides from the others."""
    rows = [games[sample].mastery[colour] for sample, colour in sides]
    table = _table(rows)
    table /= (spread := np.where(varies := table.std(0) > 1e-9, table.std(0), 1))
    signs = np.array([1 if _is(machines.STRONG, side) else -1 for side in sides])

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        damped, margins = DAMPING * weights * varies, signs * (table @ weights)
        gradient = damped - (signs * special.expit(-margins)) @ table
        return damped @ weights / 2 - special.log_expit(margins).sum(), gradient

    return _named(rows[0], optimize.minimize(cost, np.zeros(len(spread)), jac=True).x / spread)


def _is(kind: str, side: data.Side) -> bool:
    return side.sample.source == machines.SOURCE and side.name == kind


def _beyond(games: Games, people: Games) -> tuple[Named, Named, list[float]]:
    """The weights against random moves and against others, and how far people get on the latter."""
    wins, real = [], []
    for side in data.sides(games):
        if _is(machines.RANDOM, side._replace(colour=1 - side.colour)):
            wins += [side] * (not _is(machines.RANDOM, side))
        elif side.sample in people or _is(machines.STRONG, side):
            real.append(side)
    likeness = _engine_odds(games, real)
    score = {s: weighed(likeness, games[s.sample].mastery[s.colour]) for s in data.sides(people)}
    most = max(score.values()), max(np.mean([score[s] for s in ten]) for ten in data.tens(score))
    return _engine_odds(games, wins), likeness, [round(each + 0.05, 1) for each in most]


def _deviations(games: Games, fit: Calibration) -> tuple[int, int]:
    """The two parts of the error, from its variance with one game and with ten.

    Tens under 1600 err least, and are left out so that the narrower range holds in every band.
    """
    readings = {sample: fit.readings(found) for sample, found in games.items()}

    def variance(groups: Sequence[Sequence[data.Side]]) -> float:
        ratings = np.array([*map(data.mean_rating, groups)])
        own = ([readings[side.sample][side.colour] for side in each] for each in groups)
        errors = np.clip([*map(fit.mean_reading, own)], LOWEST, HIGHEST) - ratings
        return np.average(errors**2, weights=_evenly(ratings))

    one = variance([[side] for side in data.sides(games)])
    ten = variance([each for each in data.tens(data.sides(games)) if each[0].rating >= 1600])
    of_game = (one - ten) * data.TEN / (data.TEN - 1)
    return round(of_game**0.5), round((one - of_game) ** 0.5)


def calibrated(games: Games, natural: np.ndarray) -> Calibration:
    """The ratings of 2017 are too old to set the scale."""
    people = {s: e for s, e in games.items() if s.source not in (machines.SOURCE, "2017")}
    (level, pace, stretch), (lead, clear_lead) = _level(people), _lead(people)
    mastery, likeness, limits = _beyond(games, people)
    fit = Calibration(
        mean=round(natural.mean()),
        deviation=round(natural.std()),
        level=level,
        pace=pace,
        clocks={},
        lead=lead,
        mastery=mastery,
        likeness=likeness,
        likeness_limits=limits,
        stretch=stretch,
        game_deviation=0,
        player_deviation=0,
        clear_lead=clear_lead,
    )
    fit = fit._replace(clocks=_clocks(people, fit))
    of_game, of_player = _deviations(people, fit)
    return fit._replace(game_deviation=of_game, player_deviation=of_player)


def usual_losses(analyses: Mapping[Sample, Sequence[AnalysedMove]]) -> UsualLosses:
    """A curve for each phase, and how far the shares in ten games of one player scatter."""

    def sums(side: data.Side) -> list[tuple[int, float]]:
        own = [move for move in analyses[side.sample][side.colour :: 2] if move.is_open]
        parts = ([move.loss for move in own if move.phase == phase] for phase in PHASES)
        return [(len(part), sum(part)) for part in parts]

    tens = data.tens(data.sides(s for s in analyses if s.source != machines.SOURCE))
    moves, lost = np.array([np.sum([*map(sums, ten)], 0) for ten in tens]).transpose(2, 1, 0)
    ratings = np.array([*map(data.mean_rating, tens)])

    def curve(n: np.ndarray, loss: np.ndarray) -> list[float]:
        def mean(rating: np.ndarray, start: float, slope: float) -> np.ndarray:
            return n * np.exp(start + slope * rating)

        found = optimize.curve_fit(mean, ratings, loss, (-3, 0), np.sqrt(n + 1))[0]
        return [float(f"{each:.4g}") for each in found]

    curves = dict(zip(PHASES, map(curve, moves, lost), strict=True))
    expected = moves * [np.exp(start + slope * ratings) for start, slope in curves.values()]
    usual = expected / expected.sum(0)
    scatter = (lost / lost.sum(0) - usual) ** 2 * expected.sum(0)
    return UsualLosses(curves, round(scatter.sum() / (usual * (1 - usual)).sum(), 3))
