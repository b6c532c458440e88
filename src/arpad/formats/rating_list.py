"""A list of players with their ratings and K: FIDE's own, or any table of players."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import IO, NamedTuple

from arpad import names, values
from arpad.formats import fide_list, fields, files, sheets
from arpad.formats.columns import Kind
from arpad.formats.files import FilePath
from arpad.formats.pairings import require_distinct_ids
from arpad.formats.player_table import players_in
from arpad.model import InputError, Month, Place, Player, RatingType

_HEAD_BYTES = 200_000


class Standing(NamedTuple):
    """A player's figures on one of the three lists."""

    rating: int | None
    k: int | None


class Listed(NamedTuple):
    player: Player
    """With the rating and K of the list's unnamed rating column, if it has one."""
    standings: Mapping[RatingType, Standing]
    """From the columns that name their type."""


@dataclass(frozen=True)
class RatingList:
    source: str
    entries: tuple[Listed, ...] = field(repr=False)
    size: int
    """The players in the file, wanted or not."""
    from_fide: bool
    month: Month | None = None
    type: RatingType | None = None
    """The type of the unnamed rating column, where the file's name gives it."""
    has_ratings: bool = True
    """Whether it has an unnamed rating column."""
    named_types: tuple[RatingType, ...] = ()
    notes: tuple[str, ...] = field(default=(), repr=False)


def read_list(
    path: FilePath,
    *,
    only: Collection[Player] | None = None,
    month: Month | str | None = None,
    encoding: str | None = None,
) -> RatingList:
    """Read FIDE's list (TXT or XML, zipped or not) or a table of players.

    Of FIDE's list, `only` keeps the entries that may be these players. `month` says when a list
    that does not name its month was in force.
    """
    source = str(path)
    month = None if month is None else values.parse_month(month)
    with files.opened(path) as file, _unpacked(file, source) as (stream, member):
        start = stream.read(_HEAD_BYTES)
        stream.seek(0)
        if not start.strip():
            raise files.empty(source)
        if not sheets.is_binary_table(start):
            codec = files.encoding_of(start, source, encoding)
            head = start.decode(codec, "replace").replace("\r", "\n").lstrip("\ufeff")
            if fide_list.is_fide_list(head):
                text = io.TextIOWrapper(stream, codec, errors="replace")
                name = f"{member} {PurePath(source).name}"
                month = fide_list.stated_month(head) or month or fide_list.month_named(name)
                entries, size = _fide_entries(text, head, source, only)
                if fide_list.is_combined(head):
                    return RatingList(
                        source, entries, size, True, month, None, False, (*RatingType,)
                    )
                kinds = values.types_named(name)
                kind = kinds[0] if len(kinds) == 1 else None
                return RatingList(source, entries, size, True, month, kind)
        return _table(files.read_bytes(stream, source), source, month, encoding)


@contextmanager
def _unpacked(file: IO[bytes], source: str) -> Iterator[tuple[IO[bytes], str]]:
    """The list inside a zip archive and its name there, or else the file itself."""
    is_zip = file.read(4) == sheets.ZIP
    file.seek(0)
    try:
        members = zipfile.ZipFile(file).infolist() if is_zip else []
        if not is_zip or any(m.filename in ("[Content_Types].xml", "mimetype") for m in members):
            file.seek(0)
            yield file, ""
            return
        members = [m for m in members if not (m.is_dir() or m.filename.startswith("__MACOSX"))]
        if len(members) != 1:
            cause = f"the archive holds {values.count(len(members), 'file')}"
            raise InputError(cause, "Unpack it and name the list", Place(source))
        if members[0].file_size > fide_list.MAX_CHARACTERS:
            raise files.too_large(source, f"{fide_list.MAX_CHARACTERS // files.MB:,} MB unpacked")
        with zipfile.ZipFile(file).open(members[0]) as member:
            yield member, members[0].filename
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise files.truncated(
            "the archive is cut short, damaged or locked", Place(source)
        ) from None


def _fide_entries(
    text: io.TextIOWrapper, head: str, source: str, only: Collection[Player] | None
) -> tuple[tuple[Listed, ...], int]:
    ids = {str(player.fide_id) for player in only or ()}
    unnumbered = {names.key(player.name) for player in only or () if player.fide_id is None}
    size = 0

    def wanted(id: str, name: str) -> bool:
        nonlocal size
        size += 1
        return only is None or id in ids or (bool(unnumbered) and names.key(name) in unnumbered)

    entries = []
    for raw, place in fide_list.entries(text, head, source, wanted):
        cells = {field: values.clean(cell) for field, cell in raw.items()}
        # FIDE's birth years include slips, which must not bar the rest of the entry.
        year = fields.year_in(cells.pop("born", ""))
        player = replace(fields.player(cells, place), born=year)
        entries.append(Listed(player, _standings(cells, place)))
    if size == 0:
        raise InputError("the list has no players", "Download it again", Place(source))
    return tuple(entries), size


def _standings(cells: Mapping[str, str], place: Place) -> dict[RatingType, Standing]:
    return {
        kind: Standing(
            values.parse_rating(cells[kind], place), fields.k(cells.get(f"{kind}_k", ""), place)
        )
        for kind in RatingType
        if kind in cells
    }


def _table(data: bytes, source: str, month: Month | None, encoding: str | None) -> RatingList:
    if sheets.is_binary_table(data):
        found = sheets.from_bytes(data, source)
    else:
        found = sheets.from_text(files.decode(data, source, encoding), source)
    candidates = [sheet for sheet in found.sheets if sheet.layout.kind is not Kind.GAMES]
    sheet = max(candidates, key=lambda sheet: len(sheet.layout.fields), default=None)
    rows = list(players_in(sheet)) if sheet else []
    if not (sheet and rows):
        raise InputError(
            "no players were found",
            "Give FIDE's list of 2012 or later, or a table with the column name and rows below it",
            Place(source),
        )
    require_distinct_ids((player, row.place) for player, row in rows)
    columns = sheet.layout.fields
    entries = tuple(
        Listed(player, _standings({f: row.cell(at) for f, at in columns.items()}, row.place))
        for player, row in rows
    )
    named = tuple(kind for kind in RatingType if kind in columns)
    return RatingList(
        source, entries, len(rows), False, month, None, "rating" in columns, named, found.notes
    )
