"""A line of pasted text as moves, move numbers and results, without the remarks around them."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

FEWEST_AMONG_WORDS = 6
"""Fewer moves than this, in a line of words, may belong to a title or a remark."""

_PLAIN = str.maketrans("♔♕♖♗♘♚♛♜♝♞–—‑×", "KQRBNKQRBN---x", "♙♟")
_TOKEN = re.compile(
    r"""(?P<result>(?:1[-:]0|0[-:]1|1/2-1/2|1/2|½[-:]½)(?![\w:/])|\*)
    |(?P<move>(?:\w{0,3}[x:-]?[a-h][0-9](?:=?[^\W\d]|=\w)?|[Oo0](?:-[Oo0]){1,2})
        [+\#]?(?!\w))
    |(?P<clock>@[0-9]+)
    |(?P<evaluation>[0-9]{1,3}\.[0-9]{1,3}(?![-\w]))
    |(?P<number>[0-9]{1,3}(?:\.\.+|\.?…|\.|(?=\)?(?:\s|$))))
    |(?P<bracket>[()])
    |(?P<sign>\$[0-9]+|e\.p\.|N(?!\w)|[^\w\s()])
    |(?P<word>\w+)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    text: str


class ReadLine(NamedTuple):
    tokens: list[Token]
    has_words: bool
    drops_moves: bool
    """Whether something like a move was taken to be part of a remark."""


def _tokens(line: str) -> Iterator[Token]:
    line = re.sub(r"(?<!\S)([0-9]+)\)", r"\1.", line) if "(" not in line else line
    for found in _TOKEN.finditer(line.translate(_PLAIN)):
        if found.lastgroup not in ("sign", "evaluation"):
            yield Token(found.lastgroup or "", found[0])


def read(line: str) -> ReadLine:
    """Among words, a run of moves counts if it is long, is numbered, or starts the line."""
    found = list(_tokens(line))
    runs = [list(run) for _, run in groupby(found, key=lambda token: token.kind == "word")]
    if all(run[0].kind != "word" for run in runs):
        return ReadLine(found, has_words=False, drops_moves=False)
    kept, drops_moves = list[Token](), False
    for run in runs:
        moves = sum(token.kind == "move" for token in run)
        is_numbered = moves and any(t.kind == "number" and "." in t.text for t in run)
        if moves >= FEWEST_AMONG_WORDS or is_numbered or run is runs[0]:
            kept += (token for token in run if token.kind != "word")
        else:
            kept += (token for token in run if token.kind == "bracket")
            drops_moves |= moves > 0
    says_something = any(token.kind in ("move", "result") for token in kept)
    return ReadLine(kept * says_something, True, drops_moves and says_something)
