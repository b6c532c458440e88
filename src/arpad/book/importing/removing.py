"""Taking an event out, and bringing it back."""

from arpad.book.importing import advice, create
from arpad.book.importing.adding import Importer
from arpad.book.importing.import_results import Added
from arpad.book.storage import players, reports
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
    players.forget_births(store, [n for p, n in report.numbers.items() if p.born])
    entry = store.log("remove", f"Event {event.event}, {event.tournament.name}, removed", reason)
    create.settle_opening(store)
    return entry


def restore(store: Store, event: ReportHeader, reason: str | None) -> Added:
    """Bring back a removed event, or else the report that the present one replaced."""
    withdrawn = reports.headers(store, "event = ? AND withdrawn NOTNULL", event.event)
    if not withdrawn:
        cause = f"event {event.event} is not removed, and has no earlier report"
        remedy = Message(
            "To see the removed events, use {}", Command("Book.events", (Setting("all", True),))
        )
        raise InputError(cause, remedy, Place(event.tournament.source))
    earlier = reports.load(store, event if event.withdrawn else withdrawn[-1])
    importer = Importer(store, [[earlier.tournament]], earlier.header.overrides)
    return importer.replace(event, reason, restoring=True)
