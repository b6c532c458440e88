"""Any file of games. The format is told from the content, not the name."""

from arpad.formats import archives, files, pages, sheets, unread_tables
from arpad.formats.columns import TableKind
from arpad.formats.crosstable import read_crosstable
from arpad.formats.fide_list import is_fide_list
from arpad.formats.files import MAX_REPORT_BYTES, Readable, ReadOptions, Text
from arpad.formats.game_records import GameRecord
from arpad.formats.game_table import read_games
from arpad.formats.pgn import is_pgn, read_pgn
from arpad.formats.player_card import read_card
from arpad.formats.start_list import StartList, read_start_list
from arpad.formats.tidying.rewriting import PlainTable, plain_tables
from arpad.formats.trf import is_trf, read_trf
from arpad.model import InputError, Place, RatingType, Tournament
from arpad.model.errors import Faults
from arpad.model.messages import Message, joined

Content = Tournament | list[GameRecord]
"""What one file or sheet holds: a whole report, or single games that are yet to be gathered."""

_LIST_HEADER_BYTES = 4096


class OnlyPlayersError(InputError):
    """A file of players, where one of games was wanted."""


def contents_of(path: Readable, options: ReadOptions, faults: Faults) -> list[Content | StartList]:
    """What is sound in a file, packed or not. What is wrong with it goes to `faults`."""
    found, room = [], MAX_REPORT_BYTES
    with faults.caught():
        for file in archives.members(path):
            # FIDE's list is known by its start, since it is far over the limit for a report.
            if is_fide_list(_in_ascii(file.head[:_LIST_HEADER_BYTES])):
                raise _only_players("a rating list", file.source)
            data = file.whole(room)
            room -= len(data)
            with faults.caught():
                found += parse(data, file.source, options, faults)
    return found


def _in_ascii(data: bytes) -> str:
    return data.replace(b"\0", b"").decode("ascii", "ignore")


def parse(
    data: bytes, source: str, options: ReadOptions, faults: Faults
) -> list[Content | StartList]:
    if sheets.is_binary_table(data):
        return of_sheets(sheets.from_bytes(data, source, options), source, options, faults)
    return parse_text(files.decode(data, source, options.encoding), source, options, faults)


def parse_text(
    text: Text, source: str, options: ReadOptions, faults: Faults
) -> list[Content | StartList]:
    own = Faults()
    found: list[Content | StartList] = []
    with own.caught():
        if is_pgn(text.content):
            found.append(read_pgn(text, source, options, own))
        elif is_fide_list(text.content[:_LIST_HEADER_BYTES]):
            raise _only_players("a rating list", source)
        elif is_trf(text.content):
            found.append(read_trf(text, source, options, own))
        else:
            found += of_sheets(sheets.from_text(text, source, options, own), source, options, own)
    try:
        own.raise_any()
    except InputError as error:
        # A wrongly guessed encoding may be the real cause.
        first, *others = error.faults
        remedy = joined(". ", [first.remedy, *text.notes])
        faults.add(type(first)(first.cause, remedy, first.place, others))
    return found


def of_sheets(
    found: sheets.Sheets, source: str, options: ReadOptions, faults: Faults
) -> list[Content | StartList]:
    found = with_unread_games(found, source, options)
    notes = list(found.notes)
    with_games = [sheet for sheet in found.sheets if sheet.layout.kind is not TableKind.PLAYERS]
    if not with_games:
        return [_start_list(found, source, faults)]
    if len(with_games) < len(found.sheets):
        note = "The {} also has a table of players. To use it, give the file as {rating_list}"
        notes.append(Message(note, "page" if found.from_page else "workbook"))
    of_games = [sheet for sheet in with_games if sheet.layout.kind is TableKind.GAMES]
    tables = {id(t.sheet.header.place): t for t in plain_tables(of_games, options, faults)}
    contents: list[Content | StartList] = []
    for sheet in with_games:
        with faults.caught():
            if sheet.layout.kind is TableKind.CARD:
                contents.append(read_card(sheet, notes, faults))
            elif sheet.layout.kind is TableKind.CROSS_TABLE:
                contents.append(read_crosstable(sheet, notes, faults))
            elif table := tables.get(id(sheet.header.place)):
                contents.append(_games(table, notes, options, faults))
    return contents


def with_unread_games(found: sheets.Sheets, source: str, options: ReadOptions) -> sheets.Sheets:
    """Refuse a file whose tables of games all lack a column, and note any single one that does."""
    found = unread_tables.without_false_lists(found, options)
    lost = list(filter(unread_tables.looks_like_games, found.unread))
    if any(sheet.layout.kind is not TableKind.PLAYERS for sheet in found.sheets):
        return found._replace(notes=unread_tables.with_notes_on(lost, found.notes))
    if lost or (found.unread and not found.sheets):
        raise unread_tables.no_games_in((lost or found.unread)[0])
    if not found.sheets:
        raise _no_table(source, found.from_page)
    return found


def _games(
    table: PlainTable, notes: list[str], options: ReadOptions, faults: Faults
) -> list[GameRecord]:
    sheet, event, own = table
    records = read_games(sheet, [*notes, *own, *(event.notes if event else ())], options, faults)
    return [record._replace(details=event) for record in records] if event else records


def _start_list(found: sheets.Sheets, source: str, faults: Faults) -> StartList:
    """Only a table with start numbers may be one."""
    unwanted = _only_players("a table of players", source, found.from_page)
    known = found.sheets[0].layout.fields.keys()
    if not found.from_page and known.isdisjoint(("rank", "rating", *RatingType)):
        remedy = joined(". ", (unwanted.remedy, unread_tables.if_it_holds_games(found.sheets[0])))
        raise OnlyPlayersError(unwanted.cause, remedy, unwanted.place)
    if len(found.sheets) > 1 or "rank" not in found.sheets[0].layout.fields:
        raise unwanted
    own = Faults()
    with own.caught():
        start_list = read_start_list(found.sheets[0], unwanted, own)
        if not own:
            return start_list
    with faults.caught():
        own.raise_any()
    raise unwanted


def _no_table(source: str, is_page: bool) -> InputError:
    remedy = "A table of games needs the columns white, black and result"
    if is_page:
        cause = "the page has no table of games between players"
        remedy = f"{pages.WHICH_TO_SAVE}. Of a team event, save the cards. {remedy}"
    else:
        cause = "no games were found: it is not TRF or PGN, and no row is a table's header"
    return InputError(cause, remedy, Place(source))


def _only_players(what: str, source: str, is_page: bool = False) -> InputError:
    wanted = pages.WHICH_TO_SAVE if is_page else "Give a report or a table of games"
    remedy = Message("{}. A file like this belongs in {rating_list}", wanted)
    return OnlyPlayersError(f"this is {what}, and holds no games", remedy, Place(source))
