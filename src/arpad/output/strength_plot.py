"""The chart of one player's strength: each game, the trend, and the rating that the games give."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arpad.model import InputError
from arpad.model.messages import Message
from arpad.output import strength
from arpad.output.plot_style import COLOURS
from arpad.strength.results import Strength, StrengthLevel, Trend

_MOST_BARS = 40


def figure_of(result: Strength) -> Figure:
    if not result.levels:
        raise InputError(
            "a chart shows one player's games, and there are none",
            Message("Say whose they are with {player} or {side}"),
        )
    figure = Figure((9, 1.2 + 3.8 * len(result.levels)), layout="constrained")
    panels = figure.subplots(len(result.levels), squeeze=False)[:, 0]
    for axes, level in zip(panels, result.levels, strict=True):
        _panel(axes, result, level)
    figure.suptitle(
        f"{strength.whose(result)[:40]}: strength from the moves, not an official rating"
    )
    return figure


def _panel(axes: Axes, result: Strength, level: StrengthLevel) -> None:
    own = [
        (game, found)
        for game in result.games
        if game.side is not None and game.speed == level.speed
        if (found := (game.white, game.black)[game.side])
    ]
    estimates, lows, highs = np.transpose([found for _, found in own])
    estimates = np.where([found.is_known for _, found in own], estimates, np.nan)
    margins = [estimates - lows, highs - estimates] if len(own) <= _MOST_BARS else None
    look = {"color": "grey", "ecolor": "lightgrey", "markersize": 3.5, "label": "One game"}
    axes.errorbar(range(len(own)), estimates, margins, fmt="o", **look)  # type: ignore[arg-type]
    if trend := next((each for each in result.trends if each.speed == level.speed), None):
        _trend(axes, trend, {game.number: at for at, (game, _) in enumerate(own)})
    else:
        whole = {"color": COLOURS[0], "label": "All games"}
        axes.axhspan(level.range.low, level.range.high, alpha=0.15, linewidth=0, **whole)  # type: ignore[arg-type]
    labels = [str(game.day or f"Game {game.number}") for game, _ in own]
    ticks = {round(at) for at in MaxNLocator(6, integer=True).tick_values(0, len(own))}
    ticks &= set(range(len(own)))
    axes.set_xticks(sorted(ticks), [labels[at] for at in sorted(ticks)])
    title = f"{level.speed.capitalize()}: {strength.span(level.range)}, {strength.detail(level)}"
    axes.set(title=title, ylabel="Lichess's scale, with 80% ranges")
    axes.set_xlabel(strength.verdict(trend) if trend else "", fontsize="small")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=3)


def _trend(axes: Axes, trend: Trend, places: dict[int, int]) -> None:
    across = [places[point.game] for point in trend.points]
    estimates, lows, highs = np.transpose([point.range for point in trend.points])
    axes.plot(across, estimates, color=COLOURS[0], label="The games around it", zorder=3)
    axes.fill_between(across, lows, highs, color=COLOURS[0], alpha=0.15, linewidth=0)
    if rated := [(places[point.game], point.rating) for point in trend.points if point.rating]:
        label = strength.rating_label(trend)
        axes.plot(*np.transpose(rated), color=COLOURS[1], linestyle="dashed", label=label, zorder=3)
