"""Which of a cross-table's numbers its cells use for the opponents: ranks or start numbers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arpad.formats.pairings import agree
from arpad.formats.sheets import Sheet, SheetRow
from arpad.model import Cell, InputError, values
from arpad.model.values import quote

Cells = Mapping[tuple[int, int], Cell]


class _Numbering(NamedTuple):
    label: str
    numbers: tuple[int, ...]


def numbers_of(sheet: Sheet, lines: Sequence[SheetRow], cells: Sequence[Cells]) -> Sequence[int]:
    """The numbers under which the two sides of most games agree.

    Among equals, the column that the table is sorted by decides. The rows' order comes last.
    """
    in_order = tuple(range(1, len(lines) + 1))
    columns = list(_numberings(sheet, lines))
    _require_one_table(sheet, lines, columns)
    if all(each.numbers == in_order for each in columns):
        return in_order
    games = {each: _games(each, cells) for each in (in_order, *(c.numbers for c in columns))}
    most = max(map(len, games.values()))
    best = [each for each in columns if len(games[each.numbers]) == most]
    best = [each for each in best if list(each.numbers) == sorted(each.numbers)] or best
    if not best:
        return in_order
    first = best[0]
    if other := next((e for e in best if games[e.numbers] != games[first.numbers]), None):
        raise InputError(
            f"the opponents' numbers may be those under {quote(first.label)} or under "
            f"{quote(other.label)}",
            "Sort the table by the one that is meant, or delete the other",
            sheet.header.place,
        )
    return first.numbers


def _numberings(sheet: Sheet, lines: Sequence[SheetRow]) -> Iterator[_Numbering]:
    """The columns that give each row a number of its own, whatever their labels."""
    rank = sheet.layout.fields.get("rank")
    taken = {*sheet.layout.fields.values(), *sheet.layout.rounds}
    others = (column for column in range(len(sheet.header.cells)) if column not in taken)
    for column in others if rank is None else (rank, *others):
        given = _given(lines, column)
        numbers = _without_ties(given) if column == rank else tuple(filter(None, given))
        if len(set(numbers)) == len(lines):
            yield _Numbering(sheet.header.cell(column), numbers)


def _given(lines: Sequence[SheetRow], column: int | None) -> list[int | None]:
    return [values.whole_number(line.cell(column).rstrip(".")) for line in lines]


def _without_ties(ranks: Sequence[int | None]) -> tuple[int, ...]:
    """A shared rank is left blank or repeated, and hides the number after the one above."""
    numbers = [0]
    for rank, above in zip(ranks, [None, *ranks], strict=False):
        numbers.append(rank if rank and rank != above else numbers[-1] + 1)
    return tuple(numbers[1:])


def _require_one_table(sheet: Sheet, lines: Sequence[SheetRow], columns: list[_Numbering]) -> None:
    if any(each.numbers[0] == 1 for each in columns):
        return
    ranks = _given(lines, sheet.layout.fields.get("rank"))
    for rank, above, line in zip(ranks[1:], ranks, lines[1:], strict=False):
        if rank == ranks[0] == 1 and (above or 1) > 1:
            raise InputError("a second table starts here", "Give each its own sheet", line.place)


def _games(numbers: Sequence[int], cells: Sequence[Cells]) -> set[tuple[int, int, int]]:
    """The games whose two sides agree, as the round and the two rows."""
    rows = {number: row for row, number in enumerate(numbers)}
    return {
        (round, row, other)
        for row, number in enumerate(numbers)
        for (round, in_grid), mine in cells[row].items()
        if (other := rows.get(mine.opponent or 0, row)) != row
        if (theirs := cells[other].get((round, in_grid and number)))
        if theirs.opponent == number and agree(mine, theirs)
    }
