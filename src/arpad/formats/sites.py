"""Chess servers, whose exports carry the server's own ratings."""

import re

from arpad.model import Player

SITES = {
    "Lichess": re.compile(r"(https?://)?lichess(\.org)?(/\w{8,12}(/white|/black)?)?/?", re.I),
    "Chess.com": re.compile(r"(https?://)?(www\.)?chess\.com(/(game|live|daily).*)?/?", re.I),
}


def site_named(text: str, *players: Player | None) -> str | None:
    """The server that a game's site names. A relayed game names one too, but has FIDE ids."""
    if not text or any(player and player.fide_id for player in players):
        return None
    return next((name for name, address in SITES.items() if address.fullmatch(text)), None)
