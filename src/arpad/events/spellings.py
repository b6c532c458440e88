"""Whether two spellings of one name are two people, by all that a command was given."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter

from arpad.formats.game_records import GameRecord
from arpad.formats.reports import Content
from arpad.identity import similar
from arpad.identity.names import numbered, spelling, words
from arpad.identity.people import Board, play_at_once
from arpad.model import Game, Player, Tournament
from arpad.model.messages import warning
from arpad.model.values import quote, some

ListedNames = Callable[[], Iterable[str]]
"""Reads the names on the lists or in the book. Few reports need them."""


class Spellings:
    """The evidence on spellings. Most files need none, so it is gathered only when asked for."""

    def __init__(self, contents: Sequence[Content], listed: ListedNames) -> None:
        self._contents, self._read_listed = contents, listed
        self.are_two = cache(self._are_two)

    def _are_two(self, one: str, other: str) -> bool:
        """They are if both are on the list, or if they play at once anywhere."""
        one, other = spelling(one), spelling(other)
        return one != other and (
            play_at_once(self._boards[one], self._boards[other])
            or (one in self._listed and other in self._listed)
        )

    def slips(self, tournaments: Iterable[Tournament]) -> list[str]:
        """A note on names that may be one player's, in files where each game names them anew."""
        typed = {p.name: p for t in tournaments if t.by_game and not t.site for p in t.players}
        if all(player.id for player in typed.values()):
            return []
        return slips_note(
            (one, other)
            for one, other in similar.slips(typed)
            if _agree(typed[one], typed[other]) and not self.are_two(one, other)
        )

    @cached_property
    def _listed(self) -> set[str]:
        return set(map(spelling, self._read_listed()))

    @cached_property
    def _boards(self) -> dict[str, list[Board[str]]]:
        games = [each for content in self._contents for each in boards_in(content)]
        who, boards = numbered(player.name for player, _ in games), defaultdict(list)
        for player, (when, opponent) in games:
            meet = who[player.name] == who[opponent.name]
            board = Board(when, spelling(opponent.name) if meet else str(who[opponent.name]))
            boards[spelling(player.name)].append(board)
        return boards


def _agree(one: Player, other: Player) -> bool:
    details = (attrgetter(name) for name in ("id", "rating", "born", "federation"))
    return all(of(one) == of(other) for of in details if of(one) and of(other))


def slips_note(pairs: Iterable[tuple[str, str]]) -> list[str]:
    listed = some(f"{quote(one)} and {quote(other)}" for one, other in pairs)
    note = "These are rated as two players, but may be one: {}. If they are, spell the name one way"
    return [warning(note, listed)] if listed else []


def boards_in(content: Content) -> Iterator[tuple[Player, Board[Player]]]:
    """Each game from both sides."""
    games: Iterable[tuple[str, Game | GameRecord]] = (
        ((content.name, game) for game in content.games)
        if isinstance(content, Tournament)
        else ((record.event, record) for record in content)
    )
    for event, game in games:
        if game.white and game.black:
            when = (words(event), game.date, game.round) if game.round else id(game)
            yield game.white, Board(when, game.black)
            yield game.black, Board(when, game.white)
