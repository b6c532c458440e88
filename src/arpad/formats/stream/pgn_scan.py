"""PGN's tags, cut out of the bytes by a compiled loop and written as tab-separated lines."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numba import types
from numba.extending import register_jitable
from numpy.typing import NDArray

from arpad.compiled import compiled

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.int64]

ENDINGS = ("", "1-0", "0-1", "1/2-1/2", "*", "other")
_NEWLINE, _TAB, _SPACE, _QUOTE, _BACKSLASH, _OPEN, _CLOSE, _ZERO = b'\n\t "\\[]0'
_OPEN_COMMENT, _CLOSE_COMMENT, _SEMICOLON = b"{};"
_MALFORMED, _NO_TAG = -1, -2
_ROW_START = 40
"""The most bytes that a row has before its tags."""
ROUND, EVENT, RESULT = range(3)
"""The places of these tags among those that are wanted."""


class Tags(NamedTuple):
    """The tags that are wanted. Each gets a column when it is first met, so most never do."""

    codes: Numbers
    slots: Numbers
    """For a code modulo their number, the tag that it may be."""
    columns: Numbers
    """Each tag's column, or -1. The last item counts the columns."""

    @classmethod
    def of(cls, names: Sequence[str]) -> "Tags":
        codes = np.array([name_code(name.encode()) for name in names])
        size = next(n for n in count(len(codes)) if len(set(codes % n)) == len(codes))
        slots = np.zeros(size, np.int64)
        slots[codes % size] = range(len(codes))
        return cls(codes, slots, np.array([*[-1] * len(codes), 0]))


# The C library's search reads 16 or more bytes at a step, and most of a file is moves.
_memchr = types.ExternalFunction("memchr", types.intp(types.intp, types.intc, types.intp))


@register_jitable  # type: ignore[untyped-decorator]
def name_code(name: Bytes | bytes) -> int:
    """The same number for a tag's name in any case."""
    code = 0
    for byte in name:
        code = (code * 131 + (byte | 32)) & 0xFFFFFFFFFFFF
    return code


@compiled
def _find(data: Bytes, byte: int, at: int, end: int) -> int:
    start = types.intp(data.ctypes.data)
    found = _memchr(start + at, byte, end - at)
    return int(found - start) if found else end


@compiled
def _after_blanks(data: Bytes, at: int, end: int) -> int:
    """Byte order marks count as blanks, since files are joined with them."""
    while at < end and (data[at] <= _SPACE or data[at] in (0xEF, 0xBB, 0xBF)):
        at += 1
    return at


@compiled
def _tag(data: Bytes, at: int, end: int, unquoted: bool) -> tuple[int, int, int, int]:
    """The tag at a bracket: its name's code, its value's bounds, and where the line goes on."""
    first = at = _after_blanks(data, at + 1, end)
    while at < end and data[at] >= _ZERO and data[at] != _CLOSE:
        at += 1
    quote = _after_blanks(data, at, end)
    if at == first:
        return 0, 0, 0, _NO_TAG
    if quote < end and data[quote] != _QUOTE:
        bracket = _find(data, _CLOSE, quote, end)
        if not (unquoted and at < quote and bracket < _find(data, _QUOTE, quote, end)):
            return 0, 0, 0, _NO_TAG
        return name_code(data[first:at]), quote, bracket, _after_blanks(data, bracket + 1, end)
    for close in range(quote + 1, end):
        if data[close] == _QUOTE:
            bracket = _after_blanks(data, close + 1, end)
            if bracket < end and data[bracket] == _CLOSE:
                return (
                    name_code(data[first:at]),
                    quote + 1,
                    close,
                    _after_blanks(data, bracket + 1, end),
                )
    return 0, 0, 0, _MALFORMED


@compiled
def _ending(data: Bytes, at: int, end: int) -> int:
    """The place in `ENDINGS` of the result that a line of moves ends with."""
    if data[end - 1] == ord("}"):  # A remark may follow the result.
        opening = end - 1
        while opening > at and data[opening] != ord("{"):
            opening -= 1
        end = max(at + 1, _trimmed(data, at, opening))
    last, third = data[end - 1], data[end - 3] if end - at > 2 else 0
    if last == ord("*"):
        return 4
    if third and data[end - 2] == ord("-") and (end - at == 3 or data[end - 4] != ord("-")):
        if (third, last) == (ord("1"), ord("0")):
            return 1
        return 2 if (third, last) == (ord("0"), ord("1")) else 5
    return 3 if (third, last) == (ord("1"), ord("2")) and data[end - 2] == ord("/") else 0


@compiled
def _next_game(data: Bytes, at: int, end: int) -> int:
    """Where a tag follows moves on one line, as when files are joined; else the line's end."""
    if _find(data, _QUOTE, at, end) < end:
        for bracket in range(at + 1, end):
            is_tag = data[bracket] == _OPEN and _tag(data, bracket, end, False)[3] >= 0
            if is_tag and (
                data[end - 1] == _CLOSE or _ending(data, at, _trimmed(data, at, bracket))
            ):
                return bracket
    return end


@compiled
def _trimmed(data: Bytes, at: int, end: int) -> int:
    while end > at and data[end - 1] <= _SPACE:
        end -= 1
    return end


