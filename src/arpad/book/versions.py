"""Whether a report is a new version of an event that the book holds, and what has changed."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from arpad import names
from arpad.book import placing, reports
from arpad.book.matching import Match
from arpad.book.reports import Heading, Report, Terms
from arpad.book.store import Store, among
from arpad.model import Game, InputError, Place, Player, RatingType, Score, Status, Tournament
from arpad.period import events
from arpad.period.overlap import PROOF
from arpad.values import count, quote, some

_DETAILS = ("rating", "id", "k", "born", "games", "peak", "sex", "federation", "title")
_RESULTS = {Score.WIN: "1-0", Score.DRAW: "1/2-1/2", Score.LOSS: "0-1", None: "no result"}

# A report that repeats every game of this many players is the same event, whatever its date.
_FIELD = 4


@dataclass(frozen=True)
class Comparison:
    """A stored report beside a new one."""

    old: Report
    new: Tournament
    matches: Mapping[Player, Match]

    @cached_property
    def was(self) -> dict[Player, Player]:
        """The old report's entry for each of the new one's players that it has."""
        found: dict[Player, Player] = {}
        ways = (
            (lambda old: old.id, lambda new: new.id),
            (lambda old: (names.key(old.name), old.rating),) * 2,
            (lambda old: names.key(old.name),) * 2,
            (self.old.numbers.get, lambda new: self.matches[new].number),
        )
        for of_old, of_new in ways:
            olds, news = defaultdict(list), defaultdict(list)
            used = set(found.values())
            for player in self.old.tournament.players:
                if player not in used:
                    olds[of_old(player)].append(player)
            for player in self.new.players:
                if player not in found:
                    news[of_new(player)].append(player)
            for key, bearers in news.items():
                if key is not None and len(bearers) == len(olds[key]):
                    found.update(zip(bearers, olds[key], strict=True))
        used = set(found.values())
        left = (
            [p for p in self.old.tournament.players if p not in used],
            [p for p in self.new.players if p not in found],
        )
        if len(left[0]) * len(left[1]) <= 100:  # A few mended spellings.
            for new in left[1]:
                near = [
                    old for old in left[0] if old not in used and names.near(old.name, new.name)
                ]
                if len(near) == 1:
                    found[new] = near[0]
                    used.add(near[0])
        return found

    def _keyed(self, dated: bool) -> tuple[dict[object, Game], dict[object, Game]]:
        """Both reports' pairings, under the keys that they can share."""
        sides = [[game for game in t.games if game.black] for t in (self.old.tournament, self.new)]
        rounds = all(game.round for games in sides for game in games)
        dated = dated and all(game.date for games in sides for game in games)
        keyed: tuple[dict[object, Game], dict[object, Game]] = {}, {}
        for games, was, found in zip(sides, ({}, self.was), keyed, strict=True):
            met: Counter[object] = Counter()
            for game in games:
                pair = frozenset(was.get(p, p) for p in (game.white, game.black) if p)
                key = rounds and game.round, dated and game.date, pair
                met[key] += 1
                found[key, met[key]] = game
        return keyed

    @cached_property
    def same_days(self) -> bool:
        (first, last), (start, end) = placing.days(self.old.tournament), placing.days(self.new)
        return first <= end and start <= last

    @cached_property
    def games(self) -> tuple[dict[object, Game], dict[object, Game]]:
        return self._keyed(dated=self.same_days)

    @cached_property
    def shared(self) -> list[tuple[Game, Game]]:
        old, new = self.games
        return [(game, new[key]) for key, game in old.items() if key in new]

    def _same_result(self, old: Game, new: Game) -> bool:
        swapped = self.was.get(new.white) != old.white
        score = new.score.opposite if swapped and new.score is not None else new.score
        return (old.status, old.score) == (new.status, score)

    @cached_property
    def identical(self) -> int:
        return sum(self._same_result(old, new) for old, new in self.shared)

    @cached_property
    def clashes(self) -> int:
        """The old games in which a player sits at a board that the new report has in that round."""
        dated = all(game.date for game in (*self.old.tournament.games, *self.new.games))

        def boards(game: Game, was: Mapping[Player, Player]) -> set[object]:
            return {
                (game.round, dated and game.date, was.get(p) or p)
                for p in (game.white, game.black)
                if p
            }

        taken = {
            board
            for game in self.games[1].values()
            if game.round
            for board in boards(game, self.was)
        }
        return sum(not taken.isdisjoint(boards(game, {})) for game in self.games[0].values())

    def changes(self) -> list[str]:
        """What the new report says that the old one did not. Silence about a detail is no change."""
        (old, new), before = self.games, self.old.tournament
        changes = [
            f"{_described(was)} is now {_described(game, full=self.was.get(game.white) != was.white)}"
            for was, game in self.shared
            if not self._same_result(was, game)
        ]
        for verb, games, others in (("dropped", old, new), ("added", new, old)):
            if extra := [_described(game) for key, game in games.items() if key not in others]:
                changes.append(f"{count(len(extra), 'game')} {verb} ({some(extra, 3)})")
        for field in ("name", "start", "end", "time_control", "stated_type", "rounds"):
            was, now = getattr(before, field), getattr(self.new, field)
            if now is not None and now != was and not (field == "name" and self.new.unnamed):
                was, now = (getattr(value, "text", value) for value in (was, now))
                changes.append(f"{field.replace('_', ' ')} {was or 'none'} -> {now}")
        if (
            self.new.games
            and self.new.games[0].date
            and not (before.games and before.games[0].date)
            and placing.is_long(self.new)
        ):
            changes.append("the rounds have dates")
        return changes + list(self._changed_players())

    def only_grew(self) -> bool:
        """Whether the new report holds all that the old one did, as after another round."""
        old, new = self.games
        return (
            len(new) > len(old) == self.identical
            and self.old.tournament.start == self.new.start
            and not any(self._changed_players())
        )

    def _changed_players(self) -> Iterator[str]:
        for player, was in self.was.items():
            if not (player.name == was.name or names.same(player.name, was.name)):
                yield f"{was.name} -> {player.name}"
            for field in _DETAILS:
                if getattr(player, field) not in (None, getattr(was, field)):
                    yield f"{player.name}: {field} {getattr(was, field) or 'none'} -> {getattr(player, field)}"


