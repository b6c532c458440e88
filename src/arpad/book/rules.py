"""A book's own rules: reading them from TOML or from a form, and a club's defaults."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from arpad.fide.editions import KValues
from arpad.formats import files
from arpad.model import InputError, Month, Place, values
from arpad.model.errors import Faults
from arpad.model.messages import Command, Setting
from arpad.model.months import SEASON_STARTS
from arpad.rating.rulebook import Rules

MAX_BYTES = 20_000

Given = files.Readable | Mapping[str, object]
"""A TOML file, or its keys and values."""

# Each number's bounds. Where the lower one is 0, `false` means the same as 0: there is none.
_NUMBERS = {
    "starting_rating": (1, values.MAX_RATING),
    "newcomer_games": (1, 1000),
    "floor": (0, values.MAX_RATING),
    "k_times_games": (0, 100_000),
    "cap": (0, values.MAX_RATING),
    "minimum_games": (1, 100),
    "imaginary_opponent": (0, values.MAX_RATING),
    "minimum_minutes": (0, 600),
    "minimum_blitz_minutes": (0, 10),
    "pool_months": (1, 1200),
    "inactive_after_months": (0, 1200),
    "closing_days": (1, 28),
    "season_starts": (1, 12),
}
SWITCHES = ("floor_holds", "compression", "report_ratings", "one_list")

# benchmarks/club.py chooses the values of K. A book stores these, so they may change.
CLUB_DEFAULTS: Mapping[str, Any] = {
    "starting_rating": 1500,
    "newcomer_games": 5,
    "k_times_games": 700,
    "cap": 400,
    "floor": 0,
    "minimum_games": 1,
    "inactive_after_months": 12,
    "season_starts": SEASON_STARTS,
    "one_list": True,
    "report_ratings": True,
    "k": {"newcomer": 60, "established": 32},
}


def keys(club: bool) -> list[str]:
    """The rules that a book of this kind has."""
    others = [name for name in ("k", *_NUMBERS, *SWITCHES) if name != "one_list"]
    return list(CLUB_DEFAULTS) if club else others


def k_groups(club: bool) -> list[str]:
    return [who for who in KValues._fields if not (club and who == "top")]


def settings_of(rules: Rules) -> dict[str, Any]:
    """All of a club's rules. Of another book's, those that are not FIDE's."""
    found = {name: getattr(rules, name) for name in keys(rules.club)}
    return {n: value for n, value in found.items() if rules.club or value != getattr(Rules(), n)}


def changes(earlier: Rules, later: Rules) -> Iterator[str]:
    """A new file replaces the whole of the old, so what it leaves out is a change too."""

    def shown(rules: Rules, name: str) -> object:
        value = settings_of(rules).get(name, "FIDE's")
        is_table = isinstance(value, Mapping)
        return ", ".join(f"{who} {k}" for who, k in value.items()) if is_table else value

    for name in keys(later.club):
        if getattr(later, name) != getattr(earlier, name):
            yield f"{name} {shown(earlier, name)} -> {shown(later, name)}"


def set_rules(month: Month | None = None) -> Command:
    """For a message that advises other rules."""
    return Command(
        "Book.set_rules", ("club.toml", *([Setting("month", str(month))] if month else []))
    )


def read_rules(given: Given, club: bool = False, starting_rating: int | None = None) -> Rules:
    """A club's rules are written out in full, with this `starting_rating` unless they give one."""
    if isinstance(given, Mapping):
        settings, toml = _settings(given, lambda _: None, club), None
    else:
        toml = _text(given)
        settings = _in_toml(toml, str(given), club)
    if club:
        start = {"starting_rating": starting_rating} if starting_rating else {}
        settings, toml = _with_defaults(start | settings), None
    return parse_rules(_as_toml(settings) if toml is None else toml, club)


def as_mapping(given: Given, club: bool) -> Mapping[str, object]:
    """For rules that are needed twice, since a pipe can be read only once."""
    return given if isinstance(given, Mapping) else _in_toml(_text(given), str(given), club)


