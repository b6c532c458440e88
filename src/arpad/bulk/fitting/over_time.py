"""A curve for each player."""

import datetime as dt
from collections.abc import Sequence

import numpy as np
import polars as pl

from arpad.bulk.fitting import estimating, levels, scatter
from arpad.bulk.fitting.chains import YEAR_DAYS, Chains, period_starts
from arpad.bulk.fitting.curves import Curves
from arpad.bulk.fitting.errors import Equations, errors_of
from arpad.bulk.fitting.lineup import Lineup, connected, in_order, with_groups
from arpad.bulk.fitting.model import FIRST, Prior, Results
from arpad.bulk.fitting.results import FitOverTime
from arpad.bulk.fitting.settings import FitSettings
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
    chains = Chains.of(lineup.white, lineup.black, period_starts(lineup.seconds, period))
    games = in_order(chains.white, chains.black, lineup.halves)
    results = Results.of(*games, estimating.fixed_advantage(settings))
    shape = Prior.of(chains.previous, chains.precision(1, settings.drift / settings.points))
    estimate = estimating.estimated(results, shape, settings)

    group = connected(len(lineup.players), lineup.white, lineup.black)
    groups, firsts = group[chains.players], np.zeros(len(group), np.int32)
    firsts[chains.players[chains.previous == FIRST]] = np.flatnonzero(chains.previous == FIRST)
    variances = scatter.variances(estimate.weights, estimate.draw_rate)
    errors = errors_of(Equations(results, estimate.prior, estimate.weights, variances, groups))

    known = [
        levels.Known(
            np.arange(len(groups), dtype=np.int32), lineup.anchored[chains.players], _ANCHORS
        ),
        levels.of_list(lineup, firsts),
        *([levels.of_file(lineup, chains.white, chains.black)] if file_ratings else []),
    ]
    notes: list[str] = [_ERAS] if years > _ERA_YEARS else []
    ratings = settings.points * estimate.unknowns[:-1]
    if min_games is None:
        min_games = min(MIN_GAMES, int(lineup.players["games"].to_numpy().max()) // 10)
    players = with_groups(lineup.players, group).with_columns(enough=pl.col("games") >= min_games)
    rows = players[chains.players].with_columns(
        player=chains.players,
        time=chains.days.astype("M8[D]"),
        rating=levels.levelled(ratings, groups, firsts, known, settings.start, notes),
        variance=settings.points**2 * errors.variances()[:-1],
        games=np.bincount(np.append(chains.white, chains.black)),
    )
    rows = rows.sort("player", "time").with_columns(pl.col("games").cum_sum().over("player"))
    curves = Curves(rows, settings.drift, day_of(last))
    peaks, leaders = curves.peaks(), curves.leaders()
    charted = followed or _best(peaks, leaders, lineup.seconds)
    return FitOverTime(
        games=len(lineup.halves),
        players=curves.ranking(date or curves.last_day),
        advantage=estimating.advantage_of(results, estimate, settings),
        draw_rate=round(estimate.draw_rate, 4),
        settings=settings._replace(deviation=estimate.deviation),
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
        _curves=curves,
    )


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
