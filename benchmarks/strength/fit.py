"""Fit the model on the games that are not held out, and write `model.json`.

Usage: python -m benchmarks.strength.fit GAMES_FOLDER [OTHER_ENGINE...]
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from arpad.cli.progress import bar
from arpad.strength import engine, features, model
from arpad.strength.analysed import analysed
from arpad.strength.engine import Analysis
from arpad.strength.model import StrengthModel
from benchmarks.strength.data import Sample, Split, load, lot

FOLDS = 5
FEWEST_USES = 60
HABIT_DAMPING, FEATURE_DAMPING = 10, 10
COMPARED_GAMES = 120


def analyses_of(samples: Sequence[Sample], program: str) -> list[Analysis]:
    return analysed([s.play.uci for s in samples], program, engine.name_of(program), bar)


def _circumstances(samples: Sequence[Sample]) -> np.ndarray:
    return np.repeat([list(model.circumstances(s.play).values()) for s in samples], 2, axis=0)


def _folds(samples: Sequence[Sample]) -> np.ndarray:
    """Each side's: by player where there are names, or else by game."""
    return np.array([lot(f"fold {n or s.play.san}", FOLDS) for s in samples for n in s.names])


def _habits(
    samples: Sequence[Sample],
) -> tuple[dict[str, float], dict[tuple[str, ...], np.ndarray]]:
    """The weights, and each game's two scores from a fit without its own side's fold."""
    found = [features.habits(sample.play, side) for sample in samples for side in (0, 1)]
    uses = Counter(habit for each in found for habit in each)
    known = {h: n for n, h in enumerate(sorted(h for h in uses if uses[h] >= FEWEST_USES))}
    cells = [(row, known[h]) for row, each in enumerate(found) for h in each if h in known]
    table = sparse.csr_array(
        (np.ones(len(cells)), tuple(np.transpose(cells))), (len(found), len(known))
    )
    # Each source has a level of its own, which is not for the habits to explain.
    sources = np.repeat(
        [[s.source == each for each in ("2017", "2018", "league")] for s in samples], 2, 0
    )
    table = sparse.hstack([table, 100 * sources, 100 * _circumstances(samples)], "csr")
    ratings, folds = np.ravel([sample.ratings for sample in samples]), _folds(samples)

    def weights(rows: np.ndarray) -> np.ndarray:
        return lsqr(table[rows], ratings[rows] - 1600.0, HABIT_DAMPING, 1e-8, 1e-8)[0][: len(known)]

    scores = np.zeros(len(found))
    for fold in range(FOLDS):
        scores[folds == fold] = table[folds == fold][:, : len(known)] @ weights(folds != fold)
    by_game = dict(zip((sample.play.san for sample in samples), scores.reshape(-1, 2), strict=True))
    return dict(zip(known, weights(folds >= 0).round(1).tolist(), strict=True)), by_game


def _ridge(table: np.ndarray, beside: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    spread = table.std(axis=0)
    both = np.hstack([(table - table.mean(axis=0)) / spread, 100 * beside])
    weights = np.linalg.solve(
        both.T @ both + FEATURE_DAMPING**2 * np.eye(both.shape[1]), both.T @ ratings
    )
    return weights[: len(spread)] / spread


def _player_deviation(samples: Sequence[Sample], errors: np.ndarray) -> float:
    """The root of the mean product of two games' errors, over all pairs by one player."""
    of_player = defaultdict(list)
    for name, error in zip((n for s in samples for n in s.names), errors, strict=True):
        of_player[name].append(error)
    pairs = [(sum(e) ** 2 - np.dot(e, e), len(e) * (len(e) - 1)) for n, e in of_player.items() if n]
    return float(np.sqrt(np.divide(*np.sum(pairs, axis=0))))


def natural_ratings(folder: Path) -> np.ndarray:
    """The only games that were not sampled by rating, club or player."""
    text = (folder / "lichess-dump-2021-head.pgn").read_text("utf-8")
    return np.array(re.findall(r'Elo "(\d+)"', text), float)


def fitted(split: Split, natural: np.ndarray, program: str) -> StrengthModel:
    habits, scores = _habits(split.notation)
    samples = split.fitting
    rows = [
        side
        for sample, analysis in zip(samples, analyses_of(samples, program), strict=True)
        for side in model.both_sides(sample.play, analysis, scores[sample.play.san])
    ]
    table, beside = np.array([list(row.values()) for row in rows]), _circumstances(samples)
    ratings, folds = np.ravel([sample.ratings for sample in samples]), _folds(samples)
    weights, unseen = _ridge(table, beside, ratings), np.zeros(len(rows))
    for fold in range(FOLDS):
        others, centre = folds != fold, table.mean(axis=0)
        theirs = _ridge(table[others], beside[others], ratings[others])
        unseen[~others] = (table[~others] - centre) @ theirs + centre @ weights
    line = np.linalg.lstsq(np.column_stack([ratings, beside]), unseen)[0]
    errors = (unseen - beside @ line[1:]) / line[0] - ratings
    personal = _player_deviation(samples, errors)
    return StrengthModel(
        {engine.name_of(program): 0},
        0,
        round(natural.mean()),
        round(natural.std()),
        round(line[0], 4),
        dict(zip(model.circumstances(samples[0].play), line[1:].round(1).tolist(), strict=True)),
        round(np.sqrt(errors.var() - personal**2)),
        round(personal),
        dict(zip(rows[0], weights.round(4).tolist(), strict=True)),
        habits,
    )


def with_engines(
    fit: StrengthModel, split: Split, program: str, others: Sequence[str]
) -> StrengthModel:
    """An engine that is not measured is taken to be off by about as much as the worst that is."""
    samples = split.fitting[:: len(split.fitting) // COMPARED_GAMES][:COMPARED_GAMES]

    def readings(path: str) -> np.ndarray:
        return np.array([*map(fit.readings, (s.play for s in samples), analyses_of(samples, path))])

    engines = dict(fit.engines if others else model.shipped().engines)
    for other in others:
        shifts = (readings(other) - readings(program)).mean(axis=1)
        engines[name := engine.name_of(other)] = round(shifts.mean())
        margin = 2 * shifts.std() / len(shifts) ** 0.5
        print(f"{name} reads {shifts.mean():+.0f} ± {margin:.0f}; by game, sd {shifts.std():.0f}")
    return fit._replace(engines=engines, other_engine_deviation=max(map(abs, engines.values())))


def write(fit: StrengthModel) -> None:
    Path(model.__file__).with_suffix(".json").write_text(json.dumps(fit._asdict(), indent=1) + "\n")


if __name__ == "__main__":
    games, stockfish = Path(sys.argv[1]), engine.located(None)
    data = load(games)
    write(
        with_engines(fitted(data, natural_ratings(games), stockfish), data, stockfish, sys.argv[2:])
    )
