"""One event in several sources that name, spell and date it differently.

A broadcast, a magazine's PGN and the arbiter's report may each hold some of the same games.
`copies` compares what they write. This compares who played whom in which round, where FIDE's ids
or a broadcast make that safe.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from typing import NamedTuple

from arpad.events import length, types
from arpad.events.broadcasts import is_broadcast
from arpad.events.copies import PROOF, repeats_note
from arpad.formats.title_rows import with_details
from arpad.identity import names, similar
from arpad.model import Game, Player, Status, Tournament
from arpad.model.messages import warning
from arpad.model.values import some

# A broadcast's own PGN dates a game by when its board was set up, which may be weeks early.
_SET_UP_EARLY = dt.timedelta(30)
# The rest may be results that one source has corrected.
_AGREEMENT_PERCENT = 80


class _Likeness(IntEnum):
    """What two games between the same players, with the same colours, have in common."""

    ADDRESS = auto()
    MOVES = auto()
    DAY_AND_RESULT = auto()
    RESULT = auto()
    RESULT_BUT_NOT_MOVES = auto()
    ROUND_ALONE = auto()


class _Match(NamedTuple):
    likeness: _Likeness
    kept: int
    """The game's position in the source that is kept."""
    repeated: int


def without_same_games(tournaments: Sequence[Tournament]) -> tuple[list[Tournament], list[str]]:
    """Each game once. A broadcast's account is kept before others, and then the fullest."""
    events, notes = dict(enumerate(tournaments)), list[str]()
    broadcasts: list[int] = []
    with_id: dict[int, list[int]] = defaultdict(list)
    for n in sorted(events, key=lambda n: (not is_broadcast(events[n]), -len(events[n].played))):
        ids = [player.fide_id for player in events[n].players if player.fide_id]
        shared = Counter(m for id in ids for m in with_id[id])
        for m in dict.fromkeys([*broadcasts, *(m for m in shared if shared[m] > 1)]):
            if _may_be_one(events[m], events[n]) and (both := _Both(events[m], events[n])).matches:
                notes += both.notes()
                events[m], rest = both.merged()
                if rest is None:
                    del events[n]
                    n = m
                    break
                events[n] = rest
        else:
            broadcasts += [n] * is_broadcast(events[n])
        for id in ids:
            with_id[id].append(n)
    return list(events.values()), notes


def _may_be_one(one: Tournament, other: Tournament) -> bool:
    if one.site or other.site or (one.source == other.source and not is_broadcast(one)):
        return False
    kinds = {types.type_of(each).type for each in (one, other)}
    return len(kinds - {None}) < 2 and _gap(one, other) <= _SET_UP_EARLY


def _gap(one: Tournament, other: Tournament) -> dt.timedelta:
    """Nothing, or less, if the events overlap or one has no date."""
    if not (one.start and other.start):
        return dt.timedelta()
    return max(one.start, other.start) - min(one.end or one.start, other.end or other.start)


