"""The one way from files to events, for every command that reads whole reports."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import NamedTuple, TypeVar

from typing_extensions import TypeIs

from arpad.events import (
    broadcasts,
    copies,
    joining,
    overlaps,
    pairing,
    problems,
    same_games,
    start_lists,
)
from arpad.events.gathering import gather
from arpad.events.spellings import ListedNames, Spellings
from arpad.formats import dates, results, time_control
from arpad.formats.broadcast import Broadcast
from arpad.formats.column_map import Columns
from arpad.formats.files import Readable, ReadOptions, Upload
from arpad.formats.game_records import GameRecord
from arpad.formats.reports import Content, contents_of
from arpad.formats.start_list import StartList
from arpad.formats.title_rows import has_titles, with_details
from arpad.model import InputError, Player, Status, Tournament, values
from arpad.model.errors import Faults
from arpad.model.messages import Command, Message
from arpad.sources.addresses import Address, fetched

Report = Readable | Address | Tournament
Given = TypeVar("Given")


def read(
    path: Readable | Address,
    *,
    encoding: str | None = None,
    date_order: str | None = None,
    columns: Columns | None = None,
    date: dt.date | str | None = None,
    by_month: bool = True,
) -> list[Tournament]:
    """The events in a TRF, PGN, CSV, Excel or Parquet file or a saved page, which may be packed.

    `date_order` is "dmy", "mdy" or "ymd". `date` stands in for dates that cannot be read. Games
    too far apart for one event are taken `by_month`. `columns` says what a table's columns hold,
    as in "white=Home,black=Away" or {"white": "Home", "black": "Away"}.
    """
    options = read_options(encoding, date_order, date, columns)
    (events,) = Reports([path], options).by_file(by_month=by_month)
    return events.tournaments


def read_options(
    encoding: str | None,
    date_order: str | None,
    date: dt.date | str | None = None,
    columns: Columns | None = None,
) -> ReadOptions:
    day = None if date is None else values.parse_date(date)
    return replace(
        ReadOptions.of(encoding, columns), date_order=dates.parse_order(date_order), date=day
    )


def flattened(reports: Sequence[Report | Sequence[Report]]) -> list[Report]:
    return require_some([one for e in reports for one in (e if _is_several(e) else [e])])


def require_some(reports: list[Given]) -> list[Given]:
    if not reports:
        raise InputError("there is nothing to rate", "Give at least one report")
    return reports


def _is_several(given: Report | Sequence[Report]) -> TypeIs[Sequence[Report]]:
    """A data frame and an open file can be iterated too, but give columns and lines."""
    single = isinstance(given, str | bytes) or hasattr(given, "columns") or hasattr(given, "read")
    return isinstance(given, Iterable) and not single


class Events(NamedTuple):
    """One file's events, with the evidence that told their players apart."""

    tournaments: list[Tournament]
    spellings: Spellings


class ReadFile(NamedTuple):
    """What a file holds, for a caller who must know that before it can choose the reports."""

    contents: list[Content | StartList]
    faults: tuple[InputError, ...]


def read_file(report: object, options: ReadOptions) -> ReadFile:
    faults, contents = Faults(), []
    try:
        contents = _contents(report, options, faults)
        faults.raise_any()
    except InputError as error:
        return ReadFile(contents, error.faults)
    return ReadFile(contents, ())


def _contents(report: object, options: ReadOptions, faults: Faults) -> list[Content | StartList]:
    if isinstance(report := fetched(report), Tournament):
        return [report]
    if isinstance(report, ReadFile):
        for fault in report.faults:
            faults.add(fault)
        return report.contents
    if isinstance(report, Broadcast):
        return [*broadcasts.contents_of(report, options, faults)]
    if isinstance(report, str | PathLike | Upload):
        return contents_of(report, options, faults)
    remedy = Message(
        "Give a file's path, or a Tournament. Save a data frame as CSV or Parquet first, or "
        "give it to {}",
        Command("replay"),
    )
    raise InputError(f"a {type(report).__name__} is not a report", remedy)


