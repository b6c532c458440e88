"""Games from formats that write each game twice, once in each player's row."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arpad.formats import fields
from arpad.formats.game_records import GameRecord
from arpad.model import Cell, Colour, Game, InputError, Place, Player, ReportRow, Score, Status
from arpad.model.errors import Faults
from arpad.model.messages import assumption, warning
from arpad.model.values import count, quote, some


class PlayerRow(NamedTuple):
    player: Player
    cells: Mapping[tuple[int, int], Cell]
    """Keyed by round and 0 or, in a grid without rounds, by meeting and opponent."""
    place: Place
    points: int | None = None
    """As the report states them, in hundredths."""
    rank: int | None = None


_OUTCOMES: dict[tuple[str, ...], tuple[Status, Score | None]] = {
    ("1", "0"): (Status.PLAYED, Score.WIN),
    ("=", "="): (Status.PLAYED, Score.DRAW),
    ("0", "1"): (Status.PLAYED, Score.LOSS),
    ("0", "0"): (Status.PLAYED, Score.LOSS),
    ("=", "0"): (Status.PLAYED, Score.DRAW),
    ("0", "="): (Status.PLAYED, Score.LOSS),
    ("+", "-"): (Status.FORFEIT, Score.WIN),
    ("-", "+"): (Status.FORFEIT, Score.LOSS),
    ("-", "-"): (Status.FORFEIT, None),
    ("W", "L"): (Status.NO_MOVES, Score.WIN),
    ("D", "D"): (Status.NO_MOVES, Score.DRAW),
    ("L", "W"): (Status.NO_MOVES, Score.LOSS),
    ("", ""): (Status.UNFINISHED, None),
}
_UNEVEN: dict[tuple[str, ...], Score] = {
    ("0", "0"): Score.LOSS,
    ("=", "0"): Score.LOSS,
    ("0", "="): Score.DRAW,
}
"""The results that only an arbiter gives, with the second player's score."""
_AS_BLACK = {(Colour.BLACK, Colour.WHITE), (Colour.BLACK, None), (None, Colour.WHITE)}
_NO_CELL = Cell(None, None, "")
_BYE_SCORES = {**dict.fromkeys("UF+1W", Score.WIN), **dict.fromkeys("H=D", Score.DRAW)}
_ALLOCATED = "U", "+", "1"


def require_distinct_ids(players: Iterable[tuple[Player, Place]]) -> None:
    seen: dict[int | str, tuple[Player, Place]] = {}
    faults = Faults()
    for player, place in players:
        if player.id in seen:
            faults.add(shared_id(player, place, *seen[player.id]))
        elif player.id is not None:
            seen[player.id] = player, place
    faults.raise_any()


def shared_id(player: Player, place: Place, other: Player, other_place: Place) -> InputError:
    where = f"line {other_place.line}" if other_place.file == place.file else other_place
    return InputError(
        f"the id {player.id} is on two players, {quote(player.name)} and {quote(other.name)} "
        f"({where if other_place.line else other_place})",
        "Correct the id or, if they are one person, the name",
        place,
    )


def agree(mine: Cell, theirs: Cell) -> bool:
    """Whether the colours and results of two cells can be those of one game."""
    same_colour = mine.colour and mine.colour == theirs.colour
    return not same_colour and (mine.result, theirs.result) in _OUTCOMES


class Pairings(NamedTuple):
    players: tuple[Player, ...]
    games: tuple[Game, ...]
    notes: list[str]
    rows: tuple[ReportRow, ...]


