"""Charts of a fit: ratings with their intervals, and curves with their bands."""

from itertools import cycle

from matplotlib import dates
from matplotlib.figure import Figure

from arpad.bulk.fitting.results import Fit, FitOverTime
from arpad.model.values import count
from arpad.output import fit
from arpad.output.plot_style import COLOURS, LINES

_LONGEST_NAME = 48


def intervals(result: Fit) -> Figure:
    """A panel for each group, since their ratings do not compare."""
    groups = list(fit.groups(result.players, fit.SHOWN, "Ratings"))[: fit.MOST_CHARTS]
    heights = [len(players) + 1 for _, players in groups]
    figure = Figure((9, 0.6 + 0.7 * len(groups) + 0.27 * sum(heights)), layout="constrained")
    panels = figure.subplots(len(groups), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, players) in zip(panels, groups, strict=True):
        rows = range(len(players))
        axes.hlines(rows, players["low"], players["high"], color=COLOURS[0], linewidth=1.5)
        axes.plot(players["rating"], rows, "o", color=COLOURS[0], markersize=5)
        axes.set_yticks(rows, [name[:_LONGEST_NAME] for name in players["name"]])
        axes.set(title=title, ylim=(len(players) - 0.4, -0.6))
    panels[-1].set(xlabel=f"Rating from {count(result.games, 'game')}, with its 95% interval")
    return figure


def curves(result: FitOverTime) -> Figure:
    figure = Figure((9, 5), layout="constrained")
    axes, lines, labels = figure.subplots(), [], []
    for (label, pieces), colour, style in zip(fit.charted(result), cycle(COLOURS), cycle(LINES)):
        for rows in pieces:
            times, marker = rows["time"].to_numpy(), "o" * (len(rows) < 12)
            (line,) = axes.plot(
                times, rows["rating"], color=colour, linestyle=style, marker=marker, markersize=2.5
            )
            axes.fill_between(
                times, rows["low"], rows["high"], color=colour, alpha=0.12, linewidth=0
            )
        lines.append(line)
        labels.append(label[:_LONGEST_NAME])
    axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(axes.xaxis.get_major_locator()))  # type: ignore[no-untyped-call]
    axes.set(
        title=f"Ratings fitted to {count(result.games, 'game')}", ylabel="Rating, with its 95% band"
    )
    figure.legend(lines, labels, loc="outside lower center", ncols=min(3, len(labels) or 1))
    return figure
