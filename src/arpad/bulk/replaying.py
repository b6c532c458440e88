"""The replay of many games under one rating system."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Unpack

import polars as pl

from arpad.bulk import frames, history, resuming, run
from arpad.bulk.file_ratings import drift_note, start_from_file
from arpad.bulk.frames import FrameKind, FrameLike, Games
from arpad.bulk.history import HistoryRecorder
from arpad.bulk.loading import LoadedGames
from arpad.bulk.rater import Rater, RatingArrays, day_of
from arpad.bulk.systems import Given, RatingSystem
from arpad.events.reading import read_options
from arpad.fide.editions import FLOOR
from arpad.fide.lists import COMPRESSION
from arpad.formats.column_map import Columns
from arpad.formats.files import FilePath
from arpad.formats.stream.options import StreamOptions
from arpad.glicko.systems import LICHESS_PROVISIONAL
from arpad.model import Month
from arpad.model.messages import Message, Setting, assumption, by_importance, warning
from arpad.model.values import count
from arpad.progress import Progress, silent, weighed
from arpad.saving import require_writable
from arpad.sources.fide_lists import FideLists


@dataclass(frozen=True)
class Replay(Generic[FrameKind]):
    """The ratings after one system has rated all the games."""

    system: RatingSystem
    games: int
    players: FrameKind = field(repr=False)
    """By pool, then rating. It is a frame of the kind that was given, or else Polars's."""
    history: FrameKind | None = field(repr=False)
    """The followed players' figures over time."""
    left_out: Mapping[str, int]
    notes: tuple[str, ...] = field(repr=False)


def replay(
    *games: Games[FrameKind] | Sequence[Games[FrameKind]],
    system: str = "elo",
    period: str | None = None,
    rating_list: FilePath | FideLists | FrameLike | None = None,
    file_ratings: bool = False,
    floor: bool = True,
    one_pool: bool = False,
    follow: str | int | Collection[str | int] = (),
    history_file: FilePath | None = None,
    cluster: str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    progress: Progress = silent,
    **parameters: Unpack[Given],
) -> Replay[FrameKind]:
    """Rate files, globs or data frames of games. The options are the command's.

    `rating_list` may be an earlier result's `players`, to go on from there.
    """
    chosen, sources = RatingSystem.of(system, period, parameters), run.flattened(games)
    path = None if history_file is None else Path(history_file)
    if path:
        require_writable(path)
    options = read_options(encoding, date_order, columns=columns)
    reading = StreamOptions(
        **vars(options), one_pool=one_pool, no_shows=chosen.name == "lichess", ratings=file_ratings
    )
    with run.loaded(sources, rating_list, cluster, reading, progress) as found:
        followed = history.chosen(history.everyone(found.roster), follow) if follow != () else []
        recorder = HistoryRecorder(found.roster, path, followed) if path or followed else None
        given = [
            name for name, value in (*parameters.items(), ("period", period)) if value is not None
        ]
        chosen = resuming.continued(chosen, given, found.starters)
        if file_ratings:
            resumed = any(starter.resume for starter in found.starters.values())
            chosen = start_from_file(found, chosen, resumed or "start" in given)
        rater, notes = run.started(chosen, found, floor, recorder)
        for part in weighed(
            progress, found.spool, lambda part: len(part.halves), "Rating", "games"
        ):
            rater.rate(part)
        state, figures = rater.state(), rater.finish()
        notes += drift_note(found, figures.rating) if file_ratings else ()
    players = _players(found, rater, state, figures)
    curves, library = recorder.finish() if recorder else None, frames.library_of(sources[0])
    return Replay(
        chosen,
        found.spool.size,
        frames.converted(players, library),
        None if curves is None else frames.converted(curves, library),
        {reason: tally.games for reason, tally in found.left_out.items()},
        by_importance((*found.notes, *notes, *_remarks(found, rater, file_ratings))),
    )


def _players(
    found: LoadedGames, rater: Rater, state: pl.Series, figures: RatingArrays
) -> pl.DataFrame:
    roster, system, games = found.roster, rater.system, found.games_of.copy()
    for number, starter in found.starters.items():
        games[number] += starter.player.games or 0
    shown = pl.DataFrame(history.columns(figures, len(roster)))
    provisional = (
        pl.col("deviation") >= LICHESS_PROVISIONAL
        if system.name == "lichess"
        else pl.lit(None, pl.Boolean)
    )
    players = shown.select(
        pl.Series("name", roster.names),
        pl.col("rating").cast(pl.Int64 if system.name == "fide" else pl.Float64),
        "deviation",
        "volatility",
        games=pl.Series(games),
        pool=pl.Series(roster.pools),
        id=history.id_column(roster),
        k=pl.lit(None if figures.k is None else pl.Series(figures.k, nan_to_null=True)).cast(
            pl.Int64
        ),
        provisional=provisional,
        resume=resuming.column(system, rater.field.floor, rater.now or 0, state),
    )
    return players.sort(
        "pool",
        "rating",
        "name",
        descending=[False, True, False],
        nulls_last=True,
        maintain_order=True,
    )


def _remarks(found: LoadedGames, rater: Rater, file_ratings: bool) -> Iterator[str]:
    parameters, starters = rater.system.parameters, found.starters.values()
    if starters and (absent := len(found.roster) - len(starters)):
        start = f"at {parameters['start']:g}" if parameters["start"] else "unrated"
        yield assumption(
            "Anyone who {} starts {}. That applies to {}",
            "has no rating in the games" if file_ratings else "is not on the list",
            start,
            count(absent, "player"),
        )
    bare = sum(not starter.deviation for starter in starters if starter.rating)
    if bare and "deviation" in parameters:
        yield assumption(
            "The {} no deviation for {}, so it is assumed to be {}",
            "games give" if file_ratings else "list gives",
            count(bare, "player"),
            f"{parameters['deviation']:g}",
        )
    if rater.system.name == "lichess" and (bots := found.roster.bots - found.starters.keys()):
        yield assumption(
            "Lichess starts a bot higher than a person, but here it starts at {} too. That applies "
            "to {}. To start them as on Lichess, give their ratings in {rating_list}",
            f"{parameters['start']:g}",
            count(len(bots), "bot"),
        )
    if rater.system.name == "elo" and any(starter.player.k for starter in starters):
        yield warning(
            "Elo gives everyone the same K, here {}. To use each player's K from the list, give {}",
            f"{parameters['k']:g}",
            Setting("system", "fide"),
        )
    months = (Month.of(day_of(each)) for each in (found.spool.first, found.spool.last))
    if (
        rater.system.name == "fide"
        and rater.field.floor
        and next(months) < COMPRESSION <= next(months).plus(1)
    ):
        yield f"Ratings under 2000 were raised on the list of {COMPRESSION}, as FIDE's were"
    if rater.system.name == "fide" and not rater.field.floor:
        yield Message(
            "There is no floor of {}, and low ratings are not raised on the list of {} as FIDE's "
            "were. Both apply only to a run that starts from {rating_list}, without {}",
            FLOOR,
            COMPRESSION,
            Setting("floor", False),
        )
