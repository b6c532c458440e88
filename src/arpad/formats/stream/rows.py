"""Games as cells of text, under the field names of `columns`."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.formats.sheets import unguarded
from arpad.formats.stream.hashing import numbered, once_each
from arpad.formats.time_control import Origin
from arpad.model import Place

Item = TypeVar("Item")

BATCH_GAMES = 300_000
APART = "\x1f"


class Rows(NamedTuple):
    cells: pl.DataFrame
    """Every column is text, with no nulls, but for `line` and a PGN's numbers."""
    source: str
    origin: Origin = "prose"
    notes: tuple[str, ...] = ()

    def column(self, field: str) -> pl.Expr:
        return pl.col(field) if field in self.cells.columns else pl.lit("")

    def place(self, row: int) -> Place:
        return Place(self.source, self.cells["line"][row])

    def first_places(self, field: str) -> dict[str, Place]:
        """Each distinct value of a field, and where it first stands."""
        if field not in self.cells:
            return {}
        firsts = self.cells[numbered(self.cells[field]).firsts, [field, "line"]]
        return {text: Place(self.source, line) for text, line in firsts.iter_rows()}

    def distinct(self, *fields: str) -> "Combinations":
        """The different combinations of these fields. One that the file lacks is empty."""
        blank = dict.fromkeys(fields, "")
        if not (present := [field for field in fields if field in self.cells]):
            return Combinations([blank], np.zeros(len(self.cells), np.int32))
        firsts, codes = numbered(*self.cells[present])
        cells = self.cells[firsts, present].cast(pl.String).iter_rows(named=True)
        return Combinations([blank | each for each in cells], codes)


class Combinations(NamedTuple):
    values: list[dict[str, str]]
    codes: NDArray[np.int32]
    """Which of the values each row has."""


def as_text(frame: pl.DataFrame, first_line: int) -> pl.DataFrame:
    """Any frame's cells as a spreadsheet would show them, with their line numbers."""

    lines = pl.int_range(first_line, first_line + len(frame), dtype=pl.Int64)
    return frame.with_columns(map(_text, frame)).with_columns(line=lines)


def _text(column: pl.Series) -> pl.Series:
    kind = column.dtype
    if kind.is_nested() or kind == pl.Object:
        return pl.repeat("", len(column), eager=True).alias(column.name)
    if isinstance(kind, pl.Duration):
        column = column.dt.total_seconds()
    if isinstance(kind, pl.Datetime) and kind.time_zone:
        column = column.dt.convert_time_zone("UTC")
    if kind.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0").fill_null("")
    return once_each(column.cast(pl.String).fill_null(""), _tidied)


def _tidied(texts: pl.Series) -> pl.Series:
    texts = texts.str.replace_all(APART, " ", literal=True).str.strip_chars()
    return texts.map_elements(unguarded, pl.String) if texts.str.starts_with("'").any() else texts


def first_rows(frame: pl.DataFrame | pl.LazyFrame, most: int | None = 50) -> list[list[str]]:
    """As text, in the order of the frame's columns."""
    names = frame.collect_schema().names()
    renamed = frame.lazy().select(pl.nth(at).alias(str(at)) for at in range(len(names)))
    cells = as_text(renamed.slice(0, most).collect(), 2).drop("line")
    return list(map(list, cells.iter_rows()))


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Make the next item in another thread while this one is used."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item
