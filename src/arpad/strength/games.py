"""PGN as moves and a rate of play, or the reason why a game cannot be judged."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import chess

from arpad import values
from arpad.fide import eligibility
from arpad.formats import pgn, time_control
from arpad.formats.results import ORTHODOX

FEWEST_MOVES = 12
"""For each side."""
MOST_PLIES = 1200
SPEEDS = {"blitz": 300, "rapid": 600, "classical": 1800}
"""Each with its usual clock, in seconds for 40 moves."""
_LEAST_SECONDS = {"classical": 1500, "rapid": 480, "blitz": 180, "bullet": 0}  # Lichess's lines.
_DAILY_SECONDS = 21_600
_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞", "KQRBNKQRBN")
_NOT_A_MOVE = re.compile(
    r"\b[0-9]+\.+|\.\.+|…|\$[0-9]+|[!?±∓∞]+|e\.p\.|(?<!\S)[+=/-]*[+=][+=/-]*(?!\S)"
    r"|(?:1-0|0-1|1/2-1/2|1/2|½-½|\*)\s*$"
)
_TOKEN = re.compile(r"[()]|[^\s()]+")


class Play(NamedTuple):
    """All that an estimate may see."""

    uci: tuple[str, ...]
    san: tuple[str, ...]
    speed: str
    seconds: int


class Record(NamedTuple):
    tags: Mapping[str, str]
    play: Play
    speed_assumed: bool
    reason: str | None


def _mainline(moves: str) -> Iterator[str]:
    depth = 0
    for token in _TOKEN.findall(_NOT_A_MOVE.sub(" ", moves.translate(_FIGURINES))):
        depth = max(0, depth + (token == "(") - (token == ")"))
        if not depth and token != ")":
            yield token


def _played(entry: pgn.Entry) -> tuple[list[tuple[str, str]], str | None]:
    """Each move in both notations. python-chess's own reader skips what it cannot read."""
    variant, start = entry.tag("variant"), entry.tag("fen") or chess.STARTING_FEN
    if variant.lower() not in ORTHODOX or start.split()[:3] != chess.STARTING_FEN.split()[:3]:
        return [], "a variant, or a set-up position"
    board, moves = chess.Board(), list[tuple[str, str]]()
    for token in islice(_mainline(" ".join(entry.moves)), MOST_PLIES + 1):
        try:
            move = board.parse_san(token)
        except ValueError:
            move = chess.Move.null()
        if not move:
            side = "White" if board.turn else "Black"
            return (
                [],
                f"{side}'s move {board.fullmove_number} is illegal: {values.quote(token[:10])}",
            )
        moves.append((move.uci(), board.san_and_push(move)))
    return moves, None


def pace(clock: str, event: str) -> tuple[str, int] | None:
    """The speed, and each side's seconds for 40 moves."""
    if clock.startswith("1/"):
        return "correspondence", 0
    base, control = time_control.base_and_increment(clock), time_control.parse(clock, "code")
    minutes = control and control != time_control.parse(clock, "server") and not _on_a_server(event)
    if base and not minutes:
        seconds = base[0] + 40 * base[1]
        speed = next(speed for speed, least in _LEAST_SECONDS.items() if seconds >= least)
        return speed if seconds < _DAILY_SECONDS else "correspondence", seconds
    if control:  # Written as over the board, so FIDE's lines apply.
        kind = eligibility.type_of(control, dt.date.today())
        speed = "bullet" if control.seconds < _LEAST_SECONDS["blitz"] else kind.value
        return speed.replace("standard", "classical"), control.seconds
    named = re.search(r"(?i)bullet|blitz|rapid|classical|correspondence", event)
    return named and (named[0].lower(), SPEEDS.get(named[0].lower(), 0))


def _on_a_server(event: str) -> bool:
    return bool(re.search(r"(?i)lichess|chess\.com|^(rated|casual) ", event))


def records(text: str, source: str = "the games", speed: str | None = None) -> Iterator[Record]:
    """`speed` is for games that do not give theirs. One pasted game needs no tags."""
    if not pgn.is_pgn(text) and re.match(r"\s*1\.", text):
        text = f'[Event "?"] {text.lstrip()}'
    entries = list(pgn.entries_in(text, source)) if pgn.is_pgn(text) else []
    if len(entries) > 1:
        pgn.require_whole(entries, text)
    for entry in entries:
        found = pace(entry.tag("timecontrol"), f"{entry.tag('event')} {entry.tag('site')}")
        moves, reason = _played(entry)
        uci, san = zip(*moves, strict=True) if moves else ((), ())
        play = Play(uci, san, *found or (speed or "rapid", SPEEDS[speed or "rapid"]))
        yield Record(entry.tags, play, not (found or speed), reason or _unfit(play))


def _unfit(play: Play) -> str | None:
    if play.speed not in SPEEDS:
        return f"{play.speed} is not judged"
    if len(play.uci) < 2 * FEWEST_MOVES:
        return f"too short: under {FEWEST_MOVES} moves each"
    return f"over {MOST_PLIES // 2} moves" if len(play.uci) > MOST_PLIES else None
