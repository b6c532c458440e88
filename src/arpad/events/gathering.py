"""Gathering single games, as PGN and tables give them, into events."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from arpad.events import copies, length
from arpad.events.entrants import Appearance, identify
from arpad.events.spellings import Spellings
from arpad.formats import dates, fields
from arpad.formats.game_records import GameRecord, Pace
from arpad.formats.pairings import unnamed_opponents
from arpad.identity.names import spelling, words
from arpad.model import Game, InputError, Month, Place, Player, Score, Status, Tournament, name_from
from arpad.model.errors import Faults
from arpad.model.messages import Message
from arpad.model.values import quote

ROUGH_DATES = Message("{}. You can give {date}", dates.PARTIAL_DATES)
_absence_of = lru_cache(maxsize=1 << 16)(fields.absence)


def gather(
    records: Iterable[GameRecord], spellings: Spellings, by_month: bool = True
) -> list[Tournament]:
    """Group one file's games into events, and each event by its rate of play.

    `by_month` parts the games that are too far apart for one event.
    """
    by_name: dict[object, list[GameRecord]] = defaultdict(list)
    for record in records:
        # A server's "events" are only labels, such as "Rated Blitz game".
        by_name[record.site or words(record.event)].append(record)
    found: list[Tournament] = []
    faults = Faults()
    for group in by_name.values():
        for edition in _by_event_date(_dated(group)):
            for event in _by_span(edition, by_month, faults):
                with faults.caught():
                    found += _by_rate_of_play(event, spellings, faults)
    faults.raise_any()
    # An event in which nobody is named is none, but its note on those games must not be lost.
    events = [event for event in found if event.players]
    if empty := [event for event in found if not event.players]:
        if not events:
            cause = "none of the games names its players"
            raise InputError(cause, "Give White's and Black's names", Place(empty[0].source))
        notes = dict.fromkeys(note for event in (events[0], *empty) for note in event.notes)
        events[0] = replace(events[0], notes=tuple(notes))
    return events


def _dated(records: list[GameRecord]) -> list[GameRecord]:
    if any(record.date or record.event_date for record in records):
        return records
    return [
        r._replace(date=r.rough_date, notes=(*r.notes, ROUGH_DATES)) if r.rough_date else r
        for r in records
    ]


def _by_event_date(records: list[GameRecord]) -> Iterable[list[GameRecord]]:
    groups: dict[dt.date | None, list[GameRecord]] = defaultdict(list)
    current = next((record.event_date for record in records if record.event_date), None)
    for record in records:
        current = record.event_date or current
        groups[current].append(record)
    return groups.values()


def _by_span(
    records: list[GameRecord], by_month: bool, faults: Faults
) -> Iterator[list[GameRecord]]:
    days = [record.date for record in records if record.date]
    named = bool(records[0].event) and not records[0].site
    if not days or max(days) - min(days) <= length.longest_span(named):
        yield records
        return
    months: dict[Month | None, list[GameRecord]] = defaultdict(list)
    for record in records:
        if record.date:
            months[Month.of(record.date)].append(record._replace(event_date=None))
        else:
            cause = "this game has no date, and the games around it span several rating periods"
            faults.add(InputError(cause, "Give it a date", record.place))
    yield from months.values() if by_month else [records]


def _by_rate_of_play(
    records: list[GameRecord], spellings: Spellings, faults: Faults
) -> Iterator[Tournament]:
    days = [day for record in records for day in (record.date, record.event_date) if day]
    start, end = min(days, default=None), max(days, default=None)
    # A game that gives no rate of play shares that of the game before it.
    parts: dict[tuple[Pace, bool], list[GameRecord]] = defaultdict(list)
    pace = next((record.pace for record in records if record.pace), Pace(None, None))
    for record in records:
        pace = record.pace or pace
        # A server rates each variant apart.
        parts[pace, bool(record.site) and record.status.is_variant].append(record)

    first = records[0]
    name = f"{first.site} games" if first.site else first.event or name_from(first.place.file)
    for (pace, _), part in parts.items():
        part, notes = copies.without_copies(part)
        pairs = [_appearances(record, faults) for record in part]
        sides = [side for pair in pairs for side in pair]
        players, who, doubts, later_ratings = identify(sides, bool(first.site), spellings)
        games = tuple(
            _game(record, [who[id(side)] for side in pair])
            for record, pair in zip(part, pairs, strict=True)
            if pair
        )
        if len(sides) < 2 * len(part):
            lacking = (
                r._replace(status=_absence(r))
                for r, p in zip(part, pairs, strict=True)
                if len(p) < 2
            )
            notes += unnamed_opponents(lacking)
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
            later_ratings=later_ratings,
        )


def _stands_for(player: Player | None, record: GameRecord) -> Status | None:
    """A bye or nobody, if this is no real player."""
    if player is None:
        return record.status
    return _absence_of(player.name, player.id is not None, bool(record.site))


def _absence(record: GameRecord) -> Status:
    """The status of a game that lacks a player."""
    sides = _stands_for(record.white, record), _stands_for(record.black, record)
    return Status.BYE if Status.BYE in (record.status, *sides) else Status.UNNAMED


def _appearances(record: GameRecord, faults: Faults) -> list[Appearance]:
    one, other = record.white, record.black
    if not (one and other and one.id and other.id):
        on_server = bool(record.site)
        sides = [
            p for p in (one, other) if p and (p.id or not _absence_of(p.name, False, on_server))
        ]
        if len(sides) < 2:
            return [Appearance(p, record.date, record.round, "", record.place) for p in sides]
        one, other = sides
    if one.id == other.id and one.born == other.born and spelling(one.name) == spelling(other.name):
        remedy = "Correct the pairing or, if they are two people, give each an id"
        faults.add(InputError(f"{quote(one.name)} plays against themselves", remedy, record.place))
        return []
    return [
        Appearance(one, record.date, record.round, other.name, record.place),
        Appearance(other, record.date, record.round, one.name, record.place),
    ]


def _game(record: GameRecord, sides: list[Player]) -> Game:
    round, date, place, score = record.round, record.date, record.place, record.score
    if len(sides) == 2:
        white, black = sides
        status, theirs, trace = record.status, record.black_score, record.trace
        coloured = record.colours_known
        return Game(white, black, score, status, round, date, coloured, place, False, theirs, trace)
    if score is not None and _stands_for(record.white, record):
        score = score.opposite if record.black_score is None else record.black_score
    status = _absence(record)
    allocated = status is Status.BYE and score is Score.WIN
    return Game(sides[0], None, score, status, round, date, False, place, allocated)
