"""The calculator: one player's new rating from typed numbers."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from typing import SupportsFloat

from arpad.fide import eligibility, k_factor
from arpad.fide.change import rate_period
from arpad.fide.editions import Edition, in_force
from arpad.fide.k_factor import KFactor
from arpad.fide.working import Calculation, Card, Encounter
from arpad.model import InputError, Month, Player, RatingType, Score, values
from arpad.model.messages import Message, Setting
from arpad.rating.player_facts import PlayerFacts

Rating = int | str | Player | None
"""A rating, or a player from a list. None, 0 and "unrated" mean that there is no rating."""
Result = Score | SupportsFloat | str
"""1, 0.5 or 0, or a spelling such as "win", "½" or "L"."""


@dataclass(frozen=True)
class Event:
    """One player's event: their rating on its first day, and (opponent, result) pairs."""

    rating: Rating
    games: Iterable[tuple[Rating, Result]]
    _: KW_ONLY
    k: int | None = None
    date: dt.date | str | None = None
    end: dt.date | str | None = None
    """Its last day, which decides its list. It is the first day unless it is given."""
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "games", tuple(values.pairs_of(self.games)))


def calculate(
    rating: Rating,
    games: Iterable[tuple[Rating, Result]],
    *,
    k: int | None = None,
    born: int | None = None,
    games_played: int | None = None,
    peak: int | None = None,
    base: int | None = None,
    type: RatingType | str = RatingType.STANDARD,
    date: dt.date | str | None = None,
    rules: Month | str | None = None,
    formula: bool = False,
    cap: bool = True,
    floor: bool = True,
) -> Calculation:
    """Rate one player's games in one event. The options are those of `calculate_period`.

    >>> calculate(1800, [(2000, "win"), (1800, "draw"), (1650, "loss")], k=40)
    <Calculation: 1800 -> 1802 (+2.40 from 1.5/3, K 40)>
    """
    return calculate_period(
        [Event(rating, games, k=k, date=date)],
        born=born,
        games_played=games_played,
        peak=peak,
        base=base,
        type=type,
        rules=rules,
        formula=formula,
        cap=cap,
        floor=floor,
    )


def calculate_period(
    events: Iterable[Event],
    *,
    born: int | None = None,
    games_played: int | None = None,
    peak: int | None = None,
    base: int | None = None,
    type: RatingType | str = RatingType.STANDARD,
    rules: Month | str | None = None,
    formula: bool = False,
    cap: bool = True,
    floor: bool = True,
) -> Calculation:
    """Rate one player's events of one rating period, or pool an unrated player's events.

    Where an event has no K, it is derived from `born`, `games_played` and `peak`. The change is
    added to `base` if FIDE has corrected the rating that the events use. `rules` names an edition
    by month, in place of each event's date. `formula`, `cap=False` and `floor=False` depart from
    FIDE's table, 400-point rule and rating floor.
    """
    kind = values.parse_type(type)
    rules_day = None if rules is None else values.parse_month(rules).first_day
    facts = PlayerFacts.of(None, born, games_played, peak)
    cards = []
    for event in events:
        start = values.parse_date(event.date or dt.date.today())
        edition = in_force(kind, rules_day or start).varied(formula=formula, cap=cap, floor=floor)
        rating, known = typed_rating(event.rating), facts
        if isinstance(event.rating, Player):
            known = facts._replace(born=facts.born or event.rating.born)
        k = given_k(event) or k_factor.derive(known.player(rating), start.year, edition)
        cards.append(card_of(event, start, edition, rating, k if rating else None))
    _require_one_period(sorted(cards, key=lambda card: card.start))
    if base is not None and all(card.rating is None for card in cards):
        raise InputError(
            "an unrated player has no rating to start from", Message("Leave out {base}")
        )
    return rate_period(cards, values.parse_rating(base))


def _require_one_period(cards: list[Card]) -> None:
    if not cards:
        raise InputError("there are no events", "Give at least one")
    if all(card.rating is None for card in cards):
        return
    # Late reports put events of several months on one list, but not of several years.
    if cards[-1].rating is None or (cards[-1].start - cards[0].start).days > 366:
        raise InputError(
            "the events are not one rating period: they are over a year apart, or the player has "
            "left the list between them",
            "Calculate each period by itself",
        )


def typed_rating(given: Rating) -> int | None:
    try:
        return values.parse_rating(given)
    except InputError as error:
        if not values.is_name_or_id(given):
            raise
        remedy = Message(
            "{}. A name or an id needs {}", error.remedy, Setting("rating_list", "fide")
        )
        raise InputError(error.cause, remedy) from None


def given_k(event: Event) -> KFactor | None:
    if event.k is None and isinstance(event.rating, Player) and event.rating.k:
        return KFactor(values.parse_k(event.rating.k), "from the list")
    return None if event.k is None else KFactor(values.parse_k(event.k), "as given")


def card_of(
    event: Event, start: dt.date, edition: Edition, rating: int | None, k: KFactor | None
) -> Card:
    encounters = []
    for opponent, result in event.games:
        name = opponent.name if isinstance(opponent, Player) else ""
        theirs, score = typed_rating(opponent), values.parse_score(result)
        encounters.append(encounter(rating, theirs, score, edition, name))
    return Card(edition, start, rating, k, tuple(encounters), event.name)


def encounter(
    rating: int | None, opponent: int | None, score: Score, edition: Edition, name: str = ""
) -> Encounter:
    """A game of which only the two ratings are known, so both are taken to be on its list."""
    both = rating, opponent
    return Encounter(opponent, score, name, left_out=eligibility.mismatch(both, both, edition))


def expect(
    rating: Rating,
    opponent: Rating,
    *,
    type: RatingType | str = RatingType.STANDARD,
    date: dt.date | str | None = None,
    rules: Month | str | None = None,
    formula: bool = False,
    cap: bool = True,
) -> Decimal:
    """The score that FIDE expects of `rating` in one game against `opponent`.

    >>> expect(1500, 1700)
    Decimal('0.24')
    """
    games = [(opponent, Score.DRAW)]
    game = calculate(
        rating, games, type=type, date=date, rules=rules, formula=formula, cap=cap
    ).working[0]
    if game.expected is None:
        why = game.left_out or "the player is unrated"
        raise InputError(f"this game has no expected score: {why}", "Give a game that FIDE rates")
    return game.expected
