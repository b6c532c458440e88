"""Pairings under headings such as `Round 2 on 2026/08/08`, as chess-results.com shows them.

They are rewritten so that each row names its event, round and day, and are then read as any other
table of games.
"""

import re
from collections import Counter
from dataclasses import replace

from arpad.formats import title_rows
from arpad.formats.sheets import Sheet, SheetRow
from arpad.formats.title_rows import RoundHeading, round_heading
from arpad.model import Tournament
from arpad.model.messages import warning

_FOOTNOTE = re.compile(r" ?\*{1,3}\)$")


def in_full_rows(sheet: Sheet) -> tuple[Sheet, Tournament | None]:
    """The table, and the event above it. A table that is not of this kind stays as it is."""
    # The first round's heading stands above the header, or right under it.
    above = list(filter(None, map(round_heading, [*sheet.titles, *sheet.rows[:1]])))
    if not (above or sheet.header.cells[0] == "Bo."):
        return sheet, None
    event, fields = title_rows.event_above(sheet), sheet.layout.fields
    heading, width = above[-1] if above else RoundHeading("", ""), len(sheet.header.cells)
    games: list[tuple[SheetRow, RoundHeading]] = []
    for row in sheet.rows:
        if new := round_heading(row):
            heading = new
        elif not _is_footer(row):
            games.append((row, heading))

    shared = {
        "event": "" if event.unnamed else event.name,
        "event_date": str(event.start or ""),
        "time_control": event.time_control.text if event.time_control else "",
        "type": event.stated_type or "",
    }
    added = {field: [text] * len(games) for field, text in shared.items()}
    added |= {"round": [at.round for _, at in games], "date": [at.day for _, at in games]}
    added = {field: cells for field, cells in added.items() if any(cells) and field not in fields}
    rows = [
        SheetRow(
            [_FOOTNOTE.sub("", row.cell(at)) for at in range(width)]
            + [cells[n] for cells in added.values()],
            row.place,
        )
        for n, (row, _) in enumerate(games)
    ]
    header = sheet.header._replace(cells=[*_with_titles(sheet), *added])
    new_fields = {label: n for n, label in enumerate(header.cells) if label != sheet.header.cell(n)}
    unused = [n for n in sheet.layout.unused_columns if n not in new_fields.values()]
    remarks = None if sheet.layout.remarks in new_fields.values() else sheet.layout.remarks
    layout = sheet.layout._replace(
        fields=fields | new_fields, unused_columns=unused, remarks=remarks
    )
    if title_rows.PAGE_ROWS in Counter(at for _, at in games).values():
        note = warning(
            "A round has exactly {} boards, so the page may show only its first part. {}",
            title_rows.PAGE_ROWS,
            title_rows.COMPLETE_LIST,
        )
        event = replace(event, notes=(*event.notes, note))
    return sheet._replace(header=header, rows=rows, layout=layout), event


def _is_footer(row: SheetRow) -> bool:
    return not any(row.cells[1:]) and bool(re.search(r"(?i)chess-results|^\*+\)", row.cells[0]))


def _with_titles(sheet: Sheet) -> list[str]:
    """The labels. Each side's title stands in an unlabelled column before the name."""
    labels = list(sheet.header.cells)
    for side in ("white", "black"):
        before = sheet.layout.fields.get(f"{side}_name", 0) - 1
        free = before >= 0 and not labels[before] and before not in sheet.layout.given
        if free and f"{side}_title" not in sheet.layout.fields:
            labels[before] = f"{side}_title"
    return labels
