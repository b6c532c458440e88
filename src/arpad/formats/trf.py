"""FIDE's tournament report file: TRF06, TRF16 and TRF25/26."""

import datetime as dt
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from arpad.formats import dates, fields, time_control
from arpad.formats.files import ReadOptions, Text, truncated
from arpad.formats.pairings import Cell, PlayerRow, reconcile
from arpad.model import Colour, InputError, Place, Player, Tournament, name_from, values
from arpad.model.values import clean, quote

# Offsets into record 001. The specification counts from 1.
_NAME = slice(14, 47)
_RATING = slice(47, 52)
_FEDERATION = slice(53, 56)
_ID = slice(56, 69)
_BIRTH = slice(69, 79)
_POINTS = slice(79, 85)
_ROUNDS = 89
_CELL = 10

_PLAYER_LINE = re.compile(r"^001[ 0-9]{4}[0-9] ", re.MULTILINE)
_CELL_TEXT = re.compile(r"[\s0-9.wbdlhfuz=½+-]*", re.IGNORECASE)
_SOME_CELL = re.compile(r"[wb] [01=½+wdl-]|^\s+[0-9]+ [wb-]", re.IGNORECASE)
_FIRST_CELL = re.compile(r"\s*([0-9]{1,5}) [wb-]", re.IGNORECASE)
_ROUND_CELL = re.compile(r"([ 0-9]{6}) ([wb -]) (.)", re.IGNORECASE)
_DATES_ONLY = re.compile(r"(\s*[0-9]{2,4}[./-][0-9]{2}[./-][0-9]{2,4}(?![0-9]))+")
_RESULTS = "1=0+-WDLHFUZ"
_COLOURS = {"w": Colour.WHITE, "b": Colour.BLACK}
_LONGEST_EVENT = dt.timedelta(400)


class _Record(NamedTuple):
    text: str
    place: Place


def is_trf(content: str) -> bool:
    lines = f"\n{content}"
    headers = sum(f"\n{code} " in lines for code in ("012", "042", "062"))
    return headers > 1 or ("\n001" in lines and bool(_PLAYER_LINE.search(content)))


def read_trf(text: Text, source: str, options: ReadOptions) -> Tournament:
    header, lines = _records(text.content, source)
    if not lines:
        raise truncated("it has no players (001 lines)", Place(source))
    rows = [_row(*line) for line in lines]

    def record(code: str) -> str:
        return header[code].text if code in header else ""

    _require_whole(rows, fields.round_number(record("062")), lines[-1], text.content)
    players, games = reconcile(rows)
    start, end, notes = (
        (options.date, options.date, []) if options.date else _dates(header, options)
    )
    control = time_control.read(record("222"), notes, "code")
    control = control or time_control.read(record("122"), notes)
    # Programs put "Standard" in record 092 by default, so the event's name outranks it.
    described = (
        record("122") if values.types_named(record("012")) else record("122") + " " + record("092")
    )
    kinds = values.types_named(described)
    on_lichess = "lichess.org/" in record("022").lower() or record("032").lower() == "lichess"
    return Tournament(
        name=record("012") or name_from(source),
        unnamed=not record("012"),
        players=players,
        games=games,
        start=start,
        end=end,
        time_control=control,
        stated_type=kinds[0] if len(kinds) == 1 else None,
        rounds=values.whole_number(record("142") or record("XXR")),
        round_robin="robin" in f"{record('092')} {record('192')}".lower(),
        swiss="swiss" in record("092").lower(),
        federation=record("032").upper() if re.fullmatch("[A-Za-z]{3}", record("032")) else None,
        site="Lichess" if on_lichess else None,
        source=source,
        notes=(*text.notes, *notes),
        round_dates=_round_dates(record("132"), start, end),
    )


