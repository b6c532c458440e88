"""A broadcast's games, with what its PGN hides: the days, the type and the unrated rounds."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arpad.fide import eligibility
from arpad.formats import fields, files, pgn, time_control
from arpad.formats.broadcast import Broadcast, BroadcastRound, Schedule
from arpad.formats.files import ReadOptions
from arpad.formats.game_records import GameRecord, Pace
from arpad.formats.pgn import PgnGame
from arpad.model import EventFormat, Game, InputError, Place, TimeControl, Tournament
from arpad.model.errors import Faults
from arpad.model.messages import assumption, warning
from arpad.model.values import count, quote, some
from arpad.sources.lichess import address_of

_CODE = "broadcast"
"""In a tournament's header, beside the broadcast's id."""
_DATE_TAGS = "date", "utcdate", "eventdate"


def is_broadcast(tournament: Tournament) -> bool:
    return any(code == _CODE for code, _ in tournament.header)


def contents_of(
    broadcast: Broadcast, options: ReadOptions, faults: Faults
) -> list[list[GameRecord]]:
    """The games at each rate of play. A second one is usually that of a play-off."""
    schedule, source, notes = broadcast.schedule, broadcast.name, list[str]()
    if not broadcast.has_games:
        cause = f"the broadcast {quote(schedule.name)} has no games yet"
        raise InputError(cause, "Try again once it has begun", Place(source))
    text = files.decode(broadcast.data, source, "utf-8")
    games = list(pgn.games_in(text.content, source, faults))
    pgn.require_whole(games, text.content)
    calendar = _Calendar(schedule)
    placed = [
        (game, broadcast.round or calendar.round_of(game))
        for game in games
        if game.tag("white") or game.tag("black")
    ]
    for game, round in placed:
        calendar.retag(game, round, notes)
    unrated = Counter(round.name for _, round in placed if round and not round.rated)
    if unrated:
        note = "The broadcast marks some rounds as not rated, so these are left out: {} ({})"
        notes.append(warning(note, count(unrated.total(), "game"), some(unrated)))
    if broadcast.round:
        note = "{} is only one round of the broadcast. For all of them, give {}"
        notes.append(warning(note, broadcast.round.name, address_of(schedule.id)))
    rated = [game for game, round in placed if round is None or round.rated]
    others = [game for game, round in placed if round and not round.rated]
    records = pgn.records_of(rated or others, notes, options, faults)
    event = calendar.event(schedule.name if rated else f"{schedule.name} (not rated)", source)
    if rated:  # As games of the event, the others would spoil its standings and its norms.
        apart = pgn.records_of(others, (), options, Faults())
        event = replace(event, unrated_games=tuple(filter(None, map(_game, apart))))
    return list(_by_rate_of_play(records, event, schedule))


def _game(record: GameRecord) -> Game | None:
    white, black, status = record.white, record.black, record.status
    if not (white and black) or white == black:
        return None
    return Game(white, black, record.score, status, record.round, record.date, trace=record.trace)


class _Calendar:
    """The rounds of one broadcast, with their numbers and days."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule, rated = schedule, [each for each in schedule.rounds if each.rated]
        named = [fields.round_number(each.name) or 0 for each in rated]
        in_order = all(named) and named == sorted(set(named)) and max(named, default=0) < 100
        numbers = named if in_order else range(1, len(rated) + 1)
        self._numbers = {each.id: number for each, number in zip(rated, numbers, strict=True)}
        self._days: dict[str, dt.date | None] = {}
        day = min(schedule.days, default=None)
        for each in schedule.rounds:
            day = self._days[each.id] = each.day or day
        self._known = [each.day for each in rated or schedule.rounds if each.day]
        if not (schedule.whole and all(each.day for each in rated)):
            self._known += schedule.days

    def round_of(self, game: PgnGame) -> BroadcastRound | None:
        """By the round's id in an address, else by its name, else by its number."""
        rounds = self._schedule.rounds
        ids = re.split("[/ ]", " ".join(map(game.tag, ("gameurl", "broadcasturl", "site"))))
        name = game.tag("studyname") or game.tag("event").partition(": ")[0]
        number = fields.round_number(game.tag("round"))
        found = (
            [each for each in rounds if each.id in ids]
            or [each for each in rounds if each.name == name]
            or [each for each in rounds if number and fields.round_number(each.name) == number]
        )
        return found[0] if len(found) == 1 else None

    def retag(self, game: PgnGame, round: BroadcastRound | None, notes: list[str]) -> None:
        if round and (day := self._days.get(round.id) or round.day):
            game.tags = {tag: text for tag, text in game.tags.items() if tag not in _DATE_TAGS}
            game.tags["date"] = f"{day:%Y.%m.%d}"
            note = "The broadcast names no time zone, so its days are taken in UTC"
            note = "" if self._schedule.has_time_zone else note
        elif round:
            note = assumption("The broadcast does not date its rounds, so the PGN's days are used")
        else:
            note = warning("Some games name no round of the broadcast, and are assumed to be rated")
        if note and note not in notes:
            notes.append(note)
        if round and not round.rated:
            game.tags["rated"] = "no"
        elif round and not fields.round_number(game.tag("round")):
            game.tags["round"] = str(self._numbers.get(round.id, ""))

    def event(self, name: str, source: str) -> Tournament:
        """As yet without players and games."""
        schedule = self._schedule
        return Tournament(
            name,
            (),
            (),
            start=min(self._known, default=None),
            end=max(self._known, default=None),
            stated_type=schedule.type,
            rounds=max(self._numbers.values(), default=None) if schedule.whole else None,
            stated_format=schedule.format,
            source=source,
            header=((_CODE, schedule.id),),
        )


def _by_rate_of_play(
    records: Sequence[GameRecord], event: Tournament, schedule: Schedule
) -> Iterator[list[GameRecord]]:
    """A game's own clock decides its type. One without has the broadcast's usual clock."""

    def is_usual(clock: TimeControl) -> bool:
        return schedule.type in (None, eligibility.type_of(clock, event.start or dt.date.today()))

    clocks = [record.pace and record.pace.time_control for record in records]
    usual = next((clock for clock in clocks if clock and is_usual(clock)), None)
    if not (usual or schedule.type):
        usual = time_control.parse(schedule.time_control)
    parts = defaultdict(list)
    for record, clock in zip(records, clocks, strict=True):
        parts[clock or usual].append(record)
    for clock, part in parts.items():
        details, notes = event, tuple[str, ...]()
        if clock and not is_usual(clock):
            details = replace(event, stated_type=None, rounds=None, stated_format=EventFormat())
            note = "The broadcast is called {}, but the time control {} decides the type of {}"
            notes = (warning(note, schedule.type, quote(clock.text), count(len(part), "game")),)
        yield [
            record._replace(
                event=event.name,
                event_date=None,
                pace=Pace(clock, None),
                site=None,
                details=details,
                notes=(*record.notes, *notes),
            )
            for record in part
        ]
