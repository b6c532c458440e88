"""The steps from a table as it was kept to the plain one, in their order."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from arpad.formats import header_words, results, round_tables, sheets
from arpad.formats.column_map import OF_A_SIDE
from arpad.formats.columns import Layout
from arpad.formats.files import ReadOptions
from arpad.formats.game_header import COLOURS, LOG, NAMING, SIDES, WINNER_AND_LOSER
from arpad.formats.sheets import Sheet, SheetRow
from arpad.formats.tidying import logs, seasons
from arpad.formats.tidying.cells import Cells, SheetCells, rows_of
from arpad.formats.tidying.names import Names, name_and_rating
from arpad.formats.tidying.outcomes import FIRST_COLOUR, Outcomes
from arpad.formats.tidying.repeats import FIRST_COLUMN, Repeats
from arpad.identity import names
from arpad.model import Colour, InputError, Tournament
from arpad.model.errors import MAX_FAULTS, Faults
from arpad.model.messages import warning
from arpad.model.values import is_blank, quote

UNREAD = "unknown"
"""In place of a result that cannot be read, for `replay` to count."""

_COLOUR_FIELDS = "white_colour", "black_colour", "has_white"
_COLOURS = {"white": Colour.WHITE, "black": Colour.BLACK, "b": Colour.BLACK}


class Rewriter:
    """Rewrites one table, a batch of rows at a time.

    It collects the `faults` of single rows. Such a row's result becomes `unread`.
    """

    def __init__(
        self,
        layout: Layout,
        header: Sequence[str],
        titles: Sequence[SheetRow] = (),
        unread: str = UNREAD,
        owner: str = "",
    ) -> None:
        self.faults: list[InputError] = []
        self._pair, self._owner = layout.pair, owner
        self._repeats, self._names = Repeats(titles), Names(layout)
        self._outcomes = Outcomes(layout, header, unread, self.faults)

    def rewrite(self, cells: Cells) -> list[str]:
        """It returns the notes."""
        notes = [*self._repeats.fill(cells), *self._names.complete(cells)]
        if "white_name" not in cells:
            cells["white_name"] = [name and self._owner for name in cells["black_name"]]
        if self._pair == LOG:
            cells.copy("white_name", logs.LOGGED_BY)
        if any(field in cells for field in _COLOUR_FIELDS):
            cells[FIRST_COLOUR] = list(self._first_colours(cells))
            cells.drop(*_COLOUR_FIELDS)
        notes += self._outcomes.settle(cells)
        if self._pair != COLOURS:
            _empty_results_of_no_game(cells, self._pair == WINNER_AND_LOSER)
            _put_white_first(cells, by_name=self._pair == LOG)
        return notes

    def _first_colours(self, cells: Cells) -> Iterator[str]:
        fields = *_COLOUR_FIELDS, "white_name", "black_name"
        for row, (own, theirs, white, *players) in enumerate(rows_of(cells, fields)):
            said = [text for text in (own, theirs, white) if not is_blank(text)]
            found = [_colour(own), _opposite(_colour(theirs)), _colour_by_name(white, players)]
            colours = set(filter(None, found))
            unclear = len(colours) > 1 or len(found) - found.count(None) < len(said)
            if unclear and all(players) and len(self.faults) < MAX_FAULTS:
                cause = f"{' and '.join(map(quote, said))} does not say who had White"
                remedy = "Write white or black or, if it is not known, nothing"
                self.faults.append(InputError(cause, remedy, cells.place(row)))
            yield colours.pop() if len(colours) == 1 else ""


def _colour(text: str) -> Colour | None:
    if text.lower() == "s":  # Schwarz, and svart.
        return Colour.BLACK
    return _COLOURS.get(header_words.side_named(text) or "") if text else None


def _opposite(colour: Colour | None) -> Colour | None:
    return colour and (Colour.BLACK if colour is Colour.WHITE else Colour.WHITE)


def _colour_by_name(white: str, players: Sequence[str]) -> Colour | None:
    """The first player's, from a column that names whoever had White."""
    name = name_and_rating(white)[0]
    found = [c for c, own in zip(Colour, players, strict=True) if name and names.same(name, own)]
    return found[0] if len(found) == 1 else None


def _empty_results_of_no_game(cells: Cells, implied: bool) -> None:
    """A heading or a remark is passed over only while its row has no result."""
    if not (cells.among("white_name", [""]) or cells.among("black_name", [""])):
        return
    cells["result"] = [
        "" if not (one and other) and (implied or result == "*") else result
        for one, other, result in rows_of(cells, ("white_name", "black_name", "result"))
    ]


