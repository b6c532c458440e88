"""Who can still make a norm in an event that is under way, and with what score."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from arpad.fide import titles
from arpad.fide.norms import search
from arpad.fide.norms.facts import Candidate, NormGame, Verdict
from arpad.fide.norms.norm import Norm
from arpad.fide.titles import TitleRules
from arpad.model import Player, Score
from arpad.tournament.need import steps_to_norm, still_to_play
from arpad.tournament.norms import Judge
from arpad.tournament.single_event import SingleEvent


class NormChance(NamedTuple):
    player: Player
    title: str
    needed: Decimal
    """From the games that remain."""
    remaining: int
    unpaired: int
    """Of those, the games whose opponents are assumed to be like the ones so far."""
    unsettled: bool
    """The score is enough only if conditions that are not known yet are met."""


def norm_chances(settled: SingleEvent, judge: Judge) -> tuple[list[Norm], list[NormChance]]:
    """The norms of those who have finished, unless missed, and the others' chances, best first."""
    cycles, finished, chances = settled.cycles_under(None), [], list[NormChance]()
    rounds_left = 0 if cycles else (settled.tournament.rounds or 0) - settled.rounds_paired
    for reported, entrant in settled.entrants.items():
        paired = [settled.entrants[each].player for each in settled.to_play(reported, cycles)]
        unpaired, card = max(0, rounds_left), settled.cards[reported]
        sought = list(_sought(entrant.player))
        if not (paired or unpaired):
            found = (search.best_norm(title, judge.entry(reported)) for title in sought)
            finished += [norm for norm in found if norm.verdict is not Verdict.MISSED]
        elif sought and any(game.opponent_rating for game in card.encounters):
            coming, _ = still_to_play(paired, len(paired) + unpaired, card)
            entry = judge.entry_before_the_end(reported, unpaired)
            chances += filter(None, (_chance(title, entry, coming, unpaired) for title in sought))
    return finished, sorted(chances, key=lambda each: each.needed / each.remaining)


def _sought(player: Player) -> Iterator[TitleRules]:
    """Women's titles only for those known to be women, or most of a field would be listed."""
    for name, title in titles.NORMS.items():
        if titles.may_seek(player, name) and (titles.is_woman(player) or name[0] != "W"):
            yield title


def _chance(
    title: TitleRules, entry: Candidate, coming: Sequence[Player], unpaired: int
) -> NormChance | None:
    first = entry.setting.rounds - len(coming) + 1
    wins = (NormGame(each, Score.WIN, n) for n, each in enumerate(coming, first))
    if (
        search.best_norm(title, entry._replace(games=(*entry.games, *wins))).verdict
        is Verdict.MISSED
    ):
        return None
    step = next((each for each in steps_to_norm(title, entry, coming, []) if each.enough), None)
    if not (step and step.norm):
        return None
    return NormChance(
        entry.player, title.name, step.score, len(coming), unpaired, not step.norm.achieved
    )
