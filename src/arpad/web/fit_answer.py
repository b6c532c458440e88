"""What the page for a fit shows."""

import datetime as dt
from typing import NamedTuple

import polars as pl

from arpad.bulk.fitting.fit import fit, fit_over_time
from arpad.bulk.fitting.results import Fit, FitOverTime
from arpad.formats.files import Upload
from arpad.model import InputError
from arpad.model.messages import Message
from arpad.output import fit as fit_output
from arpad.output.fit import SHOWN, Table
from arpad.web import charts, downloads
from arpad.web.charts import Chart
from arpad.web.downloads import Download
from arpad.web.forms import Fields

_MOST_FOLLOWED = 6
_MOST_POINTS = 400


class Bar(NamedTuple):
    """A rating and its interval, in percent of the chart's width."""

    name: str
    low: float
    rating: float
    high: float


class Bars(NamedTuple):
    title: str
    chart: Chart
    bars: list[Bar]


class FitAnswer(NamedTuple):
    summary: list[str]
    tables: list[Table]
    intervals: list[Bars]
    curves: Chart | None
    legend: list[str]
    notes: tuple[str, ...]
    download: Download


def answer(form: Fields, files: list[Upload]) -> FitAnswer:
    result = _fitted(form, files)
    intervals, curves, legend = [], None, list[str]()
    if isinstance(result, Fit):
        groups = list(fit_output.groups(result.players, SHOWN, "Intervals"))
        intervals = [_bars(*each) for each in groups[: fit_output.MOST_CHARTS]]
    elif followed := list(fit_output.charted(result)):
        curves, legend = _curves([pieces for _, pieces in followed]), [each[0] for each in followed]
    return FitAnswer(
        fit_output.summary(result),
        list(fit_output.shown_tables(result, SHOWN, superiority=True)),
        intervals,
        curves,
        legend,
        result.notes,
        downloads.of_ratings(fit_output.rows_of(result, None)["players"]),
    )


def _fitted(form: Fields, files: list[Upload]) -> Fit | FitOverTime:
    options = form.options("start", "scale", "advantage", "columns", "date_order", "encoding")
    options |= {name: form.ticked(name) for name in ("file_ratings", "by_pool")}
    options["anchors"] = _several(form, "anchors")
    follow, at, prior = _several(form, "follow"), form.get("at"), not form.ticked("no_prior")
    if not (form.ticked("over_time") or follow or at):
        return fit(files, prior=prior, **options)
    if not prior:
        raise InputError("a fit over time needs the prior", Message("Untick {prior}"))
    if len(follow) > _MOST_FOLLOWED:
        cause = f"the chart takes at most {_MOST_FOLLOWED} players"
        raise InputError(cause, Message("Name fewer in {follow}"))
    return fit_over_time(files, at=at, follow=follow, **options)


def _several(form: Fields, name: str) -> list[str]:
    """Names have commas, so semicolons part them."""
    return [each.strip() for each in (form.get(name) or "").split(";") if each.strip()]


def _extremes(rows: pl.DataFrame) -> tuple[int, int]:
    return int(rows["low"].to_numpy().min()), int(rows["high"].to_numpy().max())


def _ticks(rows: pl.DataFrame) -> range:
    lowest, highest = _extremes(rows)
    return charts.round_ratings(lowest - 1, highest + 1)


def _bars(title: str, players: pl.DataFrame) -> Bars:
    ticks = _ticks(players)
    chart = Chart((ticks[0], ticks[-1]), (0, 1))
    chart.columns = [(chart.x(rating), str(rating)) for rating in ticks]
    rows = players.select("name", "low", "rating", "high").iter_rows()
    return Bars(title, chart, [Bar(name, *map(chart.x, figures)) for name, *figures in rows])


def _curves(players: list[list[pl.DataFrame]]) -> Chart:
    everything = pl.concat(piece for pieces in players for piece in pieces)
    days = everything["time"].to_list()
    first, last = min(days), max(*days, min(days) + dt.timedelta(1))
    chart = charts.rating_chart((first.toordinal(), last.toordinal()), _extremes(everything))
    chart.columns = [
        (chart.x(day.toordinal()), text) for day, text in charts.round_days(first, last)
    ]

    def points(rows: pl.DataFrame, column: str) -> list[charts.Point]:
        """The last is there twice, so that a single one shows as a dot."""
        kept = pl.concat([rows.gather_every(1 + len(rows) // _MOST_POINTS), rows.tail(1)])
        return [
            (day.toordinal(), rating) for day, rating in kept.select("time", column).iter_rows()
        ]

    for number, pieces in enumerate(players):
        bands = (points(rows, "low") + points(rows, "high")[::-1] for rows in pieces)
        chart.draw(f"band series-{number % _MOST_FOLLOWED}", bands)
    for number, pieces in enumerate(players):
        chart.draw(f"series-{number % _MOST_FOLLOWED}", (points(rows, "rating") for rows in pieces))
    return chart
