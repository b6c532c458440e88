"""Each side's whole name: from two columns, from an id, or from a cell like `Mia Novak (1712)`."""

import re
from collections.abc import Iterator

from arpad.formats import fields
from arpad.formats.column_map import BRACKETS
from arpad.formats.columns import Layout
from arpad.formats.game_header import SIDES
from arpad.formats.player_table import whole_name
from arpad.formats.tidying.cells import Cells
from arpad.identity.names import is_account
from arpad.model import values
from arpad.model.messages import Setting, assumption, warning
from arpad.model.values import quote

_PARTS = "name", "surname", "given"
_BRACKETED = re.compile(r"(?i)(.{1,200}?) ?[(\[]([1-9][0-9]{2,3}|unr\.?|unrated|ungraded|ug)[)\]]")


class Names:
    """Rewrites one table's names. Its first rows decide what the brackets hold."""

    def __init__(self, layout: Layout) -> None:
        has_ratings = all(f"{side}_rating" in layout.fields for side in SIDES)
        self._brackets = layout.mapping.answer(BRACKETS) or ("name" if has_ratings else "")

    def complete(self, cells: Cells) -> Iterator[str]:
        """It yields the notes."""
        for side in SIDES:
            _join_parts(cells, side)
        if not self._brackets:
            yield from self._judge_brackets(cells)
        for side in SIDES if self._brackets == "rating" else ():
            pairs = list(map(name_and_rating, cells[f"{side}_name"]))
            stated = zip(cells[f"{side}_rating"], pairs, strict=True)
            cells[f"{side}_rating"] = [rating or pair[1] for rating, pair in stated]
            cells[f"{side}_name"] = [name for name, _ in pairs]

    def _judge_brackets(self, cells: Cells) -> Iterator[str]:
        """A few may be years of birth that tell namesakes apart, or the versions of engines."""
        columns = [list(filter(None, cells.sample(f"{side}_name"))) for side in SIDES]
        found = [list(filter(_may_have_a_rating, names)) for names in columns]
        self._brackets, rated = "name", [*found[0], *found[1]]
        if any(2 * len(some) > len(names) for some, names in zip(found, columns, strict=True)):
            self._brackets = "rating"
            note = (
                "The number in a name such as {} is assumed to be a rating. If it is not, give {}"
            )
            yield assumption(note, quote(rated[0]), Setting("columns", f"{BRACKETS}=name"))
        elif rated:
            note = "The number in {} is taken to be part of the name. If it is a rating, give {}"
            yield warning(note, quote(rated[0]), Setting("columns", f"{BRACKETS}=rating"))


def _may_have_a_rating(text: str) -> bool:
    name, rating = name_and_rating(text)
    return bool(rating) and not is_account(name)


def name_and_rating(text: str) -> tuple[str, str]:
    match = text.endswith((")", "]")) and _BRACKETED.fullmatch(text)
    if not match or (values.whole_number(match[2]) or 0) > values.MAX_RATING:
        return text, ""
    return match[1], match[2]


def _join_parts(cells: Cells, side: str) -> None:
    name = f"{side}_name"
    parts = [part for part in _PARTS if f"{side}_{part}" in cells]
    columns = [f"{side}_{part}" for part in parts]
    if set(parts) - {"name"}:
        whole = {
            row: whole_name(dict(zip(parts, row, strict=True))) for row in cells.distinct(columns)
        }
        cells.translate(columns, name, whole)
        cells.drop(f"{side}_surname", f"{side}_given")
    elif not parts:
        id = f"{side}_fide_id" if f"{side}_fide_id" in cells else f"{side}_id"
        if id in cells:
            cells.translate([id], name, {row: _as_a_name(*row) for row in cells.distinct([id])})


def _as_a_name(id: str) -> str:
    return str(fields.player_id(id) or "")
