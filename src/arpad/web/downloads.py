"""The pages' downloads: their names, and Excel files with headings in plain words."""

import base64
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arpad.output import export, rated_period, records
from arpad.output import norms as norms_report
from arpad.output.records import Row
from arpad.rating.rated_event import RatedEvent
from arpad.rating.results import RatedPeriod
from arpad.tournament.norms import Norms
from arpad.web import wording

_LONGEST_NAME = 50
# Any other field is plain enough with spaces, as in "New rating".
_HEADINGS = {
    "fide_id": "FIDE id",
    "born": "Birth year",
    "site": "Playing site",
    "rating_assumed": "Rating is assumed",
    "k_assumed": "K is assumed",
    "k_reason": "Reason for K",
    "missing": "Why there is no first rating",
    "opponent_name": "Opponent",
    "opponent": "Opponent’s rating",
    "difference": "Rating gap",
    "counted_difference": "Gap that counts",
    "expected": "Expected score",
    "counted": "Game counts",
    "reason": "Why it does not count",
    "start": "First day",
    "end": "Last day",
    "start_assumed": "First day is assumed",
    "type_basis": "Reason for the type",
    "type_assumed": "Type is assumed",
    "average_opponent": "Opponents’ average rating",
    "counts_as": "Games toward the title",
    "ignored": "Games left out",
}


class Download(NamedTuple):
    name: str
    address: str


def workbook(sheets: Mapping[str, Sequence[Row]]) -> bytes:
    return export.to_xlsx(sheets, lambda f: _HEADINGS.get(f) or f.replace("_", " ").capitalize())


def of_report(period: RatedPeriod, notes: list[str], norms: Sequence[Norms]) -> dict[str, Download]:
    """Each address holds its whole file, so that the server keeps nothing."""
    notes = [*notes, *rated_period.first_rating_assumption(period)]
    sheets = records.period_sheets(period, notes)
    sheets["Games"] = records.period_sheets(period, notes, period.players)["Games"]
    of_events = [(found.event.name, norms_report.sheets(found)) for found in norms]
    for name in ("Norms", "Conditions"):
        sheets[name] = [{"event": event} | row for event, its in of_events for row in its[name]]
    for row in sheets["Conditions"]:
        row["name"] = norms_report.condition_label(row["name"])
    sheets = export.all_worded(sheets, wording.of_page("report.html").text)
    csv = export.BYTE_ORDER_MARK + export.to_csv(sheets["Players"])

    def download(suffix: str, kind: str, data: bytes) -> Download:
        address = f"data:{kind};base64,{base64.b64encode(data).decode()}"
        return Download(f"{_stem(period.events)}.{suffix}", address)

    return {
        "Excel": download("xlsx", export.XLSX_TYPE, workbook(sheets)),
        "CSV": download("csv", "text/csv;charset=utf-8", csv.encode(errors="replace")),
    }


def _stem(events: Sequence[RatedEvent]) -> str:
    """Only letters, digits and hyphens, which every file system takes."""
    first, *others = dict.fromkeys(event.name for event in events) or [""]
    plain = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in first.lower())
    more = ["and", str(len(others)), "more"] if others else []
    return "-".join([*plain[:_LONGEST_NAME].split(), *more, "changes"])
