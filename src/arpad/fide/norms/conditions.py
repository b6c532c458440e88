"""The conditions of a norm, checked on one choice of games."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from arpad.fide import fast_classic, rounds_a_day, titles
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
from arpad.model.messages import Message, Setting, joined

GAMES = 9  # 1.4.1a
TEAM_GAMES = 7  # 1.4.1b
UNRATED = 1400  # 1.4.6d
_LEAST_PERCENT = 35  # 1.4.8b
LEAST_MINUTES = 120  # 1.1.3
_ORDER = {verdict: rank for rank, verdict in enumerate(Verdict)}

_LABELS = {
    "Games": "Games that count",
    "Titled opponents": "Games against titled opponents",
    "Other federations": "Foreign federations met",
    "Own federation, at most": "Own federation's games, at most",
    "One federation, at most": "One federation's games, at most",
    "Average opponent": "Opponents' average rating",
    **{
        "/".join(title.peers): f"Games against {'/'.join(title.peers)}"
        for title in titles.NORMS.values()
    },
}

Figure = int | str | None

_GIVE_KIND = Message(
    "Fewer games are enough in a World Cup, or in a World or Continental team championship. "
    "If this is one, give {kind}."
)
_MAY_BE_LARGE = Message(
    "The event may be exempt as a large international Swiss. To settle that, give {host}."
)
_LACKS_THE_FIELD = Message(
    "The event may be exempt as a large international Swiss. To settle that, give the whole "
    "report, with every player's federation."
)
_MAY_BE_EXEMPT = Message(
    "National championships and zonals are exempt. To say what this event is, give {kind}."
)
_GIVE_TITLES = Message("No player's title is known. To supply the titles, give {rating_list}.")
_GIVE_FEDERATIONS = Message("A player's federation is missing. To supply it, give {rating_list}.")
_GIVE_SEX = Message("The player's sex is not known. To supply it, give {rating_list}.")
_GIVE_SYSTEM = Message(
    "This may be a round robin, in which a norm needs every round. To settle that, give {system}."
)


class Condition(NamedTuple):
    """One requirement of a norm, beside what the player reached."""

    name: str
    article: str
    required: Figure
    reached: Figure
    verdict: Verdict
    remark: str = ""
    """In whole sentences: what was missing, what would settle it, or why it does not apply."""
    exempt: bool = False
    """It is met only because it does not apply to this event."""

    @property
    def label(self) -> str:
        """Its name for a reader who sees it alone, where "GM" would seem to be the norm."""
        return _LABELS.get(self.name, self.name)

    @property
    def missed_by(self) -> int | None:
        required, reached = self.required, self.reached
        if (
            self.verdict is Verdict.MISSED
            and isinstance(required, int)
            and isinstance(reached, int)
        ):
            return abs(required - reached)
        return None


def worst(conditions: Iterable[Condition]) -> Verdict:
    return max((each.verdict for each in conditions), key=_ORDER.__getitem__, default=Verdict.MET)


@lru_cache(maxsize=1024)
def _then(first: str, second: str) -> Message:
    """Two remarks as one. A large open repeats the same few thousands of times."""
    return joined(" ", (first, second))


def _at_least(
    name: str, article: str, least: int, known: int, lack: str, open: int = 0, ask: str = ""
) -> Condition:
    """`lack` words a shortfall from the two figures. `open` more may count, as `ask` explains."""
    if known >= least:
        return Condition(name, article, least, known, Verdict.MET)
    remark = lack.format(known, least)
    if known + open >= least:
        return Condition(name, article, least, known, Verdict.UNKNOWN, _then(remark, ask))
    return Condition(name, article, least, known, Verdict.MISSED, remark)


def _at_most(name: str, whose: str, most: int, known: int, open: int) -> Condition:
    if known + open <= most:
        return Condition(name, "1.4.4", most, known, Verdict.MET)
    if known > most:
        remark = f"Games against {whose}: {known}, and at most {most} are allowed."
        return Condition(name, "1.4.4", most, known, Verdict.MISSED, remark)
    return Condition(name, "1.4.4", most, known, Verdict.UNKNOWN, _GIVE_FEDERATIONS)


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
    lack = "Games that count: {}, and {} are needed."
    found = _at_least("Games", article, fewest, games, lack, open, _GIVE_KIND)
    if article == "1.4.1c":
        return found._replace(
            remark="This norm is a game short because of a forfeit or a bye. A title application "
            "may have only one such norm."
        )
    return found


def mix(title: TitleRules, entry: Candidate, opponents: Sequence[Player]) -> Iterator[Condition]:
    """Minima round up and maxima down. An opponent counts once for each game."""
    games, held = len(opponents), [opponent.title for opponent in opponents]
    open, ask = held.count(UNKNOWN_TITLE), "It depends on the opponents to come."
    if not entry.setting.titles_known:
        open, ask = games, _GIVE_TITLES
    titled, peers = sum(t in titles.TITLED for t in held), sum(t in title.peers for t in held)
    lack = "Games against titled opponents: {}, and {} are needed."
    yield _at_least("Titled opponents", "1.4.5a", -(-games // 2), titled, lack, open, ask)
    name = "/".join(title.peers)
    lack = f"Games against {name} opponents: {{}}, and {{}} are needed."
    yield _at_least(name, title.article, max(3, -(-games // 3)), peers, lack, open, ask)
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
    blank = met.pop(None, 0)
    del met[NO_FEDERATION]
    largest = max(met.values(), default=0)
    # A player of no known federation may belong to any that they met.
    doubt = int(own is None and bool(met))
    foreign = len(met.keys() - {own}) - doubt
    lack = "Foreign federations among the opponents: {}, and {} are needed."
    found = _at_least("Other federations", "1.4.3", 2, foreign, lack, blank + doubt)
    yield found._replace(remark=_GIVE_FEDERATIONS) if found.verdict is Verdict.UNKNOWN else found
    open = 0 if own == NO_FEDERATION else blank + doubt * largest
    most, at_home = most_compatriots(games), met[own] if own else 0
    yield _at_most("Own federation, at most", "the player's own federation", most, at_home, open)
    yield _at_most("One federation, at most", "any one federation", 2 * games // 3, largest, blank)


def _exemption(own: str | None, setting: EventFacts) -> tuple[Verdict, str]:
    """1.4.3a to d lift both 1.4.3 and 1.4.4."""
    enough = [each.enough for each in setting.foreigners]
    if enough and all(enough):
        return Verdict.MET, "A large international Swiss is exempt (art. 1.4.3d)."
    if setting.kind is EventKind.ZONAL:
        return Verdict.MET, "A zonal is exempt (art. 1.4.3c)."
    if setting.kind in (EventKind.NATIONAL_FINAL, EventKind.NATIONAL_TEAM):
        article = "1.4.3a" if setting.kind is EventKind.NATIONAL_FINAL else "1.4.3b"
        if None in (own, setting.host):
            return Verdict.UNKNOWN, Message(
                "The host federation's players are exempt. To settle whether this is one, give {}.",
                Setting("host" if own else "rating_list"),
            )
        if own == setting.host:
            unless = ", unless it holds its own zonal that year" * (article == "1.4.3a")
            return (
                Verdict.MET,
                f"The host federation's players are exempt{unless} (art. {article}).",
            )
    if any(enough) or setting.may_be_large:
        return Verdict.UNKNOWN, _MAY_BE_LARGE if any(enough) else _LACKS_THE_FIELD
    if setting.kind is None:
        return Verdict.UNKNOWN, _MAY_BE_EXEMPT
    return Verdict.MISSED, ""


def _excused(condition: Condition, exempt: Verdict, why: str) -> Condition:
    if _ORDER[exempt] >= _ORDER[condition.verdict]:
        return condition
    if exempt is Verdict.MET:
        return condition._replace(verdict=exempt, remark=why, exempt=True)
    return condition._replace(verdict=exempt, remark=_then(condition.remark, why))


def by_rating(game: NormGame) -> tuple[int, str, int]:
    return game.opponent.rating or UNRATED, game.opponent.name, game.opponent.number or 0


def same_opponent(one: NormGame, other: NormGame) -> bool:
    """In a long event, one player may have another rating in each game."""
    first, second = one.opponent, other.opponent
    return first is second or (first.number is not None and first.number == second.number)


def counted_ratings(title: TitleRules, games: Sequence[NormGame]) -> list[int]:
    """1.4.6: one opponent, the lowest, is raised to the floor in every game against them."""
    ratings = [game.opponent.rating or UNRATED for game in games]
    if min(ratings, default=title.floor) >= title.floor:
        return ratings
    lowest = min(games, key=by_rating)
    return [
        max(rating, title.floor) if same_opponent(game, lowest) else rating
        for game, rating in zip(games, ratings, strict=True)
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
    average = average_opponent(ratings)
    lack = "The opponents average {}, and {} is needed."
    yield _at_least("Average opponent", "1.4.8a", title.average, average, lack)

    lack = "The player scored {}%, and no norm allows less than {}%."
    yield _at_least("Score in percent", "1.4.8b", _LEAST_PERCENT, score // len(games), lack)

    reached, lack = performance(average, score, len(games)), "Performance {}, and {} is needed."
    found = _at_least("Performance", "1.4.8", title.performance, reached, lack)
    if found.verdict is Verdict.MISSED and (needed := least_score(title, average, len(games))):
        enough = f"The player scored {points(score)}; {points(needed)} would have been enough."
        found = found._replace(remark=f"{found.remark} {enough}")
    yield found


def _minutes(setting: EventFacts, minutes: int) -> Condition:
    name, lack = (
        "Minutes for 60 moves",
        "Each player has {} minutes for 60 moves, and {} are needed.",
    )
    found = _at_least(name, "1.1.3", LEAST_MINUTES, minutes, lack)
    year = setting.start.year if setting.start else fast_classic.YEAR
    if found.verdict is Verdict.MET or minutes < fast_classic.MINUTES or year < fast_classic.YEAR:
        return found
    if year > fast_classic.YEAR:
        ask = f"Fast classic gave norms in {fast_classic.YEAR}. Ask FIDE whether it still does."
    elif not setting.fast_classic:
        ask = Message("If FIDE approved the event as fast classic, give {fast_classic}.")
    else:
        remark = "FIDE approved the event as fast classic. Ask it how many such norms may be used."
        return found._replace(required=fast_classic.MINUTES, verdict=Verdict.MET, remark=remark)
    return found._replace(verdict=Verdict.UNKNOWN, remark=_then(found.remark, ask))


@lru_cache(maxsize=16)
def _of_the_event(setting: EventFacts) -> tuple[Condition, ...]:
    found = [] if setting.seconds is None else [_minutes(setting, setting.seconds // 60)]
    if rounds := setting.rounds_a_day:
        most, name = rounds_a_day.FOR_NORMS, "Rounds a day, at most"
        verdict = Verdict.MET if rounds <= most else Verdict.MISSED
        remark = f"One day has {rounds} rounds, and at most {most} are allowed." * (rounds > most)
        found.append(Condition(name, "1.1.3", most, rounds, verdict, remark))
    if system := setting.unapproved_system:
        ask = Message(
            "A {} event gives no norms unless FIDE approved it. If it did, give {approved_format}.",
            system.capitalize(),
        )
        found.append(Condition("Format", "1.4.2e", None, None, Verdict.UNKNOWN, ask))
    return tuple(found)


def _circumstances(
    title: TitleRules, entry: Candidate, games: Sequence[NormGame]
) -> Iterator[Condition]:
    """Rows that only some players and events have."""
    setting = entry.setting
    if title.name.startswith("W"):
        woman = titles.is_woman(entry.player)
        verdict = {True: Verdict.MET, None: Verdict.UNKNOWN, False: Verdict.MISSED}[woman]
        ask = {True: "", None: _GIVE_SEX, False: "This title is for women."}[woman]
        yield Condition("Sex", "0.3", "F", "F" if woman else entry.player.sex, verdict, ask)
    yield from _of_the_event(setting)
    # A team's players need not play in each of its rounds.
    reached = max(game.round or 0 for game in games) if setting.teams else len(games)
    if reached < setting.round_robin_rounds:
        yield Condition("System", "1.4.1e", None, None, Verdict.UNKNOWN, _GIVE_SYSTEM)
    if setting.cycles > 1:
        lack = "The round robin has {} players, and {} are needed when they meet more than once."
        yield _at_least("Players", "1.4.5f", 6, setting.players, lack)
    if len(games) < len(entry.games) and entry.scheduled:
        lacking = [c for c in mix(title, entry, entry.scheduled) if c.verdict is not Verdict.MET]
        why = "With games missing, the round robin's full field must also have the right mix."
        remark = joined(" ", [why, *(each.remark for each in lacking)]) if lacking else ""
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
        *_circumstances(title, entry, games),
    )
