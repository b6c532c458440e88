"""The public pages that the server and the static site share."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.book.lists.history import History
from arpad.book.lists.season import Span
from arpad.book.snapshot.event_results import EventResults
from arpad.book.snapshot.snapshot import Choice, Snapshot
from arpad.fide import editions, k_factor, tables, titles
from arpad.fide.change import rate_period
from arpad.fide.ranking import JUNIOR_AGE, TEAM_SIZE, Category
from arpad.fide.working import Card, Encounter
from arpad.identity.search import all_fitting
from arpad.model import Month, RatingType, Score
from arpad.output import export, rankings
from arpad.output.records import Record
from arpad.rating.rankings import Request
from arpad.rating.rulebook import Rules
from arpad.web import charts
from arpad.web.links import VIEWS, Links
from arpad.web.rendering import render

PAGE_SIZE = 50
_CLUB_PAGE_SIZE = 180
_BATCH = 2000


class Paging(NamedTuple):
    number: int
    total: int
    """The items on all pages."""
    size: int = PAGE_SIZE

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def near(self) -> list[int]:
        """The pages that get a link."""
        wanted = {1, self.number - 1, self.number, self.number + 1, self.last}
        return sorted(each for each in wanted if 1 <= each <= self.last)

    def of(self, items: Sequence[object]) -> Sequence[object]:
        return items[self.offset : self.offset + self.size]


def list_size(book: Snapshot) -> int:
    """A club's list is whole on one page, so that it can be printed."""
    return _CLUB_PAGE_SIZE if book.club else PAGE_SIZE


def ranking(book: Snapshot, links: Links, choice: Choice, number: int = 1, search: str = "") -> str:
    size = list_size(book)
    page = book.page(choice, Paging(number, 0, size).offset, size, search)
    paging = Paging(number, page.total, size)
    if number > paging.last:
        return ranking(book, links, choice, paging.last, search)
    wider = choice._replace(request=replace(choice.request, inactive=True))
    return render(
        "list.html",
        links,
        book=book,
        choice=choice,
        page=page,
        paging=paging,
        search=search,
        views=VIEWS,
        wider=wider,
        season=book.span(choice.type) if book.is_current(choice) else None,
        unranked=not page.total and book.page(wider, limit=0).total,
        junior_age=JUNIOR_AGE,
        menu_addresses=_menu_addresses(book, links, choice, search),
    )


def _menu_addresses(
    book: Snapshot, links: Links, choice: Choice, search: str = ""
) -> dict[str, str | None]:
    """The menu leads from one ranking to another with the same filters."""
    latest = choice._replace(month=book.latest, revision=None)
    every_federation = Request(replace(choice.request.category, federation=None))
    return {
        "list": links.ranking(latest, search=search),
        "live": links.ranking(latest._replace(month=None), search=search),
        "federations": links.federations(latest._replace(request=every_federation)),
    }


def federations(book: Snapshot, links: Links, choice: Choice) -> str:
    def players_of(federation: str) -> str | None:
        request = Request(replace(choice.request.category, federation=federation))
        return links.ranking(choice._replace(request=request))

    page = book.federation_table(choice)
    return render(
        "federations.html",
        links,
        book=book,
        choice=choice,
        page=page,
        players_of=players_of,
        team_size=TEAM_SIZE,
        menu_addresses=_menu_addresses(book, links, choice),
    )


def rows(book: Snapshot, choice: Choice) -> Iterator[list[Record]]:
    """A whole list in batches, between which other readers have their turn."""
    for offset in range(0, book.page(choice, limit=0).total, _BATCH):
        yield rankings.sheets(book.page(choice, offset, _BATCH).ranking)["Players"]


def csv(book: Snapshot, choice: Choice) -> Iterator[str]:
    yield export.BYTE_ORDER_MARK
    for n, batch in enumerate(rows(book, choice)):
        yield export.to_csv(batch, header=n == 0)


def player(book: Snapshot, links: Links, history: History) -> str:
    who = history.player
    careers = [
        (
            career,
            charts.career_chart(career, history.month, by_month_of_play=book.club),
            book.rank(who.number, career.type, Category()),
            who.federation
            and len(book.federations) > 1
            and book.rank(who.number, career.type, Category(federation=who.federation)),
        )
        for career in history.careers
    ]
    return render(
        "player.html", links, book=book, player=who, status=history.status, careers=careers
    )


def season(book: Snapshot, links: Links, kind: RatingType, span: Span) -> str:
    whole = book.all_seasons(kind)
    return render(
        "season.html",
        links,
        book=book,
        season=book.season(kind, span),
        seasons=book.seasons(kind),
        whole=whole,
        months=[whole.first.plus(n) for n in range(whole.last.since(whole.first) + 1)],
    )


def events(book: Snapshot, links: Links, number: int = 1, search: str = "") -> str:
    found = book.events
    if search:
        found = all_fitting(search, ((event.name, event) for event in found))
    paging = Paging(min(number, Paging(1, len(found)).last), len(found))
    return render(
        "events.html", links, book=book, events=paging.of(found), paging=paging, search=search
    )


def event(book: Snapshot, links: Links, results: EventResults) -> str:
    return render("event.html", links, book=book, results=results, event=results.event)


def explainer(book: Snapshot | None, links: Links) -> str:
    """How the rating works today: by the book's rules if there is a book, and else by FIDE's."""
    today = dt.date.today()
    if book:
        month = max(Month.of(today), book.latest.plus(1))
        rules, edition = book.rules.at(month), book.rules.edition(book.main_type, month)
    else:
        rules, edition = Rules(), editions.in_force(RatingType.STANDARD, today)
    k = k_factor.KFactor(edition.k.established, "")
    own = (rules.club and rules.starting_rating) or 1800
    gaps = (200, Score.WIN), (0, Score.DRAW), (-150, Score.LOSS)
    games = tuple(Encounter(max(1, own + gap), score) for gap, score in gaps)
    return render(
        "club_rules.html" if rules.club else "explainer.html",
        links,
        book=book,
        rules=rules,
        edition=edition,
        chart=charts.expectation_chart(edition),
        table=[(low, high, tables.expected_score(low)) for low, high in tables.gaps()],
        example=rate_period([Card(edition, today, own, k, games)]),
        titles=titles.RATINGS,
        k=k_factor,
    )
