"""All that the report page shows of its files, from one reading of them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from arpad.events.reading import Reports, at_rate_of_play
from arpad.identity import names
from arpad.model import InputError, Player, Tournament, values
from arpad.model.messages import Message, Setting
from arpad.output import rated_period
from arpad.rating.list_lookup import GivenList, lists_for, months_of, names_on
from arpad.rating.period import rate_selection
from arpad.rating.player_facts import PlayerFacts
from arpad.rating.rated_event import Choices
from arpad.rating.results import RatedPeriod
from arpad.rating.selection import select
from arpad.sources.published import Source
from arpad.tournament import export
from arpad.tournament.check import check_events
from arpad.tournament.judge import Judge, has_norms
from arpad.tournament.norms import Norms, norms_of, with_rounds
from arpad.tournament.single_event import settle
from arpad.tournament.standings import Standings, standings_of
from arpad.web import downloads
from arpad.web.downloads import Certificate, Download
from arpad.web.forms import Fields

MAX_PLAYERS, MAX_GAMES = 5000, 30_000

_DATE_SETTINGS = {Setting("date"), Setting("on_list")}
_FACTS = "k", "born", "games_played", "peak"

Result = TypeVar("Result")


class EventNorms(NamedTuple):
    everyone: Norms
    players: dict[str, Player]
    """For the menu, by the key that it sends."""
    asked_for: Norms | None
    certificates: dict[tuple[Player, str], Certificate]
    """Of each achieved norm, by its player and title."""


class EventAnswer(NamedTuple):
    """Each part is the reason for its absence, if it cannot be made."""

    name: str
    standings: Standings | InputError
    norms: EventNorms | InputError | None
    export: tuple[export.Export, Download] | InputError


def answer(form: Fields, files: Reports, given_lists: Sequence[Source]) -> dict[str, Any]:
    """For the page's template. Files that cannot be rated get their `error`, and are checked."""
    choices = Choices.of(
        **form.options("type", "month", "rules", "date", "on_list"),
        fast_classic=form.ticked("fast_classic"),
        approved_format=form.ticked("approved_format"),
        formula=form.ticked("formula"),
        cap=not form.ticked("no_cap"),
        floor=not form.ticked("no_floor"),
    )
    lists = lists_for(files, given_lists, form.get("list_month"))
    games = form.get("match_games")
    length = values.parse_match_length(games) if games else None
    try:
        tournaments, notes = files.together(names_on(lists))
    except InputError as error:
        readable, faults = files.despite_faults(names_on(lists))
        found = check_events(readable, faults, lists, choices) if readable else None
        return {"error": error, "check": found}
    tournaments = at_rate_of_play(tournaments, form.get("time_control"))
    selection = select(tournaments, choices, months_of(lists))
    facts = PlayerFacts.of(*map(form.options(*_FACTS).get, _FACTS))
    period = rate_selection(selection, lists, notes, length, form.get("player"), facts)
    undated = [event for event in period.events if event.start_assumed]
    if not (form.ticked("undated") or all(event.lists for event in undated)):
        question = Message("There is no date. Give {date}, and press Rate.")
        return {"undated": [event.name for event in undated], "notes": [question]}
    _require_few(period)

    whole = _whole_events(form, files, lists, period)
    of_one = replace(choices, month=None, on_list=None, date=None)
    events = [_of_event(form, n, each, lists, of_one, length) for n, each in enumerate(whole, 1)]
    tables = [each.standings for each in events if isinstance(each.standings, Standings)]
    judged = [each.norms.everyone for each in events if isinstance(each.norms, EventNorms)]
    notes, player = rated_period.notes(period), form.get("player")
    return {
        "period": period,
        "notes": notes,
        "on_the_date": list(filter(_is_about_the_date, period.notes)),
        "numbers": {(each.pool, each.player): n for n, each in enumerate(period.players, 1)},
        "handles": _handles(period),
        "own": period.results_of(player) if player else period.card_holders,
        "events": events,
        "check": check_events(whole, (), lists, of_one),
        "downloads": downloads.of_report(period, tables, judged, notes),
    }


