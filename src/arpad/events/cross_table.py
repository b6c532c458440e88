"""An event's games as a cross-table, with a row for each player."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from arpad.model import Game, Player, Scoring, Status, points
from arpad.model.scoring import result_code

MOST_IN_A_GRID = 40

_USUAL = Scoring()
_SIGNS = {"=": "½", "": "*", "W": "+", "D": "=", "L": "-"}
"""Where a cell differs from TRF's code for its result."""


class CrossTableRow(NamedTuple):
    player: Player
    cells: tuple[str, ...]
    points: Decimal
    """With byes and forfeits."""


class CrossTable(NamedTuple):
    rows: tuple[CrossTableRow, ...]
    """By points."""
    columns: int
    is_grid: bool
    """Each column is an opponent's. Otherwise a cell such as `4w1` names the opponent's row."""
    by_round: bool
    """Outside a grid: each column is a round, and not just the player's next game."""


def cross_table(
    games: Sequence[Game], order: Sequence[Player] = (), scoring: Scoring = _USUAL
) -> CrossTable:
    """The players stand in `order`, or else by their points.

    A grid suits a small field that had no rounds, or in which most pairs met and no bye scored.
    """
    own: dict[Player, list[Game]] = defaultdict(list, {player: [] for player in order})
    for game in games:
        for side in filter(None, (game.white, game.black)):
            own[side].append(game)
    totals = scoring.totals(own, games)
    played = {player: sum(game.status is Status.PLAYED for game in own[player]) for player in own}
    order = order or sorted(own, key=lambda player: (-totals[player], played[player], player.name))
    numbers = {player: number for number, player in enumerate(order, 1)}

    rounds = {game.round or 0 for game in games}
    by_round = rounds == {*range(1, len(rounds) + 1)} and all(
        len({game.round for game in its}) == len(its) for its in own.values()
    )
    pairs = {frozenset((game.white, game.black)) for game in games if game.black}
    most_met = 4 * len(pairs) > len(order) * (len(order) - 1)
    most_met &= not any(
        g.status is Status.BYE and scoring.of(result_code(g, g.white)) for g in games
    )
    is_grid = len(order) <= MOST_IN_A_GRID and (most_met or not by_round)
    columns = len(order) if is_grid else len(rounds) if by_round else max(map(len, own.values()))

    def cells(player: Player) -> Iterator[str]:
        found = defaultdict(list)
        for position, game in enumerate(own[player], 1):
            opponent = numbers.get(game.opponent_of(player) or player)
            if not is_grid:
                found[game.round if by_round else position].append(
                    _named(game, player, opponent, scoring)
                )
            elif game.black:
                found[opponent].append(_result(game, player))
        return (" ".join(found[column]) for column in range(1, columns + 1))

    rows = (CrossTableRow(p, (*cells(p),), points(totals[p])) for p in order)
    return CrossTable(tuple(rows), columns, is_grid, by_round)


def _result(game: Game, player: Player) -> str:
    code = result_code(game, player)
    return _SIGNS.get(code, code)


def _named(game: Game, player: Player, opponent: int | None, scoring: Scoring) -> str:
    if game.status is Status.BYE:
        worth = scoring.of(result_code(game, player))
        return f"bye {'½' if worth == _USUAL.draw else points(worth)}" if worth else ""
    colour = ("w" if game.white == player else "b") if game.colours_known else ":"
    return f"{opponent if game.black else '?'}{colour}{_result(game, player)}"
