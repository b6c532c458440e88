"""Tables with one player in each row: start lists, members' lists and cross-tables."""

import re
from collections.abc import Iterator, Mapping

from arpad.formats import fields
from arpad.formats.sheets import Sheet, SheetRow
from arpad.model import InputError, Player
from arpad.model.errors import Faults

_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")
"""What Arpad's own CSV puts before a text that a spreadsheet would run."""


def player_cells(row: Mapping[str, str]) -> dict[str, str] | None:
    """A row's cells with the whole name under `name`; None for a total or an empty row."""
    cells = {field: _FORMULA_GUARD.sub("", cell) for field, cell in row.items()}
    name, given = cells.get("name", ""), cells.get("given", "")
    # Beside a column of first names, "name" is the surname.
    if given not in name or not name:
        name = cells["name"] = ", ".join(filter(None, (cells.get("surname") or name, given)))
    has_id = fields.player_id(cells.get(fields.id_field(cells), "")) is not None
    # A row of an earlier replay is a player, even if their account is called Total.
    is_footer = name.lower() in ("total", "average") and not cells.get("resume")
    return cells if (name or has_id) and not is_footer else None


def rows_in(sheet: Sheet) -> Iterator[tuple[dict[str, str], SheetRow]]:
    """The rows that stand for a player."""
    for row in sheet.rows:
        if cells := player_cells({f: row.cell(at) for f, at in sheet.layout.fields.items()}):
            yield cells, row


def players_in(sheet: Sheet, faults: Faults) -> Iterator[tuple[Player, SheetRow]]:
    """A player whose details are at fault stays, so that the other rows keep their places."""
    for cells, row in rows_in(sheet):
        try:
            player = fields.player(cells, row.place)
        except InputError as error:
            faults.add(error)
            player = Player(cells["name"])
        yield player, row
