"""Charts of ratings over time, of calibration and of strength, as PNG or SVG."""

import warnings
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from matplotlib import dates, rc_context
from matplotlib.figure import Figure

from arpad.bulk import frames
from arpad.bulk.comparing import Comparison
from arpad.bulk.fitting.results import Fit, FitOverTime, with_frames_of
from arpad.bulk.frames import FrameKind
from arpad.bulk.replaying import Replay
from arpad.formats import files
from arpad.model import InputError, Place
from arpad.model.messages import Message
from arpad.output import fit_plots, strength_plot
from arpad.output.glicko import TITLES
from arpad.output.plot_style import COLOURS, LINES, STYLE
from arpad.saving import replacing
from arpad.strength.results import Strength

SUFFIXES = (".png", ".svg")

_FEWEST_GAMES = 20
_COMPARED = {**TITLES, "whr": "Whole-history", "file": "The file's ratings", "guess": "Guessing"}


def require_picture(path: files.FilePath) -> None:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(
            "a chart must be a PNG or SVG file", "End its name in .png or .svg", Place(str(path))
        )


def plot(
    result: Replay[FrameKind]
    | Comparison[FrameKind]
    | Fit[FrameKind]
    | FitOverTime[FrameKind]
    | Strength,
    path: files.FilePath,
) -> None:
    """Draw a replay's followed players, a comparison's calibration, a fit, or a strength."""
    if not isinstance(result, Replay | Comparison | Fit | FitOverTime | Strength):
        remedy = (
            "Give the result of `replay`, `compare`, `fit`, `fit_over_time` or `estimate_strength`"
        )
        raise InputError(f"there is no chart of a {type(result).__name__}", remedy)
    require_picture(path)
    with rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        if isinstance(result, Replay | Comparison):
            figure = _ratings(result) if isinstance(result, Replay) else _calibration(result)
        elif isinstance(result, Fit):
            figure = fit_plots.intervals(with_frames_of("polars", result))
        elif isinstance(result, FitOverTime):
            figure = fit_plots.curves(with_frames_of("polars", result))
        else:
            figure = strength_plot.figure_of(result)
        with replacing(Path(path)) as draft:
            figure.savefig(draft, format=Path(path).suffix[1:].lower(), dpi=150)


def _ratings(replay: Replay[FrameKind]) -> Figure:
    if replay.history is None:
        raise InputError(
            "no player was followed, so there is nothing to draw",
            Message("Name the players with {follow}"),
        )
    history = frames.as_table(replay.history)
    figure = Figure((9, 5), layout="constrained")
    axes, several = figure.subplots(), history["pool"].n_unique() > 1
    timed = history["time"].n_unique() > 1
    curves = history.group_by("name", "pool", "id", maintain_order=True)
    lines, labels, banded = [], [], False
    for ((name, pool, _), rows), colour, style in zip(curves, cycle(COLOURS), cycle(LINES)):
        times = rows["time"].to_numpy() if timed else np.arange(1, len(rows) + 1)
        ratings, deviations = (
            rows[each].cast(pl.Float64).to_numpy() for each in ("rating", "deviation")
        )
        marker = "o" if len(rows) < 30 else ""
        lines += axes.plot(
            times,
            ratings,
            color=colour,
            linestyle=style,
            drawstyle="steps-post",
            marker=marker,
            markersize=3,
            linewidth=1.3,
        )
        labels.append(f"{name[:40]} ({pool})" if several else name[:40])
        if not np.isnan(deviations).all():
            axes.fill_between(
                times,
                ratings - deviations,
                ratings + deviations,
                color=colour,
                alpha=0.12,
                step="post",
                linewidth=0,
            )
            banded = True
    if timed:
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(axes.xaxis.get_major_locator()))  # type: ignore[no-untyped-call]
    title = f"{TITLES[replay.system.name]}, by {replay.system.period}"
    axes.set(
        title=title,
        ylabel="Rating, ± one deviation" if banded else "Rating",
        xlabel="" if timed else "Update",
    )
    figure.legend(lines, labels, loc="outside lower center", ncols=min(4, len(labels) or 1))
    return figure


def _calibration(comparison: Comparison[FrameKind]) -> Figure:
    bins, order = (
        frames.as_table(comparison.calibration),
        frames.as_table(comparison.systems)["system"].unique(maintain_order=True),
    )
    order = order.filter((order != "guess") | (len(order) == 1))  # It is a single point.
    fewest = min(_FEWEST_GAMES, comparison.scored // 100)
    across = min(3, len(order))
    figure = Figure((3.4 * across, 3.4 * -(-len(order) // across) + 0.6), layout="constrained")
    for number, system in enumerate(order, 1):
        axes = figure.add_subplot(-(-len(order) // across), across, number, aspect="equal")
        axes.plot([0, 1], [0, 1], color="grey", linewidth=0.8)
        for (tuned,), rows in (
            bins.filter(pl.col("games") >= fewest, system=system)
            .sort("tuned", maintain_order=True)
            .group_by("tuned", maintain_order=True)
        ):
            margins = [rows["scored"] - rows["low"], rows["high"] - rows["scored"]]
            look: dict[str, Any] = {
                "color": COLOURS[tuned],
                "fmt": "s" if tuned else "o",
                "label": "tuned" if tuned else "as given",
            }
            axes.errorbar(
                rows["expected"], rows["scored"], margins, markersize=3.5, linewidth=0.9, **look
            )
        axes.set(
            title=_COMPARED[system],
            xlim=(0, 1),
            ylim=(0, 1),
            xlabel="White's expected score",
            ylabel="White's score",
        )
        if len(axes.containers) > 1:
            axes.legend(loc="upper left")
    figure.suptitle(f"Calibration on {comparison.scored:,} games, with 95% intervals")
    return figure
