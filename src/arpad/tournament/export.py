"""Any event as a TRF that can be sent to a rating officer, with what it still lacks."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import NamedTuple, Unpack

from arpad.events import pairing, places, round_days, start_lists
from arpad.events.problems import crowded, entered_twice
from arpad.events.reading import Report, flattened
from arpad.formats import trf_writer
from arpad.formats.trf_writer import MAX_PLAYERS, MAX_ROUNDS, NAME_WIDTH
from arpad.model import Game, InputError, Place, Player, Status, Tournament, values
from arpad.model.messages import Message, assumption, by_importance, warning
from arpad.model.scoring import last_round
from arpad.model.values import count, quote, some
from arpad.rating.event_lists import EventLists
from arpad.rating.list_lookup import GivenList
from arpad.rating.rated_event import Choices
from arpad.tournament import records
from arpad.tournament.single_event import (
    EventOptions,
    SingleEvent,
    choices_in,
    chosen_event,
    settle_at_any_date,
    tournaments_in,
)


@dataclass(frozen=True)
class Export:
    """An event as a TRF."""

    name: str
    text: str = field(repr=False)
    """The file, to be saved as UTF-8. Its lines end in a carriage return and a line feed."""
    missing: tuple[str, ...] = field(repr=False)
    """What FIDE asks for and the file lacks, each with how to supply it."""
    notes: tuple[str, ...] = field(repr=False)


class Details(NamedTuple):
    """What the user has said of an event, in place of its report or beyond it."""

    name: str | None = None
    city: str | None = None
    host: str | None = None
    arbiter: str | None = None
    end: dt.date | str | None = None
    round_dates: str | Sequence[dt.date | str] | None = None
    system: str | None = None
    time_control: str | None = None


def export(
    *reports: Report | Sequence[Report],
    name: str | None = None,
    city: str | None = None,
    host: str | None = None,
    arbiter: str | None = None,
    end: dt.date | str | None = None,
    round_dates: str | Sequence[dt.date | str] | None = None,
    system: str | None = None,
    **reading: Unpack[EventOptions],
) -> Export:
    """One event as a TRF. The options are those of `arpad export`, and nothing is invented."""
    loaded = tournaments_in(flattened(reports), reading)
    given = Details(
        name, city, host, arbiter, end, round_dates, system, reading.get("time_control")
    )
    tournament = with_details(chosen_event(loaded.tournaments, reading), given)
    return export_of(tournament, loaded.lists, choices_in(reading))


def with_details(event: Tournament, given: Details) -> Tournament:
    days = _parse_days(given.round_dates, last_round(event.games)) if given.round_dates else ()
    notes = event.notes
    if busiest := round_days.impossible_day(event):
        note = "The games' dates are not taken for the days of play, since {}"
        notes = (*notes, warning(note, crowded(busiest)))
    event = records.with_known_days(event)
    end = values.parse_date(given.end) if given.end else event.end
    start = event.start or min(days, default=None)
    if days and not (given.end or event.record_lines):
        end = max(end or days[-1], days[-1])
    if start and end and end < start:
        cause = f"the last day, {end}, is before the first, {start}"
        raise InputError(cause, Message("Correct {end}, or give the first day as {date}"))
    if days and not (start and start <= days[0] and days[-1] <= (end or days[-1])):
        cause = f"the rounds' dates lie outside the event, which runs from {start} to {end}"
        raise InputError(cause, Message("Correct {round_dates}, or give {date} and {end}"))
    was = event.stated_format
    stated = pairing.format_of(event, given.system) if given.system else was
    outdated = ["052"]
    if given.system and (stated.system, stated.cycles > 1) != (was.system, was.cycles > 1):
        outdated += "092", "192"
    if given.time_control:
        outdated += "122", "222"
    return replace(
        event,
        name=values.clean(given.name or "") or event.name,
        unnamed=event.unnamed and not values.clean(given.name or ""),
        city=given.city or event.city,
        federation=values.parse_host(given.host) or event.federation,
        arbiter=given.arbiter or event.arbiter,
        start=start,
        end=end or max(days, default=None),
        round_dates=days or event.round_dates,
        stated_format=stated,
        notes=notes,
        header=tuple(record for record in event.header if record[0] not in outdated),
    )


def _parse_days(given: str | Sequence[dt.date | str], rounds: int) -> tuple[dt.date, ...]:
    words = re.findall(r"[^,;\s]+", given) if isinstance(given, str) else given
    days = tuple(map(values.parse_date, words))
    remedy = Message("Give {round_dates} a date for each round, like 2026-03-14,2026-03-15")
    if not max(1, rounds) <= len(days) <= MAX_ROUNDS:
        raise InputError(
            f"there are {count(len(days), 'date')} for {count(rounds, 'round')}", remedy
        )
    if list(days) != sorted(days):
        raise InputError("the rounds' dates are out of order", remedy)
    return days


def export_of(tournament: Tournament, lists: Sequence[GivenList], choices: Choices) -> Export:
    _require_pairings(tournament)
    notes = list(tournament.notes)
    if not lists and tournament.by_game:
        notes += (Message("{}: {}", player.name, doubt) for player, doubt in tournament.doubts)
    if lists:
        settled = settle_at_any_date(tournament, lists, replace(choices, floor=False))
        listed = {player: entrant.player for player, entrant in settled.entrants.items()}
        notes += EventLists(settled.event, tournament.players, settled.lists).notes()
        notes += _from_the_lists(settled)
        tournament = start_lists.with_players(tournament, listed)
    tournament = _one_game_a_round(_numbered(tournament), notes)
    notes += _losses(tournament)
    named = tuple(game for game in tournament.games if game.status is not Status.UNNAMED)
    written = replace(tournament, games=named)
    totals = places.points_in(written)
    ranks, by_arbiter = places.places_in(written, totals)
    notes += places.on_other_points(written, totals)
    if by_arbiter:
        ranks = places.stated_ranks(written)
    else:
        notes.append("The ranks follow the points, and equal scores share one")
    header = records.records_of(written)
    return Export(
        name=tournament.name,
        text=trf_writer.write_trf(written, header, totals, ranks),
        missing=tuple(_missing(tournament, {code for code, _ in header})),
        notes=by_importance(notes),
    )


def _from_the_lists(settled: SingleEvent) -> Iterator[str]:
    """Where the lists changed a rating, or a player may not be the one who was found."""
    by_note = defaultdict(list)
    for entrant in settled.entrants.values():
        for note in entrant.notes:
            by_note[note].append(entrant.player.name)
    return (Message("{}: {}", some(names), note) for note, names in by_note.items())


def _require_pairings(tournament: Tournament) -> None:
    whole = Place(tournament.source)
    pairing.require_whole_field(tournament)
    if len(tournament.players) > MAX_PLAYERS:
        raise InputError(f"a TRF holds at most {MAX_PLAYERS:,} players", "Give one event", whole)
    lacking = {
        "rounds": [game for game in tournament.games if not game.round],
        "colours": [game for game in tournament.played if not game.colours_known],
    }
    if what := " or ".join(name for name, games in lacking.items() if games):
        games = max(lacking.values(), key=len)
        some_only = len(games) < len(tournament.played)
        cause = f"a TRF needs each game's round and colours, and this source gives no {what}"
        raise InputError(
            f"{cause} for {count(len(games), 'game')}" if some_only else cause,
            "Add them, or give the pairings of each round. A table needs the columns round, white "
            "and black",
            games[0].place if some_only else whole,
        )


def _numbered(tournament: Tournament) -> Tournament:
    """With the report's own start numbers, or else with numbers in the order of the ratings."""
    numbers = {player.number or 0 for player in tournament.players}
    usable = len(numbers) == len(tournament.players) and numbers <= set(range(1, MAX_PLAYERS + 1))
    if usable and not tournament.by_game:
        return tournament
    order = sorted(tournament.players, key=lambda player: (-(player.rating or 0), player.name))
    new = {player: replace(player, number=number) for number, player in enumerate(order, 1)}
    return start_lists.with_players(tournament, new)


