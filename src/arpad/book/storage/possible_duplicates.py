"""Possible duplicates: players who may be one person, kept apart until the officer decides."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple

from arpad.book.storage import players
from arpad.book.storage.co_appearances import CoAppearances
from arpad.book.storage.players import PRESENT, Member
from arpad.book.storage.store import Store


class Likeness(StrEnum):
    NAMESAKE = auto()
    NEAR = auto()
    ID = auto()
    """The report gives the other player's id with a quite different name."""


class Doubt(NamedTuple):
    player: Member
    """Entered as a new player."""
    other: Member
    kind: Likeness
    other_rating: int | None
    """Their latest, which may tell namesakes apart."""


def open_doubts(store: Store, first_player: int = 0) -> tuple[Doubt, ...]:
    """A doubt lapses when either player leaves the book, or an event shows them to be two."""
    rows = store.db.execute(
        f"""SELECT player, other, kind FROM doubt JOIN player ON number = player
        WHERE settled IS NULL AND merged_into IS NULL AND doubt.player >= ? AND {PRESENT}
        ORDER BY player, other""",
        [first_player],
    ).fetchall()
    found, appearances = {}, CoAppearances(store)
    for player, named, kind in rows:
        other = store.person(named)
        present = store.value(f"SELECT {PRESENT} FROM player WHERE number = ?", named)
        if present and other != player and not appearances.against(player, other):
            pair = players.member(store, player), players.member(store, other)
            found[player, other] = Doubt(*pair, Likeness(kind), players.latest_rating(store, other))
    return tuple(found.values())


def raise_doubts(store: Store, player: int, like: Iterable[tuple[int, Likeness]]) -> None:
    rows = [(player, other, kind, store.next_entry) for other, kind in like if other != player]
    store.db.executemany("INSERT OR IGNORE INTO doubt VALUES (?, ?, ?, NULL, ?)", rows)
