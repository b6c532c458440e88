"""A club's own rules: a TOML file, applied as amendments to FIDE's edition of the day."""

import datetime as dt
import difflib
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from arpad.fide import editions, lists
from arpad.fide.editions import Edition, FirstRatingRules, KValues
from arpad.formats import files
from arpad.model import InputError, Month, Place, RatingType, values
from arpad.model.errors import Faults
from arpad.model.messages import Command, Setting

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
_NEVER = 12 * 1000


@dataclass(frozen=True, eq=False)
class Rules:
    """What a club has set. None leaves FIDE's rule."""

    toml: str = ""
    floor: int | None = None
    floor_holds: bool | None = None
    starting_rating: int | None = None
    k: Mapping[str, int] = field(default_factory=dict)
    k_times_games: int | None = None
    cap: int | None = None
    minimum_games: int | None = None
    imaginary_opponent: int | None = None
    minimum_minutes: int | None = None
    minimum_blitz_minutes: int | None = None
    pool_months: int | None = None
    inactive_after_months: int = lists.INACTIVE_AFTER
    closing_days: int = lists.CLOSING_DAYS
    compression: bool | None = None
    report_ratings: bool = True

    @property
    def affects_list_assignment(self) -> bool:
        return self.minimum_minutes is not None or self.closing_days != lists.CLOSING_DAYS

    @property
    def active_lists(self) -> int:
        return self.inactive_after_months or _NEVER

    def changes_from(self, earlier: "Rules") -> Iterator[str]:
        """A new file replaces the whole of the old, so what it leaves out is a change too."""

        def shown(rules: Rules, name: str) -> object:
            value = getattr(rules, name)
            if value == getattr(_FIDE, name):
                return "FIDE's"
            return ", ".join(f"{who} {k}" for who, k in value.items()) if name == "k" else value

        for name in ("k", *_NUMBERS, *_SWITCHES):
            if getattr(self, name) != getattr(earlier, name):
                yield f"{name} {shown(earlier, name)} -> {shown(self, name)}"

    def supplied(self, k: int | None, edition: Edition) -> int | None:
        """A K from a list or a report, unless the club's own values leave no room for it."""
        return None if self.k and k not in edition.k else k

    def active_until(self, last_played: Month) -> Month:
        return lists.active_until(last_played, self.active_lists)

    def compresses(self, month: Month) -> bool:
        own_scale = self.floor is not None or self.starting_rating is not None
        wanted = not own_scale if self.compression is None else self.compression
        return wanted and lists.compresses(month)

    def amend(self, edition: Edition) -> Edition:
        changes: dict[str, Any] = {
            "k": edition.k._replace(**self.k),
            "first_rating": self._first_rating(edition.first_rating),
            "floor_holds": bool(
                self.starting_rating if self.floor_holds is None else self.floor_holds
            ),
        }
        if self.floor is not None or self.starting_rating:
            changes["floor"] = values.LOWEST_RATING if self.floor is None else self.floor or None
        if self.k_times_games is not None:
            changes["k_times_games"] = self.k_times_games or None
        if self.cap is not None:
            changes |= {
                "gap_limit": self.cap or None,
                "gap_limit_ends_at": None,
                "one_benefit": False,
            }
        if edition.blitz_seconds is None and self.minimum_minutes is not None:
            changes |= {"minimum_minutes": ((0, self.minimum_minutes),), "first_period_moves": None}
        if edition.blitz_seconds is not None and self.minimum_blitz_minutes is not None:
            changes["blitz_seconds"] = range(
                60 * self.minimum_blitz_minutes, edition.blitz_seconds.stop
            )
        amended = replace(edition, **changes)
        if amended == edition and not self.starting_rating:
            return edition
        return replace(amended, departures=("with the book's own rules",))

    def _first_rating(self, rules: FirstRatingRules | None) -> FirstRatingRules | None:
        if rules and self.imaginary_opponent is not None:
            draws = tuple(self.imaginary_opponent for _ in rules.imaginary_draws)
            rules = rules._replace(imaginary_draws=draws if self.imaginary_opponent else ())
        return rules and rules._replace(
            games=self.minimum_games or rules.games, months=self.pool_months or rules.months
        )


class DatedRules(NamedTuple):
    since: Month | None
    """None for rules that hold from the beginning."""
    rules: Rules
    by_list: bool = True
    """They rate all games on the lists from `since` on. Format 1's rate those begun from then."""


class Rulebook:
    """A book's rules over time. A later entry holds from its month on."""

    def __init__(self, entries: Sequence[DatedRules]) -> None:
        self.entries = entries
        self._editions: dict[tuple[RatingType, Month], Edition] = {}
        self._on_lists: dict[Month, Rulebook] = {}

    def at(self, month: Month) -> Rules:
        fitting = (e.rules for e in reversed(self.entries) if not e.since or e.since <= month)
        return next(fitting, _FIDE)

    def on_list(self, month: Month | None) -> "Rulebook":
        """The rules for the games that go on one list, whenever they were played."""
        if month is None or not any(each.since for each in self.entries):
            return self
        if month not in self._on_lists:
            self._on_lists[month] = Rulebook(
                [
                    e._replace(since=None) if e.by_list and e.since and e.since <= month else e
                    for e in self.entries
                ]
            )
        return self._on_lists[month]

    def in_force(self) -> list[DatedRules]:
        """The entries that a later one has not wholly replaced."""
        return [e for e in self.entries if self.at(e.since or Month(1, 1)) is e.rules]

    def compressed_between(self, began: Month, month: Month) -> bool:
        """Whether the book's ratings were compressed after one month and before another."""
        when = lists.compression_between(began, month)
        return when is not None and self.at(when).compresses(when)

    def edition(self, kind: RatingType, when: Month | dt.date) -> Edition:
        month = Month(when.year, when.month)
        if (kind, month) not in self._editions:
            fide = editions.in_force(kind, max(month, editions.earliest(kind)).first_day)
            self._editions[kind, month] = self.at(month).amend(fide)
        return self._editions[kind, month]


_FIDE = Rules()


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
