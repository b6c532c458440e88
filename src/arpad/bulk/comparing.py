"""The comparison of how well systems predict. Every prediction uses earlier games only."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Generic, Unpack

import numpy as np
import polars as pl

from arpad.bulk import frames, run
from arpad.bulk.frames import FrameKind, FrameLike, Games
from arpad.bulk.loading import LoadedGames
from arpad.bulk.scoring import Scoreboard
from arpad.bulk.systems import NAMES, Given, RatingSystem
from arpad.events.reading import read_options
from arpad.formats.column_map import Columns
from arpad.formats.files import FilePath
from arpad.formats.stream.options import StreamOptions
from arpad.model import InputError, values
from arpad.model.messages import Message, Setting, by_importance
from arpad.progress import Progress, silent
from arpad.sources.fide_lists import FideLists

EARLIER_SHARE = 0.7
_MOST_TRIALS = 150

# What is fitted, with the size of a first step. FIDE's rules have nothing free.
FITTED: dict[str, dict[str, float]] = {
    "elo": {"k": 10, "advantage": 30},
    "glicko": {"deviation": -100, "c": -15, "advantage": 30},
    "glicko2": {"deviation": -100, "volatility": -0.02, "advantage": 30},
    "lichess": {"deviation": -200, "volatility": -0.03, "advantage": 30},
}


@dataclass(frozen=True)
class Comparison(Generic[FrameKind]):
    """How well each system predicted the games."""

    games: int
    scored: int
    """The games, at the end, that the figures rest on."""
    systems: FrameKind = field(repr=False)
    """The best first."""
    calibration: FrameKind = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)


def compare(
    *games: Games[FrameKind] | Sequence[Games[FrameKind]],
    systems: Collection[str] = NAMES,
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
    names = dict.fromkeys([systems] if isinstance(systems, str) else systems or NAMES)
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
    sources = run.flattened(games)
    options = read_options(encoding, date_order, columns=columns)
    reading = StreamOptions(**vars(options), one_pool=one_pool)
    with run.loaded(sources, rating_list, cluster, reading, progress) as found:
        size, earlier = found.spool.size, int(share * found.spool.size)
        if tune and not earlier:
            raise InputError(
                "there are no earlier games to fit on",
                Message("Give more games, or a larger {split}"),
            )
        entries = [(system, False) for system in chosen]
        if tune:
            fitted = (
                system for system in progress(chosen, "Fitting", "systems") if system.name in FITTED
            )
            entries += [(_tuned(system, fixed, found, floor, earlier), True) for system in fitted]
        boards = [
            _scored(system, found, floor, earlier, size)
            for system, _ in progress(entries, "Scoring", "systems")
        ]

    best = min(boards, key=lambda board: board.log_loss)
    rows: list[dict[str, object]] = []
    curves: list[dict[str, object]] = []
    for (system, tuned), board in sorted(
        zip(entries, boards, strict=True), key=lambda each: each[1].log_loss
    ):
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
    return Comparison(size, size - earlier, next(tables), next(tables), by_importance(found.notes))


def _scored(
    system: RatingSystem, found: LoadedGames, floor: bool, first: int, stop: int
) -> Scoreboard:
    """Rate the games up to `stop`, and score those from `first`."""
    rater, _ = run.started(system, found, floor)
    board, done = Scoreboard(stop - first), 0
    for games in found.spool:
        games = games.part(0, stop - done)
        expected = np.empty(len(games.halves))
        rater.rate(games, expected)
        skipped = max(0, first - done)
        board.add(expected[skipped:], games.halves[skipped:])
        done += len(expected)
        if done == stop:
            break
    return board


def _tuned(
    system: RatingSystem, fixed: Collection[str], found: LoadedGames, floor: bool, stop: int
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
        lambda x: _scored(at(x), found, floor, 0, stop).log_loss,
        simplex[0],
        method="Nelder-Mead",
        options=options,
    )
    return at(best.x)
