"""What the players' curves tell: the ranking on any day, the peaks and each year's leader."""

import datetime as dt
import re
from dataclasses import dataclass

import polars as pl

from arpad.bulk.fitting import rankings
from arpad.bulk.fitting.chains import YEAR_DAYS
from arpad.model import InputError, Month, values

IDLE_YEARS = 2
"""A player is ranked until so long after a game."""
_SHOWN = "name", "rating", "low", "high", "games"
_WHO = "group", "pool", "id"


def parse_end(date: dt.date | str | int) -> dt.date:
    """A day, or the last day of a month or a year."""
    text = str(date).strip()
    if re.fullmatch("[1-9][0-9]{3}", text):
        return dt.date(int(text), 12, 31)
    day = values.parse_date(date if isinstance(date, dt.date) else text)
    is_a_month = re.fullmatch("[0-9]{4}-[0-9]{1,2}", text) and day.year < dt.MAXYEAR
    return Month.of(day).plus(1).first_day - dt.timedelta(1) if is_a_month else day


@dataclass(frozen=True)
class Curves:
    rows: pl.DataFrame
    """By `player` and `time`: the `rating`, its `variance`, the `games` so far, and whether the
    player has `enough` games in all to be ranked."""
    drift: float
    last_day: dt.date

    def history(self, rows: pl.DataFrame | None = None) -> pl.DataFrame:
        return _with_band(self.rows if rows is None else rows).select("time", *_SHOWN, *_WHO)

    def peaks(self) -> pl.DataFrame:
        highest = self.rows.sort("rating", descending=True, maintain_order=True)
        highest = highest.unique("player", keep="first", maintain_order=True)
        shown = _with_band(highest).select(*_SHOWN, "time", *_WHO, "player", "enough")
        return rankings.ranked(shown, pl.col("enough")).drop("enough")

    def ranking(self, day: dt.date) -> pl.DataFrame:
        """Everyone who has played by then. The idle and those with few games have no rank."""
        if (rows := self._on(pl.lit(day))).is_empty():
            first = self.rows["time"].min()
            raise InputError(f"no game is as early as {day}", f"Give a date from {first!s} on")
        shown = rows.select(*_SHOWN, pl.col("time").alias("last_period"), *_WHO, "ranked")
        return rankings.ranked(shown, pl.col("ranked")).drop("ranked")

    def leaders(self) -> pl.DataFrame:
        ends = (pl.date(pl.col("time").dt.year() + n, 12, 31) for n in range(IDLE_YEARS))
        last_end = dt.date(self.last_day.year, 12, 31)
        years = pl.concat(
            self._on(
                end.clip(upper_bound=self.last_day), (pl.col("group") == 1) & (end <= last_end)
            )
            for end in ends
        ).filter("ranked")
        years = years.with_columns(year=pl.col("day").dt.year().cast(pl.Int64))
        years = years.sort("pool", "year", -pl.col("rating"), "player")
        first = years.unique(["pool", "year"], keep="first", maintain_order=True)
        return first.select("year", *_SHOWN, *_WHO, "player")

    def _on(self, day: pl.Expr, wanted: pl.Expr | bool = True) -> pl.DataFrame:
        """Between two periods a curve is straight, and after the last it is level.

        The variance grows with the time from the nearest games, as a random walk's does.
        """
        goes_on = pl.col("player") == pl.col("player").shift(-1)
        following = pl.when(goes_on).then(pl.col("time", "rating", "variance").shift(-1))
        rows = self.rows.with_columns(following.name.prefix("next_"), day=day).filter(
            wanted,
            pl.col("time") <= pl.col("day"),
            (pl.col("day") < pl.col("next_time")).fill_null(True),
        )
        days = (pl.col("day") - pl.col("time")).dt.total_days()
        share = (days / (pl.col("next_time") - pl.col("time")).dt.total_days()).fill_null(0)

        def between(name: str) -> pl.Expr:
            return pl.col(name) + share * (pl.col(f"next_{name}") - pl.col(name)).fill_null(0)

        rows = rows.with_columns(
            rating=between("rating"),
            variance=between("variance") + self.drift**2 * days / YEAR_DAYS * (1 - share),
            ranked=pl.col("enough")
            & (pl.col("day") < pl.col("time").dt.offset_by(f"{IDLE_YEARS}y")),
        )
        return _with_band(rows)


def _with_band(rows: pl.DataFrame) -> pl.DataFrame:
    band = rankings.interval(rows["rating"].to_numpy(), rows["variance"].sqrt().to_numpy())
    return rows.with_columns(**band)
