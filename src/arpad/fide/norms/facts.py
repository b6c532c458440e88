"""What a norm is judged on: one player's games, and the event around them."""

import datetime as dt
from enum import StrEnum, auto
from typing import NamedTuple

from arpad.model import InputError, Month, PairingSystem, Player, Score
from arpad.model.values import quote

NO_FEDERATION = "FID"
"""Its players' games count, but it is not a federation (1.4.2a)."""
OUTSIDE_FIDE = "NON"
UNKNOWN_TITLE = "?"
"""Of an opponent who is not yet paired."""
STRONGEST = Player("", 2900, title=UNKNOWN_TITLE)
"""The most that an unknown opponent can be worth, since nobody has been rated higher."""
MAX_GAMES = 40


class EventKind(StrEnum):
    ORDINARY = auto()
    NATIONAL_FINAL = "national-final"
    NATIONAL_TEAM = "national-team"
    ZONAL = auto()
    TEAM_CHAMPIONSHIP = "team-championship"
    """A World or Continental championship of teams or clubs."""
    WORLD_CUP = "world-cup"

    @classmethod
    def parse(cls, text: str | None) -> "EventKind | None":
        try:
            return None if text is None else cls(text.lower())
        except ValueError:
            raise InputError(
                f"{quote(text)} is not a kind of event", f"Use one of {', '.join(cls)}"
            ) from None


class Verdict(StrEnum):
    """From the best to the worst."""

    MET = auto()
    UNKNOWN = auto()
    MISSED = auto()


class NormGame(NamedTuple):
    """A game that may count toward a norm, from the candidate's side."""

    opponent: Player
    score: Score
    round: int | None = None
    forfeited: bool = False
    """A last round won by forfeit, and taken as lost (1.4.2c)."""
    firm: bool = False
    """Not to be ignored, because its result is only supposed."""
    rating_known: bool = True
    """The opponent's rating and title are those that held for this game (1.1.4)."""

    @property
    def is_spare(self) -> bool:
        """1.4.1f."""
        return self.score is Score.WIN and not self.firm


class Foreigners(NamedTuple):
    """The rated players from abroad in a Swiss, in its poorest round (1.4.3d)."""

    players: int
    federations: int
    titled: int

    @property
    def enough(self) -> bool:
        return self.players >= 20 and self.federations >= 3 and self.titled >= 10


class EventFacts(NamedTuple):
    """The event. None is what the file does not say."""

    rounds: int
    kind: EventKind | None = None
    host: str | None = None
    cycles: int = 0
    """How often everyone meets in a round robin; 0 for other systems."""
    players: int = 0
    titles_known: bool = True
    foreigners: tuple[Foreigners, ...] = ()
    """For each federation that may be the host."""
    seconds: int | None = None
    """Each player's time for 60 moves."""
    long: bool = False
    """Over 30 days."""
    lists_missing: tuple[Month, ...] = ()
    """The months of a long event whose ratings are not known."""
    start: dt.date | None = None
    fast_classic: bool = False
    """FIDE has approved it as such."""
    rounds_a_day: int | None = None
    """On its busiest day."""
    unapproved_system: PairingSystem | None = None
    may_be_large: bool = False
    """The report lacks players or federations that could make it exempt under 1.4.3d."""
    round_robin_rounds: int = 0
    """Where the system is not known, but may be a round robin: the rounds that it would have."""
    teams: bool = False
    fixed_pairings: bool = False
    """All pairings are known beforehand, so no later round may be ignored (1.4.1e)."""


class Candidate(NamedTuple):
    """A player who may have made a norm, with their games."""

    player: Player
    games: tuple[NormGame, ...]
    """Those that count, in order of play."""
    setting: EventFacts
    walkover: bool = False
    """Whether a round was won by forfeit or by a bye that the pairing gave."""
    last_forfeit: NormGame | None = None
    scheduled: tuple[Player, ...] = ()
    """In a round robin, the opponent of every round."""
    to_play: tuple[NormGame, ...] = ()
    """Each as a win, against the strongest possible opponent if it is not paired yet."""
    incomplete: tuple[NormGame, ...] = ()
    """Games that the report does not settle, each as good as it can have been."""
    absent: tuple[NormGame, ...] = ()
    """The rounds of which a file of games has nothing for the player, each at its best."""
    without_moves: tuple[NormGame, ...] = ()
    """Results that TRF writes as W, D and L."""
