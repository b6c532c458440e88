"""A report's problems as a list and as plain data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from arpad.model import Problem
from arpad.model.messages import Message
from arpad.model.values import count, some
from arpad.output.records import Record
from arpad.output.text import paragraph
from arpad.tournament.check import ReportCheck

NO_PROMISE = "This check does not promise that FIDE will accept the report."
_MOST_NAMES = 10


class Finding(NamedTuple):
    """A problem, told once for all the lines that have it."""

    where: str
    message: str


def summary(found: ReportCheck) -> str:
    errors, warnings = len(found.errors), len(found.warnings)
    if not found.problems:
        return "No problem was found."
    return (
        f"{count(errors, 'error') if errors else 'No errors'} and "
        f"{count(warnings, 'warning') if warnings else 'no warnings'}."
    )


def findings(found: ReportCheck, problems: Iterable[Problem]) -> Iterator[Finding]:
    """Some of the problems that were `found`. Their files are named if there are several."""
    alike = defaultdict(list)
    for each in problems:
        alike[each.place and each.place.file, each.cause, each.remedy].append(each)
    several = len({each.place and each.place.file for each in found.problems}) > 1
    for (file, _, _), same in alike.items():
        lines = _ranges(sorted({each.line for each in same if each.line}))
        where = ", ".join(filter(None, [file if several else "", lines]))
        who = some(dict.fromkeys(each.player for each in same if each.player), _MOST_NAMES)
        where = f"{where} ({who})".strip() if who else where
        yield Finding(where if several else where[:1].upper() + where[1:], same[0].message)


def _ranges(lines: Sequence[int]) -> str:
    """Such as "lines 9 to 18, 21"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(lines), lambda at: at[1] - at[0]))
    texts = (f"{run[0]} to {run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs)
    return f"line{'s' * (len(lines) > 1)} {', '.join(texts)}" if lines else ""


def text(found: ReportCheck) -> str:
    blocks = [paragraph(some(found.events), "", "  ")]
    for label, problems in (("Errors", found.errors), ("Warnings", found.warnings)):
        lines = [
            paragraph(Message("{}: {}", *each) if each.where else each.message, "  - ", "    ")
            for each in findings(found, problems)
        ]
        blocks.append("\n".join([label, *lines]) if lines else "")
    blocks.append(paragraph(f"{summary(found)} {NO_PROMISE}"))
    return "\n\n".join(filter(None, blocks))


def rows(found: ReportCheck) -> list[Record]:
    return [
        {
            "severity": each.severity,
            "file": each.place and each.place.file,
            "line": each.line,
            "player": each.player,
            "message": Message("{}: {}", each.player, each.message)
            if each.player
            else each.message,
            "remedy": each.remedy,
        }
        for each in found.problems
    ]


def record(found: ReportCheck) -> Record:
    return {"events": list(found.events), "problems": rows(found), "notes": list(found.notes)}