@compiled
def _moves(data: Bytes, at: int, end: int, in_comment: bool) -> tuple[int, int, bool]:
    """A hash of the moves without comments, their words, and whether a comment is left open."""
    code, words, in_word = 0, 0, False
    while at < end:
        if in_comment:
            at = _find(data, _CLOSE_COMMENT, at, end)
            in_comment = at == end
        elif data[at] == _OPEN_COMMENT:
            in_comment, in_word = True, False
        elif data[at] == _SEMICOLON:
            at, in_word = _find(data, _NEWLINE, at, end), False
        elif data[at] > _SPACE:
            code = (code * 1_000_003 + data[at]) & 0x1FFFFFFFFFFFFFFF
            words, in_word = words + (not in_word), True
        else:
            in_word = False
        at += 1
    return code, words, in_comment


@compiled
def _play(data: Bytes, spans: Numbers, round: int, moves: int, end: int) -> int:
    """The hash of a game's moves, if it has a round and moves; else 0. Only those can be copies."""
    if round >= 0 and moves >= 0:
        for byte in data[spans[round, 0] : spans[round, 1]]:
            if _ZERO <= byte <= _ZERO + 9:
                code, words, _ = _moves(data, moves, end, False)
                return code if words > 1 else 0
    return 0


@compiled
def _write_number(number: int, out: Bytes, size: int) -> int:
    digits, rest = 1, number // 10
    while rest:
        digits, rest = digits + 1, rest // 10
    for digit in range(digits):
        out[size + digits - 1 - digit] = _ZERO + number % 10
        number //= 10
    out[size + digits] = _TAB
    return size + digits + 1


@compiled
def _write_game(
    data: Bytes, spans: Numbers, ending: int, line: int, play: int, out: Bytes, size: int
) -> int:
    size = _write_number(play, out, _write_number(line, out, _write_number(ending, out, size)))
    for field in range(len(spans)):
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
        out[size] = _TAB
        size += 1
    out[size - 1] = _NEWLINE
    return size


@compiled
def scan(  # noqa: C901
    data: Bytes, tags: Tags, line: int, last: bool, out: Bytes
) -> tuple[int, int, int, bool]:
    """Write a row for each whole game: its ending, its line, the hash of its moves, and its tags.

    It parts games as `formats.pgn.games_in` does. Returns the bytes written, the offset and line at
    which to go on, and whether a malformed tag stands there.
    """
    codes, slots, columns = tags
    spans = np.zeros((len(codes), 2), np.int64)
    size = at = ending = checked = 0
    game, game_line, moves, in_comment, after_blank = -1, line, -1, False, False
    while at < len(data):
        line_end = _find(data, _NEWLINE, at, len(data))
        if line_end == len(data) and not last:
            break
        at = _after_blanks(data, at, line_end)
        end = _trimmed(data, at, line_end)
        is_blank = at == end
        while at < end:
            code, first, stop, after = 0, 0, 0, _NO_TAG
            if data[at] == _OPEN:
                code, first, stop, after = _tag(data, at, end, moves < 0 or ending > 0)
            if after == _MALFORMED:
                return size, at, line, True
            # Comments are followed only when that matters, since most of a file is moves.
            starts_a_game = code == codes[EVENT] or code == codes[RESULT] or after_blank
            if after != _NO_TAG and moves >= 0 and not starts_a_game:
                in_comment, checked = _moves(data, max(moves, checked), at, in_comment)[2], at
                after = _NO_TAG if in_comment else after
            is_known = codes[slots[code % len(slots)]] == code
            if after == end and moves >= 0 and not is_known and data[first - 1] != _QUOTE:
                pass  # Words in brackets between two games.
            elif after == _NO_TAG:
                after = _next_game(data, at, end)
                if data[at] not in (ord("%"), _SEMICOLON, ord("`")):
                    moves = at if moves < 0 else moves
                    ending = _ending(data, at, _trimmed(data, at, after))
            else:
                tag, column = slots[code % len(slots)], -1
                if is_known:
                    if columns[tag] < 0:
                        columns[tag], columns[-1] = columns[-1], columns[-1] + 1
                    column = columns[tag]
                if game < 0 or moves >= 0 or (column >= 0 and spans[column, 1]):
                    if game >= 0:
                        if size + (at - game) + len(codes) + _ROW_START > len(out):
                            return size, game, game_line, False
                        play = _play(data, spans, columns[ROUND], moves, at)
                        size = _write_game(
                            data, spans[: columns[-1]], ending, game_line, play, out, size
                        )
                    spans[: columns[-1]] = 0
                    game, game_line, moves, ending, in_comment = at, line, -1, 0, False
                if column >= 0:
                    spans[column, 0], spans[column, 1] = first, stop
            at, after_blank = after, False
        at, line, after_blank = line_end + 1, line + 1, is_blank
    if game < 0:
        return size, min(at, len(data)), line, False
    if last and size + len(data) - game + len(codes) + _ROW_START <= len(out):
        play = _play(data, spans, columns[ROUND], moves, len(data))
        size = _write_game(data, spans[: columns[-1]], ending, game_line, play, out, size)
        return size, len(data), line, False
    return size, game, game_line, False
