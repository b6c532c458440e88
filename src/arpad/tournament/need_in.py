"""What a player of a part-played report must score in the games that remain."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from arpad.events.reading import Report
from arpad.model import InputError, Player
from arpad.model.messages import assumption, by_importance
from arpad.tournament import norms, single_event
from arpad.tournament.need import Need, Opponent, need_from, parse_opponents, still_to_play
from arpad.tournament.single_event import EventOptions


def need_in(
    report: Report,
    player: str | int,
    opponents: Iterable[Opponent] | str | int | Player = (),
    *,
    remaining: int | None = None,
    target: int | None = None,
    norm: str | None = None,
    kind: str | None = None,
    host: str | None = None,
    system: str | None = None,
    **reading: Unpack[EventOptions],
) -> Need:
    """As `need`, for a player of a part-played report. `opponents` add to those that it shows."""
    settled = single_event.with_ratings(single_event.tournaments_in([report], reading), **reading)
    me = settled.find(player)
    judge = norms.Judge(settled, kind, host, system) if norm else None
    cycles, typed = settled.cycles_under(system), parse_opponents(opponents)
    paired = [settled.entrants[each].player for each in settled.to_play(me, cycles)]
    known, unordered = (
        [*paired, *typed],
        not any(map(single_event.is_pending, settled.games_of[me])),
    )
    if cycles:  # Its opponents are all known, so those that are typed give their order.
        order = [each.rating for each in typed]
        if not set(order) <= {each.rating for each in paired}:
            raise InputError(
                "no such opponent remains in this round robin",
                "Check the ratings, or leave them out",
            )
        known = sorted(paired, key=lambda each: [*order, each.rating].index(each.rating))
    if remaining is None and not cycles:
        unpaired = (settled.tournament.rounds or 0) - len(settled.games_of[me])
        remaining = max(len(known), len(paired) + unpaired) or None
    coming, assumed = still_to_play(known, remaining, settled.cards[me])
    if cycles and unordered and len(known) > 1 and not typed:
        assumed.append(
            assumption(
                "The order of the opponents is assumed. To say who is next, give their "
                "rating after the file"
            )
        )
    entry = judge.entry(me) if judge else None
    if entry:
        one_sided = sum(map(single_event.lacks_a_side, settled.games_of[me]))
        rounds = max(entry.setting.rounds, len(settled.games_of[me]) + len(coming) - len(paired))
        entry = entry._replace(
            pending=0, unclear=one_sided, setting=entry.setting._replace(rounds=rounds)
        )
    found = need_from(
        settled.cards[me], coming, target, norm, entry, [*settled.entrants[me].notes, *assumed]
    )
    return replace(found, notes=by_importance((*settled.notes, *(judge.notes() if judge else ()))))
