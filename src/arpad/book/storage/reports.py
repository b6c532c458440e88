"""Reading and writing the tables that hold tournament reports."""

import datetime as dt
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from arpad.book.storage.store import Store, month_of
from arpad.fide.editions import GROUP_SYSTEMS
from arpad.model import (
    EventFormat,
    Game,
    InputError,
    Month,
    PairingSystem,
    Player,
    RatingType,
    Score,
    Status,
    TimeControl,
    Tournament,
    Trace,
)

LATEST = """report = (SELECT report FROM report AS version WHERE version.event = report.event
    ORDER BY withdrawn NOTNULL, withdrawn DESC LIMIT 1)"""
"""The version of each event that stands, or else the last to be withdrawn."""

BY_HAND = "entered one by one"
"""The source of an event that came from no file."""

_STATUSES = {status.name.lower(): status for status in Status}
_STATUS_NAMES = {status: name for name, status in _STATUSES.items()}
_SCORES: dict[int | None, Score | None] = {None: None} | {each.value: each for each in Score}
_SHOWN = ("name", "rating", "id", "k", "born", "games", "peak", "sex", "federation", "title")
_shown = attrgetter(*_SHOWN)
_outcome = attrgetter("status", "round", "colours_known")
_NO_TRACE = Trace()
_day = cache(dt.date.fromisoformat)
_day_text = cache(dt.date.isoformat)


class EventOverrides(NamedTuple):
    """What the officer has said about an event."""

    type: RatingType | None = None
    month: Month | None = None
    fast_classic: bool = False
    approved_format: bool = False


class Part(NamedTuple):
    """The games of a report that go on one list."""

    first_day: dt.date
    last_day: dt.date
    type: RatingType
    received: Month | None
    month: Month | None
    """None for games that the opening list is taken to include."""
    played: int
    id: int = 0


class ReportHeader(NamedTuple):
    """A stored report without its players and games."""

    id: int
    event: int
    tournament: Tournament
    overrides: EventOverrides
    entry: int
    withdrawn: bool
    earlier: int | None
    """The report that this one corrected."""

    @property
    def by_hand(self) -> bool:
        return self.tournament.source == BY_HAND


@dataclass(frozen=True)
class StoredReport:
    header: ReportHeader
    tournament: Tournament
    numbers: Mapping[Player, int]
    """Who each of its players was taken for, before any merge."""
    split: Sequence[tuple[Part, Sequence[Game]]]

    @property
    def parts(self) -> list[Part]:
        return [part for part, _ in self.split]

    def signatures(self) -> dict[object, Month | None]:
        """All that decides how each part is rated, with its list."""
        t, shown = self.tournament, {p: (n, _shown(p)) for p, n in self.numbers.items()}
        event = replace(self.header.tournament, start=None, end=None), self.header.overrides
        whole = self.header.event, event, len(t.players) == 2, len(self.split) == 1
        return {
            (
                whole,
                part._replace(id=0),
                tuple(
                    (shown[g.white], g.black and (shown[g.black], g.scores), _outcome(g))
                    for g in games
                ),
            ): part.month
            for part, games in self.split
        }


def headers(store: Store, condition: str, *parameters: object) -> list[ReportHeader]:
    rows = store.db.execute(f"SELECT * FROM report WHERE {condition} ORDER BY report", parameters)
    return [_header(row) for row in rows]


def _header(row: Sequence[Any]) -> ReportHeader:
    id, event, name, unnamed, source, first_day, last_day = row[:7]
    seconds, moves, equal, control, stated, rounds, round_robin, by_game, site = row[7:16]
    kind, month, fast_classic, entry, withdrawn, earlier, group_system, approved = row[16:]
    system = (
        PairingSystem.ROUND_ROBIN if round_robin else group_system and PairingSystem(group_system)
    )
    tournament = Tournament(
        name=name,
        players=(),
        games=(),
        start=_day(first_day),
        end=_day(last_day),
        time_control=None if seconds is None else TimeControl(seconds, moves, bool(equal), control),
        stated_type=stated and RatingType(stated),
        rounds=rounds,
        stated_format=EventFormat(system),
        by_game=bool(by_game),
        site=site,
        source=source,
        unnamed=bool(unnamed),
    )
    return ReportHeader(
        id=id,
        event=event,
        tournament=tournament,
        overrides=EventOverrides(
            kind and RatingType(kind), month and month_of(month), bool(fast_classic), bool(approved)
        ),
        entry=entry,
        withdrawn=withdrawn is not None,
        earlier=earlier,
    )


def parts(store: Store, report: int) -> list[Part]:
    return [
        Part(
            first_day=_day(first),
            last_day=_day(last),
            type=RatingType(kind),
            received=received and month_of(received),
            month=month and month_of(month),
            played=played,
            id=id,
        )
        for id, _, first, last, kind, received, month, played in store.db.execute(
            "SELECT * FROM part WHERE report = ? ORDER BY part", [report]
        )
    ]


def _unmerged_numbers(store: Store, report: int) -> list[int]:
    return store.column("SELECT player FROM entrant WHERE report = ? ORDER BY seat", report)


def player_numbers(store: Store, report: int) -> list[int]:
    """The book's number for each of a report's players, in the report's order."""
    return list(map(store.person, _unmerged_numbers(store, report)))