def _one_game_a_round(tournament: Tournament, notes: list[str]) -> Tournament:
    """A round in which the same two play several games, as in a knockout, becomes several."""
    own: dict[tuple[Player, int], list[Game]] = defaultdict(list)
    legs, widths = [], Counter[int]()
    for game in tournament.games:
        round = game.round or 0
        for side in filter(None, (game.white, game.black)):
            earlier = own[side, round]
            if earlier and earlier[0].opponent_of(side) != game.opponent_of(side):
                cause = f"{quote(side.name)} has two different pairings in round {round}"
                raise InputError(cause, "Correct the round of one of them", game.place)
            if earlier and entered_twice(game, earlier[0]):
                cause = f"a game of {quote(side.name)} stands twice in round {round}"
                remedy = "Delete one or, if there were two games, number them like 3.1 and 3.2"
                raise InputError(cause, remedy, game.place)
            earlier.append(game)
        legs.append(len(own[game.white, round]))
        widths[round] = max(widths[round], legs[-1])
    last = max(widths, default=0)
    if last + widths.total() - len(widths) > MAX_ROUNDS:
        cause = f"a TRF holds at most {MAX_ROUNDS} rounds"
        raise InputError(cause, "Check the rounds' numbers", Place(tournament.source))
    if widths.total() == len(widths):
        return tournament
    before = [0, *accumulate(widths[round] or 1 for round in range(1, last + 1))]
    games = (
        replace(game, round=before[(game.round or 0) - 1] + leg, date=tournament.day_of(game))
        for game, leg in zip(tournament.games, legs, strict=True)
    )
    note = "Players meet several times in a round, so each game is given a round of its own, in "
    notes.append(assumption(note + "the order of the file"))
    return replace(tournament, games=tuple(games), rounds=None, round_dates=())


