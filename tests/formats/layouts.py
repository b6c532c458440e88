"""The same games, written as different people keep them."""

import csv
import io
from collections.abc import Callable
from typing import NamedTuple


class Played(NamedTuple):
    day: str
    white: str
    black: str
    halves: int
    """White's score: 0, 1 or 2."""
    white_first: bool = True
    """Who stands first, where the layout leaves that open."""

    @property
    def in_order(self):
        """The first player, the second, the first's halves and the first's colour."""
        if self.white_first:
            return self.white, self.black, self.halves, "White"
        return self.black, self.white, 2 - self.halves, "Black"

    @property
    def winner(self):
        return (self.black, "", self.white)[self.halves]


class Layout(NamedTuple):
    header: str
    rows: Callable[[Played], list[list[object]]]
    coloured: bool

    def cells(self, games):
        return [["Date", *self.header.split(",")]] + [
            [game.day, *row] for game in games for row in self.rows(game)
        ]

    def text(self, games):
        return as_csv(self.cells(games))


def as_csv(rows):
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(rows)
    return out.getvalue()


BOTH, ONE, WORD = ("0-1", "½-½", "1-0"), ("0", "0.5", "1"), ("Lost", "Drew", "Won")


def by_colour(header, cells):
    return Layout(header, lambda game: [cells(game)], True)


def in_order(header, cells, coloured=False):
    return Layout(header, lambda game: [cells(*game.in_order)], coloured)


def from_both_sides(game):
    sides = game.in_order, game._replace(white_first=not game.white_first).in_order
    return [[one, other, colour[0], "LDW"[halves]] for one, other, halves, colour in sides]


LAYOUTS = {
    "plain": by_colour("White,Black,Result", lambda g: [g.white, g.black, BOTH[g.halves]]),
    "by words": by_colour(
        "blackPlayer,Name of White,match_result", lambda g: [g.black, g.white, BOTH[g.halves]]
    ),
    "winning colour": by_colour(
        "white_id,black_id,winner",
        lambda g: [g.white, g.black, ("black", "draw", "white")[g.halves]],
    ),
    "winner's name": by_colour("White,Black,Winner", lambda g: [g.white, g.black, g.winner or "="]),
    "sentences": by_colour(
        "White,Black,Result",
        lambda g: [g.white, g.black, f"{g.winner.split()[0]} won" if g.winner else "Draw agreed"],
    ),
    "Black's score": by_colour(
        "White,Black,Black score", lambda g: [g.white, g.black, ONE[2 - g.halves]]
    ),
    "split names": by_colour(
        "White first name,White last name,Black first name,Black last name,Result",
        lambda g: [*g.white.split(), *g.black.split(), BOTH[g.halves]],
    ),
    "ratings in brackets": by_colour(
        "White,Black,Result", lambda g: [f"{g.white} (1712)", f"{g.black} (1712)", BOTH[g.halves]]
    ),
    "numbered": in_order("Player 1,Player 2,Result", lambda a, b, h, _: [a, b, BOTH[h]]),
    "two scores": in_order(
        "Player 1,Score 1,Player 2,Score 2", lambda a, b, h, _: [a, ONE[h], b, ONE[2 - h]]
    ),
    "1 or 2": in_order("P1,P2,Winner", lambda a, b, h, _: [a, b, ("2", "tie", "1")[h]]),
    "a colour for player 1": in_order(
        "Player 1,Player 1 colour,Player 2,Result", lambda a, b, h, c: [a, c, b, BOTH[h]], True
    ),
    "who had White": in_order(
        "Home,Away,White,Result", lambda a, b, h, c: [a, b, (b, a)[c == "White"], BOTH[h]], True
    ),
    "home and away": in_order(
        "Away,Home,Result", lambda a, b, h, _: [b, a, ("Away win", "Draw", "Home win")[h]]
    ),
    "a label twice": in_order(
        "Home,Score,Score,Away", lambda a, b, h, _: [a, ONE[h], ONE[2 - h], b]
    ),
    "winner and loser": in_order(
        "Winner,Loser,Draw?", lambda a, b, h, _: [*((b, a), (a, b), (a, b))[h], "yes" * (h == 1)]
    ),
    "models": in_order(
        "model_a,model_b,winner",
        lambda a, b, h, _: [a, b, ("model_b", "tie (bothbad)", "model_a")[h]],
    ),
    "a flag for each outcome": in_order(
        "model_a,model_b,winner_model_a,winner_model_b,winner_tie",
        lambda a, b, h, _: [a, b, int(h == 2), int(h == 0), int(h == 1)],
    ),
    "log": in_order("Player,Opponent,Colour,Result", lambda a, b, h, c: [a, b, c, WORD[h]], True),
    "log without colours": in_order("Name,Opponent,Score", lambda a, b, h, _: [a, b, ONE[h]]),
    "log from both sides": Layout("Player,Opponent,Color,Result", from_both_sides, True),
}
