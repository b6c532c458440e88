"""Paragraphs and tables for 80 columns. They interpret no markup, so a name is only a name."""

import re
import textwrap
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from arpad.fide.exact import CONTEXT
from arpad.model.messages import sentence
from arpad.model.values import clean
from arpad.output.options import for_terminal

WIDTH = 80
_GAP = "  "
# A command to be copied, and an article, each stay on one line.
_UNBROKEN = re.compile(r"`[^`]{1,70}`|\(art\. ")


def figure(value: Decimal, places: int = 2, sign: bool = False) -> str:
    shown = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, CONTEXT)
    if not shown:
        return str(shown.copy_abs())
    return f"{shown:+}" if sign else str(shown)


def marked(value: object, assumed: bool) -> str:
    return f"{value}{'*' if assumed else ' '}"


def paragraph(text: str, first: str = "", rest: str = "") -> str:
    # Wide characters take two columns, so leave room for all that one line could hold.
    text = clean(for_terminal(text))
    width = max(WIDTH // 2, WIDTH - max(0, _width(text) - len(text)))
    text = _UNBROKEN.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)
    return textwrap.fill(
        text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    ).replace("\N{NO-BREAK SPACE}", " ")


def note(text: str) -> str:
    return paragraph(sentence(text), "Note: ", "      ")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, wcswidth(text))


def _clipped(text: str, width: int) -> str:
    if _width(text) <= width:
        return text
    text = text[: width - 3]
    while _width(text) > width - 3:
        text = text[:-1]
    return f"{text}..."


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    align: str,
    name: int = 0,
    most: int = WIDTH,
    width: int = WIDTH,
) -> str:
    """Columns aligned by `align`, one `<` or `>` each. Column `name` is cut to fit, or to `most`.

    A row with fewer cells ends in a remark, which runs across the remaining columns.
    """
    lines = [[for_terminal(cell) for cell in line] for line in (header, *rows)]
    for row in lines[1:]:
        row[name : name + 1] = map(clean, row[name : name + 1])
    columns = len(header)
    fixed = [line if len(line) == columns else line[:-1] for line in lines]
    widths = [max(_width(line[i]) for line in fixed if i < len(line)) for i in range(columns)]
    spare = width - sum(widths) - len(_GAP) * (columns - 1)
    widths[name] = max(8, min(most, widths[name] + min(0, spare)))

    def pad(cell: str, width: int, side: str) -> str:
        cell = _clipped(cell, width)
        space = " " * (width - _width(cell))
        return cell + space if side == "<" else space + cell

    out = []
    for line, cells in zip(lines, fixed, strict=True):
        text = _GAP.join(map(pad, cells, widths, align))
        if len(line) < columns:
            indent = " " * (_width(text) + len(_GAP))
            text += paragraph(line[-1], indent, indent)[_width(text) :]
        out.append(text.rstrip())
    out.insert(1, _GAP.join("-" * width for width in widths).rstrip())
    return "\n".join(out)
