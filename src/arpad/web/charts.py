"""The layout of charts, in percent of their width and height. `parts.html` draws them."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from arpad.book.lists.history import Career
from arpad.fide import expectation
from arpad.fide.editions import Edition
from arpad.model import Month
from arpad.strength.results import Trend

_MOST_TICKS, _MOST_DOTS = 5, 48
_WIDEST_GAP = 800

Point = tuple[float, float]


class Dot(NamedTuple):
    x: float
    y: float
    kind: str
    title: str


@dataclass
class Chart:
    across: tuple[float, float]
    up: tuple[float, float]
    columns: list[tuple[float, str]] = field(default_factory=list)
    rows: list[tuple[float, str]] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Each one's kind, and its SVG path."""
    dots: list[Dot] = field(default_factory=list)

    def x(self, value: float) -> float:
        return round(100 * (value - self.across[0]) / (self.across[1] - self.across[0]), 2)

    def y(self, value: float) -> float:
        return round(100 * (self.up[1] - value) / (self.up[1] - self.up[0]), 2)

    def draw(self, kind: str, strokes: Iterable[Iterable[Point]]) -> None:
        paths = ("L".join(f"{self.x(x)} {self.y(y)}" for x, y in stroke) for stroke in strokes)
        if path := "".join(f"M{each}" for each in paths):
            self.lines.append((kind, path))


def _step(span: int, steps: Sequence[int]) -> int:
    return next((step for step in steps if span < step * _MOST_TICKS), steps[-1])


class _Mark(NamedTuple):
    at: int
    """Months from the start of year 0."""
    rating: int | None
    pending: bool


_ORIGIN = Month(0, 1)


def round_ratings(low: int, high: int) -> range:
    """The ticks of an axis that holds both."""
    step = _step(high - low, (10, 20, 50, 100, 200, 500, 1000, 5000))
    return range(low // step * step, -(-high // step) * step + 1, step)


def rating_chart(across: tuple[float, float], ratings: Sequence[int]) -> Chart:
    """An empty chart, whose rows are round figures around these ratings."""
    ticks = round_ratings(min(ratings) - 1, max(ratings) + 1)
    chart = Chart(across, (ticks[0], ticks[-1]))
    chart.rows = [(chart.y(rating), str(rating)) for rating in ticks]
    return chart


def _round_months(first: int, last: int) -> Iterator[tuple[int, str]]:
    months = _step(last - first + 1, (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200))
    for at in range(-(-first // months) * months, last + 1, months):
        day = _ORIGIN.plus(at).first_day
        yield at, f"{day:%Y}" if months >= 12 else f"{day:%b ’%y}"


def round_days(first: dt.date, last: dt.date) -> list[tuple[dt.date, str]]:
    """The ticks between two days or, if they are close, the two themselves."""
    months = _round_months(*(Month.of(day).since(_ORIGIN) for day in (first, last)))
    ticks = [(day, text) for at, text in months if (day := _ORIGIN.plus(at).first_day) >= first]
    return ticks if ticks[1:] else [(day, f"{day.day} {day:%b}") for day in (first, last)]


def _marks(career: Career, latest: Month) -> Iterator[_Mark]:
    """A rating holds from list to list, so the line is level until the month before a change."""
    marks = [_Mark(each.month.since(_ORIGIN), each.rating, each.pending) for each in career.changes]
    now = latest.since(_ORIGIN)
    for mark, following in zip(marks, [*marks[1:], None], strict=True):
        yield mark
        level_until = following.at - 1 if following else now
        for at in sorted({min(now, level_until), level_until}):
            if at > mark.at:
                yield _Mark(at, mark.rating, at > now)


def career_chart(career: Career, latest: Month, by_month_of_play: bool = False) -> Chart | None:
    """A list is dated the month after its games."""
    earlier = int(by_month_of_play)
    marks = list(_marks(career, latest))
    rated = [(mark.at, mark.rating) for mark in marks if mark.rating]
    if len(rated) < 2:
        return None
    first, last = rated[0][0], marks[-1].at
    chart = rating_chart((first, last), [rating for _, rating in rated])
    months = _round_months(first - earlier, last - earlier)
    chart.columns = [(chart.x(at + earlier), text) for at, text in months]

    for kind, pending in (("solid", False), ("dashed", True)):
        steps = (
            [(one.at, one.rating), (other.at, other.rating)]
            for one, other in pairwise(marks)
            if one.rating and other.rating and other.pending == pending
        )
        chart.draw(kind, steps)
    for change in career.changes:
        peak = change.month == career.peak_month
        kind = "pending" if change.pending else "peak" if peak else "published"
        if change.rating and (last - first <= _MOST_DOTS or peak or change is career.changes[-1]):
            x, y = chart.x(change.month.since(_ORIGIN)), chart.y(change.rating)
            chart.dots.append(Dot(x, y, kind, f"{change.month.plus(-earlier)}: {change.rating}"))
    return chart


def trend_chart(trend: Trend) -> Chart:
    """The games stand evenly from left to right, since many may be of one day."""
    points = list(enumerate(trend.points))
    rated = [(at, point.rating) for at, point in points if point.rating]
    lows, highs = ([(at, point.range[end]) for at, point in points] for end in (1, 2))
    figures = [figure for _, figure in (*rated, *lows, *highs)]
    chart = rating_chart((-len(points) / 20, len(points) * 21 / 20 - 1), figures)
    chart.columns = [
        (chart.x(at), f"{point.day.day} {point.day:%b ’%y}")
        for at, point in (points[0], points[len(points) // 2], points[-1])
    ]
    chart.draw("band series-0", [lows + highs[::-1]])
    chart.draw("series-0", [[(at, point.range.estimate) for at, point in points]])
    chart.draw("series-1", [rated] if rated else [])
    return chart


def expectation_chart(edition: Edition) -> Chart:
    chart = Chart((-_WIDEST_GAP, _WIDEST_GAP), (0, 100))
    chart.rows = [(chart.y(n), f"{n / 100:.2f}") for n in range(0, 101, 25)]
    chart.columns = [
        (chart.x(gap), f"{gap:+}" if gap else "0")
        for gap in range(-_WIDEST_GAP, _WIDEST_GAP + 1, _WIDEST_GAP // 2)
    ]
    for kind, formula, every in (("dashed", True, 20), ("solid", False, 2)):
        rules, gaps = edition.varied(formula=formula), range(-_WIDEST_GAP, _WIDEST_GAP + 1, every)
        chart.draw(kind, [[(g, float(expectation.expected_score(g, rules))) for g in gaps]])
    return chart
