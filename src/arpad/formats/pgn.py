"""PGN. Rating needs only the tags, and enough of the moves to see that a game is whole."""

import datetime as dt
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from arpad.formats import dates, game_records, servers, traces
from arpad.formats.files import ReadOptions, Text, truncated
from arpad.formats.game_records import PGN_TAGS, GameRecord
from arpad.formats.pages import is_page
from arpad.model import InputError, Place, Player, Status
from arpad.model.errors import Faults
from arpad.model.messages import assumption, warning
from arpad.model.values import clean, quote

_TAG = re.compile(r'\[\s*(\w+)\s+"(.*?)"\s*\](?=\s*(?:$|\[\s*\w+\s|[0-9*{;]))\s*')
_UNQUOTED_TAG = re.compile(r'\[\s*(\w+)\s++([^"\]]*)\]\s*')
_BROKEN_TAG = re.compile(r'\[\s*(\w+)\s+("[^\[]*)$')
_TAG_LINE = re.compile(r'^[ \t\ufeff]*\[ *(?:Event|Site|Date|White|Black|Result) +"', re.M | re.I)
_TERMINATION = re.compile(r"(1-0|0-1|(?:1/2|½|0)-(?:1/2|½|0)|1/2|\*|[+-][/:-]?[+-])$")
_COMMENT_MARK = re.compile(r"[{};]")
_NEXT_GAME = re.compile(r'(?<=[012*])[ \t\ufeff]*(?=\[\w+ ")')
_FIELDS = {tag: field for field, tags in PGN_TAGS.items() for tag in tags}
_SIDES = {
    side: [(field.removeprefix(f"{side}_"), field) for field in PGN_TAGS if field.startswith(side)]
    for side in ("white", "black")
}
STARTS_A_GAME = "event", "result"
"""These tags end a comment that was left open, as does any tag after an empty line."""


@dataclass
class PgnGame:
    """One game of the file: its tags by lower-case name, and its moves without comments."""

    place: Place
    tags: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    open_comment: int | None = None
    """The line of a comment that is never closed."""
    ended: bool = False
    """The moves that follow are those of another game, which has no tags."""

    def tag(self, name: str) -> str:
        text = self.tags.get(name, "")
        return "" if text == "?" else text

    def at(self, tag: str) -> Place:
        return Place(self.place.file, self.lines.get(tag, self.place.line))

    def cells(self) -> dict[str, str]:
        """The tags that rating needs, under their fields' names."""
        found = {
            field: next(filter(None, map(self.tag, PGN_TAGS[field])), "")
            for field in map(_FIELDS.get, self.tags)
            if field
        }
        return found | {"ending": self.termination or ""}

    @property
    def termination(self) -> str | None:
        match = _TERMINATION.search(self.moves[-1][-8:]) if self.moves else None
        return match[0] if match else None


def is_pgn(content: str) -> bool:
    """A web page with some games for its viewer is not."""
    return "[" in content and _TAG_LINE.search(content) is not None and not is_page(content)


def read_pgn(text: Text, source: str, options: ReadOptions, faults: Faults) -> list[GameRecord]:
    """The sound games. What is wrong with the others goes to `faults`."""
    games = list(games_in(text.content, source, faults))
    cut_in_a_tag = faults and not text.content.endswith("\n")
    with faults.caught():
        require_whole([] if cut_in_a_tag else games, text.content)
    return records_of(games, text.notes, options, faults)


def records_of(
    games: Sequence[PgnGame], notes: Sequence[str], options: ReadOptions, faults: Faults
) -> list[GameRecord]:
    """Each record gets the `notes` on the whole file."""
    tags = [tag for field in game_records.date_fields(PGN_TAGS) for tag in PGN_TAGS[field]]
    spelled = {game.tag(tag): game.at(tag) for game in reversed(games) for tag in tags}
    days = dates.of_file(dict(reversed(spelled.items())), options, faults)
    has_moves = any(len(game.moves) > 1 or " " in "".join(game.moves) for game in games)
    records = (_record(game, has_moves, days, list(notes), faults) for game in games)
    return list(filter(None, records))


