"""The results of the book's commands, as text and as plain data."""

from collections import Counter
from collections.abc import Iterable, Sequence

from arpad.book.importing import advice
from arpad.book.importing.consent import Conflict
from arpad.book.importing.import_results import MOST_CHANGES, Added
from arpad.book.lists.audit import Check, CorrectedPlayer, ListFigures
from arpad.book.lists.publishing import Publication, span
from arpad.book.lists.rating_changes import RatingChange
from arpad.book.lists.readings import WHAT_CHANGED
from arpad.book.storage.catalogue import BookEvent
from arpad.book.storage.players import Member
from arpad.book.storage.possible_duplicates import Doubt, Likeness
from arpad.book.storage.reports import BY_HAND
from arpad.book.storage.store import LogEntry
from arpad.model import Month, RatingType
from arpad.model.messages import Command, Message, Setting, sentence, warning
from arpad.model.values import count, some
from arpad.output.records import Record
from arpad.output.text import paragraph, table

# The part of a name that the table of events is sure to show.
_NAME_WIDTH = 12
_PUBLISH = Command("Book.publish")
_MERGE_ALL = Command("Book.merge", (Setting("doubts", True),))
LIKENESS = {
    Likeness.NAMESAKE: "has the name of",
    Likeness.NEAR: "may be",
    Likeness.ID: "is reported with the id of",
}


def _blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def awaiting(month: Month | None) -> list[str]:
    if month is None:
        return []
    return [
        warning(
            "The lists from {} on stay as published for now. To see who would move, and to "
            "correct them, run {}",
            month,
            _PUBLISH,
        )
    ]


def _lists(event: BookEvent) -> str:
    first, last = event.lists[:1], event.lists[1:][-1:]
    return " to ".join(map(str, (*first, *last)))


def events_text(
    events: Sequence[BookEvent], outcomes: Sequence[str] = (), club: bool = False
) -> str:
    """A club thinks in days of play, and not in lists."""
    if not events:
        add = Command("Book.add", ("FILE",))
        return paragraph(Message("There are no events. To add one, run {}.", add))
    outcomes = outcomes or ["removed" if event.removed else "" for event in events]
    bearers = Counter(e.name if club else e.name[:_NAME_WIDTH] for e in events)
    rows = []
    for e, outcome in zip(events, outcomes, strict=True):
        facts = [str(e.end), str(e.games)] if club else [e.type, str(e.games), _lists(e)]
        rows.append([str(e.number), e.name, str(e.start), *facts, outcome])
        if bearers[e.name if club else e.name[:_NAME_WIDTH]] > 1 and e.source != BY_HAND:
            rows.append(["", f"({e.source})"])
    labels = ["Last day", "Games"] if club else ["Type", "Games", "List"]
    return table(
        ["No.", "Event", "First day", *labels, ""], rows, "><<<><" + "<" * (not club), name=1
    )


def event_record(event: BookEvent) -> Record:
    days = {"start": str(event.start), "end": str(event.end)}
    return event._asdict() | days | {"lists": [str(month) for month in event.lists]}


def added_text(added: Added) -> str:
    receipts, new = added.receipts, added.new_players
    changes = (
        paragraph(f"Event {each.event.number}: {some(each.changes, MOST_CHANGES)}.", "", "  ")
        for each in receipts
        if each.changes
    )
    return _blocks(
        [
            events_text(
                [each.event for each in receipts], [each.outcome for each in receipts], added.club
            ),
            "\n".join(changes),
            paragraph(f"{advice.new_players(new, added.as_guests)}.") if new else "",
            doubts_text(added.doubts) if added.doubts else "",
            _steps_text(added.steps) if added.steps else "",
        ]
    )


def _steps_text(steps: Sequence[RatingChange]) -> str:
    rows = [
        [s.player.name, s.type, *(str(rating or "unrated") for rating in (s.previous, s.rating))]
        for s in steps
    ]
    return table(["Player", "List", "Published", "Live"], rows, "<<>>")


