"""What a player must score in the games that remain."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from arpad.fide import titles
from arpad.fide.norms.facts import (
    UNKNOWN_TITLE,
    Candidate,
    EventFacts,
    EventKind,
    NormGame,
    Verdict,
)
from arpad.fide.norms.norm import Norm
from arpad.fide.performance import average_opponent
from arpad.fide.working import Calculation, Card
from arpad.model import InputError, Player, RatingType, Score, points, values
from arpad.model.messages import Message, assumption, by_importance, warning
from arpad.rating import calculator
from arpad.rating.calculator import Rating, Result
from arpad.rating.player_facts import as_junior
from arpad.rating.timeline import ListResult
from arpad.tournament import norm_chances
from arpad.tournament.remaining import InProgress, NextGameOutcome

MAX_GAMES = 100

Opponent = Rating
"""Also text such as "2450/GM/NOR", with a title and a federation."""


class ScoreOutcome(NamedTuple):
    """One total over the remaining games, and what it brings."""

    score: Decimal
    enough: bool
    new_rating: int | None
    change: Decimal | None
    norm: Norm | None
    """On the least favourable order of results."""
    may_do: bool
    """Whether some order of results is enough."""


@dataclass(frozen=True)
class Need:
    """The score that a goal takes from the remaining games, and what each other score brings."""

    goal: str
    needed: Decimal | None
    """None if no score is enough."""
    remaining: tuple[Player, ...] = field(repr=False)
    so_far: Calculation = field(repr=False)
    best: Calculation = field(repr=False)
    """If every game is won."""
    steps: tuple[ScoreOutcome, ...] = field(repr=False)
    next_opponent: Player = field(repr=False)
    next_game: tuple[NextGameOutcome, ...] = field(repr=False)
    assumed: tuple[str, ...] = field(repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    """About the report."""
    card: Card = field(kw_only=True, repr=False)
    """The event in which games remain."""
    player: Player | None = field(default=None, repr=False)
    """Who was found in the reports."""
    type: RatingType | None = field(default=None, repr=False)
    """Of the reports' event in which games remain."""
    lists: tuple[ListResult, ...] = field(default=(), repr=False)
    """Each list so far, if the events have dates. The answer is for the last."""
    as_junior: "Need | None" = field(default=None, repr=False)
    """The answer for a junior, if the player's year of birth is missing."""

    @property
    def deciding(self) -> ScoreOutcome:
        """The least total that is enough, or else the highest."""
        return next((step for step in self.steps if step.enough), self.steps[-1])

    @property
    def reachable(self) -> bool:
        return self.needed is not None


def need(
    rating: Rating,
    games: Iterable[tuple[Opponent, Result]],
    opponents: Iterable[Opponent] | str | int | Player = (),
    *,
    remaining: int | None = None,
    target: int | None = None,
    norm: str | None = None,
    federation: str | None = None,
    kind: str | None = None,
    k: int | None = None,
    born: int | None = None,
    games_played: int | None = None,
    peak: int | None = None,
    type: RatingType | str = RatingType.STANDARD,
    date: dt.date | str | None = None,
    floor: bool = True,
) -> Need:
    """After `games`, with `opponents` still to play, or `remaining` games in all.

    The goal is the rating `target` or a `norm`; else to keep the rating, or to earn a first one.

    >>> need(1800, [(2000, "win")], [1850, 1900], target=1825, k=20)
    Need(goal='reach 1825', needed=Decimal('1.5'))
    """
    pairs = values.pairs_of(games)
    own = rating if isinstance(rating, Player) else Player("")
    played = [(parse_opponent(each), values.parse_score(result)) for each, result in pairs]
    facts: dict[str, Any] = {"k": k, "born": born, "games_played": games_played, "peak": peak}
    calculate = partial(
        calculator.calculate, rating, played, type=type, date=date, floor=floor, **facts
    )
    period = InProgress(calculate())
    card = period.card
    coming, notes = still_to_play(parse_opponents(opponents), remaining, card)
    federation = values.parse_federation(federation) or own.federation
    me = Player(own.name, card.rating, federation=federation, sex=own.sex or "F")
    known = any(
        each.title in titles.RATINGS for each in (*coming, *(opponent for opponent, _ in played))
    )
    setting = EventFacts(len(played) + len(coming), EventKind.parse(kind), titles_known=known)
    entry = Candidate(me, tuple(NormGame(*game, n) for n, game in enumerate(played, 1)), setting)
    if norm and values.parse_type(type) is not RatingType.STANDARD:
        raise InputError(f"{type} chess has no norms", Message("Leave out {type}"))
    if norm and not (known and me.federation):
        notes.append(
            assumption(
                "A norm depends on titles and federations. Write each opponent like 2450/GM/NOR, "
                "and give your own {federation}, or give names and {rating_list}"
            )
        )
    found = need_from(period, coming, target, norm, entry, notes)
    if junior := None if norm or born or own.born else as_junior(period.so_far, calculate):
        return replace(
            found, as_junior=need_from(InProgress(junior), coming, target, None, None, [])
        )
    return found


