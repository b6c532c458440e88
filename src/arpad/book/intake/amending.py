"""Changing the rules of a book that is in use."""

from arpad.book.facts import placing, reports
from arpad.book.facts.store import LogEntry, Store
from arpad.book.rules import Rules
from arpad.model import Month


def amend(store: Store, rules: Rules, since: Month | None, reason: str | None) -> LogEntry:
    """Apply `rules` from a month on, or from the beginning."""

    def placement() -> set[tuple[int | None, int]]:
        return {
            (each.minimum_minutes, each.closing_days)
            for each in (Rules(), *(r for _, r in store.rules.entries))
        }

    store.insert("rules", [(store.next_entry, since, rules.toml)], 3)
    store.rules = store.rules_as_of(store.next_entry)
    store.touch(since or store.opening)
    if len(placement()) > 1:
        _place_again(store)
    lines = "; ".join(line.strip() for line in rules.toml.splitlines() if line.strip())
    return store.log(
        "rules", f"Rules from {since or 'the beginning'}: {lines or 'those of FIDE'}", reason
    )


def _place_again(store: Store) -> None:
    """The rules say which list an event goes on."""
    for heading in store.progress(
        reports.headings(store, "withdrawn IS NULL"), "Placing", "events"
    ):
        report = reports.load(store, heading)
        split = placing.split(store, report.tournament, heading.terms, report.parts)
        if [part for part, _ in split] != [part._replace(id=0) for part in report.parts]:
            for part in report.parts:
                store.touch(part.month)
            reports.delete_games(store, heading.id)
            reports.save_games(store, heading.id, report.tournament.players, split)
