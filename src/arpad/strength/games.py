"""PGN as moves and a rate of play, or the reason why a game cannot be judged."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import chess

from arpad.fide import eligibility
from arpad.formats import marks, pgn, servers, time_control
from arpad.model import values
from arpad.model.errors import Faults
from arpad.model.messages import warning

FEWEST_MOVES = 12
"""For each side."""
MOST_PLIES = 1200
SPEEDS = {"blitz": 300, "rapid": 600, "classical": 1800}
"""Each with its usual clock, in seconds for 40 moves."""
_SPEED_NAME = re.compile(r"(?i)\b(?:ultra)?(bullet|blitz|rapid|classical|correspondence)\b")
_SERVER = re.compile(r"(?i)lichess|chess\.com")
_PLAIN = str.maketrans("♔♕♖♗♘♚♛♜♝♞–—", "KQRBNKQRBN--")
_NOT_A_MOVE = re.compile(
    r"(?:1-0|0-1|1/2-1/2|1/2|½-½|\*)\s*$|(?i:white|black) resigns\.?|e\.p\."
    r"|\b[0-9]+\.+|\.\.+|…|\$[0-9]+|[!?±∓∞⩱⩲]+|\+/?-|-/?\+|(?<!\S)(?:[+=/]+|N|[0-9]+)(?!\S)"
)
_TOKEN = re.compile(r"[()]|[^\s()]+")


class Play(NamedTuple):
    """All that an estimate may see."""

    uci: tuple[str, ...]
    san: tuple[str, ...]
    speed: str
    seconds: int


class ParsedGame(NamedTuple):
    tags: Mapping[str, str]
    play: Play
    speed_assumed: bool
    reason: str | None


def _mainline(moves: str) -> Iterator[str]:
    depth = 0
    for token in _TOKEN.findall(_NOT_A_MOVE.sub(" ", moves.translate(_PLAIN))):
        depth = max(0, depth + (token == "(") - (token == ")"))
        if not depth and token != ")":
            yield token.upper() if token.startswith("o-o") else token


def _played(entry: pgn.PgnGame) -> tuple[list[tuple[str, str]], str | None]:
    """Each move in both notations. python-chess's own reader skips what it cannot read."""
    if marks.variant_of(entry.tag("variant"), entry.tag("fen")):
        return [], "a variant, or a set-up position"
    if entry.open_comment:
        return [], f"the comment on line {entry.open_comment} is never closed"
    text = " ".join(entry.moves)
    if text.count("(") != text.count(")"):
        return [], "a variation's brackets do not pair up"
    board, moves = chess.Board(), list[tuple[str, str]]()
    for token in islice(_mainline(text), MOST_PLIES + 1):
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


def pace(clock: str, event: str, site: str = "") -> tuple[str, int] | None:
    """The speed, and each side's seconds for a usual game."""
    if clock.startswith("1/"):
        return "correspondence", 0
    base = time_control.base_and_increment(clock)
    # Away from a server, small numbers are minutes, but for the usual bullet clocks.
    control = time_control.parse(clock, "code" if base and base[0] in (60, 120, 180) else "prose")
    minutes = control != time_control.parse(clock, "server") and not _SERVER.search(
        f"{event} {site}"
    )
    if base and (control or not minutes):
        seconds = servers.seconds_of(base[0] * (60 if minutes else 1), base[1])
        return _on_lichess(seconds), seconds
    if control:  # Written as over the board, so FIDE's lines apply.
        kind = eligibility.type_of(control, dt.date.today())
        speed = "bullet" if _on_lichess(control.seconds) == "bullet" else kind.value
        return speed.replace("standard", "classical"), control.seconds
    named = {each.lower() for each in _SPEED_NAME.findall(event)}
    return (speed := named.pop(), SPEEDS.get(speed, 0)) if len(named) == 1 else None


def _on_lichess(seconds: int) -> str:
    return servers.speed_on("Lichess", seconds).removeprefix("ultra")


def _whole_games(text: str, source: str, notes: list[str]) -> list[pgn.PgnGame]:
    """Without a last game that is cut: in a tag, or before a result like the other games'."""
    before, _, last_line = text.rstrip().rpartition("\n")
    in_a_tag = last_line.startswith("[") and "]" not in last_line and pgn.is_pgn(before)
    faults = Faults()
    entries = list(pgn.games_in(before if in_a_tag else text, source, faults))
    faults.raise_any()
    cut = len(entries) > 1 and entries[-2].termination and not entries[-1].termination
    if cut or in_a_tag:
        notes.append(warning("The last game breaks off before its result, so it is left out"))
    return entries[:-1] if cut else entries


def records(
    text: str, source: str = "the games", speed: str | None = None, notes: list[str] | None = None
) -> Iterator[ParsedGame]:
    """`speed` is for games that do not give theirs. Pasted games need no tags."""
    if not pgn.is_pgn(text) and re.match(r"\s*(?:\{[^}]*\}\s*)?(?:1\.|(?:1 )?[a-h][34] )", text):
        text = re.sub(r"\A\s*|(?<=\n\n)(?=1\.)", '[Event "?"]\n', text)
    if not pgn.is_pgn(text):
        return
    for entry in _whole_games(text, source, [] if notes is None else notes):
        found = pace(entry.tag("timecontrol"), entry.tag("event"), entry.tag("site"))
        moves, reason = _played(entry)
        uci, san = zip(*moves, strict=True) if moves else ((), ())
        play = Play(uci, san, *found or (speed or "rapid", SPEEDS[speed or "rapid"]))
        yield ParsedGame(entry.tags, play, not (found or speed), reason or _unfit(play))


def _unfit(play: Play) -> str | None:
    if play.speed not in SPEEDS:
        return f"{play.speed} is not judged"
    if not play.uci:
        return "no moves"
    if len(play.uci) < 2 * FEWEST_MOVES:
        return f"too short: under {FEWEST_MOVES} moves each"
    return f"over {MOST_PLIES // 2} moves" if len(play.uci) > MOST_PLIES else None
