"""One event in several sources that name, spell and date it differently.

A broadcast, a magazine's PGN and the arbiter's report may each hold some of the same games.
`copies` compares what they write. This joins them by who played whom, where FIDE's ids or a
broadcast make that safe.
"""

import datetime as dt
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arpad.events import length
from arpad.events.broadcasts import is_broadcast
from arpad.events.common_games import CommonGames, gap
from arpad.events.copies import repeats_note
from arpad.formats.title_rows import with_details
from arpad.model import Game, Status, Tournament
from arpad.model.messages import warning
from arpad.model.values import some

# A broadcast's own PGN dates a game by when its board was set up, which may be weeks early.
_SET_UP_EARLY = dt.timedelta(30)


def without_same_games(tournaments: Sequence[Tournament]) -> tuple[list[Tournament], list[str]]:
    """Each game once. A broadcast's account is kept before others, and then the fullest."""
    kept, notes = _Kept(), list[str]()
    waiting = deque(sorted(enumerate(tournaments), key=lambda each: _precedence(each[1])))
    while waiting:
        position, event = waiting.popleft()
        for known in kept.near(event):
            full, other = sorted((kept.events[known], event), key=_precedence)
            if (common := CommonGames(full, other)).matches:
                notes += _notes(common)
                del kept.events[known]
                places = (position, known) if full is event else (known, position)
                # What has grown may now share games with a third source.
                waiting.extendleft(reversed(list(zip(places, _merged(common), strict=False))))
                break
        else:
            kept.add(position, event)
    return [event for _, event in sorted(kept.events.items())], notes


def _precedence(event: Tournament) -> tuple[bool, int]:
    return not is_broadcast(event), -len(event.played)


class _Kept:
    """Events that share no game with each other, by their positions in the input."""

    def __init__(self) -> None:
        self.events: dict[int, Tournament] = {}
        self._broadcasts: set[int] = set()
        self._with_id: dict[int, set[int]] = defaultdict(set)

    def add(self, position: int, event: Tournament) -> None:
        self.events[position] = event
        if is_broadcast(event):
            self._broadcasts.add(position)
        for player in event.players:
            if player.fide_id:
                self._with_id[player.fide_id].add(position)

    def near(self, event: Tournament) -> Iterator[int]:
        """Those that are worth comparing with this one."""
        shared = Counter(n for p in event.players for n in self._with_id.get(p.fide_id or 0, ()))
        found = self._broadcasts | {n for n, players in shared.items() if players > 1}
        for position in sorted(self.events if is_broadcast(event) else found & self.events.keys()):
            known = self.events[position]
            one_file = known.source == event.source and not is_broadcast(event)
            if not (one_file or known.site or event.site) and gap(known, event) <= _SET_UP_EARLY:
                yield position


def _notes(common: CommonGames) -> Iterator[str]:
    full, other = common.full, common.other
    yield repeats_note(other, len(common.matches))
    pairs = ((full.games[kept], other.games[n]) for n, kept in common.matches.items() if kept >= 0)
    if disputed := [
        f"{kept.white.name} - {kept.black.name}"
        for kept, game in pairs
        if kept.black and Status.UNFINISHED not in (kept.status, game.status)
        if (kept.status, kept.score_of(common.who[game.white])) != (game.status, game.score)
    ]:
        note = "{} and {} disagree about some results, and the first is followed: {}"
        yield warning(note, full.source, other.source, some(disputed))


def _merged(common: CommonGames) -> Iterator[Tournament]:
    """The fuller source with what only the other knows, and then the other if it may be more."""
    full, other, who = common.full, common.other, common.who

    def renamed(game: Game) -> Game:
        white, black = game.white, game.black
        return replace(game, white=who.get(white, white), black=black and who.get(black, black))

    games = list(full.games)
    for position, kept in common.matches.items():
        if kept >= 0 and games[kept].status is Status.UNFINISHED:
            games[kept] = replace(renamed(other.games[position]), date=games[kept].date)
    rest = [game for position, game in enumerate(other.games) if position not in common.matches]
    # A table of a player's games, or a season, may hold other events too.
    wider = (other.unnamed or length.is_long(other)) and not length.is_long(full)
    if wider or not common.is_one_event:
        yield replace(full, games=tuple(games))
        if any(game.black for game in rest):
            yield replace(other, games=tuple(rest))
        return
    busy = {(player, game.round) for game in games for player in (game.white, game.black)}
    more = [
        game for game in map(renamed, rest) if game.black or (game.white, game.round) not in busy
    ]
    newcomers = filter(None, (player for game in more for player in (game.white, game.black)))
    whole = with_details(full, other)
    dated = full if is_broadcast(full) and full.start and not is_broadcast(other) else whole
    yield replace(
        whole,
        players=tuple(dict.fromkeys((*full.players, *newcomers))),
        games=(*games, *more),
        start=dated.start,
        end=dated.end,
        cards_of=full.cards_of if other.cards_of else (),
        notes=tuple(dict.fromkeys((*full.notes, *(other.notes if more else ())))),
        doubts=(*full.doubts, *(each for each in other.doubts if each[0] not in who)),
    )