def added_record(added: Added) -> Record:
    return {
        "events": [
            event_record(each.event) | {"outcome": each.outcome, "changes": list(each.changes)}
            for each in added.receipts
        ],
        "new_players": list(added.new_players),
        "doubts": [doubt_record(doubt) for doubt in added.doubts],
        "corrects": added.corrects and str(added.corrects),
        "notes": list(added.notes),
    }


def _doubt(doubt: Doubt) -> str:
    rated = f", rated {doubt.other_rating}" if doubt.other_rating else ""
    return f"{doubt.player} {LIKENESS[doubt.kind]} {doubt.other}{rated}"


def doubts_text(doubts: Sequence[Doubt]) -> str:
    if not doubts:
        return "No player seems to be in the book twice."
    player, other, *_ = doubts[0]
    merge = Command("Book.merge", (player.handle, other.handle))
    separate = Command("Book.separate", (player.handle,))
    return "\n".join(
        [
            "These players may be in the book twice. They are kept apart until you decide:",
            *(paragraph(_doubt(doubt), "- ", "  ") for doubt in doubts),
            paragraph(Message("If they are one person, run {}.", merge)),
            paragraph(Message("If the first is a new player, run {}.", separate)),
            *[paragraph(Message("To merge all the plain cases, run {}.", _MERGE_ALL))]
            * bool(doubts[1:]),
        ]
    )


def _who(player: Member, prefix: str = "") -> Record:
    return {f"{prefix}{field}": getattr(player, field) for field in ("name", "id", "number")}


def doubt_record(doubt: Doubt) -> Record:
    return {**_who(doubt.player), "kind": doubt.kind, **_who(doubt.other, "other_")}


def other_changes(mover: CorrectedPlayer) -> str:
    """What differs, for a player whose latest rating does not."""
    for was, now in (
        (mover.latest_published, mover.latest_corrected),
        (mover.published, mover.corrected),
    ):
        for field in ListFigures._fields:
            if getattr(was, field) != getattr(now, field):
                if field == "active":
                    return "active" if now.active else "inactive"
                label = {"rating": "then", "k": "K", "games": "games"}[field]
                return f"{label} {getattr(was, field) or 0} to {getattr(now, field) or 0}"
    return ""


def corrected_rating(mover: CorrectedPlayer) -> str:
    return "merged" if mover.merged_into else str(mover.latest_corrected.rating or "unrated")


def _movers_text(movers: Sequence[CorrectedPlayer], latest: Month, title: str) -> str:
    typed = any(mover.type is not RatingType.STANDARD for mover in movers)
    rows = []
    for mover in movers:
        was, now = mover.latest_published.rating, mover.latest_corrected.rating
        change = f"{mover.change:+}" if mover.change else "" if was != now else other_changes(mover)
        figures = str(mover.month), str(was or "unrated"), corrected_rating(mover), change
        rows.append([mover.player.name, *([mover.type] if typed else []), *figures])
        if mover.merged_into:
            rows.append([f"(into {mover.merged_into.name})"])
    header = ["Player", *(["List"] if typed else []), "From", "Published", title, "Change"]
    first = min(mover.month for mover in movers)
    return _blocks(
        [
            paragraph(
                f"Players who move in {span(first, latest)}, with their ratings of {latest}:"
            ),
            table(header, rows, "<<<>>>" if typed else "<<>>>"),
        ]
    )


def mover_record(mover: CorrectedPlayer) -> Record:
    return {
        **_who(mover.player),
        "type": mover.type,
        "rating": mover.latest_published.rating,
        "new_rating": mover.latest_corrected.rating,
        "change": mover.change,
        "k": mover.latest_published.k,
        "new_k": mover.latest_corrected.k,
        "first_month": str(mover.month),
        "first_rating": mover.published.rating,
        "first_new_rating": mover.corrected.rating,
        "merged_into": mover.merged_into and mover.merged_into.number,
    }


