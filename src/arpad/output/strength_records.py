"""Estimates of strength, and conversions, as plain data."""

from arpad.model.messages import by_importance
from arpad.output.records import Record
from arpad.output.strength import CAVEAT, COLOURS
from arpad.strength.conversion import Conversion
from arpad.strength.results import (
    JudgedGame,
    Strength,
    StrengthLevel,
    StrengthRange,
    Trend,
    TrendHalf,
)

_OF_A_RANGE = "estimate", "low", "high", "beyond"
_OF_A_CONVERSION = "estimate", "low", "high", "below_floor"


def conversion(found: Conversion) -> Record:
    return found._asdict() | {"below_floor": found.below_floor}


def _fields(found: object, names: tuple[str, ...], prefix: str = "") -> Record:
    return {prefix + name: found and getattr(found, name) for name in names}


def _range(found: StrengthRange | None) -> Record | None:
    return _fields(found, _OF_A_RANGE) if found else None


def _colour(side: int | None) -> str | None:
    return None if side is None else COLOURS[side].lower()


def _about(game: JudgedGame) -> Record:
    return {
        "white_name": game.names[0],
        "black_name": game.names[1],
        "date": game.date or None,
        "speed": game.speed,
        "speed_assumed": game.speed_assumed,
        "reason": game.reason,
    }


def _more(game: JudgedGame) -> Record:
    return {"number": game.number, "side": _colour(game.side), "stronger": _colour(game.stronger)}


def _level(level: StrengthLevel) -> Record:
    return {"speed": level.speed, "games": level.games, **_fields(level.range, _OF_A_RANGE)}


def _half(half: TrendHalf) -> Record:
    days = {"first_day": str(half.first_day), "last_day": str(half.last_day)}
    return days | {"games": half.games, **_fields(half.range, _OF_A_RANGE), "rating": half.rating}


def _change(trend: Trend) -> Record:
    return _fields(trend, ("speed", "change", "margin", "more_than_chance", "site"))


def _trend(trend: Trend) -> Record:
    points = [
        {"game": game, "day": str(day), **_fields(around, _OF_A_RANGE), "rating": rating}
        for game, day, around, rating in trend.points
    ]
    halves = {"earlier": _half(trend.earlier), "later": _half(trend.later)}
    return _change(trend) | halves | {"points": points}


def record(result: Strength) -> Record:
    return {
        "games": [
            {
                "white": _range(game.white),
                "black": _range(game.black),
                **_about(game),
                **_more(game),
            }
            for game in result.games
        ],
        "player": result.player,
        "levels": [
            _level(level) | {"fide": level.fide and _fields(level.fide, _OF_A_CONVERSION)}
            for level in result.levels
        ],
        "trends": [*map(_trend, result.trends)],
        "phases": [each._asdict() for each in result.phases],
        "costly_moves": [each._asdict() for each in result.costly_moves],
        "unjudged": dict(result.unjudged),
        **_fields(result, ("model", "with_clocks", "engine", "engine_measured")),
        "notes": list(by_importance([CAVEAT, *result.notes])),
    }


def sheets(result: Strength) -> dict[str, list[Record]]:
    def game_row(game: JudgedGame) -> Record:
        sides = ("white_", game.white), ("black_", game.black)
        figures, beyond = (
            {k: v for prefix, found in sides for k, v in _fields(found, names, prefix).items()}
            for names in (_OF_A_RANGE[:3], _OF_A_RANGE[3:])
        )
        return _about(game) | figures | beyond | _more(game)

    more = {
        "Trend": [_change(t) | _half(half) for t in result.trends for half in (t.earlier, t.later)],
        "Phases": [each._asdict() for each in result.phases],
        "Costly moves": [each._asdict() for each in result.costly_moves],
    }
    return {
        "Games": [*map(game_row, result.games)],
        "Player": [_level(v) | _fields(v.fide, _OF_A_CONVERSION, "fide_") for v in result.levels],
        **{title: rows for title, rows in more.items() if rows},
    }
