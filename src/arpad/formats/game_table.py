"""Tables with one game in each row."""

from collections.abc import Sequence

from arpad import values
from arpad.formats import dates, fields, time_control
from arpad.formats.files import ReadOptions
from arpad.formats.records import GameRecord, gather
from arpad.formats.results import parse_result
from arpad.formats.sheets import Line, Sheet
from arpad.formats.sites import site_named
from arpad.model import InputError, Player, Tournament
from arpad.values import count, some


def read_games(sheet: Sheet, notes: Sequence[str], options: ReadOptions) -> list[Tournament]:
    columns = sheet.layout.fields
    if sheet.layout.repeated:
        raise InputError(
            f"two columns hold the {sheet.layout.repeated[0].replace('_', ' ')}",
            "Rename or delete one",
            sheet.header.place,
        )

    def cell(row: Line, field: str) -> str:
        return row.cell(columns.get(field))

    rows: list[Line] = []
    skipped: list[Line] = []
    for row in sheet.rows:
        is_game = sum(bool(cell(row, f)) for f in ("white_name", "black_name", "result")) > 1
        (rows if is_game else skipped).append(row)
    if not rows:
        raise InputError("the table has no games", "Add them below the header", sheet.header.place)
    if skipped:
        lines = some(row.place.line for row in skipped)
        notes = [*notes, f"Passed over {count(len(skipped), 'row')} without a game (line {lines})"]

    days = {}
    if options.date is None:
        spelled = {
            cell(row, f): row.place for row in reversed(rows) for f in ("date", "event_date")
        }
        full = {day: at for day, at in reversed(spelled.items()) if day.strip("?.-/ ")}
        days = dates.settle(full, options.date_order)

    sides = {
        side: {f.removeprefix(f"{side}_"): at for f, at in columns.items() if f.startswith(side)}
        for side in ("white", "black")
    }
    known: dict[tuple[object, ...], Player] = {}

    def player(row: Line, side: str) -> Player | None:
        cells = {field: row.cell(column) for field, column in sides[side].items()}
        if cells["name"] in ("", "?", "-"):
            return None
        # A player's cells repeat in each of their games, and are read once.
        key = tuple(cells.items())
        if key not in known:
            known[key] = fields.player(cells, row.place)
        return known[key]

    records = []
    for row in rows:
        white, black = player(row, "white"), player(row, "black")
        site = site_named(cell(row, "site"), white, black)
        doubts = list(notes)
        control = time_control.read(cell(row, "time_control"), doubts, coded=site is not None)
        kinds = values.types_named(kind) if (kind := cell(row, "type")) else []
        records.append(
            GameRecord(
                white,
                black,
                *parse_result(cell(row, "result"), row.place),
                row.place,
                event=cell(row, "event"),
                event_date=days.get(cell(row, "event_date")),
                date=options.date or days.get(cell(row, "date")),
                round=fields.round_number(cell(row, "round")),
                time_control=control,
                stated_type=kinds[0] if kinds else None,
                site=site,
                notes=tuple(doubts),
            )
        )
    return gather(records)
