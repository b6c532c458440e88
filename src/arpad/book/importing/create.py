"""Starting a book: empty, from FIDE's list, or from a table of members."""

import datetime as dt
import re
import sqlite3
import statistics
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import PurePath

from arpad.book import rules
from arpad.book.importing import advice
from arpad.book.lists import publishing
from arpad.book.storage import column_mappings, membership, players
from arpad.book.storage.membership import Membership, Role
from arpad.book.storage.players import COLUMNS, FROM_AN_AGE
from arpad.book.storage.possible_duplicates import Likeness, raise_doubts
from arpad.book.storage.store import Store
from arpad.fide import rule_notes
from arpad.formats.files import Readable, ReadOptions
from arpad.formats.pairings import require_distinct_ids
from arpad.formats.rating_list import WHOLE_LIST, ListedPlayer, ListReader
from arpad.model import InputError, Month, Place, Player, RatingType
from arpad.model.messages import Message, without_advice
from arpad.model.values import count, quote, some
from arpad.progress import Progress
from arpad.rating.rulebook import Rules
from arpad.sources.fide_lists import FideLists
from arpad.sources.published import whole_list

_BATCH = 20_000


def initialise(
    db: sqlite3.Connection,
    progress: Progress,
    rating_list: Readable | FideLists | None,
    month: Month | None,
    kind: RatingType | None,
    federation: str | None,
    given: rules.Given,
    club: bool,
    reading: ReadOptions,
) -> list[str]:
    """Fill a new, empty book. Return the notes on reading the list that the log cannot hold."""
    given = rules.as_mapping(given, club) if club else given
    own = rules.read_rules(given, club)
    if federation and rating_list is None:
        cause = Message("{federation} chooses players from a list, but there is no list")
        raise InputError(cause, Message("Give {rating_list} too"))
    with (
        whole_list(rating_list, month, kind, federation, reading)
        if rating_list is not None
        else nullcontext() as reader
    ):
        source = reader and reader.list
        named = month or (source.month if source else None)
        first = named or Month.of(dt.date.today())
        publishing.require_datable(first)
        db.execute(
            "INSERT INTO book VALUES (?, ?, ?, 0, ?, NULL, NULL, 0)",
            (first, named is None, bool(source and source.from_fide), federation),
        )
        if club:
            db.execute("INSERT INTO club VALUES (1, ?)", [bool(reader)])
        store = Store(db, progress)
        size = _store_list(store, reader, kind) if reader else 0
    reading.require_columns_found()
    column_mappings.remember(store, reading.columns)
    if club:
        if own.one_list:
            _keep_one_list(store, kind)
        own = rules.read_rules(
            given, club, middle_rating(store.column("SELECT rating FROM opening"), own)
        )
    if own.toml:
        store.add_rules(own.toml)
    publishing.open_with(store)
    lines = [_opened(store)]
    if reader:
        lines[0] += f": {count(size, 'player')} from {PurePath(reader.list.source).name}"
        lines += _log_lines(store, reader, kind)
    if club:
        lines.append(f"A player without a rating starts at {own.starting_rating}")
    store.log("init", "\n".join(map(without_advice, lines)))
    return [line for line in lines if without_advice(line) != line]


def _opened(store: Store) -> str:
    if store.club:
        return "Opened a club's book" + ("" if store.opening_assumed else f" in {store.opening}")
    if store.opening_assumed:
        return "Opened, in the month of its earliest event"
    return f"Opened with the list of {store.opening}"


def _keep_one_list(store: Store, chosen: RatingType | None) -> None:
    """Of a list with several types of rating, the one chosen serves, or else the slowest."""
    present = store.column("SELECT DISTINCT type FROM opening")
    kept = next((kind for kind in (chosen, *RatingType) if kind in present), None)
    store.db.execute("DELETE FROM opening WHERE type != ?", [kept])
    store.db.execute("UPDATE opening SET type = ?", [RatingType.STANDARD])


def middle_rating(ratings: Sequence[int], own: Rules) -> int | None:
    """A club's scale is that of its members, so its newcomers start among them."""
    return max(statistics.median_low(ratings), own.floor or 0) if ratings else None


