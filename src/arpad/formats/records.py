"""Tournaments from formats that hold one self-contained record for each game."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from arpad.formats.entrants import Appearance, identify
from arpad.formats.fields import is_dummy
from arpad.model import (
    Game,
    InputError,
    Month,
    Place,
    Player,
    RatingType,
    Score,
    Status,
    TimeControl,
    Tournament,
)
from arpad.names import words
from arpad.values import count, quote, some

# Games further apart than this are not one event, and are taken month by month.
_LONGEST_NAMED = dt.timedelta(366)
_LONGEST_UNNAMED = dt.timedelta(30)


class GameRecord(NamedTuple):
    white: Player | None
    black: Player | None
    status: Status
    score: Score | None
    place: Place
    event: str = ""
    event_date: dt.date | None = None
    date: dt.date | None = None
    round: int | None = None
    time_control: TimeControl | None = None
    stated_type: RatingType | None = None
    site: str | None = None
    notes: tuple[str, ...] = ()
    moves: int | None = None
    """A hash of the moves, where the format has them."""


def gather(records: Iterable[GameRecord]) -> list[Tournament]:
    """Group one file's games into events, and each event by its rate of play."""
    by_name: dict[object, list[GameRecord]] = defaultdict(list)
    for record in records:
        # A server's "events" are only labels, such as "Rated Blitz game".
        by_name[record.site or words(record.event)].append(record)
    return [
        tournament
        for group in by_name.values()
        for edition in _by_event_date(group)
        for event in _by_span(edition)
        for tournament in _by_rate_of_play(event)
    ]


def _by_event_date(records: list[GameRecord]) -> Iterable[list[GameRecord]]:
    groups: dict[dt.date | None, list[GameRecord]] = defaultdict(list)
    current = next((record.event_date for record in records if record.event_date), None)
    for record in records:
        current = record.event_date or current
        groups[current].append(record)
    return groups.values()


def _by_span(records: list[GameRecord]) -> Iterator[list[GameRecord]]:
    days = [record.date for record in records if record.date]
    named = records[0].event and not records[0].site
    if not days or max(days) - min(days) <= (_LONGEST_NAMED if named else _LONGEST_UNNAMED):
        yield records
        return
    months: dict[Month | None, list[GameRecord]] = defaultdict(list)
    for record in records:
        if record.date is None:
            raise InputError(
                "this game has no date, and the games around it span several rating periods",
                "Give it a date",
                record.place,
            )
        months[Month.of(record.date)].append(record._replace(event_date=None))
    yield from months.values()


def _by_rate_of_play(records: list[GameRecord]) -> Iterator[Tournament]:
    days = [day for record in records for day in (record.date, record.event_date) if day]
    start, end = min(days, default=None), max(days, default=None)
    # A game that gives no rate of play shares that of the game before it.
    parts: dict[tuple[TimeControl | None, RatingType | None], list[GameRecord]] = defaultdict(list)
    control = next((record.time_control for record in records if record.time_control), None)
    kind = next((record.stated_type for record in records if record.stated_type), None)
    for record in records:
        control, kind = record.time_control or control, record.stated_type or kind
        parts[control, kind].append(record)

    first = records[0]
    name = f"{first.site} games" if first.site else first.event or PurePath(first.place.file).stem
    for (control, kind), part in parts.items():
        part, notes = _without_copies(part)
        pairs = [_appearances(record) for record in part]
        players, doubts = identify([side for pair in pairs for side in pair], bool(first.site))
        games = tuple(
            _game(record, [players[side] for side in pair])
            for record, pair in zip(part, pairs, strict=True)
        )
        yield Tournament(
            name=name,
            players=tuple(dict.fromkeys(players.values())),
            games=games,
            start=start,
            end=end,
            time_control=control,
            stated_type=kind,
            site=first.site,
            source=first.place.file,
            notes=(*dict.fromkeys(note for record in part for note in record.notes), *notes),
            doubts=doubts,
        )


def _without_copies(records: Sequence[GameRecord]) -> tuple[list[GameRecord], list[str]]:
    """Drop a game whose tags and moves repeat another's. Equal rows may be real rematches."""
    seen: Counter[object] = Counter()
    kept, copies, alike = [], [], []
    for record in records:
        key = record.white, record.black, record.score, record.date, record.round, record.moves
        seen[key] += 1
        if seen[key] > 1 and record.moves and record.round:
            copies.append(record.place.line)
            continue
        if seen[key] > 1 and (record.date or record.round):
            alike.append(record.place.line)
        kept.append(record)
    notes = []
    if copies:
        notes.append(
            f"Left out as exact copies: {count(len(copies), 'game')} (line {some(copies)})"
        )
    if alike:
        notes.append(
            f"Counted, though the players, result, date and round repeat an earlier game: "
            f"{count(len(alike), 'game')} (line {some(alike)}). Delete any that are copies"
        )
    return kept, notes


def _appearances(record: GameRecord) -> list[Appearance]:
    sides = [side for side in (record.white, record.black) if side and not is_dummy(side)]
    if not sides:
        raise InputError("this game has no players", "Name them, or delete it", record.place)
    one, other = sides[0], sides[-1]
    told_apart = one.id != other.id or one.born != other.born
    if len(sides) == 2 and words(one.name) == words(other.name) and not told_apart:
        raise InputError(
            f"{quote(one.name)} plays against themselves",
            "Correct the pairing or, if they are two people, give each an id",
            record.place,
        )
    return [
        Appearance(side, record.date, record.round, opponent.name, record.place)
        for side, opponent in zip(sides, reversed(sides), strict=True)
    ]


def _game(record: GameRecord, sides: list[Player]) -> Game:
    round, date, place = record.round, record.date, record.place
    if len(sides) == 2:
        return Game(sides[0], sides[1], record.score, record.status, round, date, True, place)
    bye = record.status is Status.BYE or (record.white and record.black)
    return Game(
        sides[0], None, None, Status.BYE if bye else Status.ONE_SIDED, round, date, False, place
    )
