"""Rankings. The regulations define none; these follow the practice of FIDE's site."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, groupby
from typing import NamedTuple

from arpad.fide.exact import decimal
from arpad.fide.titles import is_woman
from arpad.model import Player

JUNIOR_AGE = 20
TEAM_SIZE = 10


class RankedPlayer(NamedTuple):
    """A player's line on a list (7.1.2)."""

    name: str
    id: int | str | None
    title: str | None
    women_title: str | None
    federation: str | None
    sex: str | None
    born: int | None
    rating: int | None
    k: int | None
    games: int
    """In the period that the list closes."""
    active: bool
    provisional: bool = False
    """Under a club's rules, still short of the games that a rank takes."""
    rating_assumed: bool = False
    k_assumed: bool = False
    total_games: int | None = None
    peak: int | None = None
    number: int | None = None
    """The player's number in a book."""
    rank: int | None = None
    previous_rating: int | None = None
    previous_rank: int | None = None
    status: str = "member"
    """In a book, a player may instead be a "guest" or "gone", and then has no rank."""

    @property
    def change(self) -> int | None:
        return self.rating - self.previous_rating if self.rating and self.previous_rating else None

    @property
    def rank_change(self) -> int | None:
        """Places gained since the previous list."""
        return self.previous_rank - self.rank if self.rank and self.previous_rank else None

    @property
    def has_rank(self) -> bool:
        return (
            bool(self.rating) and self.active and not self.provisional and self.status == "member"
        )


class RankedFederation(NamedTuple):
    rank: int
    federation: str
    average: Decimal
    players: int
    """How many the average rests on: ten, or all that there are."""
    previous_average: Decimal | None = None
    previous_rank: int | None = None


@dataclass(frozen=True)
class Category:
    """Whom a ranking compares. Girls are women who are juniors."""

    women: bool = False
    juniors: bool = False
    federation: str | None = None

    def holds(self, entry: RankedPlayer, year: int) -> bool:
        return (
            (not self.women or counts_as_woman(entry, entry.women_title))
            and (not self.juniors or (entry.born is not None and year - entry.born <= JUNIOR_AGE))
            and self.federation in (None, entry.federation)
        )


def counts_as_woman(player: Player | RankedPlayer, women_title: str | None) -> bool:
    return bool(women_title or is_woman(player))


class Ranks:
    """The rank that each rating has, from how many ranked players have each."""

    def __init__(self, players: Mapping[int, int]) -> None:
        self._ratings = sorted(players)
        self._below = [0, *accumulate(players[rating] for rating in self._ratings)]

    def of(self, rating: int) -> int:
        return 1 + self._below[-1] - self._below[bisect_right(self._ratings, rating)]

    def of_entry(self, entry: RankedPlayer) -> int | None:
        return self.of(entry.rating) if entry.rating and entry.has_rank else None


def in_order(entries: Iterable[RankedPlayer]) -> Iterator[tuple[int | None, RankedPlayer]]:
    """Ranks for entries that come highest rating first.

    Equal ratings share a rank, and stand in order of the period's games and then id.
    """

    def order(entry: RankedPlayer) -> tuple[int, int, str, str]:
        return -entry.games, entry.id if isinstance(entry.id, int) else 0, entry.name, str(entry.id)

    ahead = 0
    for _, equals in groupby(entries, lambda entry: entry.rating):
        rank = ahead + 1
        for entry in sorted(equals, key=order):
            ahead += entry.has_rank
            yield rank if entry.has_rank else None, entry


def federations(entries: Iterable[RankedPlayer]) -> list[RankedFederation]:
    """By the average of each one's best ten active players."""
    ratings = defaultdict(list)
    for entry in entries:
        if entry.has_rank and entry.federation and entry.rating:
            ratings[entry.federation].append(entry.rating)
    teams = {name: sorted(each)[-TEAM_SIZE:] for name, each in ratings.items()}
    averages = {name: Fraction(sum(team), len(team)) for name, team in teams.items()}
    table: list[RankedFederation] = []
    for place, name in enumerate(sorted(teams, key=lambda name: (-averages[name], name)), 1):
        tied = table and averages[table[-1].federation] == averages[name]
        rank = table[-1].rank if tied else place
        table.append(RankedFederation(rank, name, decimal(100 * averages[name]), len(teams[name])))
    return table
