"""A tournament, with its rate of play."""

import datetime as dt
import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import PurePath
from typing import NamedTuple

from arpad.model.errors import Place
from arpad.model.games import Game, Status
from arpad.model.months import Month
from arpad.model.players import Player
from arpad.model.problems import Problem
from arpad.model.scoring import Scoring


class RatingType(StrEnum):
    """FIDE keeps one list for each."""

    STANDARD = auto()
    RAPID = auto()
    BLITZ = auto()


@dataclass(frozen=True, slots=True)
class TimeControl:
    """A rate of play, reduced to what the regulations ask about."""

    seconds: int
    """Each player's time for a game of 60 moves."""
    first_period_moves: int | None = None
    equal_clocks: bool = True
    text: str = field(default="", compare=False)

    @property
    def minutes(self) -> str:
        return f"{self.seconds / 60:.4g}"


class PairingSystem(StrEnum):
    SWISS = auto()
    ROUND_ROBIN = "round robin"
    MATCH = auto()
    KNOCKOUT = auto()
    SCHEVENINGEN = auto()
    SCHILLER = auto()


class EventFormat(NamedTuple):
    """How an event is paired. `events.pairing` decides it, from what the report states."""

    system: PairingSystem | None = None
    cycles: int = 0
    """How often the same two meet, where the system fixes that."""
    teams: bool = False
    assumed: bool = False


class Team(NamedTuple):
    name: str
    players: tuple[int, ...]
    """Their start numbers, in board order."""


class ReportRow(NamedTuple):
    """A player's line, in a report that has one for each."""

    player: Player
    place: Place
    rank: int | None
    """The place that the arbiter gave the player."""
    points: int | None
    """As the report states them, in hundredths."""


@dataclass(frozen=True, slots=True)
class Tournament:
    """One event at one rate of play."""

    name: str
    players: tuple[Player, ...] = field(repr=False)
    games: tuple[Game, ...] = field(repr=False)
    start: dt.date | None = None
    end: dt.date | None = None
    time_control: TimeControl | None = None
    stated_type: RatingType | None = None
    rounds: int | None = None
    """The number of rounds scheduled, which for a match is its length."""
    stated_format: EventFormat = field(default=EventFormat(), repr=False)
    """As far as the report says."""
    by_game: bool = False
    """Gathered from single games, so that other files may hold more of the event."""
    site: str | None = None
    """The chess server whose own ratings the games carry."""
    source: str = ""
    notes: tuple[str, ...] = field(default=(), repr=False)
    """What the reader had to assume or pass over."""
    doubts: tuple[tuple[Player, str], ...] = field(default=(), repr=False)
    """Players whose rating the report leaves in doubt, each with the reason."""
    later_ratings: tuple[tuple[Player, Month, int], ...] = field(
        default=(), repr=False, kw_only=True
    )
    """For a player whose games give several ratings, that of each month after the first."""
    round_dates: tuple[dt.date, ...] = field(default=(), repr=False)
    """The day of each round, where the report dates rounds and not games."""
    unnamed: bool = False
    """The report names no event, and its file's name stands in."""
    federation: str | None = None
    """The host."""
    teams: tuple[Team, ...] = field(default=(), repr=False)
    header: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """All that stands above the players, in order: TRF's records with their codes, or a
    cross-table's titles with none."""
    cards_of: tuple[Player, ...] = field(default=(), repr=False)
    """Where the report is only some players' cards, those players. The others' games are not all
    here."""
    unrated_games: tuple[Game, ...] = field(default=(), repr=False, kw_only=True)
    """Of a broadcast's rounds that are not rated. They must not count from another source."""
    team_count: int = field(default=0, repr=False, kw_only=True)
    city: str | None = field(default=None, repr=False, kw_only=True)
    arbiter: str | None = field(default=None, repr=False, kw_only=True)
    """The chief arbiter, often with a FIDE id."""
    scoring: Scoring = field(default=Scoring(), repr=False, kw_only=True)
    rows: tuple[ReportRow, ...] = field(default=(), repr=False, compare=False, kw_only=True)
    record_lines: tuple[tuple[str, int], ...] = field(
        default=(), repr=False, compare=False, kw_only=True
    )
    """The line of each of TRF's records that is filled in."""
    problems: tuple[Problem, ...] = field(default=(), repr=False, compare=False, kw_only=True)
    """What the reader found wrong, though it could read on."""

    def place_of(self, *records: str) -> Place:
        """Where the first of these TRF records stands, or else only the file."""
        lines = dict(self.record_lines)
        return Place(self.source, next((lines[code] for code in records if code in lines), None))

    def day_of(self, game: Game) -> dt.date | None:
        """The game's own date, or else its round's."""
        if game.date is None and 0 < (game.round or 0) <= len(self.round_dates):
            return self.round_dates[(game.round or 0) - 1]
        return game.date

    @property
    def played(self) -> list[Game]:
        return [game for game in self.games if game.status is Status.PLAYED]

    def __str__(self) -> str:
        when = f", {self.start}" if self.start else ""
        return f"{self.name}{when}: {len(self.players)} players, {len(self.played)} games played"


def name_from(source: str) -> str:
    """A name for an event that has none: its file's, and its sheet's, as in `games [Blitz]`."""
    return re.sub(r"\.\w+(?:\.(?:gz|bz2|xz|zst|zip))?( \[.*\])?$", r"\1", PurePath(source).name)
