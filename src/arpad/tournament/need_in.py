"""What a player of part-played reports must score in the games that remain."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from arpad.events.reading import Report, at_rate_of_play, flattened
from arpad.fide.norms.facts import Candidate
from arpad.model import InputError, Month, Player, values
from arpad.model.messages import Message, assumption, by_importance
from arpad.rating.field import Field
from arpad.rating.list_lookup import indexed, months_of
from arpad.rating.people import Person
from arpad.rating.player_facts import PlayerFacts
from arpad.rating.rated_event import RatedEvent
from arpad.rating.reported_player import Appearance
from arpad.rating.results import PlayerResult
from arpad.rating.selection import select
from arpad.tournament import norms, single_event
from arpad.tournament.need import Need, Opponent, need_from, parse_opponents, still_to_play
from arpad.tournament.remaining import InProgress
from arpad.tournament.single_event import EventOptions, SingleEvent


def need_in(
    report: Report | Sequence[Report],
    player: str | int,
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
    one event: `event`, or else the player's latest that has games to play.
    """
    facts, typed = PlayerFacts.of(k, born, games_played, peak), parse_opponents(opponents)
    loaded = single_event.tournaments_in(flattened([report]), reading)
    choices = replace(
        single_event.choices_in(reading),
        month=None if month is None else values.parse_month(month),
        on_list=None if on_list is None else values.parse_month(on_list),
    )
    tournaments = at_rate_of_play(loaded.tournaments, reading.get("time_control"))
    selection = select(tournaments, choices, months_of(loaded.lists))
    lists = indexed(loaded.lists, selection.events)
    field = Field(selection, lists, None)
    plain = field.rate({})
    people = plain.find(player)
    outcome = field.rate_for(people, dict.fromkeys(people, facts), plain)

    person, (part, me, _) = _in_progress(field, people, reading.get("event"), system)
    settled = single_event.settled(part.whole, field.first_ratings(part.whole), lists, ())
    judge = norms.Judge(settled, kind, host, system) if norm else None
    starts = outcome.starts[part]
    paired = [
        replace(settled.entrants[each].player, rating=starts[each].rating)
        for each in settled.to_play(me, settled.cycles_under(system))
    ]

    def answer(result: PlayerResult) -> Need:
        so_far = [each for each in result.lists if (each.month or part.month) <= part.month]
        calculation = so_far[-1].calculation
        cards = [(event.card.event, event.card.start) for event in calculation.events]
        period = InProgress(calculation, cards.index((part.event.name, part.event.start)))
        coming, assumed = _coming(settled, me, paired, typed, remaining, system, period)
        entry = _entry(judge, settled, me, len(coming) - len(paired)) if judge else None
        found = need_from(period, coming, target, norm, entry, [*result.notes, *assumed])
        return replace(found, lists=tuple(so_far))

    result = outcome.results[person]
    return replace(
        answer(result),
        notes=by_importance((*outcome.notes, *(judge.notes() if judge else ()))),
        as_junior=answer(result.as_junior) if result.as_junior and not norm else None,
    )


def _in_progress(
    field: Field, people: Sequence[Person], name: str | None, system: str | None
) -> tuple[Person, Appearance]:
    """The part of an event in which the player's next game falls."""
    found = [(person, each) for person in people for each in field.appearances[person]]
    events = list(dict.fromkeys(each.part.whole for _, each in found))
    named = single_event.called([event.tournament for event in events], name)
    if not named:
        cause = f"no event fits ({values.some(dict.fromkeys(event.name for event in events))})"
        raise InputError(cause, Message("Choose one with {event}"))
    chosen = [event for event in events if any(event.tournament is each for each in named)]

    def has_games_to_play(event: RatedEvent) -> bool:
        me = next(each.reported for _, each in found if each.part.whole is event)
        settled = single_event.settled(event, field.first_ratings(event), (), ())
        return bool(
            settled.to_play(me, settled.cycles_under(system)) or settled.unpaired_rounds(me)
        )

    event = max(chosen, key=lambda e: (has_games_to_play(e), e.tournament.end or e.start, e.start))
    parts = [(person, each) for person, each in found if each.part.whole is event]
    return _next_game(parts)


def _next_game(parts: Sequence[tuple[Person, Appearance]]) -> tuple[Person, Appearance]:
    """Of a long event, the month of the player's last result, or else that of their next game."""

    def has(each: Appearance, pending: bool) -> bool:
        own = (g for g in each.part.games if each.reported in (g.white, g.black))
        return any(single_event.is_pending(game) == pending for game in own)

    last = max((n for n, (_, each) in enumerate(parts) if has(each, False)), default=0)
    return next((found for found in parts[last:] if has(found[1], True)), parts[last])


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
        remaining = max(len(known), len(paired) + settled.unpaired_rounds(me)) or None
    coming, assumed = still_to_play(known, remaining, period.card)
    unordered = not any(map(single_event.is_pending, settled.games_of[me]))
    if cycles and unordered and len(known) > 1 and not typed:
        note = "The order of the opponents is assumed. To say who is next, give their rating "
        assumed.append(assumption(note + "after the file"))
    return coming, assumed


def _entry(judge: norms.Judge, settled: SingleEvent, me: Player, unpaired: int) -> Candidate:
    entry, games = judge.entry(me), settled.games_of[me]
    setting = entry.setting._replace(rounds=max(entry.setting.rounds, len(games) + unpaired))
    return entry._replace(
        pending=0, unclear=sum(map(single_event.lacks_a_side, games)), setting=setting
    )
