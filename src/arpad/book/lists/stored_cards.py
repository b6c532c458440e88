"""A player's cards for one list: how they are calculated, and how they are stored.

The cards are kept with each published figure, so that its working outlasts any later correction.
"""

import datetime as dt
import json
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from arpad.book.lists.standing import ListRules, Standing
from arpad.fide import lists
from arpad.fide.change import rate_period
from arpad.fide.k_factor import KFactor
from arpad.fide.working import Calculation, Card, Encounter, Exclusion
from arpad.model import Colour, Month, Score
from arpad.model.messages import without_advice


class Basis(StrEnum):
    """Where a player's rating in an event comes from. Books store these values."""

    LIST = "list"
    OPENING = "opening"
    """The event began before the opening list, which stands in."""
    STANDARD = "standard"
    REPORT = "report"
    START = "start"
    UNRATED = "unrated"


class StoredCard(NamedTuple):
    """A card of one of the book's events. It names opponents by their numbers."""

    event: int
    basis: Basis
    card: Card


class StoredStanding(NamedTuple):
    standing: Standing
    working: str | None


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_COLOUR_CODES = {Colour.WHITE: "white", Colour.BLACK: "black", None: None}
_COLOURS = {code: colour for colour, code in _COLOUR_CODES.items()}


def encode(cards: Sequence[StoredCard]) -> str:
    """The `working` column, whose layout is part of the book's format.

    It is a JSON list of cards. A card is [event, basis, first day, rating, [K, assumed], games].
    A game is [opponent's rating, score, opponent, round, colour, [reason, article]].
    """
    return _encode(
        [
            (
                event,
                basis,
                card.start.isoformat(),
                card.rating,
                card.k and (card.k.value, card.k.assumed),
                _encode_games(card.encounters),
            )
            for event, basis, card in cards
        ]
    )


def _encode_games(games: Sequence[Encounter]) -> list[tuple[object, ...]]:
    return [
        (
            game.opponent_rating,
            game.score,
            game.opponent,
            game.round,
            _COLOUR_CODES[game.colour],
            (why := game.left_out) and (without_advice(why.reason), why.article),
        )
        for game in games
    ]


def decode(working: str, rules: ListRules) -> list[StoredCard]:
    cards = []
    for event, basis, day, rating, k, games in json.loads(working):
        start = dt.date.fromisoformat(day)
        card = Card(
            edition=rules.for_games.edition(rules.kind, start),
            start=start,
            rating=rating,
            k=k and KFactor(value=k[0], reason="", assumed=k[1]),
            encounters=tuple(map(_decode_game, games)),
        )
        cards.append(StoredCard(event, Basis(basis), card))
    return cards


def _decode_game(stored: list[Any]) -> Encounter:
    opponent_rating, score, opponent, round, colour, why = stored
    return Encounter(
        opponent_rating=opponent_rating,
        score=None if score is None else Score(score),
        opponent=opponent,
        round=round,
        colour=_COLOURS[colour],
        left_out=why and Exclusion(reason=why[0], article=why[1]),
    )


def without_wording(working: str | None) -> object:
    """Stored cards without the reasons for leaving games out, which a release may reword."""
    return [
        (card, [(game, bool(left_out)) for *game, left_out in games])
        for *card, games in json.loads(working or "[]")
    ]


def as_they_count(cards: Sequence[StoredCard], before: Standing | None) -> Sequence[StoredCard]:
    """A player who has left the list since an event began plays it as a newcomer."""
    if before is None or before.rating:
        return cards
    return [
        each if each.basis in (Basis.STANDARD, Basis.START) else _unrated(each) for each in cards
    ]


def _unrated(stored: StoredCard) -> StoredCard:
    if stored.card.rating is None:
        return stored
    return stored._replace(card=replace(stored.card, rating=None, k=None))


def pooled(
    earlier: Sequence[StoredStanding],
    cards: Sequence[StoredCard],
    before: Standing | None,
    rules: ListRules,
) -> Sequence[StoredCard]:
    """An unrated player's cards, after those of the `earlier` rows that still count.

    The rows start at the first game toward a rating.
    """
    if not earlier or (before and before.rating) or any(each.card.rating for each in cards):
        return cards
    stored = [(standing.month, working) for standing, working in earlier]
    periods = [
        (month, decode(working, rules))
        for month, working in lists.pooled(stored, rules.month, rules.closing)
        if working
    ]
    return [
        each._replace(card=replace(each.card, rating=None, k=None, period=month))
        for month, its_cards in (*periods, (rules.month, cards))
        for each in its_cards
    ]


def cards_behind(
    rows: Sequence[StoredStanding], position: int, rules: ListRules
) -> tuple[list[StoredCard], list[StoredCard]]:
    """A stored row's own cards, and all that it was calculated from, in the calculation's order."""
    if not (working := rows[position].working):
        return [], []
    own, before = decode(working, rules), rows[position - 1].standing if position else None
    since = before and before.pool_since
    earlier = [row for row in rows[:position] if since and row.standing.month >= since]
    return own, sorted(pooled(earlier, own, before, rules), key=lambda each: each.card.start)


def calculate(cards: Sequence[Card], before: Standing | None, rules: ListRules) -> Calculation:
    if before and (k := rules.playing_k(before, rules.month_before)):
        k = KFactor(k.value, "from the latest list", k.assumed)
        return rate_period(cards, before.rating, k, rules.closing)
    return rate_period(cards, compressed_base(cards, rules), closing=rules.closing)


def compressed_base(cards: Sequence[Card], rules: ListRules) -> int | None:
    """The start for a player who joins the list after the compression, on a rating from before."""
    latest = max((card for card in cards if card.rating), key=lambda c: c.start, default=None)
    if not (latest and latest.rating):
        return None
    missed = rules.rulebook.compressed_between(Month.of(latest.start), rules.month)
    return lists.compressed(latest.rating) if missed else None
