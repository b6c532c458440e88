"""The calculator's events, each with its days and its rows of games."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from arpad.model import InputError, Place, values
from arpad.model.errors import Faults
from arpad.web import labels
from arpad.web.forms import Fields
from arpad.web.schemas import MAX_GAMES

MAX_EVENTS = 6
_SPARE_ROWS = 3
_Parser = Callable[[str], object]
_PARSERS: dict[str, _Parser] = {
    **dict.fromkeys(("rating", "standard", "peak", "next", "target"), values.parse_rating),
    "k": values.parse_k,
    "born": values.parse_birth_year,
    **dict.fromkeys(("games_played", "remaining"), values.parse_game_count),
    "type": values.parse_type,
    **dict.fromkeys(("rules", "on_list"), values.parse_month),
}


class TypedGame(NamedTuple):
    opponent: str = ""
    result: str = ""


class TypedEvent(NamedTuple):
    number: int
    rows: list[TypedGame]
    """Up to the last that holds anything, so that each keeps its number."""
    date: str | None
    end: str | None

    @property
    def suffix(self) -> str:
        """What its fields' names end in."""
        return _suffix(self.number)

    @property
    def name(self) -> str:
        return f"Event {self.number}"

    @property
    def is_filled(self) -> bool:
        return bool(self.rows or self.date or self.end)

    @property
    def shown_rows(self) -> list[TypedGame]:
        return [*self.rows[: MAX_GAMES + 1], *[TypedGame()] * _SPARE_ROWS]

    @property
    def games(self) -> dict[int, TypedGame]:
        """The rows that are whole, by their numbers."""
        return {number: row for number, row in enumerate(self.rows, 1) if all(row)}

    def label(self, part: str) -> str:
        """What messages call one of its fields or games."""
        return f"{part} of event {self.number}" if self.suffix else part


def _suffix(number: int) -> str:
    return str(number) if number > 1 else ""


def events_in(form: Fields) -> list[TypedEvent]:
    """All that the form has room for, filled or not."""
    return [_event(form, number) for number in range(1, MAX_EVENTS + 1)]


def _event(form: Fields, number: int) -> TypedEvent:
    rows, suffix = [], _suffix(number)
    opponents, results = form.every(f"opponent{suffix}"), form.every(f"result{suffix}")
    for opponent, result in zip_longest(opponents, results, fillvalue=""):
        score = values.score_of(result)
        rows.append(TypedGame(opponent, result if score is None else score.name.lower()))
    while rows and not any(rows[-1]):
        rows.pop()
    return TypedEvent(number, rows, form.get(f"date{suffix}"), form.get(f"end{suffix}"))


def check(form: Fields, events: list[TypedEvent]) -> None:
    """Raises every bad value at once, each under its field's label."""
    if sum(len(event.rows) for event in events) > MAX_GAMES:
        raise InputError(f"there are over {MAX_GAMES} games", "Give fewer events at a time")
    faults = Faults()
    for label, parse, text in _values(form, events):
        try:
            if text:
                parse(text)
        except InputError as error:
            faults.add(InputError(error.cause, error.remedy, Place(label)))
    faults.raise_any()


def _values(form: Fields, events: list[TypedEvent]) -> Iterator[tuple[str, _Parser, str | None]]:
    for name, parse in _PARSERS.items():
        yield labels.CALCULATOR[name], parse, form.get(name)
    for event in events:
        yield event.label(labels.CALCULATOR["date"]), values.parse_date, event.date
        yield event.label(labels.CALCULATOR["end"]), values.parse_date, event.end
        for number, game in enumerate(event.rows, 1):
            yield event.label(f"Game {number}"), values.parse_rating, game.opponent
            yield event.label(f"Game {number}"), values.parse_score, game.result
