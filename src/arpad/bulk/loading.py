"""All of a run's input, read once: who plays, what they start from, and the games in order."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby, islice

import numpy as np
from numpy.typing import NDArray

from arpad.bulk import cluster, frames, input_files
from arpad.bulk.batches import EXAMPLES, Batch, LeftOutGames, StreamOptions, batches_of
from arpad.bulk.copies import Copies
from arpad.bulk.roster import Roster
from arpad.bulk.spool import GameArrays, Spool
from arpad.bulk.starting_list import Starter
from arpad.fide import eligibility
from arpad.formats import archives
from arpad.formats.files import FilePath
from arpad.formats.stream import tables
from arpad.formats.stream.times import UNDATED
from arpad.model import InputError, Place, TimeControl
from arpad.model.values import count, quote, some

Source = FilePath | frames.Frame


def over_the_board(control: TimeControl) -> str:
    return eligibility.type_of(control, dt.date.today())


def batches(
    given: Sequence[Source], reading: StreamOptions, address: str | None
) -> Generator[Batch, None, None]:
    if not given:
        raise InputError("there is nothing to rate", "Give at least one file of games")
    for is_frame, group in groupby(given, lambda source: bool(frames.library_of(source))):
        if is_frame:
            for frame in group:
                yield from batches_of(
                    tables.from_frame(frames.to_polars(frame), "the frame"), reading
                )
        elif address:
            yield from cluster.batches(address, archives.expanded(group), reading)
        else:
            yield from (
                b for path in archives.expanded(group) for b in input_files.batches(path, reading)
            )


class LoadedGames:
    def __init__(self) -> None:
        self.roster, self.spool = Roster(), Spool()
        self.starters: dict[int, Starter] = {}
        self.games_of = np.zeros(0, np.int64)
        self.left_out: dict[str, LeftOutGames] = defaultdict(LeftOutGames)
        self.undated = 0
        self._notes: dict[str, None] = {}
        self._people = np.empty(0, np.int32)
        self._clock: int | None = None
        self._copies = Copies()

    def note(self, *notes: str) -> None:
        self._notes |= dict.fromkeys(notes)

    @property
    def has_dates(self) -> bool:
        return self.undated < self.spool.size

    def read(self, starters: Iterable[Starter], games: Iterable[Batch]) -> None:
        """A starter who names no pool starts each one that they play in."""
        unpooled = []
        for starter in starters:
            if starter.pool:
                self._start(
                    self.roster.enter(starter.pool, starter.player.id, starter.player.name), starter
                )
            else:
                unpooled.append(starter)
        for batch in games:
            self._add(batch)
        if not self.spool.size:
            raise InputError(
                "there is no game to rate", "; ".join(self._left_out()) or "Check the files"
            )

        self._copies.refuse_whole()
        self.note(*islice(self._copies.notes(), EXAMPLES))

        roster, played = self.roster, Counter[str]()
        for pool, games_played in zip(roster.pools, self.games_of.tolist(), strict=False):
            played[pool] += games_played
        for starter in unpooled:
            who = starter.player.id, starter.player.name
            found = [number for pool in played if (number := roster.find(pool, *who)) is not None]
            for number in found or [roster.enter(played.most_common(1)[0][0], *who)]:
                self._start(number, starter)
        self.games_of = np.pad(self.games_of, (0, len(roster) - len(self.games_of)))
        if self.starters and not self.games_of[list(self.starters)].any():
            self.note("Nobody on the list has a game here, in the pool that it names")

    def _start(self, number: int, starter: Starter) -> None:
        if (first := self.starters.setdefault(number, starter)) is not starter:
            cause = f"{quote(starter.player.name)} is also on line {first.place.line}"
            raise InputError(
                cause, "Delete one or, if they are two people, give each an id", starter.place
            )
        self.roster.names[number] = starter.player.name or self.roster.names[number]

    def _add(self, batch: Batch) -> None:
        self._people = np.append(self._people[: batch.known], self.roster.numbers(batch.people))
        sides = self._people[batch.sides]
        alone = sides[:, 0] == sides[:, 1]
        left_out = dict(batch.left_out)
        if alone.any():
            places = tuple(
                Place(batch.source, line) for line in batch.lines[alone][:EXAMPLES].tolist()
            )
            left_out["a player against themselves"] = LeftOutGames(int(alone.sum()), places)
        for reason, tally in left_out.items():
            self.left_out[reason] = self.left_out[reason].plus(tally)
        self.note(*batch.notes)

        self._copies.add(
            batch.source, GameArrays(sides[:, 0], sides[:, 1], batch.halves, batch.seconds)
        )
        sides, seconds = sides[~alone], self._dated(batch.seconds[~alone])
        self.spool.add(GameArrays(sides[:, 0], sides[:, 1], batch.halves[~alone], seconds))
        counts = np.bincount(sides.ravel(), minlength=len(self.roster))
        counts[: len(self.games_of)] += self.games_of
        self.games_of = counts

    def _dated(self, seconds: NDArray[np.int64]) -> NDArray[np.int64]:
        """A game without a date takes that of the game before it, or else of the first with one."""
        dated = np.flatnonzero(seconds != UNDATED)
        if self._clock is None and len(dated):
            self._clock = int(seconds[dated[0]])
            self.spool.redate(self._clock)
        if len(dated) < len(seconds):
            self.undated += len(seconds) - len(dated)
            times = np.append(self._clock or 0, seconds[dated])
            seconds = times[np.cumsum(seconds != UNDATED)]
        if len(dated):
            self._clock = int(seconds[-1])
        return seconds

    def _left_out(self) -> Iterator[str]:
        for reason, (games, places) in self.left_out.items():
            where = some(places, EXAMPLES) + (" and more" if games > len(places) else "")
            yield f"Left out, {count(games, 'game')}: {reason} ({where})"

    @property
    def notes(self) -> list[str]:
        notes = [*self._notes, *self._left_out()]
        if not self.has_dates:
            notes.append(
                "With no date column or tag, the games are taken to be of one day, in their order"
            )
        elif self.undated:
            notes.append(
                f"Taken to be of the day of the game before: {count(self.undated, 'undated game')}"
            )
        if self.spool.reordered:
            notes.append("The games were put in order of time")
        return notes
