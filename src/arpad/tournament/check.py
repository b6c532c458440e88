"""Every problem in a report at once, before it goes to FIDE."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Unpack

from arpad.events import problems, round_days
from arpad.events.reading import Report, Reports, at_rate_of_play, flattened
from arpad.fide import eligibility, fast_classic, rounds_a_day
from arpad.fide.norms.conditions import LEAST_MINUTES
from arpad.formats.rating_list import RatingList
from arpad.model import (
    InputError,
    Month,
    Place,
    Problem,
    RatingType,
    Severity,
    Tournament,
)
from arpad.model.errors import MAX_FAULTS
from arpad.model.messages import Message, assumption, by_importance, warning
from arpad.model.values import about, count
from arpad.rating.event_lists import EventLists
from arpad.rating.event_parts import dated
from arpad.rating.list_lookup import GivenList, lists_for, names_on
from arpad.rating.rated_event import Choices
from arpad.tournament import check_report
from arpad.tournament.check_lists import against_lists
from arpad.tournament.single_event import (
    EventOptions,
    SingleEvent,
    called,
    choices_in,
    options_in,
    settle_at_any_date,
)

_ERROR, _WARNING = Severity.ERROR, Severity.WARNING
_NOT_COMPARED = warning(
    "The ratings were not compared, since no list is of the event's type and of its first month"
)


@dataclass(frozen=True)
class ReportCheck:
    """What `check` found. Finding nothing is no promise that FIDE will accept the report."""

    events: tuple[str, ...]
    problems: tuple[Problem, ...] = field(repr=False)
    """The errors and then the warnings, each by file and line."""
    notes: tuple[str, ...] = field(repr=False)

    @property
    def errors(self) -> list[Problem]:
        return [each for each in self.problems if each.severity is _ERROR]

    @property
    def warnings(self) -> list[Problem]:
        return [each for each in self.problems if each.severity is _WARNING]


def check(*reports: Report | Sequence[Report], **reading: Unpack[EventOptions]) -> ReportCheck:
    """Check reports, also those that `rate` refuses. The options are those of `arpad check`."""
    options, choices, given = options_in(reading), choices_in(reading), flattened(reports)
    try:
        files = Reports(given, options)
    except InputError as error:
        if len(error.faults) < MAX_FAULTS:
            raise
        return check_events([], error.faults, [], choices)
    lists = lists_for(files, reading.get("rating_list"), reading.get("list_month"))
    found, faults = files.despite_faults(names_on(lists))
    if not (named := called(found, reading.get("event"))) and found:
        raise InputError("no event fits", Message("Give part of an event's name as {event}"))
    named = [
        dated(each, choices.date) if choices.date and not each.start else each for each in named
    ]
    return check_events(at_rate_of_play(named, reading.get("time_control")), faults, lists, choices)


def check_events(
    tournaments: Sequence[Tournament],
    faults: Sequence[InputError],
    lists: Sequence[GivenList],
    choices: Choices,
) -> ReportCheck:
    """`faults` are those that reading the events met."""
    found = [Problem(_ERROR, each.cause, each.remedy, each.place) for each in faults]
    faulty, notes = {each.place for each in faults}, list[str]()
    for tournament in tournaments:
        own = list(tournament.notes)
        more = [
            *problems.problems_in(tournament, faulty),
            *_of_event(tournament, lists, choices, own),
        ]
        if not faults:  # Otherwise games are missing from the points.
            more += check_report.of_ranks(tournament)
        if tournaments[1:]:
            more = [
                p if p.line else p._replace(cause=about([tournament.name], p.cause)) for p in more
            ]
            own = [about([tournament.name], note) for note in own]
        found, notes = found + more, notes + own
    if len(faults) >= MAX_FAULTS or not tournaments:
        notes.append(warning("The errors kept the rest from being checked, so check again later"))
    files = list(dict.fromkeys(each.place and each.place.file for each in found))
    order = {file: position for position, file in enumerate(files)}
    found.sort(key=lambda p: (p.severity is _WARNING, order[p.place and p.place.file], p.line or 0))
    names = tuple(dict.fromkeys(each.name for each in tournaments))
    return ReportCheck(names, tuple(dict.fromkeys(found)), by_importance(notes))


def _of_event(
    tournament: Tournament, lists: Sequence[GivenList], choices: Choices, notes: list[str]
) -> Iterator[Problem]:
    lines, ids = problems.lines_of(tournament), {}
    yield from check_report.missing_records(tournament)
    yield from check_report.of_games(tournament)
    yield from check_report.of_the_system(tournament)
    try:
        settled = settle_at_any_date(tournament, [*_in_force(lists, tournament, notes)], choices)
    except InputError as error:
        if error.place != Place(tournament.source):  # The fault is a list's.
            raise
        yield Problem(_ERROR, error.cause, error.remedy, error.place)
    else:
        ids = {player: entrant.player.fide_id for player, entrant in settled.entrants.items()}
        yield from _of_the_rules(settled)
        if settled.lists and not tournament.site:
            on_lists = EventLists(settled.event, tournament.players, settled.lists)
            notes += on_lists.notes()
            if not on_lists.settles(settled.event.type):
                notes.append(_NOT_COMPARED)
            yield from against_lists(settled, on_lists, lines)
    yield from check_report.of_players(tournament, lines, ids)


def _in_force(
    lists: Sequence[GivenList], tournament: Tournament, notes: list[str]
) -> Iterator[GivenList]:
    """`rate` tells a list's month by how well it agrees with the report, which is in doubt here."""
    for each in lists:
        if isinstance(each, RatingList) and each.from_fide and not each.month and tournament.start:
            note = "{} names no month, and is assumed to be the event's. You can give {list_month}"
            notes.append(assumption(note, each.source))
            yield replace(each, month=Month.of(tournament.start))
        else:
            yield each


