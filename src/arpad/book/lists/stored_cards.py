"""A player's cards for one list: how they are stored.

The cards are kept with each published figure, so that its working outlasts any later correction.
"""

import datetime as dt
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from arpad.fide.k_factor import KFactor
from arpad.fide.working import Card, Encounter, Exclusion
from arpad.model import Colour, Score
from arpad.model.messages import without_advice
from arpad.rating import next_list
from arpad.rating.cards import Basis
from arpad.rating.next_list import ListCard, Past, Period
from arpad.rating.standing import ListRules, Standing


class StoredStanding(NamedTuple):
    standing: Standing
    working: str | None


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_COLOUR_CODES = {Colour.WHITE: "white", Colour.BLACK: "black", None: None}
_COLOURS = {code: colour for colour, code in _COLOUR_CODES.items()}


def encode(cards: Sequence[ListCard]) -> str:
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


def decode(working: str, rules: ListRules) -> list[ListCard]:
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
        cards.append(ListCard(event, Basis(basis), card))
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


def periods(rows: Sequence[StoredStanding], rules: ListRules) -> list[Period]:
    return [(standing.month, decode(working, rules)) for standing, working in rows if working]


def cards_behind(
    rows: Sequence[StoredStanding], position: int, rules: ListRules
) -> tuple[list[ListCard], list[ListCard]]:
    """A stored row's own cards, and all that it was calculated from, in the calculation's order."""
    if not (working := rows[position].working):
        return [], []
    own, before = decode(working, rules), rows[position - 1].standing if position else None
    since = before and before.pool_since
    earlier = periods(
        [row for row in rows[:position] if since and row.standing.month >= since], rules
    )
    return own, sorted(
        next_list.pooled(own, Past(before, earlier), rules), key=lambda e: e.card.start
    )