def _store_list(store: Store, reader: ListReader, kind: RatingType | None) -> int:
    """Store a list's players and figures, and return how many players there were."""
    source = reader.list
    unnamed = kind or source.type or RatingType.STANDARD
    vouched = int(source.has_ratings or bool(source.named_types))
    if not vouched and (
        labels := [x for x in source.unused if re.search("rating|elo|rtg", x, re.I)]
    ):
        cause = f"the column {quote(labels[0])} is not understood, so nobody would have a rating"
        raise InputError(cause, "Rename it to rating, or delete it", Place(source.source))
    numbered = enumerate(store.progress(reader.entries, "Reading the list", "players"), 1)
    lines: list[int | None] = []
    while batch := list(islice(numbered, _BATCH)):
        lines += (listed.line for _, listed in batch)
        rows = (_player(number, listed, vouched) for number, listed in batch)
        store.insert(f"player ({COLUMNS}, born_given, member, vouched)", rows, 11)
        for number, listed in batch if store.club else ():
            if listed.status != Role.MEMBER:
                membership.save(store, number, Membership(Role(listed.status)))
        store.insert("opening", (row for each in batch for row in _figures(*each, unnamed)), 9)
    if not lines:
        cause = f"the list has no players of {store.federation}"
        raise InputError(
            cause, "Give a federation's three letters, as in NOR", Place(source.source)
        )
    if id := store.value("SELECT id FROM player WHERE id NOTNULL GROUP BY id HAVING count(*) > 1"):
        bearers = store.db.execute("SELECT number, name FROM player WHERE id = ?", [id])
        require_distinct_ids(
            (Player(name, id=id), Place(source.source, lines[n - 1])) for n, name in bearers
        )
    if not source.from_fide:
        _mark_identical_rows(store, source.entries)
    whole = source.from_fide and reader.size >= WHOLE_LIST
    store.db.execute("UPDATE book SET whole_list = ?", [whole])
    return len(lines)


def _mark_identical_rows(store: Store, entries: Iterable[ListedPlayer]) -> None:
    """Two rows that differ in nothing may be one member typed twice."""
    first: dict[Player, int] = {}
    for number, listed in enumerate(
        (e for e in entries if store.federation in (None, e.player.federation)), 1
    ):
        if listed.player.id is None and first.setdefault(listed.player, number) != number:
            raise_doubts(store, number, [(first[listed.player], Likeness.NAMESAKE)])


def _player(number: int, listed: ListedPlayer, vouched: int) -> tuple[object, ...]:
    p = listed.player
    details = p.name, p.id, p.title, listed.women_title, p.federation, p.sex, p.born
    return number, *details, FROM_AN_AGE if listed.born_assumed else int(bool(p.born)), 1, vouched


def _figures(
    number: int, listed: ListedPlayer, unnamed: RatingType
) -> Iterator[tuple[object, ...]]:
    player = listed.player
    # A table has one column of games and one of peaks, which go with its first type.
    history = player.games, player.peak
    for kind in dict.fromkeys((unnamed, *listed.standings)):
        if (found := listed.standing(kind, unnamed)) and found.rating:
            yield number, str(kind), *found, *history, player.title, int(listed.is_active(kind))
        history = None, None


def _log_lines(store: Store, reader: ListReader, kind: RatingType | None) -> Iterator[str]:
    source = reader.list
    rated = store.db.execute(
        "SELECT type, count(*) FROM standing WHERE rating GROUP BY type ORDER BY type DESC"
    )
    if store.club:
        size = store.value("SELECT count(DISTINCT player) FROM opening")
        yield f"They are the members, and anyone else is a guest. {size or 'None'} had a rating"
        if others := membership.everyone(store):
            named = players.members(store, list(others))
            yield f"The list says that these have left or are guests: {some(p.name for p in named)}"
    else:
        yield f"Rated: {', '.join(f'{size:,} in {name}' for name, size in rated) or 'nobody'}"
    yield from source.notes
    if not (source.has_ratings or source.named_types or store.club):
        yield "The list has no column called rating"
    if twins := store.value("SELECT count(*) FROM doubt"):
        yield f"{advice.LISTED_TWICE}: {count(twins, 'player')}"
    if store.rules.at(store.opening).k and store.value(
        "SELECT 1 FROM standing JOIN opening USING (player, type) WHERE standing.k != opening.k"
    ):
        yield "The book's own K values overrule some of the list's"
    if source.has_ratings and not (kind or source.type or store.club):
        yield advice.TYPE_ASSUMED
    if source.month and source.month != store.opening:
        yield f"The list is that of {source.month}, and is assumed to hold in {store.opening}"
    if few := store.value(
        """SELECT count(*) FROM standing JOIN opening USING (player, type)
        WHERE standing.rating AND standing.total_games = 0 AND opening.total_games IS NULL"""
    ):
        yield rule_notes.newcomers_games(
            few, store.rules.edition(RatingType.STANDARD, store.opening)
        )
    if under := store.value("SELECT count(*) FROM standing WHERE rating IS NULL"):
        yield f"{advice.UNDER_FLOOR}: {count(under, 'player')}"


def settle_opening(store: Store) -> None:
    """A book that was given no month opens with its earliest event, until it publishes a list."""
    if not store.opening_assumed:
        return
    earliest = store.value("SELECT min(first_day) FROM report WHERE withdrawn IS NULL")
    month = Month.of(min(dt.date.today(), dt.date.fromisoformat(earliest or str(dt.date.max))))
    if month != store.opening:
        store.db.execute(
            "UPDATE setting SET month = ?1 WHERE NOT month_given OR month < ?1", [month]
        )
        store.db.execute("UPDATE book SET opening = ?", [month])
        store.opening = store.latest = month
        publishing.open_with(store)
