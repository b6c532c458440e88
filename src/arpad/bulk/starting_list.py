"""The list that a run starts from: a table, FIDE's list, or an earlier run's output."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from arpad.bulk import frames
from arpad.formats import archives, columns, fields, files, player_table, rating_list, sheets
from arpad.formats.stream.rows import as_text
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
    source: files.FilePath | frames.Frame, encoding: str | None, notes: list[str]
) -> Iterator[Starter]:
    """The lists are read as `rate` reads them, but a table's ratings may have decimals."""
    faults = Faults()
    if frames.library_of(source):
        rows = _of_frame(frames.to_polars(source).lazy().collect(), "the list", notes)
    else:
        with archives.only_member(source) as file:
            if reader := rating_list.fide_list_in(file, encoding):
                yield from _of_fide_list(reader)
                return
            rows = _of_table(file.whole(_MAX_BYTES), file.source, encoding, notes, faults)
    for cells, place in rows:
        try:
            yield from _of_row(cells, place)
        except InputError as error:
            faults.add(error)
    faults.raise_any()


def fide_starters(asked: FideLists, month: Month, notes: list[str]) -> Iterator[Starter]:
    with whole_list(asked, month, None, None, None) as reader:
        notes += (*reader.list.notes, f"The ratings are those of {reader.list.month}")
        yield from _of_fide_list(reader)


def _of_table(
    data: bytes, source: str, encoding: str | None, notes: list[str], faults: Faults
) -> Iterator[_Row]:
    if data.startswith(sheets.PARQUET):  # An earlier run's output may be past a sheet's limits.
        try:
            return _of_frame(pl.read_parquet(io.BytesIO(data)), source, notes)
        except pl.exceptions.PolarsError:
            raise files.truncated("it is not a whole list of players", Place(source)) from None
    sheet, of_file = rating_list.table_of_players(data, source, encoding, faults)
    _with_ratings(sheet.layout, source)
    notes += of_file
    return player_table.rows_in(sheet, notes)


def _with_ratings(layout: columns.Layout | None, source: str) -> columns.Layout:
    if layout is None or layout.fields.keys().isdisjoint(["rating", *RatingType]):
        raise InputError(
            "no ratings were found", "Give a table with the columns name and rating", Place(source)
        )
    return layout


def _of_frame(frame: pl.DataFrame, source: str, notes: list[str]) -> Iterator[_Row]:
    layout = _with_ratings(columns.layout_of(frame.columns), source)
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
