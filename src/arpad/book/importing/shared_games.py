"""Which games of a new report are games of a stored one."""

import datetime as dt
import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial

from arpad.book.storage import list_assignment
from arpad.identity import names
from arpad.model import Game, Player, Tournament

NEAR_DAYS = 3
"""A mistyped day is seldom further off, and a weekly club night is."""
# Fewer equal results than this, on other days, may be chance.
_FEWEST_COPIED = 4

Key = Callable[[Game, bool], Hashable]
"""Of a game, and whether it is the old report's. None keeps a game out."""


def are_near(one: Tournament, other: Tournament) -> bool:
    return list_assignment.overlap(one, other, NEAR_DAYS)


def same_name(one: Tournament, other: Tournament) -> bool:
    """A file's name stands in for an event that has none."""
    return names.words(one.name) == names.words(other.name)


def names_agree(one: Tournament, other: Tournament) -> bool:
    return one.unnamed or other.unnamed or same_name(one, other)


def size(tournament: Tournament) -> int:
    return sum(game.black is not None for game in tournament.games)


class SharedGames:
    """Pairs the games off, the surest first. `was` has the old report's entry for a new player."""

    def __init__(
        self, old: Tournament, new: Tournament, games: Sequence[Game], was: Mapping[Player, Player]
    ) -> None:
        self._old, self._new, self._was = old, new, was
        self.dropped = [game for game in old.games if game.black]
        self.added = [game for game in games if game.black]
        self._rounds = all(game.round for game in (*self.dropped, *self.added))
        self._dated = all(game.date for game in (*self.dropped, *self.added))
        self.pairs: list[tuple[Game, Game]] = []

        if any(game.trace.marks for game in self.dropped):
            self._pair(lambda game, old: (at := self._whole(game, old)) and (at, game.trace.marks))
        self._pair(self._whole)
        self._pair(self._board)
        self.in_place = list(self.pairs)
        """Those of the same players, round and day."""
        self.in_round: list[tuple[Game, Game]] = []
        """Those of the same players and round on another day, in events of one name."""
        if self._rounds and same_name(old, new) and not (old.unnamed or new.unnamed):
            self.in_round = self._pair(lambda game, old: (game.round, self._players(game, old)))
        for days in sorted(range(-NEAR_DAYS, NEAR_DAYS + 1), key=abs) if are_near(old, new) else ():
            self._pair(partial(self._meeting, days))
        self.copied: list[tuple[Game, Game]] = []
        """Those with the same colours and result on any other day, if nearly all games are."""
        if same_name(old, new):
            nearly_all = math.ceil(min(size(old), size(new)) * 3 / 4)
            self.copied = self._pair(self._play, max(_FEWEST_COPIED, nearly_all - len(self.pairs)))

    def _sides(self, game: Game, old: bool) -> list[Player]:
        return [p if old else self._was.get(p, p) for p in (game.white, game.black) if p]

    def _players(self, game: Game, old: bool) -> frozenset[Player]:
        return frozenset(self._sides(game, old))

    def same_play(self, was: Game, now: Game) -> bool:
        return self._play(was, True) == self._play(now, False)

    def _play(self, game: Game, old: bool) -> Hashable:
        """Who scored what, with which colour if both reports say."""
        scores = list(zip(self._sides(game, old), game.scores, strict=True))
        coloured = self._old.games[0].colours_known and self._new.games[0].colours_known
        return game.status, tuple(scores) if coloured else frozenset(scores)

    def _day(self, game: Game, old: bool, later: int = 0) -> Hashable:
        """Where a report dates only its event, any of its days will do."""
        if self._dated:
            return game.date and game.date + dt.timedelta(later * old)
        own, other = (self._old, self._new) if old else (self._new, self._old)
        first, last = (game.date, game.date) if game.date else list_assignment.days(own)
        start, end = list_assignment.days(other)
        return max(first - end, start - last).days <= abs(later) or None

    def _board(self, game: Game, old: bool) -> Hashable:
        day = self._day(game, old)
        return day and (day, self._rounds and game.round, self._players(game, old))

    def _whole(self, game: Game, old: bool) -> Hashable:
        board = self._board(game, old)
        return board and (board, self._play(game, old))

    def _meeting(self, later: int, game: Game, old: bool) -> Hashable:
        day = self._day(game, old, later)
        return day and (day, self._players(game, old))

    def _pair(self, key: Key, at_least: int = 1) -> list[tuple[Game, Game]]:
        if min(len(self.dropped), len(self.added)) < at_least:
            return []
        waiting: dict[Hashable, deque[Game]] = defaultdict(deque)
        for game in self.dropped:
            waiting[key(game, True)].append(game)
        waiting.pop(None, None)
        found = [(olds.popleft(), g) for g in self.added if (olds := waiting.get(key(g, False)))]
        if len(found) < at_least:
            return []
        self.pairs += found
        olds_taken, news_taken = ({id(pair[side]) for pair in found} for side in (0, 1))
        self.dropped = [game for game in self.dropped if id(game) not in olds_taken]
        self.added = [game for game in self.added if id(game) not in news_taken]
        return found

    def clashes(self, on_any_day: bool = False) -> int:
        """The old games with a player to whom the new report gives another opponent in that round.

        In a file that is saved again without rounds, a day counts as a round.
        """
        resaved = self._old.source == self._new.source != ""

        def places(game: Game, old: bool) -> set[Hashable]:
            day = on_any_day or self._day(game, old)
            known = day and (game.round or resaved)
            return {(day, game.round, p) for p in self._sides(game, old)} if known else set()

        taken = {place for game in self.added for place in places(game, False)}
        return sum(not taken.isdisjoint(places(game, True)) for game in self.dropped)
