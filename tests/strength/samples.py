"""The example games, in the pieces that people paste."""

import re

from arpad.strength import games, pasted
from tests.builders import EXAMPLES

PATH = EXAMPLES / "club-rapid.pgn"
TEXT = PATH.read_text("utf-8")
FIRST = TEXT.split("\n\n[Event")[0]
THREE = [" ".join(each.split()[:-1]) for each in TEXT.split("\n\n")[1:6:2]]
"""The moves of the three games that are long enough, each on one line and without its result."""
MOVES = THREE[0]


def unnumbered(moves):
    return re.sub(r"\d+\. ", "", moves)


def parsed(text):
    return [games.parsed(entry) for entry in pasted.read(text, "games").games]


def ranges(result):
    return [(game.white, game.black) for game in result.games]
