"""Reading a club's own rules from a TOML file."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from arpad.fide.editions import KValues
from arpad.formats import files
from arpad.model import InputError, Month, Place, values
from arpad.model.errors import Faults
from arpad.model.messages import Command, Setting
from arpad.rating.rulebook import Rules

MAX_BYTES = 20_000

# Each number's bounds. Where the lower one is 0, `false` means the same as 0: there is none.
_NUMBERS = {
    "floor": (0, values.MAX_RATING),
    "starting_rating": (1, values.MAX_RATING),
    "k_times_games": (0, 100_000),
    "cap": (0, values.MAX_RATING),
    "minimum_games": (1, 100),
    "imaginary_opponent": (0, values.MAX_RATING),
    "minimum_minutes": (0, 600),
    "minimum_blitz_minutes": (0, 10),
    "pool_months": (1, 1200),
    "inactive_after_months": (0, 1200),
    "closing_days": (1, 28),
}
_SWITCHES = ("floor_holds", "compression", "report_ratings")


def changes(earlier: Rules, later: Rules) -> Iterator[str]:
    """A new file replaces the whole of the old, so what it leaves out is a change too."""

    def shown(rules: Rules, name: str) -> object:
        value = getattr(rules, name)
        if value == getattr(Rules(), name):
            return "FIDE's"
        return ", ".join(f"{who} {k}" for who, k in value.items()) if name == "k" else value

    for name in ("k", *_NUMBERS, *_SWITCHES):
        if getattr(later, name) != getattr(earlier, name):
            yield f"{name} {shown(earlier, name)} -> {shown(later, name)}"


def set_rules(month: Month | None = None) -> Command:
    """For a message that advises other rules."""
    return Command(
        "Book.set_rules", ("club.toml", *([Setting("month", str(month))] if month else []))
    )


def read_rules(path: files.Readable) -> Rules:
    source = str(path)
    with files.opened(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(
            f"a file of rules may have at most {MAX_BYTES:,} bytes",
            "Check that this is the TOML file",
            Place(source),
        )
    return parse_rules(files.decode(data, source, None).content if data.strip() else "", source)


def parse_rules(toml: str, source: str = "the book's rules") -> Rules:
    try:
        table = tomllib.loads(toml)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Write one rule to a line, like floor = 1000 or cap = false"
        raise InputError(f"this is not TOML: {error}", remedy, Place(source)) from None

    def place(key: str) -> Place:
        found = re.search(rf"""^[ \t\["'k.]*{re.escape(key)}\b""", toml, re.MULTILINE)
        return Place(source, toml.count("\n", 0, found.end()) + 1 if found else None)

    settings: dict[str, Any] = {}
    faults = Faults()
    for key, value in table.items():
        with faults.caught():
            name = _known(key, [*_NUMBERS, *_SWITCHES, "k"], place(key))
            settings[name] = None  # Stays if the value is faulty.
            settings[name] = (
                _k_values(value, place) if name == "k" else _value(name, value, place(key))
            )
    floor, start = settings.get("floor", values.LOWEST_RATING), settings.get("starting_rating")
    if floor and start and start < floor:
        cause = f"the starting rating is under the floor of {floor}"
        faults.add(InputError(cause, "Raise it, or lower the floor", place("starting_rating")))
    faults.raise_any()
    return Rules(toml, **settings)


def _k_values(value: object, place: Callable[[str], Place]) -> dict[str, int]:
    """One K for everyone, or a table with a K for each kind of player."""
    if not isinstance(value, dict):
        return dict.fromkeys(KValues._fields, values.parse_k(value, place("k")))
    found, faults = {}, Faults()
    for who, k in value.items():
        with faults.caught():
            name = _known(who, KValues._fields, place(who))
            found[name] = values.parse_k(k, place(who))
    faults.raise_any()
    return found


def _value(name: str, value: object, place: Place) -> int | bool:
    if name in _NUMBERS:
        number = 0 if value is False else value
        return values.bounded(number, f"value for {name}", *_NUMBERS[name], place)
    if not isinstance(value, bool):
        raise InputError(f"{name} cannot be {values.quote(value)}", "Write true or false", place)
    return value


def _known(key: str, names: Sequence[str], place: Place) -> str:
    name = re.sub(r"[\s-]", "_", key.lower())
    if name in names:
        return name
    if name in _NUMBERS or name in _SWITCHES:
        raise InputError(f"{name} comes after the line [k]", "Move it above that line", place)
    guess = "".join(f"Did you mean {each}? " for each in difflib.get_close_matches(name, names, 1))
    raise InputError(f"{values.quote(key)} is not a rule", f"{guess}Use {', '.join(names)}", place)
