"""Taking what the public may not see out of the pages' copy of the book."""

from typing import NamedTuple

from arpad.book.storage import membership, players, possible_duplicates
from arpad.book.storage.membership import Membership, Public
from arpad.book.storage.store import Store
from arpad.identity import names

WITHHELD = "Name withheld"


class Withheld(NamedTuple):
    players: frozenset[int]
    """Those who are on no page, except as a nameless opponent."""
    years: frozenset[int]
    """Those whose year of birth is not shown."""


def withheld(store: Store) -> Withheld:
    said = membership.everyone(store)
    # Only a club has a default that hides anything, and no club is too large to go through.
    numbers = store.column("SELECT number FROM player") if store.club else list(said)
    shown = {
        each.number: membership.shown(store, said.get(each.number, Membership()), each.born)
        for each in players.members(store, [n for n in numbers if n not in store.merged])
    }
    # Until it is settled, a misspelt name may be that of a hidden player.
    for doubt in possible_duplicates.open_doubts(store) if Public.HIDDEN in shown.values() else ():
        if shown.get(doubt.other.number) is Public.HIDDEN:
            shown[doubt.player.number] = Public.HIDDEN
    shown |= {alias: shown.get(store.person(alias), Public.ALL) for alias in store.merged}
    return Withheld(
        players=frozenset(n for n, public in shown.items() if public is Public.HIDDEN),
        years=frozenset(n for n, public in shown.items() if public is not Public.ALL),
    )


def erase(copy: Store, unseen: Withheld) -> None:
    """What is not in the copy's table of players cannot reach a page by mistake."""
    for number in unseen.years:
        players.update(copy, number, {"born": None})
    hidden = players.members(copy, list(unseen.players))
    named = list(filter(None, (set(names.words(each.name)) for each in hidden)))
    # A player's log is named after its file, which is often named after the player.
    for event, name in (
        copy.db.execute("SELECT event, name FROM report").fetchall() if named else ()
    ):
        said = {form for word in names.words(name) for form in (word, word.removesuffix("s"))}
        if any(each <= said for each in named):
            copy.db.execute("UPDATE report SET name = ? WHERE event = ?", (f"Event {event}", event))
    for number in unseen.players:
        players.update(copy, number, dict.fromkeys(players.DETAILS) | {"name": WITHHELD})
