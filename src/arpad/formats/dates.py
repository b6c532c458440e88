"""Dates as files spell them. All the dates of a file share one order of day, month and year."""

import datetime as dt
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from arpad.model import InputError, Place
from arpad.values import quote

ORDERS = ("dmy", "ymd", "mdy")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"(?:t|,?\s+)\d{1,2}:\d\d.*")
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)


def month_number(word: str) -> int | None:
    return _MONTHS.index(word[:3].lower()) + 1 if word[:3].lower() in _MONTHS else None


def _date(year: str, month: int | str, day: str) -> dt.date | None:
    latest = dt.date.today().year + 1
    number = int(year)
    if len(year) == 2:
        number += 2000 if 2000 + number <= latest else 1900
    try:
        return dt.date(number, int(month), int(day)) if 1400 <= number <= 2200 else None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def readings(text: str) -> Mapping[str, dt.date]:
    """What the text means in each order that can read it. A plain date suits every order."""
    text = _CLOCK.sub("", unicodedata.normalize("NFKC", text[:60]).lower()).strip()
    numbers = re.findall(r"[0-9]+", text)
    month = next(filter(None, map(month_number, re.findall(r"[a-z]{3,}", text))), None)
    plain = None
    if any(len(number) > 8 for number in numbers):
        return {}
    if month and len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        plain = _date(year, month, day)
    elif re.fullmatch(r"[1-7][0-9]{4}(\.[0-9]+)?", text):
        plain = _SPREADSHEET_EPOCH + dt.timedelta(int(numbers[0]))
    elif re.fullmatch(r"[0-9]{8}", text):
        plain = _date(text[:4], text[4:6], text[6:])
    elif len(numbers) == 3 and len(numbers[0]) == 4:
        plain = _date(*numbers)
    elif len(numbers) == 3:
        first, second, third = numbers
        dates = {
            "dmy": _date(third, second, first),
            "ymd": _date(first, second, third) if len(third) < 3 else None,
            # Nobody writes the month first with dots.
            "mdy": None if "." in text else _date(third, first, second),
        }
        return {order: date for order, date in dates.items() if date}
    return dict.fromkeys(ORDERS, plain) if plain else {}


def unreadable(text: str, place: Place) -> InputError:
    return InputError(
        f"{quote(text)} is not a date, or not in the order of the other dates",
        "Write it like 2026-03-14, or give the event's first day with --date",
        place,
    )


def ambiguous(text: str, orders: list[str], place: Place) -> InputError:
    meanings = " or ".join(f"{readings(text)[order]} ({order})" for order in orders)
    return InputError(
        f"the date {quote(text)} is ambiguous: {meanings}",
        f"Say which with --date-order {'|'.join(orders)}",
        place,
    )


def settle(texts: Mapping[str, Place], order: str | None) -> dict[str, dt.date]:
    """Read a column of dates, refusing it if two orders fit and disagree."""
    orders = [order] if order else list(ORDERS)
    for text, place in texts.items():
        orders = [order for order in orders if order in readings(text)]
        if not orders:
            raise unreadable(text, place)
    for text, place in texts.items():
        if len({readings(text)[order] for order in orders}) > 1:
            raise ambiguous(text, orders, place)
    return {text: readings(text)[orders[0]] for text in texts}
