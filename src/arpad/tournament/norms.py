"""Every player's norms in one report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Unpack

from arpad.events.reading import Report, flattened
from arpad.fide import titles
from arpad.fide.change import rate_period
from arpad.fide.norms.conditions import GAMES
from arpad.fide.norms.facts import MAX_GAMES, EventFacts, Verdict
from arpad.fide.norms.norm import Norm
from arpad.fide.norms.verdict import TO_PLAY, judged
from arpad.fide.titles import TitleRating
from arpad.model import Player, Tournament, values
from arpad.model.messages import assumption, by_importance
from arpad.model.scoring import last_round
from arpad.rating.list_lookup import GivenList
from arpad.rating.rated_event import Choices, RatedEvent
from arpad.tournament.judge import Judge
from arpad.tournament.norm_chances import NormChance, chance_of
from arpad.tournament.single_event import (
    EventOptions,
    SingleEvent,
    choices_in,
    chosen_event,
    settle,
    tournaments_in,
)


class TitleRatingReached(NamedTuple):
    player: Player
    threshold: TitleRating
    k_assumed: bool


@dataclass(frozen=True)
class Norms:
    event: RatedEvent = field(repr=False)
    setting: EventFacts = field(repr=False)
    system: str
    """As in "Swiss (assumed)"."""
    norms: tuple[Norm, ...] = field(repr=False)
    """For each player, every title that they do not hold."""
    ratings: tuple[TitleRatingReached, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    player: Player | None = field(repr=False)
    """The one who was asked for."""
    chances: tuple[NormChance, ...] = field(default=(), repr=False)
    """The norms that the rounds to play can still bring, the easiest first."""

    @property
    def achieved(self) -> list[Norm]:
        return [norm for norm in self.norms if norm.achieved]


def is_still_possible(norm: Norm) -> bool:
    """Whether it depends on rounds that are still to play."""
    return norm.verdict is Verdict.UNKNOWN and any(c.name == TO_PLAY for c in norm.provisional)


def needs_a_woman(player: Player, title: str) -> bool:
    """Whether it is a women's title, and the player is not known to be one."""
    return title.startswith("W") and not titles.is_woman(player)


def norms(
    *reports: Report | Sequence[Report],
    player: str | int | None = None,
    title: str | None = None,
    kind: str | None = None,
    host: str | None = None,
    system: str | None = None,
    rounds: int | None = None,
    **reading: Unpack[EventOptions],
) -> Norms:
    """Check one event, whose games may be in several files. The options are `arpad norms`'s."""
    loaded = tournaments_in(flattened(reports), reading)
    tournament = with_rounds(chosen_event(loaded.tournaments, reading), rounds)
    return event_norms(
        tournament, loaded.lists, choices_in(reading), kind, host, system, player, title
    )


def event_norms(
    tournament: Tournament,
    lists: Sequence[GivenList],
    choices: Choices,
    kind: str | None = None,
    host: str | None = None,
    system: str | None = None,
    player: str | int | None = None,
    title: str | None = None,
) -> Norms:
    """`norms`, once the files are read."""
    settled = settle(tournament, lists, choices)
    chosen = None if player is None else settled.find(player)
    return norms_of(settled, Judge(settled, kind, host, system), chosen, title)


def with_rounds(tournament: Tournament, rounds: int | str | None) -> Tournament:
    """With the number of rounds that the user gave, if any."""
    if rounds is None:
        return tournament
    least = max(1, last_round(tournament.games))
    return replace(tournament, rounds=values.bounded(rounds, "number of rounds", least, MAX_GAMES))


def norms_of(
    settled: SingleEvent, judge: Judge, player: Player | None = None, title: str | None = None
) -> Norms:
    """`player` is one of the report's own."""
    chosen = [player] if player else settled.entrants
    sought = [titles.parse_title(title)] if title else titles.NORMS.values()
    found: list[Norm] = []
    reached: list[TitleRatingReached] = []
    for reported in chosen:
        entry, calculation = judge.entry(reported), rate_period([settled.cards[reported]])
        women_title = judge.opponents.women_titles[reported]
        found += (
            judged(each, entry)
            for each in sought
            if titles.may_seek(entry.player, each.name, women_title) or (title and player)
        )
        reached += (
            TitleRatingReached(entry.player, each, calculation.k_assumed)
            for each in titles.thresholds(entry.player, calculation, women_title)
        )
    return Norms(
        event=settled.event,
        setting=judge.setting,
        system=judge.system,
        norms=tuple(found),
        ratings=tuple(reached),
        notes=by_importance(
            (*settled.notes, *_on_the_length(settled, judge.setting), *judge.notes())
        ),
        player=player and judge.players[player],
        # Women's titles are only for those known to be women, or most of a field would be listed.
        chances=_chances(n for n in found if player or not needs_a_woman(n.player, n.title)),
    )


def _on_the_length(settled: SingleEvent, setting: EventFacts) -> Iterator[str]:
    if not (setting.cycles or settled.rounds_scheduled) and setting.rounds < GAMES:
        note = (
            "The report ends after {}, and does not say how many there are. You can give {rounds}"
        )
        yield assumption(note, values.count(setting.rounds, "round"))


def _chances(found: Iterable[Norm]) -> tuple[NormChance, ...]:
    def difficulty(each: NormChance) -> tuple[object, ...]:
        return each.needed is None, (each.needed or 0) / each.remaining, each.average or 0

    return tuple(sorted(map(chance_of, filter(is_still_possible, found)), key=difficulty))
