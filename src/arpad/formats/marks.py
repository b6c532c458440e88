"""How a file marks a game that does not count: as unplayed, as casual, or as a variant."""

import re
from collections.abc import Mapping

from arpad.model import InputError, Place, Status
from arpad.model.values import is_blank, quote

FIELDS = "forfeit", "termination", "rated", "casual", "type", "mode", "event", "moved"
"""All that `status_of` reads."""
CHESS_960, FROM_POSITION = "Chess960", "From Position"
CASUAL_EVENT = re.compile(
    r"(?i)^(?:casual|(?:fics )?(?:casual|unrated) (?:[\w -]+ )?"
    r"(?:games?|(?:tournament|swiss|simul) https://lichess\.org/\S+))$"
)
"""As servers fill the Event tag. An "Unrated section" or a "Casual Chess Open" may be rated."""
CASUAL_TYPE = re.compile(r"\b(?:casual|unrated|no[nt].?rated|simul\w*)\b", re.I)
UNPLAYED = re.compile(
    r"\b(?:forfeit(?:ed)?|unplayed|not.played|default(?:ed)?|walkover|w/o|ff|kampflos|no.show|bye)\b",
    re.I,
)
NO_START = re.compile(r"(?i)abandoned|aborted|no.?start")
"""Lichess's words for a game in which a player never moved."""

_ORTHODOX = re.compile(
    r"(?i)(?:(?:standard|chess|normal|classical|orthodox|rapid|blitz|fide|uscf|ecf|laws|of|rules)\W*)+"
)
_WINNER = re.compile(r"^.*(?= won )")
_FIRST_POSITION = re.compile(r"([a-z]{8})/p{8}/8/8/8/8/P{8}/([A-Z]{8})(?: w.*)?")
ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x", "✓", "✔"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "-"), False
)
_WORDS = {
    "forfeit": ANSWERS | dict.fromkeys(("forfeit", "ff", "default", "walkover", "w/o"), True),
    "rated": ANSWERS | {"rated": True, "fide": True, "unrated": False, "casual": False},
    "casual": ANSWERS | {"rated": False, "unrated": True, "casual": True},
}
YES_OR_NO = tuple(_WORDS)


def answer(field: str, text: str, place: Place) -> bool | None:
    """What a cell of one of the `YES_OR_NO` fields says. None is an empty cell."""
    said = _WORDS[field].get(text.lower())
    if said is None and (not is_blank(text) or (field, text) == ("forfeit", "?")):
        what = "a forfeit" if field == "forfeit" else field
        cause = f"{quote(text)} does not say whether the game is {what}"
        raise InputError(cause, "Write yes or no", place)
    return said


def status_of(cells: Mapping[str, str], place: Place) -> Status:
    """For a game that has a result. `moved` is "yes" or "no" if it is known whether both moved."""
    forfeit, rated, casual = (answer(field, cells.get(field, ""), place) for field in YES_OR_NO)
    ended = _WINNER.sub("", cells.get("termination", ""))  # Chess.com names the winner here.
    # "Time forfeit" is a played game, lost on time.
    if forfeit or (UNPLAYED.search(ended) and "time" not in ended.lower()):
        return Status.FORFEIT
    labelled = CASUAL_TYPE.search(f"{cells.get('type', '')} {cells.get('mode', '')} {ended}")
    if casual or rated is False or labelled or CASUAL_EVENT.match(cells.get("event", "")):
        return Status.CASUAL
    # Chess.com calls any game abandoned that a player leaves, so there only the moves can tell.
    moved = cells.get("moved")
    no_start = NO_START.search(ended) if moved == "no" else not moved and NO_START.fullmatch(ended)
    return Status.NO_MOVES if no_start else Status.PLAYED


def variant_of(variant: str, fen: str) -> str:
    """The variant that a game names, or that its first position shows. It is empty for chess."""
    if not (is_blank(variant) or _ORTHODOX.fullmatch(variant)):
        return variant
    if is_blank(fen):
        return ""
    rows = _FIRST_POSITION.fullmatch(fen)
    if not (rows and rows[1].upper() == rows[2] and sorted(rows[1]) == sorted("rnbqkbnr")):
        return FROM_POSITION
    return "" if rows[1] == "rnbqkbnr" else CHESS_960


def variant_status(variant: str) -> Status:
    """For a game that was played, from what `variant_of` gives."""
    if variant.lower().replace(" ", "") == "fromposition":
        return Status.SET_UP
    return Status.VARIANT if variant else Status.PLAYED
