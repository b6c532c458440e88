"""What a player of part-played reports must score in the games that remain."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple, Unpack

from arpad.events.reading import Report, at_rate_of_play, flattened
from arpad.model import Game, InputError, Month, Player, Status, Tournament, values
from arpad.model.messages import Message, assumption, by_importance, warning
from arpad.rating.event_parts import EventPart
from arpad.rating.field import Field
from arpad.rating.list_lookup import ListIndex, indexed, months_of
from arpad.rating.named_players import NamedPlayers, sharing
from arpad.rating.people import Person
from arpad.rating.player_facts import PlayerFacts
from arpad.rating.rated_event import RatedEvent
from arpad.rating.reported_player import Appearance
from arpad.rating.results import PlayerResult
from arpad.rating.schedule import is_sliced
from arpad.rating.selection import select
from arpad.tournament import single_event
from arpad.tournament.judge import Judge
from arpad.tournament.need import Need, Opponent, need_from, parse_opponents, still_to_play
from arpad.tournament.remaining import InProgress
from arpad.tournament.single_event import EventOptions, SingleEvent


def need_in(
    report: Report | Sequence[Report],
    player: str | int | None = None,
    opponents: Iterable[Opponent] | str | int | Player = (),
    *,
    remaining: int | None = None,
    target: int | None = None,
    norm: str | None = None,
    k: int | None = None,
    born: int | None = None,
    games_played: int | None = None,
    peak: int | None = None,
    month: Month | str | None = None,
    on_list: Month | str | None = None,
    kind: str | None = None,
    host: str | None = None,
    system: str | None = None,
    **reading: Unpack[EventOptions],
) -> Need:
    """As `need`, for a player of one or more reports. `opponents` add to those that they show.

    All the player's games count, on the lists that they go on. The games that remain are those of
    one event: `event`, or else the player's latest that has games to play. `player` may be left out
    where the files are one player's cards.
    """
    facts = PlayerFacts.of(k, born, games_played, peak)
    loaded = single_event.tournaments_in(flattened([report]), reading)
    choices = single_event.choices_in(reading, month, on_list)
    tournaments = at_rate_of_play(loaded.tournaments, reading.get("time_control"))
    selection = select(
        list(map(_with_rounds_to_come, tournaments)), choices, months_of(loaded.lists)
    )
    lists = indexed(loaded.lists, selection.events)
    field = Field(selection, lists, None)
    plain = field.rate({})
    people = field.card_holder() if player is None else plain.find(player)
    if not people or len({person.pool for person in people}) < len(people):
        raise InputError("the files have several players", Message("Name one with {player}"))
    outcome = field.rate_for(people, dict.fromkeys(people, facts), plain)

    entries = [_Entry.of(field, p, event, lists) for p in people for event in _events_of(field, p)]
    person, settled, me, appearances = _in_progress(entries, reading.get("event"), system)
    judge = Judge(settled, kind, host, system) if norm else None
    part, later = _next_part(appearances)
    listed = NamedPlayers(
        reading.get("rating_list"),
        type=part.event.type,
        date=part.event.start,
        list_month=reading.get("list_month"),
    )
    typed = parse_opponents(opponents, sharing(loaded.options, listed).opponent)
    opponents_of = judge.players if judge else {p: e.player for p, e in settled.entrants.items()}
    paired = [
        replace(opponents_of[each], rating=outcome.starts[part][each].rating)
        for each in settled.to_play(me, settled.cycles_under(system))
    ]

    def answer(result: PlayerResult) -> Need:
        so_far = [each for each in result.lists if (each.month or part.month) <= part.month]
        cards = [(event.card.event, event.card.start) for event in so_far[-1].calculation.events]
        period = InProgress.on(so_far[-1], cards.index((part.event.name, part.event.start)))
        coming, assumed = _coming(settled, me, paired, typed, remaining, system, period)
        if later and not (norm or remaining):
            coming = coming[:-later] or coming
            note = "The answer leaves out {} to play, which will go on later lists"
            assumed.append(warning(note, values.count(later, "more game")))
        entry = judge.entry_before_the_end(me, len(coming) - len(paired)) if judge else None
        found = need_from(period, coming, target, norm, entry, [*result.notes, *assumed])
        return replace(found, lists=tuple(so_far), player=result.player, type=result.type)

    result = outcome.results[person]
    return replace(
        answer(result),
        notes=by_importance((*outcome.notes, *listed.notes, *(judge.notes() if judge else ()))),
        as_junior=answer(result.as_junior) if result.as_junior and not norm else None,
    )


def _with_rounds_to_come(tournament: Tournament) -> Tournament:
    """With a game against nobody where a player's next rounds would otherwise go on no list.

    That is so for a player who has no game yet, and in a long event, whose rounds have their own
    lists.
    """
    last = dict.fromkeys(tournament.players, 0)
    for game in tournament.games:
        for player in filter(None, (game.white, game.black)):
            last[player] = max(last.get(player, 0), game.round or 1)
    dated = len(tournament.round_dates) if is_sliced(tournament) else 0
    more = (
        Game(player, None, None, Status.UNFINISHED, round)
        for player, past in last.items()
        for round in range(past + 1, max(dated, 1) + 1)
    )
    return replace(tournament, games=(*tournament.games, *more))


def _is_to_come(game: Game) -> bool:
    return game.status is Status.UNFINISHED and not (game.black or game.place)


def _events_of(field: Field, person: Person) -> list[RatedEvent]:
    return list(dict.fromkeys(each.part.whole for each in field.appearances[person]))


class _Entry(NamedTuple):
    """The player in one of their events."""

    person: Person
    settled: SingleEvent
    me: Player
    appearances: list[Appearance]

    @classmethod
    def of(
        cls, field: Field, person: Person, event: RatedEvent, lists: Sequence[ListIndex]
    ) -> "_Entry":
        own = [each for each in field.appearances[person] if each.part.whole is event]
        games = tuple(filterfalse(_is_to_come, event.tournament.games))
        as_reported = replace(event, tournament=replace(event.tournament, games=games))
        settled = SingleEvent(as_reported, own[0].ratings.entrants, (), lists)
        return cls(person, settled, own[0].reported, own)


def _in_progress(entries: Sequence[_Entry], name: str | None, system: str | None) -> _Entry:
    """The latest event with an unfinished game, or else with rounds to come, or else of all."""
    named = single_event.called([each.settled.tournament for each in entries], name)
    if not named:
        names = dict.fromkeys(each.settled.event.name for each in entries)
        raise InputError(
            f"no event fits ({values.some(names)})", Message("Choose one with {event}")
        )
    entries = [each for each in entries if any(each.settled.tournament is t for t in named)]

    def is_unfinished(entry: _Entry) -> bool:
        return any(map(single_event.is_pending, entry.settled.games_of[entry.me]))

    def has_rounds_to_come(entry: _Entry) -> bool:
        _, settled, me, _ = entry
        return bool(
            settled.to_play(me, settled.cycles_under(system)) or settled.unpaired_rounds(me)
        )

    # A page that was saved early shows rounds to come long after they were played.
    latest = max(each.settled.event.start for each in entries)
    current = (each for each in entries if (each.settled.tournament.end or latest) >= latest)
    entries = [*filter(is_unfinished, entries)] or [*filter(has_rounds_to_come, current)] or entries
    if len(kinds := sorted({each.person.pool.type for each in entries})) > 1:
        cause = f"the games to play may be {' or '.join(kinds)}"
        raise InputError(cause, Message("Choose one with {type} or {event}"))
    return max(reversed(entries), key=lambda e: e.settled.tournament.end or e.settled.event.start)


def _next_part(appearances: Sequence[Appearance]) -> tuple[EventPart, int]:
    """The part with the player's next game, and how many games they have in later parts."""
    unfinished = [
        [game.status is Status.UNFINISHED for game in part.games if me in (game.white, game.black)]
        for part, me, _ in appearances
    ]
    last = max((n for n, games in enumerate(unfinished) if not all(games)), default=0)
    at = next((n for n in range(last, len(unfinished)) if any(unfinished[n])), last)
    return appearances[at].part, sum(map(sum, unfinished[at + 1 :]))


