"""A fit as tables and as plain data."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import polars as pl

from arpad.bulk.fitting.curves import IDLE_YEARS
from arpad.bulk.fitting.rankings import GROUP, MOST_COMPARED, top
from arpad.bulk.fitting.results import Fit, FitOverTime, PoolFigures
from arpad.bulk.pools import ALL
from arpad.model.values import count
from arpad.output.records import Record
from arpad.output.text import paragraph, table

SHOWN = 20
_GROUPS_SHOWN = 3
MOST_CHARTS = 6
_LONG_BREAK = "6y"
_WIDEST = 130
"""Engines' names are long, and may differ only at the end."""
_IN_A_GRID = 10
_PEAKS_SHOWN = 10
_HEADINGS = "Rank", "Player", "Rating", "±", "Games"


class Table(NamedTuple):
    """For the terminal and the web alike. The column "Player" is text, and the rest are figures."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    key: str = ""


def tables(
    result: Fit | FitOverTime, limit: int | None, superiority: bool = False
) -> dict[str, pl.DataFrame]:
    """The one that was asked for comes first."""
    found = {"players": top(result.players, limit)}
    if isinstance(result, FitOverTime):
        return found | {"peaks": top(result.peaks, limit), "leaders": result.leaders}
    compared = SHOWN if limit is None else max(2, min(limit or MOST_COMPARED, MOST_COMPARED))
    return ({"superiority": result.superiority(compared)} if superiority else {}) | found


def rows_of(
    result: Fit | FitOverTime, limit: int | None, superiority: bool = False
) -> dict[str, list[Record]]:
    return {
        name: frame.cast({pl.Date: pl.String}).to_dicts()
        for name, frame in tables(result, limit, superiority).items()
    }


def fit_record(result: Fit | FitOverTime, limit: int | None, superiority: bool) -> Record:
    record: Record = {
        "games": result.games,
        "advantage": result.advantage,
        "scale": result.settings.scale,
        "pools": [pool._asdict() for pool in result.pools],
    }
    if isinstance(result, FitOverTime):
        record |= {"date": str(result.date), "period": result.period}
        record |= {"drift": result.settings.drift, "min_games": result.min_games}
    record |= {"left_out": dict(result.left_out), "notes": list(result.notes)}
    return record | rows_of(result, limit, superiority)


def summary(result: Fit | FitOverTime) -> list[str]:
    """A paragraph for each pool."""
    said = list(map(_of_pool, result.pools))
    if isinstance(result, Fit):
        anchored = (
            result.players.drop_nulls("rank").group_by(GROUP).agg(pl.col("anchor").any())["anchor"]
        )
        against = "the anchor" if anchored.any() else "the mean of the group"
        if anchored.any() and not anchored.all():
            against += " or, in a group without one, against its mean"
        said[-1] += f" The 95% intervals are measured against {against}."
    return said


def _of_pool(pool: PoolFigures) -> str:
    fitted = "Fitted" if pool.pool == ALL else f"The pool {pool.pool} is fitted"
    pairs = f" ({count(pool.pairs, 'pair')})" if pool.pairs else ""
    said = [
        f"{fitted} to {count(pool.games, 'game')}{pairs} among {count(pool.players, 'player')}."
    ]
    if pool.advantage is not None:
        said.append(f"White's advantage is {count(round(pool.advantage), 'point')}.")
    return " ".join([*said, f"Equal players draw {pool.draw_rate:.0%} of their games."])


def shown_tables(result: Fit | FitOverTime, limit: int, superiority: bool) -> Iterator[Table]:
    if isinstance(result, FitOverTime):
        yield from _over_time(result, limit)
        return
    for title, players in groups(result.players, limit, "Ratings"):
        rows = [
            [
                *_figures(row),
                f"{row['points'] / row['games']:.0%}",
                _chance(row["stronger_than_next"]),
            ]
            for row in players.iter_rows(named=True)
        ]
        key = "“Over next” is the chance that the player is stronger than the next one."
        yield Table(title, [*_HEADINGS, "Score", "Over next"], rows, key)
        if superiority and len(players) > 1:
            yield _grid(result, players.head(_IN_A_GRID))


def _grid(result: Fit, players: pl.DataFrame) -> Table:
    pool, group = players.select(GROUP).row(0)
    chances = iter(result.superiority(len(players)).filter(pool=pool, group=group)["chance"])
    numbers = [str(n) for n in range(1, len(players) + 1)]
    rows = [
        [
            number,
            name,
            *("" if other == number else _chance(next(chances), "") for other in numbers),
        ]
        for number, name in zip(numbers, players["name"], strict=True)
    ]
    title = "The chance in percent that a row's player is stronger than a column's"
    return Table(title, ["No.", "Player", *numbers], rows)


def _over_time(result: FitOverTime, limit: int) -> Iterator[Table]:
    who = f"Ranked are those who played in the {IDLE_YEARS} years before"
    who += f", and have {result.min_games} games in all." if result.min_games > 1 else "."
    ranking = list(groups(result.players, limit, f"Ranking on {result.date}"))
    for title, players in ranking:
        yield Table(title, _HEADINGS, list(map(_figures, players.iter_rows(named=True))), who)
    if not ranking:
        yield Table(f"Nobody is ranked on {result.date}", _HEADINGS, [], who)
    for title, players in groups(
        result.peaks.filter(group=1), limit and min(limit, _PEAKS_SHOWN), "Peaks"
    ):
        rows = [
            [*_figures(row)[:-1], f"{row['time']:%Y-%m}"] for row in players.iter_rows(named=True)
        ]
        yield Table(title, [*_HEADINGS[:-1], "Month"], rows)
    for (pool,), years in result.leaders.group_by("pool", maintain_order=True):
        title = "The leader at the end of each year" + (f", pool {pool}" if pool != ALL else "")
        yield Table(title, ["Years", "Player", "Best rating"], list(_reigns(years)))


def _reigns(leaders: pl.DataFrame) -> Iterator[list[str]]:
    rows = enumerate(leaders.iter_rows(named=True))
    for _, run in groupby(
        rows, lambda each: (each[1]["year"] - each[0], each[1]["name"], each[1]["id"])
    ):
        first, *rest = years = [row for _, row in run]
        span = f"{first['year']}-{rest[-1]['year']}" if rest else str(first["year"])
        yield [span, first["name"], f"{max(row['rating'] for row in years):.0f}"]


def groups(players: pl.DataFrame, limit: int, what: str) -> Iterator[tuple[str, pl.DataFrame]]:
    """The ranked players of each pool's largest groups, or of all if there is no limit."""
    ranked = players.drop_nulls("rank")
    several = ranked["group"].n_unique() > 1
    if limit:
        ranked = ranked.filter(pl.col("group").rank("dense").over("pool") <= _GROUPS_SHOWN)
    for (pool, group), rows in ranked.group_by(GROUP, maintain_order=True):
        parts = [what, *[f"pool {pool}"] * (pool != ALL), *[f"group {group}"] * several]
        if limit and len(rows) > limit:
            parts.append(f"the top {limit} of {len(rows):,}")
        yield ", ".join(parts), rows.head(limit or len(rows))


