"""What to say of a table that lacks a column: what it has, what it lacks, and what to give."""

from collections.abc import Callable, Iterable, Sequence

from arpad.formats import columns, dates, results
from arpad.formats.column_map import ColumnMap, Entry, unique_labels
from arpad.formats.columns import Layout, TableKind
from arpad.formats.files import ReadOptions
from arpad.formats.game_header import COLOURS, NUMBERED, SIDES, GameHeader
from arpad.formats.game_records import DAY_FIELDS
from arpad.formats.sheets import Sheet, Sheets, unreadable_note
from arpad.model import InputError, Place, values
from arpad.model.messages import Message, Setting, joined, warning
from arpad.model.values import quote, some

SAMPLE_ROWS = 50
_UNKNOWN = "LABEL"
_SHOWN = 40
_OF_NO_LIST = {"name", "title", "id"}
_NEEDED = (
    "A table of games needs two players and a result, such as the columns white, black and result"
)

Rows = Sequence[Sequence[str]]


def no_games(header: Sequence[str], layout: Layout, rows: Rows, place: Place) -> InputError:
    """`layout` is the attempt to read the header as that of a table of games."""
    missing, mapping = _proposal(header, layout, rows)
    cause = (
        f"no games were found. {_found(header, layout)} None is known to hold {_listed(missing)}"
    )
    remedy = Message("{}. {}", _NEEDED, _advice(mapping))
    if "player1" in missing and "player2" in missing:
        remedy = Message(
            "{}. If player1 had White, write white and black for the two",
            remedy,
        )
    return InputError(cause, remedy, place)


def no_games_in(sheet: Sheet) -> InputError:
    return no_games(sheet.header.cells, sheet.layout, _sample(sheet), sheet.header.place)


def looks_like_games(sheet: Sheet) -> bool:
    """Whether its cells show two players and a result, whatever its labels are."""
    _, mapping = _proposal(sheet.header.cells, sheet.layout, _sample(sheet))
    return all(entry.label != _UNKNOWN for entry in mapping.entries)


def without_false_lists(found: Sheets, options: ReadOptions) -> Sheets:
    """A table such as "Name, Vs, Pts" passes for a list by its header, but holds games."""
    sheets, unread = [], list(found.unread)
    for sheet in found.sheets:
        if sheet.layout.kind is TableKind.PLAYERS and not found.from_page:
            games = sheet._replace(layout=columns.as_games(sheet.header.cells, options.columns))
            is_bare = sheet.layout.fields.keys() <= _OF_NO_LIST
            if (is_bare or {"date", "result"} <= games.layout.fields.keys()) and looks_like_games(
                games
            ):
                unread.append(games)
                continue
        sheets.append(sheet)
    return found._replace(sheets=sheets, unread=unread)


def with_notes_on(lost: Sequence[Sheet], notes: Sequence[str]) -> tuple[str, ...]:
    """For sheets that `looks_like_games`, in a workbook whose other sheets were read."""
    vaguer = {unreadable_note(sheet.name) for sheet in lost}
    return (*(note for note in notes if note not in vaguer), *map(_skipped_note, lost))


def _skipped_note(sheet: Sheet) -> Message:
    note = warning("The games of the sheet {} are left out", repr(sheet.name))
    missing, mapping = _proposal(sheet.header.cells, sheet.layout, _sample(sheet))
    found = _found(sheet.header.cells, sheet.layout)
    return Message(
        "{}. {} None is known to hold {}. {}", note, found, _listed(missing), _advice(mapping)
    )


def if_it_holds_games(sheet: Sheet) -> Message:
    """For a table that was taken for one of players."""
    found = _found(sheet.header.cells, sheet.layout)
    return Message("{} If they hold games, name both players and the result in {columns}", found)


def no_players(
    header: Sequence[str], layout: Layout, rows: Rows, place: Place, what: str
) -> InputError:
    """`what` is "players" or "ratings"."""
    cells, labels = _columns(header, rows), unique_labels(header)
    guesses = {
        "name": [at for at, texts in cells.items() if _mostly(texts, _is_a_name)],
        "rating": [at for at, texts in cells.items() if _mostly(texts, _is_a_rating)],
    }
    missing = list(guesses) if what == "players" else ["rating"]
    entries = (Entry(r, labels[guesses[r][0]] if guesses[r] else _UNKNOWN) for r in missing)
    needed = "the name" if what == "players" else "the rating"
    cause = f"no {what} were found. {_found(header, layout)} None is known to hold {needed}"
    needs = "A table of players has the columns name and rating"
    remedy = joined(". ", (needs, _advice(_with(layout, entries)), *layout.assumed))
    return InputError(cause, remedy, place)


