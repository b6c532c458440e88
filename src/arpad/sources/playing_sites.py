"""A user's recent games from Lichess or Chess.com."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from arpad.model import InputError
from arpad.model.values import quote
from arpad.sources import lichess as lichess_site
from arpad.sources.client import Client

CHESSCOM = "https://api.chess.com"
MAX_MONTHS = 24


def lichess(user: str, games: int, visitor: bool = False) -> str:
    """PGN, newest first."""
    site, query = (
        lichess_site.client(visitor=visitor),
        f"max={games}&perfType=blitz,rapid,classical",
    )
    address = f"{lichess_site.home()}/api/games/user/{_checked(user)}?{query}"
    text = site.get(address, f"user {quote(user)}", lichess_site.PGN).decode(errors="replace")
    if text.strip() and not re.search(r"(?:1-0|0-1|1/2-1/2|\*)\s*$", text[-30:]):
        raise site.broken()
    return _some(text, site, user)


def chesscom(user: str, games: int, visitor: bool = False) -> str:
    """PGN, newest first."""
    site = Client("Chess.com", patient=not visitor)
    try:
        text = "\n\n".join(islice(_by_month(site, user), games))
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise site.broken() from None
    return _some(text, site, user)


def _by_month(site: Client, user: str) -> Iterator[str]:
    def get(path: str) -> Any:
        address = f"{CHESSCOM}/pub/player/{_checked(user).lower()}/games/{path}"
        return json.loads(site.get(address, f"user {quote(user)}", "application/json"))

    # Only the month is taken from each address, so that an answer cannot send us elsewhere.
    months = [
        m[0] for each in get("archives")["archives"] if (m := re.search(r"\d{4}/\d\d$", each))
    ]
    for month in sorted(months, reverse=True)[:MAX_MONTHS]:
        for game in sorted(get(month)["games"], key=lambda game: game.get("end_time", 0))[::-1]:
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
        raise InputError(cause, "Check the name")
    return text
