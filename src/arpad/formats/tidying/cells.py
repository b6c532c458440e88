"""A table's cells by field, so that one set of rules can rewrite a sheet and a data frame."""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress
from typing import Protocol

from arpad.formats.sheets import Sheet
from arpad.model import Place

SAMPLE_ROWS = 1000


class Cells(Protocol):
    """Only `cells[field]` need be slow, so a table with nothing to rewrite is soon passed."""

    def __len__(self) -> int: ...

    def __contains__(self, field: str) -> bool: ...

    def __getitem__(self, field: str) -> list[str]:
        """A field that the table lacks is empty in every row."""

    def __setitem__(self, field: str, texts: Sequence[str]) -> None: ...

    def drop(self, *fields: str) -> None: ...

    def keep(self, rows: Sequence[bool]) -> None: ...

    def copy(self, field: str, target: str) -> None: ...

    def place(self, row: int) -> Place: ...

    def sample(self, field: str) -> list[str]:
        """The first `SAMPLE_ROWS` cells."""

    def last(self, field: str) -> str:
        """The last cell that is not empty."""

    def among(self, field: str, texts: Collection[str]) -> set[str]:
        """Those of the texts that the column holds."""

    def distinct(self, fields: Sequence[str]) -> list[tuple[str, ...]]: ...

    def translate(
        self, fields: Sequence[str], target: str, texts: Mapping[tuple[str, ...], str]
    ) -> None:
        """Fill `target` with the text for each row's cells, or for no fields with one text."""


class SheetCells:
    """It changes the sheet's rows in place. What is rewritten goes into new columns."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._rows = sheet, sheet.rows
        self._header = list(sheet.header.cells)
        self._fields = dict(sheet.layout.fields)
        width = len(self._header)
        for row in self._rows:
            if len(row.cells) != width:
                row.cells[:] = (row.cells + [""] * width)[:width]

    @property
    def sheet(self) -> Sheet:
        return self._sheet._replace(
            header=self._sheet.header._replace(cells=self._header),
            rows=self._rows,
            layout=self._sheet.layout._replace(fields=self._fields),
        )

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, field: str) -> bool:
        return field in self._fields

    def __getitem__(self, field: str) -> list[str]:
        at = self._fields.get(field)
        return [""] * len(self) if at is None else [row.cells[at] for row in self._rows]

    def __setitem__(self, field: str, texts: Sequence[str]) -> None:
        self._fields[field] = len(self._header)
        self._header.append(field)
        for row, text in zip(self._rows, texts, strict=True):
            row.cells.append(text)

    def drop(self, *fields: str) -> None:
        for field in fields:
            self._fields.pop(field, None)

    def keep(self, rows: Sequence[bool]) -> None:
        self._rows = list(compress(self._rows, rows))

    def copy(self, field: str, target: str) -> None:
        self._fields[target] = self._fields[field]

    def place(self, row: int) -> Place:
        return self._rows[row].place

    def sample(self, field: str) -> list[str]:
        return [row.cell(self._fields.get(field)) for row in self._rows[:SAMPLE_ROWS]]

    def last(self, field: str) -> str:
        at = self._fields.get(field)
        return next(filter(None, (row.cell(at) for row in reversed(self._rows))), "")

    def among(self, field: str, texts: Collection[str]) -> set[str]:
        return set(texts).intersection(self[field]) if field in self else set()

    def distinct(self, fields: Sequence[str]) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(rows_of(self, fields)))

    def translate(
        self, fields: Sequence[str], target: str, texts: Mapping[tuple[str, ...], str]
    ) -> None:
        self[target] = [texts[row] for row in rows_of(self, fields)]


def rows_of(cells: Cells, fields: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(cells[f] for f in fields), strict=True)) if fields else [()] * len(cells)
