"""Possible duplicates: players who may be one person, kept apart until the officer decides."""

from enum import StrEnum, auto
from typing import NamedTuple

from arpad.book.storage import players, reports
from arpad.book.storage.co_appearances import CoAppearances
from arpad.book.storage.players import PRESENT, Member
from arpad.book.storage.reports import ReportHeader
from arpad.book.storage.store import LogEntry, Store
from arpad.model import InputError
from arpad.model.messages import Command, Message
from arpad.model.values import quote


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
            rating = store.value(
                """SELECT rating FROM standing WHERE player = ? AND withdrawn IS NULL
                ORDER BY type DESC, month DESC""",
                other,
            )
            found[player, other] = Doubt(*pair, Likeness(kind), rating)
    return tuple(found.values())


def keep_apart(store: Store, player: Member, reason: str | None) -> LogEntry:
    """Settle that a player is none of those they resemble, and undo their merge if there is one."""
    settled = store.db.execute(
        "UPDATE doubt SET settled = ? WHERE settled IS NULL AND player = ?",
        (store.next_entry, player.number),
    )
    if player.number in store.merged:
        return players.unmerge(store, player, reason)
    if not settled.rowcount:
        raise InputError(
            f"{player} is neither in doubt nor merged into anyone",
            Message("If someone else played one of their events, name it with {event}"),
        )
    return store.log("separate", f"{player} is a new player", reason)


def reassign(store: Store, player: Member, event: ReportHeader, reason: str | None) -> LogEntry:
    """An event matched to `player` was played by someone else, who becomes a new player."""
    numbers = reports.player_numbers(store, event.id)
    if player.number not in numbers:
        cause = f"{player} is not in {quote(event.tournament.name)}"
        history = Command("Book.player", (player.handle,))
        raise InputError(cause, Message("To see their events, use {}", history))
    position = numbers.index(player.number)
    shown = reports.reported(store, event.id)[position]
    if shown.id is not None and shown.id == player.id:
        # The id goes with the event only if no other report, and no list, gave it.
        if store.value(
            """SELECT vouched OR (SELECT count(*) > 1 FROM entrant JOIN report USING (report)
                WHERE player = number AND entrant.id = ? AND withdrawn IS NULL)
            FROM player WHERE number = ?""",
            shown.id,
            player.number,
        ):
            cause = f"the report gives the id of {player}"
            raise InputError(cause, "Correct the id in the report, and add it again")
        players.update(store, player.number, {"id": None})
    other = players.create(store, shown)
    players.update(store, other.number, {"member": 1})
    store.db.execute(
        "UPDATE entrant SET player = ? WHERE report = ? AND seat = ?",
        (other.number, event.id, position),
    )
    for part in reports.parts(store, event.id):
        store.touch(part.month)
    text = f"Event {event.event}, {event.tournament.name}, was played by {other}, not {player}"
    return store.log("separate", text, reason)
