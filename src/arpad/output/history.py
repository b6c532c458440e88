"""A player's history in the book, as text and as plain data."""

from arpad.book.lists.history import Career, Change, History
from arpad.fide.working import Calculation
from arpad.model import Month
from arpad.model.values import count
from arpad.output import records, working
from arpad.output.records import Record
from arpad.output.text import marked, paragraph, table


def text(history: History, month: Month | None = None) -> str:
    """Every change in brief, or one month's in full."""
    player = history.player
    details = filter(None, (player.title, player.federation))
    blocks = [paragraph(", ".join([str(player), *details]))]
    for career in history.careers:
        if month is None:
            blocks += [_summary(career, history.month), _table(career)]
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
        lines.append(
            f"K: {career.k.value}{', assumed' if career.k.assumed else ''}: {career.k.reason}"
        )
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


def _change(career: Career, change: Change, full: bool) -> list[str]:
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
    blocks.append(
        "\n".join(paragraph(f"{note.removesuffix('.')}.", "* ", "  ") for note in change.notes)
    )
    return blocks


def _change_record(career: Career, change: Change) -> Record:
    calculation: Calculation | None = change.calculation
    return {
        "month": str(change.month),
        "type": career.type,
        "rating": change.rating,
        "previous_rating": change.previous,
        "change": change.change,
        "unrounded_change": calculation and records.number(calculation.change),
        "k": change.k,
        "k_assumed": change.k_assumed,
        "games": change.games,
        "pending": change.pending,
        "notes": list(change.notes),
        "working": records.games(calculation) if calculation else [],
    }


def _career_record(career: Career | None) -> Record:
    return {
        "type": career and career.type,
        "rating": career and career.rating,
        "live_rating": career and career.live_rating,
        "k": career and career.k and career.k.value,
        "k_assumed": bool(career and career.k and career.k.assumed),
        "k_reason": career and career.k and career.k.reason,
        "active": bool(career and career.active),
        "total_games": career and career.total_games,
        "peak": career and career.peak,
        "peak_month": career and career.peak_month and str(career.peak_month),
    }


def record(history: History, month: Month | None = None) -> Record:
    """The figures at the top are those of the player's first list: standard, if they are on it."""
    player = history.player
    return {
        **player._asdict(),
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
        "notes": list(history.notes),
    }


def sheets(history: History, month: Month | None = None) -> dict[str, list[Record]]:
    changes = record(history, month)["history"]
    games = [
        {"month": c["month"], "type": c["type"], **game}
        for c in changes
        for game in c.pop("working")
    ]
    return {"History": changes, "Games": games}
