"""Games as people paste them, made into PGN in which every game starts with a tag."""

import re
from collections.abc import Iterator

from arpad.strength import movetext

UNTAGGED = "untagged"
"""The name of the tag that is given to a game that has none."""

_STRAIGHT = str.maketrans("“”„‟″\xa0", '""""" ')
_FORUM_CODE = re.compile(r"\[/?\w+\]")
_FIRST_MOVE = r"(?:[a-h]2-?)?[a-h][34]|[N♘♞](?:[bg]1-?)?[acfh]3"
_MOVE_ONE = re.compile(rf"(\(\s*)?(?<![\w./$@-])1(?:\. *| +)(?:{_FIRST_MOVE})(?!\w)")
_RESULT = re.compile(r"(?:1[-–]0|0[-–]1|1/2[-–]1/2|½[-–]½|\*)\s*$")
_LIKE_A_MOVE = re.compile(r"[()]|@\d+|[A-Z]?[a-h]?[1-8]?[x:-]?[a-h][1-8]\S{0,3}|[Oo0]-[Oo0]\S*")
_TELLING_PLIES = 8
"""So many moves from the middle of a game cannot also be played from the starting position."""


def as_pgn(text: str) -> str:
    """Titles and remarks are dropped. Every line keeps its number, for the messages."""
    text = _FORUM_CODE.sub(" ", text.translate(_STRAIGHT))
    return "\n".join(_lines(movetext.without_comments(text)))


def _lines(text: str) -> Iterator[str]:
    moves_before = ""  # The last line of the game under way.
    has_tags = False
    for line in text.split("\n"):
        line = line.strip().lstrip("\ufeff")
        if line.startswith("["):
            yield line
            has_tags, moves_before = line.endswith("]"), line.rpartition("]")[2]
        elif not _has_moves(line):
            yield ""
        else:
            may_start = moves_before in ("", "1.") or bool(_RESULT.search(moves_before))
            before, *games = _split(line, may_start, moves_before.endswith("("))
            if has_tags and games and not before:
                before = games.pop(0)
            yield " ".join([before, *(f'[{UNTAGGED} ""] {game}' for game in games)]).strip()
            moves_before, has_tags = line, has_tags and line == "1."


def _has_moves(line: str) -> bool:
    """A line is a title or a remark if most of its words are not moves."""
    if first := _MOVE_ONE.search(line):
        line = line[first.start() :]
    found = movetext.words(line.partition(";")[0])
    moves = sum(bool(_LIKE_A_MOVE.fullmatch(word)) for word in found)
    return bool(line) and (2 * moves >= len(found) or "{" in line or "}" in line)


def _split(line: str, may_start: bool, in_variation: bool) -> list[str]:
    """What goes on with the game under way, and then each game that starts on this line."""
    line = line.partition(";")[0]
    starts = [m.start() for m in _MOVE_ONE.finditer(line) if not m[1] and not in_variation]
    if starts:
        parts = [line[a:b] for a, b in zip([0, *starts], [*starts, None], strict=True)]
        return [parts[0] * _has_moves(parts[0].strip()), *parts[1:]]
    if not re.search(r"(?<!\S)\d+\.", line):
        found = movetext.words(line)
        plies = min(2, len(found)) if may_start else _TELLING_PLIES
        if 0 < plies <= len(movetext.played(found[: 2 * plies]).moves):
            return ["", f"1. {line}"]
    return [line]
