"""Games as people save or paste them: with or without tags, numbers, titles and remarks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arpad.formats import pgn
from arpad.formats.pgn import PgnGame
from arpad.model.errors import Faults
from arpad.strength import movetext, tokens

_STRAIGHT = str.maketrans("“”„‟″\xa0", '""""" ')
# The marks of a quoted e-mail, a chat's time, a forum's code, and a semicolon between two moves.
# A tag is matched only to be kept as it is.
_NOT_PGN = re.compile(
    r'(\[\w+ "[^"\n]*"\])|^[> ]*>|^\[[0-9][^\]\n]{0,30}\]|\[/?\w+\]|;(?= ?[0-9]+\.)|`+',
    re.MULTILINE,
)
_CLOCK = re.compile(r"\[%clk\s+(\d{1,3}):(\d\d?):(\d\d?)(?:\.(\d)\d{0,5})?\s*\]")
_TELLING_PLIES = 4
"""So many moves from the middle of a game can hardly be played from the starting position."""


@dataclass
class PastedGame:
    header: PgnGame
    """Its tags, if it has any."""
    words: list[str] = field(default_factory=list)
    """The moves of its main line, and their clocks."""
    fault: str | None = None
    has_result: bool = False
    is_numbered: bool = False
    starts_among_words: bool = False
    has_doubtful_remark: bool = False
    line_starts: dict[int, bool] = field(default_factory=dict)
    """The words that start a line, and whether an empty line or a title comes before."""


class Pasted(NamedTuple):
    games: list[PastedGame]
    is_cut: bool
    """Whether one more game follows, which breaks off."""


def read(text: str, source: str) -> Pasted:
    """A last game is cut if it ends in a tag, or has tags but no result, unlike the one before."""
    text = _CLOCK.sub(_outside_its_comment, _NOT_PGN.sub(r"\1 ", text.translate(_STRAIGHT)))
    before, _, last_line = text.rstrip().rpartition("\n")
    in_a_tag = last_line.startswith("[") and "]" not in last_line and bool(before.strip())
    faults = Faults()
    entries = list(pgn.games_in(before if in_a_tag else text, source, faults, pasted=True))
    faults.raise_any()
    games = [game for entry in entries for each in _games(entry) for game in _apart(each)]
    games = [game for game in games if not _is_title(game)]
    if games[1:] and games[-2].has_result and games[-1].header.tags and not _has_ended(games[-1]):
        return Pasted(games[:-1], True)
    return Pasted(games, in_a_tag)


def _outside_its_comment(clock: re.Match[str]) -> str:
    hours, minutes, seconds, tenths = map(int, clock.groups("0"))
    return f"}} @{((hours * 60 + minutes) * 60 + seconds) * 10 + tenths} {{"


def _has_ended(game: PastedGame) -> bool:
    return game.has_result or any(word.endswith("#") for word in game.words[-2:])


def _is_title(game: PastedGame) -> bool:
    """Such as "Sicilian: 1. e4 c5"."""
    is_short = game.starts_among_words and len(game.words) < tokens.FEWEST_AMONG_WORDS
    return not (game.header.tags or game.fault) and (is_short or not game.words)


def _is_over(game: PastedGame, number: str, starts_line: bool) -> bool:
    """Whether the next move, which has this number, is another game's."""
    after_title = starts_line and _is_title(game) and number in ("", "1")
    return game.has_result or (bool(game.words) and (number == "1." or after_title))


def _games(entry: PgnGame) -> list[PastedGame]:
    """The text under one set of tags. Another game starts after a result, or with move 1."""
    games, depth, after_gap, number = [PastedGame(entry)], 0, False, ""
    for text in entry.moves:
        line, starts_line = tokens.read(text), True
        for kind, word in line.tokens:
            game = games[-1]
            if kind == "bracket":
                depth += 1 if word == "(" else -1
            elif depth > 0:
                continue
            elif kind == "number":
                number = word
            elif kind == "result":
                game.has_result = True
            else:
                if kind == "move" and _is_over(game, number, starts_line):
                    games.append(game := PastedGame(PgnGame(entry.place)))
                if starts_line:
                    game.line_starts[len(game.words)] = after_gap
                game.starts_among_words |= line.has_words and not game.words
                game.has_doubtful_remark |= line.drops_moves
                game.is_numbered |= "." in number
                game.words.append(word)
                starts_line, after_gap, number = False, False, ""
        after_gap |= not line.tokens
    if entry.open_comment:
        games[-1].fault = f"the comment on line {entry.open_comment} is never closed"
    elif depth > 0:
        games[-1].fault = "a variation's brackets do not pair up"
    return games


def _apart(game: PastedGame) -> Iterator[PastedGame]:
    """Without numbers, a game starts on a line that can begin one and cannot continue the last."""
    words, first = game.words, 0
    if game.is_numbered or game.fault:
        yield game
        return

    def legal(start: int, most: int) -> int:
        return len(movetext.played(words[start : start + most]).moves)

    stops = legal(0, movetext.MOST_PLIES)
    for start, after_gap in game.line_starts.items():
        plies = 2 if after_gap else _TELLING_PLIES
        cannot_go_on = first < start and stops < min(start + _TELLING_PLIES, len(words))
        if cannot_go_on and legal(start, plies) == plies:
            yield _part(game, first, start)
            first, stops = start, start + legal(start, movetext.MOST_PLIES)
    yield _part(game, first, len(words))


def _part(game: PastedGame, start: int, end: int) -> PastedGame:
    return replace(
        game,
        header=PgnGame(game.header.place) if start else game.header,
        words=game.words[start:end],
        has_result=game.has_result and end == len(game.words),
    )
