"""Lichess: where requests go, the token, and a broadcast by its address or its id."""

import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from arpad.formats import broadcast
from arpad.formats.broadcast import Broadcast
from arpad.formats.files import MB
from arpad.model import InputError
from arpad.progress import Progress, silent
from arpad.sources.errors import MissingError

if TYPE_CHECKING:
    from arpad.sources.client import Client

HOME = "https://lichess.org"
PGN, JSON = "application/x-chess-pgn", "application/json"
VISITOR_SECONDS, VISITOR_BYTES = 120, 20 * MB

_ID, _SLUG = "[A-Za-z0-9]{8}", "[^/]+"
_TOURNAMENT = re.compile(rf"/(?:broadcast/{_SLUG}|api/broadcast)/({_ID})(?:\.pgn)?/?")
_ROUND = re.compile(
    rf"/(?:api/broadcast/round|(?:api/)?broadcast/{_SLUG}/{_SLUG})/({_ID})(?:/{_ID})?(?:\.pgn)?/?"
)


class BroadcastId(NamedTuple):
    id: str
    of_a_round: bool | None
    """None for a bare id, which may be a tournament's or a round's."""


def home() -> str:
    return (os.environ.get("ARPAD_LICHESS_URL") or HOME).rstrip("/")


def path_in(address: str) -> str | None:
    """What follows the host, if the address is one of Lichess's."""
    hosts = rf"(?:https?://)?(?:www\.)?lichess\.org|{re.escape(home())}"
    found = re.fullmatch(rf"(?:{hosts})(/[^#]*)(?:#.*)?", address, re.IGNORECASE)
    return found[1] if found else None


def broadcast_at(address: str) -> BroadcastId | None:
    path = (path_in(address) or "").partition("?")[0]
    if found := _ROUND.fullmatch(path):
        return BroadcastId(found[1], True)
    return BroadcastId(found[1], False) if (found := _TOURNAMENT.fullmatch(path)) else None


def address_of(id: str, of_a_round: bool = False) -> str:
    return f"{HOME}/broadcast/{'-/-' if of_a_round else '-'}/{id}"


def broadcast_named(text: str) -> BroadcastId:
    """From what a visitor typed. Only the id is taken from it, so it can lead nowhere else."""
    if found := BroadcastId(text, None) if re.fullmatch(_ID, text) else broadcast_at(text):
        return found
    raise InputError(
        "that is not the address of a Lichess broadcast, and no other is fetched",
        "Copy the address of the tournament or of a round, or download the file and send that",
    )


def client(*, visitor: bool = False, patient: bool = True, progress: Progress = silent) -> "Client":
    """A server's `visitor` must not get what only its operator's token opens."""
    from arpad.sources.client import Client

    if visitor:
        return Client("Lichess", patient=False, seconds=VISITOR_SECONDS, most_bytes=VISITOR_BYTES)
    token = os.environ.get("LICHESS_TOKEN", "").strip()
    if not re.fullmatch("[!-~]*", token):
        raise InputError("LICHESS_TOKEN does not hold a valid token", "Copy it again, or unset it")
    return Client("Lichess", token, patient, progress=progress)


def fetch_broadcast(which: BroadcastId, site: "Client") -> Broadcast:
    if which.of_a_round is None:
        with suppress(MissingError):
            return fetch_broadcast(which._replace(of_a_round=False), site)
    wanted = f"broadcast {which.id}"

    def get(path: str, accept: str) -> bytes:
        return site.get(f"{home()}/api/broadcast/{path}", wanted, accept)

    try:
        if which.of_a_round is False:
            schedule, round, games = broadcast.schedule_in(get(which.id, JSON)), None, which.id
        else:
            schedule = broadcast.schedule_in(get(f"-/-/{which.id}", JSON))
            round, games = schedule.rounds[0], f"round/{which.id}"
            with suppress(MissingError):  # The other rounds say when the event starts and ends.
                schedule = broadcast.schedule_in(get(schedule.id, JSON))
        pgn = get(f"{games}.pgn?clocks=false&comments=false", PGN)
    except MissingError as error:
        remedy = "Check the address. If it shows several sections, choose one and copy its address"
        raise MissingError(error.cause, remedy) from None
    return Broadcast(address_of(which.id, bool(round)), pgn, schedule, round)
