"""Each condition of a norm, for one choice of games."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from arpad.fide import titles
from arpad.fide.exact import half_up
from arpad.fide.norms.facts import (
    NO_FEDERATION,
    UNKNOWN_TITLE,
    Candidate,
    EventFacts,
    EventKind,
    NormGame,
    Verdict,
)
from arpad.fide.performance import average_opponent
from arpad.fide.tables import rating_difference
from arpad.fide.titles import TitleRules
from arpad.model import Player, Score, points

GAMES = 9  # 1.4.1a
TEAM_GAMES = 7  # 1.4.1b
UNRATED = 1400  # 1.4.6d
_LEAST_PERCENT = 35  # 1.4.8b
_LEAST_MINUTES = 120  # 1.1.3
_ORDER = {verdict: rank for rank, verdict in enumerate(Verdict)}

Figure = int | Decimal | str | None


class Condition(NamedTuple):
    name: str
    article: str
    required: Figure
    reached: Figure
    verdict: Verdict
    remark: str = ""
    """What was missing, what would settle it, or why it does not apply."""


def worst(conditions: Iterable[Condition]) -> Verdict:
    return max((each.verdict for each in conditions), key=_ORDER.__getitem__, default=Verdict.MET)


def _at_least(
    name: str, article: str, least: int, known: int, open: int = 0, ask: str = ""
) -> Condition:
    """`open` more may count, which `ask` would settle."""
    if known >= least:
        return Condition(name, article, least, known, Verdict.MET)
    if known + open >= least:
        return Condition(name, article, least, known, Verdict.UNKNOWN, ask)
    return Condition(name, article, least, known, Verdict.MISSED, f"{least - known} short")


def _at_most(name: str, most: int, known: int, open: int, ask: str) -> Condition:
    if known > most:
        return Condition(name, "1.4.4", most, known, Verdict.MISSED, f"{known - most} too many")
    if known + open > most:
        return Condition(name, "1.4.4", most, known, Verdict.UNKNOWN, ask)
    return Condition(name, "1.4.4", most, known, Verdict.MET)


def fewest_games(entry: Candidate) -> tuple[int, str]:
    """And the article that allows it."""
    setting = entry.setting
    if setting.kind is EventKind.TEAM_CHAMPIONSHIP and setting.rounds <= GAMES:
        return TEAM_GAMES, "1.4.1b"
    if setting.kind is EventKind.WORLD_CUP:
        return GAMES - 1, "1.4.1b"
    if setting.rounds == GAMES and entry.walkover and len(entry.games) == GAMES - 1:
        return GAMES - 1, "1.4.1c"
    return GAMES, "1.4.1a"


def _games(entry: Candidate, games: int) -> Condition:
    fewest, article = fewest_games(entry)
    short_event = entry.setting.rounds <= GAMES and games >= TEAM_GAMES
    open = GAMES if short_event and entry.setting.kind is None else 0
    ask = "enough only in a World or Continental team championship or a World Cup; give --kind"
    found = _at_least("Games", article, fewest, games, open, ask)
    if article == "1.4.1c":
        return found._replace(remark="an application may have only one such norm")
    return found


def mix(title: TitleRules, entry: Candidate, opponents: Sequence[Player]) -> Iterator[Condition]:
    """Minima round up and maxima down. An opponent counts once for each game."""
    games, held = len(opponents), [opponent.title for opponent in opponents]
    open, ask = held.count(UNKNOWN_TITLE), "it depends on opponents not yet known"
    if not entry.setting.titles_known:
        open, ask = games, "no title is given; see --list"
    titled, peers = sum(t in titles.TITLED for t in held), sum(t in title.peers for t in held)
    yield _at_least("Titled opponents", "1.4.5a", -(-games // 2), titled, open, ask)
    yield _at_least("/".join(title.peers), title.article, max(3, -(-games // 3)), peers, open, ask)
    found = list(_federations(entry.player.federation, opponents))
    if worst(found) is Verdict.MET:
        yield from found
    else:
        exemption = _exemption(entry.player.federation, entry.setting)
        yield from (_excused(each, *exemption) for each in found)


def most_compatriots(games: int) -> int:
    return 3 * games // 5


def _federations(own: str | None, opponents: Sequence[Player]) -> Iterator[Condition]:
    met, games = Counter(opponent.federation for opponent in opponents), len(opponents)
    blank, ask = met.pop(None, 0), "a federation is missing; give --list"
    del met[NO_FEDERATION]
    largest = max(met.values(), default=0)
    # A player of no known federation may belong to any that they met.
    doubt = int(own is None and bool(met))
    foreign = len(met.keys() - {own}) - doubt
    yield _at_least("Other federations", "1.4.3", 2, foreign, blank + doubt, ask)
    open = 0 if own == NO_FEDERATION else blank + doubt * largest
    yield _at_most(
        "Own federation, at most", most_compatriots(games), met[own] if own else 0, open, ask
    )
    yield _at_most("One federation, at most", 2 * games // 3, largest, blank, ask)


def _exemption(own: str | None, setting: EventFacts) -> tuple[Verdict, str]:
    """1.4.3a to d lift both 1.4.3 and 1.4.4."""
    enough = [each.enough for each in setting.foreigners]
    if enough and all(enough):
        return Verdict.MET, "exempt as a large Swiss (art. 1.4.3d)"
    if setting.kind is EventKind.ZONAL:
        return Verdict.MET, "exempt as a zonal (art. 1.4.3c)"
    if setting.kind in (EventKind.NATIONAL_FINAL, EventKind.NATIONAL_TEAM):
        article = "1.4.3a" if setting.kind is EventKind.NATIONAL_FINAL else "1.4.3b"
        if None in (own, setting.host):
            return Verdict.UNKNOWN, f"home players are exempt; give {'--host' if own else '--list'}"
        if own == setting.host:
            return Verdict.MET, f"exempt as a home player (art. {article})"
    if any(enough):
        return Verdict.UNKNOWN, "it may be exempt as a large Swiss; give --host"
    if setting.kind is None:
        return Verdict.UNKNOWN, "national championships and zonals are exempt; give --kind"
    return Verdict.MISSED, ""


def _excused(condition: Condition, exempt: Verdict, why: str) -> Condition:
    if _ORDER[exempt] >= _ORDER[condition.verdict]:
        return condition
    remark = why if exempt is Verdict.MET else f"{condition.remark}, but {why}"
    return condition._replace(verdict=exempt, remark=remark)


def by_rating(game: NormGame) -> tuple[int, str, int]:
    return game.opponent.rating or UNRATED, game.opponent.name, game.opponent.number or 0


def counted_ratings(title: TitleRules, games: Sequence[NormGame]) -> list[int]:
    """1.4.6: one opponent, the lowest, is raised to the floor in every game against them."""
    lowest = min(games, key=by_rating).opponent if games else None
    return [
        max(game.opponent.rating or UNRATED, title.floor if game.opponent is lowest else 0)
        for game in games
    ]


def performance(average: int, score: int, games: int) -> int:
    """1.4.8 and 1.4.9."""
    return average + rating_difference(half_up(score, games))


def performs(title: TitleRules, average: int, score: int, games: int) -> bool:
    strong = average >= title.average and score >= _LEAST_PERCENT * games
    return strong and performance(average, score, games) >= title.performance


def least_score(title: TitleRules, average: int, games: int) -> int | None:
    scores = range(0, Score.WIN * games + 1, Score.DRAW)
    return next((score for score in scores if performs(title, average, score, games)), None)


def _results(title: TitleRules, games: Sequence[NormGame]) -> Iterator[Condition]:
    ratings, score = counted_ratings(title, games), sum(game.score for game in games)
    average, lowest = average_opponent(ratings), min(games, key=by_rating).opponent
    raised = (lowest.rating or UNRATED) < title.floor
    remark = f"{lowest.name or 'this opponent'} is raised to {title.floor}" if raised else ""
    rating = lowest.rating or "unrated"
    yield Condition("Lowest opponent", "1.4.6", title.floor, rating, Verdict.MET, remark)
    yield _at_least("Average opponent", "1.4.8a", title.average, average)

    least = -(-_LEAST_PERCENT * len(games) // Score.DRAW) * Score.DRAW
    verdict = Verdict.MET if score >= least else Verdict.MISSED
    remark = "" if score >= least else f"{points(least - score)} short"
    yield Condition("Score", "1.4.8b", points(least), points(score), verdict, remark)

    found = _at_least(
        "Performance", "1.4.8", title.performance, performance(average, score, len(games))
    )
    if found.verdict is Verdict.MISSED and (needed := least_score(title, average, len(games))):
        found = found._replace(remark=f"{found.remark}; it took a score of {points(needed)}")
    yield found


def _circumstances(title: TitleRules, entry: Candidate, games: int) -> Iterator[Condition]:
    """Rows that only some players and events have."""
    setting = entry.setting
    if title.name.startswith("W"):
        woman = titles.is_woman(entry.player)
        verdict = {True: Verdict.MET, None: Verdict.UNKNOWN, False: Verdict.MISSED}[woman]
        ask = "the sex is missing; give --list" if woman is None else ""
        yield Condition("Sex", "0.3", "F", "F" if woman else entry.player.sex, verdict, ask)
    if setting.seconds is not None:
        yield _at_least("Minutes for 60 moves", "1.1.3", _LEAST_MINUTES, setting.seconds // 60)
    if setting.long:
        ask = "the event is over 30 days; check each game against its own month's list"
        yield Condition("Ratings at each game", "1.1.4", None, None, Verdict.UNKNOWN, ask)
    if setting.may_be_round_robin and games < setting.players - 1:
        ask = "a round robin's norm takes every round; give --system"
        yield Condition("System", "1.4.1e", None, None, Verdict.UNKNOWN, ask)
    if entry.unclear:
        ask = "a game lacks its opponent or result; give the whole report"
        yield Condition("Incomplete games", "1.4.1", 0, entry.unclear, Verdict.UNKNOWN, ask)
    if setting.cycles > 1:
        yield _at_least("Players", "1.4.5f", 6, setting.players)
    if entry.pending:
        rounds = len(entry.scheduled)
        yield _at_least("Scheduled rounds", "1.4.1e", rounds, rounds - entry.pending)
    if games < len(entry.games) and entry.scheduled:
        lacking = [c for c in mix(title, entry, entry.scheduled) if c.verdict is not Verdict.MET]
        remark = "; ".join(f"{each.name}: {each.remark}" for each in lacking)
        yield Condition("Mix of the full field", "1.4.1f", None, None, worst(lacking), remark)


def conditions(
    title: TitleRules, entry: Candidate, games: Sequence[NormGame]
) -> tuple[Condition, ...]:
    if not games:
        return (_games(entry, 0),)
    return (
        _games(entry, len(games)),
        *mix(title, entry, [game.opponent for game in games]),
        *_results(title, games),
        *_circumstances(title, entry, len(games)),
    )