def preview_text(publication: Publication) -> str:
    """What the officer should weigh before publishing."""
    return _blocks(
        [
            _movers_text(publication.movers, publication.latest, "Corrected")
            if publication.movers
            else "",
            reread_text(publication.reread, publication.latest)
            if publication.reread and publication.new_readings is None
            else "",
            doubts_text(publication.doubts) if publication.doubts and publication.lists else "",
            paragraph(f"It is early: {publication.why_early}.") if publication.early else "",
        ]
    )


def reread_text(movers: Sequence[CorrectedPlayer], latest: Month) -> str:
    lead = f"{WHAT_CHANGED}. New lists follow that. On the published lists it would change this:"
    return _blocks([paragraph(lead), _movers_text(movers, latest, "Corrected")])


def publication_text(publication: Publication) -> str:
    lines, lists = [], publication.lists
    if publication.new_readings is False:
        lines.append("The published lists stay as they are.")
    if first := publication.revised_from:
        verb = "Revised" if publication.applied else "Would revise"
        lines.append(f"{verb} {span(first, publication.latest)}.")
    if lists:
        verb = "Published" if publication.applied else "Would publish"
        events = count(sum(each.events for each in lists), "event")
        games = count(sum(each.games for each in lists), "game")
        lines.append(f"{verb} {span(lists[0].month, lists[-1].month)}: {events}, {games}.")
    return (
        "\n".join(map(paragraph, lines))
        or f"No list is due or changed. The latest is that of {publication.latest}."
    )


def publication_record(publication: Publication) -> Record:
    return {
        "applied": publication.applied,
        "lists": [each._asdict() | {"month": str(each.month)} for each in publication.lists],
        "revised_from": publication.revised_from and str(publication.revised_from),
        "moved": [mover_record(mover) for mover in publication.movers],
        "reread": [mover_record(mover) for mover in publication.reread],
        "doubts": [doubt_record(doubt) for doubt in publication.doubts],
        "notes": list(publication.notes),
    }


def check_text(check: Check) -> str:
    lists = span(check.first, check.last)
    if not check.differing:
        return paragraph(f"The book is sound: recomputing {lists} gives the published figures.")
    verdict = f"Recomputing {lists} differs in {count(check.differing, 'place')}."
    if check.ok:
        verdict = Message(
            "The book is sound, but a correction to the lists from {} on is waiting. To apply it, "
            "run {}.",
            check.awaiting,
            _PUBLISH,
        )
    return _blocks(
        [
            _movers_text(check.movers, check.last, "Recomputed") if check.movers else "",
            paragraph(verdict),
        ]
    )


def check_record(check: Check) -> Record:
    return {
        "ok": check.ok,
        "first": str(check.first),
        "last": str(check.last),
        "differing": check.differing,
        "awaiting": check.awaiting and str(check.awaiting),
        "moved": [mover_record(mover) for mover in check.movers],
    }


def entry_text(entry: LogEntry, indent: str = "") -> str:
    lines = [*entry.text.split("\n"), *([f"Reason: {entry.reason}"] if entry.reason else [])]
    return "\n".join(paragraph(sentence(line), indent, f"{indent}  ") for line in lines)


def log_text(entries: Sequence[LogEntry]) -> str:
    return "\n".join(f"{_heading(entry)}\n{entry_text(entry, '   ')}" for entry in entries)


def _heading(entry: LogEntry) -> str:
    undone = f" (taken back by entry {entry.undone})" if entry.undone else ""
    return f"{entry.entry}  {entry.time} UTC  {entry.action}{undone}"


def conflict_text(conflict: Conflict) -> str:
    shown, rest = conflict.changes[:MOST_CHANGES], conflict.changes[MOST_CHANGES:]
    changes = [*shown, *([f"and {len(rest):,} more"] if rest else [])]
    lead = f"{conflict.source}: {conflict.suspicion}. Replacing the event would change this:"
    return "\n".join([paragraph(lead), *(paragraph(each, "- ", "  ") for each in changes)])
