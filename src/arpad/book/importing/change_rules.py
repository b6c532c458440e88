"""Changing the rules of a book that is in use."""

from dataclasses import replace

from arpad.book.rules import Rules
from arpad.book.storage import list_assignment, reports
from arpad.book.storage.store import LogEntry, Store
from arpad.model import Month
from arpad.model.values import some


def amend(store: Store, rules: Rules, since: Month | None, reason: str | None) -> LogEntry:
    """Apply `rules` from a month on, or from the beginning."""
    first = since or store.opening
    before = store.rules.at(first)
    later = [month for month, _ in store.rules.in_force() if month and month > first]
    store.insert("rules", [(store.next_entry, since, rules.toml)], 3)
    store.rules = store.rules_as_of(store.next_entry)
    store.touch(first)
    if any(each.affects_list_assignment for _, each in store.rules.entries):
        _assign_lists_again(store)
    changes = "; ".join(rules.changes_from(before)) or "no change"
    if later:
        changes += f". They replace the rules from {some(later)}"
    return store.log("rules", f"Rules from {since or 'the beginning'}: {changes}", reason)


def _assign_lists_again(store: Store) -> None:
    """The rules say which list an event goes on."""
    for header in store.progress(
        reports.headers(store, "withdrawn IS NULL"), "Assigning lists", "events"
    ):
        report = reports.load(store, header)
        split = list_assignment.split(store, report.tournament, header.overrides, report.parts)
        if [part for part, _ in split] != [part._replace(id=0) for part in report.parts]:
            reports.touch_changes(store, [report], replace(report, split=split))
            reports.delete_games(store, header.id)
            reports.save_games(store, header.id, report.tournament.players, split)
