"""Results as plain data, for JSON, CSV and spreadsheets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from arpad.fide.exact import decimal
from arpad.fide.working import Calculation, FirstRating
from arpad.model import Player
from arpad.output.working import missing
from arpad.tournament.remaining import InProgress, NextGameOutcome

if TYPE_CHECKING:
    from arpad.output.record_types import (
        CalculationRecord,
        ExpectationRecord,
        FirstRatingRecord,
        NextGameRecord,
        WorkingRecord,
    )
    from arpad.rating.results import PlayerResult, RatedPeriod
    from arpad.rating.timeline import ListResult

Record = dict[str, Any]
Row = Mapping[str, Any]
"""A record that is only read, which may be one of `record_types`."""


def number(value: Decimal | None) -> float | None:
    """The nearest float, which prints as the exact figure wherever FIDE's table is used."""
    return None if value is None else float(value)


def plain(record: Record) -> Record:
    return {
        key: number(cell) if isinstance(cell, Decimal) else cell for key, cell in record.items()
    }


def _k_reason(calculation: Calculation) -> str | None:
    k = calculation.events[-1].card.k
    return k.reason if k else None


def expectation_record(expected: Decimal) -> ExpectationRecord:
    return {"expected": float(expected)}


def games(calculation: Calculation) -> list[WorkingRecord]:
    return [
        {
            "event": event.card.event or None,
            "round": game.encounter.round,
            "colour": game.encounter.colour,
            "opponent_name": game.encounter.opponent or None,
            "opponent": game.opponent,
            "score": number(game.score),
            "difference": game.difference,
            "counted_difference": game.counted_difference,
            "expected": number(game.expected),
            "k": event.k,
            "change": number(game.change),
            "counted": game.left_out is None,
            "reason": game.left_out.reason if game.left_out else None,
            "article": game.left_out.article if game.left_out else None,
        }
        for event in calculation.events
        for game in event.games
    ]


def _first_rating(first: FirstRating) -> FirstRatingRecord:
    return {
        "games_missing": first.games_missing,
        "average": None if first.average is None else float(decimal(100 * first.average)),
        "percent": first.percent,
        "adjustment": first.adjustment,
        "computed": first.computed,
    }


def next_game(outcomes: Iterable[NextGameOutcome]) -> list[NextGameRecord]:
    return [
        {"result": result.name.lower(), "change": number(change), "new_rating": rating}
        for result, change, rating in outcomes
    ]


def calculation_record(
    calculation: Calculation, next_opponent: int | None = None
) -> CalculationRecord:
    """The next opponent is the player's equal unless given, and 0 is an unrated one."""
    first = calculation.first_rating
    if next_opponent is None:
        next_opponent = calculation.events[-1].card.rating
    opponent = Player("", next_opponent or None)
    outcomes = () if next_opponent is None else InProgress(calculation).worths(opponent)
    return {
        "rating": calculation.rating,
        "k": calculation.k,
        "score": float(calculation.score),
        "change": number(calculation.change),
        "new_rating": calculation.new_rating,
        "performance": calculation.performance,
        "k_assumed": calculation.k_assumed,
        "k_reason": _k_reason(calculation),
        "missing": missing(calculation),
        "rules": calculation.edition.name,
        "first_rating": _first_rating(first) if first else None,
        "games": games(calculation),
        "expected": float(calculation.expected) if calculation.rating else None,
        "next_opponent": opponent.rating,
        "next_game": next_game(outcomes),
    }


def calculation_sheets(calculation: Calculation) -> dict[str, Sequence[Row]]:
    """The tables of `calculation_record`, each flat."""
    record = calculation_record(calculation)
    totals = {**record, "games": calculation.games}
    del totals["first_rating"], totals["next_opponent"], totals["next_game"]
    return {"Result": [totals], "Games": record["games"]}


def player_record(result: PlayerResult) -> Record:
    return {
        "name": result.name,
        "fide_id": result.fide_id,
        "rating": result.rating,
        "k": result.k,
        "games": result.games,
        "score": float(result.score),
        "change": number(result.change),
        "new_rating": result.new_rating,
        "performance": result.performance,
        "type": result.type,
        "site": result.site,
        "rules": result.calculation.edition.name,
        "rating_assumed": result.rating_assumed,
        "k_assumed": result.k_assumed,
        "k_reason": _k_reason(result.calculation),
        "missing": missing(result.calculation),
        "notes": list(result.notes),
        "id": result.id,
        "lists": list(map(list_record, result.lists)),
        "as_junior": result.as_junior and list(map(list_record, result.as_junior.lists)),
    }


def list_record(result: ListResult) -> Record:
    calculation = result.calculation
    return {
        "month": result.month and str(result.month),
        "rating": result.rating,
        "change": number(result.change),
        "new_rating": result.new_rating,
        "k": calculation.k,
        "games": calculation.games,
        "score": float(calculation.score),
        "so_far": result.so_far,
        "shown": result.shown,
    }


def _working(result: PlayerResult) -> list[Record]:
    return [
        {**game, "list": each.month and str(each.month)}
        for each in result.counted
        for game in games(each.calculation)
    ]


def period_record(
    period: RatedPeriod, notes: list[str], only: Iterable[PlayerResult] | None = None
) -> Record:
    """Everyone, or `only` these results with their working."""
    if only is None:
        players = [player_record(result) for result in period.players]
    else:
        players = [{**player_record(r), "working": _working(r)} for r in only]
    record = {
        "month": period.month and str(period.month),
        "events": [
            {
                "name": event.name,
                "file": event.tournament.source,
                "start": event.tournament.start and event.tournament.start.isoformat(),
                "end": event.tournament.end and event.tournament.end.isoformat(),
                "start_assumed": event.start_assumed,
                "type": event.type,
                "type_basis": event.type_basis,
                "type_assumed": event.type_assumed,
                "rules": event.edition.name,
                "site": event.site,
                "lists": list(map(str, event.lists)),
            }
            for event in period.events
        ],
        "players": players,
        "notes": notes,
    }
    if only is None:
        record["left_out"] = [
            {
                "event": event,
                "round": game.round,
                "white": game.white.name,
                "black": game.black and game.black.name,
                "reason": why.reason,
                "article": why.article,
                "file": game.place and game.place.file,
                "line": game.place and game.place.line,
            }
            for event, game, why in period.left_out
        ]
    return record


def period_sheets(
    period: RatedPeriod, notes: list[str], only: Iterable[PlayerResult] | None = None
) -> dict[str, list[Record]]:
    """The tables of `period_record`, each flat."""
    record = period_record(period, notes, only)
    working = [
        {"name": player["name"], **game}
        for player in record["players"]
        for game in player.pop("working", ())
    ]
    lists = []
    for player in record["players"]:
        del player["as_junior"]
        lists += [
            {"name": player["name"], "type": player["type"], **e} for e in player.pop("lists")
        ]
        player["list"] = lists[-1]["month"]
    return {
        "Players": record["players"],
        "Lists": lists,
        "Games": working,
        "Left out": record.get("left_out", []),
        "Events": record["events"],
        "Notes": [{"note": note} for note in notes],
    }