def _losses(tournament: Tournament) -> Iterator[str]:
    """What the source has that a TRF cannot hold."""
    if long := [player.name for player in tournament.players if len(player.name) > NAME_WIDTH]:
        yield warning("These names are cut to TRF's {} letters: {}", NAME_WIDTH, some(long))
    if tournament.site:
        yield warning("The ratings are {}'s own, and not FIDE's", tournament.site)
    if changing := dict.fromkeys(player.name for player, _, _ in tournament.later_ratings):
        yield warning("A TRF holds only the first rating of these players: {}", some(changing))
    unrated = (g for g in tournament.games if g.status is Status.CASUAL or g.status.is_variant)
    if games := sum(1 for _ in unrated):
        note = (
            "The results W, D and L, which are not rated, stand for {} of casual or variant chess"
        )
        yield warning(note, count(games, "game"))
    days = round_days.round_days(tournament)
    if moved := sum(bool(g.date and g.date != days.get(g.round or 0)) for g in tournament.games):
        note = "Each round has the date of most of its games, though {} had another"
        yield assumption(note, count(moved, "game"))


def _missing(tournament: Tournament, codes: set[str]) -> Iterator[str]:
    for each in records.missing_for_rating(codes):
        yield Message("Still missing: {}. Give {}", each, each.setting)
    if for_titles := records.missing_for_titles(codes, tournament):
        note = "A title event also needs {}. Add them with a text editor"
        yield Message(note, ", ".join(map(str, for_titles)))
    details: dict[str, Callable[[Player], object]] = {
        "FIDE id": trf_writer.fide_id,
        "federation": trf_writer.federation,
        "year of birth": lambda player: player.born,
        "sex": lambda player: player.sex,
    }
    for what, detail in details.items():
        if names := [player.name for player in tournament.players if not detail(player)]:
            everyone = len(names) == len(tournament.players)
            whose = "every player" if everyone else some(names)
            yield Message("Still missing: the {} of {}. Give a {rating_list} with it", what, whose)
    unsettled = Status.UNFINISHED, Status.ONE_SIDED, Status.UNNAMED
    if pending := sum(game.status in unsettled for game in tournament.games):
        yield f"Still missing: a result or an opponent in {count(pending, 'game')}"
