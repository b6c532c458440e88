"""A log, in which each row is one player's account of a game: opponent, colour and result."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arpad.formats import dates, results, title_rows
from arpad.formats.column_map import OF_A_SIDE, WHOSE, ColumnMap, Entry, unique_labels
from arpad.formats.game_header import NUMBERED, SIDES
from arpad.formats.sheets import Sheet
from arpad.formats.tidying.cells import Cells, rows_of
from arpad.identity import names
from arpad.model import InputError, name_from
from arpad.model.errors import Faults
from arpad.model.messages import Message, Setting, assumption, warning
from arpad.model.values import count, quote, some

LOGGED_BY = "logged_by"
"""A field with the name of the player whose account the row is."""

_OWNER = re.compile(
    r"(?i)(?:player|name|games of|log of|results of) ?:? (.{1,80})"
    r"|(.{1,80})['’]s (?:chess )?(?:games|log|results)\b.{0,40}"
)
_DETAILS = [f"{side}_{field}" for side in SIDES for field in OF_A_SIDE if field != "name"]


def owner_of(sheet: Sheet, among_several: bool) -> tuple[str, list[str]]:
    """Whose games a log without a column of players holds, and the note on that."""
    if given := sheet.layout.mapping.answer(WHOSE):
        return given, []
    titles = (_OWNER.fullmatch(title_rows.text_of(row)) for row in sheet.titles)
    if match := next(filter(None, titles), None):
        name, basis = match[1] or match[2], "the row above its header"
    elif among_several and not re.search("[0-9]", sheet.name):
        name, basis = sheet.name, "its sheet"
    else:
        name, basis = (
            name_from(sheet.header.place.file).removesuffix(f" [{sheet.name}]"),
            "its file",
        )
    note = "The log's player is called {}, after {}. To name them, give {}"
    return name, [assumption(note, quote(name), basis, Setting("columns", f"{WHOSE}=NAME"))]


class _Account(NamedTuple):
    table: int
    row: int
    by: tuple[str, ...]
    game: tuple[str, ...]
    """The result, and the name of whoever had White if that is known."""


def count_once(first: Sheet, tables: Sequence[Cells], faults: Faults) -> list[str]:
    """Of a game that both players have logged, keep the first row. It returns the notes.

    The two rows have the same date, event and round, and agree on the result and the colours.
    """
    meetings: dict[tuple[object, ...], list[_Account]] = defaultdict(list)
    for number, cells in enumerate(tables):
        for meeting, account in _accounts(cells, number):
            meetings[meeting].append(account)
    twins: list[tuple[_Account, _Account]] = []
    odd: list[tuple[_Account, _Account]] = []
    loggers = {account.by for accounts in meetings.values() for account in accounts}
    single: list[_Account] = []
    for (one_side, other_side, *_), accounts in meetings.items():
        alone = _without_twins(accounts, twins)
        single += alone if one_side in loggers and other_side in loggers else ()
        if other := next((each for each in alone if each.by != alone[0].by), None):
            odd.append((alone[0], other))
    for cells in tables:
        cells.drop(LOGGED_BY)
    if not twins:  # Then two rows that disagree are two games.
        return []
    advice = _how_to_count_all(first)
    for one, other in odd:
        place = tables[one.table].place(one.row)
        cause = (
            f"this row and the opponent's ({place}) contradict each other on the result or colours"
        )
        remedy = Message("Correct one of the two{}", advice)
        faults.add(InputError(cause, remedy, tables[other.table].place(other.row)))
    note = "A game that both players have logged counts once. That applies to {}{}"
    notes: list[str] = [assumption(note, count(len(twins), "game"), advice)]
    if single:
        note = (
            "Only one of the two players has logged {} ({}). If the other's row has a mistyped "
            "name or date, the game counts twice"
        )
        places = some((tables[each.table].place(each.row) for each in sorted(single)), 3)
        notes.append(warning(note, count(len(single), "game"), places))
    _merge(tables, twins)
    return notes


def _how_to_count_all(sheet: Sheet) -> str:
    at, labels = sheet.layout.fields, unique_labels(sheet.header.cells)
    if not {"white_name", "black_name"} <= at.keys():
        return ""
    sides = (
        Entry(role, labels[at[f"{side}_name"]]) for role, side in zip(NUMBERED, SIDES, strict=True)
    )
    setting = Setting("columns", str(sheet.layout.mapping.plus(ColumnMap(tuple(sides)))))
    return Message(". If every row is a game of its own, give {}", setting)


def _accounts(cells: Cells, table: int) -> Iterator[tuple[tuple[object, ...], _Account]]:
    fields = "white_name", "black_name", LOGGED_BY, "result", "uncoloured", "date", "event", "round"
    for row, texts in enumerate(rows_of(cells, fields)):
        white, black, by = map(person, texts[:3])
        result, uncoloured, date, event, round = texts[3:]
        if white and black and (outcome := results.outcome_of(result)):
            outcome = outcome if white < black else results.reversed_outcome(outcome)
            day = frozenset(dates.readings(date).values()) or date
            meeting = min(white, black), max(white, black), day, event.casefold(), round
            game = results.text_of(outcome), "" if uncoloured else " ".join(white)
            yield meeting, _Account(table, row, by, game)


def person(name: str) -> tuple[str, ...]:
    """Equal for "Ash, Ann" and "Ann Ash"."""
    return tuple(sorted(names.plainly(name))) if name else ()


def _without_twins(
    accounts: list[_Account], twins: list[tuple[_Account, _Account]]
) -> list[_Account]:
    """The accounts of one meeting that have no twin. The others are added to `twins`."""
    waiting: dict[tuple[str, ...], deque[_Account]] = defaultdict(deque)
    for account in accounts:
        # One of the two may have left the colour out.
        result, white = account.game
        fitting = (
            waiting[game]
            for game in sorted(waiting, key=lambda game: game != account.game)
            if game[0] == result and (game[1] == white or not (white and game[1]))
        )
        if earlier := next((each for each in fitting if each and each[0].by != account.by), None):
            twins.append((earlier.popleft(), account))
        else:
            waiting[account.game].append(account)
    return sorted(account for each in waiting.values() for account in each)


def _merge(tables: Sequence[Cells], twins: list[tuple[_Account, _Account]]) -> None:
    """Each row may give only its own player's rating, so the one that stays gets both."""
    fields = [field for field in _DETAILS if any(field in cells for cells in tables)]
    columns = [{field: cells[field] for field in (*fields, "white_name")} for cells in tables]
    wanted = [[True] * len(cells) for cells in tables]
    for pair in twins:
        kept, dropped = sorted(pair, key=lambda account: not account.game[1])
        wanted[dropped.table][dropped.row] = False
        mine, theirs = columns[kept.table], columns[dropped.table]
        same_way = person(mine["white_name"][kept.row]) == person(theirs["white_name"][dropped.row])
        for field in fields:
            side, _, detail = field.partition("_")
            source = field if same_way else f"{SIDES[side == SIDES[0]]}_{detail}"
            if source in theirs and not mine[field][kept.row]:
                mine[field][kept.row] = theirs[source][dropped.row]
    for cells, own, rows in zip(tables, columns, wanted, strict=True):
        for field in fields:
            cells[field] = own[field]
        cells.keep(rows)
