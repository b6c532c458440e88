"""Writing an event as a TRF. The reader's columns are in `trf.py`."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence

from arpad.formats.trf import CELL_WIDTH, ROUNDS_AT
from arpad.model import Cell, Colour, Game, Player, Scoring, Tournament, points
from arpad.model.scoring import result_code
from arpad.model.values import clean

NAME_WIDTH = 33
MAX_PLAYERS, MAX_ROUNDS = 9999, 99
"""As many as the columns for start numbers and points can hold."""
_ID_WIDTH = 11
_COLOURS = {Colour.WHITE: "w", Colour.BLACK: "b", None: "-"}
_OF_THE_EVENT = re.compile("[0-9]{2}2|XX.|BB.")
"""Other records name players by their numbers, and follow the players' lines."""
_SEXES = {"M": "m", "F": "w"}


def round_dates_record(days: Iterable[dt.date]) -> str:
    """The text of record 132, whose dates stand above the rounds' columns."""
    return " " * (ROUNDS_AT - len("132 ")) + "".join(f"  {day:%y/%m/%d}" for day in days)


def scoring_record(scoring: Scoring) -> str:
    """The text of record 162, whose letters stand for the fields of `Scoring` in their order."""
    return " " + "    ".join(
        f"{code}{points(n):4.1f}" for code, n in zip("WDLAP", scoring, strict=True)
    )


def fide_id(player: Player) -> int | None:
    return player.fide_id if len(str(player.fide_id)) <= _ID_WIDTH else None


def federation(player: Player) -> str | None:
    """None for a name, or anything else that is not a code."""
    return player.federation if re.fullmatch(r"\w{1,3}", player.federation or "") else None


def write_trf(
    tournament: Tournament,
    records: Sequence[tuple[str, str]],
    totals: Mapping[Player, int],
    places: Mapping[Player, int],
) -> str:
    """Each player needs a start number, and has at most one game in a round."""
    cells: dict[Player, dict[int, str]] = {player: {} for player in tournament.players}
    for game in tournament.games:
        for side, cell in zip((game.white, game.black), _cells(game), strict=True):
            if side and cell:
                opponent, colour = cell.opponent or "0000", _COLOURS[cell.colour]
                cells[side][game.round or 0] = f"{opponent:>6} {colour} {cell.result:1}"
    players = sorted(tournament.players, key=lambda player: player.number or 0)
    lines = [f"{_details(p, totals[p], places.get(p))}{_rounds(cells[p])}" for p in players]
    above = [f"{code} {text}" for code, text in records if _OF_THE_EVENT.fullmatch(code)]
    below = [f"{code} {text}" for code, text in records if not _OF_THE_EVENT.fullmatch(code)]
    return "".join(f"{line}\r\n" for line in (*above, *lines, *below))


def _rounds(cells: Mapping[int, str]) -> str:
    return "".join(
        cells.get(round, "").ljust(CELL_WIDTH) for round in range(1, max(cells, default=0) + 1)
    )


def _cells(game: Game) -> tuple[Cell | None, Cell | None]:
    if game.cells:
        mine, theirs = (cell if cell and cell.opponent else None for cell in game.cells)
        return mine, theirs
    white, black = game.white, game.black
    if black is None:
        return Cell(None, None, result_code(game, white)), None
    first, second = (Colour.WHITE, Colour.BLACK) if game.colours_known else (None, None)
    return (
        Cell(black.number, first, result_code(game, white)),
        Cell(white.number, second, result_code(game, black)),
    )


def _details(player: Player, total: int, place: int | None) -> str:
    born = f"{player.born}/00/00" if player.born else ""
    if player.birth_date and player.birth_date.year == player.born:
        born = f"{player.birth_date:%Y/%m/%d}"
    return (
        f"001 {player.number:4} {_SEXES.get(player.sex or '', ' ')}{player.title or '':>3} "
        f"{clean(player.name)[:NAME_WIDTH]:{NAME_WIDTH}} {player.rating or '':>4} "
        f"{federation(player) or '':3} {fide_id(player) or '':>{_ID_WIDTH}} {born:10}"
        f"{points(total):5.1f} {place or '':4}"
    )