def _records(content: str, source: str) -> tuple[dict[str, _Record], list[_Record]]:
    """The header records by code, and the players' lines with wrapped ones rejoined."""
    header: dict[str, _Record] = {}
    lines: list[tuple[list[str], Place]] = []
    code = ""
    for number, line in enumerate(content.replace("\xa0", " ").split("\n"), 1):
        line = line.rstrip()
        if not line:
            continue
        if code == "001" and _is_wrapped(line):
            if not (cell := _FIRST_CELL.match(line)):
                raise InputError(
                    "a player's line is wrapped in the middle of a field",
                    "Join it to the line before, or export the report again",
                    Place(source, number),
                )
            lines[-1][0].append(cell[1].rjust(6) + line[cell.end(1) :])
            continue
        if code == "132" and code in header and _DATES_ONLY.fullmatch(line):
            header[code] = header[code]._replace(text=f"{header[code].text} {line}")
            continue
        code = line.lstrip()[:3].upper()
        if code == "001":
            lines.append(([line.lstrip()], Place(source, number)))
        elif (line[3:4] in (" ", "\t") or line == "132") and code not in header:
            header[code] = _Record(clean(line[4:]), Place(source, number))
    return header, [_Record(_rejoined(_aligned(first), rest), at) for (first, *rest), at in lines]


def _is_wrapped(line: str) -> bool:
    return bool(_CELL_TEXT.fullmatch(line) and _SOME_CELL.search(line)) and line[:3] != "001"


def _rejoined(first: str, rest: list[str]) -> str:
    if not rest:
        return first
    parts = [first[_ROUNDS:], *rest]
    cells = "".join(part + " " * (-len(part) % _CELL) for part in parts)
    return first[:_ROUNDS].ljust(_ROUNDS) + cells


def _aligned(line: str) -> str:
    """Restore the columns after a name that was padded by bytes or has separate accents."""
    if line.isascii():
        return line
    by_characters = unicodedata.normalize("NFC", line)
    end = _NAME.stop - (len(line.encode()) - len(line))
    by_bytes = line[:end].ljust(_NAME.stop) + line[end:]
    for candidate in (line, by_characters, by_bytes):
        if re.fullmatch(r" [ 0-9][0-9][.,][0-9] ?", candidate[_POINTS]):
            return candidate
    return line


def _row(line: str, place: Place) -> PlayerRow:
    name = clean(line[_NAME])
    if not _PLAYER_LINE.match(line) or not name or not _in_columns(line):
        raise InputError(
            "this player's line is truncated, or its fields are out of their columns",
            "Export the report again, and edit it only in a plain text editor",
            place,
        )
    player = Player(
        name=name,
        rating=values.parse_rating(line[_RATING].strip(), place),
        id=fields.player_id(line[_ID].strip()),
        born=fields.year_in(line[_BIRTH]),
        sex=fields.sex(line[9]),
        federation=clean(line[_FEDERATION]).upper() or None,
        title=fields.title(line[10:13]),
        number=int(line[3:8].replace(" ", "")),
    )
    try:
        cells = {
            (round, 0): cell
            for round, at in enumerate(range(_ROUNDS, len(line), _CELL), 1)
            if (cell := _cell(line[at : at + _CELL], round))
        }
    except InputError as error:
        raise InputError(error.cause, error.remedy, place) from None
    return PlayerRow(player, cells, place)


def _in_columns(line: str) -> bool:
    points = re.fullmatch(r" *([0-9]{1,3}[.,][0-9]+ *|[0-9]{1,2} ?)?", line[_POINTS])
    rating_in_name = line[_NAME.stop - 1 : _NAME.stop + 1].isdigit()
    return (
        bool(points) and not rating_in_name and line[_RATING.stop : _RATING.stop + 1] in ("", " ")
    )


