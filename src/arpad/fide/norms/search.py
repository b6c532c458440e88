"""The search for the best norm among the permitted ways of ignoring games (1.4.1e, f, 1.4.2c)."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from arpad.fide import titles
from arpad.fide.exact import half_up
from arpad.fide.norms import conditions
from arpad.fide.norms.facts import NO_FEDERATION, UNKNOWN_TITLE, Candidate, NormGame, Verdict
from arpad.fide.norms.norm import Norm
from arpad.fide.titles import TitleRules
from arpad.model import Score

_ENOUGH_FEDERATIONS = 3
"""Two of three are foreign to anyone."""

Games = tuple[NormGame, ...]


def best_norm(title: TitleRules, entry: Candidate) -> Norm:
    """The best verdict, with the most games. A norm that is missed has all its games."""
    whole = Norm(title, entry, entry.games)
    # A last round that was won by forfeit can only add a game.
    hopeful = [whole] if whole.achieved and not entry.last_forfeit else _hopeful(whole)
    return max(
        hopeful, key=lambda norm: (norm.achieved, len(norm.games), norm.performance), default=whole
    )


def some_norm(title: TitleRules, entry: Candidate) -> Norm:
    """Any that is not missed, if there is one. That is far quicker to find than the best."""
    whole = Norm(title, entry, entry.games)
    return next(_hopeful(whole), whole)


def _hopeful(whole: Norm) -> Iterator[Norm]:
    title, entry = whole.rules, whole.entry
    as_lost = []
    if entry.last_forfeit and len(entry.games) == conditions.GAMES - 1:
        games = (*entry.games, entry.last_forfeit)
        as_lost.append(Norm(title, entry._replace(games=games), games))
    found = chain([whole], _choices(title, entry), as_lost)
    return (norm for norm in found if norm.verdict is not Verdict.MISSED)


def _choices(title: TitleRules, entry: Candidate) -> Iterator[Norm]:
    games, fewest = entry.games, conditions.fewest_games(entry)[0]
    ordered = not (entry.setting.cycles or entry.setting.fixed_pairings) and all(
        game.round for game in games
    )
    for stop in range(len(games), (fewest if ordered else len(games)) - 1, -1):
        cuts_the_firm = stop < len(games) and games[stop - 1].firm
        if not cuts_the_firm and _may_perform(title, games[:stop], fewest):
            for kept in _without_wins(title, games[:stop], fewest):
                average = half_up(sum(conditions.counted_ratings(title, kept)), len(kept))
                if conditions.performs(title, average, sum(g.score for g in kept), len(kept)):
                    yield Norm(title, entry, kept)


def _may_perform(title: TitleRules, games: Games, fewest: int) -> bool:
    """A bound that spares most players the search: the weakest of the beaten go first."""
    ratings = sorted(
        (not game.is_spare, max(title.floor, game.opponent.rating or 0)) for game in games
    )
    total, score = sum(rating for _, rating in ratings), int(sum(game.score for game in games))
    for kept, (stays, rating) in zip(range(len(games), fewest - 1, -1), ratings, strict=False):
        if conditions.performs(title, half_up(total, kept), score, kept):
            return True
        if stays:
            break
        total, score = total - rating, score - Score.WIN
    return False


def _without_wins(title: TitleRules, games: Games, fewest: int) -> Iterator[Games]:
    """Of the choices that have the same mix of opponents, only the strongest.

    There may be millions of choices, but few mixes. Taken from the weakest up, the first opponent
    kept is the one raised, so a choice that is ahead stays ahead.
    """
    met = Counter(game.opponent.federation for game in games)
    crowded = {f for f, n in met.items() if n + met[None] > conditions.most_compatriots(fewest)}
    choices: list[Games] = [()]
    for done, game in enumerate(sorted(games, key=conditions.by_rating), 1):
        grown = [(*kept, game) for kept in choices]
        if game.is_spare:
            grown += [kept for kept in choices if len(kept) + len(games) - done >= fewest]
        grown.sort(key=lambda kept: sum(conditions.counted_ratings(title, kept)))
        choices = list({_mix(title, kept, crowded, game): kept for kept in grown}.values())
    for kept in choices:
        chosen = set(map(id, kept))
        yield tuple(game for game in games if id(game) in chosen)


def _mix(
    title: TitleRules, kept: Sequence[NormGame], crowded: set[str | None], latest: NormGame
) -> Hashable:
    """All that the conditions ask of these games, but for their ratings."""
    held = [game.opponent.title for game in kept]
    met = [game.opponent.federation for game in kept]
    federations = frozenset(met) - {None, NO_FEDERATION}
    return (
        len(kept),
        sum(each in titles.TITLED for each in held),
        sum(each in title.peers for each in held),
        held.count(UNKNOWN_TITLE),
        *map(met.count, (None, *crowded)),
        len(federations) >= _ENOUGH_FEDERATIONS or federations,
        bool(kept) and conditions.same_opponent(kept[0], latest),
    )