def reconcile(rows: Sequence[PlayerRow], faults: Faults, fillers: bool = False) -> Pairings:
    """The players and games of a report, with each game's two accounts checked.

    With `fillers`, a line with a name such as "Bye" is no player, and a game against it is a bye.
    A line with no name at all is such a filler in any report.
    """
    with faults.caught():
        require_distinct_ids((row.player, row.place) for row in rows)
    by_number: dict[int | None, PlayerRow] = {}
    shared = set()  # It is not known whom these numbers mean, so their games are passed over.
    for row in rows:
        if (first := by_number.setdefault(row.player.number, row)) is not row:
            cause = f"the start number {row.player.number} is also on line {first.place.line}"
            remedy = "Give each player their own number, and each event its own file"
            faults.add(InputError(cause, remedy, row.place))
            shared.add(row.player.number)
    absent = {
        number: status
        for number, row in by_number.items()
        if (status := _absence(row.player, fillers))
    }
    people = [row for row in rows if row.player.number not in absent]
    games, present = [], {row.player.number: row for row in people}
    for row in people:
        for key, cell in row.cells.items():
            if shared and not shared.isdisjoint((row.player.number, cell.opponent)):
                continue
            if (other := present.get(cell.opponent)) is None:
                status = (
                    absent.get(cell.opponent, Status.ONE_SIDED) if cell.opponent else Status.BYE
                )
                games.append(_alone(row, status, None if key[1] else key[0], cell))
                continue
            try:
                if game := _game(row, other, key, cell):
                    games.append(game)
            except InputError as error:
                faults.add(error)
    games.sort(key=lambda game: game.round or 0)
    notes: list[str] = [
        assumption("{} is taken to stand for a bye", _filler(by_number[number]))
        for number, status in absent.items()
        if status is Status.BYE
    ]
    notes += unnamed_opponents(games)
    lines = tuple(ReportRow(row.player, row.place, row.rank, row.points) for row in people)
    return Pairings(tuple(row.player for row in people), tuple(games), notes, lines)


def _absence(player: Player, fillers: bool) -> Status | None:
    if not player.name:
        return Status.BYE
    status = fields.absence(player.name, player.id is not None)
    return status if fillers or status is Status.UNNAMED else None


def _filler(row: PlayerRow) -> str:
    return quote(row.player.name) if row.player.name else f"The nameless line {row.place.line}"


def unnamed_opponents(games: Iterable[Game | GameRecord]) -> list[str]:
    """The note on games against nobody, if there are any."""
    places = [game.place for game in games if game.status is Status.UNNAMED]
    lines = some(dict.fromkeys(place.line for place in places if place))
    note = 'Left out, {} (line {}): a player has no name, or is called "NN" or the like'
    return [warning(note, count(len(places), "game"), lines)] if places else []


def _alone(row: PlayerRow, status: Status, round: int | None, cell: Cell) -> Game:
    bye, result = status is Status.BYE, cell.result
    return Game(
        row.player,
        None,
        _BYE_SCORES.get(result, Score.LOSS) if result and status is not Status.ONE_SIDED else None,
        status,
        round,
        colours_known=False,
        place=row.place,
        allocated=bye and result in _ALLOCATED,
        cells=(cell, None) if status is Status.ONE_SIDED else None,
    )


def _game(row: PlayerRow, other: PlayerRow, key: tuple[int, int], mine: Cell) -> Game | None:
    """The game in `row`'s cell, or None if it is taken from the other row."""
    number = row.player.number or 0
    theirs = other.cells.get((key[0], key[1] and number), _NO_CELL)
    if theirs.opponent == number and number > (other.player.number or 0):
        return None
    round = None if key[1] else key[0]
    results: tuple[str, ...] = mine.result, theirs.result
    if other is row or theirs.opponent is None:
        results = ()  # `Game` refuses a player against themselves.
    elif theirs.opponent != number:
        both = f"opponent {mine.opponent} against opponent {theirs.opponent}"
        raise _contradiction(row, other, round, "pairing", both)
    elif mine.colour and mine.colour == theirs.colour:
        raise _contradiction(row, other, round, "colour", f"{mine.colour} against {theirs.colour}")
    elif results not in _OUTCOMES and mine.result and theirs.result:
        both = f"{quote(mine.result)} against {quote(theirs.result)}"
        raise _contradiction(row, other, round, "result", both)

    white, black, cells = row.player, other.player, (mine, theirs)
    if (mine.colour, theirs.colour) in _AS_BLACK:
        white, black, results, cells = black, white, results[::-1], (theirs, mine)
    status, score = _OUTCOMES.get(results, (Status.ONE_SIDED, None))
    known = bool(mine.colour or theirs.colour)
    return Game(
        *(white, black, score, status, round, None, known, row.place),
        black_score=_UNEVEN.get(results),
        cells=cells if status is Status.ONE_SIDED else None,
    )


def _contradiction(
    row: PlayerRow, other: PlayerRow, round: int | None, on: str, both: str
) -> InputError:
    game = f"round {round}" if round else "their game"
    cause = (
        f"{quote(row.player.name)} and {quote(other.player.name)} (line {other.place.line}) "
        f"contradict each other on the {on} of {game}: {both}"
    )
    return InputError(cause, "Correct one of the two lines", row.place)
