"""FIDE's tournament report file: TRF06, TRF16 and TRF25/26."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from arpad.formats import dates, fields, stated_points, time_control, trf_header, trf_problems
from arpad.formats.files import HALVES, ReadOptions, Text, truncated
from arpad.formats.pairings import PlayerRow, reconcile
from arpad.formats.trf_header import TrfRecord
from arpad.model import (
    Cell,
    Colour,
    InputError,
    Place,
    Player,
    Problem,
    Severity,
    Tournament,
    name_from,
    values,
)
from arpad.model.errors import Faults
from arpad.model.messages import warning
from arpad.model.scoring import last_round
from arpad.model.values import clean, quote, some

# Offsets into record 001. The specification counts from 1.
_NAME = slice(14, 47)
_RATING = slice(47, 52)
_FEDERATION = slice(53, 56)
_ID = slice(56, 69)
_BIRTH = slice(69, 79)
_POINTS = slice(79, 85)
_RANK = slice(85, 89)
ROUNDS_AT = 89
CELL_WIDTH = 10

_PLAYER_LINE = re.compile(r"^001[ 0-9]{4}[0-9] ", re.MULTILINE)
_CELL_TEXT = re.compile(r"[\s0-9.wbdlhfuzx?*=½+-]*", re.IGNORECASE)
_SOME_CELL = re.compile(r"[wb] [01=½+wdl-]|^\s+[0-9]+ [wb-]", re.IGNORECASE)
_FIRST_CELL = re.compile(r"\s*([0-9]{1,5}) [wb-]", re.IGNORECASE)
_ROUND_CELL = re.compile(r"([ 0-9]{6}) ([wb -]) (.)", re.IGNORECASE)
_DATES_ONLY = re.compile(r"(\s*[0-9]{2,4}[./-][0-9]{2}[./-][0-9]{2,4}(?![0-9]))+")
_RESULTS = "1=0+-WDLHFUZ"
_SPELLINGS = dict.fromkeys(HALVES, "=") | dict.fromkeys("?X*", "")
_BYE_WITH_OPPONENT = {"Z": "-", "F": "+", "U": "+", "H": "D"}
"""A bye's code beside an opponent, as Lichess writes it, is a pairing that was not played."""
_COLOURS = {"w": Colour.WHITE, "b": Colour.BLACK}


class _PassedOver(NamedTuple):
    """Cells that cannot be used: in one note for `rate`, and one by one for `check`."""

    notes: list[str]
    problems: list[Problem]


def is_trf(content: str) -> bool:
    lines = f"\n{content}"
    headers = sum(f"\n{code} " in lines for code in ("012", "042", "062"))
    return headers > 1 or ("\n001" in lines and bool(_PLAYER_LINE.search(content)))


def read_trf(text: Text, source: str, options: ReadOptions, faults: Faults) -> Tournament:
    records, lines = _records(text.content, source, faults)
    if not lines:
        raise truncated("it has no players (001 lines)", Place(source))
    header = {code: found._replace(text=clean(found.text)) for code, found in reversed(records)}
    rows = list(filter(None, (_row(*line, faults) for line in lines)))

    def record(code: str) -> str:
        return header[code].text if code in header else ""

    if len(rows) == len(lines):
        with faults.caught():
            _require_whole(rows, fields.round_number(record("062")), lines[-1], text.content)
    rounds = values.whole_number(record("142") or record("XXR"))
    rows, surplus = _without_surplus(rows, rounds)
    players, games, notes, report_rows = reconcile(rows, faults)
    births = _unread_births(lines)
    notes += [*surplus.notes, *births.notes]
    start = end = options.date
    try:
        start, end = trf_header.days(header, options.date_order, notes)
    except dates.DateError as error:
        if options.date is None:
            faults.add(error)
    control = time_control.read(record("222"), notes, "code")
    control = control or time_control.read(record("122"), notes)
    # Programs put "Standard" in record 092 by default, so the event's name outranks it.
    described = (
        record("122") if values.types_named(record("012")) else record("122") + " " + record("092")
    )
    kinds = values.types_named(described)
    on_lichess = "lichess.org/" in record("022").lower() or record("032").lower() == "lichess"
    stated = trf_header.stated_format(record("192"), record("092"))
    texts = tuple((code, found.text) for code, found in records)
    teams = trf_header.teams(texts)
    team_count = len(teams) or values.whole_number(record("082")) or 0
    scoring = trf_header.scoring(texts)
    problems = [
        *surplus.problems,
        *births.problems,
        *trf_problems.of_counts(header, len(lines), players, teams, last_round(games)),
        *trf_problems.of_rates_of_play(header),
        *trf_problems.of_cells(rows),
        *trf_problems.of_dates(header, start, options.date_order, last_round(games)),
        # Record 299 gives or takes points apart from the results.
        *(stated_points.problems(rows, scoring) if "299" not in header else ()),
    ]
    return Tournament(
        name=record("012") or name_from(source),
        unnamed=not record("012"),
        players=players,
        games=games,
        start=start,
        end=end,
        time_control=control,
        stated_type=kinds[0] if len(kinds) == 1 else None,
        rounds=rounds,
        # An open with a team prize lists its teams, and its games tell it from a team event.
        stated_format=stated._replace(teams=True) if team_count > 1 and not teams else stated,
        teams=teams,
        team_count=team_count,
        header=texts,
        federation=record("032").upper() if re.fullmatch("[A-Za-z]{3}", record("032")) else None,
        site="Lichess" if on_lichess else None,
        source=source,
        notes=(*text.notes, *notes),
        round_dates=trf_header.round_dates(record("132"), start, end),
        city=record("022") or None,
        arbiter=record("102") or None,
        scoring=scoring,
        rows=report_rows,
        record_lines=tuple((code, at.line or 0) for code, (text, at) in header.items() if text),
        problems=tuple(problems),
    )


