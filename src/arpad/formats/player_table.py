"""Tables with one player in each row: start lists, members' lists and cross-tables."""

from collections.abc import Iterator

from arpad.formats import fields
from arpad.formats.sheets import Sheet, SheetRow
from arpad.model import Player


def cells_in(sheet: Sheet, row: SheetRow) -> dict[str, str]:
    cells = {field: row.cell(column) for field, column in sheet.layout.fields.items()}
    # Beside a column of first names, "name" is the surname.
    surname = cells.get("surname") or cells.get("name", "")
    if cells.get("given", "") not in cells.get("name", "") or not cells.get("name"):
        cells["name"] = ", ".join(filter(None, (surname, cells.get("given"))))
    return cells


def players_in(sheet: Sheet) -> Iterator[tuple[Player, SheetRow]]:
    """The rows that name a player. Footers and totals do not."""
    for row in sheet.rows:
        cells = cells_in(sheet, row)
        if cells["name"].lower() not in ("", "total", "average"):
            yield fields.player(cells, row.place), row
