"""Chess servers, whose exports carry the server's own ratings."""

import re

SITES = {
    "Lichess": re.compile(r"(https?://)?lichess(\.org)?(/\w{8,12}(/white|/black)?)?/?", re.I),
    "Chess.com": re.compile(r"(https?://)?(www\.)?chess\.com(/(game|live|daily).*)?/?", re.I),
}
GAME_ADDRESS = re.compile(
    r"(?i)^(?:https?://)?(?:lichess\.org/\w{8}(?:\w{4})?(?:/white|/black)?/?"
    r"|(?:www\.)?chess\.com/(?:game|live|daily)\S*[0-9])$"
)
LICHESS_EVENT = re.compile(
    r"(rated|casual) [\w -]+ (game|(tournament|swiss) https://lichess\.org/\S+)", re.I
)
"""How Lichess fills the Event tag, which shows its games where the site is not given."""
SPEEDS = ("ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence")
ONLINE_ONLY = ("ultrabullet", "bullet", "correspondence", "daily")
"""Speeds for which FIDE has no list."""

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


def site_named(site: str, event: str, has_fide_ids: bool) -> str | None:
    """The server that a game was played on. A relayed game names one too, but has FIDE ids."""
    if has_fide_ids or not (site or event):
        return None
    named = (name for name, address in SITES.items() if address.fullmatch(site))
    return next(named, "Lichess" if LICHESS_EVENT.fullmatch(event) else None)
