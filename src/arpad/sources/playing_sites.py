"""A user's recent games from Lichess or Chess.com."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from arpad.formats.files import Text
from arpad.model import InputError
from arpad.model.messages import warning
from arpad.model.values import quote, some
from arpad.sources import lichess as lichess_site
from arpad.sources.client import Client
from arpad.sources.errors import MissingError

CHESSCOM = "https://api.chess.com"
MAX_MONTHS = 24

_NOT_AS_EXPECTED = ValueError, KeyError, TypeError, AttributeError, RecursionError


def lichess(user: str, games: int, visitor: bool = False) -> Text:
    """PGN, newest first."""
    site, api = lichess_site.client(visitor=visitor), f"{lichess_site.home()}/api"
    query = f"max={games}&perfType=blitz,rapid,classical&clocks=true"
    address = f"{api}/games/user/{_checked(user)}?{query}"
    with _telling_closed(site, user, lambda: _json(site, f"{api}/user/{user}", user)["disabled"]):
        text = site.get(address, f"user {quote(user)}", lichess_site.PGN).decode(errors="replace")
        if text.strip() and not re.search(r"(?:1-0|0-1|1/2-1/2|\*)\s*$", text[-30:]):
            raise site.broken()
        return Text(_some(text, site, user), ())


def chesscom(user: str, games: int, visitor: bool = False) -> Text:
    """PGN, newest first."""
    site, missing = Client("Chess.com", patient=not visitor), list[str]()
    home = f"{CHESSCOM}/pub/player/{_checked(user).lower()}"
    with _telling_closed(
        site, user, lambda: _json(site, home, user)["status"].startswith("closed")
    ):
        try:
            text = "\n\n".join(islice(_by_month(site, home, user, missing), games))
        except InputError:
            raise
        except _NOT_AS_EXPECTED:
            raise site.broken() from None
        cause = f"Chess.com lists games in {some(missing)}, but did not send them"
        if missing and not text:
            raise MissingError(cause, "Try again later")
        return Text(_some(text, site, user), (warning("{}", cause),) * bool(missing))


def _json(site: Client, address: str, user: str) -> Any:
    return json.loads(site.get(address, f"user {quote(user)}", "application/json"))


@contextmanager
def _telling_closed(site: Client, user: str, is_closed: Callable[[], object]) -> Iterator[None]:
    """A closed account has no games, like an unknown one. Only its profile tells them apart."""
    try:
        yield
    except MissingError:
        closed: object = False
        with suppress(InputError, *_NOT_AS_EXPECTED):
            closed = is_closed()
        if not closed:
            raise
        raise MissingError(
            f"the account {quote(user)} is closed, and {site.site} does not send its games",
            "If you saved the games before, give those",
        ) from None


def _by_month(site: Client, home: str, user: str, missing: list[str]) -> Iterator[str]:
    # Only the month is taken from each address, so that an answer cannot send us elsewhere.
    addresses = _json(site, f"{home}/games/archives", user)["archives"]
    months = [m[0] for each in addresses if (m := re.search(r"\d{4}/\d\d$", each))]
    for month in sorted(months, reverse=True)[:MAX_MONTHS]:
        try:
            games = _json(site, f"{home}/games/{month}", user)["games"]
        except MissingError:
            missing.append(month.replace("/", "-"))
            continue
        for game in sorted(games, key=lambda game: game.get("end_time", 0))[::-1]:
            if (
                game["rules"] == "chess"
                and game["time_class"] in ("blitz", "rapid")
                and game.get("pgn")
            ):
                yield game["pgn"]


def _checked(user: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,50}", user):
        raise InputError(f"{quote(user)} is not a user name", "Use letters, digits, - and _")
    return user


def _some(text: str, site: Client, user: str) -> str:
    if not text.strip():
        cause = f"{quote(user)} has no recent blitz or rapid games on {site.site}"
        raise MissingError(cause, "Check the name")
    return text
