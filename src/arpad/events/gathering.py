"""Tournaments from formats that hold one self-contained record for each game."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arpad.events.entrants import Appearance, identify
from arpad.formats.fields import is_dummy
from arpad.identity.names import words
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
    name_from,
)
from arpad.model.values import count, is_blank, quote, some, types_named

# Games further apart than this are not one event, and are taken month by month.
LONGEST_NAMED = dt.timedelta(366)
LONGEST_UNNAMED = dt.timedelta(30)


class Pace(NamedTuple):
    """What a record says of its rate of play."""

    time_control: TimeControl | None
    type: RatingType | None
    unread: str = ""
    """A time control that was not understood, which still sets its games apart."""

    @classmethod
    def of(cls, control: TimeControl | None, spelled: str, label: str) -> "Pace | None":
        kinds = types_named(f"{label} {'' if control else spelled}") if label or spelled else []
        unread = "" if control or is_blank(spelled) else spelled
        return (
            cls(control, kinds[0] if kinds else None, unread)
            if control or kinds or unread
            else None
        )


class GameRecord(NamedTuple):
    white: Player | None
    black: Player | None
    status: Status
    score: Score | None
    place: Place
    event: str = ""
    event_date: dt.date | None = None
    date: dt.date | None = None
    rough_date: dt.date | None = None
    """The earliest meaning of a date that lacks its day."""
    round: int | None = None
    pace: Pace | None = None
    site: str | None = None
    notes: tuple[str, ...] = ()
    moves: int | None = None
    """A hash of the moves, where the format has them."""


def gather(records: Iterable[GameRecord], by_month: bool = True) -> list[Tournament]:
    """Group one file's games into events, and each event by its rate of play.

    `by_month` parts the games that are too far apart for one event.
    """
    by_name: dict[object, list[GameRecord]] = defaultdict(list)
    for record in records:
        # A server's "events" are only labels, such as "Rated Blitz game".
        by_name[record.site or words(record.event)].append(record)
    return [
        tournament
        for group in by_name.values()
        for edition in _by_event_date(_dated(group))
        for event in _by_span(edition, by_month)
        for tournament in _by_rate_of_play(event)
    ]


def _dated(records: list[GameRecord]) -> list[GameRecord]:
    if any(record.date or record.event_date for record in records):
        return records
    note = "Dates that lack a day or month are assumed to be the earliest possible; see --date"
    return [
        r._replace(date=r.rough_date, notes=(*r.notes, note)) if r.rough_date else r
        for r in records
    ]


def _by_event_date(records: list[GameRecord]) -> Iterable[list[GameRecord]]:
    groups: dict[dt.date | None, list[GameRecord]] = defaultdict(list)
    current = next((record.event_date for record in records if record.event_date), None)
    for record in records:
        current = record.event_date or current
        groups[current].append(record)
    return groups.values()


def _by_span(records: list[GameRecord], by_month: bool) -> Iterator[list[GameRecord]]:
    days = [record.date for record in records if record.date]
    named = records[0].event and not records[0].site
    if not days or max(days) - min(days) <= (LONGEST_NAMED if named else LONGEST_UNNAMED):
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
    yield from months.values() if by_month else [records]


def _by_rate_of_play(records: list[GameRecord]) -> Iterator[Tournament]:
    days = [day for record in records for day in (record.date, record.event_date) if day]
    start, end = min(days, default=None), max(days, default=None)
    # A game that gives no rate of play shares that of the game before it.
    parts: dict[tuple[Pace, bool], list[GameRecord]] = defaultdict(list)
    pace = next((record.pace for record in records if record.pace), Pace(None, None))
    for record in records:
        pace = record.pace or pace
        # A server rates each variant apart.
        parts[pace, bool(record.site) and record.status is Status.VARIANT].append(record)

    first = records[0]
    name = f"{first.site} games" if first.site else first.event or name_from(first.place.file)
    for (pace, _), part in parts.items():
        part, notes = _without_copies(part)
        pairs = [_appearances(record) for record in part]
        players, who, doubts = identify([side for pair in pairs for side in pair], bool(first.site))
        games = tuple(
            _game(record, [who[id(side)] for side in pair])
            for record, pair in zip(part, pairs, strict=True)
        )
        yield Tournament(
            name=name,
            unnamed=not (first.site or first.event),
            players=players,
            games=games,
            start=start,
            end=end,
            time_control=pace.time_control,
            stated_type=pace.type,
            by_game=True,
            site=first.site,
            source=first.place.file,
            notes=(*dict.fromkeys(note for record in part for note in record.notes), *notes),
            doubts=doubts,
        )


def _without_copies(records: Sequence[GameRecord]) -> tuple[list[GameRecord], list[str]]:
    """Drop a game whose tags and moves repeat another's. Equal rows may be real rematches."""
    seen: dict[object, list[Score | None]] = defaultdict(list)
    kept, copies, alike = [], [], []
    for record in records:
        pairing = record.white, record.black, record.date, record.round, record.moves
        earlier = seen[pairing]
        met, repeated = bool(earlier), record.score in earlier
        if not repeated:
            earlier.append(record.score)
        if repeated and record.moves and record.round:
            copies.append(record.place.line)
            continue
        if (record.round and met) or (record.date and repeated):
            alike.append(record.place.line)
        kept.append(record)
    notes = []
    if copies:
        notes.append(
            f"Left out as exact copies: {count(len(copies), 'game')} (line {some(copies)})"
        )
    if alike:
        notes.append(
            f"Counted, though the same pairing stands earlier for that day or round: "
            f"{count(len(alike), 'game')} (line {some(alike)}). Delete any that are not rematches"
        )
    return kept, notes


def _appearances(record: GameRecord) -> list[Appearance]:
    sides = [side for side in (record.white, record.black) if side and not is_dummy(side)]
    if not sides:
        raise InputError("this game has no players", "Name them, or delete it", record.place)
    one, other = sides[0], sides[-1]
    told_apart = one.id != other.id or one.born != other.born
    if len(sides) == 2 and not told_apart and words(one.name) == words(other.name):
        raise InputError(
            f"{quote(one.name)} plays against themselves",
            "Correct the pairing or, if they are two people, give each an id",
            record.place,
        )
    first = Appearance(one, record.date, record.round, other.name, record.place)
    if len(sides) == 1:
        return [first]
    return [first, Appearance(other, record.date, record.round, one.name, record.place)]


def _game(record: GameRecord, sides: list[Player]) -> Game:
    round, date, place = record.round, record.date, record.place
    if len(sides) == 2:
        return Game(sides[0], sides[1], record.score, record.status, round, date, True, place)
    bye = record.status is Status.BYE or (record.white and record.black)
    status, as_white = (
        Status.BYE if bye else Status.ONE_SIDED,
        record.white and not is_dummy(record.white),
    )
    won = bool(bye) and record.score is (Score.WIN if as_white else Score.LOSS)
    return Game(sides[0], None, None, status, round, date, False, place, won)
