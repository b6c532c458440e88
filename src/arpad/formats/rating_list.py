"""A list of players with their ratings and K: FIDE's own, or any table of players."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableSequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple, TextIO

from arpad.formats import (
    archives,
    fide_list,
    fields,
    files,
    member_status,
    sheets,
    title_rows,
    unread_tables,
)
from arpad.formats.archives import UnpackedFile
from arpad.formats.column_map import Columns
from arpad.formats.columns import TableKind
from arpad.formats.files import NO_OPTIONS, Readable, ReadOptions
from arpad.formats.pairings import require_distinct_ids
from arpad.formats.player_table import is_aged, list_fields, players_in, rows_in
from arpad.identity import names
from arpad.model import InputError, Month, Place, Player, RatingType, values
from arpad.model.errors import Faults
from arpad.model.messages import warning
from arpad.model.values import quote

_HEAD_BYTES = 200_000
_MOST_UNREADABLE = 100
_LISTS = TableKind.PLAYERS, TableKind.CROSS_TABLE
_TYPES = (*RatingType,)
_DETAILS = ("federation", "sex", "title", "women_title", "born", "flag")
_ACTIVE = {
    **dict.fromkeys(("true", "yes", "y", "1", "x", "active"), True),
    **dict.fromkeys(("false", "no", "n", "0", "inactive"), False),
}
_OF_MEMBERS = re.compile(r"(?i)^(?:club |current )?(?:members|membership|roster|mitglieder)")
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
    born_assumed: bool = False
    """The birth year is worked out from an age, and may be one too late."""
    inactive_in: tuple[RatingType, ...] = ()
    """Where single lists were joined, those that flag the player as inactive."""
    status: str = "member"
    """A club's sheet may say that the player is a "guest", or has "gone"."""

    def is_active(self, kind: RatingType) -> bool:
        return self.active and kind not in self.inactive_in

    def seen_by(self, reported: Player) -> "ListedPlayer":
        """The entry with a report's birth year, where that fits the list's age."""
        born = self.player.born
        if self.born_assumed and born and reported.born == born - 1:
            return self._replace(player=replace(self.player, born=reported.born))
        return self

    def standing(self, kind: RatingType, unnamed: RatingType) -> ListedRating | None:
        """The figures for one type, where the unnamed rating column is of the type `unnamed`."""
        named = self.standings.get(kind)
        if kind is not unnamed or (named and named.k):
            return named
        if named:
            return named._replace(k=self.player.k)
        return ListedRating(self.player.rating, self.player.k, self.games)


def joined(entries: Mapping[RatingType, ListedPlayer]) -> ListedPlayer:
    """One player's entries on the lists of several types, with the details of the first."""
    first = next(iter(entries.values()))
    figures = {kind: each.standing(kind, kind) for kind, each in entries.items()}
    return first._replace(
        player=replace(first.player, rating=None, k=None),
        standings={kind: each for kind, each in figures.items() if each},
        games=0,
        active=True,
        inactive_in=tuple(kind for kind, each in entries.items() if not each.active),
    )


@dataclass(frozen=True)
class RatingList:
    source: str
    entries: tuple[ListedPlayer, ...] = field(repr=False)
    size: int
    """The players in the file, wanted or not."""
    from_fide: bool
    month: Month | None = None
    type: RatingType | None = None
    """The type of the unnamed rating column, where the file's name gives it.

    In a table without that column, it is the type of the only one that there is.
    """
    has_ratings: bool = True
    """Whether it has an unnamed rating column."""
    named_types: tuple[RatingType, ...] = ()
    notes: tuple[str, ...] = field(default=(), repr=False)
    unused: tuple[str, ...] = field(default=(), repr=False)
    """The labels of columns that look as if they mattered."""
    fetched: bool = field(default=False, repr=False, kw_only=True)
    """Arpad chose it for one of the events, so it says nothing about those of other types."""

    def rates(self, kind: RatingType, unnamed: RatingType | None) -> bool:
        """Whether it has this type, where a column that names none is of the type `unnamed`."""
        return kind in self.named_types or (self.has_ratings and kind is (self.type or unnamed))


