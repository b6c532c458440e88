"""Taking what the public may not see out of the pages' copy of the book."""

from typing import NamedTuple

from arpad.book.storage import membership, players
from arpad.book.storage.membership import Membership, Public
from arpad.book.storage.store import Store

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
    shown |= {alias: shown.get(store.person(alias), Public.ALL) for alias in store.merged}
    return Withheld(
        players=frozenset(n for n, public in shown.items() if public is Public.HIDDEN),
        years=frozenset(n for n, public in shown.items() if public is not Public.ALL),
    )


def erase(copy: Store, unseen: Withheld) -> None:
    """What is not in the copy's table of players cannot reach a page by mistake."""
    for number in unseen.years:
        players.update(copy, number, {"born": None})
    for number in unseen.players:
        players.update(copy, number, dict.fromkeys(players.DETAILS) | {"name": WITHHELD})
