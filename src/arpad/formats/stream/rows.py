"""Games as cells of text, under the field names of `columns`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.formats.time_control import Origin
from arpad.model import Place

BATCH_GAMES = 500_000
APART = "\x1f"


class Rows(NamedTuple):
    cells: pl.DataFrame
    """Every column is text, with no nulls, but for `line`."""
    source: str
    origin: Origin = "prose"
    notes: tuple[str, ...] = ()

    def column(self, field: str) -> pl.Expr:
        return pl.col(field) if field in self.cells.columns else pl.lit("")

    def place(self, row: int) -> Place:
        return Place(self.source, self.cells["line"][row])

    def distinct(self, *columns: pl.Expr) -> "Distinct":
        joined = pl.concat_str(columns, separator=APART).alias("joined")
        return Distinct.of(self.cells.with_columns(joined)["joined"])


class Distinct(NamedTuple):
    """A column's different values in order of appearance, and which of them each row has."""

    texts: Sequence[str]
    codes: NDArray[np.intp]

    @classmethod
    def of(cls, column: pl.Series) -> "Distinct":
        texts = column.unique(maintain_order=True)
        codes = column.cast(pl.Enum(texts)).to_physical().to_numpy().astype(np.intp)
        return cls(texts.to_list(), codes)

    @property
    def values(self) -> list[list[str]]:
        """The cells of each, where several columns were joined."""
        return [text.split(APART) for text in self.texts]

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))


def as_text(frame: pl.DataFrame, first_line: int) -> pl.DataFrame:
    """Any frame's cells as a spreadsheet would show them, with their line numbers."""

    def text(name: str, kind: pl.DataType) -> pl.Expr:
        column = pl.col(name)
        if kind.is_nested() or kind == pl.Object:
            return pl.lit("", pl.String).alias(name)
        if kind.is_float():
            return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0").fill_null("")
        return (
            column.cast(pl.String)
            .fill_null("")
            .str.replace_all(APART, " ", literal=True)
            .str.strip_chars()
        )

    cells = frame.with_columns(text(name, kind) for name, kind in frame.schema.items())
    return cells.with_columns(
        line=pl.int_range(first_line, first_line + len(frame), dtype=pl.Int64)
    )
