"""The first rows of uploaded tables, with a menu over each column to say what it holds.

A menu that is left alone sends nothing. One that is changed sends an entry for `columns`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from arpad.formats import dates
from arpad.formats.broadcast import Broadcast
from arpad.formats.column_map import IGNORE, ColumnMap, Entry, role_of
from arpad.formats.files import ReadOptions, Upload
from arpad.formats.preview import PreviewColumn, TablePreview, previews_of
from arpad.model import InputError
from arpad.web.forms import Fields

MAX_FILES, MAX_MENUS, MAX_COLUMNS = 6, 40, 24
"""Every menu is one of the form's fields, and those are limited."""

_CHANGED, _KEPT = "column", "kept_columns"
_UNUSED = "Not used"
_OF_GAMES = {
    "With colours": ("white", "black"),
    "Without colours": ("player1", "player2", "home", "away", "loser"),
    "One player’s log": ("player", "opponent", "colour"),
    "The outcome": ("result", "winner", "draw"),
    "The game": ("date", "event", "round", "time_control", "type", "notes"),
}
_OF_A_SIDE = "rating", "score", "given", "surname", "id", "fide_id"
_OF_PLAYERS = (
    *("name", "first_name", "surname", "rating", "standard", "rapid", "blitz", "k", "born"),
    *("id", "fide_id", "federation", "sex", "title", "games"),
)
_WORDS = {"player1": "player 1", "player2": "player 2", "fide": "FIDE", "k": "K"}


class Choice(NamedTuple):
    value: str
    """Empty for the one that holds now."""
    text: str


class Menu(NamedTuple):
    column: PreviewColumn
    groups: dict[str, list[Choice]]


class Table(NamedTuple):
    preview: TablePreview
    menus: list[Menu]
    alike: list[str]
    """The other sheets and files with this header, for which the menus hold too."""


class Preview(NamedTuple):
    tables: list[Table]
    columns: str
    """What the form's field of that name should hold."""
    kept: str
    """What was remembered. A menu's change must not lose the rest of it."""


def with_menus(form: Fields) -> Fields:
    """The form, with what the menus say written into its field `columns`."""
    changes, rest = list(filter(None, form.every(_CHANGED))), form.without(_CHANGED, _KEPT)
    if not changes:
        return rest
    mapping = ColumnMap(())
    try:
        for text in (form.get(_KEPT), form.get("columns"), *changes):
            mapping = mapping.plus(ColumnMap.parse(text or ""))
    except InputError:  # Reading the files will say what is wrong with the typed text.
        return rest
    return rest.without("columns").plus("columns", str(mapping))


def preview(
    files: Iterable[Upload], form: Fields, remembered: Sequence[ColumnMap] = ()
) -> Preview | None:
    """None if no file is a table. It never raises, since the page shows the files' refusal."""
    typed = ColumnMap(())
    with suppress(InputError):
        typed = ColumnMap.parse(form.get("columns") or "")
    order = form.get("date_order") if form.get("date_order") in dates.ORDERS else None
    options = ReadOptions(form.get("encoding"), order, None, typed, tuple(remembered))
    by_header: dict[tuple[str, ...], list[TablePreview]] = {}
    for file in [each for each in files if not isinstance(each, Broadcast)][:MAX_FILES]:
        with suppress(InputError):
            for table in previews_of(file, options):
                same = by_header.setdefault(tuple(column.label for column in table.columns), [])
                same += [table] * all(each.source != table.source for each in same)
    tables, room = [], MAX_MENUS
    for first, *others in sorted(by_header.values(), key=lambda same: same[0].holds is not None):
        if len(shown := first.columns[:MAX_COLUMNS]) <= room:
            room -= len(shown)
            menus = [Menu(column, _choices(first, column)) for column in shown]
            tables.append(Table(first, menus, [each.source for each in others]))
    given = (menu.column for table in tables for menu in table.menus if menu.column.given)
    entries = dict.fromkeys(Entry(column.role or IGNORE, column.label) for column in given)
    kept = ColumnMap(tuple(entries) if remembered else ())
    return Preview(tables, form.get("columns") or "", str(kept)) if tables else None


def _choices(table: TablePreview, column: PreviewColumn) -> dict[str, list[Choice]]:
    groups: dict[str, Sequence[str]] = {"": [IGNORE]}
    if table.holds != "players":
        groups |= _OF_GAMES
        groups["Each side"] = [role_of(f, side) for side in table.sides for f in _OF_A_SIDE]
    if table.holds != "games":
        groups["A list of players"] = _OF_PLAYERS
    now = column.role or IGNORE
    if not any(now in roles for roles in groups.values()):
        groups[""] = [IGNORE, now]
    return {
        group: [Choice("" if r == now else str(Entry(r, column.label)), _worded(r)) for r in roles]
        for group, roles in groups.items()
    }


def _worded(role: str) -> str:
    text = " ".join(_WORDS.get(word, word) for word in role.split("_"))
    return _UNUSED if role == IGNORE else text[0].upper() + text[1:]
