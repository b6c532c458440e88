"""PGN's tags, cut out of the bytes by a compiled loop and written as tab-separated lines."""

from collections.abc import Sequence
from functools import reduce
from itertools import count
from typing import Any, NamedTuple, cast

import numpy as np
from numba import carray, njit, types
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from arpad.compiled import Function, compiled

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.int64]

ENDINGS = ("", "1-0", "0-1", "1/2-1/2", "1/2-0", "0-1/2", "0-0", "*", "other")
_NEWLINE, _TAB, _SPACE, _QUOTE, _BACKSLASH, _OPEN, _CLOSE, _ZERO = b'\n\t "\\[]0'
_OPEN_COMMENT, _CLOSE_COMMENT, _SEMICOLON = b"{};"
_OPEN_VARIATION, _CLOSE_VARIATION = b"()"
_NO_TAG = _NOT_CLOSED = -1
FIGURES = "ending_code", "line", "broken", "play", "tags", "opening"
"""What is found of each game beside its tags. The last three are its `_hashes`."""
SITE, EVENT, RESULT = range(3)
"""The places of these tags among those that are wanted."""
_LICHESS = np.frombuffer(b"https://lichess.org/", np.uint8)
_LICHESS_ID, _LICHESS_MOVES = 8, 8
"""The length of a game's id, and how many moves are hashed in a game that has one."""


class Tags(NamedTuple):
    """The tags that are wanted. Each gets a column when it is first met, so most never do."""

    codes: Numbers
    slots: Numbers
    """For a code modulo their number, the tag that it may be."""
    columns: Numbers
    """Each tag's column, or -1. The last item counts the columns."""

    @classmethod
    def of(cls, names: Sequence[str]) -> "Tags":
        codes = np.array([reduce(_coded, name.encode(), 0) for name in names])
        size = next(n for n in count(len(codes)) if len(set(codes % n)) == len(codes))
        slots = np.zeros(size, np.int64)
        slots[codes % size] = range(len(codes))
        return cls(codes, slots, np.array([*[-1] * len(codes), 0]))


# The C library's search reads 16 or more bytes at a step, and most of a file is moves.
_memchr = types.ExternalFunction("memchr", types.intp(types.intp, types.intc, types.intp))


def _step(function: Function) -> Function:
    """A part of `scan`. LLVM inlines it, which makes the scan a sixth faster than calls do."""
    return cast(Function, njit(forceinline=True, error_model="numpy")(function))


@register_jitable  # type: ignore[untyped-decorator]
def _coded(code: int, byte: int) -> int:
    """One more letter of a tag's name, whose code is the same in any case."""
    return (code * 131 + (byte | 32)) & 0xFFFFFFFFFFFF


