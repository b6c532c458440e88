"""What one cell says about who won: "Home win", "Ann won on time", "model_a", "tie"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arpad.formats import fields, header_words, marks, results
from arpad.formats.results import Outcome
from arpad.formats.tidying.names import name_and_rating
from arpad.identity import names
from arpad.model import Colour, Score, Status

WIN, DRAW, LOSS = (Outcome(Status.PLAYED, score) for score in (Score.WIN, Score.DRAW, Score.LOSS))
UNFINISHED = Outcome(Status.UNFINISHED, None)

_LONGEST = 120
_DRAWN = re.compile(
    r"(?i)(?:game )?(?:draw|drawn|drew|tie|tied|stalemate|agreed|repetition|insufficient|50move"
    r"|timevsinsufficient|both.?bad)(?: agreed| game| ?\(both.?bad\))?"
)
_NOT_OVER = re.compile(r"(?i)postponed|unfinished|ongoing|in progress|pending|to be played|tb[acd]")
_HOW = re.compile(r"(?i)(.+?)(?: \((?:by |on )?([^()]+)\)| (?:by|on) (.+))")
PLAYED_OUT = re.compile(
    r"(?i)time(?: forfeit|out)?|flag|resign(?:ed|s|ation)?|(?:check)?mate|adjudicat(?:ion|ed)"
    r"|agree(?:d|ment)|(?:threefold )?repetition|stalemate|insufficient material"
    r"|perpetual(?: check)?"
)
_WON = re.compile(
    r"(?i)(?:(.+?)[ _-])?(?:wins?|won|victory)|(?:win for|win to|won by|winner:?) (.+)"
)
_LOST = re.compile(
    r"(?i)(?:(.+?)[ _-])?(?:loss|lost|loses?|defeat|resigned|resigns|checkmated|timeout"
    r"|(defaulted|forfeited))"
)
_BEAT = re.compile(r"(?i)(.+?) beats? (.+)")
_LETTERS = {"h": "home", "a": "away"}


class Sides(NamedTuple):
    """What is known of a game's two sides, in the order of their columns."""

    words: Sequence[frozenset[str]]
    """What the header calls each, such as "home"."""
    first_colour: Colour | None
    players: Sequence[tuple[str, str]] = ()
    """Each one's name and id."""


NOBODY = Sides((frozenset(), frozenset()), None)


def of_result(text: str, sides: Sides) -> Outcome | None:
    """From the first side. A score or a word that names nobody, such as "won", is that side's."""
    if results.is_result(text) and not _names_a_colour(text):
        return results.outcome_of(text)
    return _in_words(text, sides, "")


def of_winner(text: str, sides: Sides) -> Outcome | None:
    """As `of_result`, for a column that says who won, where a bare "1" or "won" is no score."""
    if (side := _side(text, sides)) is not None:
        return (WIN, LOSS)[side]
    found = results.outcome_of(text)
    if found and (found.score in (None, Score.DRAW) or results.gives_both_scores(text)):
        return found
    return _in_words(text, sides, None)


def names_nobody(text: str) -> bool:
    """Whether a result is a win or a loss without saying whose, as "won on time" and "0" are."""
    found = of_result(text, NOBODY)
    return bool(found and found.score in (Score.WIN, Score.LOSS)) and not of_winner(text, NOBODY)


def _names_a_colour(text: str) -> bool:
    return text.lower().startswith(("white", "black")) or text.lower() == "b"


def _in_words(text: str, sides: Sides, unsaid: str | None) -> Outcome | None:
    """`unsaid` is None if the words must say whom they are about."""
    if len(text) > _LONGEST:
        return None
    if _DRAWN.fullmatch(text):
        return DRAW
    if _NOT_OVER.fullmatch(text):
        return UNFINISHED
    if found := _decided(text, sides, unsaid):
        return found
    if not (match := _HOW.fullmatch(text)):
        return None
    how = match[2] or match[3]
    played = PLAYED_OUT.fullmatch(how)
    if not (played or marks.UNPLAYED.fullmatch(how) or how.lower() == "def") or _HOW.match(
        match[1]
    ):
        return None
    found = (of_winner if unsaid is None else of_result)(match[1], sides)
    return found if played or not found else Outcome(Status.FORFEIT, found.score)


def _decided(text: str, sides: Sides, unsaid: str | None) -> Outcome | None:
    status, first_won = Status.PLAYED, True
    who: str | None = text
    if _side(text, sides) is not None:
        pass
    elif match := _WON.fullmatch(text):
        who = match[1] or match[2] or unsaid
    elif match := _LOST.fullmatch(text):
        who, first_won = match[1] or unsaid, False
        status = Status.FORFEIT if match[2] else status
    elif (match := _BEAT.fullmatch(text)) and {_side(match[n], sides) for n in (1, 2)} == {0, 1}:
        who = match[1]
    if who is None or (side := _side(who, sides) if who else 0) is None:
        return None
    return Outcome(status, Score.WIN if first_won == (side == 0) else Score.LOSS)


def _side(text: str, sides: Sides) -> int | None:
    """0 or 1, if the text names just one side: by name or id, by its word, or by its colour."""
    whole = {n for n, player in enumerate(sides.players) if text in player}
    numbered = text.isdigit() and any(each.isdigit() for p in sides.players for each in p)
    found = whole | (set() if numbered else _by_word(text, sides))
    if not found and sides.players:
        name = name_and_rating(text)[0]
        id, parts = fields.player_id(text), set(names.words(name))
        found = {
            n
            for n, (own, own_id) in enumerate(sides.players)
            if (own and names.same(name, own)) or (id and id == fields.player_id(own_id))
        }
        # Part of a name will do, as a first name does, but not part of an engine's.
        found = found or {
            n
            for n, (own, _) in enumerate(sides.players)
            if len(name) > 1 and parts and parts < set(names.words(own))
            if not names.is_account(own)
        }
    return found.pop() if len(found) == 1 else None


def _by_word(text: str, sides: Sides) -> set[int]:
    word = header_words.side_named(text)
    said = {word, _LETTERS.get(text.lower()), header_words.LETTERED.get(word or "")}
    if word == "b" and "b" not in sides.words[0] | sides.words[1] and sides.first_colour:
        said = {"black"}
    found = {n for n, own in enumerate(sides.words) if not own.isdisjoint(said)}
    if sides.first_colour and (colour := next((c for c in Colour if c in said), None)):
        found.add(int(colour is not sides.first_colour))
    return found
