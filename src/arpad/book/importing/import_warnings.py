"""The notes that an officer gets on adding reports, before anything is rated."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from arpad.book.importing.matching import Match
from arpad.book.lists import views
from arpad.book.lists.period import nobody_rated
from arpad.book.lists.rating_changes import RatingChange, steps
from arpad.book.lists.stored import Lists
from arpad.book.rules import set_rules
from arpad.book.storage import list_assignment
from arpad.book.storage.reports import EventOverrides, Part
from arpad.book.storage.store import Store, among
from arpad.fide import eligibility, lists
from arpad.model import Month, Player, RatingType
from arpad.model.messages import Command, Message, Setting, assumption, warning, without_advice
from arpad.model.values import about, some
from arpad.rating.rated_event import RatedEvent

_RATED_PLAYERS_IN_DOUBT = warning(
    "Nobody in it has a rating until you settle the names that are in doubt"
)


class AddedReport(NamedTuple):
    """A report that has just been saved, with all that its notes are made from."""

    event: RatedEvent
    overrides: EventOverrides
    parts: Sequence[Part]
    numbers: Mapping[Player, int]
    matches: Mapping[Player, Match]
    renamed: Sequence[str]


def notes(store: Store, added: Sequence[AddedReport]) -> Iterator[str]:
    """Each note once, with its events. Ratings are those of the latest list that can apply."""
    by_list = defaultdict(list)
    for each in added:
        month = min(store.latest, max(store.opening, Month.of(each.event.start)))
        by_list[each.event.type, month].append(each)
    events = defaultdict(list)
    for (kind, month), group in by_list.items():
        ratings = _ratings(store, kind, month, {n for each in group for n in each.numbers.values()})
        for each in group:
            for note in chain(_of_event(store, each), _of_ratings(store, each, ratings, month)):
                events[note].append(each.event.name)
    yield from (about(names, note) for note, names in events.items())
    if added and views.has_opening_ratings(store):
        yield from views.assumptions(store)


def live_changes(store: Store) -> tuple[RatingChange, ...]:
    """Of the players in the reports that this command has saved."""
    sql = "SELECT player FROM entrant JOIN report USING (report) WHERE entry = ?"
    numbers = set(map(store.person, store.column(sql, store.next_entry)))
    return steps(*views.ahead(store)[:2], numbers) if numbers else ()


def _ratings(
    store: Store, kind: RatingType, month: Month, numbers: set[int]
) -> dict[int, int | None]:
    """The ratings of those about whom the book has the last word."""
    sql = "SELECT number FROM player WHERE vouched AND number IN (SELECT value FROM json_each(?))"
    ratings: dict[int, int | None] = dict.fromkeys(store.column(sql, among(numbers)))
    if other_type := lists.stand_in(kind):
        others = Lists(store).ratings(other_type, month, numbers)
        ratings |= {number: rating for number, rating in others.items() if rating}
    for number, rating in Lists(store).ratings(kind, month, numbers).items():
        ratings[number] = rating or ratings.get(number)
    sql = "SELECT player, rating FROM setting WHERE withdrawn IS NULL AND rating AND type = ?"
    return ratings | {
        n: rating for n, rating in store.db.execute(sql, [kind]) if not ratings.get(n)
    }


def _of_the_reader(store: Store, note: str) -> str | None:
    """A reader may advise giving a workbook's players as a list, which `add` does not take."""
    if Setting("rating_list") not in getattr(note, "parts", ()):
        return note
    if not store.club:
        return without_advice(note)
    advice = "{}. To take the members from it, use {}"
    members = Command("Book.add_members", ("FILE",))
    return None if store.has_members else Message(advice, without_advice(note), members)


def _of_event(store: Store, added: AddedReport) -> Iterator[str]:
    event = added.event
    yield from filter(None, (_of_the_reader(store, note) for note in event.tournament.notes))
    if event.type_assumed:
        yield assumption(
            "It is rated as {} ({}). If that is wrong, give {type} or {time_control}",
            event.type,
            event.type_basis,
        )
    yield from list_assignment.notes(store, event, added.overrides, added.parts)
    found = [(player, match) for player, match in added.matches.items() if match.number]
    if renamed := added.renamed:
        yield warning("These players were found by their ids, under other names: {}", some(renamed))
    if store.from_fide and (unnumbered := [player.name for player, _ in found if not player.id]):
        yield assumption(
            "These players have no id, and were found by name alone: {}", some(unnumbered)
        )


def _of_ratings(
    store: Store, added: AddedReport, ratings: Mapping[int, int | None], month: Month
) -> Iterator[str]:
    event = added.event
    rules = store.rules.on_list(added.parts[-1].month).at(Month.of(event.start))
    shown = {n: p.rating for p, n in added.numbers.items() if p.rating and not event.site}
    brought = [rating for n, rating in shown.items() if n not in ratings and rules.report_ratings]
    usable = [rating for rating in brought if lists.reaches_floor(rating, event.edition)]
    if event.site:
        yield warning("The report's ratings are {}'s, and are not used", event.site)
    if usable:
        yield assumption(
            "Players new to the book are assumed to have the ratings that the report gives"
        )
    if len(usable) < len(brought):
        yield warning(
            "Players rated under {} count as unrated. To keep their ratings, set a lower floor "
            "with {}",
            event.edition.floor,
            set_rules(),
        )
    if month == Month.of(event.start) and any(ratings.get(n, r) != r for n, r in shown.items()):
        yield warning("Some of the report's ratings differ from the book's. The book's are used")

    known = (ratings.get(number) or 0 for number in added.numbers.values())
    highest = max([*known, *usable, rules.starting_rating or 0])
    if not highest and event.tournament.played:
        in_doubt = any(match.like and not match.number for match in added.matches.values())
        yield _RATED_PLAYERS_IN_DOUBT if in_doubt else nobody_rated()
    control = event.time_control
    if control and (why := eligibility.too_fast(control, highest, event.edition)):
        yield warning("Some or all of its games do not count: {}", why)
