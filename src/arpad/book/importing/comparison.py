"""A stored report beside a new one: whether they are of one event, and what differs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arpad.book.importing.shared_games import SharedGames, are_near, names_agree, same_name, size
from arpad.book.storage import list_assignment
from arpad.book.storage.reports import StoredReport
from arpad.formats.results import SCORE_TEXTS
from arpad.identity import names
from arpad.model import Game, Player, RatingType, Status, Tournament
from arpad.model.values import count, some

_OF_PLAYERS = ("rating", "id", "k", "born", "games", "peak", "sex", "federation", "title")

Key = Callable[[Player], object]


class Candidates(NamedTuple):
    """Who a new report's players are in the book."""

    sure: Mapping[Player, int]
    possible: Mapping[Player, set[int]]
    """These include those who have a near name, or are in doubt."""


class Difference(NamedTuple):
    text: str
    needs_consent: bool
    """It drops or changes something that is stored, and does not just add to it."""


@dataclass(frozen=True)
class ReportComparison:
    old: StoredReport
    new: Tournament
    new_type: RatingType
    people: Mapping[Player, int]
    """Who each of the old report's players is in the book, after any merge."""
    candidates: Candidates
    claimed: frozenset[int] = frozenset()
    """The `id` of each new game that another stored event accounts for."""
    edited: bool = False
    """The officer has changed a game of the old report, so an added game may be a deleted one."""

    @cached_property
    def was(self) -> dict[Player, Player]:
        """The old report's entry for each of the new one's players that it has."""
        olds, news = list(self.old.tournament.players), list(self.new.players)
        name = names.numbered(player.name for player in (*olds, *news))
        numbers = set(self.people.values())

        def candidate(player: Player) -> int | None:
            found = numbers.intersection(self.candidates.possible[player])
            return found.pop() if len(found) == 1 else None

        alike: list[Key] = [
            lambda p: p.id,
            lambda p: (p.name, p.rating),
            lambda p: (name[p.name], p.rating),
            lambda p: name[p.name],
        ]
        found: dict[Player, Player] = {}
        for of_old, of_new in [*((key, key) for key in alike), (self.people.get, candidate)]:
            earlier = _grouped(olds, of_old)
            for key, bearers in _grouped(news, of_new).items():
                if key is not None and len(bearers) == len(earlier[key]):
                    found.update(zip(bearers, earlier[key], strict=True))
            used = set(found.values())
            olds, news = [p for p in olds if p not in used], [p for p in news if p not in found]
        return found

    @cached_property
    def games(self) -> SharedGames:
        free = [game for game in self.new.games if id(game) not in self.claimed]
        return SharedGames(self.old.tournament, self.new, free, self.was)

    @cached_property
    def shared(self) -> frozenset[int]:
        """The `id` of each new game that this event accounts for."""
        return frozenset(id(game) for _, game in self.games.pairs)

    @property
    def _old_type(self) -> RatingType:
        return self.old.parts[-1].type

    def may_be_one_event(self) -> bool:
        """See "When a report resembles an event" in the manual."""
        old, new, games = self.old.tournament, self.new, self.games
        if not size(old):  # A start list.
            return same_name(old, new) and list_assignment.overlap(old, new)
        if games.copied or (games.pairs and not self.needs_consent):
            return True
        if self.new_type is self._old_type and (
            _finished(games.in_place) or (names_agree(old, new) and games.clashes())
        ):
            return True
        # Next month's event of the same name repeats a pairing or two, but mostly has others.
        if games.in_round and _finished(games.in_round) > games.clashes(on_any_day=True):
            return True
        return are_near(old, new) and 2 * _finished(games.pairs) >= min(size(old), size(new)) > 0

    @cached_property
    def equal_pairs(self) -> list[tuple[Game, Game]]:
        return [pair for pair in self.games.pairs if not self._altered(*pair)]

    @cached_property
    def has_grown(self) -> bool:
        """Whether the new report has a game or a result that the old one lacks."""
        finished = (_is_finished(now) and not _is_finished(was) for was, now in self.games.pairs)
        return bool(self.games.added or self.claimed) or any(finished)

    def resemblance(self) -> str:
        pairs, total = self.games.pairs, size(self.old.tournament)
        if not pairs:
            return "It gives the same players other opponents at the same time"
        if self.is_an_earlier_stage():
            return "It has no result that the book lacks"
        alike = sum(self.games.same_play(was, now) for was, now in pairs)
        repeated = f"It repeats {len(pairs):,} of that event's {count(total, 'pairing')}"
        examples = f" ({_listed([game for _, game in pairs])})" if 2 * len(pairs) < total else ""
        return f"{repeated}{examples}, {alike or 'none'} with the same result"

    def has_its_name_and_days(self) -> bool:
        return names_agree(self.old.tournament, self.new) and are_near(
            self.old.tournament, self.new
        )

    def is_an_earlier_stage(self) -> bool:
        """Whether the old report has every result of the new one, and more."""
        games = self.games
        results = (pair for pair in games.pairs if _is_finished(pair[1]))
        return (
            self.has_its_name_and_days()
            and self.new_type is self._old_type
            and len(self.new.played) < len(self.old.tournament.played)
            and not any(map(_is_finished, games.added))
            and not any(self._altered(*pair) for pair in results)
        )

    @cached_property
    def needs_consent(self) -> bool:
        return any(each.needs_consent for each in self.differences)

    @cached_property
    def differences(self) -> list[Difference]:
        """A report that only leaves out some kind of detail, as PGN does, is the same report."""
        found = [*self._of_games(), *self._of_event(), *self._of_players()]
        resaved = self.old.tournament.source == self.new.source
        return found + self.omissions if found or resaved else []

    def _altered(self, was: Game, game: Game) -> bool:
        places = (was.round, game.round), (was.date, game.date)
        moved = any(then and now and then != now for then, now in places)
        return moved or _retraced(was, game) or not self.games.same_play(was, game)

    @cached_property
    def _redated(self) -> list[tuple[Game, Game]]:
        pairs = self.games.pairs
        return [(was, now) for was, now in pairs if was.date and now.date and was.date != now.date]

    def altered_games(self) -> Iterator[Difference]:
        """Of the games that both reports have."""
        games, redated = self.games, self._redated
        for was, game in games.pairs:
            same_round = None in (was.round, game.round) or was.round == game.round
            if not (same_round and games.same_play(was, game)):
                in_place = same_round and self.was.get(game.white) == was.white
                now = _result(game) if in_place else _described(game)
                yield Difference(f"{_described(was)} is now {now}", _is_finished(was))
            elif _is_finished(was) and _retraced(was, game):
                yield Difference(f"{_described(was)} has another time, address or moves", True)
        if redated:
            moves = some(dict.fromkeys(f"{was.date} to {now.date}" for was, now in redated), 3)
            decided = _finished(redated) > 0
            yield Difference(f"{count(len(redated), 'game')} moved ({moves})", decided)

    def _of_games(self) -> Iterator[Difference]:
        games = self.games
        yield from self.altered_games()
        for verb, extra in (("dropped", games.dropped), ("added", games.added)):
            if extra:
                text = f"{count(len(extra), 'game')} {verb} ({_listed(extra)})"
                lost = any(map(_is_finished, extra)) if verb == "dropped" else self.edited
                yield Difference(text, lost)

    def _of_event(self) -> Iterator[Difference]:
        old, new = self.old.tournament, self.new
        if old.unnamed != new.unnamed and self.has_grown:
            # A club's table of all its games holds those of its championship too.
            yield Difference(f"only {(new if old.unnamed else old).name} is named", True)
        elif not new.unnamed and (old.unnamed or not same_name(old, new)):
            yield Difference(f"name {old.name} -> {new.name}", not old.unnamed)
        if self.new_type is not self._old_type:
            yield Difference(f"type {self._old_type} -> {self.new_type}", True)
        # An event that goes on may end later than was thought, and have more rounds.
        went_on = self.has_grown and list_assignment.overlap(old, new)
        days = () if self._redated else ("start", "end")
        for field in (*days, "rounds", "time_control"):
            was, now = getattr(old, field), getattr(new, field)
            if now not in (None, was):
                was, now = (getattr(value, "text", value) for value in (was, now))
                changed = was is not None and (field == "time_control" or not went_on)
                yield Difference(f"{field.replace('_', ' ')} {was or 'none'} -> {now}", changed)

    @cached_property
    def _stated(self) -> list[str]:
        """The details that the new report gives of anyone."""
        return [f for f in _OF_PLAYERS if any(getattr(p, f) is not None for p in self.new.players)]

    def _of_players(self) -> Iterator[Difference]:
        for player, was in self.was.items():
            if not names.same(player.name, was.name):
                another = self.candidates.sure.get(player) != self.people[was]
                yield Difference(f"{was.name} -> {player.name}", another)
            for field in self._stated:
                if (then := getattr(was, field)) != (now := getattr(player, field)):
                    text = f"{player.name}: {field} {then or 'none'} -> {now or 'none'}"
                    yield Difference(text, then is not None)

    @cached_property
    def omissions(self) -> list[Difference]:
        return [
            Difference(f"no player's {field} is given any more", True)
            for field in _OF_PLAYERS
            if field not in self._stated
            and any(getattr(was, field) is not None for was in self.was.values())
        ]


def _grouped(players: Sequence[Player], key: Key) -> dict[object, list[Player]]:
    groups = defaultdict(list)
    for player in players:
        groups[key(player)].append(player)
    return groups


def _is_finished(game: Game) -> bool:
    return game.status is not Status.UNFINISHED


def _retraced(was: Game, game: Game) -> bool:
    return not game.round and was.trace.differs(game.trace)


def _finished(pairs: Sequence[tuple[Game, Game]]) -> int:
    return sum(_is_finished(was) for was, _ in pairs)


def _listed(games: Sequence[Game]) -> str:
    return some([*map(_described, games[:3]), *[""] * len(games[3:])], 3)


def _result(game: Game) -> str:
    scores = "-".join(SCORE_TEXTS[each] for each in game.scores if each is not None) or "no result"
    usual = game.status in (Status.PLAYED, Status.UNFINISHED)
    return scores if usual else f"{scores} ({game.status.name.lower().replace('_', ' ')})"


def _described(game: Game) -> str:
    round = f"round {game.round}, " if game.round else ""
    return f"{round}{game.white.name} - {game.black and game.black.name} {_result(game)}"
