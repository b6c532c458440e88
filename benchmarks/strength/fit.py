"""Fit both models without the players who are set apart, and write their two files.

Usage: python -m benchmarks.strength.fit GAMES_FOLDER [OTHER_ENGINE...]
"""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import joblib
import numpy as np

from arpad.strength import engine, model
from arpad.strength.evidence import evidence
from arpad.strength.model import Calibration, StrengthModel
from arpad.strength.network import Impression, impressions_of
from benchmarks.strength import calibration, data, machines, network
from benchmarks.strength.data import Sample

COMPARED_GAMES = 150
WIDER_WITH_ENGINE = 1.2
"""Without it, that model's range from ten games held too seldom for test players over 2000."""
FOLDER = Path(model.__file__).parent

Impressions = Mapping[Sample, Impression]


def networks(samples: Sequence[Sample]) -> Impressions:
    """Write the networks. Each game is then judged by the one that has not seen it."""
    work = (joblib.delayed(network.fitted)(samples, fold) for fold in range(network.FOLDS))
    fits, folds = joblib.Parallel(-1)(work), network.folds(samples)
    stacked = {name: np.stack([weights[name] for weights, _ in fits]) for name in fits[0][0]}
    np.savez_compressed(FOLDER / "network.npz", **stacked)
    unseen = impressions_of(np.concatenate([outputs for _, outputs in fits]))
    return dict(zip((samples[n] for n in folds.argsort(kind="stable")), unseen, strict=True))


def shifts(
    fit: Calibration, seen: Impressions, samples: Sequence[Sample], others: Sequence[str]
) -> dict[str, float]:
    """Without other engines to measure, their shifts stay as they are."""

    def levels(program: str) -> np.ndarray:
        analyses = data.analyses_of(samples, program)
        found = (evidence(each.play, seen[each], analyses[each]) for each in samples)
        return np.array([fit.readings(each)[0].level for each in found])

    found = {} if others else dict(model.shipped().shifts)
    by_program = {program: levels(program) for program in (data.stockfish(), *others)}
    for program, own in by_program.items():
        name, shift = engine.name_of(program), own - by_program[data.stockfish()]
        found[engine.version_of(name)] = round(shift.mean())
        margin = 2 * shift.std() / len(shift) ** 0.5
        print(f"{name} reads {shift.mean():+.0f} ± {margin:.0f}; by game, sd {shift.std():.0f}")
    return found


def fitted(learning: list[Sample], seen: Impressions, others: Sequence[str]) -> StrengthModel:
    natural = np.array([each.ratings for each in learning if each.source == data.NATURAL])
    chosen = data.for_the_engine(learning)
    programs = [each for each in seen if each.source == machines.SOURCE]
    analyses = data.analyses_of([*chosen, *programs], data.stockfish())
    moves, with_engine = (
        calibration.calibrated({s: evidence(s.play, seen[s], a) for s, a in each.items()}, natural)
        for each in (dict.fromkeys([*learning, *programs]), analyses)
    )
    wider = round(WIDER_WITH_ENGINE * with_engine.player_deviation)
    with_engine = with_engine._replace(player_deviation=wider)
    compared = chosen[:: len(chosen) // COMPARED_GAMES][:COMPARED_GAMES]
    versions = shifts(with_engine, seen, compared, others)
    return StrengthModel(moves, with_engine, versions, calibration.usual_losses(analyses))


def write(fit: StrengthModel) -> None:
    parts = {k: v if k == "shifts" else v._asdict() for k, v in fit._asdict().items()}
    (FOLDER / "model.json").write_text(json.dumps(parts, indent=1) + "\n")


if __name__ == "__main__":
    people = data.load(Path(sys.argv[1])).learning
    write(fitted(people, networks([*people, *machines.for_learning()]), sys.argv[2:]))
