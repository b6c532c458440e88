"""What a player who can still make a norm needs from the rounds to play."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import product
from typing import NamedTuple

from arpad.fide.norms.conditions import fewest_games
from arpad.fide.norms.facts import MAX_GAMES, STRONGEST, Candidate, NormGame, Verdict
from arpad.fide.norms.norm import Norm
from arpad.fide.norms.search import best_norm, some_norm
from arpad.fide.norms.verdict import doubts_on, with_doubts, with_games
from arpad.fide.performance import average_opponent
from arpad.fide.titles import TitleRules
from arpad.model import InputError, Player, Score, points
from arpad.model.messages import assumption
from arpad.tournament.remaining import spread

EVERY_ORDER_UP_TO = 4
ALL_WILL_COUNT = assumption(
    "More than {} games remain, so all of them are assumed to count. In the end the norm may be "
    "easier, since some games can be left out",
    EVERY_ORDER_UP_TO,
)


class NormChance(NamedTuple):
    """A norm that is still possible, and the score that is enough in any order of results."""

    norm: Norm
    """On the games so far."""
    needed: Decimal | None
    """None if it depends on what the report does not settle."""
    remaining: int
    unpaired: int
    """Of the games that remain, those whose opponents are not known yet."""
    average: int | None
    """The rating that `needed` takes those opponents to have.

    It is the average of the known ones or, where that is too low, the lowest that will do.
    """
    unsettled: bool
    """The score is enough only if conditions that are not known yet are met."""


@cache
def _orders(games: int, halves: int) -> list[Sequence[Score]]:
    if games > EVERY_ORDER_UP_TO:
        return [spread(halves, games)]
    return [each for each in product(Score, repeat=games) if sum(each) == Score.DRAW * halves]


def norms_after(
    title: TitleRules, entry: Candidate, coming: Sequence[Player], halves: int
) -> Iterator[Norm]:
    """The norm after each order of results that makes this many half points."""
    for finished in _endings(entry, coming, halves):
        norm = best_norm(title, finished)
        # Ratings or games that the report lacks never make a score enough.
        if norm.verdict is Verdict.MISSED:
            yield replace(norm, provisional=(*norm.conditions, *doubts_on(norm)))
        else:
            yield with_doubts(norm)


def _endings(entry: Candidate, coming: Sequence[Player], halves: int) -> Iterator[Candidate]:
    """Since games may be ignored, the order of the results can matter."""
    if len(entry.games) + len(coming) > MAX_GAMES:
        raise InputError(f"there are over {MAX_GAMES} games", "Give one event")
    last = range(entry.setting.rounds - len(coming) + 1, entry.setting.rounds + 1)
    rounds = [game.round for game in entry.to_play] if len(entry.to_play) == len(coming) else last
    firm, finished = len(coming) > EVERY_ORDER_UP_TO, entry._replace(to_play=())
    for scores in _orders(len(coming), halves):
        more = (NormGame(*game, firm=firm) for game in zip(coming, scores, rounds, strict=True))
        yield with_games(finished, *more)


def chance_of(norm: Norm) -> NormChance:
    entry, paired = norm.entry, [game.opponent for game in norm.entry.to_play]
    unpaired, most = sum(not each.name for each in paired), 2 * len(paired)
    met = [game.opponent for game in entry.games] + [each for each in paired if each.name]
    ratings = [each.rating for each in met if each.rating] or [norm.player.rating or 0]

    def coming(rating: int) -> list[Player]:
        return [each if each.name else replace(each, rating=rating) for each in paired]

    def is_enough(halves: int, rating: int) -> bool:
        endings = _endings(entry, coming(rating), halves)
        return all(some_norm(norm.rules, each).verdict is not Verdict.MISSED for each in endings)

    average, whole = average_opponent(ratings), with_games(entry, *entry.to_play)
    if len(whole.games) < fewest_games(whole)[0]:
        return NormChance(norm, None, len(paired), unpaired, None, True)
    if is_enough(most, average):
        halves = bisect_left(range(most), True, key=lambda each: is_enough(each, average))
    else:
        stronger = range(average, (STRONGEST.rating or 0) if unpaired else average)
        rise = bisect_left(stronger, True, key=lambda each: is_enough(most, each))
        if rise == len(stronger):
            return NormChance(norm, None, len(paired), unpaired, None, True)
        halves, average = most, stronger[rise]
    return NormChance(
        norm=norm,
        needed=points(Score.DRAW * halves),
        remaining=len(paired),
        unpaired=unpaired,
        average=average if unpaired else None,
        unsettled=bool(unpaired)
        or not all(each.achieved for each in norms_after(norm.rules, entry, paired, halves)),
    )
