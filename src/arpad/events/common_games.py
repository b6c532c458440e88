"""Which players and games two sources have in common, and whether they are one event."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum, auto
from itertools import chain

from arpad.events import types
from arpad.events.broadcasts import is_broadcast
from arpad.events.copies import PROOF
from arpad.identity import names, similar
from arpad.identity.people import could_be
from arpad.model import Game, Player, Status, Tournament

# The rest may be results that one source has corrected.
_AGREEMENT_PERCENT = 80
_SEVERAL = 3


class _Likeness(IntEnum):
    """What two games between the same players, with the same colours, have in common."""

    ADDRESS = auto()
    MOVES = auto()
    """And the result, and the round or the day."""
    DAY = auto()
    """And the round and the result."""
    MOVES_IN_ANOTHER_ROUND = auto()
    DAYS_MAY_AGREE = auto()
    """And the result. A day is not known, or else the rounds are numbered differently."""
    ROUND_AND_RESULT = auto()
    RESULT_BUT_NOT_MOVES = auto()
    ROUND_ALONE = auto()


def gap(one: Tournament, other: Tournament) -> dt.timedelta:
    """Nothing, or less, if the events overlap or one has no date."""
    if not (one.start and other.start):
        return dt.timedelta()
    return max(one.start, other.start) - min(one.end or one.start, other.end or other.start)


class CommonGames:
    """The `other` source compared with the `full` one."""

    def __init__(self, full: Tournament, other: Tournament) -> None:
        self.full, self.other = full, other
        self.who = _counterparts(full, other.players)
        """The other's players as `full` has them."""
        self._games = dict(self._comparable())
        found = self._one_to_one()
        likeness = Counter(like for like, _ in found.values())
        agreeing = len(found) - likeness[_Likeness.ROUND_ALONE]
        alike = self._has_proof(likeness) and (
            100 * agreeing >= _AGREEMENT_PERCENT * (len(found) + self._clashes(found))
        )
        self.matches = {
            position: kept
            for position, (like, kept) in found.items()
            if alike or like is _Likeness.ADDRESS
        }
        """For each of the other's games that `full` has, its position there.

        A position under 0 is that of a game in a round that is not rated.
        """
        rated = [like for like, kept in found.values() if kept >= 0]
        self.is_one_event = alike and (len(rated) > 1 or any(e <= _Likeness.MOVES for e in rated))
        if self.is_one_event:
            self._match_other_spellings()

    def _comparable(self) -> Iterator[tuple[int, Game]]:
        full = self.full
        if len({types.type_of(each).type for each in (full, self.other)} - {None}) < 2:
            yield from enumerate(full.games)
        sides = (p for game in full.unrated_games for p in (game.white, game.black) if p)
        who = _counterparts(full, dict.fromkeys(sides)) if full.unrated_games else {}
        for position, game in enumerate(full.unrated_games, 1):
            if game.white in who and game.black in who:
                yield -position, replace(game, white=who[game.white], black=who[game.black])

    def _one_to_one(self) -> dict[int, tuple[_Likeness, int]]:
        """Each game's best match, by the position of the other's game."""
        who, between = self.who, defaultdict(list)
        for position, game in self._games.items():
            between[frozenset((game.white, game.black))].append(position)
        candidates = (
            (like, kept < 0, position, kept)
            for position, game in enumerate(self.other.games)
            if game.white in who and game.black in who
            for kept in between[frozenset((who[game.white], who[game.black]))]
            if (like := self._likeness(self._games[kept], game))
        )
        found: dict[int, tuple[_Likeness, int]] = {}
        taken = set[int]()
        for like, _, position, kept in sorted(candidates):
            if position not in found and kept not in taken:
                found[position] = like, kept
                taken.add(kept)
        return found

    def _likeness(self, kept: Game, game: Game) -> _Likeness | None:
        white = self.who[game.white]
        if kept.colours_known and game.colours_known and kept.white != white:
            return None
        pages = _page(kept), _page(game)
        if all(pages) and pages[0] == pages[1]:
            return _Likeness.ADDRESS
        days = {self.full.day_of(kept), self.other.day_of(game)}
        same_day = None not in days and len(days) == 1
        same_round = bool(kept.round) and kept.round == game.round
        # A broadcast may number a knockout's rounds in its own way, but has only one way.
        renumbered = is_broadcast(self.full) and not (all(pages) or is_broadcast(self.other))
        if not (same_round or (same_day and renumbered)):
            return None
        plays = [mark for each in (kept, game) for name, mark in each.trace.marks if name == "play"]
        if Status.UNFINISHED not in (kept.status, game.status):
            if kept.score_of(white) != game.score:
                return _Likeness.ROUND_ALONE if same_round else None
            if plays[1:] and plays[0] != plays[1]:
                return _Likeness.RESULT_BUT_NOT_MOVES
            if plays[1:]:
                return _Likeness.MOVES if same_round else _Likeness.MOVES_IN_ANOTHER_ROUND
        if same_day and (same_round or not (kept.round and game.round)):
            return _Likeness.DAY
        overlap = None in days and gap(self.full, self.other).days <= 0
        return _Likeness.DAYS_MAY_AGREE if same_day or overlap else _Likeness.ROUND_AND_RESULT

    def _has_proof(self, likeness: Counter[_Likeness]) -> bool:
        """One game is enough if it surely is one. The less is known, the more games it takes."""

        def as_alike_as(least: _Likeness) -> int:
            return sum(games for like, games in likeness.items() if like <= least)

        fewest = min(sum(bool(game.black) for game in e.games) for e in (self.full, self.other))
        several = min(_SEVERAL, fewest) if self.full.start == self.other.start else _SEVERAL
        return (
            as_alike_as(_Likeness.MOVES_IN_ANOTHER_ROUND) > 0
            or as_alike_as(_Likeness.DAYS_MAY_AGREE) >= max(1, several)
            or as_alike_as(_Likeness.ROUND_AND_RESULT) >= PROOF
        )

    def _clashes(self, found: dict[int, tuple[_Likeness, int]]) -> int:
        """The other's games in which a player surely has another opponent than in that round."""
        games, known = self.other.games, set(self.who.values())
        if any(k >= 0 and self._games[k].round != games[n].round for n, (_, k) in found.items()):
            return 0
        met: dict[object, set[Player]] = defaultdict(set)
        for game in self.full.games:
            if game.round and game.black:
                met[game.white, game.round].add(game.black)
                met[game.black, game.round].add(game.white)

        def differs(mine: Player, theirs: Player) -> bool:
            if theirs in self.who:
                return self.who[theirs] != mine
            return mine in known or bool(mine.fide_id and theirs.fide_id)

        def clashes(one: Player, other: Player, round: int | None) -> bool:
            opponents = met.get((self.who.get(one), round), set())
            return bool(opponents) and all(differs(each, other) for each in opponents)

        return sum(
            clashes(game.white, game.black, game.round)
            or clashes(game.black, game.white, game.round)
            for position, game in enumerate(games)
            if game.black and position not in found
        )

    def _match_other_spellings(self) -> None:
        """Whoever sat opposite a known player in one round is one person, however it is spelt."""
        taken, known = set(self.matches.values()), set(self.who.values())
        opposite: dict[object, Player] = {
            (player, game.round): opponent
            for position, game in enumerate(self.full.games)
            if game.black and game.round and position not in taken
            for player, opponent in ((game.white, game.black), (game.black, game.white))
            if opponent not in known
        }
        guesses: dict[Player, set[Player]] = defaultdict(set)
        for game in self.other.games:
            for player, opponent in ((game.white, game.black), (game.black, game.white)):
                found = opposite.get((self.who.get(player), game.round))
                if found and opponent and opponent not in self.who:
                    guesses[opponent].add(found)
        pairs = ((player, *found) for player, found in guesses.items() if len(found) == 1)
        if more := _unrivalled({p: mine for p, mine in pairs if not (p.fide_id and mine.fide_id)}):
            self.who |= more
            self.matches = {position: kept for position, (_, kept) in self._one_to_one().items()}


