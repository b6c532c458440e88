"""What `replay`, `compare` and `fit` share: reading the input, and starting a system on it."""

import datetime as dt
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain
from os import PathLike

from arpad.bulk import frames, loading, pools, resuming, starting_list
from arpad.bulk.fide_rater import FideRater
from arpad.bulk.loading import LoadedGames, Source
from arpad.bulk.rater import Field, Rater, Recorder
from arpad.bulk.raters import EloRater, GlickoRater
from arpad.bulk.starting_list import Starter
from arpad.bulk.systems import RatingSystem
from arpad.formats import archives
from arpad.formats.files import Upload
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.times import EPOCH, UNDATED
from arpad.model import InputError, Month
from arpad.model.messages import Message, warning
from arpad.progress import Progress, weighed
from arpad.sources.addresses import Address, fetched
from arpad.sources.fide_lists import FideLists

RATERS: dict[str, type[Rater]] = {"elo": EloRater, "fide": FideRater}


def flattened(games: Sequence[Source | Sequence[Source]]) -> list[Source]:
    several = list, tuple, Generator, map
    found = [one for each in games for one in (each if isinstance(each, several) else [each])]
    for one in found:
        if not (isinstance(one, str | PathLike | Address | Upload) or frames.is_frame(one)):
            remedy = "Give paths, or data frames of Polars, pandas or Arrow"
            raise InputError(f"a {type(one).__name__} is no source of games", remedy)
    return list(map(fetched, found))


def _first_month(
    games: Sequence[Source], reading: StreamOptions, cluster: str | None, progress: Progress
) -> Month:
    """FIDE's list is chosen before the games are rated, so this reads them one more time."""
    if any(isinstance(each, str) and each == archives.STDIN for each in games):
        cause = "standard input cannot be read twice, as it must be to choose FIDE's list"
        raise InputError(cause, Message("Name the files, or give a file as {rating_list}"))
    with closing(loading.batches(games, reading, cluster)) as batches:
        counted = weighed(progress, batches, lambda batch: len(batch.halves), "Dating", "games")
        dated = (batch.seconds[batch.seconds != UNDATED] for batch in counted)
        first = min((int(seconds.min()) for seconds in dated if len(seconds)), default=None)
    if first is None:
        cause = "no game has a date, so it is not known which of FIDE's lists to start from"
        raise InputError(cause, Message("Give a file as {rating_list}"))
    return Month.of(EPOCH + dt.timedelta(seconds=first))


@contextmanager
def loaded(
    games: Sequence[Source],
    rating_list: Source | None,
    cluster: str | None,
    reading: StreamOptions,
    progress: Progress,
) -> Iterator[LoadedGames]:
    found, one_pool = LoadedGames(reading.ratings or reading.fitting), reading.one_pool
    name = "The list" if frames.is_frame(rating_list) else str(rating_list)
    of_list: list[str] = []
    starters: Iterator[Starter] = iter(())
    if isinstance(rating_list, FideLists):
        month = _first_month(games, replace(reading, one_pool=True), cluster, progress)
        starters = starting_list.fide_starters(rating_list, month, of_list)
    elif rating_list is not None:
        starters = starting_list.starters(rating_list, reading, of_list)
    if first := next(starters, None):
        starters, one_pool = chain([first], starters), one_pool or first.pool == pools.ALL
        if one_pool and first.pool not in ("", pools.ALL):
            starters = (s._replace(pool=pools.ALL) for s in starters if s.pool == first.pool)
            found.note(warning("For the one pool, only the list's {} ratings are used", first.pool))
    reading = replace(reading, one_pool=one_pool)
    with closing(found), closing(loading.batches(games, reading, cluster)) as batches:
        found.read(
            starters,
            weighed(progress, batches, lambda batch: len(batch.halves), "Reading", "games"),
        )
        reading.require_columns_found()
        found.note(*(Message("{}: {}", name, note) for note in of_list))
        yield found


def started(
    system: RatingSystem, found: LoadedGames, floor: bool, recorder: Recorder | None = None
) -> tuple[Rater, list[str]]:
    """FIDE's floor needs ratings on FIDE's scale, and so applies only with a list."""
    resumed = resuming.resumed(
        system, found.starters, found.spool.first if found.has_dates else None
    )
    if resumed.seconds and not found.has_dates:
        found.spool.redate(resumed.seconds)
    floor = floor and bool(found.starters) and resumed.floor is not False
    if system.name == "fide" and not (floor or system.parameters["start"]):
        raise InputError(
            "unrated players need FIDE's floor, and a list to be rated against",
            Message("Give {rating_list} or {start}"),
        )
    roster = found.roster
    field = Field(
        len(roster),
        roster.pools,
        roster.bots,
        found.starters,
        floor,
        found.has_dates or bool(resumed.seconds),
    )
    rater = RATERS.get(system.name, GlickoRater)(system, field, recorder)
    rater.begin(found.spool.first if resumed.seconds is None else resumed.seconds, resumed.rows)
    return rater, resumed.notes
