"""The points that a report states for each player, checked against the player's own results."""

import re
from collections.abc import Sequence

from arpad.formats.files import HALVES
from arpad.formats.pairings import PlayerRow
from arpad.model import Cell, Problem, Scoring, Severity, points
from arpad.model.values import quote

_POINTS = re.compile(rf"([0-9]{{0,3}}) ?(?:[.,]([0-9]{{1,2}})|([{HALVES}]))?")


def hundredths(text: str) -> int | None:
    """Points as reports write them: 4, 4.5, 4,5 or 4½."""
    if not (text and (match := _POINTS.fullmatch(text))):
        return None
    return 100 * int(match[1] or 0) + (50 if match[3] else int((match[2] or "").ljust(2, "0")))


def with_byes_scored(row: PlayerRow) -> PlayerRow:
    """A bye that is written without its points has those that the row's total leaves over."""
    unscored = [key for key, cell in row.cells.items() if not cell.result]
    if row.points is None or not unscored or any(row.cells[key].opponent for key in unscored):
        return row
    over = row.points - sum(Scoring().of(cell.result) for cell in row.cells.values())
    if code := next((c for c in "UHZ" if Scoring().of(c) * len(unscored) == over), None):
        return row._replace(cells={**row.cells, **dict.fromkeys(unscored, Cell(None, None, code))})
    return row


def problems(
    rows: Sequence[PlayerRow], scoring: Scoring, may_be_own: bool = False
) -> list[Problem]:
    """With `may_be_own`, a column that differs for most players follows the club's own scoring."""
    last = max((key[0] for r in rows for key, cell in r.cells.items() if cell.opponent), default=0)
    wrong = [
        (row, total) for row in rows if (total := _other_total(row, scoring, last)) is not None
    ]
    if not wrong:
        return []
    if not any(row.points for row in rows):
        cause, remedy = "every player's points are given as 0", "Fill in the points"
        return [Problem(Severity.WARNING, cause, remedy, rows[0].place)]
    if may_be_own and 2 * len(wrong) > len(rows):
        cause = "most players' points are not the sum of their results"
        remedy = "Correct them, unless the event has a scoring of its own"
        return [Problem(Severity.WARNING, cause, remedy, wrong[0][0].place)]
    return [
        Problem(
            Severity.ERROR,
            f"the points of {quote(row.player.name)} are given as {points(row.points or 0)}, but "
            f"the results add up to {points(total)}",
            "Correct the points, or the result that is wrong",
            row.place,
            bears_on_ratings=True,
        )
        for row, total in wrong
    ]


def _other_total(row: PlayerRow, scoring: Scoring, last_round: int) -> int | None:
    """The sum of the results, unless the stated points can be right.

    Programs differ on whether the points include unfinished games, and byes that lie ahead.
    """
    if row.points is None or not row.player.name:
        return None
    total = most = 0
    for (round, _), cell in row.cells.items():
        worth = scoring.of(cell.result)
        total += worth if round <= last_round else 0
        most += worth if cell.result else scoring.win
    return None if total <= row.points <= most else total
