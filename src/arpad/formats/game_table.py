"""Tables with one game in each row."""

from collections.abc import Sequence

from arpad import values
from arpad.formats import dates, fields, time_control
from arpad.formats.files import ReadOptions
from arpad.formats.records import GameRecord, Pace, gather
from arpad.formats.results import parse_result, qualified
from arpad.formats.sheets import Line, Sheet
from arpad.formats.sites import site_named
from arpad.model import InputError, Place, Player, Tournament
from arpad.values import count, quote, some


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

    spelled = _first_places(rows, columns.get("date"), columns.get("event_date"))
    days = {} if options.date else dates.settle(spelled, options.date_order)
    _require_known_types(_first_places(rows, columns.get("type")))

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
        control = time_control.read(
            cell(row, "time_control"), doubts, "server" if site else "prose"
        )
        status, score = parse_result(cell(row, "result"), row.place)
        forfeit = cell(row, "forfeit").lower() not in ("", "no", "n", "false", "0", "-")
        how = "forfeit" if forfeit else cell(row, "termination")
        records.append(
            GameRecord(
                white,
                black,
                qualified(status, cell(row, "variant"), how),
                score,
                row.place,
                event=cell(row, "event"),
                event_date=days.get(cell(row, "event_date")),
                date=options.date or days.get(cell(row, "date")),
                rough_date=dates.earliest(cell(row, "date")),
                round=fields.round_number(cell(row, "round")),
                pace=Pace.of(control, cell(row, "time_control"), cell(row, "type")),
                site=site,
                notes=tuple(doubts),
            )
        )
    return gather(records)


def _first_places(rows: Sequence[Line], *columns: int | None) -> dict[str, Place]:
    """Each distinct value in these columns, and where it first stands."""
    places: dict[str, Place] = {}
    for row in rows:
        for column in columns:
            places.setdefault(row.cell(column), row.place)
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
