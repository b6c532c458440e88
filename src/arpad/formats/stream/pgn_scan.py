"""PGN's tags, cut out of the bytes by a compiled loop and written as tab-separated lines."""

import numpy as np
from numba import types
from numba.extending import register_jitable
from numpy.typing import NDArray

from arpad.compiled import compiled

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.int64]

ENDINGS = ("", "1-0", "0-1", "1/2-1/2", "*", "other")
_NEWLINE, _TAB, _SPACE, _QUOTE, _BACKSLASH, _OPEN, _CLOSE, _ZERO = b'\n\t "\\[]0'
_MALFORMED, _NO_TAG = -1, -2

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
def _tag(data: Bytes, at: int, end: int) -> tuple[int, int, int, int]:
    """The tag at a bracket: its name's code, its value's bounds, and where the line goes on."""
    first = at = _after_blanks(data, at + 1, end)
    while at < end and data[at] >= _ZERO and data[at] != _CLOSE:
        at += 1
    quote = _after_blanks(data, at, end)
    if at == first or (quote < end and data[quote] != _QUOTE):
        return 0, 0, 0, _NO_TAG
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
            is_tag = data[bracket] == _OPEN and _tag(data, bracket, end)[3] >= 0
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
def _write_game(data: Bytes, spans: Numbers, ending: int, line: int, out: Bytes, size: int) -> int:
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
    out[size], out[size + 1] = _ZERO + ending, _TAB
    for digit in range(12):
        out[size + 13 - digit] = _ZERO + line % 10
        line //= 10
    out[size + 14] = _NEWLINE
    return size + 15


@compiled
def scan(  # noqa: C901
    data: Bytes, codes: Numbers, line: int, last: bool, out: Bytes
) -> tuple[int, int, int, bool]:
    """Write a line for each whole game: the tags in `codes`, its ending and its line number.

    A game ends where a tag follows moves or repeats. Returns the bytes written, the offset and line
    at which to go on, and whether a malformed tag stands there.
    """
    spans = np.zeros((len(codes), 2), np.int64)
    size = at = ending = 0
    game, game_line, has_moves = -1, line, False
    while at < len(data):
        line_end = _find(data, _NEWLINE, at, len(data))
        if line_end == len(data) and not last:
            break
        at = _after_blanks(data, at, line_end)
        end = _trimmed(data, at, line_end)
        while at < end:
            code, first, stop, after = (
                _tag(data, at, end) if data[at] == _OPEN else (0, 0, 0, _NO_TAG)
            )
            if after == _MALFORMED:
                return size, at, line, True
            if after == _NO_TAG:
                after = _next_game(data, at, end)
                if data[at] not in (ord("%"), ord(";"), ord("`")):
                    has_moves, ending = True, _ending(data, at, _trimmed(data, at, after))
            else:
                field = 0
                while field < len(codes) and codes[field] != code:
                    field += 1
                if game < 0 or has_moves or (field < len(codes) and spans[field, 1]):
                    if game >= 0:
                        if size + (at - game) + len(codes) + 16 > len(out):
                            return size, game, game_line, False
                        size = _write_game(data, spans, ending, game_line, out, size)
                    spans[:] = 0
                    game, game_line, has_moves, ending = at, line, False, 0
                if field < len(codes):
                    spans[field, 0], spans[field, 1] = first, stop
            at = after
        at, line = line_end + 1, line + 1
    if game < 0:
        return size, min(at, len(data)), line, False
    if last and size + len(data) - game + len(codes) + 16 <= len(out):
        return _write_game(data, spans, ending, game_line, out, size), len(data), line, False
    return size, game, game_line, False
