"""The forecast of an event. Only the chances of first place are simulated; the rest is exact."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from arpad.events.reading import Report
from arpad.fide.change import rate_period
from arpad.fide.working import Card
from arpad.model import InputError, Player, Score, points, values
from arpad.model.messages import Message, assumption, by_importance
from arpad.progress import Progress, silent
from arpad.rating.rated_event import RatedEvent
from arpad.tournament.forecast import schedule
from arpad.tournament.forecast.odds import FITTED_FROM, OddsModel
from arpad.tournament.forecast.simulation import Fixture, simulate
from arpad.tournament.remaining import InProgress
from arpad.tournament.single_event import EventOptions, SingleEvent, with_ratings

RUNS = 200_000
MAX_RUNS = 100_000_000
RANGE = 0.05, 0.95


class PlayerForecast(NamedTuple):
    """One player's line of a forecast."""

    name: str
    rating: int
    rating_assumed: bool
    k: int | None
    k_assumed: bool
    score: Decimal
    """So far."""
    remaining: int
    expected_score: float
    first_place: float
    """A tie for first is split equally, so these add up to 1."""
    outright_first: float
    shared_first: float
    expected_change: float | None
    change_low: Decimal | None
    change_high: Decimal | None
    """Over the whole event. Nine outcomes in ten, or more, lie between these."""


@dataclass(frozen=True)
class Forecast:
    """How a round robin or a match may end."""

    event: RatedEvent = field(repr=False)
    cycles: int
    cycles_assumed: bool
    remaining: int
    runs: int
    seed: int
    players: tuple[PlayerForecast, ...] = field(repr=False)
    """The favourite first."""
    notes: tuple[str, ...] = field(repr=False)


def forecast(
    source: Report,
    *,
    cycles: int | None = None,
    runs: int = RUNS,
    seed: int = 0,
    progress: Progress = silent,
    **reading: Unpack[EventOptions],
) -> Forecast:
    """From a table of players or a part-played report. `cycles` is how often each pair meets."""
    runs = values.bounded(runs, "number of runs", 1, MAX_RUNS)
    seed = values.bounded(seed, "seed", 0, 2**53)
    settled = with_ratings(schedule.events_in(source, reading), **reading)
    return forecast_of(settled, cycles, runs, seed, progress)


def forecast_of(
    settled: SingleEvent,
    cycles: int | None = None,
    runs: int = RUNS,
    seed: int = 0,
    progress: Progress = silent,
) -> Forecast:
    cycles, assumed = schedule.cycles_of(settled, cycles)
    players, scored = list(settled.entrants), schedule.halves_scored(settled)
    ratings = [_rating(settled, player) for player in players]
    fixtures = _fixtures(settled, cycles, ratings)
    firsts = simulate([scored[player] for player in players], fixtures, runs, seed, progress)

    rows = []
    for number, player in enumerate(players):
        entrant, card = settled.entrants[player], settled.cards[player]
        games = [
            (
                settled.entrants[players[one + other - number]].player,
                chances[:: 1 if one == number else -1],
            )
            for one, other, chances in fixtures
            if number in (one, other)
        ]
        expected = sum(float(chances[1] / 2 + chances[2]) for _, chances in games)
        change, low, high = _changes(card, games)
        rows.append(
            PlayerForecast(
                name=entrant.player.name,
                rating=ratings[number],
                rating_assumed=entrant.rating_assumed,
                k=card.k and card.k.value,
                k_assumed=bool(card.k and card.k.assumed),
                score=points(Score.DRAW * scored[player]),
                remaining=len(games),
                expected_score=scored[player] / 2 + expected,
                first_place=float(firsts.first_place[number]),
                outright_first=float(firsts.outright[number]),
                shared_first=float(firsts.shared[number]),
                expected_change=change,
                change_low=low,
                change_high=high,
            )
        )
    rows.sort(key=lambda row: (-row.first_place, -row.expected_score))
    notes = [*settled.notes]
    if np.mean(ratings) < FITTED_FROM:
        notes.append(
            assumption(
                "The odds were fitted on masters' games, so at this level the share of "
                "draws is a guess"
            )
        )
    return Forecast(
        settled.event, cycles, assumed, len(fixtures), runs, seed, tuple(rows), by_importance(notes)
    )


def _rating(settled: SingleEvent, reported: Player) -> int:
    """A club's rating under FIDE's floor still tells a player's strength."""
    if rating := settled.entrants[reported].player.rating or reported.rating:
        return rating
    remedy = Message("Put an estimate in the file, or in a table given as {rating_list}")
    raise InputError(f"{values.quote(reported.name)} has no rating to forecast from", remedy)


def _fixtures(settled: SingleEvent, cycles: int, ratings: Sequence[int]) -> list[Fixture]:
    model, fixtures = OddsModel.of(settled.event.type), []
    numbers = {player: number for number, player in enumerate(settled.entrants)}
    for white, black, colours_known in schedule.remaining(settled, cycles):
        one, other = numbers[white], numbers[black]
        chances = model.chances(ratings[one], ratings[other])
        if not colours_known:
            chances = (chances + model.chances(ratings[other], ratings[one])[::-1]) / 2
        fixtures.append(Fixture(one, other, chances))
    return fixtures


def _changes(
    card: Card, games: Sequence[tuple[Player, NDArray[np.float64]]]
) -> tuple[float | None, Decimal | None, Decimal | None]:
    """The mean, and the two ends of the range. A change is linear in the score."""
    if card.rating is None:
        return None, None, None
    event = InProgress(rate_period([card]))
    rated = [(opponent, chances) for opponent, chances in games if not event.why_not(opponent)]
    opponents = [opponent for opponent, _ in rated]
    by_halves = reduce(np.convolve, (chances for _, chances in rated), np.ones(1))
    ends = 0, 2 * len(rated), *np.searchsorted(by_halves.cumsum(), RANGE).tolist()
    least, most, low, high = (
        event.after_scoring(opponents, halves).change or Decimal() for halves in ends
    )
    share = by_halves @ np.linspace(0, 1, len(by_halves))
    return float(least) + float(share) * float(most - least), low, high