def need_after(
    lists: Sequence[ListResult],
    opponents: Iterable[Opponent] | str | int | Player = (),
    *,
    remaining: int | None = None,
    target: int | None = None,
) -> Need:
    """As `need`, after what `calculate_lists` gave. The games that remain are the last event's."""
    period = InProgress.on(lists[-1])
    coming, notes = still_to_play(parse_opponents(opponents), remaining, period.card)
    return replace(need_from(period, coming, target, None, None, notes), lists=tuple(lists))


def parse_opponents(
    given: Iterable[Opponent] | str | int | Player,
    listed: Callable[[Opponent], Opponent] = lambda opponent: opponent,
) -> list[Player]:
    """One opponent needs no list. A text would otherwise be read digit by digit."""
    several = [given] if isinstance(given, str | int | Player) else given
    return [parse_opponent(listed(each)) for each in several]


def parse_opponent(given: Opponent) -> Player:
    if isinstance(given, Player):
        return given
    rating, details = str(given).partition("/")[0], str(given).upper().split("/")[1:]
    title = [each for each in details if each in titles.RATINGS]
    federation = [each for each in details if each not in titles.RATINGS]
    if (
        len(title) > 1
        or len(federation) > 1
        or not all(len(f) == 3 and f.isalpha() for f in federation)
    ):
        raise InputError(f"{values.quote(given)} is not an opponent", "Write it like 2450/GM/NOR")
    return Player(
        "",
        calculator.typed_rating(rating),
        title=next(iter(title), None),
        federation=next(iter(federation), None),
    )


def still_to_play(
    known: list[Player], total: int | None, card: Card
) -> tuple[list[Player], list[str]]:
    """The `total` opponents to come, with a note if any of them had to be assumed."""
    total = (
        len(known)
        if total is None
        else values.bounded(total, "number of games", len(known), MAX_GAMES)
    )
    if not 0 < total <= MAX_GAMES:
        cause = f"over {MAX_GAMES} games remain" if total else "no game remains"
        raise InputError(
            cause, Message("Give the opponents still to play, or their number as {remaining}")
        )
    if total == len(known):
        return known, []
    met = [*(game.opponent_rating for game in card.encounters), *(each.rating for each in known)]
    ratings = list(filter(None, met)) or list(filter(None, [card.rating]))
    if not ratings:
        raise InputError(
            "no rating is known from which to guess the opponents' ratings",
            "Give an opponent still to play",
        )
    guess, unknown = average_opponent(ratings), total - len(known)
    basis = "the average of the known ones" if any(met) else "the player's own rating"
    note = assumption(
        "A rating of {} is assumed for {}. That is {}",
        guess,
        values.count(unknown, "unknown opponent"),
        basis,
    )
    return [*known, *(Player("", guess, title=UNKNOWN_TITLE) for _ in range(unknown))], [note]


def need_from(
    period: InProgress,
    coming: list[Player],
    target: int | None,
    norm: str | None,
    entry: Candidate | None,
    notes: list[str],
) -> Need:
    """The answer for the games of `period`, with `coming` still to play."""
    if norm and target is not None:
        raise InputError("there are two goals", Message("Give either {target} or {norm}"))
    rated = [each for each in coming if not period.why_not(each)]
    if norm and entry:
        title = titles.parse_title(norm)
        goal, counted = f"make a{'n' * (title.name == 'IM')} {title.name} norm", coming
        steps = list(steps_to_norm(title, entry, coming, notes))
    else:
        target = None if target is None else values.bounded(target, "rating", 1, values.MAX_RATING)
        rating = period.so_far.rating
        line, counted = target or rating or 1, rated
        goal = f"reach {target}" if target else f"keep {line}" if rating else "earn a first rating"
        steps = list(_to_rating(period, rated, line))
        if left_out := len(coming) - len(rated):
            notes.append(
                warning(
                    "The score leaves out {} that will not be rated",
                    values.count(left_out, "remaining game"),
                )
            )
    needed = next((step.score for step in steps if step.enough), None)
    return Need(
        goal=goal,
        needed=needed,
        remaining=tuple(counted or coming),
        so_far=period.so_far,
        card=period.card,
        best=period.after_scoring(coming, 2 * len(coming)),
        steps=tuple(steps),
        next_opponent=coming[0],
        next_game=period.worths(coming[0]),
        assumed=by_importance(notes),
    )


def _to_rating(
    period: InProgress, opponents: Sequence[Player], line: int
) -> Iterator[ScoreOutcome]:
    for halves in range(2 * len(opponents) + 1):
        then = period.after_scoring(opponents, halves)
        rating = period.new_rating(then)
        enough = (rating or 0) >= line
        yield ScoreOutcome(points(Score.DRAW * halves), enough, rating, then.change, None, enough)


def steps_to_norm(
    title: titles.TitleRules, entry: Candidate, coming: Sequence[Player], notes: list[str]
) -> Iterator[ScoreOutcome]:
    if len(coming) > norm_chances.EVERY_ORDER_UP_TO:
        notes.append(norm_chances.ALL_WILL_COUNT)
    for halves in range(2 * len(coming) + 1):
        ways = norm_chances.norms_after(title, entry, coming, halves)
        found = sorted(ways, key=lambda norm: list(Verdict).index(norm.verdict))
        enough, may_do = (norm.verdict is not Verdict.MISSED for norm in (found[-1], found[0]))
        yield ScoreOutcome(points(Score.DRAW * halves), enough, None, None, found[-1], may_do)