class _Both:
    """Two sources, and the games of the `other` that `full` has too."""

    def __init__(self, full: Tournament, other: Tournament) -> None:
        self._full, self._other, self._who = full, other, _counterparts(full, other)
        found = self._one_to_one()
        likeness = Counter(each.likeness for each in found)
        sign = min(likeness, default=_Likeness.ROUND_ALONE) <= _Likeness.DAY_AND_RESULT
        agreeing = len(found) - likeness[_Likeness.ROUND_ALONE]
        self._one_event = (sign or likeness[_Likeness.RESULT] >= PROOF) and (
            100 * agreeing >= _AGREEMENT_PERCENT * (len(found) + self._clashes())
        )
        self.matches = [e for e in found if self._one_event or e.likeness is _Likeness.ADDRESS]

    def _one_to_one(self) -> list[_Match]:
        full, who = self._full, self._who
        theirs: dict[object, list[int]] = defaultdict(list)
        for position, game in enumerate(full.games):
            theirs[frozenset((game.white, game.black))].append(position)
        candidates = (
            _Match(likeness, kept, repeated)
            for repeated, game in enumerate(self._other.games)
            if game.white in who and game.black in who
            for kept in theirs[frozenset((who[game.white], who[game.black]))]
            if (likeness := self._likeness(full.games[kept], game))
        )
        by_kept: dict[int, _Match] = {}
        taken = set[int]()
        for each in sorted(candidates):
            if each.kept not in by_kept and each.repeated not in taken:
                by_kept[each.kept] = each
                taken.add(each.repeated)
        return list(by_kept.values())

    def _likeness(self, kept: Game, game: Game) -> _Likeness | None:
        white, numbered = self._who[game.white], kept.round and game.round
        if kept.colours_known and game.colours_known and kept.white != white:
            return None
        mine, theirs = dict(kept.trace.marks), dict(game.trace.marks)
        # Renaming a broadcast changes all of a game's address but its last part.
        pages = {
            str(each.get("address", "")).partition("/broadcast/")[2] for each in (mine, theirs)
        }
        if all(pages) and len({page.rpartition("/")[2] for page in pages}) == 1:
            return _Likeness.ADDRESS
        days = {self._full.day_of(kept), self._other.day_of(game)}
        same_day = _gap(self._full, self._other).days <= 0 if None in days else len(days) == 1
        if kept.round != game.round if numbered else not (same_day and is_broadcast(self._full)):
            return None
        plays = [each["play"] for each in (mine, theirs) if "play" in each]
        if Status.UNFINISHED not in (kept.status, game.status):
            if kept.score_of(white) != game.score:
                return _Likeness.ROUND_ALONE
            if len(plays) == 2:
                return _Likeness.MOVES if plays[0] == plays[1] else _Likeness.RESULT_BUT_NOT_MOVES
        return _Likeness.DAY_AND_RESULT if same_day else _Likeness.RESULT

    def _clashes(self) -> int:
        """The games in which a player has another opponent than `full` gives for that round."""
        opponents: dict[object, set[Player | None]] = defaultdict(set)
        for game in self._full.games:
            if game.round and game.black:
                opponents[game.white, game.round].add(game.black)
                opponents[game.black, game.round].add(game.white)

        def clashes(one: Player, other: Player, round: int | None) -> bool:
            met = opponents.get((self._who.get(one), round))
            known = other in self._who or other.fide_id
            return bool(met and known and self._who.get(other) not in met)

        return sum(
            clashes(g.white, g.black, g.round) or clashes(g.black, g.white, g.round)
            for g in self._other.games
            if g.black
        )

    def notes(self) -> Iterator[str]:
        yield repeats_note(self._other, len(self.matches))
        pairs = ((self._full.games[m.kept], self._other.games[m.repeated]) for m in self.matches)
        if disputed := [
            f"{kept.white.name} - {kept.black.name}"
            for kept, game in pairs
            if kept.black and Status.UNFINISHED not in (kept.status, game.status)
            if (kept.status, kept.score_of(self._who[game.white])) != (game.status, game.score)
        ]:
            note = "{} and {} disagree about some results, and the first is followed: {}"
            yield warning(note, self._full.source, self._other.source, some(disputed))

    def merged(self) -> tuple[Tournament, Tournament | None]:
        """`full` with what only the other knows. The other is left only if it may be more."""
        full, other = self._full, self._other
        games, repeated = list(full.games), {each.repeated for each in self.matches}
        for _, kept, position in self.matches:
            if games[kept].status is Status.UNFINISHED:
                games[kept] = replace(self._renamed(other.games[position]), date=games[kept].date)
        rest = [game for position, game in enumerate(other.games) if position not in repeated]
        # A table of a player's games, or a season, may hold other events too.
        wider = (other.unnamed or length.is_long(other)) and not length.is_long(full)
        if any(game.black for game in rest) and (wider or not self._one_event):
            return replace(full, games=tuple(games)), replace(other, games=tuple(rest))
        busy = {(player, game.round) for game in games for player in (game.white, game.black)}
        more = [g for g in map(self._renamed, rest) if g.black or (g.white, g.round) not in busy]
        players = dict.fromkeys(filter(None, (p for g in more for p in (g.white, g.black))))
        whole = with_details(full, other) if not wider else full
        return replace(
            whole,
            players=tuple(dict.fromkeys((*full.players, *players))),
            games=(*games, *more),
            start=full.start if is_broadcast(full) and full.start else whole.start,
            end=full.end if is_broadcast(full) and full.end else whole.end,
            cards_of=full.cards_of if other.cards_of else (),
            notes=tuple(dict.fromkeys((*full.notes, *(other.notes if more else ())))),
            doubts=(*full.doubts, *(each for each in other.doubts if each[0] not in self._who)),
        ), None

    def _renamed(self, game: Game) -> Game:
        white, black = game.white, game.black
        return replace(
            game, white=self._who.get(white, white), black=black and self._who.get(black, black)
        )


def _counterparts(full: Tournament, other: Tournament) -> Mapping[Player | None, Player]:
    """The other's players in `full`: by their ids or, if that is a broadcast, by their names."""
    by_id = {player.fide_id: player for player in full.players if player.fide_id}
    by_word: dict[str, list[Player]] = defaultdict(list)
    for player in full.players if is_broadcast(full) else ():
        for word in names.words(player.name):
            by_word[word].append(player)
    found: dict[Player | None, Player] = {}
    for player in other.players:
        namesakes = (each for word in names.words(player.name) for each in by_word[word])
        fits = [by_id[player.fide_id]] if player.fide_id in by_id else _fits(player, namesakes)
        if len(fits) == 1:
            found[player] = fits[0]
    claims = Counter(found.values())
    return {player: each for player, each in found.items() if claims[each] == 1}


def _fits(player: Player, namesakes: Iterator[Player]) -> list[Player]:
    """Those whose name may be written so, as "Carlsen,M" is. The same name or rating decides."""
    fits = [
        each
        for each in dict.fromkeys(namesakes)
        if not (each.fide_id and player.fide_id) and similar.compatible(each.name, player.name)
    ]
    fits = [each for each in fits if names.same(each.name, player.name)] or fits
    return [each for each in fits if each.rating == player.rating] or fits
