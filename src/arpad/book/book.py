"""`Book`, the library's class for a rating list. Each method is one transaction."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Unpack

from arpad.book.importing import (
    adding,
    advice,
    change_rules,
    create,
    import_warnings,
    member_lists,
    preparing,
    removing,
    single_games,
)
from arpad.book.importing.consent import Ask, Consent
from arpad.book.importing.import_results import Added
from arpad.book.importing.single_games import DayGame, GameChange
from arpad.book.lists import audit, publishing, season, views
from arpad.book.lists.audit import Check
from arpad.book.lists.history import History, history
from arpad.book.lists.publishing import Publication
from arpad.book.lists.readings import Decision
from arpad.book.lists.season import Season
from arpad.book.rules import Given, read_rules
from arpad.book.storage import (
    catalogue,
    column_mappings,
    file,
    journal,
    officer_figures,
    plain_files,
    player_changes,
    players,
    possible_duplicates,
)
from arpad.book.storage.catalogue import BookEvent
from arpad.book.storage.players import Member, Person
from arpad.book.storage.possible_duplicates import Doubt
from arpad.book.storage.reports import EventOverrides
from arpad.book.storage.store import LogEntry, Store
from arpad.events.reading import Report, flattened, read_options
from arpad.formats.column_map import ColumnMap, Columns
from arpad.formats.files import FilePath, Readable, ReadOptions
from arpad.model import InputError, Month, RatingType, values
from arpad.model.messages import Message, Setting, by_importance
from arpad.progress import Progress, silent
from arpad.rating.rankings import Ranking, Request, Shown
from arpad.sources.fide_lists import FideLists

Who = str | int
"""A player's id, name or part of it, or number as in "@12"; an event's number or name."""


_YES = Setting("confirm", True)


def _month(value: Month | str | None) -> Month | None:
    return None if value is None else values.parse_month(value)


def _chosen_list(value: Month | str | None) -> Month | None:
    """What is put on a list far ahead would never be seen again."""
    month = _month(value)
    if month and month.since(Month.of(dt.date.today())) > 12:
        raise InputError(f"{month} is over a year ahead", Message("Check {month}"))
    return month


def _day(value: dt.date | str | None) -> dt.date:
    return dt.date.today() if value is None else values.parse_date(value)


def _type(value: RatingType | str | None) -> RatingType | None:
    return None if value is None else values.parse_type(value)


class Book:
    """A rating list in one SQLite file. The object holds nothing open, and threads may share it."""

    def __init__(self, path: FilePath, *, progress: Progress = silent) -> None:
        self.path, self._progress = Path(path), progress
        self._reading_advice: Sequence[str] = ()
        file.require_book(self.path)

    def __repr__(self) -> str:
        return f"<Book: {self.path}>"

    @contextmanager
    def _open(self, write: bool = False) -> Iterator[Store]:
        with file.transaction(self.path, write) as db:
            store = Store(db, self._progress)
            with journal.recording(store) if write else nullcontext():
                yield store

    @contextmanager
    def _current(self, if_unpublished: bool = False) -> Iterator[Store]:
        """For reading. A club's lists follow from its games, without being published."""
        with self._open() as store:
            if not (store.unpublished if if_unpublished else store.club):
                yield store
                return
            with file.private_copy(store.db) as db:
                yield publishing.up_to_date(Store(db, self._progress))

    @classmethod
    def create(
        cls,
        path: FilePath,
        rating_list: Readable | FideLists | None = None,
        *,
        month: Month | str | None = None,
        type: RatingType | str | None = None,
        federation: str | None = None,
        rules: Given | None = None,
        club: bool = False,
        encoding: str | None = None,
        columns: Columns | None = None,
        progress: Progress = silent,
    ) -> "Book":
        """Start a book, with `rating_list` in force in `month`. No file is ever overwritten.

        A `club` has rules of its own from the start, and its `rating_list` is its members.
        """
        choices = _month(month), _type(type), values.parse_federation(federation)
        with file.creation(Path(path)) as db:
            notes = create.initialise(
                db,
                progress,
                rating_list,
                *choices,
                rules or {},
                club,
                ReadOptions.of(encoding, columns),
            )
        book = cls(path, progress=progress)
        book._reading_advice = notes
        return book

    @classmethod
    def from_export(
        cls, folder: FilePath, path: FilePath, *, progress: Progress = silent
    ) -> "Book":
        """Make a new book from what `export` wrote."""
        with file.creation(Path(path)) as db:
            plain_files.load(db, Path(folder), progress)
        return cls(path, progress=progress)

    def export(self, folder: FilePath) -> dict[str, int]:
        """Write the whole book as plain files in a new folder, and return each one's rows."""
        with self._open() as store:
            return plain_files.export(store, Path(folder))

    def add(
        self,
        *reports: Report | Sequence[Report],
        type: RatingType | str | None = None,
        month: Month | str | None = None,
        date: dt.date | str | None = None,
        time_control: str | None = None,
        match_games: int | None = None,
        fast_classic: bool = False,
        approved_format: bool = False,
        replaces: Who | Sequence[Who] | None = None,
        new: bool = False,
        ask: Ask | None = None,
        reason: str | None = None,
        encoding: str | None = None,
        date_order: str | None = None,
        columns: Columns | None = None,
        dry_run: bool = False,
    ) -> Added:
        """Add reports, all or none. A `dry_run` gives the same result, and changes nothing.

        A report that would drop, change or repeat stored games needs an answer: from `replaces`,
        from `new`, or else from `ask`. Without one, `ConsentError` is raised. The book
        remembers `columns`, and reads a later table with those labels in the same way.
        """
        overrides = EventOverrides(_type(type), _chosen_list(month), fast_classic, approved_format)
        options = self._remembering(read_options(encoding, date_order, date, columns))
        reading = preparing.ImportOptions.of(time_control, match_games, options)
        given = self._progress(flattened(reports), "Reading", "files")
        files, notes = zip(*reading.read(given, self._names), strict=True)
        with self._open(write=True) as store:
            named = [replaces] if isinstance(replaces, Who) else replaces or ()
            events = dict.fromkeys(catalogue.find(store, each) for each in named)
            added = adding.add(store, files, overrides, Consent(list(events), new, ask), reason)
            column_mappings.remember(store, options.columns)
            if dry_run:
                added = replace(added, steps=import_warnings.live_changes(store))
                store.db.rollback()
        return replace(added, notes=by_importance(chain(*notes, added.notes)))

    def column_mappings(self) -> tuple[str, ...]:
        """The `columns` that the book remembers, the newest first."""
        with self._open() as store:
            return column_mappings.remembered(store)

    def _remembering(self, options: ReadOptions) -> ReadOptions:
        return replace(options, remembered=tuple(map(ColumnMap.parse, self.column_mappings())))

    def add_members(
        self,
        table: Readable,
        *,
        encoding: str | None = None,
        columns: Columns | None = None,
        reason: str | None = None,
    ) -> LogEntry:
        """Make everyone in a table of players a member of the club."""
        options = self._remembering(ReadOptions.of(encoding, columns))
        with self._open(write=True) as store:
            return member_lists.add(store, table, options, reason)

    def game(
        self,
        white: Who,
        black: Who,
        result: str,
        *,
        date: dt.date | str | None = None,
        event: str | None = None,
        again: bool = False,
        replaces: int | str | None = None,
        reason: str | None = None,
    ) -> GameChange:
        """Enter one game, by default today's. The same game twice in a day needs `again`.

        `replaces` is the number of a game of that day, which this one corrects.
        """
        with self._open(write=True) as store:
            return single_games.enter(
                store,
                (str(white), str(black)),
                result,
                _day(date),
                event=values.clean(event or "") or None,
                again=again,
                replaces=replaces,
                reason=reason,
            )

    def games(self, date: dt.date | str | None = None) -> tuple[DayGame, ...]:
        """The games of one day, by default today, with their numbers."""
        with self._open() as store:
            return single_games.games(store, _day(date))

    def delete_game(
        self, number: int | str, *, date: dt.date | str | None = None, reason: str | None = None
    ) -> GameChange:
        """Take out one game of a day, by its number."""
        with self._open(write=True) as store:
            return single_games.delete(store, _day(date), number, reason)

    def _names(self) -> list[str]:
        with self._open() as store:
            return players.present_names(store)

    def remove(self, event: Who, *, reason: str | None = None) -> LogEntry:
        """Take an event out. It stays in the file, and `restore` brings it back."""
        with self._open(write=True) as store:
            return removing.remove(store, catalogue.find(store, event), reason)

    def restore(self, event: Who, *, reason: str | None = None) -> Added:
        """Bring back a removed event, or else the report that the present one replaced."""
        with self._open(write=True) as store:
            return removing.restore(store, catalogue.find(store, event, removed=True), reason)

    def publish(
        self,
        month: Month | str | None = None,
        *,
        confirm: bool | Callable[[Publication], bool] = False,
        recompute: bool = False,
        reason: str | None = None,
        previewed: int | None = None,
        new_readings: Decision = None,
    ) -> Publication:
        """Publish every list up to `month`, by default this one, and apply waiting corrections.

        If the result `needs_consent`, `confirm` must be true, or return true when given the
        preview. Otherwise nothing changes and `InputError` is raised. So it is if the book has
        changed since the preview whose `entry` is given as `previewed`.

        `new_readings` says whether to correct the lists that Arpad 0.3 published, where it read a
        rule wrongly. It may be a function, which is given the players who would move.
        """

        def consent(preview: Publication) -> bool:
            if preview.needs_consent and not (confirm(preview) if callable(confirm) else confirm):
                raise InputError(
                    f"nothing was published: {preview.concern}",
                    Message("To publish all the same, give {}", _YES),
                )
            return True

        with self._open(write=True) as store:
            if previewed not in (None, store.next_entry - 1):
                cause = "nothing was published: the book has changed since the preview"
                raise InputError(cause, "Preview it again")
            return publishing.publish(
                store, _month(month), consent, recompute, reason, new_readings
            )

    def preview(
        self,
        month: Month | str | None = None,
        *,
        recompute: bool = False,
        new_readings: bool | None = None,
    ) -> Publication:
        """What `publish` would do."""
        with self._open() as store:
            return publishing.publish(
                store, _month(month), lambda _: False, recompute, None, new_readings
            )

    def undo(
        self, *, confirm: bool | Callable[[LogEntry], bool] = True, reason: str | None = None
    ) -> LogEntry:
        """Take back the latest change that still stands. The log keeps both entries.

        If `confirm` is a function, it is given that change's entry, and must return true.
        """
        with file.transaction(self.path, write=True) as db:
            store = Store(db, self._progress)
            if not (change := journal.undoable(store)):
                raise journal.nothing_to_undo(store)
            if not (confirm(change) if callable(confirm) else confirm):
                remedy = Message("To take back entry {}, give {}", change.entry, _YES)
                raise InputError("nothing was undone", remedy)
            return journal.undo(store, change, reason)

    def check(self) -> Check:
        """Recompute every list from the facts, and compare."""
        with self._open() as store:
            return audit.check(store)

    def list(
        self,
        month: Month | str | None = None,
        *,
        type: RatingType | str | None = None,
        revision: int | None = None,
        **shown: Unpack[Shown],
    ) -> Ranking:
        """A published list, by default the latest. Revision 1 is the list as first published.

        Until a club publishes, its latest list is the `live` one.
        """
        revision = None if revision is None else values.bounded(revision, "revision", 1, 1_000_000)
        with self._open() as store:
            if store.unpublished and not (month or revision):
                return views.live(store, _type(type) or views.main_type(store), Request.of(**shown))
        with self._current(if_unpublished=True) as store:
            return views.published(
                store,
                _type(type) or views.main_type(store),
                _month(month),
                revision,
                Request.of(**shown),
            )

    def combined_list(
        self,
        month: Month | str | None = None,
        *,
        revision: int | None = None,
        federation: str | None = None,
    ) -> tuple[Ranking, ...]:
        """Everyone on all three lists of one month, as FIDE's combined list has them."""
        request = Request.of(federation=federation, all=True, unrated=True)
        with self._current(if_unpublished=True) as store:
            return tuple(
                views.published(store, kind, _month(month), revision, request)
                for kind in RatingType
            )

    def live(self, *, type: RatingType | str | None = None, **shown: Unpack[Shown]) -> Ranking:
        """The latest list with every pending game in it."""
        with self._open() as store:
            return views.live(store, _type(type) or views.main_type(store), Request.of(**shown))

    def season(
        self,
        first: Month | str | None = None,
        last: Month | str | None = None,
        *,
        type: RatingType | str | None = None,
    ) -> Season:
        """Everyone's results in these months of play, by default those of the latest season."""
        with self._open() as store:
            kind = _type(type) or views.main_type(store)
            span = season.span_of(store, kind, _month(first), _month(last))
            return season.season(views.ahead(store)[0], kind, span)

    def member(self, name_or_id: Who) -> Person:
        """Whether a player is a member, and how they are shown."""
        with self._open() as store:
            return players.person(store, players.find(store, name_or_id))

    def members(self) -> tuple[Person, ...]:
        """Everyone in the book, guests too, in alphabetical order."""
        with self._open() as store:
            return tuple(players.person(store, each) for each in players.alphabetical(store))

    def player(self, name_or_id: Who) -> History:
        with self._current() as store:
            return history(store, players.find(store, name_or_id))

    def find(self, name_or_id: Who) -> Member:
        """A player's details alone."""
        with self._open() as store:
            return players.find(store, name_or_id)

    def events(self, *, all: bool = False, player: Who | None = None) -> tuple[BookEvent, ...]:
        """The events in the book, or one player's; with `all`, the removed ones too."""
        with self._open() as store:
            number = None if player is None else players.find(store, player).number
            return catalogue.events(store, all, number)

    def doubts(self) -> tuple[Doubt, ...]:
        """The near matches and namesakes that await `merge` or `separate`."""
        with self._open() as store:
            return possible_duplicates.open_doubts(store)

    def log(self) -> tuple[LogEntry, ...]:
        with self._open() as store:
            return tuple(map(LogEntry._make, store.db.execute("SELECT * FROM log ORDER BY entry")))

    def advice(self, entry: LogEntry) -> tuple[str, ...]:
        """Notes on what the officer may want to do after this entry, such as how to undo it.

        Advice on reading the opening list is known only to the object that `create` returned.
        """
        reading = self._reading_advice if entry.action == "init" else ()
        with self._open() as store:
            return by_importance((*reading, *advice.after(store, entry)))

    def edit(
        self,
        player: Who,
        *,
        name: str | None = None,
        id: int | str | None = None,
        born: int | str | None = None,
        sex: str | None = None,
        federation: str | None = None,
        title: str | None = None,
        status: str | None = None,
        public: str | None = None,
        reason: str | None = None,
    ) -> LogEntry:
        """Change a player's details. An empty text clears one.

        `status` is "member", "guest" or "gone". `public` is "all", "no-year" or "hidden".
        """
        given = {
            "name": name,
            "id": id,
            "born": born,
            "sex": sex,
            "federation": federation,
            "title": title,
            "status": status,
            "public": public,
        }
        typed = {field: value for field, value in given.items() if value is not None}
        with self._open(write=True) as store:
            return player_changes.edit(store, players.find(store, player), typed, reason)

    def merge(
        self,
        duplicate: Who | None = None,
        into: Who | None = None,
        *,
        doubts: bool = False,
        reason: str | None = None,
    ) -> LogEntry:
        """Make two players one, from the start of the book.

        With `doubts`, do so for every player in doubt who resembles just one other.
        """
        with self._open(write=True) as store:
            if doubts and duplicate is None and into is None:
                return player_changes.merge_doubts(store, reason)
            if doubts or duplicate is None or into is None:
                raise InputError(
                    "a merge takes two players", Message("Name both, or give only {doubts}")
                )
            return player_changes.merge(
                store, players.find(store, duplicate), players.find(store, into), reason
            )

    def separate(
        self,
        player: Who,
        *,
        other: Who | None = None,
        event: Who | None = None,
        reason: str | None = None,
    ) -> LogEntry:
        """Settle that a player in doubt is a new one, or undo their merge.

        With `other`, only the doubt about that player is settled. With `event`, that event was
        played by someone else, who becomes a new player.
        """
        with self._open(write=True) as store:
            if event is not None:
                return player_changes.reassign(
                    store, players.find(store, player), catalogue.find(store, event), reason
                )
            found = players.find(store, player, follow_merges=False)
            unlike = None if other is None else players.find(store, other)
            return player_changes.keep_apart(store, found, unlike, reason)

    def set(
        self,
        player: Who,
        *,
        reason: str,
        rating: int | str | None = None,
        k: int | str | None = None,
        month: Month | str | None = None,
        type: RatingType | str = RatingType.STANDARD,
    ) -> LogEntry:
        """Set what one list shows, by default the latest. `rating` may be "unrated", `k` "auto"."""
        with self._open(write=True) as store:
            found, kind = players.find(store, player), values.parse_type(type)
            chosen = _chosen_list(month)
            if k is not None and rating is None:
                views.require_rating(store, found, kind, chosen)
            return officer_figures.set_figures(store, found, kind, chosen, rating, k, reason)

    def unset(
        self,
        player: Who,
        *,
        month: Month | str | None = None,
        type: RatingType | str = RatingType.STANDARD,
        reason: str | None = None,
    ) -> LogEntry:
        """Withdraw the latest `set` for a player."""
        with self._open(write=True) as store:
            found, kind = players.find(store, player), values.parse_type(type)
            return officer_figures.unset(store, found, kind, _month(month), reason)

    def rules(self) -> tuple[tuple[Month | None, str], ...]:
        """The book's own rules as TOML, each with the month from which it holds."""
        with self._open() as store:
            return tuple((each.since, each.rules.toml) for each in store.rules.in_force())

    def set_rules(
        self, path: Given, *, month: Month | str | None = None, reason: str | None = None
    ) -> LogEntry:
        """Take new rules from a TOML file or a mapping, from the list of `month` or the next."""
        with self._open(write=True) as store:
            start = store.rules.at(store.latest.plus(1)).starting_rating
            rules = read_rules(path, store.club, start)
            return change_rules.amend(store, rules, _chosen_list(month), reason)

    @property
    def club(self) -> bool:
        """Whether it is a club's book."""
        with self._open() as store:
            return store.club

    @property
    def latest(self) -> Month:
        """The month of the latest published list."""
        with self._open() as store:
            return store.latest

    @property
    def first_open_list(self) -> Month:
        """The list from which new rules apply by default."""
        with self._open() as store:
            return change_rules.first_open_list(store)

    @property
    def undoable(self) -> LogEntry | None:
        """The change that `undo` would take back."""
        with self._open() as store:
            return journal.undoable(store)

    @property
    def awaiting(self) -> Month | None:
        """The first published list that a correction may change at the next `publish`."""
        with self._open() as store:
            return store.awaiting
