"""Checks on whole columns of a table of games, so that no cell is passed over in silence."""

import re
from collections.abc import Callable, Iterator, Mapping

from arpad.formats import fields, marks, servers
from arpad.model import InputError, Place
from arpad.model.errors import Faults
from arpad.model.messages import assumption, warning
from arpad.model.values import is_blank, quote, types_named

Column = Mapping[str, Place]
"""Each distinct value, and where it first stands."""

CHECKED = *marks.YES_OR_NO, "type", "mode", "termination", "round", "clock", "remark"

TIME = re.compile(r"[0-9]:[0-9]{2}|^[0-9]{9}")
TELLING_REMARK = re.compile(f"{marks.UNPLAYED.pattern}|{marks.CASUAL_TYPE.pattern}", re.I)
_PLAYED = re.compile(
    r"(?i)normal|rated|played|finish|complete|won|mate|resign|time|flag|draw|agree|repetition|material"
    r"|insufficient|50|adjudicat|infraction|illegal|cheat|variant|unterminated"
)


def _is_type(text: str) -> bool:
    plain = text.lower() in ("rated", *servers.ONLINE_ONLY)
    return plain or bool(types_named(text) or marks.CASUAL_TYPE.search(text))


def _is_termination(text: str) -> object:
    marked = marks.UNPLAYED.search(text) or marks.CASUAL_TYPE.search(text)
    return marked or _PLAYED.search(text) or marks.NO_START.fullmatch(text)


def _unknown(column: Column, is_known: Callable[[str], object]) -> list[str]:
    return [text for text in column if not (is_blank(text) or is_known(text))]


def check(columns: Mapping[str, Column], faults: Faults) -> Iterator[str]:
    """The notes on the `CHECKED` fields. What leaves a figure in doubt goes to `faults`."""
    _require_answers(columns, faults)
    kinds = columns["type"]
    unknown = _unknown(kinds, _is_type)
    if any(map(types_named, kinds)):  # A column that names no speed is about something else.
        for label in unknown:
            faults.add(_no_rating_type(label, kinds[label]))
    unused = {
        "type": unknown,
        "mode": _unknown(columns["mode"], _is_type),
        "time": _unknown(columns["clock"], TIME.search),
        "round": _unknown(columns["round"], lambda text: fields.round_number(text) is not None),
    }
    for name, texts in unused.items():
        if texts:
            yield warning(
                "A {} such as {} is not understood, and is not used", name, quote(texts[0])
            )
    if texts := _unknown(columns["termination"], _is_termination):
        note = "Games with a termination or status such as {} are assumed to have been played"
        yield assumption(note, quote(texts[0]))
    if text := next(filter(TELLING_REMARK.search, columns["remark"]), None):
        note = (
            "Remarks such as {} on line {} are not used. To leave a game out, mark it in a column "
            "called forfeit or rated"
        )
        yield warning(note, quote(text), columns["remark"][text].line)


def _require_answers(columns: Mapping[str, Column], faults: Faults) -> None:
    said = {}
    for field in marks.YES_OR_NO:
        for text, place in columns[field].items():
            with faults.caught():
                said[field, marks.answer(field, text, place)] = place
    # Where only the exceptions are marked, an empty cell is plain. Beside a yes it could be either.
    if ("rated", True) in said and ("rated", None) in said:
        cause = "other games are marked as rated, and this one is not marked"
        faults.add(InputError(cause, "Write yes or no for every game", said["rated", None]))


def require_fide_speeds(kinds: Column, has_time_controls: bool, faults: Faults) -> None:
    """A speed such as bullet has no list. Only a time control can place such a game."""
    if not has_time_controls or any(map(types_named, kinds)):
        for label, place in kinds.items():
            if label.lower() in servers.ONLINE_ONLY:
                faults.add(_no_rating_type(label, place))


def _no_rating_type(label: str, place: Place) -> InputError:
    remedy = "Write standard, rapid or blitz, or delete the game"
    return InputError(f"{quote(label)} is not a rating type", remedy, place)
