"""Whether an event is standard, rapid or blitz."""

import datetime as dt
from typing import NamedTuple

from arpad.fide import eligibility
from arpad.model import RatingType, Tournament
from arpad.model.values import types_named


class FoundType(NamedTuple):
    type: RatingType | None
    """None if nothing gives one, or if the name gives several."""
    basis: str
    assumed: bool


def type_of(tournament: Tournament) -> FoundType:
    """From the time control, else from what the report states, else from the event's name."""
    if control := tournament.time_control:
        kind = eligibility.type_of(control, tournament.start or dt.date.today())
        basis = f"{control.text or 'the time control'}: {control.minutes} minutes"
        return FoundType(kind, basis, False)
    if tournament.stated_type:
        return FoundType(tournament.stated_type, "as the file says", False)
    if len(kinds := types_named(tournament.name)) == 1:
        return FoundType(kinds[0], "assumed from the name", True)
    return FoundType(None, "assumed: no time control", True)


def mixed_types(tournament: Tournament) -> list[RatingType]:
    """The types in a name such as "Rapid and Blitz", where nothing else says which is meant."""
    return [] if type_of(tournament).type else types_named(tournament.name)


def is_armageddon(tournament: Tournament) -> bool:
    """Its clocks are unequal, so it is kept apart unless a time control or a type is given."""
    return "armageddon" in tournament.name.lower() and type_of(tournament).assumed