class Reports:
    """Files that have been read. All their faults are raised together, by `by_file`."""

    def __init__(self, reports: Iterable[Report | ReadFile], options: ReadOptions) -> None:
        self.options, self._faults = options, Faults()
        read = [_contents(each, options, self._faults) for each in reports]
        self._files = [[c for c in file if not isinstance(c, StartList)] for file in read]
        self._start_lists = [c for file in read for c in file if isinstance(c, StartList)]

    def players(self) -> Iterator[Player]:
        """Everyone as the files describe them, which is whom a list has to be searched for."""
        for start_list in self._start_lists:
            yield from start_list.event.players
        for content in (content for file in self._files for content in file):
            if isinstance(content, Tournament):
                yield from content.players
            else:
                yield from {p for record in content for p in (record.white, record.black) if p}

    def by_file(self, listed: ListedNames = lambda: (), by_month: bool = True) -> list[Events]:
        """Each file's events. `by_month` parts games that are too far apart for one event.

        Read the rating lists first, since `columns` may name their labels too.
        """
        found = self._events(listed, by_month)
        self._faults.raise_any()
        self.options.require_columns_found()
        return found

    def require_sound(self) -> None:
        """Raise the faults of these files, which may be only some of a command's."""
        self._events(lambda: (), True)
        self._faults.raise_any()

    def despite_faults(self, listed: ListedNames) -> tuple[list[Tournament], list[InputError]]:
        """The events as far as they can be read, and the faults that `by_file` would raise."""
        found: list[Tournament] = []
        try:
            with self._faults.caught():
                found, _ = _in_one_piece(self._events(listed, by_month=False))
            self._faults.raise_any()
            self.options.require_columns_found()
        except InputError as error:
            return found, list(error.faults)
        return found, []

    def _events(self, listed: ListedNames, by_month: bool) -> list[Events]:
        spellings = Spellings([content for file in self._files for content in file], listed)
        found = [Events([], spellings) for _ in self._files]
        for file, (events, _) in zip(self._files, found, strict=True):
            for content in file:
                if isinstance(content, Tournament):
                    events.append(_noting_own_scores(content))
                else:
                    with self._faults.caught():
                        events += map(_noting_own_scores, _gathered(content, spellings, by_month))
        self._complete([file.tournaments for file in found])
        return found

    def _complete(self, files: list[list[Tournament]]) -> None:
        """Let the pages of one event complete each other."""
        if blocks := self._details_blocks():
            for file in files:
                file[:] = [overlaps.sharing_details(event, blocks) for event in file]
        with self._faults.caught():
            for file, kept in zip(files, overlaps.without_overlaps(files), strict=True):
                file[:] = kept
        unread = bool(self._faults) and len(files) > len(self._start_lists)
        for start_list in self._start_lists:
            fits = False
            for file in files:
                supplied = [start_lists.supplied(event, start_list) for event in file]
                file[:] = [new or old for new, old in zip(supplied, file, strict=True)]
                fits = fits or any(supplied)
            # The list's own event may be in a file that could not be read.
            if not (fits or unread):
                self._faults.add(start_lists.misfit(start_list, [e for f in files for e in f]))

    def _details_blocks(self) -> list[Tournament]:
        contents = (content for file in self._files for content in file if content)
        events = [c if isinstance(c, Tournament) else c[0].details for c in contents]
        events += [start_list.event for start_list in self._start_lists]
        return [event for event in events if event and event.start and has_titles(event)]

    def together(
        self, listed: ListedNames, by_month: bool = True
    ) -> tuple[list[Tournament], list[str]]:
        """All the files' events `combined`, with a further note on names that may be mistyped."""
        files = self.by_file(listed, by_month)
        tournaments, notes = combined(files)
        tournaments = list(map(overlaps.noting_gaps, tournaments))
        return tournaments, notes + files[0].spellings.slips(tournaments)


def _gathered(records: list[GameRecord], spellings: Spellings, by_month: bool) -> list[Tournament]:
    events = gather(records, spellings, by_month)
    details = records[0].details if records else None
    return [with_details(events[0], details)] if details and len(events) == 1 else events


def _noting_own_scores(tournament: Tournament) -> Tournament:
    odd = [g for g in tournament.games if g.black_score is not None and g.status is Status.PLAYED]
    if not odd:
        return tournament
    pairs = (f"{game.white.name} - {game.black.name}" for game in odd if game.black)
    note = results.own_scores_note(len(odd), values.some(pairs))
    return replace(tournament, notes=(*tournament.notes, note))


def combined(files: Sequence[Events]) -> tuple[list[Tournament], list[str]]:
    """The events of these files with each game once and each event in one piece, and notes."""
    tournaments, notes = _in_one_piece(files)
    return list(map(problems.pointing_to_check, tournaments)), notes


def _in_one_piece(files: Sequence[Events]) -> tuple[list[Tournament], list[str]]:
    tournaments = [tournament for file in files for tournament in file.tournaments]
    if len(files) == 1 and len({tournament.source for tournament in tournaments}) == 1:
        return list(map(pairing.with_groups_found, tournaments)), []
    kept, notes = same_games.without_same_games(tournaments)
    kept, more = copies.without_repeats(kept)
    whole = joining.joined(kept, files[0].spellings)
    return list(map(pairing.with_groups_found, whole)), notes + more


def at_rate_of_play(tournaments: list[Tournament], text: str | None) -> list[Tournament]:
    """With the time control that the user gave, if any."""
    if text is None:
        return tournaments
    control = time_control.parse(str(text))
    if control is None:
        cause = f"the time control {values.quote(text)} is not understood"
        raise InputError(
            cause, "Write the minutes, and the seconds added for each move, like 90+30"
        )
    return [replace(tournament, time_control=control) for tournament in tournaments]
