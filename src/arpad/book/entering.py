"""What a report changes among the book's players, and in the month that the book opens."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from arpad import names
from arpad.book import players, publishing
from arpad.book.matching import Match, Register
from arpad.book.players import PRESENT, Member
from arpad.book.store import Store, among
from arpad.book.versions import Comparison
from arpad.model import Month, Player

_FROM_REPORTS = ("id", "title", "federation", "sex", "born")


def entered(
    store: Store, register: Register, matches: Mapping[Player, Match], olds: Sequence[Comparison]
) -> dict[Player, int]:
    """Who each of a report's players is. Those whom the book lacks are entered."""
    numbers = _as_before(store, register, matches, olds)
    taken = set(numbers.values())
    for player, match in matches.items():
        if player in numbers:
            continue
        shown = _without_id(player) if match.has_anothers_id else player
        if match.number and match.number not in taken:
            numbers[player] = match.number
            _complete(store, register, match.number, shown)
            continue
        numbers[player] = number = players.create(store, shown)
        register.note(
            Member(
                number,
                shown.name,
                shown.id,
                shown.title,
                None,
                shown.federation,
                shown.sex,
                shown.born,
            )
        )
        if match.like:
            store.insert("doubt", [(number, other, kind, None) for other, kind in match.like], 4)
    return numbers


def _without_id(player: Player) -> Player:
    return replace(player, id=None)


def _complete(store: Store, register: Register, number: int, shown: Player) -> None:
    """A report fills in the details that the book lacks, and overrules none."""
    known = register.known.get(number) or players.member(store, number)
    lacking = {
        f: getattr(shown, f) for f in _FROM_REPORTS if getattr(shown, f) and not getattr(known, f)
    }
    if lacking:
        players.update(store, number, lacking)
        register.note(known._replace(**lacking))


def _as_before(
    store: Store, register: Register, matches: Mapping[Player, Match], olds: Sequence[Comparison]
) -> dict[Player, int]:
    """The players who stay who they were in an earlier report, with all that the officer settled."""
    numbers: dict[Player, int] = {}
    taken = {match.number for player, match in matches.items() if player.id is not None}
    reports = among(each.old.heading.id for each in olds)
    for each in olds:
        for player, was in each.was.items():
            number, found = each.old.numbers[was], matches[player].number
            if player in numbers or (number in taken and found != number):
                continue
            present, only_here = store.row(
                f"""SELECT {PRESENT}, NOT (member OR edited OR EXISTS (
                    SELECT 1 FROM entrant JOIN report USING (report) WHERE player = number
                    AND withdrawn IS NULL AND report NOT IN (SELECT value FROM json_each(?))))
                FROM player WHERE number = ?""",
                reports,
                number,
            )
            only_here = only_here and len(store.aliases(number)) == 1
            same = player.id in (None, was.id) and names.same(player.name, was.name)
            if found == number or (same and (present or not found)) or (only_here and not found):
                numbers[player] = number
                taken.add(number)
                shown = (
                    _without_id(player)
                    if matches[player].has_anothers_id and not only_here
                    else player
                )
                _revise(store, register, number, was, shown, only_here, matches[player])
    return numbers


def _revise(
    store: Store,
    register: Register,
    number: int,
    was: Player,
    shown: Player,
    only_here: bool,
    match: Match,
) -> None:
    """Details that only the earlier report gave follow the new one."""
    known = players.member(store, number)
    born_given = store.value("SELECT born_given FROM player WHERE number = ?", number)
    if only_here and any(other != number for other, _ in match.like if match.has_anothers_id):
        shown = _without_id(shown)
    fields = ("name", *_FROM_REPORTS) if only_here else () if born_given else ("born",)
    revised = {
        f: getattr(shown, f)
        for f in fields
        if getattr(shown, f) and getattr(known, f) == getattr(was, f)
    }
    players.update(store, number, revised)
    register.note(known._replace(**revised))
    _complete(store, register, number, shown)
    if only_here and not names.same(shown.name, was.name):
        store.db.execute("DELETE FROM doubt WHERE player = ?", [number])
        store.insert(
            "doubt",
            [(number, other, kind, None) for other, kind in match.like if other != number],
            4,
        )


def forget_absent(store: Store, register: Register, numbers: Iterable[int]) -> None:
    sql = f"SELECT number FROM player WHERE number IN (SELECT value FROM json_each(?)) AND NOT {PRESENT}"
    for number in store.column(sql, among(numbers)):
        if len(store.aliases(number)) == 1:
            register.forget(number)


def settle_opening(store: Store) -> None:
    """A book that was given no month opens with its earliest event, until it publishes a list."""
    if not store.opening_assumed:
        return
    earliest = store.value("SELECT min(first_day) FROM report WHERE withdrawn IS NULL")
    month = Month.of(min(dt.date.today(), dt.date.fromisoformat(earliest or str(dt.date.max))))
    if month != store.opening:
        store.db.execute("UPDATE setting SET month = ? WHERE month = ?", (month, store.opening))
        store.db.execute("UPDATE book SET opening = ?", [month])
        store.opening = store.latest = month
        publishing.open_with(store)
