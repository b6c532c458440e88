"""What a club's sheet of members says about who has left, and who is only a guest."""

import re
from collections.abc import Iterator

from arpad.formats import header_words, marks
from arpad.formats.sheets import Sheet
from arpad.model.values import is_blank

_GONE = r"left|former|past|ex|gone|resigned|lapsed|deceased"
_GUEST = r"guests?|visitors?"
HEADING = re.compile(
    rf"(?i)(?:(?:{_GONE}|current|junior|adult)[ -])?members:?|(?:guests|visitors|juniors|adults):?"
)
"""Of a part of the sheet, on a row of its own."""

_STATUS_LABELS = "status", "membership", "memberstatus", "membershipstatus"
_LEFT_LABELS = "left", "dateleft", "lefton", "leftclub"


def statuses(sheet: Sheet) -> Iterator[str]:
    """For each row, "member", "guest" or "gone": by its own cells, or the heading above it."""
    labels = [
        "" if at in sheet.layout.given else header_words.plain(label)
        for at, label in enumerate(sheet.header.cells)
    ]
    status = next((at for at, label in enumerate(labels) if label in _STATUS_LABELS), None)
    left = next((at for at, label in enumerate(labels) if label in _LEFT_LABELS), None)
    heading = ""
    for row in sheet.rows:
        if HEADING.fullmatch(first := next(filter(None, row.cells), "")):
            heading = first
        has_left = not is_blank(row.cell(left)) and marks.ANSWERS.get(row.cell(left).lower(), True)
        said = row.cell(status) or heading
        if has_left or re.match(rf"(?i)(?:{_GONE})\b", said):
            yield "gone"
        else:
            yield "guest" if re.match(rf"(?i)(?:{_GUEST})\b", said) else "member"