def _described(game: Game, full: bool = True) -> str:
    result = _RESULTS[game.score]
    if game.status not in (Status.PLAYED, Status.UNFINISHED):
        result += f" ({game.status.name.lower().replace('_', ' ')})"
    if not (full and game.black):
        return result
    return f"{f'round {game.round}, ' if game.round else ''}{game.white.name} - {game.black.name} {result}"


class Shelf:
    """The latest version of each event, removed or not, that a batch of reports may repeat."""

    def __init__(self, store: Store, batch: Sequence[Tournament]) -> None:
        self._store = store
        self._held: dict[int, tuple[Heading, int]] = {}
        self._by_player: dict[int, list[int]] = defaultdict(list)
        self._loaded: dict[int, Report] = {}
        first, last = min(placing.days(t)[0] for t in batch), max(placing.days(t)[1] for t in batch)
        near = "(first_day <= ? AND ? <= last_day OR name IN (SELECT value FROM json_each(?)))"
        named = among({t.name for t in batch if not t.unnamed and len(t.games) >= _FIELD})
        for heading in reports.headings(
            store, f"{near} AND {LATEST}", str(last), str(first), named
        ):
            self.put(heading, reports.seats(store, heading.id))

    def put(self, heading: Heading, players: Sequence[int]) -> None:
        self._held[heading.id] = heading, len(players)
        for number in players:
            self._by_player[number].append(heading.id)

    def take(self, heading: Heading) -> None:
        self._held.pop(heading.id, None)

    def versions(
        self,
        new: Tournament,
        kind: RatingType,
        terms: Terms,
        matches: Mapping[Player, Match],
        siblings: Sequence[Tournament],
    ) -> list[Comparison]:
        """The events that `new` replaces. `siblings` are the other events of its file."""
        numbers = {m.number for m in matches.values() if m.number} | {
            n for m in matches.values() for n, _ in m.like
        }
        shared = Counter(report for number in numbers for report in self._by_player.get(number, ()))
        found = []
        for report, common in shared.items():
            if report not in self._held:
                continue
            heading, size = self._held[report]
            if _may_repeat(heading.tournament, new, common, size):
                if report not in self._loaded:
                    self._loaded[report] = reports.load(self._store, heading)
                comparison = Comparison(self._loaded[report], new, matches)
                typed = terms.type or (not heading.terms.type and events.stated_type(new)[0])
                other_type = bool(typed) and kind is not comparison.old.parts[0].type
                if _replaces(comparison, other_type, siblings):
                    found.append(comparison)
        return found


LATEST = """report IN (SELECT report FROM (
    SELECT report, max(coalesce(withdrawn, 1e18)) FROM report GROUP BY event))"""
"""The version of each event that stands, or else the last to be withdrawn."""


def _one_name(one: Tournament, other: Tournament) -> bool:
    return one.unnamed or other.unnamed or names.words(one.name) == names.words(other.name)


def _may_repeat(old: Tournament, new: Tournament, common: int, size: int) -> bool:
    (first, last), (start, end) = placing.days(old), placing.days(new)
    if not (first <= end and start <= last):
        return common == size >= _FIELD and old.name == new.name and not new.unnamed
    if not _one_name(old, new):
        return 2 * common >= size
    return common >= 2 or size <= 2 or (old.source == new.source and not new.unnamed)


def _replaces(both: Comparison, other_type: bool, siblings: Sequence[Tournament]) -> bool:
    old, new, total = both.old.tournament, both.new, len(both.games[0])
    repeated = both.identical == total
    if not both.same_days:
        return repeated and total == len(both.games[1]) >= PROOF // 2 + 1
    if other_type:
        return repeated and _one_name(old, new) and (total >= PROOF or old.source == new.source)
    if _one_name(old, new):
        elsewhere = sum(_within(game.date, siblings, new) for game in both.games[0].values())
        if total == 0 or (both.shared and 2 * (len(both.shared) + elsewhere) >= total):
            return True
        if old.source == new.source and 2 * both.clashes >= total:
            return True
        overlap = bool(both.shared or 2 * both.clashes >= total)
    elif repeated:
        return total >= PROOF
    else:
        overlap = both.identical >= max(PROOF, 3 * min(total, len(both.games[1])) // 4)
    if overlap and not both.old.heading.withdrawn:
        event = both.old.heading.event
        raise InputError(
            f"{quote(new.name)} overlaps event {event}, {quote(old.name)}: of that event's "
            f"{count(total, 'pairing')} it repeats {len(both.shared)}",
            f"If it is that event's whole report, add it with --replaces {event}. If its games are "
            "other games, add it with --new",
            Place(new.source),
        )
    return overlap


def _within(day: dt.date | None, siblings: Sequence[Tournament], new: Tournament) -> bool:
    """A file that has grown past 30 days is read as several events, which share the old games."""
    pieces = (t for t in siblings if t is not new and t.name == new.name and t.start != new.start)
    return day is not None and any(placing.days(t)[0] <= day <= placing.days(t)[1] for t in pieces)
