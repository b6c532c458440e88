"""All of a run's input, read once: who plays, what they start from, and the games in order."""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from arpad.bulk import cluster, frames, input_files
from arpad.bulk.batches import REASONS, Batch, Tally, batches_of
from arpad.bulk.copies import SeenGames, TwinFiles
from arpad.bulk.fingerprints import Flags
from arpad.bulk.roster import ABSENT, Roster
from arpad.bulk.rounds import Rounds, meetings
from arpad.bulk.spool import UNCOLOURED, GameArrays, Spool
from arpad.bulk.starting_list import Starter
from arpad.events.copies import rematches_note
from arpad.events.spellings import slips_note
from arpad.formats import archives, results
from arpad.formats.files import FilePath, Upload
from arpad.formats.stream import tables
from arpad.formats.stream.hashing import mixed
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.rows import ahead
from arpad.formats.stream.times import UNDATED
from arpad.identity.people import play_at_once
from arpad.model import InputError, Status
from arpad.model.errors import Faults
from arpad.model.messages import (
    Command,
    Message,
    Setting,
    assumption,
    by_importance,
    warning,
    without_advice,
)
from arpad.model.values import clean, count, quote

_ROUTINE = {REASONS[Status.BYE], REASONS[Status.FORFEIT]}

Source = FilePath | Upload | frames.Frame


def _can_use(part: Setting | Command) -> bool:
    """The readers also give advice on settings that only the commands for reports have."""
    return part.name not in ("date", "time_control", "rating_list")


def batches(
    given: Sequence[Source], reading: StreamOptions, address: str | None
) -> Generator[Batch, None, None]:
    if not given:
        raise InputError("there is nothing to rate", "Give at least one file of games")
    for is_a_path, group in groupby(given, lambda source: isinstance(source, str | PathLike)):
        if not is_a_path:
            yield from (batch for each in group for batch in _in_memory(each, reading))
            continue
        paths = archives.expanded(map(str, group))
        if address:
            yield from cluster.batches(address, paths, reading)
        else:
            yield from (batch for path in paths for batch in input_files.batches(path, reading))


def _in_memory(source: Upload | frames.Frame, reading: StreamOptions) -> Iterator[Batch]:
    if isinstance(source, Upload):
        return input_files.batches(source, reading)
    rows = tables.from_frame(frames.to_polars(source), "the frame", reading)
    return batches_of(ahead(rows), reading)