def _coming(
    settled: SingleEvent,
    me: Player,
    paired: list[Player],
    typed: list[Player],
    remaining: int | None,
    system: str | None,
    period: InProgress,
) -> tuple[list[Player], list[str]]:
    """The opponents still to play, and what had to be assumed of them."""
    cycles, known = settled.cycles_under(system), [*paired, *typed]
    if cycles:  # Its opponents are all known, so those that are typed give their order.
        order = [each.rating for each in typed]
        if not set(order) <= {each.rating for each in paired}:
            raise InputError(
                "no such opponent remains in this round robin",
                "Check the ratings, or leave them out",
            )
        known = sorted(paired, key=lambda each: [*order, each.rating].index(each.rating))
    if remaining is None and not cycles:
        remaining = max(len(known), len(paired) + len(settled.unpaired_rounds(me))) or None
    coming, assumed = still_to_play(known, remaining, period.card)
    if not (paired or settled.unpaired_rounds(me)) and settled.tournament.rounds:
        note = "{} has no rounds left, but the games to play are assumed to go on its list"
        assumed.append(assumption(note, settled.event.name))
    unordered = not any(map(single_event.is_pending, settled.games_of[me]))
    if cycles and unordered and len(known) > 1 and not typed:
        note = "The order of the opponents is assumed. To say who is next, give their rating "
        assumed.append(assumption(note + "after the file"))
    return coming, assumed
