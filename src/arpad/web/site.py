"""The book's public pages as a static site."""

import io
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from arpad.book.snapshot.snapshot import Choice, Snapshot
from arpad.fide.ranking import Category
from arpad.identity import search
from arpad.model import InputError, Place
from arpad.model.messages import Command, Message
from arpad.progress import Progress, silent
from arpad.rating.rankings import Request
from arpad.web import pages
from arpad.web.links import VIEWS, SiteLinks
from arpad.web.pages import Paging
from arpad.web.rendering import render
from arpad.web.site_sync import Written, keep_in_step, recorded

MAX_PLAYERS = 200_000
_NAMES_A_PAGE = 2000


def write_site(
    book: Path, folder: Path, title: str | None = None, progress: Progress = silent
) -> Written:
    """Write the site into `folder`. Without a `title`, that of the last run holds."""
    title = recorded(folder).title if title is None else title
    made = progress(_files(_snapshot(book, progress), title), "Writing", "pages")
    return keep_in_step(folder, made, title)


def zipped_site(book: Path, title: str | None) -> bytes:
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in _files(_snapshot(book, silent), title):
            archive.writestr(name, content)
    return data.getvalue()


def _snapshot(book: Path, progress: Progress) -> Snapshot:
    snapshot = Snapshot.of(book, progress)
    if snapshot.size > MAX_PLAYERS:
        cause = f"a static site holds at most {MAX_PLAYERS:,} players"
        remedy = Message("Show the book with {} instead", Command("serve"))
        raise InputError(cause, remedy, Place(str(book)))
    return snapshot


def _files(book: Snapshot, title: str | None) -> Iterator[tuple[str, str]]:
    everyone = book.everyone()
    top = SiteLinks(title, snapshot=book, players=frozenset(each.number for each in everyone)).of(
        book
    )
    below = replace(top, root="../")
    for asset in ("arpad.css", "arpad.js", "season.js", "icon.svg"):
        yield f"static/{asset}", files(__package__).joinpath("static", asset).read_text("utf-8")

    main = Choice(book.main_type, book.latest)
    yield top.to("list"), pages.ranking(book, top, main)
    if not book.club:
        yield top.to("live"), pages.ranking(book, top, main._replace(month=None))
        yield top.to("federations"), pages.federations(book, top, main)
    yield top.to("how"), pages.explainer(book, top)
    for kind in book.types:
        for month in book.months if book.club else (None, *book.months):
            yield from _of_list(book, top, below, Choice(kind, month))
    if book.has_seasons:
        yield from _of_seasons(book, top, below)
    for number in _numbers(len(book.events)):
        yield top.to("events", number), pages.events(book, top, number)
    for event in book.events:
        if results := book.event(event.number):
            yield top.to(f"events/{event.number}"), pages.event(book, below, results)
    for number in _numbers(len(everyone), _NAMES_A_PAGE):
        paging = Paging(number, len(everyone), _NAMES_A_PAGE)
        page = render("directory.html", top, everyone=everyone, paging=paging, search=search)
        yield top.to("players", number), page
    for member in everyone:
        if history := book.player(member.number):
            yield top.to(f"players/{member.number}"), pages.player(book, below, history)


def _of_seasons(book: Snapshot, top: SiteLinks, below: SiteLinks) -> Iterator[tuple[str, str]]:
    yield top.to("season"), pages.season(book, top, book.main_type, book.span(book.main_type))
    for kind in book.types:
        for span in dict.fromkeys((book.span(kind), *book.seasons(kind), book.all_seasons(kind))):
            yield top.season(kind, span), pages.season(book, below, kind, span)


def _of_list(
    book: Snapshot, top: SiteLinks, below: SiteLinks, whole: Choice
) -> Iterator[tuple[str, str]]:
    nations = (Request(Category(federation=name)) for name in book.federations)
    for request in (*VIEWS.values(), *nations):
        choice = whole._replace(request=request)
        if top.ranking(choice):
            size = book.page(choice, limit=0).total
            for number in _numbers(size, pages.list_size(book)):
                yield top.ranking(choice, number) or "", pages.ranking(book, below, choice, number)
            if size and (name := top.download(choice, "csv")):
                yield name, "".join(pages.csv(book, choice))
    if name := top.federations(whole):
        yield name, pages.federations(book, below, whole)


def _numbers(items: int, size: int = pages.PAGE_SIZE) -> range:
    return range(1, Paging(1, items, size).last + 1)
