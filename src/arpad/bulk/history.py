"""Ratings over time: everyone's to a Parquet file, and chosen players' kept in memory."""

import io
import tempfile
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from arpad.bulk.kernels import Players
from arpad.bulk.rater import RatingArrays
from arpad.bulk.roster import Roster
from arpad.bulk.scratch import using_temporary_files
from arpad.identity import search
from arpad.model import InputError
from arpad.model.values import quote, some
from arpad.saving import replacing

_ROWS_A_PART = 2_000_000


def everyone(roster: Roster) -> pl.DataFrame:
    return pl.DataFrame({"name": roster.names, "pool": roster.pools, "id": id_column(roster)})


def chosen(players: pl.DataFrame, wanted: str | int | Collection[str | int]) -> list[int]:
    """Each wanted player's rows, in all their pools. `players` has the columns of `everyone`."""
    numbers = []
    for who in map(str, [wanted] if isinstance(wanted, str | int) else wanted):
        found = (
            (players["id"].cast(pl.String) == who).arg_true().to_list()
            or (players["name"] == who).arg_true().to_list()
            or search.fitting(who, ((name, n) for n, name in enumerate(players["name"])))
            # An engine's name may be one long word.
            or players["name"].str.contains(who or "\n", literal=True).arg_true().to_list()
        )
        if not found:
            raise search.no_such_player(who)
        if players[found]["pool"].is_duplicated().any():
            rows = players[found].select("name", "id", "pool").iter_rows()
            bearers = some(f"{name} ({id or pool})" for name, id, pool in rows)
            raise InputError(f"{quote(who)} could be {bearers}", "Give more of the name, or the id")
        numbers += found
    return numbers


def columns(figures: RatingArrays, size: int) -> dict[str, pl.Series]:
    blank = np.full(size, np.nan)
    shown = {name: getattr(figures, name) for name in ("rating", "deviation", "volatility")}
    return {
        name: pl.Series(blank if each is None else each, nan_to_null=True)
        for name, each in shown.items()
    }


class HistoryRecorder:
    """A `Recorder`. Rows for the file wait in parts on disk, so memory does not grow with them."""

    def __init__(self, roster: Roster, path: Path | None, followed: Collection[int]) -> None:
        self._path, self._followed = path, list(followed)
        self._who = everyone(roster)
        self._kept: list[pl.DataFrame] = []
        self._waiting: list[pl.DataFrame] = []
        self._parts: list[Path] = []
        self._size = 0
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def __call__(self, players: Players, seconds: np.ndarray | int, figures: RatingArrays) -> None:
        times = (1000 * np.broadcast_to(seconds, players.shape)).astype("datetime64[ms]")
        rows = pl.DataFrame({"player": players, "time": times, **columns(figures, len(players))})
        if self._followed:
            self._kept.append(rows.filter(pl.col("player").is_in(self._followed)))
        if self._path:
            self._waiting.append(rows)
            self._size += len(rows)
            if self._size >= _ROWS_A_PART:
                self._flush()

    def _named(self, parts: list[pl.DataFrame]) -> pl.DataFrame:
        rows = pl.concat(parts, rechunk=True)
        return self._who[rows["player"]].hstack(rows.drop("player"))

    def _flush(self) -> None:
        self._named(self._waiting).write_parquet(data := io.BytesIO(), compression="lz4")
        with using_temporary_files():
            self._folder = self._folder or tempfile.TemporaryDirectory()
            self._parts.append(Path(self._folder.name, f"{len(self._parts)}.parquet"))
            self._parts[-1].write_bytes(data.getbuffer())
        self._waiting, self._size = [], 0

    def finish(self) -> pl.DataFrame | None:
        """Write the file, and return the followed players' rows."""
        if self._waiting:
            self._flush()
        if self._path and self._folder:
            # Polars takes open files, whatever their names, but may wrap the system's errors.
            with self._folder, replacing(self._path) as draft, ExitStack() as stack:
                parts: list[IO[bytes]] = [
                    stack.enter_context(part.open("rb")) for part in self._parts
                ]
                try:
                    pl.scan_parquet(parts).sink_parquet(stack.enter_context(draft.open("wb")))
                except pl.exceptions.PolarsError as error:
                    raise OSError(str(error)) from None
        return self._named(self._kept) if self._kept else None


def id_column(roster: Roster) -> pl.Series:
    if all(id is None or isinstance(id, int) for id in roster.ids):
        return pl.Series(roster.ids, dtype=pl.Int64)
    return pl.Series([id and str(id) for id in roster.ids], dtype=pl.String)
