"""What `replay` and `compare` share: reading the input, and starting a system on it."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from arpad.bulk import corpus, resuming, starting
from arpad.bulk.corpus import Corpus, Source
from arpad.bulk.fide_rater import FideRater
from arpad.bulk.rater import Field, Rater, Recorder
from arpad.bulk.raters import EloRater, GlickoRater
from arpad.bulk.systems import System
from arpad.formats import dates
from arpad.formats.stream.batches import Reading
from arpad.model import InputError
from arpad.progress import Progress, weighed

RATERS: dict[str, type[Rater]] = {"elo": EloRater, "fide": FideRater}


def flattened(games: Sequence[Source | Sequence[Source]]) -> list[Source]:
    return [one for each in games for one in (each if isinstance(each, list | tuple) else [each])]


@contextmanager
def loaded(
    games: Sequence[Source],
    rating_list: Source | None,
    one_pool: bool,
    cluster: str | None,
    encoding: str | None,
    date_order: str | None,
    progress: Progress,
) -> Iterator[Corpus]:
    reading = Reading(corpus.over_the_board, encoding, dates.parse_order(date_order), one_pool)
    starters = () if rating_list is None else starting.starters(rating_list, encoding)
    found = Corpus()
    with closing(found.spool), closing(corpus.batches(games, reading, cluster)) as batches:
        found.read(
            starters,
            weighed(progress, batches, lambda batch: len(batch.halves), "Reading", "games"),
        )
        yield found


def started(
    system: System, found: Corpus, floor: bool, recorder: Recorder | None = None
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
            "Give --list, or a --start",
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
