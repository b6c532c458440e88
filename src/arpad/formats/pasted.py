"""Text copied from a page of chess-results.com, whose cells a browser parts with tabs.

The browser also ends a line at every flag and at every square that shows a colour, so one row may
come as several lines. Chrome leaves out the empty cells with which a line would begin.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from arpad.formats import columns
from arpad.formats.columns import Layout, TableKind

Line = tuple[int, list[str]]

_TOP_OF_THE_PAGE = re.compile(r"(?m)^Servertime [0-9]")
_UNDER_THE_NAME = ("Organizer(s)", "Federation", "Last update")
_FOOT = "Chess-Tournament-Results-Server"
_TITLE = re.compile(r"[A-Z]{1,4}|\w")
_LONGEST_RESULT = len("w 1K")


def is_whole_page(content: str) -> bool:
    return _TOP_OF_THE_PAGE.search(content[:500]) is not None


def without_menus(page: Iterable[Line]) -> list[Line]:
    """Of a whole page: the event's name, its details, the round's heading and the table."""
    lines = [line for line in page if line[1]]
    name = next((n for n, (_, c) in enumerate(lines[1:]) if c[0].startswith(_UNDER_THE_NAME)), 0)
    table = next((n for n, (_, cells) in enumerate(lines) if len(cells) > 2), len(lines))
    foot = next((n for n, (_, cells) in enumerate(lines) if cells[0].startswith(_FOOT)), None)
    details = [line for line in lines[name + 1 : table - 1] if len(line[1]) == 2]
    return [*lines[name : name + 1], *details, *lines[table - 1 : foot]]


def in_whole_rows(lines: Iterable[Line], reach: int) -> Iterator[Line]:
    """The lines, with each broken row in one piece. The header is among the first `reach`."""
    rest = iter(lines)
    for _, line in zip(range(reach), rest, strict=False):
        yield line
        if len(header := line[1]) > 2 and (layout := columns.layout_of(header)):
            rows = _from_blank_ranks(_past_flags(rest, header, layout), header, layout)
            yield from _past_squares(rows, layout, len(header))
            return
    yield from rest


def _past_flags(lines: Iterator[Line], header: Sequence[str], layout: Layout) -> Iterator[Line]:
    """A flag has an unlabelled column, and another for the title stands between it and the name."""
    names = [at for field, at in layout.fields.items() if field.endswith("name")]
    flags = {at - 2 for at in names if at >= 2 and not "".join(header[at - 2 : at]).strip()}
    for number, cells in lines:
        if len(flags) == 1 and len(cells) == 2 and cells[0].isdigit() and not cells[1]:
            cells = [""] * (min(flags) - 1) + cells  # The start number, after a shared rank.
        while len(cells) - 1 in flags and not cells[-1] and (after := next(lines, None)):
            # If the player has no title, that empty cell is lost.
            cells = cells + [""] * _is_name("".join(after[1][:1])) + after[1]
        yield number, cells


def _from_blank_ranks(
    lines: Iterator[Line], header: Sequence[str], layout: Layout
) -> Iterator[Line]:
    """A shared rank is left blank. Such a row is short, and has its name among the numbers."""
    name = layout.fields.get("name", 0)
    numbers = all(
        not label.strip() or columns.player_field(label) == "rank" for label in header[:name]
    )
    for number, cells in lines:
        lost = len(header) - len(cells)
        if numbers and cells[1:] and 0 < lost <= name and _is_name(cells[name - lost]):
            cells = [""] * lost + cells
        yield number, cells


def _is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _TITLE.fullmatch(cell)


def _past_squares(lines: Iterator[Line], layout: Layout, width: int) -> Iterator[Line]:
    """On a card, the result comes on a line of its own, and any further columns on the next."""
    if layout.kind is not TableKind.CARD:
        yield from lines
        return
    result = layout.fields["result"]
    rows: list[tuple[Line, list[list[str]]]] = []
    for line in lines:
        if rows and len(line[1]) <= result and rows[-1][0][1][result:] == [""]:
            rows[-1][1].extend(filter(any, [line[1]]))
        else:
            rows.append((line, []))
    further = width - result - 1
    for (number, cells), pieces in rows:
        pieces = [piece for piece in pieces if piece[1:] or len(piece[0]) <= _LONGEST_RESULT]
        tail = pieces.pop() if pieces and further and _filled(pieces[-1]) == further else []
        if pieces and _filled(pieces[0]) == 1:
            cells = [*cells[:-1], pieces[0][0]]
        yield number, cells + tail


def _filled(cells: Sequence[str]) -> int:
    """The number of cells, without the empty ones at the end."""
    return max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)
