"""Completing an event's players from another account of it, such as its start list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace

from arpad.formats.start_list import StartList
from arpad.formats.title_rows import COMPLETE_LIST
from arpad.identity import names
from arpad.identity.names import MOST_NAMESAKES, NameIndex
from arpad.identity.people import could_be
from arpad.model import Game, InputError, Player, Tournament
from arpad.model.messages import Message, warning
from arpad.model.values import count, quote, some

_DETAILS = [field.name for field in fields(Player)]


def may_be_one_event(one: Tournament, other: Tournament) -> bool:
    """Neither their names nor their days tell them apart."""
    if not (one.unnamed or other.unnamed or names.words(one.name) == names.words(other.name)):
        return False
    if not (one.start and other.start):
        return True
    return one.start <= (other.end or other.start) and other.start <= (one.end or one.start)


def counterparts(players: Sequence[Player], others: Sequence[Player]) -> dict[Player, Player]:
    """For each player, the one among the others who has their name.

    Of namesakes it is the one with their rating, and then the one with their start number. Numbers
    count only if they agree for everyone else, since a table may number its players by rank.
    """
    index, fitting = NameIndex((other.name, other) for other in others), {}
    for player in players:
        fits = [o for o in index.find(player.name, most=MOST_NAMESAKES) if could_be(player, o)]
        fits = list(names.closest(player.name, fits, lambda other: other.name))
        fitting[player] = [other for other in fits if other.rating == player.rating] or fits
    if all(fits[0].number == player.number for player, fits in fitting.items() if len(fits) == 1):
        fitting = {p: [o for o in fits if o.number == p.number] for p, fits in fitting.items()}
    found = {player: fits[0] for player, fits in fitting.items() if len(fits) == 1}
    claims = Counter(found.values())
    return {player: other for player, other in found.items() if claims[other] == 1}


def completed(player: Player, other: Player) -> Player:
    """The player, with the details that only the other entry has."""
    gained = {name: getattr(other, name) for name in _DETAILS if getattr(player, name) is None}
    return replace(player, **gained, own_id=other.own_id if "id" in gained else player.own_id)


def between(game: Game, new: Mapping[Player, Player]) -> Game:
    black = game.black and new.get(game.black, game.black)
    return replace(game, white=new.get(game.white, game.white), black=black)


def with_players(event: Tournament, new: Mapping[Player, Player]) -> Tournament:
    """The event with these entries in place of the old."""
    return replace(
        event,
        players=tuple(new.get(player, player) for player in event.players),
        games=tuple(between(game, new) for game in event.games),
        doubts=tuple((new.get(player, player), doubt) for player, doubt in event.doubts),
        later_ratings=tuple((new.get(p, p), month, r) for p, month, r in event.later_ratings),
        rows=tuple(row._replace(player=new.get(row.player, row.player)) for row in event.rows),
        cards_of=tuple(new.get(player, player) for player in event.cards_of),
    )


def supplied(event: Tournament, start_list: StartList) -> Tournament | None:
    """The event with the list's ids and other details, or None if the list is another event's.

    It is this event's if more than half the players of the smaller of the two are in both.
    """
    listed = start_list.event
    if event.site or not may_be_one_event(event, listed):
        return None
    found = counterparts(event.players, listed.players)
    if 2 * len(found) <= min(len(event.players), len(listed.players)):
        return None
    notes = [*listed.notes]
    new = {player: completed(player, entry) for player, entry in found.items()}
    if other := [p for p, entry in found.items() if new[p].rating != entry.rating]:
        if start_list.fide_ratings:
            new |= {player: replace(new[player], rating=found[player].rating) for player in other}
            note = "{} gives other ratings as FIDE's, and those are used: {}"
            notes.append(warning(note, listed.source, some(player.name for player in other)))
        elif other := [player for player in other if found[player].rating]:
            note = "{} gives other ratings, which are not used: {}"
            notes.append(warning(note, listed.source, some(player.name for player in other)))
    if missing := [player.name for player in event.players if player not in found]:
        note = "{} has no entry that fits {}, who got no id from it: {}. {}"
        players = count(len(missing), "player")
        notes.append(warning(note, listed.source, players, some(missing), COMPLETE_LIST))
    return replace(with_players(event, new), notes=(*event.notes, *notes))


def misfit(start_list: StartList, events: Sequence[Tournament]) -> InputError:
    """The error for a list that fits none of the events."""
    error = start_list.unwanted
    if not events:
        return error
    cause = f"{error.cause}, and it is not the start list of {some(quote(e.name) for e in events)}"
    remedy = Message(
        "{}. A start list must have the event's name, days and players, as far as it gives them",
        error.remedy,
    )
    return type(error)(cause, remedy, error.place)
