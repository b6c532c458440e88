"""A game, with its colours and scores."""

import datetime as dt
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple

from arpad.model.errors import InputError, Place
from arpad.model.players import Player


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


_SCORE = (type(None), Score)
_OPPOSITES = {score: Score(100 - score) for score in Score}


def points(hundredths: int) -> Decimal:
    """A sum of scores as players write it: 3 or 3.5."""
    whole, rest = divmod(hundredths, 100)
    return Decimal(f"{whole}.{rest:02}".rstrip("0") if rest else whole)


class Status(Enum):
    """What became of a pairing."""

    PLAYED = auto()
    FORFEIT = auto()
    NO_MOVES = auto()
    BYE = auto()
    UNFINISHED = auto()
    ONE_SIDED = auto()
    """Only one of the two players' lines has the game."""
    VARIANT = auto()
    SET_UP = auto()
    """It began from a set-up position, as engines' games often do."""
    CASUAL = auto()
    """Its file says that it is not to be rated."""
    UNNAMED = auto()
    """The opponent is given as "NN" or the like."""

    @property
    def is_variant(self) -> bool:
        """Whether it was played, but not from chess's first position or not by its rules."""
        return self in (Status.VARIANT, Status.SET_UP)

    __hash__ = object.__hash__  # Enum's own is slow, and every game's status is looked up.


class Cell(NamedTuple):
    """One player's account of one round. `result` is one of TRF's codes, or empty."""

    opponent: int | None
    colour: Colour | None
    result: str


class Trace(NamedTuple):
    """What a file gives, beyond the pairing, that tells a copy of a game from a rematch."""

    marks: tuple[tuple[str, object], ...] = ()
    """Time stamps, an address, a hash of the moves and the like, each under its field's name."""
    round: str = ""
    """As it is written, since 3.1 and 3.2 may be two games of one match."""
    stamped: bool = False
    """It has an address, or a time to the second."""
    tags: int | None = None
    """A hash of all the tags, if it is a PGN game with moves."""
    others: tuple[str, ...] = ()
    """A table's site, and its cells that are not understood, such as a season or a section."""

    @property
    def is_conclusive(self) -> bool:
        """Whether an equal game must be a copy, even without a round."""
        return self.stamped or self.tags is not None

    def differs(self, other: "Trace") -> bool:
        """Whether something that two files both give shows them to be two games.

        Each file may number a round's games, or give their addresses, in its own way.
        """
        theirs = dict(other.marks)
        if self.round.strip("?-") and self.round == other.round:
            theirs.pop("address", None)
        return any(theirs.get(name, mark) != mark for name, mark in self.marks)


@dataclass(frozen=True, slots=True)
class Game:
    """A pairing. `score` is White's. A lone player is `white`, with a bye's points."""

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
    black_score: Score | None = None
    """Only where it is not the opposite of White's, as in an arbiter's ½-0."""
    trace: Trace = field(default=Trace(), compare=False, repr=False)
    cells: tuple[Cell | None, Cell | None] | None = field(default=None, compare=False, repr=False)
    """Of a one-sided game: what White's line and Black's line say."""

    def __post_init__(self) -> None:
        white, black, score = self.white, self.black, self.score
        if black and white.name == black.name and white == black:
            raise InputError(
                f"{self.white.name!r} plays against themselves",
                "Correct the pairing or, if they are two people, give each an id",
                self.place,
            )
        if not (isinstance(score, _SCORE) and isinstance(self.black_score, _SCORE)):
            wrong = self.black_score if isinstance(score, _SCORE) else score
            raise InputError(f"{wrong!r} is not a Score", "Use Score.WIN, DRAW or LOSS")
        if (black is None or score is None) and self.status is Status.PLAYED:
            raise InputError(
                f"a played game of {self.white.name!r} lacks an opponent or a result",
                "Give both, or another status",
                self.place,
            )

    @property
    def scores(self) -> tuple[Score | None, Score | None]:
        """White's and Black's."""
        if self.black is None or self.score is None or self.black_score is not None:
            return self.score, self.black_score
        return self.score, _OPPOSITES[self.score]

    def score_of(self, player: Player) -> Score | None:
        return self.scores[not self._is_white(player)]

    def opponent_of(self, player: Player) -> Player | None:
        return self.black if self._is_white(player) else self.white

    def _is_white(self, player: Player) -> bool:
        # Comparing every detail is slow, and the player is nearly always one of these two objects.
        return player is self.white or (player is not self.black and player == self.white)
