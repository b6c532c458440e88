"""A list of players with their ratings and K: FIDE's own, or any table of players."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePath
from typing import IO, NamedTuple, TextIO

from arpad.formats import fide_list, fields, files, sheets
from arpad.formats.columns import TableKind
from arpad.formats.files import Readable
from arpad.formats.pairings import require_distinct_ids
from arpad.formats.player_table import players_in
from arpad.identity import names
from arpad.model import InputError, Month, Place, Player, RatingType, values

_HEAD_BYTES = 200_000
_TYPES = (*RatingType,)
_DETAILS = ("federation", "sex", "title", "women_title", "born", "flag")
WHOLE_LIST = 100_000
"""FIDE's whole standard list is far longer. Absence from an extract proves nothing."""


class ListedRating(NamedTuple):
    """A player's figures on one of the three lists."""

    rating: int | None
    k: int | None
    games: int = 0
    """In the period that the list closes."""


class ListedPlayer(NamedTuple):
    player: Player
    """With the rating and K of the list's unnamed rating column, if it has one."""
    standings: Mapping[RatingType, ListedRating]
    """From the columns that name their type."""
    games: int = 0
    """The period's games that go with the unnamed rating column."""
    active: bool = True
    women_title: str | None = None
    line: int | None = None

    def standing(self, kind: RatingType, unnamed: RatingType) -> ListedRating | None:
        """The figures for one type, where the unnamed rating column is of the type `unnamed`."""
        named = self.standings.get(kind)
        if kind is not unnamed or (named and named.k):
            return named
        if named:
            return named._replace(k=self.player.k)
        return ListedRating(self.player.rating, self.player.k, self.games)


@dataclass(frozen=True)
class RatingList:
    source: str
    entries: tuple[ListedPlayer, ...] = field(repr=False)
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
    unused: tuple[str, ...] = field(default=(), repr=False)
    """The labels of columns that look as if they mattered."""


def read_list(
    path: Readable,
    *,
    only: Collection[Player] | None = None,
    month: Month | str | None = None,
    encoding: str | None = None,
) -> RatingList:
    """Read FIDE's list (TXT or XML, zipped or not) or a table of players.

    Of FIDE's list, `only` keeps the entries that may be these players. `month` says when a list
    that does not name its month was in force.
    """
    ids = {str(player.fide_id) for player in only or ()}
    unnumbered = {names.key(player.name) for player in only or () if player.fide_id is None}

    def wanted(id: str, name: str) -> bool:
        return only is None or id in ids or (bool(unnumbered) and names.key(name) in unnumbered)

    with open_list(path, month=month, encoding=encoding, wanted=wanted) as reader:
        return replace(reader.list, entries=tuple(reader.entries), size=reader.size)


@dataclass
class ListReader:
    """A list being read. `list` describes it, and `size` counts the players passed so far."""

    list: RatingList
    entries: Iterable[ListedPlayer] = ()
    size: int = 0


@contextmanager
def open_list(
    path: Readable,
    *,
    month: Month | str | None = None,
    encoding: str | None = None,
    wanted: fide_list.Wanted = lambda id, name: True,
    federation: str | None = None,
) -> Iterator[ListReader]:
    """Stream a list's entries. `wanted` and `federation` spare the reading of FIDE's others."""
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
                reader = ListReader(_described(head, source, member, month))
                reader.entries = _fide_entries(reader, text, head, wanted, federation)
                yield reader
                return
        table = _table(files.read_bytes(stream, source), source, month, encoding)
    entries = (each for each in table.entries if federation in (None, each.player.federation))
    yield ListReader(table, entries, table.size)


def _described(head: str, source: str, member: str, month: Month | None) -> RatingList:
    name = f"{member} {PurePath(source).name}"
    month = fide_list.stated_month(head) or month or fide_list.month_named(name)
    if fide_list.is_combined(head):
        return RatingList(source, (), 0, True, month, None, False, _TYPES)
    kinds = values.types_named(name)
    return RatingList(source, (), 0, True, month, kinds[0] if len(kinds) == 1 else None)