def _lines(content: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, broken again where a game starts on the last line of the one before."""
    for number, line in enumerate(content.split("\n"), 1):
        line = line.strip().lstrip("\ufeff")
        for piece in _NEXT_GAME.split(line) if line.find("[", 1) > 0 and '"' in line else (line,):
            yield number, piece


def games_in(content: str, source: str, faults: Faults, pasted: bool = False) -> Iterator[PgnGame]:
    """Split the file into games. A game ends where a tag follows moves or repeats.

    In `pasted` text, moves need no tags. They are all kept as they come, with their empty lines.
    """
    game = PgnGame(Place(source, 1), moves=[""]) if pasted else None
    before, last_text, last_line = "", "", content.rstrip().count("\n") + 1
    for number, line in _lines(content):
        if (
            game
            and game.open_comment
            and line.startswith("[")
            and _ends_comment(line, before, last_text)
        ):
            _keep_result(game, last_text)
            yield game
            game = None
        at = 0
        while line.startswith("[", at) and not (game and game.open_comment):
            if not (tag := _tag(line, at, game) or _harmless(line, at, number == last_line)):
                if not _UNQUOTED_TAG.match(line, at):
                    faults.add(_malformed_tag(line[at:], Place(source, number)))
                    at = len(line)
                elif game and game.termination:  # A remark between two games.
                    at = len(line)
                break
            name, at = tag[1].lower(), tag.end()
            if game is None or game.moves or name in game.tags:
                yield from filter(None, [game])
                game = PgnGame(Place(source, number))
            game.tags[name] = clean(tag[2].replace('\\"', '"').replace("\\\\", "\\"))
            game.lines[name] = number
        has_text = at < len(line) or pasted
        if game and has_text and (game.open_comment or not line.startswith(("%", "```"))):
            _add_moves(game, line[at:], number, faults, pasted)
        before, last_text = line, line or last_text
    if game:
        _keep_result(game, last_text)
        yield game


def _tag(line: str, at: int, game: PgnGame | None) -> re.Match[str] | None:
    in_header = not (game and game.moves)
    return _TAG.match(line, at) or _unquoted(line, at, in_header, bool(game and game.termination))


def _unquoted(line: str, at: int, in_header: bool, after_result: bool) -> re.Match[str] | None:
    """Outside a header, words in brackets are a tag only if they follow a result and name one."""
    tag = _UNQUOTED_TAG.match(line, at)
    return tag if tag and (in_header or (after_result and tag[1].lower() in _FIELDS)) else None


def _harmless(line: str, at: int, is_last: bool) -> re.Match[str] | None:
    """A tag that is not closed, but that rating does not need and that shows no cut in the file."""
    tag = None if is_last else _BROKEN_TAG.match(line, at)
    return tag if tag and tag[1].lower() not in _FIELDS else None


def _malformed_tag(text: str, place: Place) -> InputError:
    cause = f"the tag {quote(text)} is malformed, or the file is truncated"
    return InputError(cause, 'Write it like [White "Name"], or export the file again', place)


def _ends_comment(line: str, line_before: str, last_text: str) -> bool:
    after_result = _TERMINATION.search(last_text[-8:]) is not None
    tag = _TAG.match(line) or _unquoted(line, 0, False, after_result)
    return tag is not None and (not line_before or tag[1].lower() in STARTS_A_GAME)


def _keep_result(game: PgnGame, last_line: str) -> None:
    """A comment that is never closed has taken in the result after the moves."""
    if game.open_comment and (result := _TERMINATION.search(last_line[-8:])):
        game.moves.append(result[0])


def _add_moves(game: PgnGame, line: str, number: int, faults: Faults, pasted: bool) -> None:
    moves, in_comment = _without_comments(line, bool(game.open_comment))
    game.open_comment = (game.open_comment or number) if in_comment else None
    if moves.startswith("1.") and game.termination and not pasted:
        place = Place(game.place.file, number)
        faults.add(InputError("a game starts here without tags", "Restore its tags", place))
        game.ended = True
    is_gap = pasted and not line and any(game.moves[-1:]) and not game.termination
    if (moves or is_gap) and not game.ended:
        game.moves.append(moves)


def _without_comments(line: str, in_comment: bool) -> tuple[str, bool]:
    kept, start = [], 0
    for mark in _COMMENT_MARK.finditer(line):
        if in_comment:
            in_comment, start = mark[0] != "}", mark.end()
        elif mark[0] != "}":
            kept.append(line[start : mark.start()])
            if mark[0] == ";":
                return " ".join(kept).strip(), False
            in_comment = True
    if not in_comment:
        kept.append(line[start:])
    return " ".join(kept).strip(), in_comment


def require_whole(games: list[PgnGame], content: str) -> None:
    if not games:
        return
    last = games[-1]
    terminated = [game.termination is not None for game in games[:-1]]
    if last.termination is None and (
        (terminated and all(terminated))
        or last.open_comment
        or (last.moves and not content.endswith("\n"))
        or "result" not in last.tags
    ):
        raise truncated("the last game does not end with a result", last.place)


def _record(
    game: PgnGame,
    file_has_moves: bool,
    days: Mapping[str, dt.date],
    notes: list[str],
    faults: Faults,
) -> GameRecord | None:
    moves = traces.main_line(" ".join(game.moves))
    cells = game.cells() | {"moved": "yes" if len(moves) > 1 else "no"}
    white, black = (_player(game, cells, side, faults) for side in _SIDES)
    relayed = game_records.has_fide_id(white, black)
    site = servers.site_named(game.tag("site"), game.tag("event"), relayed)
    try:
        record = game_records.circumstances(cells, game.at("result"), days, site, "code", notes)
    except InputError as error:
        faults.add(error)
        return None
    if record.status is Status.PLAYED and file_has_moves and len(moves) < 2:
        note = "Games with a result but no {} are assumed to have been played"
        notes.append(assumption(note, "move by Black" if moves else "moves"))
    if not site and game.tag("site").endswith(" INT"):
        notes.append(warning("The games were online, and FIDE rates only approved hybrid events"))
    if game.open_comment:
        note = "The comment that opens on line {} is never closed, so it ends with its game"
        notes.append(warning(note, game.open_comment))
    play = zlib.crc32(" ".join(moves).encode())  # Books store it, so it must be the same each run.
    hashes = (play, hash(tuple(game.tags.items()))) if len(moves) > 1 else ()
    trace = traces.trace_of(cells, *hashes)
    found = record._replace(
        white=white, black=black, place=game.place, notes=tuple(notes), trace=trace
    )
    return found if white and black else None


def _player(game: PgnGame, cells: Mapping[str, str], side: str, faults: Faults) -> Player | None:
    own = {field: cells[sided] for field, sided in _SIDES[side] if sided in cells}
    try:
        return game_records.side(own, game.at(f"{side}elo"))
    except InputError as error:
        faults.add(error)
        return None
