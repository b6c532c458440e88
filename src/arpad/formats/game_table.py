"""Tables with one game in each row."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from operator import itemgetter
from typing import TypeVar

from arpad.events.gathering import GameRecord, Pace, gather
from arpad.formats import dates, fields, time_control
from arpad.formats.files import ReadOptions
from arpad.formats.results import how_it_ended, parse_result, qualified
from arpad.formats.servers import site_named
from arpad.formats.sheets import Sheet, SheetRow
from arpad.model import InputError, Place, Player, Tournament, values
from arpad.model.values import count, quote, some

Value = TypeVar("Value")


def read_games(sheet: Sheet, notes: Sequence[str], options: ReadOptions) -> list[Tournament]:
    columns = sheet.layout.fields
    sheet.layout.require_single(sheet.header.place)
    rows = _rows_with_games(sheet)
    if skipped := len(sheet.rows) - len(rows):
        kept = {row.place for row in rows}
        lines = some(row.place.line for row in sheet.rows if row.place not in kept)
        notes = [*notes, f"Passed over {count(skipped, 'row')} without a game (line {lines})"]

    spelled = _first_places(rows, columns.get("date"), columns.get("event_date"))
    days = {} if options.date else dates.settle(spelled, options.date_order)
    _require_known_types(_first_places(rows, columns.get("type")))

    # The cells of a player or of a sitting repeat from game to game, and are read once.
    white, black = _side(columns, "white"), _side(columns, "black")
    known: dict[object, Player | None] = {}
    white_of = _once(white, _player, known)
    black_of = _once(black, _player, known if list(white) == list(black) else {})
    own = {f: at for f, at in columns.items() if not f.startswith(("white", "black", "site"))}
    sitting_on = cache(lambda site: _once(own, partial(_sitting, site, days, notes, options), {}))
    records = []
    for row in rows:
        one, other = white_of(row), black_of(row)
        record = sitting_on(site_named(row.cell(columns.get("site")), one, other))(row)
        records.append(GameRecord(one, other, record.status, record.score, row.place, *record[5:]))
    return gather(records, options.by_month)


def _rows_with_games(sheet: Sheet) -> list[SheetRow]:
    columns, width = sheet.layout.fields, len(sheet.header.cells)
    for row in sheet.rows:
        row.cells.extend([""] * (width - len(row.cells)))
    essentials = itemgetter(columns["white_name"], columns["black_name"], columns["result"])
    rows = [row for row in sheet.rows if essentials(row.cells).count("") < 2]
    if not rows:
        raise InputError("the table has no games", "Add them below the header", sheet.header.place)
    return rows


def _side(columns: Mapping[str, int], side: str) -> dict[str, int]:
    return {
        f.removeprefix(f"{side}_"): at for f, at in sorted(columns.items()) if f.startswith(side)
    }


def _once(
    columns: Mapping[str, int],
    read: Callable[[dict[str, str], Place], Value],
    known: dict[object, Value],
) -> Callable[[SheetRow], Value]:
    """A reader of these columns of a row, which remembers what it has read."""
    key_of = itemgetter(*columns.values())

    def remembering(row: SheetRow) -> Value:
        if (key := key_of(row.cells)) not in known:
            known[key] = read({field: row.cells[at] for field, at in columns.items()}, row.place)
        return known[key]

    return remembering


def _player(cells: Mapping[str, str], place: Place) -> Player | None:
    return None if cells["name"] in ("", "?", "-") else fields.player(cells, place)


def _sitting(
    site: str | None,
    days: Mapping[str, dt.date],
    notes: Sequence[str],
    options: ReadOptions,
    cells: Mapping[str, str],
    place: Place,
) -> GameRecord:
    """A game's record, without its players."""

    def cell(field: str) -> str:
        return cells.get(field, "")

    doubts = list(notes)
    control = time_control.read(cell("time_control"), doubts, "server" if site else "prose")
    status, score = parse_result(cell("result"), place)
    return GameRecord(
        None,
        None,
        qualified(status, cell("variant"), how_it_ended(cell("forfeit"), cell("termination"))),
        score,
        place,
        event=cell("event"),
        event_date=days.get(cell("event_date")),
        date=options.date or days.get(cell("date")),
        rough_date=dates.earliest(cell("date")),
        round=fields.round_number(cell("round")),
        pace=Pace.of(control, cell("time_control"), cell("type")),
        site=site,
        notes=tuple(doubts),
    )


def _first_places(rows: Sequence[SheetRow], *columns: int | None) -> dict[str, Place]:
    """Each distinct value in these columns, and where it first stands."""
    places: dict[str, Place] = {}
    present = [column for column in columns if column is not None]
    for row in rows if present else ():
        for column in present:
            places.setdefault(row.cells[column], row.place)
    return places


def _require_known_types(labels: dict[str, Place]) -> None:
    """A column that names no rating type at all is about something else."""
    unknown = [label for label in labels if label and not values.types_named(label)]
    if unknown and any(map(values.types_named, labels)):
        raise InputError(
            f"{quote(unknown[0])} is not a rating type",
            "Write standard, rapid or blitz, or delete the game",
            labels[unknown[0]],
        )