def read_list(
    path: Readable,
    *,
    only: Collection[Player] | None = None,
    month: Month | str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
) -> RatingList:
    """Read FIDE's list (TXT or XML, zipped or not) or a table of players.

    Of FIDE's list, `only` keeps the entries that may be these players. `month` says when a list
    that does not name its month was in force. `columns` says what a table's columns hold.
    """
    options = ReadOptions.of(encoding, columns)
    found = list_in(path, options, only, month)
    options.require_columns_found()
    return found


def list_in(
    path: Readable,
    options: ReadOptions,
    only: Collection[Player] | None = None,
    month: Month | str | None = None,
) -> RatingList:
    """As `read_list`, for one of a command's several files."""
    ids = {str(player.id) for player in only or ()}
    unnumbered = {player.name for player in only or () if player.fide_id is None}
    may_be_one = names.sieve(unnumbered)

    def wanted(id: str, name: str) -> bool:
        return only is None or id in ids or (bool(unnumbered) and may_be_one(name))

    with open_list(path, month=month, options=options, wanted=wanted) as reader:
        return replace(reader.list, entries=tuple(reader.entries), size=reader.size)


class UnreadableEntry(NamedTuple):
    id: str
    name: str
    line: int | None
    cause: str


@dataclass
class ListReader:
    """A list being read. `list` describes it, and `size` counts the players passed so far."""

    list: RatingList
    entries: Iterable[ListedPlayer] = ()
    size: int = 0
    stated_month: Month | None = None
    """In the header of FIDE's list, which a file's name or date cannot contradict."""
    unreadable: MutableSequence[UnreadableEntry] | None = None
    """If it is set, a few bad entries of FIDE's list go here, since nobody can correct those."""


@contextmanager
def open_list(
    path: Readable,
    *,
    month: Month | str | None = None,
    options: ReadOptions = NO_OPTIONS,
    wanted: fide_list.Wanted = lambda id, name: True,
    federation: str | None = None,
) -> Iterator[ListReader]:
    """Stream a list's entries. `wanted` and `federation` spare the reading of FIDE's others."""
    month = None if month is None else values.parse_month(month)
    with archives.only_member(path) as file:
        if reader := fide_list_in(file, options.encoding, month, wanted, federation):
            yield reader
            return
        table = _table(file.whole(), file.source, month, options)
    entries = (each for each in table.entries if federation in (None, each.player.federation))
    yield ListReader(table, entries, table.size)


def fide_list_in(
    file: UnpackedFile,
    encoding: str | None,
    month: Month | None = None,
    wanted: fide_list.Wanted = lambda id, name: True,
    federation: str | None = None,
) -> ListReader | None:
    """A reader for the file, if it is FIDE's list."""
    start = file.head[:_HEAD_BYTES]
    if sheets.is_binary_table(start):
        return None
    codec = files.encoding_of(start, file.source, encoding)
    head = start.decode(codec, "replace").replace("\r", "\n").lstrip("\ufeff")
    if not fide_list.is_fide_list(head):
        return None
    described = _described(head, file.source, month)
    reader = ListReader(replace(described, notes=files.guess_notes(codec, encoding)))
    reader.stated_month = fide_list.stated_month(head)
    reader.entries = _fide_entries(reader, file.text(codec, "replace"), head, wanted, federation)
    return reader


def _described(head: str, source: str, month: Month | None) -> RatingList:
    # The name of the file inside an archive comes first, since the archive may have been renamed.
    archive, _, member = PurePath(source).name.partition(" [")
    name, combined = f"{member} {archive}", fide_list.is_combined(head)
    kinds = [] if combined else values.types_named(name)
    return RatingList(
        source=source.removesuffix(f" [{member}"),
        entries=(),
        size=0,
        from_fide=True,
        month=fide_list.stated_month(head) or month or fide_list.month_named(name),
        type=kinds[0] if len(kinds) == 1 else None,
        has_ratings=not combined,
        named_types=_TYPES if combined else (),
    )


