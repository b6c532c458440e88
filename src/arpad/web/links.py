"""The addresses of pages: on the server, or among a static site's files."""

import hashlib
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self
from urllib.parse import urlencode

from arpad.book.lists.season import Span
from arpad.book.snapshot.snapshot import Choice, Snapshot
from arpad.fide.ranking import Category
from arpad.model import RatingType
from arpad.rating.rankings import Request

VIEWS = {
    "open": Request(Category()),
    "women": Request(Category(women=True)),
    "juniors": Request(Category(juniors=True)),
    "girls": Request(Category(women=True, juniors=True)),
    "with-inactive": Request(Category(), inactive=True),
}
"""A static site's filters."""


@dataclass(frozen=True)
class Links(ABC):
    """The addresses that a page links to. A method gives None for a page that is not there."""

    served: ClassVar[bool]
    title: str | None
    has_book: bool = True
    behind: bool = False
    """The book has changed since the pages' copy of it was made."""
    follows: bool = False
    list_name: str | None = None
    """Of the rating list that the server was started with."""
    club: bool = False
    has_seasons: bool = False
    hidden: frozenset[int] = frozenset()
    """The players who have no page."""

    def of(self, book: Snapshot) -> Self:
        return replace(self, club=book.club, has_seasons=book.has_seasons, hidden=book.hidden)

    @abstractmethod
    def to(self, place: str, page: int = 1, search: str = "") -> str:
        """`place` is a path such as "events" or "static/arpad.css"."""

    @abstractmethod
    def ranking(self, choice: Choice, page: int = 1, search: str = "") -> str | None: ...

    @abstractmethod
    def federations(self, choice: Choice) -> str | None: ...

    @abstractmethod
    def download(self, choice: Choice, suffix: str) -> str | None: ...

    @abstractmethod
    def season(self, kind: RatingType, span: Span) -> str: ...

    def player(self, number: int, kind: RatingType = RatingType.STANDARD) -> str | None:
        """The player's page, open at their history on this type of list."""
        if number in self.hidden:
            return None
        return self.to(f"players/{number}") + ("" if kind is RatingType.STANDARD else f"#{kind}")


def _address(path: str, **query: object) -> str:
    given = {name: 1 if value is True else value for name, value in query.items() if value}
    return f"/{path}?{urlencode(given)}" if given else f"/{path}"


class ServerLinks(Links):
    served = True

    def to(self, place: str, page: int = 1, search: str = "") -> str:
        return _address(place, search=search, page=page > 1 and page)

    def _list(self, path: str, choice: Choice, **more: object) -> str:
        category = choice.request.category
        return _address(
            path,
            month=str(choice.month or "live"),
            type=choice.type,
            women=category.women,
            juniors=category.juniors,
            federation=category.federation,
            inactive=choice.request.inactive,
            revision=choice.revision,
            **more,
        )

    def ranking(self, choice: Choice, page: int = 1, search: str = "") -> str:
        return self._list("list", choice, search=search, page=page > 1 and page)

    def federations(self, choice: Choice) -> str:
        return self._list("federations", choice)

    def download(self, choice: Choice, suffix: str) -> str:
        return self._list(f"download/list.{suffix}", choice)

    def season(self, kind: RatingType, span: Span) -> str:
        return _address("season", type=kind, first=str(span.first), last=str(span.last))


@dataclass(frozen=True, kw_only=True)
class SiteLinks(Links):
    """A static site's addresses. None holds a user's text, and older lists have no filters."""

    served = False
    snapshot: Snapshot
    players: frozenset[int]
    root: str = ""
    """The way up from the page in hand."""

    def to(self, place: str, page: int = 1, search: str = "") -> str:
        name = {"": "index", "list": "index"}.get(place, place) + (f"-p{page}" if page > 1 else "")
        return self.root + name + ("" if "." in name else ".html")

    def _stem(self, choice: Choice) -> str:
        return f"lists/{choice.type}-{choice.month or 'live'}"

    def _is_current(self, choice: Choice) -> bool:
        return choice.month in (None, self.snapshot.latest)

    def ranking(self, choice: Choice, page: int = 1, search: str = "") -> str | None:
        federation = choice.request.category.federation
        view = next((name for name, each in VIEWS.items() if each == choice.request), None)
        if federation and choice.request == Request(Category(federation=federation)):
            plain = re.fullmatch("[A-Z]{3}", federation)
            view = federation if plain else hashlib.sha256(federation.encode()).hexdigest()[:16]
        if not view or choice.revision or not (view == "open" or self._is_current(choice)):
            return None
        optional = federation or (self.club and view != "open")
        if optional and not self.snapshot.page(choice, limit=0).total:
            return None
        return self.to(f"{self._stem(choice)}-{view}", page)

    def federations(self, choice: Choice) -> str | None:
        there = self._is_current(choice) and self.snapshot.federations and not self.club
        return self.to(f"{self._stem(choice)}-federations") if there else None

    def download(self, choice: Choice, suffix: str) -> str | None:
        there = suffix == "csv" and choice.request == VIEWS["open"]
        return self.to(f"{self._stem(choice)}.csv") if there else None

    def season(self, kind: RatingType, span: Span) -> str:
        return self.to(f"seasons/{kind}-{span.first}-to-{span.last}")

    def player(self, number: int, kind: RatingType = RatingType.STANDARD) -> str | None:
        person = self.snapshot.person(number)
        return super().player(person, kind) if person in self.players else None
