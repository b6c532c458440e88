"""Tables with one player in each row: start lists, members' lists and cross-tables."""

from collections.abc import Iterable, Iterator, Mapping

from arpad.formats import fields
from arpad.formats.sheets import Sheet, SheetRow, unguarded
from arpad.model import InputError, Place, Player
from arpad.model.errors import Faults
from arpad.model.messages import warning
from arpad.model.values import some


def named_rows(
    rows: Iterable[tuple[Mapping[str, str], Place]], notes: list[str]
) -> Iterator[tuple[dict[str, str], Place]]:
    """The rows that stand for a player, with the whole name under `name`. Totals do not."""
    nameless = []
    for row, place in rows:
        cells = {field: unguarded(cell) for field, cell in row.items()}
        name, given = cells.get("name", ""), cells.get("given", "")
        # Beside a column of first names, "name" is the surname.
        if given not in name or not name:
            name = cells["name"] = ", ".join(filter(None, (cells.get("surname") or name, given)))
        # A row of an earlier replay is a player, even if their account is called Total.
        if name and (name.lower() not in ("total", "average") or cells.get("resume")):
            yield cells, place
        elif not name and cells.get("rating"):
            nameless.append(place.line)
    if nameless:
        note = "Rows with a rating but no name were passed over: line {}"
        notes.append(warning(note, some(nameless)))


def rows_in(sheet: Sheet, notes: list[str]) -> Iterator[tuple[dict[str, str], Place]]:
    columns = sheet.layout.fields.items()
    return named_rows(
        (({f: row.cell(at) for f, at in columns}, row.place) for row in sheet.rows), notes
    )


def players_in(sheet: Sheet, notes: list[str], faults: Faults) -> Iterator[tuple[Player, SheetRow]]:
    """A player whose details are at fault stays, so that the other rows keep their places."""
    rows = {row.place: row for row in sheet.rows}
    for cells, place in rows_in(sheet, notes):
        try:
            player = fields.player(cells, place)
        except InputError as error:
            faults.add(error)
            player = Player(cells["name"])
        yield player, rows[place]