def _records(
    content: str, source: str, faults: Faults
) -> tuple[list[tuple[str, TrfRecord]], list[TrfRecord]]:
    """The other records with their codes, and the players' lines with wrapped ones rejoined."""
    header: list[tuple[str, TrfRecord]] = []
    lines: list[tuple[list[str], Place]] = []
    code = ""
    for number, line in enumerate(content.replace("\xa0", " ").split("\n"), 1):
        line = line.rstrip()
        if not line:
            continue
        if code == "001" and _is_wrapped(line):
            if cell := _FIRST_CELL.match(line):
                lines[-1][0].append(cell[1].rjust(6) + line[cell.end(1) :])
            else:
                cause = "a player's line is wrapped in the middle of a field"
                remedy = "Join it to the line before, or export the report again"
                faults.add(InputError(cause, remedy, Place(source, number)))
            continue
        if code == "132" and header and header[-1][0] == code and _DATES_ONLY.fullmatch(line):
            text, place = header[-1][1]
            header[-1] = code, TrfRecord(f"{text} {line}", place)
            continue
        code = line.lstrip()[:3].upper()
        if code == "001":
            lines.append(([line.lstrip()], Place(source, number)))
        elif line[3:4] in (" ", "\t") or line == "132":
            header.append((code, TrfRecord(line[4:], Place(source, number))))
    return header, [TrfRecord(_rejoined(_aligned(first), rest), at) for (first, *rest), at in lines]


def _is_wrapped(line: str) -> bool:
    return bool(_CELL_TEXT.fullmatch(line) and _SOME_CELL.search(line)) and line[:3] != "001"


def _rejoined(first: str, rest: list[str]) -> str:
    if not rest:
        return first
    parts = [first[ROUNDS_AT:], *rest]
    cells = "".join(part + " " * (-len(part) % CELL_WIDTH) for part in parts)
    return first[:ROUNDS_AT].ljust(ROUNDS_AT) + cells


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


def _row(line: str, place: Place, faults: Faults) -> PlayerRow | None:
    name = clean(line[_NAME])
    if not _PLAYER_LINE.match(line) or not _in_columns(line) or not (name or _is_bye(line)):
        cause = "this player's line is truncated, has no name, or has fields out of their columns"
        remedy = "Export the report again, and edit it only in a plain text editor"
        faults.add(InputError(cause, remedy, place))
        return None
    try:
        rating = values.parse_rating(line[_RATING].strip(), place)
    except InputError as error:
        rating = None
        faults.add(error)
    player = Player(
        name=name,
        rating=rating,
        id=fields.player_id(line[_ID].strip()),
        born=fields.year_in(line[_BIRTH]),
        birth_date=fields.birth_date(line[_BIRTH].strip()),
        sex=fields.sex(line[9]),
        federation=clean(line[_FEDERATION]).upper() or None,
        title=fields.title(line[10:13]),
        number=int(line[3:8].replace(" ", "")),
    )
    cells, points = {}, stated_points.hundredths(line[_POINTS].strip())
    for round, at in enumerate(range(ROUNDS_AT, len(line), CELL_WIDTH), 1):
        try:
            if cell := _cell(line[at : at + CELL_WIDTH], round):
                cells[round, 0] = cell
        except InputError as error:
            faults.add(InputError(error.cause, error.remedy, place))
            points = None  # They cannot be checked.
    rank = line[_RANK].strip()
    return PlayerRow(player, cells, place, points, int(rank) if rank.isdecimal() else None)


