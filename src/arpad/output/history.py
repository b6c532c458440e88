"""A player's history in the book, as text and as plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arpad.book.lists.history import Career, History, ListChange
from arpad.model import Month
from arpad.model.messages import Message, sentence
from arpad.model.values import count
from arpad.output import records, working
from arpad.output.records import Record
from arpad.output.text import marked, paragraph, table

if TYPE_CHECKING:
    from arpad.output.record_types import CareerRecord, ChangeRecord, HistoryRecord


def text(history: History, month: Month | None = None) -> str:
    """Every change in brief, or one month's in full."""
    player = history.player
    details = filter(None, (player.title, player.federation, history.status.removeprefix("member")))
    blocks = [paragraph(", ".join([str(player), *details]))]
    for career in history.careers:
        if month is None:
            blocks += [_summary(career, history.month), _table(career), _opponents(career)]
        for change in career.changes:
            if month in (None, change.month):
                blocks += _change(career, change, full=month is not None)
    if len(blocks) == 1:
        blocks.append(
            f"Nothing changed on the list of {month}." if month else "No rating, and no games."
        )
    return "\n\n".join(filter(None, blocks))


def _summary(career: Career, month: Month) -> str:
    lines = [f"{career.type.capitalize()} rating on the list of {month}: {career.rating or 'none'}"]
    if career.rating and not career.active:
        lines[0] += ", inactive until the next rated game"
    if career.changes[-1].pending:
        lines.append(f"Live: {career.live_rating or 'unrated'}")
    if career.peak:
        when = f"in {career.peak_month}" if career.peak_month else "before the book"
        lines.append(f"Peak: {career.peak}, {when}")
    if career.k:
        assumed = ", assumed" if career.k.assumed else ""
        lines.append(Message("K: {}{}: {}", career.k.value, assumed, career.k.reason))
    if career.rating and career.total_games is not None:
        lines.append(f"Counted toward K: {count(career.total_games, 'rated game')}")
    return "\n".join(paragraph(line, "  " if n else "", "    ") for n, line in enumerate(lines))


def _table(career: Career) -> str:
    rows = [
        [
            f"{change.month}{', pending' if change.pending else ''}",
            str(change.rating or "unrated"),
            f"{change.change:+}" if change.change else "",
            marked(change.k or "", change.k_assumed),
            str(change.games),
        ]
        for change in career.changes
    ]
    return table(["List", "Rating", "Change", "K ", "Games"], rows, "<>>>>")


def _opponents(career: Career) -> str:
    rows = [[each.opponent.name, *map(str, (each.games, *each[1:]))] for each in career.opponents]
    return table(["Opponent", "Games", "Won", "Drawn", "Lost"], rows, "<>>>>") if rows else ""


def _change(career: Career, change: ListChange, full: bool) -> list[str]:
    title = (
        f"{career.type.capitalize()} list of {change.month}{', pending' if change.pending else ''}"
    )
    figures = f"{change.previous or 'unrated'} -> " if change.calculation or change.previous else ""
    blocks = [f"== {title}: {figures}{change.rating or 'unrated'}"]
    if calculation := change.calculation:
        if full:
            blocks += [
                paragraph(calculation.edition.name),
                working.working(calculation, whole_history=True),
            ]
        else:
            blocks.append(working.brief(calculation))
    blocks.append("\n".join(paragraph(sentence(note), "* ", "  ") for note in change.notes))
    return blocks


def _change_record(career: Career, change: ListChange) -> ChangeRecord:
    calculation = change.calculation
    return {
        "month": str(change.month),
        "type": career.type,
        "rating": change.rating,
        "previous_rating": change.previous,
        "change": change.change,
        "unrounded_change": records.number(calculation.change) if calculation else None,
        "k": change.k,
        "k_assumed": change.k_assumed,
        "games": change.games,
        "pending": change.pending,
        "notes": list(change.notes),
        "working": records.games(calculation) if calculation else [],
    }


def _career_record(career: Career | None) -> CareerRecord:
    k = career.k if career else None
    return {
        "type": career.type if career else None,
        "rating": career.rating if career else None,
        "live_rating": career.live_rating if career else None,
        "k": k.value if k else None,
        "k_assumed": bool(k and k.assumed),
        "k_reason": k.reason if k else None,
        "active": bool(career and career.active),
        "total_games": career.total_games if career else None,
        "peak": career.peak if career else None,
        "peak_month": str(career.peak_month) if career and career.peak_month else None,
    }


def record(history: History, month: Month | None = None) -> HistoryRecord:
    """The figures at the top are those of the player's first list: standard, if they are on it."""
    player = history.player
    return {
        "number": player.number,
        "name": player.name,
        "id": player.id,
        "title": player.title,
        "women_title": player.women_title,
        "federation": player.federation,
        "sex": player.sex,
        "born": player.born,
        "fide_id": player.id if isinstance(player.id, int) else None,
        "month": str(history.month),
        **_career_record(next(iter(history.careers), None)),
        "lists": [_career_record(career) for career in history.careers],
        "history": [
            _change_record(career, change)
            for career in history.careers
            for change in career.changes
            if month in (None, change.month)
        ],
        "opponents": [
            {
                "type": career.type,
                "opponent": each.opponent.name,
                "wins": each.wins,
                "draws": each.draws,
                "losses": each.losses,
            }
            for career in history.careers
            for each in career.opponents
        ],
        "status": history.status,
        "notes": list(history.notes),
    }


def sheets(history: History, month: Month | None = None) -> dict[str, list[Record]]:
    changes = record(history, month)["history"]
    return {
        "History": [{k: v for k, v in change.items() if k != "working"} for change in changes],
        "Games": [
            {"month": change["month"], "type": change["type"], **game}
            for change in changes
            for game in change["working"]
        ],
    }
