"""What the commands for many games share."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arpad.cli.output import require_writable
from arpad.model import values

if TYPE_CHECKING:
    import polars as pl

PARQUET = {".parquet": "parquet"}
FILE = click.Path(dir_okay=False, path_type=Path)

cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Read the files on this Dask scheduler's workers."
)
drift = click.option(
    "--drift",
    metavar="POINTS",
    help="In whole-history rating, how far a strength typically moves in a year.  [default: 50]",
)


def prepare(
    files: tuple[object, ...], rating_list: object, plot: Path | None, *others: Path | None
) -> list[object]:
    """Check the paths to be written before any work, and return those that are read."""
    from arpad.formats.archives import expanded

    read = [*expanded(each for each in files if isinstance(each, str)), rating_list]
    for path in filter(None, (plot, *others)):
        require_writable(path, read)
        read.append(str(path))
    if plot:
        from arpad.output.plots import require_picture

        require_picture(plot)
    return read


def require_parquet(history_file: Path | None) -> None:
    if history_file and history_file.suffix.lower() not in PARQUET:
        raise click.UsageError("End --history in .parquet.")


def parse_limit(limit: str | None) -> int | None:
    return None if limit is None else values.bounded(limit, "limit", 0, 1_000_000_000)


def as_parquet(frame: "pl.DataFrame") -> bytes:
    frame.write_parquet(data := io.BytesIO())
    return data.getvalue()