def _require_few(period: RatedPeriod) -> None:
    games = sum(len(event.tournament.games) for event in period.events)
    if len(period.players) > MAX_PLAYERS or games > MAX_GAMES:
        cause = f"a page shows at most {MAX_PLAYERS:,} players and {MAX_GAMES:,} games"
        raise InputError(cause, "Send fewer events at a time")


def _whole_events(
    form: Fields, files: Reports, lists: Sequence[GivenList], period: RatedPeriod
) -> list[Tournament]:
    """Rating parts the games that span many months, and standings and norms need them whole."""
    rated = [event.tournament for event in period.events]
    keys = Counter((each.name, each.source, each.time_control) for each in rated)
    if not any(keys[t.name, t.source, t.time_control] > 1 for t in rated if t.by_game):
        return rated
    whole = at_rate_of_play(files.together(names_on(lists), False)[0], form.get("time_control"))
    return [each for each in whole if (each.name, each.source, each.time_control) in keys]


def _attempt(work: Callable[[], Result]) -> Result | InputError:
    try:
        return work()
    except InputError as error:
        return error


def _of_event(
    form: Fields,
    number: int,
    tournament: Tournament,
    lists: Sequence[GivenList],
    choices: Choices,
    match_games: int | None,
) -> EventAnswer:
    details = export.Details(**form.options(*export.Details._fields))
    prizes, by = form.get("prizes") or "", form.get("by") or "points"

    def as_trf() -> tuple[export.Export, Download]:
        found = export.export_of(export.with_details(tournament, details), lists, choices)
        return found, downloads.of_export(found)

    return EventAnswer(
        tournament.name,
        _attempt(partial(standings_of, tournament, lists, choices, prizes, by, match_games)),
        _attempt(partial(_norms, form, number, tournament, lists, choices)),
        _attempt(as_trf),
    )


def _norms(
    form: Fields, number: int, tournament: Tournament, lists: Sequence[GivenList], choices: Choices
) -> EventNorms | None:
    tournament = replace(tournament, arbiter=form.get("arbiter") or tournament.arbiter)
    settled = settle(with_rounds(tournament, form.get("rounds")), lists, choices)
    if not has_norms(settled.event):
        return None
    judge = Judge(settled, *map(form.get, ("kind", "host", "system")))
    everyone, asked_for = norms_of(settled, judge), None
    # A start number and a name still mean the same player when the form is sent with another list.
    players = {f"{number}:{player.number}:{player.name}": player for player in settled.entrants}
    if form.ticked("check") and (player := players.get(form.get("candidate") or "")):
        asked_for = norms_of(settled, judge, player, form.get("title"))
    certificates = {
        (norm.player, norm.title): downloads.of_norm(found, norm)
        for found in filter(None, (everyone, asked_for))
        for norm in found.achieved
    }
    return EventNorms(
        everyone, {key: judge.players[p] for key, p in players.items()}, asked_for, certificates
    )


def _handles(period: RatedPeriod) -> list[tuple[str, str]]:
    """For the menu of names: what finds each player, and what to call them."""
    bearers = Counter((result.pool, names.words(result.name)) for result in period.players)
    found = {}
    for result in sorted(period.card_holders or period.players, key=lambda r: names.words(r.name)):
        alone = bearers[result.pool, names.words(result.name)] == 1
        handle = result.id or (result.name if alone else f"#{result.player.number}")
        found[str(handle)] = (
            result.name if alone else f"{result.name} ({result.rating or 'unrated'})"
        )
    return list(found.items())


def _is_about_the_date(note: str) -> bool:
    """Such a note bears on every figure, and so stands above them."""
    return isinstance(note, Message) and not _DATE_SETTINGS.isdisjoint(note.parts)
