"""Data frames in and out: Polars, pandas or Arrow, as the caller has them."""

from typing import Any, Protocol, TypeAlias

import numpy as np
import polars as pl
from typing_extensions import TypeVar

from arpad.formats.files import FilePath, Upload
from arpad.sources.addresses import Address

Frame = Any
"""A frame on its way through the readers, which tell its library when they meet it."""


class FrameLike(Protocol):
    """A Polars DataFrame or LazyFrame, a pandas DataFrame, or an Arrow table."""

    @property
    def columns(self) -> object: ...


FrameKind = TypeVar("FrameKind", bound=FrameLike, default=pl.DataFrame)
"""The kind of frame that the caller gave, and gets back. Files and LazyFrames give Polars's."""
Games: TypeAlias = FilePath | Address | Upload | pl.LazyFrame | FrameKind
"""A file, a glob or a frame of games."""


def library_of(thing: object) -> str | None:
    homes = {kind.__module__.partition(".")[0] for kind in type(thing).__mro__}
    return next((name for name in ("polars", "pandas", "pyarrow") if name in homes), None)


def is_frame(thing: object) -> bool:
    return bool(library_of(thing)) and hasattr(type(thing), "columns")


def to_polars(frame: Frame) -> pl.DataFrame | pl.LazyFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame
    if library_of(frame) == "pyarrow":
        return pl.DataFrame(frame)
    # Polars's own conversion needs PyArrow, and refuses a column of mixed types.
    index = [(frame.index.name, frame.index.to_series())] if frame.index.name else []
    return pl.DataFrame({str(name): _column(column) for name, column in (*index, *frame.items())})


def _column(column: Any) -> pl.Series:
    if column.dtype.kind == "M":
        return pl.Series(column.to_numpy("datetime64[us]"))  # In UTC, if it has a zone.
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
        return pl.Series(column.to_numpy())
    codes, distinct = column.factorize()  # A missing value has the code -1.
    return pl.Series([*map(str, distinct), None], dtype=pl.String).gather(codes)


def converted(frame: pl.DataFrame, library: str | None) -> Frame:
    if library == "pandas":
        import pandas

        return pandas.DataFrame({column.name: column.to_numpy() for column in frame})
    return frame.to_arrow() if library == "pyarrow" else frame


def as_table(frame: Frame) -> pl.DataFrame:
    """A result's frame back in Polars's form. In pandas, a blank is NaN."""
    return to_polars(frame).lazy().fill_nan(None).collect()