def no_players_in(sheet: Sheet, what: str) -> InputError:
    return no_players(
        sheet.header.cells, sheet.layout, _sample(sheet), Place(sheet.header.place.file), what
    )


def _sample(sheet: Sheet) -> Rows:
    return [row.cells for row in sheet.rows[:SAMPLE_ROWS]]


def _found(header: Sequence[str], layout: Layout) -> str:
    found = set(layout.mapping.found_in(header).values())
    absent = [e.label for e in layout.mapping.entries if e.names_a_column and e not in found]
    lacking = f" There is no {' or '.join(map(quote, absent[:5]))}." if absent else ""
    labels = (label[:60] for label in unique_labels(header))
    return f"The columns are: {some(labels, _SHOWN)}.{lacking}"


def _listed(missing: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(missing[:-1]), missing[-1])))


def _advice(mapping: ColumnMap) -> Message:
    setting = Setting("columns", str(mapping))
    if any(entry.label == _UNKNOWN for entry in mapping.entries):
        return Message("Give {}, with the column's label for {}", setting, _UNKNOWN)
    return Message("If this is what the columns hold, give {}", setting)


def _with(layout: Layout, entries: Iterable[Entry]) -> ColumnMap:
    """The user's own entries stay, unless they name a label that is not there."""
    new = tuple(entries)
    roles, labels = {entry.role for entry in new}, {entry.label for entry in new}
    own = (e for e in layout.mapping.entries if e.role not in roles and e.label not in labels)
    return ColumnMap((*own, *new))


def _proposal(header: Sequence[str], layout: Layout, rows: Rows) -> tuple[list[str], ColumnMap]:
    """The roles that are missing, and the columns whose cells look most like them."""
    known = layout.fields
    named = any(f"{side}_name" in known for side in SIDES)
    pair = layout.pair if named or layout.pair != COLOURS else NUMBERED
    missing = GameHeader(pair, known, [], []).missing
    taken = {at for field, at in known.items() if field not in ("remark", "event")}
    cells = _columns(header, rows)
    free = {at: texts for at, texts in cells.items() if at not in taken}
    people = [at for at, texts in free.items() if _mostly(texts, _is_a_name)]
    # The players' columns share their names, which a column of venues or openings does not.
    names = {at: set(texts) for at, texts in list(cells.items())[:_SHOWN]}

    def overlap(at: int) -> int:
        return sum(
            len(names.get(at, set()) & texts) for other, texts in names.items() if other != at
        )

    shared = [at for at in people if overlap(at)]
    sides = [role for role in missing if role != "result"]
    people = shared if len(shared) >= len(sides) else people
    guesses: dict[str, int | None] = dict.fromkeys(missing) | dict(zip(sides, people, strict=False))
    if "result" in missing:
        scored = [at for at, texts in free.items() if _mostly(texts, results.is_result)]
        scored.sort(key=lambda at: all(text.isdigit() for text in free[at]))
        guesses["result"] = next(iter(scored), None)
        if not scored and (winners := [at for at in shared if at not in guesses.values()]):
            del guesses["result"]
            guesses["winner"] = winners[0]
    dated = (at for at, texts in free.items() if _mostly(texts, _is_a_date))
    if known.keys().isdisjoint(DAY_FIELDS) and (day := next(dated, None)) is not None:
        guesses["date"] = day
    labels = unique_labels(header)
    entries = (Entry(role, _UNKNOWN if at is None else labels[at]) for role, at in guesses.items())
    return missing, _with(layout, entries)


def _columns(header: Sequence[str], rows: Rows) -> dict[int, list[str]]:
    return {at: [row[at] for row in rows if at < len(row) and row[at]] for at in range(len(header))}


def _mostly(texts: Sequence[str], is_such: Callable[[str], bool]) -> bool:
    return 2 * sum(map(is_such, texts)) > len(texts)


def _is_a_name(text: str) -> bool:
    return (
        text[:1].isalpha() and len(text) < 80 and not (results.is_result(text) or _is_a_date(text))
    )


def _is_a_date(text: str) -> bool:
    return not text.isdigit() and bool(dates.readings(text))


def _is_a_rating(text: str) -> bool:
    return 300 < (values.whole_number(text) or 0) <= values.MAX_RATING
