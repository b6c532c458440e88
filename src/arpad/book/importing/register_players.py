"""Settling who each of a report's players is, and entering those whom the book lacks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from arpad.book.importing.comparison import ReportComparison
from arpad.book.importing.matching import Likenesses, Match, Register
from arpad.book.storage import players
from arpad.book.storage.co_appearances import Meetings
from arpad.book.storage.players import PRESENT
from arpad.book.storage.possible_duplicates import Likeness
from arpad.book.storage.store import Store, among
from arpad.identity import names
from arpad.model import InputError, Place, Player, Tournament
from arpad.model.messages import Command, Message
from arpad.model.values import quote

_FROM_REPORTS = ("id", "title", "federation", "sex", "born")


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
            _doubt(store, new.number, match.like or register.near(shown))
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


def _doubt(store: Store, number: int, like: Likenesses) -> None:
    if rows := [(number, other, kind, None) for other, kind in like if other != number]:
        store.insert("doubt", rows, 4)


def _complete(store: Store, register: Register, number: int, shown: Player) -> None:
    """A report fills in the details that the book lacks, and overrules none."""
    known = register.known.get(number) or players.member(store, number)
    given = {field: getattr(shown, field) for field in _FROM_REPORTS if not getattr(known, field)}
    if lacking := {field: value for field, value in given.items() if value}:
        players.update(store, number, lacking)
        register.note(known._replace(**lacking))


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
            present, born_given, elsewhere = store.row(
                f"""SELECT {PRESENT}, born_given, member OR edited OR EXISTS (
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
                own = ("name", *_FROM_REPORTS) if only_here else () if born_given else ("born",)
                _revise(store, register, number, was, player, own, match)
    return numbers


def _revise(
    store: Store,
    register: Register,
    number: int,
    was: Player,
    shown: Player,
    fields: Sequence[str],
    match: Match,
) -> None:
    """Those `fields` that only the earlier report gave follow the new one."""
    if any(kind is Likeness.ID and other != number for other, kind in match.like):
        shown = replace(shown, id=None)
    known = players.member(store, number)
    revised = {
        field: getattr(shown, field)
        for field in fields
        if getattr(known, field) == getattr(was, field) and getattr(shown, field)
    }
    players.update(store, number, revised)
    register.note(known._replace(**revised))
    _complete(store, register, store.person(number), shown)
    if "name" in revised and not names.same(shown.name, was.name):
        store.db.execute("DELETE FROM doubt WHERE player = ?", [number])
        _doubt(store, number, match.like or register.near(shown))


def forget_absent(store: Store, register: Register, numbers: Iterable[int]) -> None:
    """Later reports of the batch must not match a player who has just left the book."""
    for number in store.column(
        f"""SELECT number FROM player
        WHERE number IN (SELECT value FROM json_each(?)) AND NOT {PRESENT}""",
        among(numbers),
    ):
        register.forget(number)
