"""Fitted ratings as a ranking, with the chance that one player is stronger than another."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import polars as pl

from arpad.bulk.fitting.errors import Errors
from arpad.bulk.kernels import Floats
from arpad.model import values

GROUP = "pool", "group"
MOST_COMPARED = 300
Z_95 = NormalDist().inv_cdf(0.975)


class PoolRanking(NamedTuple):
    players: pl.DataFrame
    errors: Errors


def interval(rating: Floats, deviation: Floats) -> dict[str, pl.Series]:
    """To a hundredth of a point, which is as far as the fit is settled."""
    figures = {
        "rating": rating,
        "low": rating - Z_95 * deviation,
        "high": rating + Z_95 * deviation,
    }
    return {name: pl.Series(each.round(2) + 0, nan_to_null=True) for name, each in figures.items()}


def ranked(players: pl.DataFrame, counts: pl.Expr) -> pl.DataFrame:
    """In order, with a rank within their group for those whom `counts` picks."""
    rank = pl.when(counts).then("rating").rank("min", descending=True).over(GROUP).cast(pl.Int64)
    players = players.select(rank.alias("rank"), pl.all())
    return players.sort(*GROUP, "rank", -pl.col("rating"), nulls_last=True, maintain_order=True)


def top(players: pl.DataFrame, limit: int | None) -> pl.DataFrame:
    """The first rows of each group."""
    return players.filter(pl.int_range(pl.len()).over(GROUP) < limit) if limit else players


def with_next(ranking: pl.DataFrame, errors: Errors, points: float) -> pl.DataFrame:
    """`ranking` has the column `unknown`."""
    others = ranking.with_columns(
        pl.col("unknown", "rating").shift(-1).over(GROUP).name.suffix("_right")
    )
    return ranking.with_columns(stronger_than_next=_chances(others, errors, points))


def superiority(pools: Sequence[PoolRanking], points: float, limit: int) -> pl.DataFrame:
    limit = values.bounded(limit, "number of players to compare", 2, MOST_COMPARED)
    return pl.concat(_each_with_each(*pool, points, limit) for pool in pools)


def _each_with_each(
    ranking: pl.DataFrame, errors: Errors, points: float, limit: int
) -> pl.DataFrame:
    best = top(ranking.drop_nulls("rating").with_row_index(), limit)
    pairs = best.join(best, list(GROUP)).filter(pl.col("index") != pl.col("index_right"))
    pairs = pairs.sort("index", "index_right")
    return pairs.select("name", other="name_right", chance=_chances(pairs, errors, points)).hstack(
        pairs.select(*GROUP, "id", other_id="id_right")
    )


def _chances(pairs: pl.DataFrame, errors: Errors, points: float) -> pl.Series:
    """That the left player is the stronger. Between two anchors, there is nothing to find."""
    one, other = (pairs[each].fill_null(0).to_numpy() for each in ("unknown", "unknown_right"))
    if not len(one):
        return pl.Series(dtype=pl.Float64)
    gaps = (pairs["rating"] - pairs["rating_right"]).to_numpy()
    deviations = points * np.sqrt(errors.of_gaps(one, other))
    scores = gaps / np.where(one == other, np.nan, np.maximum(deviations, 1e-9))
    return pl.Series(list(map(NormalDist().cdf, scores.tolist()))).fill_nan(None).round(4)
