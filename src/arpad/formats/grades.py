"""A column called Grade, which may hold ratings, the ECF's old grades, or years at school."""

import re
from collections.abc import Callable, Iterable, Sequence

from arpad.formats.columns import Layout
from arpad.formats.header_words import plain
from arpad.model.messages import warning
from arpad.model.values import quote, whole_number

HIGHEST_OLD_GRADE = 300
_CATEGORY = re.compile(r"(?<=^[0-9]{4}) ?[A-Z*]$")


def grade_columns(layout: Layout, header: Sequence[str]) -> dict[str, int]:
    return {field: at for field, at in layout.fields.items() if "grad" in plain(header[at])}


def without_category(text: str) -> str:
    """The ECF prints a letter after a rating, as in 1850K."""
    return _CATEGORY.sub("", text)


def checked(layout: Layout, header: Sequence[str], cells: Callable[[int], Iterable[str]]) -> Layout:
    """The layout without the grades that cannot be ratings, unless the user has named them."""
    for field, at in grade_columns(layout, header).items():
        texts = list(filter(None, map(without_category, cells(at))))
        numbers = list(filter(None, map(whole_number, texts)))
        if at in layout.given or not texts or min(numbers, default=0) > HIGHEST_OLD_GRADE:
            continue
        note = warning(
            "The column {} is not used, because {} does not look like a rating. To make a rating "
            "of an old ECF grade, multiply it by 7.5 and add 700. To use the column as it is, "
            "name it in {columns}",
            quote(header[at]),
            quote(min(numbers, default=texts[0])),
        )
        fields = {each: column for each, column in layout.fields.items() if each != field}
        layout = layout._replace(fields=fields, assumed=(*layout.assumed, note))
    return layout