@intrinsic  # type: ignore[untyped-decorator]
def _pointer(_: object, array: Any) -> Any:
    """An array's items without Numba's reference counts, and so only for indices from 0 up."""

    def lower(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return types.CPointer(array.dtype)(array), lower


@_step
def _find(data: Bytes, byte: int, at: int, end: int) -> int:
    start = types.intp(carray(data, 1).ctypes.data)
    found = _memchr(start + at, byte, max(0, end - at))  # C would take a negative length for vast.
    return int(found - start) if found else end


@_step
def _after_blanks(data: Bytes, at: int, end: int) -> int:
    """Byte order marks count as blanks, since files are joined with them."""
    while at < end and (data[at] <= _SPACE or data[at] in (0xEF, 0xBB, 0xBF)):
        at += 1
    return at


@_step
def _tag(data: Bytes, at: int, end: int, unquoted: bool) -> tuple[int, int, int, int]:
    """The tag at a bracket: its name's code, its value's bounds, and where the line goes on.

    A value that is `_NOT_CLOSED` takes the rest of the line.
    """
    first = at = _after_blanks(data, at + 1, end)
    code = 0
    while at < end and data[at] >= _ZERO and data[at] != _CLOSE:
        code, at = _coded(code, data[at]), at + 1
    quote = _after_blanks(data, at, end)
    if at == first:
        return 0, 0, 0, _NO_TAG
    if quote < end and data[quote] != _QUOTE:
        bracket = _find(data, _CLOSE, quote, end)
        if not (unquoted and at < quote and bracket < _find(data, _QUOTE, quote, end)):
            return 0, 0, 0, _NO_TAG
        return code, quote, bracket, _after_blanks(data, bracket + 1, end)
    close = _find(data, _QUOTE, quote + 1, end)
    while close < end:
        bracket = _after_blanks(data, close + 1, end)
        if bracket < end and data[bracket] == _CLOSE:
            return code, quote + 1, close, _after_blanks(data, bracket + 1, end)
        close = _find(data, _QUOTE, bracket, end)
    return code, min(quote + 1, end), _NOT_CLOSED, end


@_step
def _ending(data: Bytes, at: int, end: int) -> int:
    """The place in `ENDINGS` of the result that a line of moves ends with."""
    if data[end - 1] == ord("}"):  # A remark may follow the result.
        opening = end - 1
        while opening > at and data[opening] != ord("{"):
            opening -= 1
        end = max(at + 1, _trimmed(data, at, opening))
    last, third = data[end - 1], data[end - 3] if end - at > 2 else 0
    if last == ord("*"):
        return 7
    if third and data[end - 2] == ord("-") and (end - at == 3 or data[end - 4] != ord("-")):
        if last == ord("0") and ord("0") <= third <= ord("2"):
            return (6, 1, 4)[third - _ZERO]
        return 2 if (third, last) == (ord("0"), ord("1")) else 8
    if (third, last) == (ord("1"), ord("2")) and data[end - 2] == ord("/"):
        return 5 if end - at > 4 and (data[end - 5], data[end - 4]) == (_ZERO, ord("-")) else 3
    return 0


@_step
def _next_game(data: Bytes, at: int, end: int) -> int:
    """Where a tag follows moves on one line, as when files are joined; else the line's end."""
    if _find(data, _QUOTE, at, end) < end:
        for bracket in range(at + 1, end):
            is_tag = data[bracket] == _OPEN and _tag(data, bracket, end, False)[2] > 0
            if is_tag and (
                data[end - 1] == _CLOSE or _ending(data, at, _trimmed(data, at, bracket))
            ):
                return bracket
    return end


@_step
def _trimmed(data: Bytes, at: int, end: int) -> int:
    while end > at and data[end - 1] <= _SPACE:
        end -= 1
    return end


@_step
def _left_open(data: Bytes, at: int, end: int, in_comment: bool) -> bool:
    """Whether these moves end inside a comment."""
    while at < end:
        if in_comment:
            at = _find(data, _CLOSE_COMMENT, at, end)
            in_comment = at == end
        elif data[at] == _SEMICOLON:
            at = _find(data, _NEWLINE, at, end)
        else:
            in_comment = data[at] == _OPEN_COMMENT
        at += 1
    return in_comment


@_step
def _added(code: int, byte: int) -> int:
    return (code * 1_000_003 + byte) & 0x1FFFFFFFFFFFFFFF


@_step
def _play(data: Bytes, at: int, end: int, most: int) -> int:
    """A hash of the first moves of `traces.main_line`. It is 0 unless both sides have moved."""
    code, moves, depth, in_move = 1, 0, 0, False
    while at < end:
        byte = data[at]
        # Moves end too irregularly for a processor to foresee, so they are found without a branch.
        is_letter = (byte | 32 >= ord("a")) & (byte | 32 <= ord("z"))
        of_word = is_letter | (in_move & (byte >= _ZERO) & (byte <= _ZERO + 9))
        counts = of_word & (depth == 0)
        code = _added(code, byte) if counts else code
        moves, in_move = moves + (counts > in_move), counts
        if (moves >= most) > of_word:
            break
        if byte == _OPEN_COMMENT:
            at = _find(data, _CLOSE_COMMENT, at, end)
        elif byte == _SEMICOLON:
            at = _find(data, _NEWLINE, at, end)
        elif _OPEN_VARIATION <= byte <= _CLOSE_VARIATION:
            depth = depth + 1 if byte == _OPEN_VARIATION else max(0, depth - 1)
        at += 1
    return code if moves > 1 else 0


@_step
def _hashes(
    data: Bytes, site: Numbers, game: int, moves: int, end: int, opening: int
) -> tuple[int, int, int]:
    """Of a game's moves, of all its tags, and of its first `opening` moves.

    A game's address on Lichess says nearly all, and most of the bytes of an archive are moves.
    """
    if moves < 0:
        return 0, 0, 0
    start = _play(data, moves, end, opening)
    on_lichess = site[1] - site[0] == len(_LICHESS) + _LICHESS_ID
    for n in range(len(_LICHESS) if on_lichess else 0):
        on_lichess &= data[site[0] + n] == _LICHESS[n]
    if on_lichess:
        return _play(data, moves, end, _LICHESS_MOVES), 0, start
    tags = 0
    for at in range(game, moves):
        tags = _added(tags, data[at]) if data[at] > _SPACE else tags
    return _play(data, moves, end, end), tags, start


@_step
def _write_tags(data: Bytes, spans: Numbers, out: Bytes, size: int) -> int:
    """The line starts with a cell of its own, since a reader may pass over an empty line."""
    out[size] = _ZERO
    size += 1
    for field in range(len(spans)):
        out[size] = _TAB
        size += 1
        at, end = spans[field, 0], spans[field, 1]
        while at < end and data[at] <= _SPACE:
            at += 1
        while at < end and data[end - 1] <= _SPACE:
            end -= 1
        at += end - at == 1 and data[at] == ord("?")
        while at < end:
            if data[at] == _BACKSLASH and at + 1 < end and data[at + 1] in (_QUOTE, _BACKSLASH):
                at += 1
            out[size] = max(data[at], _SPACE)
            at, size = at + 1, size + 1
    out[size] = _NEWLINE
    return size + 1


@compiled
def scan(  # noqa: C901
    text: Bytes, tags: Tags, opening: int, line: int, last: bool, room: Bytes, figures: Numbers
) -> tuple[int, int, int, int]:
    """Write a line of tags and a row of `FIGURES` for each whole game, while there is room.

    It parts games as `formats.pgn.games_in` does, and one is broken if a wanted tag is malformed.
    Returns the bytes and the games written, and the offset and line at which to go on.
    """
    codes, slots, columns = tags
    data, out = _pointer(text), _pointer(room)
    spare = len(room) - len(codes) - 2  # A line has a tab for each tag, and two more bytes.
    # The last row stays empty, for a tag that has no column yet.
    spans = np.zeros((len(codes) + 1, 2), np.int64)
    size = games = at = ending = checked = broken = 0
    game, game_line, moves, in_comment, after_blank = -1, line, -1, False, False
    while at < len(text):
        line_end = _find(data, _NEWLINE, at, len(text))
        if line_end == len(text) and not last:
            break
        at = _after_blanks(data, at, line_end)
        end = _trimmed(data, at, line_end)
        is_blank = at == end
        while at < end:
            code, first, stop, after = 0, 0, 0, _NO_TAG
            if data[at] == _OPEN:
                code, first, stop, after = _tag(data, at, end, moves < 0 or ending > 0)
            # Comments are followed only when that matters, since most of a file is moves.
            starts_a_game = code == codes[EVENT] or code == codes[RESULT] or after_blank
            if after != _NO_TAG and moves >= 0 and not starts_a_game:
                in_comment, checked = _left_open(data, max(moves, checked), at, in_comment), at
                after = _NO_TAG if in_comment else after
            tag = slots[code % len(slots)]
            is_known = codes[tag] == code
            unquoted = stop > 0 and data[first - 1] != _QUOTE
            if after == end and moves >= 0 and not is_known and unquoted:
                pass  # Words in brackets between two games.
            elif after == _NO_TAG:
                after = _next_game(data, at, end)
                if data[at] not in (ord("%"), _SEMICOLON, ord("`")):
                    moves = at if moves < 0 else moves
                    ending = _ending(data, at, _trimmed(data, at, after))
            else:
                column = -1
                if is_known:
                    if columns[tag] < 0:
                        columns[tag], columns[-1] = columns[-1], columns[-1] + 1
                    column = columns[tag]
                if game < 0 or moves >= 0 or (column >= 0 and spans[column, 1]):
                    if game >= 0:
                        if games == len(figures) or size + at - game > spare:
                            return size, games, game, game_line
                        hashes = _hashes(data, spans[columns[SITE]], game, moves, at, opening)
                        figures[games] = (ending, game_line, broken) + hashes  # noqa: RUF005
                        size, games = _write_tags(data, spans[: columns[-1]], out, size), games + 1
                    spans[: columns[-1]] = 0
                    game, game_line, moves, ending, in_comment, broken = at, line, -1, 0, False, 0
                if stop == _NOT_CLOSED:  # It may have swallowed other tags.
                    broken |= is_known or _find(data, _OPEN, first, end) < end
                elif column >= 0:
                    spans[column, 0], spans[column, 1] = first, stop
            at, after_blank = after, False
        at, line, after_blank = line_end + 1, line + 1, is_blank
    if game < 0:
        return size, games, min(at, len(text)), line
    if last and games < len(figures) and size + len(text) - game <= spare:
        hashes = _hashes(data, spans[columns[SITE]], game, moves, len(text), opening)
        figures[games] = (ending, game_line, broken) + hashes  # noqa: RUF005
        return _write_tags(data, spans[: columns[-1]], out, size), games + 1, len(text), line
    return size, games, game, game_line
