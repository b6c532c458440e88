"""A game's result written as one value, from White's side."""

import re
from functools import lru_cache

from arpad.model import InputError, Place, Score, Status
from arpad.model.values import quote, score_of

_WORDS: dict[str, tuple[Status, Score | None]] = {
    **dict.fromkeys(["", "*", "?", "-", "adj", "adjourned"], (Status.UNFINISHED, None)),
    **dict.fromkeys(["white", "whitewins", "whitewon"], (Status.PLAYED, Score.WIN)),
    **dict.fromkeys(["black", "blackwins", "blackwon", "b"], (Status.PLAYED, Score.LOSS)),
    **dict.fromkeys(["+-", "+--", "+/-", "+"], (Status.FORFEIT, Score.WIN)),
    **dict.fromkeys(["-+", "--+", "-/+"], (Status.FORFEIT, Score.LOSS)),
    **dict.fromkeys(["--", "---", "-/-", "0-0", "forfeit"], (Status.FORFEIT, None)),
    **dict.fromkeys(["remis", "remi", "tablas", "patta"], (Status.PLAYED, Score.DRAW)),
    "bye": (Status.BYE, None),
}
HALF_IN_CYRILLIC = "ѕ"
"""Windows-1251's letter for the byte of ½. Where that is a file's only accent, either fits."""

ORTHODOX = {"", "standard", "chess", "normal", "?", "-"}
_FORFEIT_MARK = re.compile(r"(?<=[01])\(?(?:forfeit|ff?|k|def|w/?o)\)?")


@lru_cache(maxsize=256)
def _outcome(text: str) -> tuple[Status, Score | None] | None:
    text = re.sub(r"[:\u2010-\u2015\u2212]", "-", re.sub(r"[\s']", "", text.lower()))
    text = text.replace(HALF_IN_CYRILLIC, "½")
    text, forfeit = _FORFEIT_MARK.subn("", text)
    if text in _WORDS:
        return _WORDS[text]
    white, dash, black = text.partition("-")
    score = score_of(white)
    if score is None or (dash and score_of(black) is not score.opposite):
        return None
    return Status.FORFEIT if forfeit else Status.PLAYED, score


def is_result(text: str) -> bool:
    return _outcome(text[:40]) is not None


def parse_result(text: str, place: Place) -> tuple[Status, Score | None]:
    if outcome := _outcome(text[:40]):
        return outcome
    remedy = "Write 1-0, 1/2-1/2 or 0-1; +/- or -/+ for a forfeit; * for an unfinished game"
    if re.search(r"\d{4}-\d\d|[A-Za-z]{3}-\d|\d-[A-Za-z]{3}|:00", text):
        remedy = f"A spreadsheet may have made a date of it; format the column as text. {remedy}"
    raise InputError(f"{quote(text)} is an unknown result", remedy, place)


def how_it_ended(forfeit: str, termination: str) -> str:
    """A table may mark forfeits in a column of their own."""
    return termination if forfeit.lower() in ("", "no", "n", "false", "0", "-") else "forfeit"


def qualified(status: Status, variant: str, termination: str) -> Status:
    """A result's status, given what the file says of the kind of chess and of how it ended."""
    if status is not Status.PLAYED:
        return status
    if variant.lower() not in ORTHODOX:
        return Status.VARIANT
    # "Time forfeit" is a played game, lost on time.
    how = termination.lower()
    unplayed = (
        re.search(r"\b(forfeit|unplayed|default|walkover|no.show)", how) and "time" not in how
    )
    return Status.FORFEIT if unplayed else status
