"""What a PGN's tags and a table's columns say about one game.

Both are first put under the field names of `columns`. The fast scanner follows these rules too.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from arpad.formats import dates, fields, marks, time_control
from arpad.formats.results import BOTH_LOSE, Outcome, parse_result
from arpad.formats.time_control import Origin
from arpad.model import (
    InputError,
    Place,
    Player,
    RatingType,
    Score,
    Status,
    TimeControl,
    Tournament,
    Trace,
)
from arpad.model.values import is_blank, quote, types_named

_PLAYER_TAGS = {
    "name": ("",),
    "rating": ("elo",),
    "fide_id": ("fideid",),
    "title": ("title",),
    "federation": ("fed", "country"),
    "time_control": ("timecontrol",),
}
PGN_TAGS = {
    **{
        f"{side}_{field}": tuple(side + suffix for suffix in suffixes)
        for side in ("white", "black")
        for field, suffixes in _PLAYER_TAGS.items()
    },
    **{field: (field,) for field in ("event", "site", "date", "round", "variant", "termination")},
    **{field: (field,) for field in ("result", "rated", "fen")},
    "address": ("gameid", "link", "gameurl"),
    "broadcast": ("broadcastname",),
    "chapter": ("chaptername",),
    "event_date": ("eventdate",),
    "utc_date": ("utcdate",),
    "clock": ("utctime",),
    "stamp": ("gamestarttime", "starttime", "time"),
    "end_stamp": ("gameendtime", "endtime"),
    "time_control": ("timecontrol",),
    "type": ("eventtype",),
}
"""The tags that give each field, in lower case. The first that has a value is used."""

PACE_FIELDS = "time_control", "white_time_control", "black_time_control", "type"
DECIDED = "1-0", "0-1", "1/2-1/2", "1/2-0", "0-1/2"
DAY_FIELDS = ("date", "utc_date", "moment")
"""A game's day is the first of these that gives one, so that it is the day where it was played."""


class Pace(NamedTuple):
    """What a record says of its rate of play."""

    time_control: TimeControl | None
    type: RatingType | None
    unread: str = ""
    """A time control that was not understood, which still sets its games apart."""


class GameRecord(NamedTuple):
    """One game as a file gives it, before it is known who is who."""

    white: Player | None
    black: Player | None
    place: Place
    trace: Trace
    status: Status
    score: Score | None
    black_score: Score | None = None
    event: str = ""
    event_date: dt.date | None = None
    date: dt.date | None = None
    rough_date: dt.date | None = None
    """The earliest meaning of a date that lacks its day."""
    round: int | None = None
    pace: Pace | None = None
    site: str | None = None
    notes: tuple[str, ...] = ()
    details: Tournament | None = None
    """What the rows above a table of pairings say about the event."""
    colours_known: bool = True


def date_fields(present: Mapping[str, object]) -> list[str]:
    """The fields to read dates from. A time stamp serves only in a table that has no date."""
    days = [field for field in DAY_FIELDS if field in present]
    return [*(days[:-1] if "moment" in days[1:] else days), *({"event_date"} & present.keys())]


def event_name(event: str, broadcast: str, chapter: str) -> str:
    """Lichess's studies fill the Event tag with each game's own title, which names no event."""
    name = broadcast or event
    return "" if chapter and name.endswith(f": {chapter}") else name


def pace_of(cells: Mapping[str, str], origin: Origin, notes: list[str]) -> Pace | None:
    """From a game's time control, or each side's, and from what it says of its type."""
    shared, white, black, label = (cells.get(field, "") for field in PACE_FIELDS)
    clocks = [clock for clock in dict.fromkeys((white or shared, black or shared)) if clock]
    controls = [each for clock in clocks if (each := time_control.read(clock, notes, origin))]
    if clocks and len(controls) == len(clocks):
        control, unread = time_control.of_both_sides(controls[0], controls[-1]), ""
    else:
        control, unread = None, " ".join(filterfalse(is_blank, clocks))
    kinds = types_named(f"{label} {unread}") if label or unread else []
    return (
        Pace(control, kinds[0] if kinds else None, unread) if control or kinds or unread else None
    )


def outcome(cells: Mapping[str, str], place: Place) -> Outcome:
    """What became of a game, in whichever variant. `ending` is the result after the moves."""
    result, ending = cells.get("result", ""), cells.get("ending", "")
    # Without moves, 0-0 is a double forfeit.
    both_lose = (result or ending) == "0-0" and cells.get("moved") == "yes"
    found = BOTH_LOSE if both_lose else parse_result(result or ending, place)
    if found.status is not Status.PLAYED:
        return found
    # PGN has no ending for an arbiter's ½-0, so any may follow the moves of such a game.
    if found.black_score is None and ending in DECIDED and parse_result(ending, place) != found:
        cause = f"the Result tag {quote(result)} contradicts the moves' end, {ending}"
        raise InputError(cause, "Correct one of the two", place)
    status = marks.status_of(cells, place)
    return found if status is Status.PLAYED else found._replace(status=status)


def side(cells: Mapping[str, str], place: Place) -> Player:
    """One of a game's two players. One who has an id but no name goes by the id."""
    player = fields.player(cells, place)
    return (
        replace(player, name=str(player.id)) if player.id and player.name in ("", "?") else player
    )


def has_fide_id(white: Player | None, black: Player | None) -> bool:
    return bool((white and white.fide_id) or (black and black.fide_id))


def circumstances(
    cells: Mapping[str, str],
    place: Place,
    days: Mapping[str, dt.date],
    site: str | None,
    origin: Origin,
    notes: list[str],
) -> GameRecord:
    """A record without its players and its trace. `days` has the meaning of the file's dates."""

    def cell(field: str) -> str:
        return cells.get(field, "")

    pace = pace_of(cells, "server" if site else origin, notes)
    status, score, black_score = outcome(cells, place)
    if status is Status.PLAYED:
        status = marks.variant_status(marks.variant_of(cell("variant"), cell("fen")))
    return GameRecord(
        None,
        None,
        place,
        Trace(),
        status,
        score,
        black_score,
        event=event_name(cell("event"), cell("broadcast"), cell("chapter")),
        event_date=days.get(cell("event_date")),
        date=next(filter(None, (days.get(cell(field)) for field in DAY_FIELDS)), None),
        rough_date=dates.earliest(cell("date")) or dates.earliest(cell("event_date")),
        round=fields.round_number(cell("round")),
        pace=pace,
        site=site,
        notes=tuple(notes),
        colours_known=not cell("uncoloured"),
    )
