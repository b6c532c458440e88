"""Storing an event again with other games, when no new report of it has come."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from arpad.book.storage import list_assignment, reports
from arpad.book.storage.reports import EventOverrides, StoredReport
from arpad.book.storage.store import Store
from arpad.model import Game, Player, Tournament


def dated_by(tournament: Tournament, games: Sequence[Game]) -> Tournament:
    """An event that was gathered from single games lasts from its first to its last."""
    days = [game.date for game in games if game.date]
    all_dated = tournament.by_game and 0 < len(days) == len(games)
    return replace(tournament, start=min(days), end=max(days)) if all_dated else tournament


def with_games(
    store: Store,
    old: StoredReport | None,
    tournament: Tournament,
    numbers: Mapping[Player, int],
    games: Sequence[Game],
) -> StoredReport | None:
    """An event without any game is removed. `numbers` has everyone who may be in it."""
    new, was = None, old.header if old else None
    if was:
        reports.withdraw(store, was.id)
    if games:
        sides = {side for game in games for side in (game.white, game.black)}
        kept = {p: n for p, n in numbers.items() if p in sides or not tournament.by_game}
        tournament = replace(dated_by(tournament, games), players=(*kept,), games=(*games,))
        overrides = was.overrides if was else EventOverrides()
        split = list_assignment.split(store, tournament, overrides, old.parts if old else ())
        event, earlier = (was.event, was.earlier) if was else (reports.next_event(store), None)
        header = reports.save(store, event, tournament, overrides, kept, earlier)
        reports.save_games(store, header.id, tournament.players, split)
        new = StoredReport(header, tournament, kept, split)
    reports.touch_changes(store, [old] if old else [], new)
    if was and new:
        reports.delete(store, was.id)
    return new
