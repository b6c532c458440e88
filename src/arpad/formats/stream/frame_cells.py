"""A batch of rows, in the form that `tidying` rewrites."""

from collections.abc import Collection, Mapping, Sequence

import polars as pl

from arpad.formats.stream.hashing import numbered
from arpad.formats.stream.rows import APART
from arpad.formats.tidying.cells import SAMPLE_ROWS
from arpad.model import Place


class FrameCells:
    """See `tidying.cells.Cells`."""

    def __init__(self, frame: pl.DataFrame, source: str) -> None:
        self.frame, self._source = frame, source

    def __len__(self) -> int:
        return len(self.frame)

    def __contains__(self, field: str) -> bool:
        return field in self.frame

    def __getitem__(self, field: str) -> list[str]:
        return self.frame[field].to_list() if field in self else [""] * len(self)

    def __setitem__(self, field: str, texts: Sequence[str]) -> None:
        self.frame = self.frame.with_columns(pl.Series(field, texts, pl.String))

    def drop(self, *fields: str) -> None:
        self.frame = self.frame.drop(fields, strict=False)

    def keep(self, rows: Sequence[bool]) -> None:
        self.frame = self.frame.filter(pl.Series(rows, dtype=pl.Boolean))

    def copy(self, field: str, target: str) -> None:
        self.frame = self.frame.with_columns(pl.col(field).alias(target))

    def place(self, row: int) -> Place:
        return Place(self._source, self.frame["line"][row])

    def sample(self, field: str) -> list[str]:
        return self.frame[field].head(SAMPLE_ROWS).to_list() if field in self else []

    def last(self, field: str) -> str:
        if not (field in self and len(self)):
            return ""
        column = self.frame[field]
        return str(column[-1] or column.filter(column != "").last() or "")

    def among(self, field: str, texts: Collection[str]) -> set[str]:
        if not (field in self and texts):
            return set()
        column = self.frame[field]
        found = column.is_in(list(texts))
        return set(column.filter(found).unique()) if found.any() else set()

    def distinct(self, fields: Sequence[str]) -> list[tuple[str, ...]]:
        if not fields:
            return [()]
        columns = [self.frame[field] for field in fields]
        firsts = numbered(*columns).firsts
        return list(zip(*(column.gather(firsts).to_list() for column in columns), strict=True))

    def translate(
        self, fields: Sequence[str], target: str, texts: Mapping[tuple[str, ...], str]
    ) -> None:
        if fields:
            joined = {APART.join(cells): text for cells, text in texts.items()}
            new = _joined(fields).replace_strict(joined, default="", return_dtype=pl.String)
        else:
            new = pl.lit(texts[()], pl.String)
        self.frame = self.frame.with_columns(new.alias(target))


def _joined(fields: Sequence[str]) -> pl.Expr:
    return pl.concat_str(fields, separator=APART) if fields[1:] else pl.col(fields[0])