class LoadedGames:
    def __init__(self, with_details: bool = False) -> None:
        self.roster, self.spool = Roster(), Spool(with_details)
        self.kinds: set[str] = set()
        self.starters: dict[int, Starter] = {}
        self.games_of = np.zeros(0, np.int64)
        self.left_out: dict[str, Tally] = defaultdict(Tally)
        self.undated = 0
        self._notes: dict[str, None] = {}
        self._people = np.empty(0, np.int32)
        self._clock: int | None = None
        self._faults = Faults()
        self._rounds, self._files = Rounds(), TwinFiles()
        # Games that only look alike get no more than a note, which is not worth a long search.
        self._copies, self._alike = SeenGames(), SeenGames(generations=2)
        self._rematches = self._own_scores = Tally()

    def close(self) -> None:
        for each in (self.spool, self._rounds, self._copies, self._alike):
            each.close()

    def note(self, *notes: str) -> None:
        self._notes |= dict.fromkeys(without_advice(note, _can_use) for note in notes)

    @property
    def has_dates(self) -> bool:
        return self.undated < self.spool.size

    def read(self, starters: Iterable[Starter], games: Iterable[Batch]) -> None:
        """A starter who names no pool starts each one that they play in."""
        unpooled = []
        for starter in starters:
            if starter.pool:
                self._start(starter.pool, starter)
            else:
                unpooled.append(starter)
        try:
            for batch in games:
                self._add(batch)
        except InputError as error:
            for fault in error.faults:
                self._faults.add(
                    InputError(fault.cause, without_advice(fault.remedy, _can_use), fault.place)
                )
        self._faults.raise_any()
        if not self.spool.size:
            cause = ". ".join(["there is no game to rate", *self._left_out()])
            raise InputError(cause, "Give files with finished games between named players")
        self._files.refuse()
        self._start_unpooled(unpooled)
        self._faults.raise_any()
        self._settle_people()
        if self.starters and not self.games_of[list(self.starters)].any():
            self.note(warning("Nobody on the list has a game here, in the pool that it names"))

    def _start_unpooled(self, starters: Sequence[Starter]) -> None:
        played = Counter[str]()
        for pool, games in (
            zip(self.roster.pools, self.games_of.tolist(), strict=False) if starters else ()
        ):
            played[pool] += games
        pools_of = self.roster.pools_by_player() if len(played) > 1 else lambda player: []
        for starter in starters:
            for pool in pools_of(starter.player) or [played.most_common(1)[0][0]]:
                self._start(pool, starter)

    def _start(self, pool: str, starter: Starter) -> None:
        number = self.roster.enter(pool, starter.player.id, clean(starter.player.name))
        if (first := self.starters.setdefault(number, starter)) is not starter:
            cause = f"{quote(starter.player.name)} is also on line {first.place.line}"
            remedy = "Delete one or, if they are two people, give each an id"
            self._faults.add(InputError(cause, remedy, starter.place))

    def _settle_people(self) -> None:
        """Join the entries that are one person, and drop those without a game or a start."""
        roster, starters, notes = self.roster, self.starters, list[str]()
        alike = roster.alike({n for n, starter in starters.items() if starter.from_fide})

        name, spelling = roster.numbered(alike)
        met = meetings(self.spool, name) if alike else set()
        boards = self._rounds.boards(name, spelling) if alike else {}

        def are_two(one: int, other: int) -> bool:
            """As `events.spellings` decides it for whole reports."""
            if (one in starters and other in starters) or frozenset((one, other)) in met:
                return True
            at_once = play_at_once(boards.get(one, ()), boards.get(other, ()))
            return at_once and bool(spelling[one] != spelling[other])

        person = roster.people(alike, are_two, notes)
        self.note(*notes, *slips_note(self._slips()))
        games = np.pad(self.games_of, (0, len(roster) - len(self.games_of)))
        wanted = games > 0
        wanted[list(starters)] = True
        if not (wanted.all() and (person == np.arange(len(roster))).all()):
            numbers = self.spool.numbers = roster.merge(person, wanted)
            games = np.bincount(numbers, games).astype(np.int64)
            self.starters = {int(numbers[n]): starter for n, starter in starters.items()}
        self.games_of = games
        for number, starter in self.starters.items():
            roster.names[number] = starter.player.name or roster.names[number]

    def _slips(self) -> Iterator[tuple[str, str]]:
        """Names that may be one player's, as `events.spellings` finds them for whole reports."""
        roster = self.roster
        pairs = [pair for pair in roster.slips() if not self.starters.keys() >= set(pair)]
        if not pairs:
            return
        name, spelling = np.tile(np.arange(len(roster), dtype=np.int32), (2, 1))
        for one, other in pairs:
            name[name == name[other]] = name[one]
        met, boards = meetings(self.spool, name), self._rounds.boards(name, spelling)
        for one, other in pairs:
            at_once = play_at_once(boards.get(one, ()), boards.get(other, ()))
            if not (at_once or frozenset((one, other)) in met):
                yield roster.names[one], roster.names[other]

    def _add(self, batch: Batch) -> None:
        new = self.roster.numbers(batch.people, batch.own_ids)
        self._people = np.append(self._people[: batch.known], new)
        sides, halves, seconds = self._people.take(batch.sides), batch.halves, batch.seconds
        self.note(*batch.notes)
        self.kinds.update(batch.kinds)
        kept = self._kept(batch, sides)
        self._look_over(batch, sides, kept)
        details = batch.details
        if not kept.all():
            sides, halves, seconds = sides.compress(kept, 0), halves[kept], seconds[kept]
            details = None if details is None else details.compress(kept)
        if (rounds := batch.fingerprints.round) is not None:
            self._rounds.add(sides, rounds[kept])
        self.spool.add(GameArrays(sides[:, 0], sides[:, 1], halves, self._dated(seconds)), details)
        counts = np.bincount(sides.ravel(), minlength=len(self.roster))
        counts[: len(self.games_of)] += self.games_of
        self.games_of = counts

    def _kept(self, batch: Batch, sides: NDArray[np.int32]) -> Flags:
        """The games to rate. The others are counted by their reasons."""
        white, black = sides.T
        absent = ABSENT.items() if self._people.min(initial=0) < 0 else ()
        reasons = {REASONS[status]: (white == n) | (black == n) for status, n in absent}
        reasons["a player against themselves"] = white == black
        if (hashes := batch.fingerprints.copy) is not None:
            hashes = mixed(hashes, *self.roster.first_spelt(sides).T) * (hashes > 0)
            reasons["a copy of an earlier game"] = self._copies.repeated(hashes, batch.seconds)
        kept, left_out = np.ones(len(sides), np.bool_), list(batch.left_out.items())
        for reason, hit in reasons.items():
            if (hit := hit & kept).any():
                left_out.append((reason, Tally.at(batch.source, batch.lines[hit])))
                kept &= ~hit
        for reason, games in left_out:
            self.left_out[reason] = self.left_out[reason].plus(games)
        return kept

    def _look_over(self, batch: Batch, sides: NDArray[np.int32], kept: Flags) -> None:
        """Count the games that are rated, but that the user should hear of."""
        odd = batch.lines[kept & (batch.halves & (UNCOLOURED - 1) > 2)]
        self._own_scores = self._own_scores.plus(Tally.at(batch.source, odd))
        if (hashes := batch.fingerprints.likeness) is not None:
            hashes = mixed(hashes, *sides.T) * (kept & (hashes > 0))
            again = batch.lines[self._alike.repeated(hashes, batch.seconds)]
            self._rematches = self._rematches.plus(Tally.at(batch.source, again))
            self._files.add(batch.source, mixed(hashes, batch.halves)[hashes > 0])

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
        for reason, tally in self.left_out.items():
            say = Message if reason in _ROUTINE else warning
            yield say("Left out, {}: {} ({})", count(tally.games, "game"), reason, tally.where)

    @property
    def notes_without_order(self) -> list[str]:
        """For a fit. Its files without dates are mostly matches, where a rematch is no surprise."""
        return self._all_notes(self._rematches if self.has_dates else Tally())

    def _all_notes(self, rematches: Tally) -> list[str]:
        odd = {rematches_note: rematches, results.own_scores_note: self._own_scores}
        doubts = (note(each.games, each.where) for note, each in odd.items() if each.games)
        return [*self._notes, *self._left_out(), *doubts]

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self._all_notes(self._rematches)
        if not self.has_dates:
            note = "The games have no dates, so they are taken to be of one day, in their order"
            notes.append(assumption(note))
        elif self.undated:
            note = "A game without a date is taken to be of the day of the game before it: {}"
            notes.append(assumption(note, count(self.undated, "undated game")))
        if self.spool.reordered:
            notes.append("The games were put in order of time")
        return by_importance(notes)
