import datetime as dt
import itertools
from types import SimpleNamespace

import pytest

from arpad import Book
from arpad.book import book
from arpad.book.lists import publishing
from tests.book.helpers import members


@pytest.fixture
def today(monkeypatch):
    """Sets the day on which the book believes that it is used."""

    def today(day):
        date = SimpleNamespace(today=lambda: dt.date.fromisoformat(day))
        for module in (book, publishing):
            monkeypatch.setattr(module, "dt", SimpleNamespace(date=date, timedelta=dt.timedelta))

    return today


@pytest.fixture
def start(tmp_path, write):
    """Opens a book on these members. At the end of the test, every book must pass its check."""
    numbers, books = itertools.count(), []

    def start(*rows, month="2025-03", rules=None, **options):
        n = next(numbers)
        rating_list = write(f"members{n}.csv", members(*rows)) if rows else None
        rules = None if rules is None else write(f"rules{n}.toml", rules)
        books.append(
            Book.create(tmp_path / f"{n}.arpad", rating_list, month=month, rules=rules, **options)
        )
        return books[-1]

    yield start
    assert all(each.check().ok for each in books)
