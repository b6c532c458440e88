"""The comparison of how well systems predict. Every prediction uses earlier games only."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Unpack

import numpy as np
import polars as pl

from arpad.bulk import frames, run
from arpad.bulk.frames import FrameKind, FrameLike, Games
from arpad.bulk.predictions import Predictions
from arpad.bulk.systems import BASELINES, COMPARED, Given, RatingSystem
from arpad.events.reading import read_options
from arpad.formats.column_map import Columns
from arpad.formats.files import FilePath
from arpad.formats.stream.options import StreamOptions
from arpad.model import InputError, values
from arpad.model.messages import Message, Setting, assumption, by_importance, warning
from arpad.progress import Progress, silent
from arpad.sources.fide_lists import FideLists

EARLIER_SHARE = 0.7
_MOST_TRIALS = 150
_MOST_FITTED = 10_000_000
_GUESSING = math.log(2) + 1e-9

# What is fitted, with the size of a first step. FIDE's rules have nothing free.
FITTED: dict[str, dict[str, float]] = {
    "elo": {"k": 10, "advantage": 30},
    "glicko": {"deviation": -100, "c": -15, "advantage": 30},
    "glicko2": {"deviation": -100, "volatility": -0.02, "advantage": 30},
    "lichess": {"deviation": -200, "volatility": -0.03, "advantage": 30},
    "whr": {"deviation": -50, "drift": -15, "advantage": 30},
    "file": {"advantage": 30},
}


@dataclass(frozen=True)
class Comparison(Generic[FrameKind]):
    """How well each system predicted the games."""

    games: int
    scored: int
    """The games, at the end, that the figures rest on."""
    systems: FrameKind = field(repr=False)
    """The best first, and the baselines last."""
    calibration: FrameKind = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)


def compare(
    *games: Games[FrameKind] | Sequence[Games[FrameKind]],
    systems: Collection[str] = (),
    tune: bool = False,
    split: float | None = None,
    period: str | None = None,
    rating_list: FilePath | FideLists | FrameLike | None = None,
    floor: bool = True,
    one_pool: bool = False,
    cluster: str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    progress: Progress = silent,
    **parameters: Unpack[Given],
) -> Comparison[FrameKind]:
    """Score systems on files, globs or data frames. The options are the command's.

    Only the games after the share `split` are scored. `tune` fits parameters on those before it.
    """
    names = dict.fromkeys([systems] if isinstance(systems, str) else systems or COMPARED)
    chosen = [RatingSystem.of(name, period, parameters, strict=False) for name in names]
    share = values.parse_parameter(
        "split", split if split is not None else EARLIER_SHARE if tune else 0
    )
    fixed = [name for name, value in parameters.items() if value is not None]
    if unused := [name for name in fixed if all(name not in each.parameters for each in chosen)]:
        raise InputError(
            f"none of these systems has {unused[0].replace('_', ' ')}",
            Message(
                "Leave out {}, or name a system that has it with {systems}", Setting(unused[0])
            ),
        )
    sources, with_file = run.flattened(games), any(each.name == "file" for each in chosen)
    options = read_options(encoding, date_order, columns=columns)
    reading = StreamOptions(**vars(options), one_pool=one_pool, ratings=with_file)
    with run.loaded(sources, rating_list, cluster, reading, progress) as found:
        size, earlier = found.spool.size, int(share * found.spool.size)
        if tune and not earlier:
            raise InputError(
                "there are no earlier games to fit on",
                Message("Give more games, or a larger {split}"),
            )
        predictions, notes = Predictions(found, floor), list(found.notes)
        with_ratings = predictions.with_ratings(earlier) if with_file else 0
        chosen = list(_possible(chosen, bool(systems), size, size - earlier, with_ratings, notes))
        entries = [(system, False) for system in chosen]
        if tune:
            fitted = (
                system for system in progress(chosen, "Fitting", "systems") if system.name in FITTED
            )
            entries += [(_tuned(system, fixed, predictions, earlier), True) for system in fitted]
        boards = [
            predictions.scored(system, earlier, size)
            for system, _ in progress(entries, "Scoring", "systems")
        ]

    ranked = sorted(
        zip(entries, boards, strict=True),
        key=lambda each: (each[0][0].name in BASELINES, each[1].log_loss),
    )
    best = ranked[0][1]
    rows: list[dict[str, Any]] = []
    curves: list[dict[str, object]] = []
    for (system, tuned), board in ranked:
        label = {"system": system.name, "tuned": tuned}
        rows.append(
            {
                "system": system.name,
                **board.figures(best),
                **label,
                "period": str(system.period),
                **dict.fromkeys(Given.__annotations__),
                **{n: float(v) for n, v in system.parameters.items()},
            }
        )
        curves += ({**label, **row} for row in board.calibration())
    library = frames.library_of(sources[0])
    tables = (
        frames.converted(pl.DataFrame(each, infer_schema_length=None), library)
        for each in (rows, curves)
    )
    if worse := [label_of(row) for row in rows if row["log_loss"] > _GUESSING]:
        note = "Always guessing ½ predicts these games better than: {}"
        notes.append(warning(note, values.some(worse, len(worse))))
    return Comparison(size, size - earlier, next(tables), next(tables), by_importance(notes))


def _possible(
    chosen: list[RatingSystem],
    named: bool,
    games: int,
    scored: int,
    with_ratings: int,
    notes: list[str],
) -> Iterator[RatingSystem]:
    """A system that was not `named` is left out where it has no place."""
    for system in chosen:
        if system.name == "file" and not with_ratings:
            if named:
                remedy = Message("Leave out {}", Setting("systems", "file"))
                raise InputError("no game that is scored has both players' ratings", remedy)
        elif system.name == "whr" and games > _MOST_FITTED and not named:
            note = "Whole-history rating is left out, as it holds every game in memory. Give {}"
            notes.append(Message(note, Setting("systems", "whr")))
        else:
            if system.name == "file" and with_ratings < scored:
                note = (
                    "The baseline `file` takes the players to be equal in {} without both ratings"
                )
                notes.append(assumption(note, values.count(scored - with_ratings, "game")))
            yield system


def label_of(row: dict[str, Any]) -> str:
    return f"{row['system']}{', tuned' if row['tuned'] else ''}"


def _tuned(
    system: RatingSystem, fixed: Collection[str], predictions: Predictions, stop: int
) -> RatingSystem:
    """The parameters with the least log loss on the games before `stop`."""
    from scipy.optimize import minimize

    steps = {name: step for name, step in FITTED[system.name].items() if name not in fixed}
    if not steps:
        return system
    start, scale = (
        np.array([system.parameters[name] for name in steps]),
        np.array(list(steps.values())),
    )
    low, high = np.array([values.PARAMETERS[name] for name in steps]).T

    def at(point: np.ndarray) -> RatingSystem:
        # Three digits, so that the figures printed give the score printed.
        figures = (float(f"{figure:.3g}") for figure in np.clip(start + point * scale, low, high))
        return system.varied(dict(zip(steps, figures, strict=True)))

    simplex = np.vstack([np.zeros(len(steps)), np.eye(len(steps))])
    options = {"initial_simplex": simplex, "maxfev": _MOST_TRIALS, "xatol": 0.02, "fatol": 1e-6}
    best = minimize(
        lambda x: predictions.scored(at(x), 0, stop).log_loss,
        simplex[0],
        method="Nelder-Mead",
        options=options,
    )
    return at(best.x)
