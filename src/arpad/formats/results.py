"""A game's result written as one value, from White's side."""

import re
from functools import lru_cache
from typing import NamedTuple

from arpad.formats import files
from arpad.model import InputError, Place, Score, Status
from arpad.model.messages import warning
from arpad.model.values import count, quote, score_of


class Outcome(NamedTuple):
    status: Status
    score: Score | None
    black_score: Score | None = None
    """Only where it is not the opposite of White's."""


BOTH_LOSE = Outcome(Status.PLAYED, Score.LOSS, Score.LOSS)
SCORE_TEXTS = {Score.WIN: "1", Score.DRAW: "1/2", Score.LOSS: "0"}
"""As PGN writes each side of a result."""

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
_BOTH_SCORES = re.compile(
    rf"(?i)[0-9.,/{files.HALVES}=]+ ?[a-z]{{0,2}} ?[-:\u2010-\u2015\u2212] ?[0-9.{files.HALVES}=]"
    r"|[+-] ?[-:/]? ?[+-]"
)
_FORFEIT_MARK = re.compile(r"(?<=[01])\(?(?:forfeit|ff?|k|def|w/?o)\)?")


@lru_cache(maxsize=256)
def _outcome(text: str) -> Outcome | None:
    text = re.sub(r"[:\u2010-\u2015\u2212]", "-", re.sub(r"[\s']", "", text.lower()))
    text = re.sub(f"[{files.HALVES}]", "½", text)
    text, forfeit = _FORFEIT_MARK.subn("", text)
    if text in _WORDS:
        return Outcome(*_WORDS[text])
    white, dash, black = text.partition("-")
    score, theirs = score_of(white), score_of(black)
    if {score, theirs} == {Score.DRAW, Score.LOSS} and not forfeit:  # An arbiter's penalty.
        return Outcome(Status.PLAYED, score, theirs)
    if score is None or (dash and theirs is not score.opposite):
        return None
    return Outcome(Status.FORFEIT if forfeit else Status.PLAYED, score)


def outcome_of(text: str) -> Outcome | None:
    return _outcome(text[:40])


def is_result(text: str) -> bool:
    return outcome_of(text) is not None


def gives_both_scores(text: str) -> bool:
    """As 1-0 and +/- do, and 1 and "won" do not."""
    return _BOTH_SCORES.match(text[:40]) is not None


def reversed_outcome(outcome: Outcome) -> Outcome:
    """From the other side."""
    status, score, theirs = outcome
    if score is None:
        return outcome
    return Outcome(status, score.opposite) if theirs is None else Outcome(status, theirs, score)


def text_of(outcome: Outcome) -> str:
    """A spelling that reads as this outcome."""
    status, score, theirs = outcome
    if score is None:
        return {Status.BYE: "bye", Status.FORFEIT: "forfeit"}.get(status, "*")
    if status is Status.FORFEIT:
        return {Score.WIN: "+/-", Score.LOSS: "-/+"}.get(score, "forfeit")
    return f"{SCORE_TEXTS[score]}-{SCORE_TEXTS[score.opposite if theirs is None else theirs]}"


def reversed_text(text: str) -> str:
    outcome = outcome_of(text)
    return text_of(reversed_outcome(outcome)) if outcome and text else text


def parse_result(text: str, place: Place) -> Outcome:
    if outcome := outcome_of(text):
        return outcome
    raise unknown_result(text, place)


def unknown_result(text: str, place: Place) -> InputError:
    remedy = "Write 1-0, 1/2-1/2 or 0-1; +/- or -/+ for a forfeit; * for an unfinished game"
    if re.search(r"\d{4}-\d\d|[A-Za-z]{3}-\d|\d-[A-Za-z]{3}|:00", text):
        remedy = f"A spreadsheet may have made a date of it; format the column as text. {remedy}"
    return InputError(f"{quote(text)} is an unknown result", remedy, place)


def own_scores_note(games: int, where: str) -> str:
    """For games whose two scores do not add up to 1."""
    note = "Each side is rated on its own score in {} with a result such as ½-0 or 0-0{}"
    return warning(note, count(games, "game"), where and f" ({where})")
