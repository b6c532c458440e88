"""Which side of each game is the chosen player's."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from arpad.formats.pgn import PgnGame
from arpad.identity import names, search, similar
from arpad.model import InputError, values
from arpad.model.messages import Message, assumption

_COLOURS = {"w": 0, "b": 1, "-": None}


class Choice(NamedTuple):
    player: str | None
    sides: list[int | None]
    """For each game, 0 for White and 1 for Black."""
    notes: tuple[str, ...] = ()


def names_of(game: PgnGame) -> tuple[str, str]:
    return game.tag("white") or "?", game.tag("black") or "?"


def chosen(
    games: Sequence[PgnGame], player: str | None, side: str | None, one_more: bool
) -> Choice:
    """Unless the user says, it is the only player who is in every game.

    A side may also be given for `one_more` game, which is cut off.
    """
    if side is not None:
        if player is not None:
            remedy = Message("Give only one of {player} and {side}")
            raise InputError("both a name and a side were chosen", remedy)
        return Choice(None, _as_given(str(side), len(games), one_more))
    everyone = list(dict.fromkeys(name for game in games for name in names_of(game)))
    everyone = [name for name in everyone if not values.is_blank(name)]
    who = _in_every_game(games) if player is None else _named(everyone, player)
    if who is None:
        return Choice(None, [None] * len(games))
    alike = sorted(n for n in everyone if not _same(n, who) and similar.compatible(n, who))
    notes = (assumption("Assumed to be someone else: {}", values.some(alike)),) * bool(alike)
    return Choice(who, [_side(game, who) for game in games], notes)


def _as_given(text: str, games: int, one_more: bool) -> list[int | None]:
    letters = re.sub(r"(?<=w)hite|(?<=b)lack|[\s,;]", "", text.lower())
    if not re.search("[wb]", letters[:games]) or set(letters) - set(_COLOURS):
        raise InputError(
            f"{values.quote(text)} does not say which side is yours",
            Message("As {side}, give white, black, or a letter for each game, such as wbbw"),
        )
    if len(letters) not in (1, games, games + one_more):
        raise InputError(
            f"there are {len(letters)} sides for {values.count(games, 'game')}",
            Message("As {side}, give w or b for each game, or - for one that is not yours"),
        )
    return [_COLOURS[letter] for letter in islice(cycle(letters), games)]


def _side(game: PgnGame, who: str) -> int | None:
    return next((n for n, name in enumerate(names_of(game)) if _same(name, who)), None)


def _same(one: str, other: str) -> bool:
    """Most of these games are a server's, and pasted ones do not say so."""
    return names.same(one, other, on_server=True)


def _in_every_game(games: Sequence[PgnGame]) -> str | None:
    first = [name for name in names_of(games[0]) if not values.is_blank(name)]
    always = [name for name in first if all(_side(each, name) is not None for each in games)]
    return always[0] if len(always) == 1 and len(games) > 1 else None


def _distinct(found: Sequence[str]) -> Iterator[str]:
    return (name for n, name in enumerate(found) if not any(_same(name, e) for e in found[:n]))


def _named(everyone: Sequence[str], wanted: str) -> str:
    if not everyone:
        remedy = Message("Leave out {player}, and say which colour you had with {side}")
        raise InputError("these games name no players", remedy)
    found = [name for name in everyone if _same(name, wanted)]
    found = list(islice(_distinct(found or search.fitting(wanted, ((n, n) for n in everyone))), 6))
    if len(found) != 1:
        cause = f"could be {values.some(found)}" if found else "played none of these games"
        raise InputError(f"{values.quote(wanted)} {cause}", "Give the name as the games have it")
    return found[0]
