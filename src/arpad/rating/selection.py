"""Choosing the events of one rating period, and each one's type and edition of the rules."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from arpad.events import types
from arpad.fide import lists
from arpad.fide.editions import Edition, in_force
from arpad.model import InputError, Month, Place, RatingType, TimeControl, Tournament
from arpad.model.messages import Message, Setting, assumption, warning
from arpad.model.values import count, quote, some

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


class Selection(NamedTuple):
    month: Month | None
    events: list[RatedEvent]
    earlier: list[RatedEvent]
    """Events of earlier periods, which count toward first ratings."""
    notes: list[str]


def select(tournaments: Sequence[Tournament], choices: Choices) -> Selection:
    # `--date` supplies the dates that are missing. If none is, it overrules those of the period.
    undated = any(tournament.start is None for tournament in tournaments)
    if choices.date and undated:
        tournaments = [t if t.start else _dated(t, choices.date) for t in tournaments]
    month, chosen, notes = _of_month(tournaments, choices.month)
    if choices.date and not undated:
        chosen = [_dated(tournament, choices.date) for tournament in chosen]
    chosen, type_notes = _of_type(chosen, choices.type)
    events = sorted(
        (rated_event(tournament, choices) for tournament in chosen), key=lambda e: e.start
    )

    pooling = [event.edition.first_rating for event in events]
    window = max((rules.months for rules in pooling if rules), default=0)
    kinds = {event.type for event in events}
    earlier = [
        rated_event(tournament, choices)
        for tournament in tournaments
        if month and (ended := _month(tournament)) and 0 < month.since(ended) < window
        if (types.type_of(tournament).type or choices.type or RatingType.STANDARD) in kinds
        if not types.mixed_types(tournament)
    ]
    if earlier:
        notes.append("Unrated players' games of earlier months still count toward first ratings")
    month = _month(chosen[0]) or month
    return Selection(month, events, sorted(earlier, key=lambda e: e.start), notes + type_notes)


def _dated(tournament: Tournament, start: dt.date) -> Tournament:
    return replace(tournament, start=start, end=start)


def _month(tournament: Tournament) -> Month | None:
    """An event belongs to the period in which it ends."""
    last_day = tournament.end or tournament.start
    return Month.of(last_day) if last_day else None


def _of_month(
    tournaments: Sequence[Tournament], wanted: Month | None
) -> tuple[Month | None, list[Tournament], list[str]]:
    found = sorted({month for t in tournaments if (month := _month(t))})
    span = some(found, 6) if len(found) <= 6 else f"{found[0]} to {found[-1]}"
    if wanted is None and len(found) > 1:
        sites = some(sorted({t.site for t in tournaments if t.site}))
        raise InputError(
            f"the events end in {len(found)} different months ({span}), so they are not one "
            "rating period" + (f", and {sites}'s games carry site ratings" if sites else ""),
            Message(
                "Choose one, as in {}. Games are one long event only if they share an event name",
                Setting("month", str(found[-1])),
            ),
        )
    if wanted and found and wanted not in found:
        raise InputError(f"no event ends in {wanted}", f"Choose a month of the events: {span}")
    month = wanted or (found[0] if found else None)
    chosen = [t for t in tournaments if _month(t) in (None, month)]
    others = [t for t in tournaments if _month(t) not in (None, month)]
    return month, chosen, _passed_over(others, "of other months")


def _passed_over(tournaments: Sequence[Tournament], why: str) -> list[str]:
    if not tournaments:
        return []
    games = count(sum(len(tournament.games) for tournament in tournaments), "game")
    events = some(dict.fromkeys(tournament.name for tournament in tournaments))
    return [warning("Not rated here: {} {} ({})", games, why, events)]


def _of_type(
    tournaments: list[Tournament], wanted: RatingType | None
) -> tuple[list[Tournament], list[str]]:
    """Among events of several types `--type` picks; for events of one, it overrides."""
    if wanted is None:
        return tournaments, []
    stated = [types.type_of(tournament).type for tournament in tournaments]
    # Beside an event that is called rapid, one that is called nothing is standard.
    labelled = {t.source for t, kind in zip(tournaments, stated, strict=True) if kind}
    otherwise = RatingType.STANDARD if wanted in stated else wanted
    kinds = [
        kind or (RatingType.STANDARD if t.source in labelled else otherwise)
        for t, kind in zip(tournaments, stated, strict=True)
    ]
    if len(set(kinds)) == 1:
        return tournaments, []
    if wanted not in kinds:
        raise InputError(
            f"the events are {' and '.join(sorted(set(kinds)))}, and none is {wanted}",
            Message("Choose one of those as {type}, or leave that out"),
        )
    chosen = [t for t, kind in zip(tournaments, kinds, strict=True) if kind is wanted]
    others = [t for t, kind in zip(tournaments, kinds, strict=True) if kind is not wanted]
    return chosen, _passed_over(others, "of other types")


def rated_event(tournament: Tournament, choices: Choices) -> RatedEvent:
    place = Place(tournament.source) if tournament.source else None
    kind, basis, assumed = types.type_of(tournament)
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
    if tournament.site or (choices.fast_classic and kind is RatingType.STANDARD):
        control = None

    kind = kind or RatingType.STANDARD
    rules_day = choices.rules.first_day if choices.rules else None
    start = tournament.start or dt.date.today()
    try:
        edition = in_force(kind, rules_day or start)
    except InputError as error:
        raise InputError(f"{quote(tournament.name)}: {error.cause}", error.remedy, place) from None
    floor = choices.floor and not tournament.site
    edition = edition.varied(formula=choices.formula, cap=choices.cap, floor=floor)
    undated = not (tournament.start or rules_day)
    return RatedEvent(tournament, start, kind, basis, assumed, edition, undated, control)


def remarks(event: RatedEvent, choices: Choices) -> list[str]:
    """What the reader of an event's figures should know about its type and its rules."""
    tournament, edition = event.tournament, event.edition
    notes = list(tournament.notes)
    if event.site:
        note = "These are {}'s site ratings. The figures are neither FIDE ratings nor {}'s own"
        notes.append(warning(note, event.site, event.site))
    if event.edition_assumed:
        notes.append(
            assumption("There is no date, so today's rules are assumed. You can give {date}")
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
        elif choices.fast_classic:
            notes.append("As an approved fast classic event, it needs no minimum time by rating")
        elif event.time_control is None:
            notes.append(SLOW_ENOUGH)
    month = _month(tournament)
    if month and (remark := lists.compression_ahead(Month.of(event.start), month)):
        notes.append(warning("{}. That rise is not included", remark))
    return notes
