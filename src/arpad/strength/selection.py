"""The games of a text that are to be judged, from the oldest to the newest."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arpad.formats import dates
from arpad.formats.pgn import PgnGame
from arpad.model import InputError, Place, values
from arpad.model.messages import Message, warning
from arpad.strength import games, pasted, sides
from arpad.strength.games import ParsedGame

MAX_GAMES = 20_000


class SelectedGame(NamedTuple):
    number: int
    entry: PgnGame
    day: dt.date | None
    side: int | None
    parsed: ParsedGame


class Selection(NamedTuple):
    player: str | None
    games: list[SelectedGame]
    left_out: Counter[str]
    """By the reason."""
    notes: list[str]


class Wishes(NamedTuple):
    player: str | None
    side: str | None
    limit: int | None
    speed: str | None
    date_order: str | None


def selected(text: str, place: Place | None, wishes: Wishes) -> Selection:
    given, one_is_cut = pasted.read(text, place.file if place else "the games")
    entries = [game.header for game in given]
    if not entries:
        remedy = "Give PGN, or just the moves in English notation, such as 1. e4 e5 2. Nf3"
        raise InputError("no games were found", remedy, place)
    player, colours, remarks = sides.chosen(entries, wishes.player, wishes.side, one_is_cut)
    only_theirs = wishes.player is not None or wishes.side is not None
    theirs = [n for n, colour in enumerate(colours) if colour is not None or not only_theirs]
    kept, notes = theirs[: wishes.limit], list(remarks)
    if len(kept) > MAX_GAMES:
        remedy = Message("Give a shorter file, or a {limit}")
        raise InputError(f"there are over {MAX_GAMES:,} games", remedy, place)

    days = _days([entries[n] for n in kept], wishes.date_order, notes)
    found = [
        SelectedGame(
            number=n + 1,
            entry=entries[n],
            day=days.get(date_of(entries[n])),
            side=colours[n],
            parsed=games.parsed(given[n], wishes.speed),
        )
        for n in kept
    ]
    if one_is_cut:
        notes.append(warning("The last game breaks off before its result, so it is left out"))
    if doubtful := [n + 1 for n in kept if given[n].has_doubtful_remark]:
        cause = "Some moves stand among other words, and were taken for a remark, in game {}"
        notes.append(warning(cause, values.some(doubtful)))
    left_out = {
        "not the chosen player's": len(entries) - len(theirs),
        f"after the first {len(kept):,}, which is the limit": len(theirs) - len(kept),
        "cut off before its result": int(one_is_cut),
    }
    return Selection(player, _in_order(found), +Counter(left_out), notes)


def date_of(game: PgnGame) -> str:
    return game.tag("utcdate") or game.tag("date")


def _days(entries: Sequence[PgnGame], order: str | None, notes: list[str]) -> dict[str, dt.date]:
    """The figures do not depend on the dates, so a bad one costs only the order and the trend."""
    texts = {date_of(game): game.at("date") for game in entries}
    readable = {text: place for text, place in texts.items() if dates.readings(text)}
    try:
        return dates.settle(readable, dates.parse_order(order))
    except dates.DateError:
        cause = "The dates do not show whether the day or the month is first, so they are not used"
        notes.append(warning(cause + ". Say which it is with {date_order}"))
        return {}


def _time(game: PgnGame) -> list[int]:
    text = game.tag("utctime") or game.tag("starttime") or game.tag("time")
    return [int(part) for part in re.findall("[0-9]{1,2}", text[:8])]


def _in_order(found: list[SelectedGame]) -> list[SelectedGame]:
    """In a file that starts with its newest day, each day's games are taken to run backward too."""
    days = [game.day for game in found if game.day]
    dated = [game for game in found if game.day][:: -1 if days and days[0] > days[-1] else 1]
    dated.sort(key=lambda game: (game.day, _time(game.entry)))
    return dated + [game for game in found if not game.day]
