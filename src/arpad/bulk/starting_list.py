"""The list that a run starts from: a table, FIDE's list, or an earlier run's output."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from arpad.bulk import frames
from arpad.formats import (
    archives,
    columns,
    fields,
    files,
    grades,
    player_table,
    rating_list,
    sheets,
    unread_tables,
)
from arpad.formats.stream.rows import as_text, first_rows
from arpad.model import InputError, Month, Place, Player, RatingType, values
from arpad.model.errors import Faults
from arpad.sources.fide_lists import FideLists
from arpad.sources.published import whole_list

_MAX_BYTES = 10_000 * files.MB
"""An earlier run's output has a row for each of millions of players."""

_Row = tuple[dict[str, str], Place]


class Starter(NamedTuple):
    player: Player
    """With the details, but not the rating, which may have decimals."""
    place: Place
    pool: str = ""
    rating: float | None = None
    deviation: float | None = None
    volatility: float | None = None
    resume: str = ""
    from_fide: bool = False


def starters(
    source: files.FilePath | frames.Frame, options: files.ReadOptions, notes: list[str]
) -> Iterator[Starter]:
    """The lists are read as `rate` reads them, but a table's ratings may have decimals."""
    faults = Faults()
    if frames.library_of(source):
        rows = _of_frame(frames.to_polars(source).lazy().collect(), "the list", options, notes)
    else:
        with archives.only_member(source) as file:
            if reader := rating_list.fide_list_in(file, options.encoding):
                yield from _of_fide_list(reader)
                return
            rows = _of_table(file.whole(_MAX_BYTES), file.source, options, notes, faults)
    for cells, place in rows:
        try:
            yield from _of_row(cells, place)
        except InputError as error:
            faults.add(error)
    faults.raise_any()


def fide_starters(asked: FideLists, month: Month, notes: list[str]) -> Iterator[Starter]:
    with whole_list(asked, month, None, None, files.NO_OPTIONS) as reader:
        notes += (*reader.list.notes, f"The ratings are those of {reader.list.month}")
        yield from _of_fide_list(reader)


def _of_table(
    data: bytes, source: str, options: files.ReadOptions, notes: list[str], faults: Faults
) -> Iterator[_Row]:
    if data.startswith(sheets.PARQUET):  # An earlier run's output may be past a sheet's limits.
        try:
            return _of_frame(pl.read_parquet(io.BytesIO(data)), source, options, notes)
        except pl.exceptions.PolarsError:
            raise files.truncated("it is not a whole list of players", Place(source)) from None
    sheet, of_file = rating_list.table_of_players(data, source, options, faults)
    if not _has_ratings(sheet.layout):
        raise unread_tables.no_players_in(sheet, "ratings")
    notes += of_file
    return player_table.rows_in(sheet, notes)


def _has_ratings(layout: columns.Layout) -> bool:
    return not layout.fields.keys().isdisjoint(["rating", *RatingType])


def _of_frame(
    frame: pl.DataFrame, source: str, options: files.ReadOptions, notes: list[str]
) -> Iterator[_Row]:
    header = frame.columns
    layout = columns.attempted(header, options)
    layout = grades.checked(layout, header, lambda at: as_text(frame[:, [at]], 2).to_series())
    if not _has_ratings(layout):
        what = "players" if layout.fields.keys().isdisjoint(["name", "surname"]) else "ratings"
        raise unread_tables.no_players(header, layout, first_rows(frame), Place(source), what)
    columns.record_use(header, layout, options)
    found = player_table.list_fields(layout, frame.columns, notes)
    notes += layout.notes
    cells = as_text(frame.select(pl.nth(at).alias(field) for field, at in found.items()), 2)
    rows = ((row, Place(source, row.pop("line"))) for row in cells.iter_rows(named=True))
    return player_table.named_rows(rows, notes)


def _of_row(cells: dict[str, str], place: Place) -> Iterator[Starter]:
    """A column for each type of rating starts the pool of that name."""
    if cells.keys().isdisjoint(RatingType):
        yield _starter(cells, place)
        return
    for kind, rating in ({"standard": cells.get("rating", "")} | cells).items():
        if kind in tuple(RatingType):
            yield _starter(cells | {"rating": rating, "pool": kind}, place)


def _starter(cells: dict[str, str], place: Place) -> Starter:
    def number(field: str) -> float | None:
        text = cells.pop(field, "")
        return None if values.is_unrated(text) else values.parse_parameter(field, text, place)

    cells = cells.copy()
    figures = number("rating"), number("deviation"), number("volatility")
    player = fields.player(cells, place)
    return Starter(player, place, cells.get("pool", "").lower(), *figures, cells.get("resume", ""))


def _of_fide_list(reader: rating_list.ListReader) -> Iterator[Starter]:
    # A standard rating also starts the pools that have no list of their own.
    own_pool = "" if reader.list.type in (None, RatingType.STANDARD) else str(reader.list.type)
    for listed in reader.entries:
        place = Place(reader.list.source, listed.line)
        if not listed.standings:
            yield Starter(listed.player, place, own_pool, listed.player.rating, from_fide=True)
        for kind, (rating, k, _) in listed.standings.items():
            if rating or kind is RatingType.STANDARD:
                yield Starter(
                    replace(listed.player, k=k), place, kind.value, rating, from_fide=True
                )
