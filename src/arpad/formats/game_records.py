"""What a PGN's tags and a table's columns say about one game.

Both are first put under the field names of `columns`. The fast scanner follows these rules too.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from arpad.formats import dates, fields, time_control
from arpad.formats.results import how_it_ended, parse_result, qualified
from arpad.formats.time_control import Origin
from arpad.model import InputError, Place, Player, RatingType, Score, Status, TimeControl
from arpad.model.values import is_blank, quote, types_named

_PLAYER_TAGS = {
    "name": ("",),
    "rating": ("elo",),
    "fide_id": ("fideid",),
    "title": ("title",),
    "federation": ("fed", "country"),
}
PGN_TAGS = {
    **{
        f"{side}_{field}": tuple(side + suffix for suffix in suffixes)
        for side in ("white", "black")
        for field, suffixes in _PLAYER_TAGS.items()
    },
    **{field: (field,) for field in ("event", "site", "date", "round", "variant", "termination")},
    "result": ("result",),
    "broadcast": ("broadcastname",),
    "chapter": ("chaptername",),
    "event_date": ("eventdate",),
    "utc_date": ("utcdate",),
    "clock": ("utctime",),
    "stamp": ("gamestarttime", "starttime", "time", "gameendtime", "endtime"),
    "time_control": ("timecontrol",),
    "type": ("eventtype",),
}
"""The tags that give each field, in lower case. The first that has a value is used."""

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
    status: Status
    score: Score | None
    place: Place
    event: str = ""
    event_date: dt.date | None = None
    date: dt.date | None = None
    rough_date: dt.date | None = None
    """The earliest meaning of a date that lacks its day."""
    round: int | None = None
    pace: Pace | None = None
    site: str | None = None
    notes: tuple[str, ...] = ()
    play: int | None = None
    """A hash of the moves and time stamps, where the file has moves."""


def date_fields(present: Mapping[str, object]) -> list[str]:
    """The fields to read dates from. A time stamp serves only in a table that has no date."""
    days = [field for field in DAY_FIELDS if field in present]
    return [*(days[:-1] if "moment" in days[1:] else days), *({"event_date"} & present.keys())]


def event_name(event: str, broadcast: str, chapter: str) -> str:
    """Lichess's studies fill the Event tag with each game's own title, which names no event."""
    name = broadcast or event
    return "" if chapter and name.endswith(f": {chapter}") else name


def pace_of(clock: str, label: str, origin: Origin, notes: list[str]) -> Pace | None:
    """From a game's time control, and from what it says of its type."""
    control = time_control.read(clock, notes, origin)
    kinds = types_named(f"{label} {'' if control else clock}") if label or clock else []
    unread = "" if control or is_blank(clock) else clock
    return (
        Pace(control, kinds[0] if kinds else None, unread) if control or kinds or unread else None
    )


def outcome(cells: Mapping[str, str], place: Place) -> tuple[Status, Score | None]:
    """The game's status and White's score. The field `ending` is the result after the moves."""
    result, ending = cells.get("result", ""), cells.get("ending", "")
    status, score = parse_result(result or ending, place)
    decided = ending in ("1-0", "0-1", "1/2-1/2")
    if status is Status.PLAYED and decided and parse_result(ending, place)[1] is not score:
        cause = f"the Result tag {quote(result)} contradicts the moves' end, {ending}"
        raise InputError(cause, "Correct one of the two", place)
    how = how_it_ended(cells.get("forfeit", ""), cells.get("termination", ""))
    return qualified(status, cells.get("variant", ""), how), score


def side(cells: Mapping[str, str], place: Place) -> Player:
    """One of a game's two players. One who has an id but no name goes by the id."""
    player = fields.player(cells, place)
    return (
        replace(player, name=str(player.id)) if player.id and player.name in ("", "?") else player
    )


def circumstances(
    cells: Mapping[str, str],
    place: Place,
    days: Mapping[str, dt.date],
    site: str | None,
    origin: Origin,
    notes: list[str],
) -> GameRecord:
    """A game's record without its players. `days` has the meaning of each of the file's dates."""

    def cell(field: str) -> str:
        return cells.get(field, "")

    pace = pace_of(cell("time_control"), cell("type"), "server" if site else origin, notes)
    return GameRecord(
        None,
        None,
        *outcome(cells, place),
        place,
        event=event_name(cell("event"), cell("broadcast"), cell("chapter")),
        event_date=days.get(cell("event_date")),
        date=next(filter(None, (days.get(cell(field)) for field in DAY_FIELDS)), None),
        rough_date=dates.earliest(cell("date")) or dates.earliest(cell("event_date")),
        round=fields.round_number(cell("round")),
        pace=pace,
        site=site,
        notes=tuple(notes),
    )
