"""One rating for each player."""

import numpy as np
import polars as pl

from arpad.bulk.fitting import estimating, levels, rankings, scatter
from arpad.bulk.fitting.errors import Equations, errors_of
from arpad.bulk.fitting.lineup import Halves, Lineup, connected, in_order, with_groups
from arpad.bulk.fitting.model import FIRST, SCORES, Prior, Results
from arpad.bulk.fitting.results import Fit
from arpad.bulk.fitting.settings import FitSettings
from arpad.bulk.kernels import Floats, Players
from arpad.model import InputError
from arpad.model.messages import Message, Setting, warning
from arpad.model.values import count, some

_UNKNOWABLE = 20
"""In log odds. A figure or an error this large has nothing to hold it."""
_WITH_PRIOR = Message("Leave out {}", Setting("prior", False))


def fit(lineup: Lineup, settings: FitSettings, file_ratings: bool, pairs: bool) -> Fit:
    unknown, offset = _unknowns(lineup, settings)
    size, points, notes = int(unknown.max()) + 1, settings.points, list[str]()

    def results_of(white: Players, black: Players, halves: Halves) -> Results:
        found = Results.of(
            unknown[white], unknown[black], halves, estimating.fixed_advantage(settings)
        )
        if offset.any():
            return found._replace(known_lead=found.known_lead + offset[white] - offset[black])
        return found

    results = results_of(*in_order(lineup.white, lineup.black, lineup.halves))
    groups, results = _groups(size, results, settings, notes)
    sharing = np.bincount(unknown)
    shape = Prior.of(np.full(size, FIRST), sharing.astype(np.float64))
    estimate = estimating.estimated(results, shape, settings)

    share, paired = 1.0, 0
    if pairs and scatter.may_have_pairs(lineup.details):
        games = results_of(lineup.white, lineup.black, lineup.halves)
        within = groups[games.white] == groups[games.black]
        share, paired = scatter.in_pairs(
            games.part(within), lineup.details[within], estimate.unknowns, estimate.draw_rate
        )
    variances = scatter.variances(estimate.weights, estimate.draw_rate) * share
    errors = errors_of(Equations(results, estimate.prior, estimate.weights, variances, groups))
    own = errors.variances()
    if results.edge.any() and max(abs(estimate.unknowns[-1]), own[-1] ** 0.5) > _UNKNOWABLE:
        cause = "these games cannot tell White's advantage from the players' strength"
        raise InputError(cause, Message("{}, or give {advantage}", _WITH_PRIOR))

    everyone, group = np.arange(len(unknown), dtype=np.int32), groups[unknown]
    known = [levels.Known(everyone, lineup.anchored), levels.of_list(lineup, everyone)]
    if file_ratings:
        known.append(levels.of_file(lineup, lineup.white, lineup.black))
    ratings = points * (estimate.unknowns[unknown] + offset)
    ratings = levels.levelled(ratings, group, everyone, known, settings.start, notes)
    anchors = np.unique(unknown[~np.isnan(lineup.anchored)])
    for anchor in anchors:
        members = np.flatnonzero(groups == groups[anchor]).astype(np.int32)
        own[members] = errors.of_gaps(members, np.full_like(members, anchor))
    if (alone := (np.bincount(group)[group] == 1) & np.isnan(lineup.anchored)).any():
        ratings[alone] = np.nan
        notes.append(_no_rating(lineup.players.filter(alone)["name"].to_list()))

    players = with_groups(lineup.players, group).with_columns(
        **rankings.interval(ratings, points * np.sqrt(own[unknown])),
        points=_points(lineup),
        anchor=~np.isnan(lineup.anchored),
        unknown=unknown,
    )
    ranking = rankings.with_next(rankings.ranked(players, pl.lit(True)), errors, points)
    return Fit(
        games=len(lineup.halves),
        players=ranking.select(
            *("rank", "name", "rating", "low", "high", "games", "points", "stronger_than_next"),
            *("anchor", "group", "pool", "id"),
        ),
        advantage=estimating.advantage_of(results, estimate, settings),
        draw_rate=round(estimate.draw_rate, 4),
        settings=settings._replace(deviation=estimate.deviation),
        left_out={},
        notes=tuple(notes),
        pairs=paired,
        _ranking=ranking,
        _errors=errors,
    )


def _unknowns(lineup: Lineup, settings: FitSettings) -> tuple[Players, Floats]:
    """Each player's unknown, and their known distance from it. A pool's anchors share one."""
    rating, number = pl.col("anchored"), pl.col("index")
    players = lineup.players.with_row_index().with_columns(
        anchored=pl.Series(lineup.anchored, nan_to_null=True)
    )
    first_anchor = pl.when(rating.is_not_null()).then(number).min().over("pool")
    found = players.select(
        unknown=pl.when(rating.is_null()).then(number).otherwise(first_anchor).rank("dense") - 1,
        offset=(rating - rating.mean().over("pool")).fill_null(0) / settings.points,
    )
    return found["unknown"].to_numpy().astype(np.int32), found["offset"].to_numpy()


def _groups(
    size: int, results: Results, settings: FitSettings, notes: list[str]
) -> tuple[Players, Results]:
    """Without a prior, a gap is finite only if points went both ways, perhaps through others."""
    white, black, score, _, _ = results
    if settings.prior:
        return connected(size, white, black), results
    scorers = np.append(white[score > 0], black[score < 1])
    opponents = np.append(black[score > 0], white[score < 1])
    groups = connected(size, scorers, opponents, both_ways=True)
    within = groups[white] == groups[black]
    if not within.any():
        raise InputError("every game went one way, so no gap has a finite size", _WITH_PRIOR)
    if between := int((~within).sum()):
        note = (
            "Without the prior, {} cannot be used, because one side and those whom they beat never "
            "took a point from the other. To rate everyone together, leave out {}"
        )
        notes.append(warning(note, count(between, "game"), Setting("prior", False)))
    return groups, results.part(within)


def _no_rating(names: list[str]) -> str:
    return warning(
        "Without the prior, {} cannot be rated: {}", count(len(names), "player"), some(names, 3)
    )


def _points(lineup: Lineup) -> Floats:
    size, score = len(lineup.players), SCORES[lineup.halves]
    both = np.bincount(lineup.white, score, size), np.bincount(lineup.black, 1 - score, size)
    return np.add(*both, dtype=np.float64)
