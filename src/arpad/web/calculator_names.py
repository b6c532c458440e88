"""Names in the calculator's fields, on a server that has a list."""

from typing import NamedTuple

from arpad.fide.lists import stand_in
from arpad.formats.rating_list import ListedPlayer
from arpad.model import InputError, Place, RatingType, values
from arpad.model.errors import Faults
from arpad.rating.lookup import Register, described, searched
from arpad.web import labels
from arpad.web.forms import Fields

MOST_SUGGESTED = 8


class Suggestion(NamedTuple):
    """What choosing a player puts into the form."""

    name: str
    about: str
    opponent: str
    """For an opponent's field."""
    fields: dict[str, str]
    """For the player's own."""
    search: str
    """What finds this player again, for another type of list."""


def suggestions(register: Register, text: str, kind: RatingType) -> list[Suggestion]:
    found = register.found(text, MOST_SUGGESTED) or register.sounding_like(text, MOST_SUGGESTED)
    return [_suggestion(register, each, kind) for each in found[:MOST_SUGGESTED]]


def _suggestion(register: Register, listed: ListedPlayer, kind: RatingType) -> Suggestion:
    player, other = listed.player, stand_in(kind)
    rating, k, _ = listed.standings.get(kind) or (None, None, 0)
    slower = listed.standings.get(other) if other and not rating else None
    standard = slower.rating if slower else None
    about = f"{kind} {rating}" if rating else f"{other} {standard}" if standard else "unrated"
    if kind not in register.lists:
        about += f", and this server has no {kind} list"
    details = filter(None, (player.title, player.federation, player.born, about))
    own = {"rating": rating, "k": rating and k, "born": player.born}
    return Suggestion(
        name=player.name,
        about=", ".join(map(str, details)),
        opponent=str(rating or standard or 0),
        fields={name: str(value or "") for name, value in own.items()}
        | {"standard": str(standard or 0) if other and not rating else ""},
        search=str(player.id or player.name),
    )


def with_ratings(form: Fields, register: Register) -> tuple[Fields, list[str]]:
    """The form with figures for the names that were typed but not chosen, and notes on those."""
    kind, faults, notes = values.parse_type(form.get("type") or "standard"), Faults(), []

    def found(text: str, label: str) -> Suggestion | None:
        try:
            listed = register.one(searched(text))
        except InputError as error:
            faults.add(InputError(error.cause, error.remedy, Place(label)))
            return None
        each = _suggestion(register, listed, kind)
        notes.append(
            f"{values.quote(text)} is taken to be {described(listed.player)}: {each.about}"
        )
        return each

    def rating(name: str, text: str) -> str:
        is_an_opponent = name.startswith("opponent") or name == "next"
        each = is_an_opponent and values.is_name_or_id(text) and found(text, "An opponent")
        return each.opponent if each else text

    form, name = form.changed(rating), form.get("player")
    if name and not form.options("rating", "standard"):
        own = found(name, labels.CALCULATOR["player"])
        for field, text in own.fields.items() if own else ():
            form = form.plus(field, text)  # What was typed comes first, and so is the one read.
    faults.raise_any()
    return form, notes