@contextmanager
def _unpacked(file: IO[bytes], source: str) -> Iterator[tuple[IO[bytes], str]]:
    """The list inside a zip archive and its name there, or else the file itself."""
    is_zip = file.read(4) == sheets.ZIP
    file.seek(0)
    try:
        members = files.packed_in(zipfile.ZipFile(file)) if is_zip else None
        if members is None:
            file.seek(0)
            yield file, ""
            return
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
    reader: ListReader, text: TextIO, head: str, wanted: fide_list.Wanted, federation: str | None
) -> Iterator[ListedPlayer]:
    def counted(id: str, name: str) -> bool:
        reader.size += 1
        return wanted(id, name)

    for cells, place in fide_list.entries(text, head, reader.list.source, counted):
        if federation is None or cells.get("federation", "").strip().upper() == federation:
            try:
                yield _fide_entry(cells, place)
            except InputError as error:
                raise InputError(error.cause, error.remedy, place) from None
    if reader.size == 0:
        raise InputError("the list has no players", "Download it again", Place(reader.list.source))


def _fide_entry(cells: Mapping[str, str], place: Place) -> ListedPlayer:
    def figures(rating: str, k: str) -> ListedRating:
        return _standing(cells.get(rating, ""), cells.get(k, ""), cells.get(f"{rating}_games", ""))

    rating, k, games = figures("rating", "k")
    federation, sex, title, women_title, born, active = _details(*map(cells.get, _DETAILS))
    name, id = values.clean(cells.get("name", "")), fields.player_id(cells.get("id", "").strip())
    player = Player(name, rating, id, k, born, None, None, sex, federation, title)
    named = {kind: figures(kind, f"{kind}_k") for kind in _TYPES if kind in cells}
    return ListedPlayer(player, named, games, active, women_title, place.line)


# Millions of rows hold few different cells, so each is read once.
@lru_cache(maxsize=1 << 16)
def _standing(rating: str, k: str, games: str) -> ListedRating:
    played = values.whole_number(games) or 0
    return ListedRating(values.parse_rating(rating), fields.k(k.strip(), None), played)


@lru_cache(maxsize=1 << 16)
def _details(
    *cells: str | None,
) -> tuple[str | None, str | None, str | None, str | None, int | None, bool]:
    federation, sex, title, women_title, born, flag = (values.clean(cell or "") for cell in cells)
    return (
        federation.upper() or None,
        fields.sex(sex) or ("F" if "w" in flag.lower() else None),
        fields.title(title),
        fields.title(women_title),
        fields.year_in(born),  # FIDE's birth years include slips, which must not bar the entry.
        "i" not in flag.lower(),
    )


def _table_entry(player: Player, row: sheets.SheetRow, columns: Mapping[str, int]) -> ListedPlayer:
    named = {
        kind: ListedRating(values.parse_rating(row.cell(columns[kind]), row.place), None)
        for kind in _TYPES
        if kind in columns
    }
    inactive = row.cell(columns.get("active")).lower() in ("false", "no", "n", "0", "inactive")
    return ListedPlayer(player, named, active=not inactive, line=row.place.line)


def _table(data: bytes, source: str, month: Month | None, encoding: str | None) -> RatingList:
    if sheets.is_binary_table(data):
        found = sheets.from_bytes(data, source)
    else:
        found = sheets.from_text(files.decode(data, source, encoding), source)
    candidates = [sheet for sheet in found.sheets if sheet.layout.kind is not TableKind.GAMES]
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
    entries = tuple(_table_entry(player, row, columns) for player, row in rows)
    named = tuple(kind for kind in RatingType if kind in columns)
    notes, read = found.notes, {row.place for _, row in rows}
    if nameless := [
        r.place.line for r in sheet.rows if r.place not in read and r.cell(columns.get("rating"))
    ]:
        notes += (f"Passed over for want of a name: line {values.some(nameless)}",)
    return RatingList(
        source,
        entries,
        len(rows),
        False,
        month,
        None,
        "rating" in columns,
        named,
        notes,
        tuple(sheet.layout.unused),
    )
