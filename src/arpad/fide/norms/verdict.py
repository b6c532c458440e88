"""A norm's verdict where games are still to play, or the report does not settle them.

The norm is missed only if it would be so even at best, and achieved only if nothing can undo it.
"""

from collections.abc import Iterator
from dataclasses import replace

from arpad.fide.norms.conditions import Condition, worst
from arpad.fide.norms.facts import STRONGEST, Candidate, NormGame, Verdict
from arpad.fide.norms.norm import Norm
from arpad.fide.norms.search import best_norm, some_norm
from arpad.fide.titles import TitleRules
from arpad.model import Score
from arpad.model.messages import Message
from arpad.model.values import count, some

TO_PLAY = "Rounds to play"
_OF_RESULTS = "1.4.8"
_OF_GAMES = "1.4.1a", "1.4.1b", "1.4.1c", "1.4.3", "1.4.4", "1.4.5", _OF_RESULTS
"""The articles whose conditions are counted on a player's games."""


def judged(title: TitleRules, entry: Candidate) -> Norm:
    return with_doubts(best_norm(title, entry))


def with_doubts(norm: Norm) -> Norm:
    """`norm` is the best on the games that are settled."""
    title, entry = norm.rules, norm.entry
    if not (doubts := tuple(doubts_on(norm))):
        return norm
    best = min(
        (some_norm(title, each) for each in _readings(_at_best(entry))),
        key=lambda each: each.verdict is Verdict.MISSED,
    )
    missed = {
        c.name: _out_of_reach(c, entry) for c in best.conditions if c.verdict is Verdict.MISSED
    }
    so_far = [missed.pop(each.name, _left_open(each, entry)) for each in norm.conditions]
    return replace(norm, provisional=(*so_far, *missed.values(), *doubts))


def with_games(entry: Candidate, *more: NormGame) -> Candidate:
    """With more games that count, each in its round's place."""
    games = [*entry.games, *more]
    if all(game.round for game in games):
        games.sort(key=lambda game: game.round or 0)
    return entry._replace(games=tuple(games))


def _at_best(entry: Candidate) -> Candidate:
    def flattered(game: NormGame) -> NormGame:
        if game.rating_known:
            return game
        opponent = replace(game.opponent, rating=STRONGEST.rating, title=STRONGEST.title)
        return game._replace(opponent=opponent)

    whole = with_games(entry, *entry.to_play, *entry.incomplete, *entry.absent)
    return whole._replace(
        games=tuple(map(flattered, whole.games)),
        without_moves=tuple(map(flattered, entry.without_moves)),
    )


def _readings(entry: Candidate) -> Iterator[Candidate]:
    """Sources differ on a result without moves. It may be no game, a game, or a forfeit."""
    yield entry
    if entry.without_moves:
        yield with_games(entry, *entry.without_moves)
    if any(game.score is Score.WIN for game in entry.without_moves):
        yield entry._replace(walkover=True)


def doubts_on(norm: Norm) -> Iterator[Condition]:
    """A row for each thing that could still change the verdict."""
    entry = norm.entry

    def doubt(name: str, article: str, remark: str) -> Condition:
        return Condition(name, article, None, None, Verdict.UNKNOWN, remark)

    if entry.to_play and not _stands_already(norm):
        yield doubt(TO_PLAY, "1.4.1e", f"{count(len(entry.to_play), 'round')} to play.")
    if entry.incomplete:
        games = count(len(entry.incomplete), "game")
        ask = f"The report does not settle the opponent or the result of {games}. "
        yield doubt("Incomplete games", "1.4.1", ask + "Give the whole and final report.")
    if entry.absent and _lacks_games(norm):
        ask = Message(
            "The file has nothing for the player in {}. Give a report with byes and forfeits or, "
            "if the event is shorter or not over, give {rounds}.",
            absences(entry),
        )
        yield doubt("Rounds without a game", "1.4.1", ask)
    if entry.without_moves and (
        entry.to_play
        or entry.incomplete
        or {best_norm(norm.rules, each).verdict for each in _readings(entry)} != {norm.verdict}
    ):
        ask = (
            f"The player has {count(len(entry.without_moves), 'result')} without moves. Sources "
            "differ on whether that is a game, a forfeit or neither, so ask FIDE."
        )
        yield doubt("Games without moves", "1.4.2c", ask)
    if not all(game.rating_known for game in norm.games):
        yield doubt("Ratings at each game", "1.1.4", _how_to_give_ratings(entry))


def _lacks_games(norm: Norm) -> bool:
    """A norm that needs no more games stands, on the assumption that the file has them all."""
    counted = (each for each in norm.conditions if each.name == "Games")
    return norm.verdict is Verdict.MISSED or worst(counted) is not Verdict.MET


def absences(entry: Candidate) -> str:
    """Such as "round 5; round 8"."""
    return some(
        f"round {g.round}" if g.round else f"a game against {g.opponent.name}" for g in entry.absent
    )


def _stands_already(norm: Norm) -> bool:
    """Whether the rounds to play may all be ignored (1.4.1e)."""
    rounds = [game.round for game in norm.games]
    if not norm.achieved or norm.entry.setting.fixed_pairings or not all(rounds):
        return False
    large = any(each.enough for each in norm.entry.setting.foreigners)
    if large and any(each.exempt for each in norm.conditions):  # Players may yet withdraw (1.4.3d).
        return False
    return all((game.round or 0) > max(filter(None, rounds)) for game in norm.entry.to_play)


def _how_to_give_ratings(entry: Candidate) -> str:
    if not entry.setting.long:
        return Message("The report does not settle every rating. To do that, give {rating_list}.")
    rule = "The event lasts over 30 days, so each game takes the ratings of its own month"
    if not entry.setting.lists_missing:
        return f"{rule}. Give a report that dates every round, and lists that hold every opponent."
    ask = "{}. Give FIDE's list of {} as {rating_list}. A table of players holds only at the start."
    return Message(ask, rule, some(entry.setting.lists_missing, 12))


def _out_of_reach(best: Condition, entry: Candidate) -> Condition:
    if best.article.startswith(_OF_RESULTS):
        remark = f"{best.label}: at best {best.reached}, and {best.required} is needed."
        return best._replace(remark=remark)
    if entry.to_play:
        remark = Message("{} The rounds to play cannot change that.", best.remark)
        return best._replace(remark=remark)
    return best


def _left_open(condition: Condition, entry: Candidate) -> Condition:
    """A condition on the games so far, which need not end as it stands."""
    if entry.to_play and condition.article.startswith(_OF_GAMES):
        return condition._replace(verdict=Verdict.UNKNOWN, remark="", exempt=False)
    if (
        condition.name == "Games"
        and condition.verdict is not Verdict.MET
        and (entry.incomplete or entry.absent)
    ):
        return condition._replace(verdict=Verdict.UNKNOWN, remark="")
    if condition.verdict is Verdict.MISSED:
        return condition._replace(verdict=Verdict.UNKNOWN)
    return condition
