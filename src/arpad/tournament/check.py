"""Every problem in a report at once, before it goes to FIDE."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Unpack

from arpad.events import places, problems, round_days
from arpad.events.reading import Report, Reports, at_rate_of_play, flattened
from arpad.fide import eligibility, fast_classic, federations, rounds_a_day
from arpad.fide.norms.conditions import LEAST_MINUTES
from arpad.formats.rating_list import RatingList
from arpad.model import (
    Game,
    InputError,
    Month,
    Place,
    Player,
    Problem,
    RatingType,
    Severity,
    Status,
    Tournament,
    points,
)
from arpad.model.errors import MAX_FAULTS
from arpad.model.messages import Command, Message, assumption, by_importance, warning
from arpad.model.values import about, count, quote
from arpad.rating.event_lists import EventLists
from arpad.rating.event_parts import dated
from arpad.rating.list_lookup import GivenList, lists_for, names_on
from arpad.rating.rated_event import Choices
from arpad.tournament import records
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
        own = [n for n in tournament.notes if Command("check") not in getattr(n, "parts", ())]
        # A game that lacks a side because its cell cannot be read is no second problem.
        more = [
            each
            for each in _of_event(tournament, lists, choices, own)
            if not (each.cause.endswith(problems.LACKS_THE_GAME) and each.place in faulty)
        ]
        if not faults:  # Otherwise games are missing from the points.
            more += _of_ranks(tournament)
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
    yield from problems.problems_in(tournament)
    yield from _missing_records(tournament)
    yield from _of_games(tournament)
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
    yield from _of_players(tournament, lines, ids)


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


def _missing_records(tournament: Tournament) -> Iterator[Problem]:
    """Of another kind of file, those that its export would lack."""
    given = tournament.record_lines or records.records_of(tournament)
    codes, whole = {code for code, _ in given}, Place(tournament.source)
    for each in records.missing_for_rating(codes):
        known = "222" in each.codes and tournament.time_control
        export = Command("export", (each.setting,) if each.setting and not known else ())
        remedy = Message("Add it before you send the report. You can do that with {}", export)
        yield Problem(_WARNING, f"the report lacks {each}", remedy, whole)
    for each in records.missing_for_titles(codes, tournament):
        yield Problem(_WARNING, f"the report lacks {each}", "Add it for a title event", whole)


def _of_players(
    tournament: Tournament, lines: Mapping[Player, Place], listed_ids: Mapping[Player, int | None]
) -> Iterator[Problem]:
    use_a_code = "Use FIDE's three letters, such as NOR"
    host = tournament.federation or dict(tournament.header).get("032", "").strip()
    if host and host not in federations.CODES:
        cause = f"the host federation {quote(host)} is not one of FIDE's codes"
        yield Problem(_WARNING, cause, use_a_code, tournament.place_of("032"))
    for player in tournament.players:
        if player.federation and player.federation not in federations.CODES:
            cause = f"the federation {quote(player.federation)} is not one of FIDE's codes"
            yield Problem(_WARNING, cause, use_a_code, lines[player], player.name)
        if not player.fide_id:
            remedy = "Add it. Your rating officer gives one to a new player"
            if listed := listed_ids.get(player):
                remedy = f"Add it. The list has {listed} under this name"
            yield Problem(_WARNING, "the player has no FIDE id", remedy, lines[player], player.name)


def _of_ranks(tournament: Tournament) -> Iterator[Problem]:
    ranks, totals = places.stated_ranks(tournament), places.points_in(tournament)
    unranked = [row for row in tournament.rows if not row.rank]
    if unranked and tournament.record_lines:
        cause = f"there is no rank for {count(len(unranked), 'player')}, from this one on"
        yield Problem(_WARNING, cause, "Fill in the ranks", unranked[0].place)
    if pair := places.out_of_order(ranks, totals):
        one, other = (
            f"{quote(p.name)} is ranked {ranks[p]} with {points(totals[p])}" for p in pair
        )
        cause = f"the ranks do not follow the points: {one}, and {other}"
        yield Problem(
            _WARNING, cause, "Bring the ranks up to date", problems.lines_of(tournament)[pair[0]]
        )


def _of_games(tournament: Tournament) -> Iterator[Problem]:
    opponents: dict[tuple[Player, int], Game] = {}
    lacking: dict[str, list[Game]] = defaultdict(list)
    for game in tournament.games:
        if doubt := _doubt(game):
            between = " - ".join(quote(p.name) for p in (game.white, game.black) if p)
            cause = f"the game {between}{problems.in_round(game)} {doubt[0]}"
            yield Problem(_WARNING, cause, doubt[1], game.place)
        lacking["round"] += [game] * (not game.round)
        lacking["colours"] += [game] * (game.status is Status.PLAYED and not game.colours_known)
        for side in filter(None, (game.white, game.black)) if tournament.by_game else ():
            first = opponents.setdefault((side, game.round or 0), game)
            if game.round and first.opponent_of(side) != game.opponent_of(side):
                cause = f"{quote(side.name)} has another pairing in round {game.round}"
                where = f", on line {first.place.line}" if first.place and first.place.line else ""
                yield Problem(_ERROR, cause + where, "Correct the round of one game", game.place)
    for what, games in lacking.items():
        if games:
            cause = f"the report gives no {what} for {count(len(games), 'game')}, from this one on"
            yield Problem(_WARNING, cause, "Give each game its round and colours", games[0].place)


def _doubt(game: Game) -> tuple[str, str] | None:
    """What is odd about a game, and the remedy."""
    if game.status is Status.UNFINISHED:
        return "has no result", "Enter the result before you send the report"
    if game.status is Status.UNNAMED:
        return "has no named opponent", "Name the opponent, or enter a bye"
    if game.status is Status.PLAYED and game.black_score is not None:
        return "has scores that do not add up to 1", "Correct them, unless the arbiter ruled so"
    return None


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