def parse_rules(toml: str, club: bool = False) -> Rules:
    settings = _in_toml(toml, "the book's rules", club)
    if club:
        return Rules(toml, club=True, closing_days=1, **_with_defaults(settings))
    return Rules(toml, **settings)


def _with_defaults(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {**CLUB_DEFAULTS, **settings, "k": CLUB_DEFAULTS["k"] | settings.get("k", {})}


def _as_toml(settings: Mapping[str, Any]) -> str:
    def lines(table: Mapping[str, Any]) -> str:
        return "".join(f"{name} = {str(value or False).lower()}\n" for name, value in table.items())

    plain = lines({name: value for name, value in settings.items() if name != "k"})
    return f"{plain}\n[k]\n{lines(settings['k'])}".lstrip() if settings.get("k") else plain


def _text(path: files.Readable) -> str:
    with files.opened(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(
            f"a file of rules may have at most {MAX_BYTES:,} bytes",
            "Check that this is the TOML file",
            Place(str(path)),
        )
    return files.decode(data, str(path), None).content if data.strip() else ""


def _in_toml(toml: str, source: str, club: bool) -> dict[str, Any]:
    try:
        table = tomllib.loads(toml)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Write one rule to a line, like floor = 1000 or cap = false"
        raise InputError(f"this is not TOML: {error}", remedy, Place(source)) from None

    def place(key: str) -> Place:
        found = re.search(rf"""^[ \t\["'k.]*{re.escape(key)}\b""", toml, re.MULTILINE)
        return Place(source, toml.count("\n", 0, found.end()) + 1 if found else None)

    return _settings(table, place, club)


def _settings(
    table: Mapping[str, object], place: Callable[[str], Place | None], club: bool
) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    faults = Faults()
    for key, value in table.items():
        with faults.caught():
            name = _known(key, keys(club), place(key))
            settings[name] = None  # Stays if the value is faulty.
            settings[name] = (
                _k_values(value, place, club) if name == "k" else _value(name, value, place(key))
            )
    whole = {**CLUB_DEFAULTS, **settings} if club else settings
    floor, start = whole.get("floor", values.LOWEST_RATING), whole.get("starting_rating")
    if floor and start and start < floor:
        cause = f"the starting rating is under the floor of {floor}"
        faults.add(InputError(cause, "Raise it, or lower the floor", place("starting_rating")))
    faults.raise_any()
    return settings


def _k_values(value: object, place: Callable[[str], Place | None], club: bool) -> dict[str, int]:
    """One K for everyone, or a table with a K for each kind of player."""
    if not isinstance(value, Mapping):
        everyone = CLUB_DEFAULTS["k"] if club else KValues._fields
        return dict.fromkeys(everyone, values.parse_k(value, place("k")))
    found, faults = {}, Faults()
    for who, k in value.items():
        with faults.caught():
            name = _known(who, k_groups(club), place(who))
            found[name] = values.parse_k(k, place(who))
    faults.raise_any()
    return found


def _value(name: str, value: object, place: Place | None) -> int | bool:
    if name in _NUMBERS:
        number = 0 if value is False else value
        return values.bounded(number, f"value for {name}", *_NUMBERS[name], place)
    if not isinstance(value, bool):
        raise InputError(f"{name} cannot be {values.quote(value)}", "Write true or false", place)
    return value


def _known(key: str, names: Sequence[str], place: Place | None) -> str:
    name = re.sub(r"[\s-]", "_", key.lower())
    if name in names:
        return name
    if "k" not in names and (name in _NUMBERS or name in SWITCHES):
        raise InputError(f"{name} comes after the line [k]", "Move it above that line", place)
    guess = "".join(f"Did you mean {each}? " for each in difflib.get_close_matches(name, names, 1))
    cause = f"{values.quote(key)} is not a rule of this book"
    raise InputError(cause, f"{guess}Use {', '.join(names)}", place)
