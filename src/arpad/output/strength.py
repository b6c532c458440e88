"""Estimates of strength, and conversions, as text and as plain data."""

from arpad.model.messages import Message, by_importance
from arpad.model.values import count
from arpad.output.records import Record
from arpad.output.text import paragraph, table
from arpad.strength.conversion import Conversion
from arpad.strength.results import JudgedGame, Strength, StrengthRange

CAVEAT = (
    "This is not an official rating. It is an estimate from the moves, on Lichess's scale, and "
    "the range is meant to hold the true rating 4 times in 5."
)


def conversion_text(c: Conversion) -> str:
    answer = f"{c.from_pool} {c.rating} is {c.to_pool} {c.span}; typically {c.estimate}."
    return f"{paragraph(answer)}\n{paragraph(conversion_basis(c))}"


def conversion_basis(c: Conversion) -> str:
    return (
        "About 4 players in 5 are in this range. "
        f"The levels are quoted second-hand from {c.source}."
    )


def _span(found: StrengthRange | None) -> str:
    return f"{found.low}-{found.high}" if found else ""


def _row(number: int, game: JudgedGame) -> list[str]:
    start = [
        str(number),
        " - ".join(name.partition(",")[0] for name in game.names),
        game.speed + "*" * game.speed_assumed,
    ]
    return [*start, game.reason] if game.reason else [*start, _span(game.white), _span(game.black)]


def text(result: Strength) -> str:
    rows = [_row(number, game) for number, game in enumerate(result.games, 1)]
    blocks = [
        table(
            ["Game", "Players", "Speed", "White    ", "Black    "], rows, "><<<<", name=1, most=36
        )
    ]
    levels = [
        f"{result.player}, {speed}: {low} to {high}, most likely {estimate}, "
        f"from {count(games, 'game')}"
        for speed, games, (estimate, low, high) in result.levels
    ]
    assumed = Message("A speed marked * is assumed. If it is wrong, give {speed}.")
    remarks = [*[assumed] * any(g.speed_assumed for g in result.games), *caveats(result)]
    blocks += ("\n".join(map(paragraph, lines)) for lines in (levels, remarks) if lines)
    return "\n\n".join(blocks)


def caveats(result: Strength) -> list[str]:
    unmeasured = (
        f"The estimate has not been measured with {result.engine}, so the ranges are wider."
    )
    return [CAVEAT] if result.engine_measured else [unmeasured, CAVEAT]


def record(result: Strength) -> Record:
    return {
        "games": [
            {
                "white": game.white and game.white._asdict(),
                "black": game.black and game.black._asdict(),
                **_about(game),
            }
            for game in result.games
        ],
        "player": result.player,
        "levels": _levels(result),
        "engine": result.engine,
        "engine_measured": result.engine_measured,
        "notes": list(by_importance([CAVEAT, *result.notes])),
    }


def _about(game: JudgedGame) -> Record:
    return {
        "white_name": game.names[0],
        "black_name": game.names[1],
        "date": game.date or None,
        "speed": game.speed,
        "speed_assumed": game.speed_assumed,
        "reason": game.reason,
    }


def _levels(result: Strength) -> list[Record]:
    return [
        {"speed": speed, "games": games, **span._asdict()} for speed, games, span in result.levels
    ]


def sheets(result: Strength) -> dict[str, list[Record]]:
    def figures(game: JudgedGame) -> Record:
        return {
            f"{side}_{name}": span and getattr(span, name)
            for side, span in (("white", game.white), ("black", game.black))
            for name in ("estimate", "low", "high")
        }

    return {"Games": [_about(g) | figures(g) for g in result.games], "Player": _levels(result)}