def _of_the_rules(settled: SingleEvent) -> Iterator[Problem]:
    event, tournament = settled.event, settled.tournament
    yield from _too_fast(settled)
    if system := event.unapproved_system:
        cause = f"a {system.capitalize()} event gives no norms and no first ratings"
        remedy = Message("Tell the players. If FIDE approved the event, give {approved_format}")
        yield Problem(_WARNING, cause, remedy, tournament.place_of("192", "092"))
    control, busiest = tournament.time_control, round_days.busiest_day(tournament)
    slow = event.fast_classic or not control or control.seconds >= 60 * LEAST_MINUTES
    if event.type is RatingType.STANDARD and slow and busiest:
        most = rounds_a_day.for_rating(event.type, control) or busiest.rounds
        if rounds_a_day.FOR_NORMS < busiest.rounds <= most:
            cause = (
                f"{problems.crowded(busiest)}, and norms allow two rounds a day (B.01 art. 1.1.3)"
            )
            place = tournament.place_of("132", "052")
            yield Problem(_WARNING, cause, "Correct the dates if they are wrong", place)


def _too_fast(settled: SingleEvent) -> Iterator[Problem]:
    event, control, reasons = settled.event, settled.event.time_control, defaultdict(list)
    for game in settled.tournament.played if control else ():
        sides = filter(None, (game.white, game.black))
        higher = max(settled.entrants[side].player.rating or 0 for side in sides)
        if control and (why := eligibility.too_fast(control, higher, event.edition)):
            reasons[why].append(game)
    remedy = Message("Correct the rate of play if it is wrong")
    if event.type is RatingType.STANDARD and not fast_classic.ruled_out(control, event.start):
        remedy = Message("{}. If FIDE approved it as fast classic, give {fast_classic}", remedy)
    for why, games in reasons.items():
        place = settled.tournament.place_of("222", "122")
        cause = f"{count(len(games), 'game')} cannot be rated at this rate of play: {why}"
        yield Problem(_ERROR, cause, remedy, place if place.line else games[0].place or place)
