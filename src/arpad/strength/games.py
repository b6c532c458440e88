"""A game as moves and a rate of play, or the reason why a game cannot be judged."""

import datetime as dt
import re
from typing import NamedTuple

from arpad.fide import eligibility
from arpad.formats import marks, servers, time_control
from arpad.strength import movetext
from arpad.strength.movetext import MOST_PLIES
from arpad.strength.pasted import PastedGame

FEWEST_MOVES = 12
"""For each side."""
SPEEDS = {"blitz": 300, "rapid": 600, "classical": 1800}
"""Each with its usual clock, in seconds for 40 moves."""
_SPEED_NAME = re.compile(r"(?i)\b(?:ultra)?(bullet|blitz|rapid|classical|correspondence)\b")
_SERVER = re.compile(r"(?i)lichess|chess\.com")


class Pace(NamedTuple):
    speed: str
    seconds: int
    """Each side's, for a usual game."""
    increment: int | None = None
    """None unless the clock is a plain one, such as 180+2."""


class Play(NamedTuple):
    """All that an estimate may see."""

    uci: tuple[str, ...]
    pace: Pace
    clocks: tuple[float, ...] = ()


class ParsedGame(NamedTuple):
    play: Play
    speed_assumed: bool
    reason: str | None
    """Why it cannot be judged."""


def pace(clock: str, event: str, site: str = "") -> Pace | None:
    clock = re.sub(r" ?\| ?", "+", clock)  # As Chess.com shows it.
    if clock.startswith("1/"):
        return Pace("correspondence", 0)
    base = time_control.base_and_increment(clock)
    # Away from a server, small numbers are minutes, but for the usual bullet clocks.
    control = time_control.parse(clock, "code" if base and base[0] in (60, 120, 180) else "prose")
    minutes = control != time_control.parse(clock, "server") and not _SERVER.search(
        f"{event} {site}"
    )
    if base and (control or not minutes):
        seconds = servers.seconds_of(base[0] * (60 if minutes else 1), base[1])
        return Pace(_on_lichess(seconds), seconds, base[1])
    if control:  # Written as over the board, so FIDE's lines apply.
        kind = eligibility.type_of(control, dt.date.today())
        speed = "bullet" if _on_lichess(control.seconds) == "bullet" else kind.value
        if control.seconds == SPEEDS["rapid"]:  # Ten minutes are blitz only for FIDE.
            speed = "rapid"
        return Pace(speed.replace("standard", "classical"), control.seconds)
    named = {each.lower() for each in _SPEED_NAME.findall(event)}
    return Pace(speed := named.pop(), SPEEDS.get(speed, 0)) if len(named) == 1 else None


def _on_lichess(seconds: int) -> str:
    return servers.speed_on("Lichess", seconds).removeprefix("ultra")


def parsed(game: PastedGame, speed: str | None = None) -> ParsedGame:
    """`speed` is for a game that does not give its own."""
    tag = game.header.tag
    found = pace(tag("timecontrol"), tag("event"), tag("site"))
    is_variant = marks.variant_of(tag("variant"), tag("fen"))
    fault = "a variant, or a set-up position" if is_variant else game.fault
    line = movetext.played(() if fault else game.words)
    assumed = Pace(speed or "rapid", SPEEDS[speed or "rapid"])
    play = Play(tuple(move.uci() for move in line.moves), found or assumed, line.clocks)
    return ParsedGame(play, not (found or speed), fault or line.fault or _unfit(play))


def _unfit(play: Play) -> str | None:
    if play.pace.speed not in SPEEDS:
        return f"{play.pace.speed} is not judged"
    if not play.uci:
        return "no moves"
    if len(play.uci) < 2 * FEWEST_MOVES:
        return f"too short, under {FEWEST_MOVES} moves each"
    return f"over {MOST_PLIES // 2} moves" if len(play.uci) > MOST_PLIES else None
