"""Excel files for people to read: plain headings, and a name that is the event's."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence

from arpad.model.values import some
from arpad.output import export, norms, rated_period, records, standings
from arpad.output.records import Record, Row
from arpad.rating.results import RatedPeriod
from arpad.tournament.norms import Norms
from arpad.tournament.standings import Standings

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
    "above_expectation": "Score above expectation",
    "to_play": "Rounds to play",
    "needed": "Points needed",
    "needed_against": "If the opponents to come average",
    "counted_rating": "Counts as",
    "number": "No.",
    "ignored": "Games left out",
}


def to_workbook(sheets: Mapping[str, Sequence[Row]], title: str = "") -> bytes:
    def heading(field: str) -> str:
        return _HEADINGS.get(field) or field.replace("_", " ").capitalize()

    return export.to_xlsx(sheets, heading, title)


def file_stem(names: Iterable[str]) -> str:
    """For files about these events: only letters, digits and hyphens, which every system takes."""
    first, *others = dict.fromkeys(names) or [""]
    plain = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in first.lower())
    more = ["and", str(len(others)), "more"] if others else []
    return "-".join([*plain[:_LONGEST_NAME].split(), *more]) or "event"


def event_workbook(
    period: RatedPeriod,
    tables: Sequence[Standings],
    judged: Sequence[Norms],
    notes: Iterable[str],
    say: Callable[[str], str],
) -> bytes:
    """Standings, rating changes and norms. `say` puts the notes into one front's words."""
    notes = [*notes, *rated_period.first_rating_assumption(period)]
    notes += (note for found in judged for note in found.notes)
    changes = records.period_sheets(period, list(dict.fromkeys(notes)))
    changes["Games"] = records.period_sheets(period, [], period.players)["Games"]
    sheets: dict[str, list[Record]] = {}
    several = len(period.events) > 1

    def add(name: str, event: str, rows: Iterable[Record]) -> None:
        sheets.setdefault(name, []).extend(
            {"event": event} | row if several else row for row in rows
        )

    for position, found in enumerate(tables, 1):
        for name, rows in standings.sheets(found).items():
            # Each event's cross-table has columns of its own.
            own = name == "Cross-table" and several
            add(f"{name} {position}" if own else name, found.event.name, rows)
    sheets["Changes"] = changes.pop("Players")
    for each in judged:
        for name, rows in norms.readable_sheets(each).items():
            add(name, each.event.name, rows)
    if judged and not sheets["Norms"]:
        sheets["Norms"] = [{"norms": "No norm is confirmed, and nobody is near one."}]
    title = some(dict.fromkeys(event.name for event in period.events), 3)
    return to_workbook(export.all_worded(sheets | changes, say), title)
