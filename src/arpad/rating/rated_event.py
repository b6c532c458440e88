"""An event with its type and its edition of the rules, from its report and the user's choices."""

import datetime as dt
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from arpad.events import types
from arpad.fide import fast_classic
from arpad.fide.editions import Edition, in_force
from arpad.model import InputError, Month, PairingSystem, Place, RatingType, TimeControl, Tournament
from arpad.model.messages import Message, assumption, warning
from arpad.model.values import parse_date, parse_month, parse_type, quote
from arpad.rating.rulebook import DatedRules, Rulebook, Rules

SLOW_ENOUGH = assumption("The games are assumed to be slow enough. To check, give {time_control}")


@dataclass(frozen=True)
class Choices:
    """What the user has said, in place of or beyond the files."""

    type: RatingType | None = None
    month: Month | None = None
    rules: Month | None = None
    date: dt.date | None = None
    fast_classic: bool = False
    formula: bool = False
    cap: bool = True
    floor: bool = True
    on_list: Month | None = None
    later_games: bool = False
    """Games that are too late for `on_list` go on their own list, and are no mistake."""
    approved_format: bool = False

    @classmethod
    def of(
        cls,
        *,
        type: RatingType | str | None = None,
        month: Month | str | None = None,
        rules: Month | str | None = None,
        date: dt.date | str | None = None,
        on_list: Month | str | None = None,
        **switches: bool,
    ) -> "Choices":
        """From the options as they were typed."""
        return cls(
            type=None if type is None else parse_type(type),
            month=None if month is None else parse_month(month),
            rules=None if rules is None else parse_month(rules),
            date=None if date is None else parse_date(date),
            on_list=None if on_list is None else parse_month(on_list),
            **switches,
        )

    def edition(self, kind: RatingType, day: dt.date, on_server: bool = False) -> Edition:
        edition = in_force(kind, self.rules.first_day if self.rules else day)
        return edition.varied(
            formula=self.formula, cap=self.cap, floor=self.floor and not on_server
        )

    def rulebook(self, on_server: bool) -> Rulebook:
        """Only ratings on FIDE's own scale and calendar were compressed."""
        own = Rules(compression=self.floor and not (on_server or self.rules))
        return Rulebook([DatedRules(None, own)], partial(self.edition, on_server=on_server))


class Pool(NamedTuple):
    """Games that may be added together: one of FIDE's lists, or one speed on one server."""

    type: RatingType
    site: str | None = None
    speed: str = ""

    @property
    def order(self) -> tuple[str, int, str]:
        return self.site or "", list(RatingType).index(self.type), self.speed


@dataclass(frozen=True, eq=False)
class RatedEvent:
    """A tournament, with the list and the rules that it is rated under."""

    tournament: Tournament
    start: dt.date
    type: RatingType
    type_basis: str
    type_assumed: bool
    edition: Edition
    edition_assumed: bool
    time_control: TimeControl | None = field(repr=False)
    """The rate of play that games are checked against, if any."""
    lists: tuple[Month, ...] = ()
    """The lists that it goes on. A server's games, and those with no date at all, go on none."""
    fast_classic: bool = field(default=False, repr=False, kw_only=True)
    """FIDE has approved it as such, and its rate of play and its date allow that."""
    approved_format: bool = field(default=False, repr=False, kw_only=True)

    @property
    def unapproved_system(self) -> PairingSystem | None:
        """Its system, if that needs an approval from FIDE which the user has not stated."""
        system = self.tournament.stated_format.system
        return None if self.approved_format or system not in self.edition.need_approval else system

    @property
    def name(self) -> str:
        return self.tournament.name

    @property
    def site(self) -> str | None:
        return self.tournament.site

    @cached_property
    def pool(self) -> Pool:
        if not self.site:
            return Pool(self.type)
        # Servers draw other lines between speeds than FIDE does.
        control, games = self.tournament.time_control, self.tournament.games
        variant = " variant" if any(game.status.is_variant for game in games) else ""
        return Pool(self.type, self.site, f"{control.text if control else ''}{variant}".strip())

    @property
    def is_armageddon(self) -> bool:
        return self.type_assumed and types.is_armageddon(self.tournament)

    @property
    def start_assumed(self) -> bool:
        return self.tournament.start is None


class AssumedDays(NamedTuple):
    """For an event without a date."""

    first: dt.date
    last: dt.date
    note: str


def rated_event(
    tournament: Tournament, choices: Choices, days: AssumedDays | None = None
) -> RatedEvent:
    place = Place(tournament.source) if tournament.source else None
    start = tournament.start or (days.first if days else dt.date.today())
    kind, basis, assumed = types.type_of(replace(tournament, start=start))
    control = tournament.time_control
    if choices.type and (assumed or kind is not choices.type):
        overruled = f", against {basis}" if control else ""
        kind, basis, assumed, control = choices.type, f"as given{overruled}", False, None
    if kind is None and (named := types.mixed_types(tournament)):
        raise InputError(
            f"{quote(tournament.name)} names {' and '.join(named)} and has no time control",
            Message("Say which it is with {type}, or put each type's games in an event of its own"),
            place,
        )
    # An approved fast classic event is excused the minimum times, and a server has none.
    excused = choices.fast_classic and not fast_classic.ruled_out(control, start)
    if tournament.site or (excused and kind is RatingType.STANDARD):
        control = None

    kind = kind or RatingType.STANDARD
    try:
        edition = choices.edition(kind, start, bool(tournament.site))
    except InputError as error:
        raise InputError(f"{quote(tournament.name)}: {error.cause}", error.remedy, place) from None
    undated = not (tournament.start or choices.rules)
    return RatedEvent(
        tournament=tournament,
        start=start,
        type=kind,
        type_basis=basis,
        type_assumed=assumed,
        edition=edition,
        edition_assumed=undated,
        time_control=control,
        fast_classic=excused,
        approved_format=choices.approved_format,
    )


def remarks(event: RatedEvent, choices: Choices, days: AssumedDays | None) -> list[str]:
    """What the reader of an event's figures should know about its type and its rules."""
    tournament, edition = event.tournament, event.edition
    notes = list(tournament.notes)
    if event.site:
        note = "These are {}'s site ratings. The figures are neither FIDE ratings nor {}'s own"
        notes.append(warning(note, event.site, event.site))
    if event.start_assumed and days:
        notes.append(days.note)
    elif event.edition_assumed:
        notes.append(
            assumption(
                "There is no date, so today's rules are assumed and the list is not known. "
                "You can give {date}"
            )
        )
    if edition.caveat:
        notes.append(edition.caveat)
    if event.is_armageddon:
        note = (
            "An Armageddon game is assumed to have unequal clocks. To rate it anyway, give {type}"
        )
        notes.append(assumption(note))
    elif event.type is RatingType.STANDARD and not event.site:
        if not edition.minimum_minutes:
            notes.append("The minimum playing times of that era are not checked")
        elif event.fast_classic:
            notes.append("As an approved fast classic event, it needs no minimum time by rating")
        elif choices.fast_classic:
            why = fast_classic.ruled_out(event.time_control, event.start)
            notes.append(warning("The minimum playing times apply after all, since {}", why))
        elif event.time_control is None:
            notes.append(SLOW_ENOUGH)
    return notes