def _is_bye(line: str) -> bool:
    """The line that makes up an odd round robin has no details, and loses every round."""
    results = set(line[ROUNDS_AT + CELL_WIDTH - 1 :: CELL_WIDTH].upper())
    details = line[_RATING] + line[_ID]
    return len(line) > ROUNDS_AT and results <= set("-Z ") and not details.strip("0 ")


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
    match = _ROUND_CELL.fullmatch(text.ljust(CELL_WIDTH))
    if not match or " " in match[1].strip():
        raise InputError(
            f"round {round} reads {quote(text.strip())}, which is not an opponent, a colour and a "
            "result in their columns",
            "Write it like '  12 w 1', ten columns to a round",
        )
    opponent = int(match[1].strip() or 0) or None
    result = match[3].strip().upper()
    result = _SPELLINGS.get(result, result)
    if opponent:
        result = _BYE_WITH_OPPONENT.get(result, result)
    if result not in _RESULTS:
        raise InputError(
            f"round {round} has the unknown result {quote(match[3])}",
            "Use 1, = or 0 for a game, + or - for a forfeit, and H, F, U or Z with opponent 0000",
        )
    return Cell(opponent, _COLOURS.get(match[2].lower()), result)


def _without_surplus(
    rows: list[PlayerRow], scheduled: int | None
) -> tuple[list[PlayerRow], _PassedOver]:
    """Drop the cells that stand after the event's last round, and name them in a note.

    Where the number of rounds is not given, a bye may belong to one that lies ahead.
    """
    paired = (key[0] for row in rows for key, cell in row.cells.items() if cell.opponent)
    last = max(max(paired, default=0), scheduled or 0)
    ahead = () if scheduled else ("H", "F", "U", "Z")
    kept: list[PlayerRow] = []
    named: list[tuple[int, Place]] = []
    for row in rows:
        surplus = [
            k for k, cell in row.cells.items() if k[0] > last > 0 and cell.result not in ahead
        ]
        named += ((round, row.place) for round, _ in surplus)
        if surplus:
            row = row._replace(cells={k: c for k, c in row.cells.items() if k not in surplus})
        kept.append(row)
    note = "Nobody is paired after round {}, so these cells were passed over: {}"
    listed = some(f"round {round} on line {place.line}" for round, place in named)
    cause = "there is a result in round {}, but nobody is paired after round {}"
    problems = [Problem(Severity.ERROR, cause.format(n, last), "Delete it", at) for n, at in named]
    return kept, _PassedOver([warning(note, last, listed)] if named else [], problems)


def _unread_births(lines: list[TrfRecord]) -> _PassedOver:
    """A birth year can decide K. Reports have slips here, which must not bar the event."""
    births = ((text[_BIRTH].strip(), place) for text, place in lines)
    unread = [(quote(t), at) for t, at in births if re.search("[1-9]", t) and not fields.year_in(t)]
    note = "These birth dates have no full year, and are not used: {}"
    listed = some(f"{text} on line {place.line}" for text, place in unread)
    cause, remedy = "the birth date {} has no full year", "Write it like 1990/04/02"
    problems = [Problem(Severity.WARNING, cause.format(text), remedy, at) for text, at in unread]
    return _PassedOver([warning(note, listed)] if unread else [], problems)


def _require_whole(
    rows: list[PlayerRow], announced: int | None, last: TrfRecord, content: str
) -> None:
    """One absent opponent is a slip, and is reported. A missing tail is a file cut short."""
    highest = max(row.player.number or 0 for row in rows)
    opponents = {cell.opponent for row in rows for cell in row.cells.values()}
    beyond = {opponent for opponent in opponents if opponent and opponent > highest}
    if len(beyond) > 1 and highest + 1 in beyond and (announced is None or announced > len(rows)):
        raise truncated(f"it ends after player {highest}, and games name {max(beyond)}", last.place)
    if content.count("\n") + 1 == last.place.line:
        met = ((cell.opponent, key[0]) for row in rows for key, cell in row.cells.items())
        rounds = max((round for who, round in met if who == rows[-1].player.number), default=0)
        cell = rows[-1].cells.get((rounds, 0))
        waiting = any(
            theirs and theirs.opponent == rows[-1].player.number and theirs.result
            for theirs in (row.cells.get((rounds, 0)) for row in rows)
        )
        if len(last.text) < _POINTS.start or (waiting and not (cell and cell.result)):
            raise truncated("the last line stops short", last.place)
