"""What an officer should hear about reports when adding them, before anything is rated."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arpad.book import placing
from arpad.book.lists import Lists
from arpad.book.reports import Part, Terms
from arpad.book.store import Store, among
from arpad.fide import eligibility
from arpad.model import Month, Player, RatingType
from arpad.period.events import RatedEvent

NOBODY_RATED = (
    "Nobody in it has a rating, and only games against rated players count (art. 8.3.1), so it "
    "gives nobody one. A club can start everyone at one rating: put the line starting_rating = 1500 "
    "in a file, and run: arpad book rules FILE. Or give some players a rating: arpad book set"
)


class Filed(NamedTuple):
    event: RatedEvent
    terms: Terms
    parts: Sequence[Part]
    numbers: Mapping[Player, int]


def remarks(store: Store, filed: Sequence[Filed]) -> Iterator[tuple[str, str]]:
    """Each remark with its event's name. Ratings are those of the latest list that can apply."""
    by_list = defaultdict(list)
    for each in filed:
        month = min(store.latest, max(store.opening, Month.of(each.event.start)))
        by_list[each.event.type, month].append(each)
    for (kind, month), group in by_list.items():
        numbers = {number for each in group for number in each.numbers.values()}
        ratings = _ratings(store, kind, month, numbers)
        for each in group:
            yield from ((note, each.event.name) for note in _remarks(store, each, ratings, month))


def _ratings(
    store: Store, kind: RatingType, month: Month, numbers: set[int]
) -> dict[int, int | None]:
    """The ratings of those about whom the book has the last word."""
    sql = "SELECT number FROM player WHERE vouched AND number IN (SELECT value FROM json_each(?))"
    ratings: dict[int, int | None] = dict.fromkeys(store.column(sql, among(numbers)))
    if kind is not RatingType.STANDARD:
        standard = Lists(store).ratings(RatingType.STANDARD, month, numbers)
        ratings |= {number: rating for number, rating in standard.items() if rating}
    for number, rating in Lists(store).ratings(kind, month, numbers).items():
        ratings[number] = rating or ratings.get(number)
    sql = "SELECT player, rating FROM setting WHERE withdrawn IS NULL AND rating AND type = ?"
    return ratings | {
        n: rating for n, rating in store.db.execute(sql, [kind]) if not ratings.get(n)
    }


def _remarks(
    store: Store, filed: Filed, ratings: Mapping[int, int | None], month: Month
) -> Iterator[str]:
    event, rules = filed.event, store.rules.at(Month.of(filed.event.start))
    yield from event.tournament.notes
    if event.type_assumed:
        yield f"It is {event.type} ({event.type_basis}); see --type and --time-control"
    yield from placing.remarks(store, event, filed.terms, filed.parts)

    floor = event.edition.floor or 1
    brought = [p.rating for p, n in filed.numbers.items() if p.rating and n not in ratings]
    if event.site:
        yield f"The report's ratings are {event.site}'s, and are not used"
    elif brought and rules.report_ratings and max(brought) >= floor:
        yield "Players new to the book are assumed to have the ratings that the report gives"
    if not event.site and min(brought, default=floor) < floor:
        yield f"A rating under {floor} counts as none. A club can lower that floor: arpad book rules FILE"
    overruled = any(
        p.rating and ratings.get(n, p.rating) != p.rating for p, n in filed.numbers.items()
    )
    if overruled and not event.site and month == Month.of(event.start):
        yield "Some of the report's ratings differ from the book's, which are the ones used"

    usable = [r for r in brought if r >= floor and rules.report_ratings and not event.site]
    known = [ratings.get(number) or 0 for number in filed.numbers.values()]
    highest = max([*known, *usable, rules.starting_rating or 0])
    if not highest and event.tournament.played:
        yield NOBODY_RATED
    if event.time_control and (
        why := eligibility.too_fast(event.time_control, highest, event.edition)
    ):
        yield f"Some or all of its games do not count: {why}"
