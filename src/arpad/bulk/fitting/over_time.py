"""A curve for each player."""

import datetime as dt
from collections.abc import Sequence

import numpy as np
import polars as pl

from arpad.bulk.fitting import levels, scatter, solving
from arpad.bulk.fitting.chains import YEAR_DAYS, Chains, period_starts
from arpad.bulk.fitting.curves import Curves
from arpad.bulk.fitting.errors import Equations, errors_of
from arpad.bulk.fitting.lineup import Lineup, connected, in_order, with_groups
from arpad.bulk.fitting.model import FIRST, Prior, Results
from arpad.bulk.fitting.results import FitOverTime, PoolFigures
from arpad.bulk.fitting.settings import LEAST_DEVIATION, FitSettings
from arpad.bulk.rater import day_of
from arpad.bulk.systems import ReplayPeriod
from arpad.formats.stream.times import DAY, Seconds
from arpad.model.messages import assumption

CHARTED = 6
MIN_GAMES = 50
"""For a rank. In a small file, it is a tenth of the most that anyone has."""
_ERAS = assumption(
    "Games compare only players of one time. Ratings from different eras rest on the assumption "
    "that newcomers have always been equally strong, so they do not show who would have won"
)
_ERA_YEARS = 10
_WIDER = 1.02
_STRAY_SHARE = 0.001
"""To lead only in years that hold less of the games than this is no reason to be drawn."""
_ANCHORS = "Over time, an anchor's rating changes too. The mean of the anchors' curves is as given"


def fit(
    lineup: Lineup,
    settings: FitSettings,
    file_ratings: bool,
    period: ReplayPeriod | None,
    date: dt.date | None,
    followed: Sequence[int],
    min_games: int | None,
) -> FitOverTime:
    last = int(lineup.seconds.max())
    years = (last - int(lineup.seconds.min())) / DAY / YEAR_DAYS
    period = period or (ReplayPeriod.MONTH if years > 1 else ReplayPeriod.DAY)
    if min_games is None:
        min_games = min(MIN_GAMES, int(lineup.players["games"].to_numpy().max()) // 10)
    notes: list[str] = [_ERAS] if years > _ERA_YEARS else []
    parts, pools = [], []
    for first, pool in lineup.pools():
        rows, figures = _curves(pool, settings, file_ratings, period, notes)
        parts.append(rows.with_columns(pl.col("player") + first))
        pools.append(figures)
    games = pl.col("games")
    rows = (
        pl.concat(parts)
        .sort("player", "time")
        .with_columns(
            games.cum_sum().over("player"), enough=games.sum().over("player") >= min_games
        )
    )
    curves = Curves(rows, settings.drift, day_of(last))
    peaks, leaders = curves.peaks(), curves.leaders()
    charted = followed or _best(peaks, leaders, lineup.seconds)
    return FitOverTime(
        players=curves.ranking(date or curves.last_day),
        pools=tuple(pools),
        settings=settings,
        left_out={},
        notes=tuple(notes),
        date=date or curves.last_day,
        period=period,
        min_games=min_games,
        history=curves.history(),
        peaks=peaks.drop("player"),
        leaders=leaders.drop("player"),
        followed=curves.history(
            pl.concat([rows.clear(), *(rows.filter(player=n) for n in charted)])
        ),
        _ranking_on=curves.ranking,
    )


def _curves(
    lineup: Lineup,
    settings: FitSettings,
    file_ratings: bool,
    period: ReplayPeriod,
    notes: list[str],
) -> tuple[pl.DataFrame, PoolFigures]:
    """Of one pool."""
    chains = Chains.of(lineup.white, lineup.black, period_starts(lineup.seconds, period))
    results = Results.of(
        *in_order(chains.white, chains.black, lineup.halves), settings.given_advantage
    )
    deviation, prior, (found, weights) = _solved(results, chains, settings)

    group = connected(len(lineup.players), lineup.white, lineup.black)
    groups, firsts = group[chains.players], np.zeros(len(group), np.int32)
    firsts[chains.players[chains.previous == FIRST]] = np.flatnonzero(chains.previous == FIRST)
    rate = scatter.draw_rate(results, weights)
    variances = scatter.variances(results, weights, rate, chains.players)
    errors = errors_of(Equations(results, prior, weights, variances, groups))

    everything = np.arange(len(groups), dtype=np.int32)
    known = [
        levels.Known(everything, lineup.anchored[chains.players], _ANCHORS),
        levels.of_list(lineup, firsts),
    ]
    if file_ratings:
        known.append(levels.of_file(lineup, chains.white, chains.black))
    ratings = settings.points * found[:-1]
    rows = with_groups(lineup.players, group)[chains.players].with_columns(
        player=chains.players,
        time=chains.days.astype("M8[D]"),
        rating=levels.levelled(ratings, groups, firsts, known, settings.start, notes),
        variance=settings.points**2 * errors.variances()[:-1],
        games=np.bincount(np.append(chains.white, chains.black)),
    )
    return rows, PoolFigures.of(lineup, results, found, rate, settings)._replace(
        deviation=deviation
    )


def _solved(
    results: Results, chains: Chains, settings: FitSettings
) -> tuple[float, Prior, solving.Solution]:
    """With the prior of the first ratings, which is widened until it holds their spread."""
    points, deviation, start = settings.points, settings.deviation or LEAST_DEVIATION, None
    while True:
        precision = chains.precision((points / deviation) ** 2, settings.drift / points)
        prior = Prior.of(chains.previous, precision, settings.advantage_precision)
        solution = solving.most_likely(results, prior, start)
        spread = (
            points * float(np.mean(solution.unknowns[:-1][chains.previous == FIRST] ** 2)) ** 0.5
        )
        if settings.deviation or spread < _WIDER * deviation:
            return deviation, prior, solution
        deviation, start = round(spread), solution.unknowns


def _best(peaks: pl.DataFrame, leaders: pl.DataFrame, seconds: Seconds) -> list[int]:
    """Those who led for the most years, and then those with the highest peaks."""
    played = pl.Series("year", seconds // DAY).cast(pl.Date).dt.year().cast(pl.Int64)
    leaders = leaders.join(played.value_counts(), "year", "left", maintain_order="left")
    years = leaders.group_by("player", maintain_order=True).agg(pl.len(), pl.sum("count"))
    years = years.filter(pl.col("count") >= _STRAY_SHARE * len(seconds))
    longest = years.sort("len", descending=True, maintain_order=True).head(CHARTED)["player"]
    highest = (
        peaks.filter(group=1)
        .drop_nulls("rank")
        .sort("rank", maintain_order=True)
        .head(CHARTED)["player"]
    )
    in_order_of_time = years.filter(pl.col("player").is_in(longest.to_list()))["player"]
    return list(dict.fromkeys([*in_order_of_time, *highest]))[:CHARTED]
