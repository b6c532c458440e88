"""US Chess's text cross-table, which gives each player two lines.

     Pair | Player Name               |Total|Round|Round|
     Num  | USCF ID / Rtg (Pre->Post) | Pts |  1  |  2  |
        1 | ANN ASH                   |2.0  |W   2|X   3|
       MI | 10000001 / R: 1800 ->1815 |     |W    |     |

It is rewritten with one row for each player, and then read as any other cross-table.
"""

import re
from collections.abc import Iterator, Sequence

from arpad.model import Place

Line = tuple[list[str], Place]

_FIRST_ROUND = 3
# The rating before the event. A provisional one is followed by P and its number of games.
_DETAILS = re.compile(r"(?:([0-9]*) ?/ ?)?[A-Z]{1,2}: ?(.*?)(?:[P/][0-9]+)? ?(?:->.*)?")
_CELL = re.compile(r"([A-Z]) ?([0-9]*)")
_RESULTS = {"W": "1", "D": "=", "L": "0", "X": "+", "F": "-"}
_UNPAIRED = {"B": "+", "X": "+", "H": "=", "U": "-", "F": "-"}


def is_header(cells: Sequence[str]) -> bool:
    return [cell.lower() for cell in cells[:4]] == ["pair", "player name", "total", "round"]


def in_single_rows(lines: Sequence[Line]) -> Iterator[Line]:
    """From the header on. Further lines, such as a player's second rating, are passed over."""
    header, top = lines[0]
    rounds = range(_FIRST_ROUND, _FIRST_ROUND + sum(c.lower() == "round" for c in header))
    yield ["No", "Name", "ID", "Rating", *(f"{n}.Rd" for n, _ in enumerate(rounds, 1))], top
    padded = [(cells + [""] * (rounds.stop - len(cells)), place) for cells, place in lines]
    for (first, place), (second, _) in zip(padded, [*padded[1:], ([], top)], strict=True):
        if not first[0].isdigit():
            continue
        if not second or second[0].isdigit():
            second = ["", "no second line", *[""] * len(first)]
        # What is not understood stays as it is, for the cross-table's reader to refuse.
        details = _DETAILS.fullmatch(second[1])
        id, rating = details.groups("") if details else ("", second[1])
        yield [*first[:2], id, rating, *(_cell(first[at], second[at]) for at in rounds)], place


def _cell(text: str, colour: str) -> str:
    if not (match := _CELL.fullmatch(text)):
        return text
    result, opponent = match.groups()
    if not opponent.strip("0"):
        return _UNPAIRED.get(result, text)
    return f"{opponent}{colour or '?'}{_RESULTS[result]}" if result in _RESULTS else text
