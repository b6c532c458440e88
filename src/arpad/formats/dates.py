"""Dates as files spell them. All the dates of a file share one order of day, month and year."""

import datetime as dt
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from arpad.formats.files import ReadOptions
from arpad.identity.names import words
from arpad.model import InputError, Place
from arpad.model.errors import Faults
from arpad.model.messages import Message, assumption
from arpad.model.values import quote

ORDERS = ("dmy", "ymd", "mdy")
UNIX_TIME = r"([0-9]{9,10})(?:[0-9]{3})?(?:\.[0-9]+)?"
"""In seconds or milliseconds."""
PARTIAL_DATES = assumption("Dates that lack a day or month are assumed to be the earliest possible")

_MONTHS = (
    "january januar janvier enero gennaio janeiro",
    "february februar fevrier febrero febbraio fevereiro",
    "march marz mars marzo marco",
    "april avril abril aprile",
    "may mai mayo maggio maio maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
ABBREVIATIONS = tuple(names[:3] for names in _MONTHS)
_CLOCK = re.compile(r"(?:t|,?\s+)\d{1,2}:\d\d.*")
_PARTIAL = re.compile(r"[12][0-9]{3}(?:[./-](?:[0-9]{1,2}|\?+)[./-](?:\?+|00))?")
_THREE_PARTS = re.compile(r"([0-9?]{1,4})[./-]([0-9?]{1,2})[./-]([0-9?]{1,4})")
_DAY_AND_MONTH = re.compile(r"(?:[A-Za-z]{3,9},? )?[0-9]{1,2}(?:/[0-9]{1,2}|\.[0-9]{1,2}\.)")
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)


class DateError(InputError):
    """A date that cannot be read, for which the user's own may stand in."""


def parse_order(order: str | None) -> str | None:
    if order not in (None, *ORDERS):
        raise InputError(f"{quote(order)} is not a date order", "Use dmy, mdy or ymd")
    return order


def months_named(text: str) -> set[int]:
    return {
        number
        for word in re.findall(r"[a-z]{3,}", " ".join(words(text)))
        for number, names in enumerate(_MONTHS, 1)
        if f" {word}" in f" {names}"
    }


def is_full(text: str) -> bool:
    """Whether the text claims to give a day, unlike `2026.03.??` or `0000/00/00`."""
    return bool(text.strip("?.0/- ")) and "?" not in text and not _PARTIAL.fullmatch(text)


def lacks_year(text: str) -> bool:
    """Whether it gives only a day and a month, as `14/09` and `Tue 7 Sep` do."""
    numbers = re.findall("[0-9]+", text[:60])
    if len(numbers) == 1:
        return len(numbers[0]) <= 2 and len(months_named(text[:60])) == 1
    return _DAY_AND_MONTH.fullmatch(text) is not None


def with_year(text: str, year: int) -> str:
    return f"{text.rstrip('.')} {year}" if "." not in text else f"{text.rstrip('.')}.{year}"


def in_order(text: str, order: str) -> str:
    """A date that several orders can read, written with its year first."""
    found = readings(text)
    if len(set(found.values())) < 2 or order not in found:
        return text
    clock = _CLOCK.search(text)
    return f"{found[order]}{clock[0] if clock else ''}"


def earliest(text: str) -> dt.date | None:
    """The first day that a date without a day, or without a month, could mean."""
    return None if is_full(text) else _rounded_down(text)


def mid_year(text: str) -> dt.date | None:
    """1 July, for a date that gives only its year."""
    only_a_year = len(re.findall("[1-9][0-9]*", text)) == 1
    return day.replace(month=7) if only_a_year and (day := earliest(text)) else None


def slip(text: str) -> dt.date | None:
    """For a day that does not exist, such as 31 June: the first of its month, or else its year."""
    return _rounded_down(text) if is_full(text) and not readings(text) else None


def _rounded_down(text: str) -> dt.date | None:
    if not (parts := _THREE_PARTS.fullmatch(text)):
        return day_of(text, 1, "1") if _PARTIAL.fullmatch(text) else None
    year, *others = (parts[1], parts[2]) if len(parts[1]) == 4 else parts.groups()[::-1]
    if not (len(year) == 4 and year.isdigit()):
        return None
    months = [int(part) for part in others if part.isdigit() and 1 <= int(part) <= 12]
    return day_of(year, months[0] if months else 1, "1")


def day_of(year: str, month: int | str, day: str) -> dt.date | None:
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
    if unix := re.fullmatch(UNIX_TIME, text):
        return dict.fromkeys(ORDERS, dt.datetime.fromtimestamp(int(unix[1]), dt.UTC).date())
    numbers = re.findall(r"[0-9]+", text)
    months = months_named(text)
    plain = None
    if len(months) > 1 or any(len(number) > 8 for number in numbers):
        return {}
    if months:
        # A span such as "6-8 March 2026" reads as its first day.
        if len(numbers) == 2 or (len(numbers) == 3 and len(numbers[2]) == 4):
            day, year = numbers[1::-1] if len(numbers[0]) == 4 else (numbers[0], numbers[-1])
            plain = day_of(year, months.pop(), day)
    elif re.fullmatch(r"[1-7][0-9]{4}(\.[0-9]+)?", text):
        plain = _SPREADSHEET_EPOCH + dt.timedelta(int(numbers[0]))
    elif re.fullmatch(r"[0-9]{8}", text):
        plain = day_of(text[:4], text[4:6], text[6:])
    elif len(numbers) == 3 and len(numbers[0]) == 4:
        plain = day_of(*numbers)
    elif len(numbers) == 3 and not re.search(r"[0-9]\W*[^\W\d]{3,}\W*[0-9]", text):
        first, second, third = numbers
        dates = {
            "dmy": day_of(third, second, first),
            "ymd": day_of(first, second, third) if len(third) < 3 else None,
            # Nobody writes the month first with dots.
            "mdy": None if "." in text else day_of(third, first, second),
        }
        return {order: date for order, date in dates.items() if date}
    return dict.fromkeys(ORDERS, plain) if plain else {}


def unreadable(text: str, place: Place) -> DateError:
    return DateError(
        f"{quote(text)} is not a date, or not in the order of the other dates",
        Message("Write it like 2026-03-14. To rate one event without its own dates, give {date}"),
        place,
    )


def ambiguous(text: str, orders: list[str], place: Place) -> DateError:
    meanings = " or ".join(f"{readings(text)[order]} ({order})" for order in orders)
    return DateError(
        f"the date {quote(text)} is ambiguous: {meanings}",
        Message("Say which it is with {date_order}"),
        place,
    )


def settle(texts: Mapping[str, Place], order: str | None) -> dict[str, dt.date]:
    """Read the full dates of a column, refusing it if two orders fit and disagree."""
    texts = {text: place for text, place in texts.items() if is_full(text)}
    orders = [order] if order else list(ORDERS)
    faults = Faults()
    for text, place in texts.items():
        if fitting := [order for order in orders if order in readings(text)]:
            orders = fitting
        else:
            faults.add(unreadable(text, place))
    faults.raise_any()
    for text, place in texts.items():
        if len({readings(text)[order] for order in orders}) > 1:
            raise ambiguous(text, orders, place)
    return {text: readings(text)[orders[0]] for text in texts}


def of_file(texts: Mapping[str, Place], options: ReadOptions, faults: Faults) -> dict[str, dt.date]:
    """`settle`, for a file of single games. The user's day stands in if it cannot be done."""
    try:
        return settle(texts, options.date_order)
    except DateError as error:
        if options.date is None:
            faults.add(error)
            return {}
        return dict.fromkeys(("", *texts), options.date)