@lru_cache(maxsize=1 << 16)
def _cell(text: str, round: int) -> Cell | None:
    if text.isspace():
        return None
    match = _ROUND_CELL.fullmatch(text.ljust(_CELL))
    if not match or " " in match[1].strip():
        raise InputError(
            f"round {round} reads {quote(text.strip())}, which is not an opponent, a colour and a "
            "result in their columns",
            "Write it like '  12 w 1', ten columns to a round",
        )
    opponent = int(match[1].strip() or 0) or None
    result = match[3].strip().upper().replace("½", "=")
    if result not in (_RESULTS[:8] if opponent else _RESULTS):
        raise InputError(
            f"round {round} has the unknown result {quote(match[3])}",
            "Use 1, = or 0 for a game, + or - for a forfeit, and H, F, U or Z with opponent 0000",
        )
    return Cell(opponent, _COLOURS.get(match[2].lower()), result)


def _require_whole(
    rows: list[PlayerRow], announced: int | None, last: _Record, content: str
) -> None:
    """One absent opponent is a slip, and is reported. A missing tail is a file cut short."""
    highest = max(row.player.number or 0 for row in rows)
    met = [(cell.opponent, key[0]) for row in rows for key, cell in row.cells.items()]
    beyond = {opponent for opponent, _ in met if opponent and opponent > highest}
    if len(beyond) > 1 and highest + 1 in beyond and (announced is None or announced > len(rows)):
        raise truncated(f"it ends after player {highest}, and games name {max(beyond)}", last.place)
    if content.count("\n") + 1 == last.place.line:
        rounds = max((round for who, round in met if who == rows[-1].player.number), default=0)
        cell = rows[-1].cells.get((rounds, 0))
        waiting = any(
            theirs and theirs.opponent == rows[-1].player.number and theirs.result
            for theirs in (row.cells.get((rounds, 0)) for row in rows)
        )
        if len(last.text) < _POINTS.start or (waiting and not (cell and cell.result)):
            raise truncated("the last line stops short", last.place)


def _dates(
    header: Mapping[str, _Record], options: ReadOptions
) -> tuple[dt.date | None, dt.date | None, list[str]]:
    """The first and last day. Where two orders fit, the rest of the report decides."""
    given = [
        header[c] for c in ("042", "052") if c in header and re.search("[1-9]", header[c].text)
    ]
    rounds = header["132"].text.split() if "132" in header else []
    first_round = dates.readings(rounds[0]).get("ymd") if rounds else None
    if not given:
        return first_round, first_round and dates.readings(rounds[-1]).get("ymd"), []

    text, place = given[0]
    if day := dates.earliest(text):
        return day, day, [f"{quote(text)} is assumed to be {day}. If not, use --date"]
    starts, ends = dates.readings(text), dates.readings(given[-1].text)
    orders = [order for order in starts if options.date_order in (None, order)]
    if not orders:
        raise dates.unreadable(text, place)
    title = header["012"].text if "012" in header else ""
    for evidence in (
        {o for o in ends if o in starts and dt.timedelta() <= ends[o] - starts[o] < _LONGEST_EVENT},
        {o for o in starts if starts[o] == first_round},
        {o for o in starts if str(starts[o].year) in title},
    ):
        orders = [order for order in orders if order in evidence] or orders
    start = starts[orders[0]]
    notes = [] if ends else [f"The last day, {quote(given[-1].text)}, was not understood"]
    if len({starts[order] for order in orders}) > 1:
        if "ymd" in orders:
            raise dates.ambiguous(text, orders, place)
        notes.append(f"{quote(text)} is assumed to be {start}, day first. If not, use --date-order")
    return start, max(start, ends.get(orders[0], start)), notes


def _round_dates(text: str, start: dt.date | None, end: dt.date | None) -> tuple[dt.date, ...]:
    """Record 132, if some order of day, month and year puts every round inside the event."""
    readings = [dates.readings(word) for word in text.split()]
    for order in ("ymd", "dmy", "mdy") if start and end else ():
        days = tuple(reading[order] for reading in readings if order in reading)
        if len(days) == len(readings) and all(start and end and start <= d <= end for d in days):
            return days
    return ()
