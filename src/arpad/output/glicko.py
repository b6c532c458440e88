"""One player's Glicko calculation, in words and as plain data."""

from arpad.glicko.calculation import GlickoCalculation
from arpad.glicko.systems import LICHESS_PROVISIONAL
from arpad.model import points
from arpad.model.messages import Message
from arpad.output.records import Record
from arpad.output.text import marked, paragraph, table

TITLES = {
    "elo": "Elo",
    "fide": "FIDE's rules",
    "glicko": "Glicko",
    "glicko2": "Glicko-2",
    "lichess": "Lichess's Glicko-2",
}


def _figures(
    rating: str, deviation: float, volatility: float | None, assumed: tuple[str, ...] = ()
) -> str:
    shown = {"deviation": f"{deviation:.2f}", "volatility": volatility and f"{volatility:.6f}"}
    rest = (
        f"{name} {each}{' (assumed)' * (name in assumed)}" for name, each in shown.items() if each
    )
    return ", ".join([rating, *rest])


def text(c: GlickoCalculation) -> str:
    rows = [
        [
            str(number),
            f"{game.opponent:g}",
            marked(f"{game.deviation:g}", game.deviation_assumed),
            game.score.name.lower() + (f", {game.colour}" if game.colour else ""),
            *(f"{game.weight:.4f}", f"{game.expected:.3f}", f"{game.change:+.2f}"),
        ]
        for number, game in enumerate(c.working, 1)
    ]
    header = ["Game", "Opponent", "Deviation ", "Result", "Weight", "Expected", "Change"]
    steps = [
        "The deviation says how uncertain a rating is. The larger the player's, the more a game "
        "moves the rating; the larger the opponent's, the less weight the game has."
    ]
    if c.system == "lichess":
        steps.append(
            f"Games are rated in turn. A ? marks a deviation of {LICHESS_PROVISIONAL} or more."
        )
        steps.append(
            f"Gains are multiplied by {c.gain:g}."
            if c.gain != 1
            else Message("Lichess multiplies gains by a small factor. To apply it, give {speed}.")
        )
    else:
        steps.append("The games are one rating period, and all use the ratings from before it.")
    if c.parameters.advantage and not all(game.colour for game in c.working):
        steps.append(
            "White's advantage is left out of a game without a colour. Give the colour like "
            "1500/60:win:white."
        )
    if any(game.deviation_assumed for game in c.working):
        steps.append("A deviation marked * is assumed. Give it with the rating, like 1500/60:win.")
    new = f"{c.new_rating:.2f}{'?' if c.provisional else ''} ({c.change:+.2f})"
    old = _figures(f"{c.rating:g}", c.deviation, c.volatility, c.assumed)
    return "\n\n".join(
        [
            paragraph(f"{TITLES[c.system]}: {old}"),
            table(header, rows, ">>><>>>", name=3),
            "\n".join(paragraph(step, "- ", "  ") for step in steps),
            paragraph(f"New rating: {_figures(new, c.new_deviation, c.new_volatility)}"),
        ]
    )


def record(c: GlickoCalculation) -> Record:
    names = (
        "system",
        "rating",
        "deviation",
        "volatility",
        "change",
        "new_rating",
        "new_deviation",
        "new_volatility",
        "provisional",
    )
    games = [game._asdict() | {"score": float(points(game.score))} for game in c.working]
    return {
        **{name: getattr(c, name) for name in names},
        "assumed": list(c.assumed),
        "games": games,
    }


def sheets(c: GlickoCalculation) -> dict[str, list[Record]]:
    totals = record(c)
    games, totals["games"] = totals["games"], len(c.working)
    return {"Result": [totals], "Games": games}
