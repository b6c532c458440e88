"""The call that fits ratings to files or frames of games."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from arpad.bulk import frames, history, run
from arpad.bulk.fitting import fixed, over_time, rankings
from arpad.bulk.fitting.curves import parse_end
from arpad.bulk.fitting.lineup import Lineup
from arpad.bulk.fitting.results import Fit, FitOverTime, with_frames_of
from arpad.bulk.fitting.settings import Anchors, FitSettings, parse_anchors
from arpad.bulk.frames import FrameKind, FrameLike, Games
from arpad.bulk.loading import LoadedGames
from arpad.bulk.systems import ReplayPeriod
from arpad.events.reading import read_options
from arpad.formats.column_map import Columns
from arpad.formats.files import FilePath
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.times import MID_YEAR
from arpad.model import InputError, values
from arpad.model.messages import Message, Setting, assumption, by_importance, warning
from arpad.model.values import count, quote, some
from arpad.progress import Progress, silent
from arpad.sources.fide_lists import FideLists

_PERIODS = ReplayPeriod.DAY, ReplayPeriod.WEEK, ReplayPeriod.MONTH
_COLUMNS = (
    *("rank", "name", "rating", "low", "high", "games", "points", "stronger_than_next"),
    *("anchor", "group", "pool", "id"),
)


def fit(
    *games: Games[FrameKind] | Sequence[Games[FrameKind]],
    anchors: Anchors = (),
    prior: bool = True,
    pairs: bool = True,
    scale: float | None = None,
    start: float | None = None,
    deviation: float | None = None,
    advantage: float | None = None,
    rating_list: FilePath | FideLists | FrameLike | None = None,
    file_ratings: bool = False,
    by_pool: bool = False,
    cluster: str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    progress: Progress = silent,
) -> Fit[FrameKind]:
    """Fit one rating for each player to files, globs or frames. The options are the command's."""
    settings = FitSettings.of(
        prior, start=start, scale=scale, deviation=deviation, advantage=advantage
    )
    if deviation is not None and not prior:
        cause = Message(
            "{deviation} is the prior's, and {} leaves the prior out", Setting("prior", False)
        )
        raise InputError(cause, "Give only one of the two")
    sources, fixed_ratings = run.flattened(games), parse_anchors(anchors)
    reading = _reading(encoding, date_order, columns, by_pool, file_ratings)
    with run.loaded(sources, rating_list, cluster, reading, progress) as found:
        lineup = Lineup.of(found, found.spool.unordered(), fixed_ratings, file_ratings)
    notes = [note for note in found.notes_without_order if note != MID_YEAR]
    parts, pools = zip(
        *(fixed.fit(pool, settings, file_ratings, pairs, notes) for _, pool in lineup.pools()),
        strict=True,
    )
    players = pl.concat(part.players for part in parts).select(_COLUMNS)
    result = Fit(
        players, pools, settings, {}, (), partial(rankings.superiority, parts, settings.points)
    )
    fitted: Fit[FrameKind] = _finished(result, found, notes, sources[0])
    return fitted


def fit_over_time(
    *games: Games[FrameKind] | Sequence[Games[FrameKind]],
    at: dt.date | str | int | None = None,
    follow: str | int | Collection[str | int] = (),
    drift: float | None = None,
    period: str | None = None,
    min_games: int | None = None,
    anchors: Anchors = (),
    scale: float | None = None,
    start: float | None = None,
    deviation: float | None = None,
    advantage: float | None = None,
    rating_list: FilePath | FideLists | FrameLike | None = None,
    file_ratings: bool = False,
    by_pool: bool = False,
    cluster: str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    progress: Progress = silent,
) -> FitOverTime[FrameKind]:
    """Fit a curve for each player. The options are those of `arpad fit --over-time`."""
    settings = FitSettings.of(
        True, start=start, scale=scale, deviation=deviation, advantage=advantage, drift=drift
    )
    if period and period not in _PERIODS:
        raise InputError(f"a fit cannot go by {quote(period)}", f"Use {' or '.join(_PERIODS)}")
    sources, fixed_ratings = run.flattened(games), parse_anchors(anchors)
    fewest = None if min_games is None else values.parse_game_count(min_games)
    date = None if at is None else parse_end(at)
    reading = _reading(encoding, date_order, columns, by_pool, file_ratings)
    with run.loaded(sources, rating_list, cluster, reading, progress) as found:
        if not found.has_dates:
            remedy = Message("Name their column with {columns}, or fit one rating for each player")
            raise InputError("the games have no dates, so they cannot be rated over time", remedy)
        records = found.spool.unordered()
        lineup = Lineup.of(found, records[records["details"]["dated"]], fixed_ratings, file_ratings)
    notes = found.notes_without_order
    if found.undated:
        notes.append(warning("Left out, {}: no date", count(found.undated, "game")))
    followed = list(dict.fromkeys(history.chosen(lineup.players, follow)))
    result = over_time.fit(
        lineup,
        settings,
        file_ratings,
        ReplayPeriod(period) if period else None,
        date,
        followed,
        fewest,
    )
    fitted: FitOverTime[FrameKind] = _finished(result, found, notes, sources[0], found.undated)
    return fitted


def _reading(
    encoding: str | None, order: str | None, columns: Columns | None, by_pool: bool, ratings: bool
) -> StreamOptions:
    options = read_options(encoding, order, columns=columns)
    return StreamOptions(**vars(options), one_pool=not by_pool, ratings=ratings, fitting=True)


def _finished(
    result: Fit | FitOverTime,
    found: LoadedGames,
    notes: Sequence[str],
    source: object,
    undated: int = 0,
) -> Any:
    """With what the reading found, and with frames of the caller's kind."""
    counts = {reason: tally.games for reason, tally in found.left_out.items()} | {
        "no date": undated
    }
    everyone: pl.DataFrame = result.peaks if isinstance(result, FitOverTime) else result.players
    result = replace(
        result,
        left_out={reason: games for reason, games in counts.items() if games},
        notes=by_importance([*notes, *_mixture(found.kinds), *_groups(everyone), *result.notes]),
    )
    return with_frames_of(frames.library_of(source), result)


def _mixture(kinds: Collection[str]) -> Iterator[str]:
    if len(kinds) > 1:
        note = (
            "The games are of several kinds, and are fitted as one pool: {}. To part them, give {}"
        )
        yield assumption(note, some(sorted(kinds)), Setting("by_pool"))


def _groups(players: pl.DataFrame) -> Iterator[str]:
    apart = players.filter(pl.col("group") > 1, pl.col("rating").is_not_null())
    groups = apart.group_by("pool", "group", maintain_order=True).agg("name")["name"]
    if len(groups):
        named = (
            f"{', '.join(names[:3])}{' and others' * (len(names) > 3)}"
            for names in groups.to_list()
        )
        note = (
            "No chain of games links {} to the largest, so ratings compare only within a group: {}"
        )
        yield warning(note, count(len(groups), "smaller group"), some(named, 3))
