"""An event's standings, cross-table and prize groups, as tables and as plain data."""

from collections.abc import Iterator
from decimal import Decimal

from arpad.events.cross_table import CrossTable
from arpad.model.messages import by_importance, without_advice
from arpad.output import rated_period
from arpad.output.records import Record, number
from arpad.output.text import WIDTH, figure, marked, paragraph, table
from arpad.tournament.standings import Placing, Prize, Standings

PRIZE_PLACES = 5
"""Shown for each group. Files have them all."""
_NAME_WIDTH = 14


def notes(found: Standings) -> tuple[str, ...]:
    """Without the advice on one player's working, which is `rate`'s."""
    on_ratings = (
        without_advice(note, lambda part: part.name not in ("player", "on_list"))
        for note in rated_period.notes(found.period)
    )
    return by_importance([*found.notes, *on_ratings])


def about_places(found: Standings) -> str:
    if found.by_arbiter:
        return "The places are the report's own. The points include byes and forfeits."
    return "Equal scores share a place. The points include byes and forfeits."


def about_cells(cross: CrossTable) -> str:
    if cross.is_grid:
        return "Each column has the results against the player with that number."
    column = "a round" if cross.by_round else "the player's next game"
    return f"Each column is {column}. A cell such as 4w1 is a win with White against number 4."


def is_assumed(each: Placing) -> bool:
    return each.result.k_assumed or each.result.rating_assumed


def prize_title(prize: Prize, by: str) -> str:
    order = "points" if by == "points" else "score above expectation"
    meaning = "" if prize.meaning in ("", prize.group.lower()) else f" ({prize.meaning})"
    return f"{prize.group[0].upper()}{prize.group[1:]}{meaning}, by {order}"


def leaders(prize: Prize) -> list[Placing]:
    return [each for each in prize.players if each.place <= PRIZE_PLACES]


def _signed(value: Decimal | None) -> str:
    return "" if value is None else figure(value, sign=True)


def text(found: Standings) -> str:
    rows = [
        [
            str(each.place),
            each.name,
            each.player.title or "",
            marked(each.player.rating or "none", each.result.rating_assumed),
            figure(each.points, 1),
            str(each.performance or ""),
            marked(_signed(each.change), is_assumed(each) and each.change is not None),
        ]
        for each in found.players
    ]
    header = ["Place", "Player", "Title", "Rating ", "Points", "TPR", "Change "]
    key = about_places(found) + " A figure with * is assumed." * any(map(is_assumed, found.players))
    blocks = [
        rated_period.heading(found.period.events),
        table(header, rows, "><<>>>>", name=1),
        paragraph(key),
        *_cross_table(found),
        *(block for prize in found.prizes for block in _prize(prize, found.prizes_by)),
    ]
    return "\n\n".join(blocks)


def _cross_table(found: Standings) -> Iterator[str]:
    """In several parts, if its columns are too many for a line."""
    cross = found.cross_table
    if not cross.columns:
        return
    widest = max(len(cell) for row in cross.rows for cell in (*row.cells, str(cross.columns)))
    across = max(1, (WIDTH - _NAME_WIDTH - len("No.  ")) // (widest + 2))
    across = -(-cross.columns // -(-cross.columns // across))  # The parts are equally wide.
    for first in range(0, cross.columns, across):
        part = range(first, min(first + across, cross.columns))
        rows = [
            [str(n), row.player.name, *(_cell(cross, n, column) for column in part)]
            for n, row in enumerate(cross.rows, 1)
        ]
        header = ["No.", "Cross-table", *(str(column + 1) for column in part)]
        yield table(header, rows, "><" + ">" * len(part), name=1)
    yield paragraph(about_cells(cross))


def _cell(cross: CrossTable, number: int, column: int) -> str:
    own = cross.is_grid and number == column + 1
    return "x" if own else cross.rows[number - 1].cells[column]


def _prize(prize: Prize, by: str) -> Iterator[str]:
    rows = [
        [
            str(each.place),
            each.name,
            str(each.player.rating or "none"),
            figure(each.points, 1),
            _signed(each.above_expectation),
        ]
        for each in leaders(prize)
    ]
    yield paragraph(f"{prize_title(prize, by)}:{'' if rows else ' nobody is ranked.'}")
    if rows:
        yield table(["Place", "Player", "Rating", "Points", "Above expectation"], rows, "><>>>", 1)


def _row(each: Placing) -> Record:
    player, result = each.player, each.result
    return {
        "place": each.place,
        "name": each.name,
        "title": player.title,
        "federation": player.federation,
        "fide_id": player.fide_id,
        "rating": player.rating,
        "points": number(each.points),
        "performance": each.performance,
        "above_expectation": number(each.above_expectation),
        "change": number(each.change),
        "new_rating": result.new_rating,
        "k": result.k,
        "k_assumed": result.k_assumed,
        "rating_assumed": result.rating_assumed,
    }


def rows(found: Standings) -> list[Record]:
    return list(map(_row, found.players))


def record(found: Standings) -> Record:
    cross = found.cross_table
    return {
        "event": found.event.name,
        "by_arbiter": found.by_arbiter,
        "players": [
            _row(each) | {"results": list(row.cells)}
            for each, row in zip(found.players, cross.rows, strict=True)
        ],
        "results_by": "opponent" if cross.is_grid else "round" if cross.by_round else "game",
        "prizes": [
            {"group": group, "meaning": meaning, "players": list(map(_row, players))}
            for group, meaning, players in found.prizes
        ],
        "notes": list(notes(found)),
    }


def sheets(found: Standings) -> dict[str, list[Record]]:
    cross = found.cross_table
    column = "against" if cross.is_grid else "round" if cross.by_round else "game"
    return {
        "Standings": rows(found),
        "Cross-table": [
            {"number": n, "name": row.player.name, "points": number(row.points)}
            | {f"{column}_{at}": cell for at, cell in enumerate(row.cells, 1)}
            for n, row in enumerate(cross.rows, 1)
        ],
        "Prizes": [
            {"group": prize_title(prize, found.prizes_by)} | _row(each)
            for prize in found.prizes
            for each in prize.players
        ],
    }
