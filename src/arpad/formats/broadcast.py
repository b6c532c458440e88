"""A Lichess broadcast: its games, and the JSON that describes its tournament and rounds."""

import datetime as dt
import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from arpad.formats import trf_header
from arpad.formats.files import Upload
from arpad.model import EventFormat, InputError, RatingType
from arpad.model.values import clean, types_named


class BroadcastRound(NamedTuple):
    id: str
    name: str
    day: dt.date | None
    rated: bool
    finished: bool


class Schedule(NamedTuple):
    """What the JSON says of a broadcast's tournament."""

    id: str
    name: str
    rounds: tuple[BroadcastRound, ...]
    whole: bool
    """Whether those are all its rounds."""
    days: tuple[dt.date, ...]
    """Its own first and last day, as far as it gives them."""
    has_time_zone: bool
    type: RatingType | None
    time_control: str
    format: EventFormat


@dataclass(frozen=True)
class Broadcast(Upload):
    """The PGN of a tournament, or of its one `round`."""

    schedule: Schedule
    round: BroadcastRound | None

    @property
    def has_games(self) -> bool:
        """A round that is not paired yet has a game without players."""
        return re.search(rb'\[White "(?!\??")', self.data) is not None

    @property
    def is_over(self) -> bool:
        rounds = [self.round] if self.round else self.schedule.rounds
        return bool(rounds) and all(each.finished for each in rounds)


def schedule_in(data: bytes) -> Schedule:
    """From the JSON of a tournament, or of one round."""
    try:
        return _schedule(json.loads(data))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        cause = "Lichess's description of the broadcast is cut short, or is not as documented"
        raise InputError(cause, "Try again later, or download the PGN and give that") from None


def _schedule(answer: Any) -> Schedule:
    tour = answer["tour"]
    info = tour.get("info") or {}
    zone = _zone(info.get("timeZone") or "")

    def day(milliseconds: int) -> dt.date:
        moment = dt.datetime(1970, 1, 1, tzinfo=dt.UTC) + dt.timedelta(milliseconds=milliseconds)
        return moment.astimezone(zone or dt.UTC).date()

    rounds = []
    for each in answer["rounds"] if "rounds" in answer else [answer["round"]]:
        # A round that follows straight on from the one before has no time of its own.
        moment = each.get("startsAt") or each.get("finishedAt")
        rounds.append(
            BroadcastRound(
                id=clean(each["id"]),
                name=clean(each["name"]),
                day=day(moment) if moment else None,
                rated=each.get("rated") is not False,
                finished=bool(each.get("finishedAt") or each.get("finished")),
            )
        )
    if not re.fullmatch("[A-Za-z0-9]+", tour["id"]):
        raise ValueError(tour["id"])
    # Older answers spell the key fideTc.
    kinds = types_named(info.get("fideTC") or info.get("fideTc") or "")
    return Schedule(
        id=tour["id"],
        name=clean(tour["name"]),
        rounds=tuple(rounds),
        whole="rounds" in answer,
        days=tuple(map(day, tour.get("dates") or ())),
        has_time_zone=zone is not None,
        type=kinds[0] if kinds else None,
        time_control=clean(info.get("tc") or ""),
        format=trf_header.stated_format("", info.get("format") or ""),
    )


def _zone(name: str) -> dt.tzinfo | None:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        return None
