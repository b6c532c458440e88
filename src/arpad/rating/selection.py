"""Choosing the events to rate, and each one's type, edition of the rules and monthly list."""

import datetime as dt
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from arpad.events import types
from arpad.fide import rule_notes
from arpad.fide.editions import Edition, in_force
from arpad.model import Game, InputError, Month, Place, RatingType, TimeControl, Tournament
from arpad.model.messages import Command, Message, Setting, assumption, warning
from arpad.model.values import count, quote, some
from arpad.rating import schedule
from arpad.rating.rulebook import DatedRules, Rulebook, Rules
from arpad.rating.standing import RulesByMonth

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


@dataclass(frozen=True, eq=False)
class EventPart:
    """The games of an event that are rated together. Only a long event has several parts."""

    whole: RatedEvent
    event: RatedEvent
    """With this part's first day, and the rules of that day."""
    games: Sequence[Game]
    month: Month
    """Its list."""

    @property
    def began(self) -> Month:
        return Month.of(self.event.start)

    @property
    def continues(self) -> bool:
        return self.began > Month.of(self.whole.start)


class Selection(NamedTuple):
    month: Month | None
    """The last in which an event ends."""
    events: list[RatedEvent]
    parts: list[EventPart]
    """In the order of their first days."""
    earlier: list[EventPart]
    """From before the month that was picked, since they count toward first ratings."""
    rules: Mapping[Pool, RulesByMonth]
    notes: list[str]
    remarks: Mapping[RatedEvent, list[str]]


class AssumedDays(NamedTuple):
    """For an event without a date."""

    first: dt.date
    last: dt.date
    note: str


def select(
    tournaments: Sequence[Tournament], choices: Choices, list_months: Collection[Month]
) -> Selection:
    # `--date` supplies the dates that are missing. If none is, it overrules those of the period.
    undated = any(tournament.start is None for tournament in tournaments)
    if choices.date and undated:
        tournaments = [t if t.start else dated(t, choices.date) for t in tournaments]
    chosen, notes = _of_month(tournaments, choices.month)
    if choices.date and not undated:
        if len(found := _months(chosen)) > 1:
            cause = f"the events have their own dates, in {len(found)} months ({_span(found)})"
            raise InputError(cause, Message("Leave out {date}, or choose one with {month}"))
        notes += _overruled(chosen, choices.date)
        chosen = [dated(tournament, choices.date) for tournament in chosen]
    chosen, type_notes = _of_type(chosen, choices.type)
    _require_one_month_a_server(chosen)
    assumed = assumed_days(chosen, choices, list_months)
    parts, said = [], {}
    for tournament in chosen:
        own, list_notes = _parts(rated_event(tournament, choices, assumed), choices, assumed)
        parts += own
        said[own[0].whole] = [*remarks(own[0].whole, choices, assumed), *list_notes]
    events = sorted(said, key=lambda event: event.start)
    earlier = _earlier(tournaments, events, choices)
    if earlier:
        notes.append("Unrated players' games of earlier months still count toward first ratings")
    return Selection(
        month=max(_months(chosen), default=choices.month),
        events=events,
        parts=sorted(parts, key=lambda part: part.event.start),
        earlier=earlier,
        rules={e.pool: RulesByMonth(choices.rulebook(bool(e.site)), e.type) for e in events},
        notes=notes + type_notes,
        remarks=said,
    )


def dated(tournament: Tournament, start: dt.date) -> Tournament:
    """The whole event, moved to another first day."""
    if tournament.start is None:
        return replace(tournament, start=start)
    shift = start - tournament.start
    return replace(
        tournament,
        start=start,
        end=tournament.end and tournament.end + shift,
        games=tuple(replace(g, date=g.date and g.date + shift) for g in tournament.games),
        round_dates=tuple(day + shift for day in tournament.round_dates),
    )


def _overruled(tournaments: Sequence[Tournament], date: dt.date) -> list[str]:
    own = dict.fromkeys(f"{t.name}, {t.start}" for t in tournaments if t.start != date)
    note = "{date} is {}, which overrules the report's own date ({})"
    return [warning(note, date, some(own, 3))] if own else []


def assumed_days(
    tournaments: Sequence[Tournament], choices: Choices, list_months: Collection[Month]
) -> AssumedDays | None:
    """When the events without a date are taken to have been played, if anything hints at that."""
    undated = next((t for t in tournaments if t.start is None), None)
    if undated is None:
        return None
    months = sorted({m for m in list_months if not choices.on_list or m < choices.on_list})
    others = [(t.end or t.start, t.start) for t in tournaments if t.start]
    note = "There is no date, so it is assumed to be of {}, {}. You can give {date}"

    def within(month: Month, why: str) -> AssumedDays:
        return AssumedDays(month.first_day, month.first_day, assumption(note, month, why))

    if choices.month:
        return within(choices.month, "the month that was picked")
    if len(months) == 1:
        return within(months[0], "the month of the list")
    if others:
        last, first = max(others)
        return AssumedDays(first, last, assumption(note, Month.of(first), "like the latest event"))
    if months:
        cause = f"{quote(undated.name)} has no date, and the lists are of {some(months)}"
        raise InputError(cause, Message("Give its first day as {date}"), Place(undated.source))
    return choices.on_list and within(choices.on_list.plus(-1), "the month before its list")


