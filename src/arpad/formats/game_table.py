"""Tables with one game in each row, once `tidying` has made them plain."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import TypeVar

from arpad.formats import dates, game_columns, game_records, marks, servers, time_control, traces
from arpad.formats.columns import Layout
from arpad.formats.files import ReadOptions
from arpad.formats.game_records import GameRecord
from arpad.formats.sheets import Sheet, SheetRow
from arpad.model import InputError, Place, Player, Trace
from arpad.model.errors import Faults
from arpad.model.messages import warning
from arpad.model.values import count, some

Value = TypeVar("Value")

_CIRCUMSTANCES = {
    *("result", "event", "event_date", "round", "variant", "fen", "uncoloured"),
    *(*game_records.DAY_FIELDS, *game_records.PACE_FIELDS, *marks.FIELDS),
}


def read_games(
    sheet: Sheet, notes: Sequence[str], options: ReadOptions, faults: Faults
) -> list[GameRecord]:
    """The sound games. What is wrong with the others goes to `faults`."""
    columns, notes = sheet.layout.fields, list(notes)
    rows = _rows_with_games(sheet)
    if skipped := len(sheet.rows) - len(rows):
        kept = set(map(id, rows))
        lines = some(row.place.line for row in sheet.rows if id(row) not in kept)
        notes.append(
            warning("Passed over {} without a game (line {})", count(skipped, "row"), lines)
        )

    spelled = _first_places(rows, *map(columns.get, game_records.date_fields(columns)))
    days = dates.of_file(spelled, options, faults)
    said = {field: _first_places(rows, columns.get(field)) for field in game_columns.CHECKED}
    said["remark"] = _first_places(rows, sheet.layout.remarks)
    notes += game_columns.check(said, faults)
    game_columns.require_fide_speeds(said["type"], "time_control" in columns, faults)
    origin = time_control.origin_of_column(_first_places(rows, columns.get("time_control")), notes)

    def circumstances(site: str | None, cells: dict[str, str], place: Place) -> GameRecord:
        return game_records.circumstances(cells, place, days, site, origin, list(notes))

    # The cells of a player or of a round repeat from game to game, and are read once.
    white, black = _side(columns, "white"), _side(columns, "black")
    known: dict[object, Player] = {}
    white_of = _once(white, game_records.side, known, faults)
    black_of = _once(black, game_records.side, known if list(white) == list(black) else {}, faults)
    own = {f: at for f, at in _with_moved(rows, columns).items() if f in _CIRCUMSTANCES}
    trace_of = _tracer(sheet.layout)
    rest_on = cache(lambda site: _once(own, partial(circumstances, site), {}, faults))
    site_named = lru_cache(maxsize=4096)(servers.site_named)
    site_column, event_column = columns.get("site"), columns.get("event")
    records = []
    for row in rows:
        one, other = white_of(row), black_of(row)
        named = row.cell(site_column), row.cell(event_column)
        site = site_named(*named, False) and site_named(
            *named, game_records.has_fide_id(one, other)
        )
        rest = rest_on(site)(row)
        if one and other and rest:
            records.append(GameRecord(one, other, row.place, trace_of(row), *rest[4:]))
    return records


def _tracer(layout: Layout) -> Callable[[SheetRow], Trace]:
    columns = layout.fields
    fields = [field for field in (*traces.FIELDS, "date", "site", "round") if field in columns]
    places = [*(columns[field] for field in fields), *layout.unused_columns]

    @lru_cache(maxsize=4096)
    def read(*cells: str) -> Trace:
        named = dict(zip(fields, cells, strict=False))
        others = named.get("site", ""), *cells[len(fields) :]
        return traces.trace_of(named)._replace(others=others)

    return lambda row: read(*map(row.cells.__getitem__, places))


def _with_moved(rows: Sequence[SheetRow], columns: Mapping[str, int]) -> dict[str, int]:
    """The columns and, if it matters, a new last one that says whether both players moved."""
    if not {"moves", "termination"} <= columns.keys():
        return dict(columns)
    for row in rows:
        row.cells.append("yes" if traces.TWO_MOVES.search(row.cells[columns["moves"]]) else "")
    return {**columns, "moved": -1}


def _rows_with_games(sheet: Sheet) -> list[SheetRow]:
    columns = sheet.layout.fields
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
    faults: Faults,
) -> Callable[[SheetRow], Value | None]:
    """A reader of these columns of a row, which remembers what it has read. A fault gives None."""
    key_of = itemgetter(*columns.values())

    def remembering(row: SheetRow) -> Value | None:
        if (key := key_of(row.cells)) not in known:
            try:
                known[key] = read({f: row.cells[at] for f, at in columns.items()}, row.place)
            except InputError as error:
                faults.add(error)
        return known.get(key)

    return remembering


def _first_places(rows: Sequence[SheetRow], *columns: int | None) -> dict[str, Place]:
    """Each distinct value in these columns, and where it first stands."""
    places: dict[str, Place] = {}
    present = [column for column in columns if column is not None]
    for row in rows if present else ():
        for column in present:
            places.setdefault(row.cells[column], row.place)
    return places