def _fide_entries(
    reader: ListReader, text: TextIO, head: str, wanted: fide_list.Wanted, federation: str | None
) -> Iterator[ListedPlayer]:
    def counted(id: str, name: str) -> bool:
        reader.size += 1
        return wanted(id, name)

    faults = Faults()
    with faults.caught():
        for cells, place in fide_list.entries(text, head, reader.list.source, counted):
            if federation is None or cells.get("federation", "").strip().upper() == federation:
                try:
                    yield _fide_entry(cells, place)
                except InputError as error:
                    if reader.unreadable is None or len(reader.unreadable) >= _MOST_UNREADABLE:
                        faults.add(InputError(error.cause, error.remedy, place))
                    else:
                        id, name = (values.clean(cells.get(f, "")) for f in ("id", "name"))
                        reader.unreadable.append(UnreadableEntry(id, name, place.line, error.cause))
    faults.raise_any()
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
    played = 0 if values.is_blank(games.strip()) else values.parse_game_count(games)
    return ListedRating(values.parse_rating(rating.strip()), fields.k(k.strip(), None), played)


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


def _table_entry(player: Player, cells: Mapping[str, str], place: Place) -> ListedPlayer:
    kinds = [kind for kind in _TYPES if kind in cells]
    games = _standing("", "", cells.get("period_games", "")).games
    # A column of K that names no type goes with the unnamed rating column, or else with all.
    k = "" if "rating" in cells else cells.get("k", "")
    named = {kind: _standing(cells[kind], cells.get(f"{kind}_k") or k, "") for kind in kinds}
    if len(kinds) == 1 and "rating" not in cells:
        named = {kind: standing._replace(games=games) for kind, standing in named.items()}
    active = _is_active(cells.get("active", "")) and cells.get("flag") not in ("i", "wi")
    return ListedPlayer(player, named, games, active, line=place.line, born_assumed=is_aged(cells))


def _is_active(text: str) -> bool:
    if values.is_blank(text) or text.lower() in _ACTIVE:
        return _ACTIVE.get(text.lower(), True)
    raise InputError(f"{quote(text)} does not say whether the player is active", "Write yes or no")


def table_of_players(
    data: bytes, source: str, options: ReadOptions, faults: Faults
) -> tuple[sheets.Sheet, list[str]]:
    """The file's table of players, and the notes on it.

    Of several, that on a sheet called Members is taken, or else the fullest.
    """
    if sheets.is_binary_table(data):
        found = sheets.from_bytes(data, source, options)
    elif (text := files.decode(data, source, options.encoding)).content.lstrip().startswith("{"):
        found = sheets.from_json(text, source, options)
    else:
        found = sheets.from_text(text, source, options, faults)
    candidates = [sheet for sheet in found.sheets if sheet.layout.kind in _LISTS]
    sheet = max(
        candidates,
        key=lambda s: (bool(_OF_MEMBERS.search(s.name)), len(s.layout.fields)),
        default=None,
    )
    if not (sheet and next(rows_in(sheet, []), None)):
        faults.raise_any()
        if found.unread and not sheet:
            raise unread_tables.no_players_in(found.unread[0], "players")
        raise InputError(
            "no players were found",
            "Give FIDE's list of 2012 or later, or a table with the column name and rows below it",
            Place(source),
        )
    notes = [*found.notes, *title_rows.national_ratings(sheet)]
    if len(candidates) > 1:
        note = "Of {} tables of players, only {} is used. To use another, call its sheet Members"
        notes.append(warning(note, len(candidates), sheet.header.place.file))
    return sheet, notes


def _table(data: bytes, source: str, month: Month | None, options: ReadOptions) -> RatingList:
    faults = Faults()
    sheet, notes = table_of_players(data, source, options, faults)
    columns = list_fields(sheet.layout, sheet.header.cells, [])
    rows, entries = list(players_in(sheet, notes, faults, month)), []
    with faults.caught():
        require_distinct_ids((player, row.place) for player, row in rows)
    statuses = dict(zip(map(id, sheet.rows), member_status.statuses(sheet), strict=True))
    for player, row in rows:
        try:
            cells = {field: row.cell(at) for field, at in columns.items()}
            entries.append(
                _table_entry(player, cells, row.place)._replace(status=statuses[id(row)])
            )
        except InputError as error:
            faults.add(InputError(error.cause, error.remedy, row.place))
    kinds = tuple(kind for kind in _TYPES if kind in columns)
    faults.raise_any()
    return RatingList(
        source=source,
        entries=tuple(entries),
        size=len(rows),
        from_fide=False,
        month=month,
        type=kinds[0] if len(kinds) == 1 and "rating" not in columns else None,
        has_ratings="rating" in columns,
        named_types=kinds,
        notes=tuple(notes),
        unused=tuple(sheet.layout.unused),
    )
