"""A report as the book takes it: dated, and with what was said of its event before."""

import datetime as dt
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from arpad.book.storage import list_assignment
from arpad.book.storage.reports import EventOverrides, ReportHeader
from arpad.events import length
from arpad.events.reading import Events, Report, Reports, at_rate_of_play, combined
from arpad.events.spellings import ListedNames
from arpad.fide import fast_classic
from arpad.fide.lists import LONG_EVENT
from arpad.formats.files import ReadOptions
from arpad.model import InputError, Place, Tournament, Trace, values
from arpad.model.messages import Message
from arpad.model.values import quote


class ImportOptions(NamedTuple):
    """What the officer has said about the files."""

    day: dt.date | None
    time_control: str | None
    match_games: int | None
    reading: ReadOptions

    @classmethod
    def of(
        cls, time_control: str | None, match_games: int | None, reading: ReadOptions
    ) -> "ImportOptions":
        length = None if match_games is None else values.parse_match_length(match_games)
        return cls(reading.date, time_control, length, reading)

    def read(
        self, reports: Iterable[Report], listed: ListedNames
    ) -> list[tuple[list[Tournament], list[str]]]:
        """Each file's events, with long ones still whole, and notes on what its sheets repeat."""
        files = Reports(reports, self.reading)
        return [self._events(file) for file in files.by_file(listed, by_month=False)]

    def _events(self, file: Events) -> tuple[list[Tournament], list[str]]:
        found, notes = combined([file])
        # A day supplies a file's missing dates. A file of one event it overrules.
        found = [self._dated(t) if len(found) == 1 or t.start is None else t for t in found]
        found = [replace(t, rounds=self.match_games) if self.match_games else t for t in found]
        return at_rate_of_play(found, self.time_control), notes

    def _dated(self, tournament: Tournament) -> Tournament:
        if self.day is None:
            return tournament
        if length.is_long(tournament):
            cause = (
                f"{quote(tournament.name)} has its own dates, over more than {LONG_EVENT.days} days"
            )
            raise InputError(cause, Message("Leave out {date}"), Place(tournament.source))
        games = tuple(replace(game, date=self.day) for game in tournament.games)
        return replace(tournament, start=self.day, end=self.day, round_dates=(), games=games)


def prepared(tournament: Tournament) -> Tournament:
    """With both days, with each game's day where its round has one, and without its folder."""
    start, end = list_assignment.days(tournament)
    games = tournament.games
    if tournament.round_dates and length.is_long(tournament):
        games = tuple(replace(game, date=tournament.day_of(game)) for game in games)
    if any(game.trace.marks and not game.round for game in games):
        games = tuple(replace(game, trace=_checksums(game.trace)) for game in games)
    source = PurePath(tournament.source).name
    return replace(tournament, start=start, end=end, games=games, source=source)


def require_fast_classic(tournament: Tournament) -> None:
    start, _ = list_assignment.days(tournament)
    if why := fast_classic.ruled_out(tournament.time_control, start):
        cause = f"{quote(tournament.name)} cannot be rated as fast classic, since {why}"
        raise InputError(cause, Message("Leave out {fast_classic}"), Place(tournament.source))


def _checksums(trace: Trace) -> Trace:
    """Without a round, only its trace tells a game from a rematch with the same result."""
    return Trace(tuple((name, zlib.crc32(str(mark).encode())) for name, mark in trace.marks))


def inheriting(
    tournament: Tournament, overrides: EventOverrides, old: ReportHeader
) -> tuple[Tournament, EventOverrides]:
    """What the officer or an earlier report said about an event holds until it is unsaid."""
    was = old.tournament
    tournament = replace(
        tournament,
        name=was.name if tournament.unnamed and not was.unnamed else tournament.name,
        unnamed=tournament.unnamed and was.unnamed,
        time_control=tournament.time_control or was.time_control,
        stated_type=tournament.stated_type or was.stated_type,
        rounds=tournament.rounds or was.rounds,
    )
    fits = (
        old.overrides.month and list_assignment.days(tournament)[1] < old.overrides.month.first_day
    )
    month = overrides.month or (old.overrides.month if fits else None)
    start, control = list_assignment.days(tournament)[0], tournament.time_control
    as_before = (start, control) == (was.start, was.time_control)
    may_be_fast = as_before or not fast_classic.ruled_out(control, start)
    return tournament, EventOverrides(
        overrides.type or old.overrides.type,
        month,
        overrides.fast_classic or (old.overrides.fast_classic and may_be_fast),
        overrides.approved_format or old.overrides.approved_format,
    )
