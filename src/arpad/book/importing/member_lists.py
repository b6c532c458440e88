"""Taking in a club's list of members after the book has been opened."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath

from arpad.book import rules
from arpad.book.importing import create, register_players
from arpad.book.importing.matching import Register
from arpad.book.storage import column_mappings, membership, players, reported_details
from arpad.book.storage.membership import Role
from arpad.book.storage.players import PRESENT, Member
from arpad.book.storage.store import LogEntry, Store
from arpad.formats.files import Readable, ReadOptions
from arpad.formats.rating_list import ListedPlayer, open_list
from arpad.model import InputError, Place, Player, RatingType, Tournament
from arpad.model.messages import Command, Message, Setting, without_advice
from arpad.model.values import some

_NAMED = 20


def add(store: Store, table: Readable, options: ReadOptions, reason: str | None) -> LogEntry:
    """Nobody leaves for being absent from it. A club's first list makes those players guests."""
    if not store.club:
        remedy = Message("Start one with {}", Command("Book.create", (Setting("club", True),)))
        raise InputError("only a club's book has a list of members", remedy)
    listed, notes = _read(table, options)
    first_new = players.next_number(store)
    register = Register(store, listed.keys())
    matches = register.match(Tournament("", tuple(listed), ()))
    unclear = [p for p, match in matches.items() if match.like and not match.number]
    if unclear:
        who = some((player.name for player in unclear), _NAMED)
        notes.insert(0, f"Left out, since other players have their names or ids: {who}")
    matches = {player: match for player, match in matches.items() if player not in unclear}
    numbers = register_players.resolve(store, register, matches, [])
    people = {store.person(number): listed[player] for player, number in numbers.items()}

    notes += _start_among_them(store, people.values())
    changed: dict[str, list[Member]] = {}
    for what, member in _admit(store, people, first_new):
        changed.setdefault(what, []).append(member)
    column_mappings.remember(store, options.columns)
    lines = [f"{what}: {some((m.name for m in who), _NAMED)}" for what, who in changed.items()]
    source = f"Members from {PurePath(str(table)).name}"
    return store.log(
        "members", "\n".join([source + ": nobody is new" * (not lines), *lines, *notes]), reason
    )


def _read(table: Readable, options: ReadOptions) -> tuple[dict[Player, ListedPlayer], list[str]]:
    with open_list(table, options=options) as reader:
        if reader.list.from_fide:
            cause = "this is FIDE's list, and not the club's members"
            raise InputError(cause, "Give a table of the members", Place(str(table)))
        listed = {each.player: each for each in reader.entries}
    options.require_columns_found()
    return listed, list(map(without_advice, reader.list.notes))


def _start_among_them(store: Store, people: Iterable[ListedPlayer]) -> Iterator[str]:
    """A first list that comes before any game sets the starting rating, as an opening list does."""
    own, ratings = store.rules.at(store.opening), list(filter(None, map(_rating, people)))
    chosen = own.starting_rating != rules.CLUB_DEFAULTS["starting_rating"]
    if ratings and store.unpublished and not (chosen or store.has_members or store.has_games()):
        start = create.middle_rating(ratings, own)
        toml = rules.read_rules(rules.settings_of(own) | {"starting_rating": start}, True).toml
        store.add_rules(toml)
        yield f"A player without a rating starts at {start}"


def _rating(listed: ListedPlayer) -> int | None:
    figures = (listed.standing(kind, RatingType.STANDARD) for kind in RatingType)
    return next((each.rating for each in figures if each and each.rating), None)


def _admit(
    store: Store, people: Mapping[int, ListedPlayer], first_new: int
) -> Iterator[tuple[str, Member]]:
    """Each player to whom something happens, with what it is."""
    for member in players.members(store, list(people)):
        own, is_new = membership.of(store, member.number), member.number >= first_new
        _keep_details(store, member, people[member.number], is_new)
        if (said := Role(people[member.number].status)) is not Role.MEMBER:
            if said is not own.role:
                membership.save(store, member.number, membership.with_role(store, own, said))
                yield f"Marked as {said}", member
        elif own.role is Role.GONE:
            yield "On this list, but still marked as gone", member
        elif is_new or own.role is Role.GUEST:
            membership.save(store, member.number, own._replace(role=Role.MEMBER))
            yield "New members", member
    everyone = store.column(f"SELECT number FROM player WHERE merged_into IS NULL AND {PRESENT}")
    for member in players.members(store, [n for n in everyone if n not in people]):
        if (own := membership.of(store, member.number)).role is not Role.MEMBER:
            continue
        if store.has_members:
            yield "Not on this list, but still members", member
        else:
            membership.save(store, member.number, own._replace(role=Role.GUEST))
            yield "Not on this list, and so guests", member
    if not store.has_members:
        store.insert("club", [(store.next_entry, True)], 2)


def _keep_details(store: Store, member: Member, listed: ListedPlayer, is_new: bool) -> None:
    """The list's details stay when events leave. Its rating is only for one who has none yet."""
    number, theirs = member.number, listed.player
    given = [field for field in reported_details.of(store, number) if getattr(theirs, field)]
    reported_details.mark(store, number, given, reported=False)
    players.update(store, number, {"member": 1} | ({"born_given": 1} if "born" in given else {}))
    rating = _rating(listed) if is_new else None
    if rating:  # Someone who joins later is inactive, and so on no list, until their first game.
        row = number, RatingType.STANDARD, rating, None, 0, None, None, None, not store.has_games()
        store.insert("opening", [row], len(row))
    if rating or "born" in given:
        store.touch(store.opening)
