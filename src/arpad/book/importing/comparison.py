"""A comparison of a stored report with a new one: what they share, and what differs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from arpad.book.importing.matching import Match
from arpad.book.storage import list_assignment
from arpad.book.storage.reports import StoredReport
from arpad.identity import names, similar
from arpad.model import Game, Player, Score, Status, Tournament
from arpad.model.values import count, some

_OF_EVENTS = ("name", "start", "end", "time_control", "stated_type", "rounds")
_OF_PLAYERS = ("rating", "id", "k", "born", "games", "peak", "sex", "federation", "title")
_RESULTS = {Score.WIN: "1-0", Score.DRAW: "1/2-1/2", Score.LOSS: "0-1", None: "no result"}
_FEW_SPELLINGS = 10

Key = Callable[[Player], object]


@dataclass(frozen=True)
class ReportComparison:
    old: StoredReport
    new: Tournament
    matches: Mapping[Player, Match]
    by_day: bool = True
    """Whether a game on another day is another game."""

    @cached_property
    def was(self) -> dict[Player, Player]:
        """The old report's entry for each of the new one's players that it has."""
        olds, news = list(self.old.tournament.players), list(self.new.players)
        name = names.numbered(player.name for player in (*olds, *news))
        keys: list[tuple[Key, Key]] = [
            *(
                (key, key)
                for key in (
                    lambda p: p.id,
                    lambda p: (p.name, p.rating),
                    lambda p: (name[p.name], p.rating),
                )
            ),
            (lambda p: name[p.name], lambda p: name[p.name]),
            (self.old.numbers.get, lambda p: self.matches[p].number),
        ]
        found: dict[Player, Player] = {}
        for of_old, of_new in keys:
            earlier = _grouped(olds, of_old)
            for key, bearers in _grouped(news, of_new).items():
                if key is not None and len(bearers) == len(earlier[key]):
                    found.update(zip(bearers, earlier[key], strict=True))
            used = set(found.values())
            olds, news = [p for p in olds if p not in used], [p for p in news if p not in found]
        for new in news if len(olds) <= _FEW_SPELLINGS else ():
            if len(near := [old for old in olds if similar.near(old.name, new.name)]) == 1:
                found[new] = near[0]
                olds.remove(near[0])
        return found

    @cached_property
    def games(self) -> tuple[dict[object, Game], dict[object, Game]]:
        """Both reports' pairings, keyed by players, and by round and day if both give them."""
        sides = [[game for game in t.games if game.black] for t in (self.old.tournament, self.new)]
        rounds = all(game.round for games in sides for game in games)
        keyed: tuple[dict[object, Game], dict[object, Game]] = {}, {}
        for games, was, found in zip(sides, ({}, self.was), keyed, strict=True):
            met: Counter[object] = Counter()
            for game in games:
                pair = frozenset(was.get(p, p) for p in (game.white, game.black) if p)
                key = rounds and game.round, self._dated and game.date, pair
                met[key] += 1
                found[key, met[key]] = game
        return keyed

    @cached_property
    def _dated(self) -> bool:
        games = (*self.old.tournament.games, *self.new.games)
        return (
            self.by_day
            and list_assignment.overlap(self.old.tournament, self.new)
            and all(game.date for game in games)
        )

    @cached_property
    def shared(self) -> list[tuple[Game, Game]]:
        old, new = self.games
        return [(game, new[key]) for key, game in old.items() if key in new]

    def _swapped(self, old: Game, new: Game) -> bool:
        return self.was.get(new.white) != old.white

    def _same_result(self, old: Game, new: Game) -> bool:
        score = new.score
        if score is not None and self._swapped(old, new):
            score = score.opposite
        return (old.status, old.score) == (new.status, score)

    @cached_property
    def identical(self) -> int:
        return sum(self._same_result(old, new) for old, new in self.shared)

    @cached_property
    def clashes(self) -> int:
        """The old games with a player whom the new report has at some board in that round."""

        def boards(game: Game, was: Mapping[Player, Player]) -> set[object]:
            sides = (was.get(p, p) for p in (game.white, game.black) if p and game.round)
            return {(game.round, self._dated and game.date, side) for side in sides}

        old, new = self.games
        taken = {board for game in new.values() for board in boards(game, self.was)}
        return sum(not taken.isdisjoint(boards(game, {})) for game in old.values())

    @cached_property
    def beyond(self) -> int:
        """The old games of a round, a day or players that the new report does not touch."""
        old, new = self.games
        rounds, days = ({getattr(g, field) for g in new.values()} for field in ("round", "date"))
        players = set(self.was.values())
        return sum(
            (bool(game.round) and None not in rounds and game.round not in rounds)
            or (self._dated and game.date not in days)
            or players.isdisjoint((game.white, game.black))
            for key, game in old.items()
            if key not in new
        )

    def are_returns(self) -> bool:
        """Whether every shared game has the colours reversed, with no round to place it."""
        return all(
            self._swapped(old, new) and old.colours_known and not (old.round and new.round)
            for old, new in self.shared
        )

    def keeps_results(self) -> bool:
        """Whether the new report holds every result of the old one."""
        old, new = self.games
        finished = (key for key, game in old.items() if game.status is not Status.UNFINISHED)
        return all(key in new and self._same_result(old[key], new[key]) for key in finished)

    def only_repeats(self) -> bool:
        """Whether the old report holds every result of the new one."""
        old, new = self.games
        finished = (key for key, game in new.items() if game.status is not Status.UNFINISHED)
        return all(key in old and self._same_result(old[key], new[key]) for key in finished)

    def is_a_copy(self) -> bool:
        old, new = self.games
        return (
            len(old) == len(new) == self.identical
            and not self.are_returns()
            and not any(self._of_event())
        )

    def only_grew(self) -> bool:
        """Whether the new report holds all that the old one did, as after another round."""
        old, new = self.games
        grown = len(new) > len(old) and self.old.tournament.start == self.new.start
        return grown and self.keeps_results() and not any(self._of_players())

    def changes(self) -> list[str]:
        """What the new report says otherwise. Silence on a detail is no change."""
        return [*self._of_games(), *self._of_event(), *self._of_players()]

    def _of_games(self) -> Iterator[str]:
        for was, game in self.shared:
            if not self._same_result(was, game):
                now = _described(game) if self._swapped(was, game) else _result(game)
                yield f"{_described(was)} is now {now}"
        old, new = self.games
        for verb, games, others in (("dropped", old, new), ("added", new, old)):
            if extra := [_described(game) for key, game in games.items() if key not in others]:
                yield f"{count(len(extra), 'game')} {verb} ({some(extra, 3)})"
        if list_assignment.is_sliced(self.new) or not self.by_day:
            days = ((was.date, game.date) for was, game in self.shared if game.date)
            if moved := sum(was != now for was, now in days):
                yield f"{count(moved, 'game')} dated anew"

    def _of_event(self) -> Iterator[str]:
        for field in _OF_EVENTS:
            was, now = getattr(self.old.tournament, field), getattr(self.new, field)
            if now not in (None, was) and not (field == "name" and self.new.unnamed):
                was, now = (getattr(value, "text", value) for value in (was, now))
                yield f"{field.replace('_', ' ')} {was or 'none'} -> {now}"

    def _of_players(self) -> Iterator[str]:
        edited = self.old.tournament.source == self.new.source
        stated = [
            field
            for field in _OF_PLAYERS
            if edited or any(getattr(player, field) is not None for player in self.new.players)
        ]
        for player, was in self.was.items():
            if not names.same(player.name, was.name):
                yield f"{was.name} -> {player.name}"
            for field in stated:
                if (then := getattr(was, field)) != (now := getattr(player, field)):
                    yield f"{player.name}: {field} {then or 'none'} -> {now or 'none'}"


def _grouped(players: Sequence[Player], key: Key) -> dict[object, list[Player]]:
    groups = defaultdict(list)
    for player in players:
        groups[key(player)].append(player)
    return groups


def _result(game: Game) -> str:
    usual = game.status in (Status.PLAYED, Status.UNFINISHED)
    return _RESULTS[game.score] + ("" if usual else f" ({game.status.name.lower()})")


def _described(game: Game) -> str:
    round = f"round {game.round}, " if game.round else ""
    return f"{round}{game.white.name} - {game.black and game.black.name} {_result(game)}"
