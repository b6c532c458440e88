"""The facts of a tournament as frozen values, and the error raised when they are unusable."""

import datetime as dt
import re
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum, auto
from pathlib import PurePath
from typing import NamedTuple


class Place(NamedTuple):
    """Where a fact was read."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


def name_from(source: str) -> str:
    """A name for an event that has none: its file's, and its sheet's, as in `games [Blitz]`."""
    return re.sub(r"\.\w+( \[.*\])?$", r"\1", PurePath(source).name)


class InputError(ValueError):
    """Input that cannot be rated: where it is, what is wrong, and what to do."""

    def __init__(self, cause: str, remedy: str, place: Place | None = None) -> None:
        super().__init__(cause, remedy, place)
        self.cause, self.remedy, self.place = cause, remedy, place

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place else ""
        return f"{where}{self.cause}. {self.remedy}."


class Month(NamedTuple):
    """A calendar month, which is FIDE's rating period."""

    year: int
    month: int

    @classmethod
    def of(cls, date: dt.date) -> "Month":
        return cls(date.year, date.month)

    @property
    def first_day(self) -> dt.date:
        return dt.date(self.year, self.month, 1)

    def since(self, earlier: "Month") -> int:
        return 12 * (self.year - earlier.year) + self.month - earlier.month

    def plus(self, months: int) -> "Month":
        years, month = divmod(self.month - 1 + months, 12)
        return Month(self.year + years, month + 1)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}"


class RatingType(StrEnum):
    """FIDE keeps one list for each."""

    STANDARD = auto()
    RAPID = auto()
    BLITZ = auto()


class Colour(StrEnum):
    WHITE = auto()
    BLACK = auto()


class Score(IntEnum):
    """One player's result, in hundredths of a point."""

    LOSS = 0
    DRAW = 50
    WIN = 100

    @property
    def opposite(self) -> "Score":
        return _OPPOSITES[self]


_OPPOSITES = {score: Score(100 - score) for score in Score}


def points(hundredths: int) -> Decimal:
    """A sum of scores as players write it: 3 or 3.5."""
    whole, half = divmod(hundredths, 100)
    return Decimal(f"{whole}.5" if half else whole)


class Status(Enum):
    """What became of a pairing."""

    PLAYED = auto()
    FORFEIT = auto()
    NO_MOVES = auto()
    BYE = auto()
    UNFINISHED = auto()
    ONE_SIDED = auto()
    VARIANT = auto()

    __hash__ = object.__hash__  # Enum's own is slow, and every game's status is looked up.


@dataclass(frozen=True, slots=True)
class Player:
    """A player as one report or list shows them."""

    name: str
    rating: int | None = None
    id: int | str | None = None
    """A FIDE id is an integer. A club's own id may be text."""
    k: int | None = None
    born: int | None = None
    games: int | None = None
    """Rated games played so far."""
    peak: int | None = None
    sex: str | None = None
    federation: str | None = None
    title: str | None = None
    number: int | None = None
    """The start number, which tells namesakes apart."""

    @property
    def fide_id(self) -> int | None:
        return self.id if isinstance(self.id, int) else None

    def __hash__(self) -> int:
        # Players are looked up several times for each game, and these three tell them apart.
        return hash((self.name, self.id, self.number))


@dataclass(frozen=True, slots=True)
class Game:
    """A pairing. `score` is White's, and `black` is None where there is no opponent."""

    white: Player
    black: Player | None
    score: Score | None
    status: Status = Status.PLAYED
    round: int | None = None
    date: dt.date | None = None
    colours_known: bool = True
    place: Place | None = None
    allocated: bool = False
    """A bye that the pairing gave, not one that the player asked for."""

    def __post_init__(self) -> None:
        white, black, score = self.white, self.black, self.score
        if black and white.name == black.name and white == black:
            raise InputError(
                f"{self.white.name!r} plays against themselves",
                "Correct the pairing or, if they are two people, give each an id",
                self.place,
            )
        if not (score is None or isinstance(score, Score)):
            raise InputError(f"{self.score!r} is not a Score", "Use Score.WIN, DRAW or LOSS")
        if (black is None or score is None) and self.status is Status.PLAYED:
            raise InputError(
                f"a played game of {self.white.name!r} lacks an opponent or a result",
                "Give both, or another status",
                self.place,
            )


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
    round_robin: bool = False
    """Whether the report calls itself one."""
    by_game: bool = False
    """Gathered from single games, so that other files may hold more of the event."""
    site: str | None = None
    """The chess server whose own ratings the games carry."""
    source: str = ""
    notes: tuple[str, ...] = field(default=(), repr=False)
    """What the reader had to assume or pass over."""
    doubts: tuple[tuple[Player, str], ...] = field(default=(), repr=False)
    """Players whose rating the report leaves in doubt, each with the reason."""
    round_dates: tuple[dt.date, ...] = field(default=(), repr=False)
    """The day of each round, where the report dates rounds and not games."""
    unnamed: bool = False
    """The report names no event, and its file's name stands in."""
    swiss: bool = False
    """Whether the report calls itself one."""
    federation: str | None = None
    """The host."""

    @property
    def played(self) -> list[Game]:
        return [game for game in self.games if game.status is Status.PLAYED]

    def __str__(self) -> str:
        when = f", {self.start}" if self.start else ""
        return f"{self.name}{when}: {len(self.players)} players, {len(self.played)} games played"
