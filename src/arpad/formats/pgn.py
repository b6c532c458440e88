"""PGN. Rating needs only the tags, and enough of the moves to see that a game is whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from arpad.events.gathering import GameRecord, Pace, gather
from arpad.formats import dates, fields, time_control
from arpad.formats.files import ReadOptions, Text, truncated
from arpad.formats.results import parse_result, qualified
from arpad.formats.servers import site_named
from arpad.model import InputError, Place, Player, Score, Status, Tournament
from arpad.model.values import clean, quote

_TAG = re.compile(r'\[\s*(\w+)\s+"(.*?)"\s*\](?=\s*(?:$|\[\s*\w+\s+"|[0-9*{;]))\s*')
_TAG_LINE = re.compile(r'^[ \t\ufeff]*\[ *(?:Event|Site|Date|White|Black|Result) +"', re.M | re.I)
_TERMINATION = re.compile(r"(1-0|0-1|1/2-1/2|1/2|½-½|0-0|\*|[+-][/:-]?[+-])$")
_COMMENT_MARK = re.compile(r"[{};]")
_NEXT_GAME = re.compile(r'(?<=[012*])[ \t\ufeff]*(?=\[\w+ ")')
_PLAYER_TAGS = {
    "name": ("",),
    "rating": ("elo",),
    "id": ("fideid",),
    "title": ("title",),
    "federation": ("fed", "country"),
}


@dataclass
class PgnGame:
    """One game of the file: its tags by lower-case name, and its moves without comments."""

    place: Place
    tags: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)

    def tag(self, name: str) -> str:
        text = self.tags.get(name, "")
        return "" if text == "?" else text

    def at(self, tag: str) -> Place:
        return Place(self.place.file, self.lines.get(tag, self.place.line))

    def add_moves(self, moves: str, line: int) -> None:
        if moves.startswith("1.") and self.termination:
            place = Place(self.place.file, line)
            raise InputError("a game starts here without tags", "Restore its tags", place)
        if moves:
            self.moves.append(moves)

    @property
    def termination(self) -> str | None:
        match = _TERMINATION.search(self.moves[-1][-8:]) if self.moves else None
        return match[0] if match else None


def is_pgn(content: str) -> bool:
    return _TAG_LINE.search(content) is not None


def read_pgn(text: Text, source: str, options: ReadOptions) -> list[Tournament]:
    entries = list(entries_in(text.content, source))
    require_whole(entries, text.content)
    spelled = {e.tag(tag): e.at(tag) for e in entries for tag in ("date", "utcdate", "eventdate")}
    days = {} if options.date else dates.settle(spelled, options.date_order)
    has_moves = any(len(entry.moves) > 1 or " " in "".join(entry.moves) for entry in entries)
    records = (
        _record(entry, has_moves, list(text.notes))._replace(
            date=options.date or days.get(entry.tag("date")) or days.get(entry.tag("utcdate")),
            event_date=days.get(entry.tag("eventdate")),
            rough_date=dates.earliest(entry.tag("date")) or dates.earliest(entry.tag("eventdate")),
        )
        for entry in entries
    )
    return gather(records, options.by_month)


def _lines(content: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, broken again where a game starts on the last line of the one before."""
    for number, line in enumerate(content.split("\n"), 1):
        line = line.strip().lstrip("\ufeff")
        for piece in _NEXT_GAME.split(line) if line.find("[", 1) > 0 and '"' in line else (line,):
            yield number, piece


def entries_in(content: str, source: str) -> Iterator[PgnGame]:
    """Split the file into games. A game ends where a tag follows moves or repeats."""
    entry = None
    comment_from = 0
    for number, line in _lines(content):
        if comment_from and line.startswith(('[Event "', '[Result "')):
            break
        at = 0
        while not comment_from and line.startswith("[", at):
            if not (tag := _TAG.match(line, at)):
                raise InputError(
                    f"the tag {quote(line[at:])} is malformed, or the file is truncated",
                    'Write it like [White "Name"], or export the file again',
                    Place(source, number),
                )
            name, at = tag[1].lower(), tag.end()
            if entry is None or entry.moves or name in entry.tags:
                if entry:
                    yield entry
                entry = PgnGame(Place(source, number))
            entry.tags[name] = clean(tag[2].replace('\\"', '"').replace("\\\\", "\\"))
            entry.lines[name] = number
        if entry and line[at:] and (comment_from or not line.startswith(("%", "```"))):
            moves, in_comment = _without_comments(line[at:], bool(comment_from))
            comment_from = (comment_from or number) if in_comment else 0
            entry.add_moves(moves, number)
    if comment_from:
        raise truncated("a comment is never closed", Place(source, comment_from))
    if entry:
        yield entry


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


def require_whole(entries: list[PgnGame], content: str) -> None:
    last = entries[-1]
    terminated = [entry.termination is not None for entry in entries[:-1]]
    if last.termination is None and (
        (terminated and all(terminated))
        or (last.moves and not content.endswith("\n"))
        or "result" not in last.tags
    ):
        raise truncated("the last game does not end with a result", last.place)


def _record(entry: PgnGame, file_has_moves: bool, notes: list[str]) -> GameRecord:
    status, score = _outcome(entry)
    white, black = _player(entry, "white"), _player(entry, "black")
    moves = " ".join(entry.moves).split()
    if status is Status.PLAYED and file_has_moves and len(moves) < 2:
        notes.append("Games with a result but no moves are assumed to have been played")

    site = site_named(entry.tag("site"), white, black)
    if not site and entry.tag("site").endswith(" INT"):
        notes.append("Played online. FIDE rates such games only in approved hybrid events")

    control = time_control.read(entry.tag("timecontrol"), notes, "server" if site else "code")
    # Lichess studies fill the Event tag with each game's own title.
    event = entry.tag("broadcastname") or entry.tag("event")
    if entry.tag("chaptername") and event.endswith(f": {entry.tag('chaptername')}"):
        event = ""
    return GameRecord(
        white,
        black,
        status,
        score,
        entry.place,
        event=event,
        round=fields.round_number(entry.tag("round")),
        pace=Pace.of(control, entry.tag("timecontrol"), entry.tag("eventtype")),
        site=site,
        notes=tuple(notes),
        moves=hash(tuple(moves)) if len(moves) > 1 else None,
    )


def _outcome(entry: PgnGame) -> tuple[Status, Score | None]:
    ending = entry.termination
    status, score = parse_result(entry.tags.get("result", ending or "*"), entry.at("result"))
    if status is not Status.PLAYED:
        return status, score
    if ending in ("1-0", "0-1", "1/2-1/2") and parse_result(ending, entry.place)[1] is not score:
        raise InputError(
            f"the Result tag {quote(entry.tag('result'))} contradicts the moves' end, {ending}",
            "Correct one of the two",
            entry.at("result"),
        )
    return qualified(status, entry.tag("variant"), entry.tag("termination")), score


def _player(entry: PgnGame, colour: str) -> Player | None:
    cells = {
        detail: next(filter(None, (entry.tag(colour + suffix) for suffix in suffixes)), "")
        for detail, suffixes in _PLAYER_TAGS.items()
    }
    return fields.player(cells, entry.at(colour + "elo")) if cells["name"] else None
