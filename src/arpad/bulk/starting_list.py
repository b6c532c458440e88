"""The list that a run starts from: a table, FIDE's list, or an earlier run's output."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from arpad.bulk import frames
from arpad.formats import columns, fide_list, fields, files, sheets
from arpad.formats.player_table import cells_in
from arpad.formats.rating_list import open_list
from arpad.formats.stream.rows import as_text
from arpad.model import InputError, Place, Player, RatingType, values

_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


class Starter(NamedTuple):
    player: Player
    """With the details, but not the rating, which may have decimals."""
    place: Place
    pool: str = ""
    rating: float | None = None
    deviation: float | None = None
    volatility: float | None = None
    resume: str = ""


def starters(source: files.FilePath | frames.Frame, encoding: str | None) -> Iterator[Starter]:
    if frames.library_of(source):
        yield from _of_frame(frames.to_polars(source).lazy().collect(), "the list")
        return
    name = str(source)
    with files.opened(source) as file:
        head = file.read(4096)
        start = head.decode(errors="replace").lstrip("\ufeff \r\n")
        packed = head.startswith(sheets.ZIP) and name.lower().endswith(".zip")
        if packed or fide_list.is_fide_list(start):
            yield from _of_fide_list(name, encoding)
            return
        data = head + file.read()
    if not data.strip():
        raise files.empty(name)
    yield from _of_file(data, start, name, encoding)


def _of_file(data: bytes, start: str, source: str, encoding: str | None) -> Iterator[Starter]:
    try:
        if data.startswith(sheets.PARQUET):
            return _of_frame(pl.read_parquet(io.BytesIO(data)), source)
        if start.startswith("{"):
            rows = json.loads(data)["players"]
            texts = [
                {name: "" if cell is None else str(cell) for name, cell in row.items()}
                for row in rows
            ]
            return _of_frame(pl.DataFrame(texts), source)
    except (
        pl.exceptions.PolarsError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        RecursionError,
    ):
        raise files.truncated("it is not a whole list of players", Place(source)) from None
    if sheets.is_binary_table(data):
        found = sheets.from_bytes(data, source)
    else:
        found = sheets.from_text(files.decode(data, source, encoding), source)
    sheet = next(
        (each for each in found.sheets if each.layout.kind is not columns.TableKind.GAMES), None
    )
    _fields(sheet and sheet.layout, source)
    assert sheet is not None
    return (s for row in sheet.rows for s in _of_row(cells_in(sheet, row), row.place))


def _fields(layout: columns.Layout | None, source: str) -> Mapping[str, int]:
    if layout is None or layout.fields.keys().isdisjoint(["rating", *RatingType]):
        raise InputError(
            "no ratings were found", "Give a table with the columns name and rating", Place(source)
        )
    return layout.fields


def _of_frame(frame: pl.DataFrame, source: str) -> Iterator[Starter]:
    found = _fields(columns.layout_of(frame.columns), source)
    cells = as_text(frame.select(pl.nth(at).alias(field) for field, at in found.items()), 2)
    rows = cells.iter_rows(named=True)
    return (s for row in rows for s in _of_row(row, Place(source, row.pop("line"))))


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
        unrated = values.is_blank(text) or text.lower() in ("0", "unrated")
        return None if unrated else values.parse_parameter(field, text, place)

    cells = {field: _FORMULA_GUARD.sub("", cell) for field, cell in cells.items()}
    figures = number("rating"), number("deviation"), number("volatility")
    player = fields.player(cells, place)
    if not (player.name or player.id):
        raise InputError("this player has no name", "Name them, or delete the row", place)
    return Starter(player, place, cells.get("pool", "").lower(), *figures, cells.get("resume", ""))


def _of_fide_list(path: str, encoding: str | None) -> Iterator[Starter]:
    with open_list(path, encoding=encoding) as reader:
        for listed in reader.entries:
            place = Place(path, listed.line)
            if not listed.standings:
                yield Starter(listed.player, place, "", listed.player.rating)
            for kind, (rating, k, _) in listed.standings.items():
                if rating or kind is RatingType.STANDARD:
                    yield Starter(replace(listed.player, k=k), place, kind.value, rating)
