"""Taking an event out, and bringing it back."""

from arpad.book.importing import advice, create
from arpad.book.importing.import_results import Added
from arpad.book.importing.report_writer import ReportWriter
from arpad.book.storage import reported_details, reports
from arpad.book.storage.reports import ReportHeader
from arpad.book.storage.store import LogEntry, Store
from arpad.model import InputError, Place
from arpad.model.messages import Command, Message, Setting


def remove(store: Store, event: ReportHeader, reason: str | None) -> LogEntry:
    if event.withdrawn:
        cause = f"event {event.event} is already removed"
        raise InputError(cause, advice.how_to_restore(event.event))
    report = reports.load(store, event)
    reports.withdraw(store, event.id)
    reports.touch_changes(store, [report], None)
    reported_details.refresh(store, report.numbers.values())
    entry = store.log("remove", f"Event {event.event}, {event.tournament.name}, removed", reason)
    create.settle_opening(store)
    return entry


def restore(store: Store, event: ReportHeader, reason: str | None) -> Added:
    """Bring back a removed event, or else the report that the present one corrected."""
    if not (event.withdrawn or event.earlier):
        cause = f"event {event.event} is not removed, and has no earlier report"
        remedy = Message(
            "To see the removed events, use {}", Command("Book.events", (Setting("all", True),))
        )
        raise InputError(cause, remedy, Place(event.tournament.source))
    (source,) = [event] if event.withdrawn else reports.headers(store, "report = ?", event.earlier)
    tournament = reports.load(store, source).tournament
    writer = ReportWriter(store, [tournament], source.overrides)
    matches, candidates = writer.matched(tournament)

    # An event that stood beside it before is known to be another.
    left = store.value("SELECT withdrawn FROM report WHERE report = ?", source.id)
    for both in writer.stored.like(tournament, candidates):
        other = both.old.header
        if not other.withdrawn and other.event != event.event and other.entry >= left:
            cause = f"event {other.event} may now hold games of event {event.event}"
            remedy = Message(
                "Remove event {} first, or add the report again with {}",
                other.event,
                Setting("new", True),
            )
            raise InputError(cause, remedy)
    present = writer.stored.compared(event, tournament, candidates)
    receipt = writer.save(tournament, matches, [present], restoring=True)
    return writer.finish("restore", [receipt], reason)
