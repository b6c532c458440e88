"""Listing the book's events, and finding one by its number or name."""

import datetime as dt
from pathlib import PurePath
from typing import NamedTuple

from arpad.book.storage import reports
from arpad.book.storage.reports import LATEST, ReportHeader
from arpad.book.storage.store import Store, among
from arpad.identity import search
from arpad.model import InputError, Month, RatingType, values
from arpad.model.messages import Command, Message
from arpad.model.values import quote, some


class BookEvent(NamedTuple):
    number: int
    name: str
    source: str
    start: dt.date | None
    end: dt.date | None
    type: RatingType
    games: int
    """Those played."""
    lists: tuple[Month, ...]
    removed: bool
    corrected: bool = False
    """Its report replaced an earlier one, which `restore` can bring back."""


def described(store: Store, header: ReportHeader) -> BookEvent:
    t, parts = header.tournament, reports.parts(store, header.id)
    lists = tuple(sorted({part.month for part in parts if part.month}))
    games = sum(part.played for part in parts)
    return BookEvent(
        number=header.event,
        name=t.name,
        source=t.source,
        start=t.start,
        end=t.end,
        type=parts[-1].type,
        games=games,
        lists=lists,
        removed=header.withdrawn,
        corrected=header.earlier is not None,
    )


def events(store: Store, removed: bool, player: int | None = None) -> tuple[BookEvent, ...]:
    condition, parameters = LATEST if removed else "withdrawn IS NULL", []
    if player is not None:
        condition += """ AND report IN (
            SELECT report FROM entrant WHERE player IN (SELECT value FROM json_each(?)))"""
        parameters.append(among(store.aliases(player)))
    headers = reports.headers(store, condition, *parameters)
    return tuple(
        described(store, header) for header in sorted(headers, key=lambda each: each.event)
    )


def find(store: Store, number_or_name: int | str, removed: bool = False) -> ReportHeader:
    """One event by its number, its name or part of it, or its file's name.

    Where several fit, those that are `removed`, or else those that are not, come first.
    """
    text = values.clean(str(number_or_name))
    found = reports.headers(store, f"event = ? AND {LATEST}", values.whole_number(text))
    if not found:
        everything = reports.headers(store, LATEST)
        found = [each for each in everything if each.tournament.source == PurePath(text).name]
        found = found or search.fitting(text, ((each.tournament.name, each) for each in everything))
        found = [each for each in found if each.withdrawn == removed] or found
    if not found:
        remedy = Message("To see the events and their numbers, use {}", Command("Book.events"))
        raise InputError(f"no event is {quote(text)}", remedy)
    if len(found) > 1:
        labels = (
            f"{each.event} ({each.tournament.name}, {each.tournament.start})" for each in found
        )
        raise InputError(f"{quote(text)} could be event {some(labels)}", "Give its number")
    return found[0]