def _parts(
    event: RatedEvent, choices: Choices, assumed: AssumedDays | None
) -> tuple[list[EventPart], list[str]]:
    """An event's parts, and the notes on the lists that they go on."""
    tournament, rulebook = event.tournament, choices.rulebook(bool(event.site))
    last = max(event.start, tournament.end or event.start)
    if event.site or not (tournament.start or assumed):
        return [EventPart(event, event, tournament.games, Month.of(last).plus(1))], []
    last = assumed.last if assumed and not tournament.start else last
    schedule.require_in_time(last, choices.on_list, quote(event.name), Place(tournament.source))
    slices = schedule.slices(tournament, event.start, last, rulebook)
    months = [choices.on_list or schedule.due(rulebook, each.last_day) for each in slices]
    whole = replace(event, lists=tuple(dict.fromkeys(months)))
    parts = [
        EventPart(
            whole,
            replace(
                whole, start=each.first_day, edition=choices.edition(event.type, each.first_day)
            ),
            each.games,
            month,
        )
        for each, month in zip(slices, months, strict=True)
    ]
    return parts, [*schedule.length_notes(tournament), *_list_notes(parts, last, choices)]


def _list_notes(parts: Sequence[EventPart], last: dt.date, choices: Choices) -> Iterator[str]:
    tournament, rulebook = parts[0].whole.tournament, choices.rulebook(False)
    if any(rulebook.compressed_between(part.began, part.month) for part in parts):
        yield assumption("{}", rule_notes.RATINGS_BEFORE_COMPRESSION)
    if choices.on_list or len(parts) > 1:
        return
    if tournament.end:
        yield from schedule.closing_notes(last, parts[0].month, Setting("on_list"))
    else:
        note = "Its last day is not known, so it is assumed to go on the list of {}"
        yield assumption(note + ". If it does not, give {on_list}", parts[0].month)


def _earlier(
    tournaments: Sequence[Tournament], events: Sequence[RatedEvent], choices: Choices
) -> list[EventPart]:
    pooling = [event.edition.first_rating for event in events]
    window = max((rules.months for rules in pooling if rules), default=0)
    month, kinds = choices.month, {event.type for event in events}
    parts = [
        part
        for tournament in tournaments
        if month and (ended := _month(tournament)) and 0 < month.since(ended) < window
        if (types.type_of(tournament).type or choices.type or RatingType.STANDARD) in kinds
        if not types.mixed_types(tournament)
        for part in _parts(rated_event(tournament, choices), replace(choices, on_list=None), None)[
            0
        ]
    ]
    return sorted(parts, key=lambda part: part.event.start)


def _month(tournament: Tournament) -> Month | None:
    """The month in which an event ends."""
    last_day = tournament.end or tournament.start
    return Month.of(last_day) if last_day else None


def _months(tournaments: Sequence[Tournament]) -> list[Month]:
    return sorted(set(filter(None, map(_month, tournaments))))


def _span(months: Sequence[Month]) -> str:
    return some(months, 6) if len(months) <= 6 else f"{months[0]} to {months[-1]}"


def _require_one_month_a_server(tournaments: Sequence[Tournament]) -> None:
    online = [t for t in tournaments if t.site]
    if len(found := _months(online)) > 1:
        sites = some(sorted({t.site for t in online if t.site}))
        raise InputError(
            f"these games from {sites} span {len(found)} months ({_span(found)}), and a server "
            "has no monthly lists",
            Message(
                "To follow the ratings through them all, use {}. Or choose one month, as in {}",
                Command("replay"),
                Setting("month", str(found[-1])),
            ),
        )


def _of_month(
    tournaments: Sequence[Tournament], wanted: Month | None
) -> tuple[list[Tournament], list[str]]:
    found = _months(tournaments)
    if wanted and found and wanted not in found:
        cause = f"no event ends in {wanted}"
        raise InputError(cause, f"Choose a month of the events: {_span(found)}")
    chosen = [t for t in tournaments if not wanted or _month(t) in (None, wanted)]
    others = [t for t in tournaments if wanted and _month(t) not in (None, wanted)]
    return chosen, _passed_over(others, "of other months")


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
    if tournament.site or (choices.fast_classic and kind is RatingType.STANDARD):
        control = None

    kind = kind or RatingType.STANDARD
    try:
        edition = choices.edition(kind, start, bool(tournament.site))
    except InputError as error:
        raise InputError(f"{quote(tournament.name)}: {error.cause}", error.remedy, place) from None
    undated = not (tournament.start or choices.rules)
    return RatedEvent(tournament, start, kind, basis, assumed, edition, undated, control)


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
        elif choices.fast_classic:
            notes.append("As an approved fast classic event, it needs no minimum time by rating")
        elif event.time_control is None:
            notes.append(SLOW_ENOUGH)
    return notes