def reported(store: Store, report: int) -> list[Player]:
    """A report's players as it shows them, in its order."""
    rows = store.db.execute(
        f"SELECT {', '.join(_SHOWN)}, seat FROM entrant WHERE report = ? ORDER BY seat", [report]
    )
    return [Player(*row) for row in rows]


def games(store: Store, part: int, players: Mapping[int, Player]) -> list[Game]:
    rows = store.db.execute(
        """SELECT white, black, score, status, round, day, colours_known, black_score, trace
        FROM game WHERE part = ? ORDER BY position""",
        [part],
    )
    return [
        Game(
            players[white],
            None if black is None else players[black],
            _SCORES[score],
            _STATUSES[status],
            round,
            day and _day(day),
            colours_known == 1,
            None,
            False,
            _SCORES[black_score],
            Trace(tuple(json.loads(trace).items())) if trace else _NO_TRACE,
        )
        for white, black, score, status, round, day, colours_known, black_score, trace in rows
    ]


def load(store: Store, header: ReportHeader) -> StoredReport:
    players = reported(store, header.id)
    by_position = dict(enumerate(players))
    split = [(part, games(store, part.id, by_position)) for part in parts(store, header.id)]
    all_games = tuple(game for _, its_games in split for game in its_games)
    tournament = replace(header.tournament, players=tuple(players), games=all_games)
    numbers = dict(zip(players, _unmerged_numbers(store, header.id), strict=True))
    return StoredReport(header, tournament, numbers, split)


def next_event(store: Store) -> int:
    return int(store.value("SELECT coalesce(max(event), 0) + 1 FROM report"))


def save(
    store: Store,
    event: int,
    t: Tournament,
    overrides: EventOverrides,
    numbers: Mapping[Player, int],
    earlier: int | None,
) -> ReportHeader:
    """Store a report's header and players."""
    id = store.value("SELECT coalesce(max(report), 0) + 1 FROM report")
    control = astuple(t.time_control) if t.time_control else (None,) * 4
    system = t.stated_format.system
    row = (
        *(id, event, t.name, t.unnamed, t.source, str(t.start), str(t.end), *control),
        *(t.stated_type, t.rounds, system is PairingSystem.ROUND_ROBIN, t.by_game, t.site),
        *(overrides.type, overrides.month, overrides.fast_classic, store.next_entry, None, earlier),
        *(system if system in GROUP_SYSTEMS else None, overrides.approved_format),
    )
    store.insert("report", [row], len(row))
    entrants = ((id, position, numbers[p], *_shown(p)) for position, p in enumerate(t.players))
    store.insert("entrant", entrants, 3 + len(_SHOWN))
    return _header(row)


def save_games(
    store: Store,
    report: int,
    players: Sequence[Player],
    split: Iterable[tuple[Part, Sequence[Game]]],
) -> None:
    position_of = {player: number for number, player in enumerate(players)}
    for part, its_games in split:
        id = store.db.execute(
            "INSERT INTO part VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (
                report,
                str(part.first_day),
                str(part.last_day),
                part.type,
                part.received,
                part.month,
                part.played,
            ),
        ).lastrowid
        rows = (
            (
                id,
                position,
                position_of[game.white],
                game.black and position_of[game.black],
                None if game.score is None else int(game.score),
                _STATUS_NAMES[game.status],
                game.round,
                game.date and _day_text(game.date),
                int(game.colours_known),
                None if game.black_score is None else int(game.black_score),
                None if game.round or not game.trace.marks else json.dumps(dict(game.trace.marks)),
            )
            for position, game in enumerate(its_games)
        )
        try:
            store.insert("game", rows, 11)
        except KeyError as stranger:
            cause = f"{stranger.args[0].name!r} has a game but is not among the players"
            raise InputError(cause, "Add them to the tournament") from None


def delete_parts(store: Store, parts: Iterable[Part]) -> None:
    """Save what replaces them first, since `undo` needs a part's number never to be used again."""
    ids = [(part.id,) for part in parts]
    for table in ("game", "part"):
        store.db.executemany(f"DELETE FROM {table} WHERE part = ?", ids)


def delete(store: Store, report: int) -> None:
    delete_parts(store, parts(store, report))
    store.db.execute("UPDATE report SET earlier = NULL WHERE earlier = ?", [report])
    for table in ("entrant", "report"):
        store.db.execute(f"DELETE FROM {table} WHERE report = ?", [report])


def withdraw(store: Store, report: int) -> None:
    store.db.execute(
        "UPDATE report SET withdrawn = ? WHERE report = ? AND withdrawn IS NULL",
        (store.next_entry, report),
    )


def touch_changes(store: Store, olds: Sequence[StoredReport], new: StoredReport | None) -> None:
    """Mark the lists of the parts that differ, so that a growing league corrects nothing."""
    before = {k: v for old in olds if not old.header.withdrawn for k, v in old.signatures().items()}
    if before and new:
        after = new.signatures()
        both = before | after
        months = [both[key] for key in before.keys() ^ after.keys()]
    else:
        months = [part.month for part in new.parts] if new else list(before.values())
    store.touch(min(filter(None, months), default=None))
