"""An event's numbered table of players, given beside the file with its games."""

from dataclasses import replace
from typing import NamedTuple

from arpad.formats import columns, title_rows
from arpad.formats.pairings import require_distinct_ids
from arpad.formats.player_table import players_in
from arpad.formats.sheets import Sheet
from arpad.model import InputError, Month, Tournament, values
from arpad.model.errors import Faults


class StartList(NamedTuple):
    event: Tournament
    """With its players, and no games."""
    fide_ratings: bool
    """The list says that its ratings are FIDE's."""
    unwanted: InputError
    """The error to raise if no file has this event's games."""


def read_start_list(sheet: Sheet, unwanted: InputError, faults: Faults) -> StartList:
    event, labels = title_rows.event_above(sheet), columns.labels_of(sheet.header.cells)
    notes = title_rows.national_ratings(sheet)
    rows = list(players_in(sheet, notes, faults, Month.of(event.start) if event.start else None))
    with faults.caught():
        require_distinct_ids((player, row.place) for player, row in rows)
    # The standings have the rank first, and the start number beside it.
    column = labels.index("sno") if "sno" in labels else sheet.layout.fields["rank"]
    players = (replace(p, number=values.whole_number(row.cell(column))) for p, row in rows)
    event = replace(event, players=tuple(players), notes=tuple(notes))
    return StartList(event, sheet.layout.fide_ratings, unwanted)
