"""Tables with one player in each row: start lists, members' lists and cross-tables."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from arpad.formats import fields, member_status
from arpad.formats.columns import Layout
from arpad.formats.sheets import Sheet, SheetRow, require_values, unguarded
from arpad.identity.names import words
from arpad.model import InputError, Month, Place, Player, values
from arpad.model.errors import Faults
from arpad.model.messages import assumption, warning
from arpad.model.values import quote, some

_OLDEST = 120
_AGE = re.compile(r"(0*[1-9][0-9]*)(?:[.,][0-9]+)?")
_FOOTER = re.compile(r"(?i)(?:totals?|average|avg|mean)(?: rating| elo)?[.:]?")
_FIDES_LABELS = {"gms", "byear", "bday"}


def list_fields(layout: Layout, header: Sequence[str], notes: list[str]) -> dict[str, int]:
    """The column of each field. Games that are only the last period's are `period_games`.

    They are so beside a column of total games, and in a copy of one of FIDE's lists.
    """
    found, labels = dict(layout.fields), ["".join(words(cell[:40])) for cell in header]
    labels = ["" if at in layout.given else label for at, label in enumerate(labels)]
    column = next((at for at, label in enumerate(labels) if label in ("games", "gms")), None)
    if column is None:
        return found
    if found.get("games") != column:
        found["period_games"] = column
    elif _FIDES_LABELS.intersection(labels) or ("rank" in labels and "federation" in found):
        found["period_games"] = found.pop("games")
        note = (
            "The column {} is assumed to count one period's games, as on FIDE's lists. If it "
            "counts whole careers, call it total_games"
        )
        notes.append(assumption(note, quote(header[column])))
    return found


def named_rows(
    rows: Iterable[tuple[Mapping[str, str], Place]], notes: list[str], month: Month | None = None
) -> Iterator[tuple[dict[str, str], Place]]:
    """The rows that stand for a player, with the whole name under `name`. Totals do not.

    An age, which is taken to hold in `month`, becomes a year under `born`.
    """
    month = month or Month.of(dt.date.today())
    nameless, aged, faults = [], False, Faults()
    age_groups: dict[str, None] = {}
    for row, place in rows:
        cells = {field: unguarded(cell) for field, cell in row.items()}
        if _is_player(cells):
            cells["name"] = whole_name(cells)
            if is_aged(cells):
                with faults.caught():
                    age = values.bounded(
                        re.split("[.,]", cells["age"])[0], "age", 1, _OLDEST, place
                    )
                    cells["born"], aged = str(month.year - age), True
            elif not (
                _AGE.fullmatch(age_group := cells.get("age", "")) or values.is_blank(age_group)
            ):
                age_groups[age_group] = None
            yield cells, place
        elif not whole_name(cells) and not values.is_blank(cells.get("rating", "")):
            nameless.append(place.line)
    faults.raise_any()
    if aged:
        note = (
            "Ages are assumed to be those of {}, after that year's birthday, so 18 means born in "
            "{}. A column called born would settle it"
        )
        notes.append(assumption(note, month, month.year - 18))
    if age_groups:
        note = "These ages give no year of birth, and are not used: {}"
        notes.append(warning(note, some(map(quote, age_groups))))
    if nameless:
        note = "Rows with a rating but no name were passed over: line {}"
        notes.append(warning(note, some(nameless)))


def is_aged(cells: Mapping[str, str]) -> bool:
    """Whether a row gives an age, and no birth year."""
    return bool(_AGE.fullmatch(cells.get("age", ""))) and values.is_blank(cells.get("born", ""))


def _is_player(cells: Mapping[str, str]) -> bool:
    name = cells.get("name") or cells.get("surname") or cells.get("given", "")
    parts = (cells.get(field, "") for field in ("name", "surname", "given"))
    # Beside Total there is only a figure, whereas Ann Mean has a first name.
    text = " ".join(part for part in parts if any(map(str.isalpha, part)))
    is_other = _FOOTER.fullmatch(text) or member_status.HEADING.fullmatch(text)
    # A row of an earlier replay is a player, even if their account is called Total.
    return bool(name and (not is_other or cells.get("resume")))


def whole_name(cells: Mapping[str, str]) -> str:
    """Beside only one part of a name, the column `name` is the other part, or else all of it."""
    name, surname, given = cells.get("name", ""), cells.get("surname", ""), cells.get("given", "")
    if not (surname or given) or set(words(surname or given)) < set(words(name)):
        return name
    if surname and not given:
        return f"{name} {surname}".strip()
    return ", ".join(filter(None, (surname or name, given)))


def rows_in(
    sheet: Sheet, notes: list[str], month: Month | None = None
) -> Iterator[tuple[dict[str, str], Place]]:
    columns = list_fields(sheet.layout, sheet.header.cells, notes)

    def cells(row: SheetRow) -> dict[str, str]:
        return {field: row.cell(at) for field, at in columns.items()}

    used = [at for field, at in columns.items() if field != "rank"]
    require_values(sheet.rows, used, lambda row: _is_player(cells(row)))
    return named_rows(((cells(row), row.place) for row in sheet.rows), notes, month)


def players_in(
    sheet: Sheet, notes: list[str], faults: Faults, month: Month | None = None
) -> Iterator[tuple[Player, SheetRow]]:
    """A player whose details are at fault stays, so that the other rows keep their places."""
    rows = {id(row.place): row for row in sheet.rows}  # A page may have many rows on one line.
    named = rows_in(sheet, notes, month)
    with faults.caught():
        for cells, place in named:
            try:
                player = fields.player(cells, place)
            except InputError as error:
                faults.add(error)
                player = Player(cells["name"])
            yield player, rows[id(place)]
