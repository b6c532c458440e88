"""Changing the rules of a book that is in use."""

from dataclasses import replace

from arpad.book import rules as rules_file
from arpad.book.lists import publishing
from arpad.book.storage import list_assignment, reports
from arpad.book.storage.store import LogEntry, Store
from arpad.model import Month
from arpad.model.values import some
from arpad.rating.rulebook import Rules


def first_open_list(store: Store) -> Month:
    """A book whose opening may still move has published nothing for good."""
    return store.opening if store.opening_assumed else store.latest.plus(1)


def amend(store: Store, rules: Rules, month: Month | None, reason: str | None) -> LogEntry:
    """Rate the list of `month`, by default the next one, and all later lists on these rules."""
    first = max(store.opening, month or first_open_list(store))
    before = store.rules.at(first)
    later = [each.since for each in store.rules.in_force() if each.since and each.since > first]
    since = first if first > store.opening else None
    store.add_rules(rules.toml, since)
    if any(each.rules.affects_list_assignment for each in store.rules.entries):
        _assign_lists_again(store)
    if month is None and store.opening_assumed:
        publishing.open_with(store)
    else:
        store.touch(first)
    changes = "; ".join(rules_file.changes(before, rules)) or "no change"
    if later:
        changes += f". They replace the rules from {some(later)}"
    start = f"the list of {first}" if since else f"the opening list, of {first},"
    scope = f"{start} and all later lists"
    if store.club:
        everything = first <= store.opening.plus(1)
        scope = "all games" if everything else f"the games from {first.plus(-1).in_words} on"
    return store.log("rules", f"Rules for {scope}: {changes}", reason)


def _assign_lists_again(store: Store) -> None:
    """The rules say which list an event goes on."""
    for header in store.progress(
        reports.headers(store, "withdrawn IS NULL"), "Assigning lists", "events"
    ):
        report = reports.load(store, header)
        split = list_assignment.split(store, report.tournament, header.overrides, report.parts)
        if [part for part, _ in split] != [part._replace(id=0) for part in report.parts]:
            reports.touch_changes(store, [report], replace(report, split=split))
            reports.save_games(store, header.id, report.tournament.players, split)
            reports.delete_parts(store, report.parts)
