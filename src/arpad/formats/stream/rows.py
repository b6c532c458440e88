"""Games as cells of text, under the field names of `columns`."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.formats.sheets import unguarded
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
        firsts = self.cells.select(field, "line").unique(field, keep="first", maintain_order=True)
        return {text: Place(self.source, line) for text, line in firsts.iter_rows()}

    def distinct(self, *fields: str) -> "Combinations":
        """The different combinations of these fields. One that the file lacks is empty."""
        blank = dict.fromkeys(fields, "")
        if not (present := [field for field in fields if field in self.cells]):
            return Combinations([blank], np.zeros(len(self.cells), np.int32))
        joined = self.cells.select(pl.concat_str(present, separator=APART)).to_series()
        texts, codes = Numbering().of(joined)
        cells = (dict(zip(present, text.split(APART), strict=False)) for text in texts)
        return Combinations([blank | each for each in cells], codes)


class Combinations(NamedTuple):
    values: list[dict[str, str]]
    codes: NDArray[np.int32]
    """Which of the values each row has."""


class Distinct(NamedTuple):
    """A column's different values in order of appearance, and which of them each row has."""

    texts: Sequence[str]
    codes: NDArray[np.int32]


class Numbering:
    """Numbers texts in order of appearance, through any number of columns."""

    def __init__(self) -> None:
        # Polars keeps its codes only while some column has them.
        self._keeper = pl.Series([""], dtype=pl.Categorical(pl.Categories.random()))
        self._numbers = np.empty(0, np.int32)
        self.size = 0

    def of(self, column: pl.Series, turns: NDArray[np.intp] | None = None) -> Distinct:
        """Only the texts that are new. `turns` is each row's turn, if that is not its place."""
        coded = column.cast(self._keeper.dtype).to_physical().to_numpy()
        more = max(0, int(coded.max(initial=0)) + 1 - len(self._numbers))
        self._numbers = np.pad(self._numbers, (0, more), constant_values=-1)
        new = np.flatnonzero(self._numbers[coded] < 0)
        turn = new if turns is None else turns[new]
        first = np.full(len(self._numbers), np.iinfo(np.intp).max)
        np.minimum.at(first, coded[new], turn)
        is_first = first[coded[new]] == turn
        rows = new[is_first][np.argsort(turn[is_first])]
        self._numbers[coded[rows]] = np.arange(self.size, self.size + len(rows))
        self.size += len(rows)
        return Distinct(column.gather(rows).to_list(), self._numbers[coded])


def as_text(frame: pl.DataFrame, first_line: int) -> pl.DataFrame:
    """Any frame's cells as a spreadsheet would show them, with their line numbers."""

    def text(name: str, kind: pl.DataType) -> pl.Expr:
        column = pl.col(name)
        if kind.is_nested() or kind == pl.Object:
            return pl.lit("", pl.String).alias(name)
        if isinstance(kind, pl.Duration):
            column = column.dt.total_seconds()
        if isinstance(kind, pl.Datetime) and kind.time_zone:
            column = column.dt.convert_time_zone("UTC")
        if kind.is_float():
            return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0").fill_null("")
        return (
            column.cast(pl.String)
            .fill_null("")
            .str.replace_all(APART, " ", literal=True)
            .str.strip_chars()
        )

    cells = frame.with_columns(text(name, kind) for name, kind in frame.schema.items())
    guarded = [column.name for column in cells if column.str.starts_with("'").any()]
    cells = cells.with_columns(pl.col(guarded).map_elements(unguarded, pl.String))
    return cells.with_columns(
        line=pl.int_range(first_line, first_line + len(frame), dtype=pl.Int64)
    )


def first_rows(frame: pl.DataFrame | pl.LazyFrame, most: int | None = 50) -> list[list[str]]:
    """As text, in the order of the frame's columns."""
    names = frame.collect_schema().names()
    numbered = frame.lazy().select(pl.nth(at).alias(str(at)) for at in range(len(names)))
    cells = as_text(numbered.slice(0, most).collect(), 2).drop("line")
    return list(map(list, cells.iter_rows()))


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Make the next item in another thread while this one is used."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item
