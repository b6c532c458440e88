"""The points of the standings. They count byes and forfeits, and a report may set their values."""

from collections.abc import Iterable
from typing import NamedTuple

from arpad.model.games import Game, Score, Status
from arpad.model.players import Player

# A win, a draw and a loss. Any other game was played, but is not rated.
_CODES = {Status.PLAYED: "1=0", Status.UNNAMED: "1=0", Status.FORFEIT: "+D-", Status.BYE: "FHZ"}
_POSITIONS = {Score.WIN: 0, Score.DRAW: 1, Score.LOSS: 2}
_WORTH = {
    code: field
    for field, codes in {"win": "1+WF", "draw": "=DH", "loss": "0L", "absence": "-Z"}.items()
    for code in codes
} | {"U": "allocated_bye"}


def result_code(game: Game, player: Player) -> str:
    """A player's result as TRF writes it. It is empty if there is none yet."""
    if game.cells:
        own = game.cells[player != game.white]
        return own.result if own else ""
    if game.allocated:
        return "U"
    score = game.score_of(player)
    if score is None:
        return "-" if game.status is Status.FORFEIT else ""
    return _CODES.get(game.status, "WDL")[_POSITIONS[score]]


def last_round(games: Iterable[Game]) -> int:
    """The latest in which anyone is paired. A bye may be entered for a later one."""
    return max((game.round or 0 for game in games if game.status is not Status.BYE), default=0)


class Scoring(NamedTuple):
    """What each result is worth, in hundredths of a point."""

    win: int = 100
    draw: int = 50
    loss: int = 0
    absence: int = 0
    allocated_bye: int = 100

    def of(self, code: str) -> int:
        return int(getattr(self, _WORTH[code])) if code else 0

    def totals(self, players: Iterable[Player], games: Iterable[Game]) -> dict[Player, int]:
        totals = dict.fromkeys(players, 0)
        for game in games:
            for side in filter(None, (game.white, game.black)):
                totals[side] += self.of(result_code(game, side))
        return totals