def _put_white_first(cells: Cells, by_name: bool) -> None:
    """Without colours, a log's players go `by_name`, so that both accounts of a game look alike."""
    if not (by_name or FIRST_COLOUR in cells):
        cells.translate([], "uncoloured", {(): "yes"})
        return
    colours = cells[FIRST_COLOUR]
    players = rows_of(cells, ("white_name", "black_name"))
    turned = [
        colour == Colour.BLACK if colour else by_name and logs.person(one) > logs.person(other) > ()
        for colour, (one, other) in zip(colours, players, strict=True)
    ]
    cells["uncoloured"] = ["" if colour else "yes" for colour in colours]
    cells.drop(FIRST_COLOUR)
    for field in OF_A_SIDE:
        pair = [f"{side}_{field}" for side in SIDES]
        if any(each in cells for each in pair):
            rows = list(zip(rows_of(cells, pair), turned, strict=True))
            cells[pair[0]] = [texts[turn] for texts, turn in rows]
            cells[pair[1]] = [texts[not turn] for texts, turn in rows]
    texts = cells["result"]
    opposites = {text: results.reversed_text(text) for text in set(texts)}
    cells["result"] = [opposites[t] if turn else t for t, turn in zip(texts, turned, strict=True)]


class PlainTable(NamedTuple):
    sheet: Sheet
    event: Tournament | None
    """What the rows above a table of pairings say."""
    notes: list[str]


def plain_tables(
    tables: Sequence[Sheet],
    options: ReadOptions,
    faults: Faults,
    only: Container[str] | None = None,
) -> list[PlainTable]:
    """One file's tables of games.

    `replay` uses `only` some fields, and counts an unknown result instead of refusing it.
    """
    strict = only is None
    done: list[tuple[PlainTable, SheetCells]] = []
    unread: dict[int, list[InputError]] = {}
    ownerless = sum(map(_is_ownerless, tables))
    for table in tables:
        with faults.caught():
            table.layout.require_single(table.header.place)
            used = (at for f, at in table.layout.fields.items() if only is None or f in only)
            sheets.require_game_values(table, list(used))
            sheet, event = round_tables.in_full_rows(table)
            owner, notes = logs.owner_of(sheet, ownerless > 1) if _is_ownerless(sheet) else ("", [])
            fields = sheet.layout.fields | {FIRST_COLUMN: 0}
            cells = SheetCells(sheet._replace(layout=sheet.layout._replace(fields=fields)))
            stand_in = "*" if strict else UNREAD
            rewriter = Rewriter(sheet.layout, sheet.header.cells, sheet.titles, stand_in, owner)
            notes += rewriter.rewrite(cells)
            unread[id(cells)] = rewriter.faults
            done.append((PlainTable(sheet, event, notes), cells))
    dated = [(table.sheet, cells) for table, cells in done]
    for number, note in seasons.complete_dates(dated, options):
        done[number][0].notes.append(note)
    done = _without_other_sheets(done, unread)
    for fault in (each for _, cells in done if strict for each in unread[id(cells)]):
        faults.add(fault)
    logged = [(table, cells) for table, cells in done if table.sheet.layout.pair == LOG]
    if logged and (once := logs.count_once(logged[0][0].sheet, [c for _, c in logged], faults)):
        for log, _ in logged:
            log.notes.extend(once)
    # A new season's sheet may be empty, and a player's games may all be on the others' sheets.
    filled = [(each, cells) for each, cells in done if len(cells)] or done[:1]
    return [each._replace(sheet=cells.sheet) for each, cells in filled]


def _without_other_sheets(
    done: list[tuple[PlainTable, SheetCells]], unread: Mapping[int, Sequence[InputError]]
) -> list[tuple[PlainTable, SheetCells]]:
    """Beside its games, a workbook may hold team matches, or a summary of those same games."""

    def doubt(layout: Layout, cells: SheetCells) -> str | None:
        if layout.pair == COLOURS or layout.given or not len(cells):
            return None
        decided = sum(text not in ("", "*", UNREAD) for text in cells["result"])
        if layout.pair == ("home", "away") and decided <= len(unread[id(cells)]):
            return "its results are not those of single games"
        dated = seasons.has_dates(cells)
        return None if dated else "it has neither dates nor colours, and may repeat other games"

    if not done[1:]:
        return done
    doubts = [doubt(table.sheet.layout, cells) for table, cells in done]
    kept = [each for each, why in zip(done, doubts, strict=True) if not why]
    if not (firm := [table for table, cells in kept if len(cells)]):
        return done
    note = (
        "The sheet {} is not rated, since {}. To rate it, name its players' columns with {columns}"
    )
    for (table, _), why in zip(done, doubts, strict=True):
        firm[0].notes.extend([warning(note, quote(table.sheet.name), why)] if why else [])
    return kept


def _is_ownerless(sheet: Sheet) -> bool:
    return not any(f"white_{field}" in sheet.layout.fields for field in NAMING)
