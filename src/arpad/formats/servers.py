"""Chess servers, whose exports carry the server's own ratings."""

import re

from arpad.model import Player

SITES = {
    "Lichess": re.compile(r"(https?://)?lichess(\.org)?(/\w{8,12}(/white|/black)?)?/?", re.I),
    "Chess.com": re.compile(r"(https?://)?(www\.)?chess\.com(/(game|live|daily).*)?/?", re.I),
}

# Each speed ends just under these seconds.
_LIMITS = {
    "Lichess": {"ultrabullet": 30, "bullet": 180, "blitz": 480, "rapid": 1500, "classical": 21_600},
    "Chess.com": {"bullet": 180, "blitz": 600, "rapid": 86_400},
}


def seconds_of(base: int, increment: int) -> int:
    """A server measures a clock over 40 moves."""
    return base + 40 * increment


def speed_on(site: str, seconds: int) -> str:
    speeds = (speed for speed, limit in _LIMITS[site].items() if seconds < limit)
    return next(speeds, "correspondence")


def site_named(text: str, *players: Player | None) -> str | None:
    """The server that a game's site names. A relayed game names one too, but has FIDE ids."""
    if not text or any(player and player.fide_id for player in players):
        return None
    return next((name for name, address in SITES.items() if address.fullmatch(text)), None)