def _figures(row: Record) -> list[str]:
    margin = (row["high"] - row["low"]) / 2
    return [
        f"{row['rank']:.0f}",
        row["name"],
        f"{row['rating']:.1f}",
        "anchor" if row.get("anchor") else f"{margin:.1f}",
        str(row["games"]),
    ]


def _chance(chance: float | None, unit: str = "%") -> str:
    """Games never make it certain, so rounding must not."""
    if chance is None:
        return ""
    return (">99" if chance >= 0.995 else "<1" if chance < 0.005 else f"{100 * chance:.0f}") + unit


def charted(result: FitOverTime) -> Iterator[tuple[str, list[pl.DataFrame]]]:
    """Each followed player's label, and their curve in pieces that part at a long break."""
    curves, several = result.followed, result.followed["pool"].n_unique() > 1
    curves = curves.with_columns(pl.col("time").cast(pl.Date))
    back = pl.col("time") > pl.col("time").shift().dt.offset_by(_LONG_BREAK)
    for (name, pool, _), rows in curves.group_by("name", "pool", "id", maintain_order=True):
        pieces = rows.with_columns(piece=back.fill_null(False).cum_sum()).partition_by("piece")
        yield f"{name} ({pool})" if several else name, pieces


def fit_text(result: Fit | FitOverTime, limit: int = SHOWN, superiority: bool = False) -> str:
    blocks, keys = list(map(paragraph, summary(result))), set[str]()
    for title, headings, rows, key in shown_tables(result, limit, superiority):
        blocks.append(paragraph(title))
        if rows:
            blocks.append(table(headings, rows, "><".ljust(len(headings), ">"), 1, width=_WIDEST))
        if key and key not in keys:
            keys.add(key)
            blocks.append(paragraph(key))
    return "\n\n".join(blocks)
