"""Settling who each of a report's players is, and entering those whom the book lacks."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from arpad.book.importing.comparison import ReportComparison
from arpad.book.importing.matching import Match, Register
from arpad.book.storage import players, reported_details
from arpad.book.storage.co_appearances import Meetings
from arpad.book.storage.players import COLUMNS, PRESENT, Member
from arpad.book.storage.possible_duplicates import Likeness, raise_doubts
from arpad.book.storage.store import Store, among
from arpad.identity import names
from arpad.model import InputError, Place, Player, Tournament
from arpad.model.messages import Command, Message
from arpad.model.values import quote


def resolve(
    store: Store,
    register: Register,
    matches: Mapping[Player, Match],
    olds: Sequence[ReportComparison],
) -> dict[Player, int]:
    """Each player's number in the book. `olds` are the reports that this one replaces."""
    numbers = _as_before(store, register, matches, olds)
    taken = set(numbers.values())
    for player, match in matches.items():
        if player in numbers:
            continue
        shown = replace(player, id=None) if match.has_anothers_id else player
        if match.number and match.number not in taken:
            numbers[player] = match.number
            _complete(store, register, store.person(match.number), shown)
        else:
            new = players.create(store, shown)
            numbers[player] = new.number
            raise_doubts(store, new.number, match.like or register.near(shown))
            register.note(new)
    return numbers


def require_apart(store: Store, tournament: Tournament, numbers: Mapping[Player, int]) -> None:
    """A report may show that a merge was wrong."""
    entries, meetings = defaultdict(list), Meetings(tournament)
    for player, number in numbers.items() if store.merged else ():
        entries[store.person(number)].append(player)
    for kept, both in entries.items():
        if meetings.are_several(both):
            merged = next(numbers[player] for player in both if numbers[player] != kept)
            raise InputError(
                f"{quote(both[0].name)} and {quote(both[1].name)} are two players in "
                f"{quote(tournament.name)}, but the book has merged them",
                Message(
                    "Correct the report, or undo the merge with {}",
                    Command("Book.separate", (f"@{merged}",)),
                ),
                Place(tournament.source),
            )


def _complete(store: Store, register: Register, number: int, shown: Player) -> None:
    known = register.known.get(number) or players.member(store, number)
    if (completed := reported_details.complete(store, known, shown)) is not known:
        register.note(completed)


def _as_before(
    store: Store,
    register: Register,
    matches: Mapping[Player, Match],
    olds: Sequence[ReportComparison],
) -> dict[Player, int]:
    """Those who stay who they were in an earlier report, with all that the officer settled."""
    numbers: dict[Player, int] = {}
    taken = {match.number for player, match in matches.items() if player.id is not None}
    reports = among(each.old.header.id for each in olds)
    for each in olds:
        for player, was in each.was.items():
            number, match = each.old.numbers[was], matches[player]
            if player in numbers or (number in taken and match.number != number):
                continue
            present, elsewhere = store.row(
                f"""SELECT {PRESENT}, member OR edited OR EXISTS (
                    SELECT 1 FROM entrant JOIN report USING (report) WHERE player = number
                    AND withdrawn IS NULL AND report NOT IN (SELECT value FROM json_each(?)))
                FROM player WHERE number = ?""",
                reports,
                number,
            )
            only_here = not (elsewhere or number in store.merged or store.aliases(number)[1:])
            same = player.id in (None, was.id) and names.same(player.name, was.name)
            if (
                match.number == number
                or (same and present and not only_here)
                or (not match.number and (same or only_here))
            ):
                numbers[player] = number
                taken.add(number)
                shown = replace(player, id=None) if _has_others_id(match, number) else player
                _complete(store, register, store.person(number), shown)
                if only_here and not names.same(player.name, was.name):
                    store.db.execute("DELETE FROM doubt WHERE player = ?", [number])
                    raise_doubts(store, number, match.like or register.near(shown))
    return numbers


def _has_others_id(match: Match, number: int) -> bool:
    return any(kind is Likeness.ID and other != number for other, kind in match.like)


def refresh(store: Store, register: Register, numbers: Collection[int]) -> None:
    """Let the batch's later reports see who has left the book or changed with a replaced one."""
    reported_details.refresh(store, numbers)
    for *details, present in store.db.execute(
        f"""SELECT {COLUMNS}, {PRESENT} FROM player
        WHERE number IN (SELECT value FROM json_each(?))""",
        [among({each for number in numbers for each in (number, store.person(number))})],
    ):
        if present:
            register.note(Member._make(details))
        else:
            register.forget(details[0])
