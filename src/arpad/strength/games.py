"""PGN as moves and a rate of play, or the reason why a game cannot be judged."""

import datetime as dt
import re
from typing import NamedTuple

from arpad.fide import eligibility
from arpad.formats import marks, pgn, servers, time_control
from arpad.formats.pgn import PgnGame
from arpad.model.errors import Faults
from arpad.strength import movetext, pasted
from arpad.strength.movetext import MOST_PLIES, Line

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
    is_cut: bool


def pace(clock: str, event: str, site: str = "") -> Pace | None:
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
        return Pace(speed.replace("standard", "classical"), control.seconds)
    named = {each.lower() for each in _SPEED_NAME.findall(event)}
    return Pace(speed := named.pop(), SPEEDS.get(speed, 0)) if len(named) == 1 else None


def _on_lichess(seconds: int) -> str:
    return servers.speed_on("Lichess", seconds).removeprefix("ultra")


def split(text: str, source: str) -> tuple[list[PgnGame], bool]:
    """The whole games, and whether a last one is cut: in a tag, or before a result like theirs."""
    text = pasted.as_pgn(text)
    before, _, last_line = text.rstrip().rpartition("\n")
    in_a_tag = last_line.startswith("[") and "]" not in last_line and bool(before.strip())
    faults = Faults()
    entries = list(pgn.games_in(before if in_a_tag else text, source, faults))
    faults.raise_any()
    lacks_result = entries[1:] and entries[-2].termination and not entries[-1].termination
    if lacks_result and pasted.UNTAGGED not in entries[-1].tags:
        return entries[:-1], True
    return entries, in_a_tag


def _line(entry: PgnGame) -> Line:
    text = " ".join(entry.moves)
    if marks.variant_of(entry.tag("variant"), entry.tag("fen")):
        fault = "a variant, or a set-up position"
    elif entry.open_comment:
        fault = f"the comment on line {entry.open_comment} is never closed"
    elif text.count("(") != text.count(")"):
        fault = "a variation's brackets do not pair up"
    else:
        return movetext.played(movetext.words(text))
    return Line((), (), fault, False)


def parsed(entry: PgnGame, speed: str | None = None, may_be_cut: bool = False) -> ParsedGame:
    """`speed` is for a game that does not give its own. One that is cut loses its last word."""
    found = pace(entry.tag("timecontrol"), entry.tag("event"), entry.tag("site"))
    moves, clocks, fault, is_last = _line(entry)
    assumed = Pace(speed or "rapid", SPEEDS[speed or "rapid"])
    play = Play(tuple(move.uci() for move in moves), found or assumed, clocks)
    is_cut = bool(fault) and is_last and may_be_cut and not (entry.termination or _unfit(play))
    reason = None if is_cut else fault or _unfit(play)
    return ParsedGame(play, not (found or speed), reason, is_cut)


def _unfit(play: Play) -> str | None:
    if play.pace.speed not in SPEEDS:
        return f"{play.pace.speed} is not judged"
    if not play.uci:
        return "no moves"
    if len(play.uci) < 2 * FEWEST_MOVES:
        return f"too short, under {FEWEST_MOVES} moves each"
    return f"over {MOST_PLIES // 2} moves" if len(play.uci) > MOST_PLIES else None