def _page(game: Game) -> str:
    """A game's id in a broadcast. Renaming the broadcast changes the rest of its address."""
    address = str(dict(game.trace.marks).get("address", ""))
    return address.partition("/broadcast/")[2].rpartition("/")[2]


def _counterparts(full: Tournament, players: Iterable[Player]) -> dict[Player | None, Player]:
    """These players in `full`: by their ids, or else by their names."""
    by_id = {player.fide_id: player for player in full.players if player.fide_id}
    by_word: dict[str, list[Player]] = defaultdict(list)
    found = {}
    for player in players:
        if player.fide_id in by_id:
            found[player] = by_id[player.fide_id]
        elif not player.fide_id or len(by_id) < len(full.players):
            for each in () if by_word else full.players:
                for word in names.words(each.name):
                    by_word[word].append(each)
            namesakes = chain.from_iterable(by_word.get(w, ()) for w in names.words(player.name))
            if len(fits := _fits(player, namesakes)) == 1:
                found[player] = fits[0]
    return _unrivalled(found)


def _fits(player: Player, namesakes: Iterable[Player]) -> list[Player]:
    """Those whose name may be written so, as "Carlsen,M" is. The same name or rating decides."""
    fits = [
        each
        for each in dict.fromkeys(namesakes)
        if not (each.fide_id and player.fide_id) and similar.compatible(each.name, player.name)
    ]
    fits = [each for each in fits if could_be(each, replace(player, id=None))] or fits
    return [each for each in fits if each.rating == player.rating] or fits


def _unrivalled(found: dict[Player, Player]) -> dict[Player | None, Player]:
    claims = Counter(found.values())
    return {player: each for player, each in found.items() if claims[each] == 1}
