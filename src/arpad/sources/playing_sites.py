"""A user's recent games from Lichess or Chess.com, one request at a time."""

import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from itertools import islice
from typing import Any

import httpx

from arpad.formats.files import MB
from arpad.model import InputError
from arpad.model.values import quote

ADDRESSES = {"Lichess": "https://lichess.org", "Chess.com": "https://api.chess.com"}
WAIT_SECONDS = 30
BACK_OFF_SECONDS = 60
MAX_ANSWER_BYTES = 100 * MB
MAX_MONTHS = 24


def lichess(user: str, games: int) -> str:
    """PGN, newest first."""
    headers = {"Accept": "application/x-chess-pgn"}
    if token := os.environ.get("LICHESS_TOKEN", "").strip():
        if not re.fullmatch(r"[!-~]+", token):
            raise InputError(
                "LICHESS_TOKEN does not hold a valid token", "Copy it again, or unset it"
            )
        headers["Authorization"] = f"Bearer {token}"
    query = {"max": str(games), "perfType": "blitz,rapid,classical"}
    with _client("Lichess", headers) as client:
        data = _get(client, "Lichess", f"/api/games/user/{_checked(user)}", user, query)
    text = data.decode(errors="replace")
    if text.strip() and not re.search(r"(?:1-0|0-1|1/2-1/2|\*)\s*$", text[-30:]):
        raise _broken("Lichess")
    return _some(text, "Lichess", user)


def chesscom(user: str, games: int) -> str:
    """PGN, newest first."""
    with _client("Chess.com", {"Accept": "application/json"}) as client:
        try:
            text = "\n\n".join(islice(_by_month(client, user), games))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise _broken("Chess.com") from None
    return _some(text, "Chess.com", user)


def _by_month(client: httpx.Client, user: str) -> Iterator[str]:
    def get(path: str) -> Any:
        address = f"/pub/player/{_checked(user).lower()}/games/{path}"
        return json.loads(_get(client, "Chess.com", address, user, {}))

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


def _client(site: str, headers: Mapping[str, str]) -> httpx.Client:
    agent = {"User-Agent": f"arpad/{version('arpad')} (chess rating calculator)"}
    return httpx.Client(
        base_url=ADDRESSES[site], headers={**agent, **headers}, timeout=WAIT_SECONDS
    )


def _get(client: httpx.Client, site: str, path: str, user: str, query: Mapping[str, str]) -> bytes:
    try:
        status, data = _once(client, site, path, query)
        if status == httpx.codes.TOO_MANY_REQUESTS:
            time.sleep(BACK_OFF_SECONDS)
            status, data = _once(client, site, path, query)
    except httpx.TimeoutException:
        raise InputError(
            f"{site} was silent for {WAIT_SECONDS} seconds", "Try again later"
        ) from None
    except (httpx.ConnectError, httpx.ProxyError):
        raise InputError(f"{site} cannot be reached", "Check the connection") from None
    except httpx.HTTPError:
        raise _broken(site) from None
    if status == httpx.codes.OK:
        return data
    cause, remedy = {
        401: (f"{site} refuses the token", "Renew LICHESS_TOKEN, or unset it"),
        404: (f"{site} has no user {quote(user)}", "Check the name"),
        410: (f"{site} no longer has {quote(user)}", "Check the name"),
        429: (f"{site} asks for fewer requests", "Try again in a few minutes"),
    }.get(status, (f"{site} answered with status {status}", "Try again later"))
    raise InputError(cause, remedy)


def _once(
    client: httpx.Client, site: str, path: str, query: Mapping[str, str]
) -> tuple[int, bytes]:
    data = bytearray()
    with client.stream("GET", path, params=query) as answer:
        for chunk in answer.iter_bytes():
            data += chunk
            if len(data) > MAX_ANSWER_BYTES:
                cause = f"{site}'s answer is over {MAX_ANSWER_BYTES // MB} MB"
                raise InputError(cause, "Export some games as PGN instead")
    return answer.status_code, bytes(data)


def _broken(site: str) -> InputError:
    return InputError(f"{site}'s answer broke off, or holds no games", "Try again later")


def _some(text: str, site: str, user: str) -> str:
    if not text.strip():
        raise InputError(
            f"{quote(user)} has no recent blitz or rapid games on {site}", "Check the name"
        )
    return text
