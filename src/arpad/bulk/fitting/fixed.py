"""One rating for each player of a pool."""

from typing import NamedTuple

import numpy as np
import polars as pl

from arpad.bulk.fitting import kernels, levels, rankings, scatter, solving, weak_prior
from arpad.bulk.fitting.errors import Equations, Errors, errors_of
from arpad.bulk.fitting.lineup import Halves, Lineup, connected, in_order, with_groups
from arpad.bulk.fitting.model import FIRST, SCORES, Prior, Results
from arpad.bulk.fitting.rankings import PoolRanking
from arpad.bulk.fitting.results import PoolFigures
from arpad.bulk.fitting.settings import LEAST_DEVIATION, FitSettings
from arpad.bulk.kernels import Floats, Players
from arpad.model import InputError
from arpad.model.messages import Message, Setting, warning
from arpad.model.values import count, some

_UNKNOWABLE = 20
"""In log odds. A figure or an error this large has nothing to hold it."""
_WITH_PRIOR = Message("Leave out {}", Setting("prior", False))


class _Unknowns(NamedTuple):
    """Each player's unknown, and their known distance from it. The anchors share one."""

    numbers: Players
    offsets: Floats

    @classmethod
    def of(cls, anchored: Floats) -> "_Unknowns":
        numbers, anchors = np.arange(len(anchored)), np.flatnonzero(~np.isnan(anchored))
        offsets = np.zeros(len(anchored))
        if len(anchors):
            numbers[anchors], offsets[anchors] = (
                anchors[0],
                anchored[anchors] - anchored[anchors[0]],
            )
        return cls(np.unique(numbers, return_inverse=True)[1].astype(np.int32), offsets)

    def results(
        self, white: Players, black: Players, halves: Halves, advantage: float | None
    ) -> Results:
        if self.numbers[-1] == len(self.numbers) - 1:
            return Results.of(white, black, halves, advantage)
        found = Results.of(self.numbers[white], self.numbers[black], halves, advantage)
        return found._replace(
            known_lead=found.known_lead + self.offsets[white] - self.offsets[black]
        )


class _Estimate(NamedTuple):
    ratings: Floats
    """In log odds, for each unknown."""
    groups: Players
    errors: Errors
    figures: PoolFigures


def fit(
    lineup: Lineup, settings: FitSettings, file_ratings: bool, pairs: bool, notes: list[str]
) -> tuple[PoolRanking, PoolFigures]:
    points, is_anchor = settings.points, ~np.isnan(lineup.anchored)
    numbers, offsets = unknowns = _Unknowns.of(lineup.anchored / points)
    found, groups, errors, figures = _estimate(lineup, unknowns, settings, pairs, notes)

    everyone, group = np.arange(len(numbers), dtype=np.int32), groups[numbers]
    known = [levels.Known(everyone, lineup.anchored), levels.of_list(lineup, everyone)]
    if file_ratings:
        known.append(levels.of_file(lineup, lineup.white, lineup.black))
    ratings = levels.levelled(
        points * (found[numbers] + offsets), group, everyone, known, settings.start, notes
    )
    variances = errors.variances()
    for anchor in numbers[is_anchor][:1]:
        members = np.flatnonzero(groups == groups[anchor]).astype(np.int32)
        variances[members] = errors.of_gaps(members, np.full_like(members, anchor))
    if (alone := (np.bincount(group)[group] == 1) & ~is_anchor).any():
        ratings[alone], names = np.nan, lineup.players.filter(alone)["name"].to_list()
        note = "Without the prior, {} cannot be rated: {}"
        notes.append(warning(note, count(len(names), "player"), some(names, 3)))

    players = with_groups(lineup.players, group).with_columns(
        **rankings.interval(ratings, points * np.sqrt(variances[numbers])),
        points=_points(lineup),
        anchor=is_anchor,
        unknown=numbers,
    )
    ranking = rankings.with_next(rankings.ranked(players, pl.lit(True)), errors, points)
    return PoolRanking(ranking, errors), figures


def _estimate(
    lineup: Lineup, unknowns: _Unknowns, settings: FitSettings, pairs: bool, notes: list[str]
) -> _Estimate:
    size, games = int(unknowns.numbers.max()) + 1, (lineup.white, lineup.black, lineup.halves)
    results = unknowns.results(*in_order(*games), settings.given_advantage)
    groups, results = _groups(size, results, settings, notes)
    real = weak_prior.real_shares(results) if settings.prior else np.ones(1)
    results = weak_prior.with_draws(results, real)
    # Games say nothing about a group's level, so one of its ratings is held near 0.
    held = np.zeros(size)
    held[np.unique(groups, return_index=True)[1]] = 1
    prior = Prior.of(np.full(size, FIRST), held, settings.advantage_precision)
    found, weights = solving.most_likely(results, prior)

    rate, share, paired = scatter.draw_rate(results, weights), 1.0, 0
    if pairs and scatter.may_have_pairs(lineup.details):
        unsorted = unknowns.results(*games, settings.given_advantage)
        within = groups[unsorted.white] == groups[unsorted.black]
        share, paired = scatter.in_pairs(unsorted.part(within), lineup.details[within], found, rate)
    variances = scatter.variances(results, weights, rate, np.arange(size, dtype=np.int32))
    errors = errors_of(Equations(results, prior, weights, variances * share * real**2, groups))
    own = errors.variances()
    if results.edge.any() and max(abs(found[-1]), own[-1] ** 0.5) > _UNKNOWABLE:
        cause = "these games cannot tell White's advantage from the players' strength"
        raise InputError(cause, Message("{}, or give {advantage}", _WITH_PRIOR))
    figures = PoolFigures.of(lineup, results, found, rate, settings)._replace(pairs=paired)
    if not settings.prior:
        return _Estimate(found[:-1], groups, errors, figures)

    own_weights = kernels.pivots(results, prior, weights)[:-1] - held + 1e-12
    ratings, group = found[unknowns.numbers] + unknowns.offsets, groups[unknowns.numbers]
    means = np.bincount(group, ratings) / np.bincount(group)
    sharing, points = np.bincount(unknowns.numbers), settings.points
    # An anchor's distance from the others is no matter of chance.
    sure = np.where(sharing > 1, np.inf, own_weights)[unknowns.numbers]
    spread = weak_prior.spread(ratings - means[group], sure, LEAST_DEVIATION / points)
    deviation = settings.deviation or round(points * spread)
    variance = (deviation / points) ** 2
    ratings, shares = weak_prior.pulled(
        results, found, own_weights, means[groups], (sharing == 1) / variance
    )
    played = np.bincount(unknowns.numbers, lineup.players["games"].to_numpy()).astype(np.float64)
    errors = weak_prior.PulledErrors.of(
        errors, own, shares, found[:-1] - means[groups], variance, played
    )
    return _Estimate(ratings, groups, errors, figures._replace(deviation=deviation))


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


def _points(lineup: Lineup) -> Floats:
    size, score = len(lineup.players), SCORES[lineup.halves]
    both = np.bincount(lineup.white, score, size), np.bincount(lineup.black, 1 - score, size)
    return np.add(*both, dtype=np.float64)
