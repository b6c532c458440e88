"""Where a report's players differ from their entries on a rating list."""

from collections.abc import Iterator, Mapping

from arpad.formats.rating_list import ListedPlayer
from arpad.identity import names, similar
from arpad.model import Place, Player, Problem, Severity
from arpad.model.values import quote
from arpad.rating.event_lists import EventLists
from arpad.rating.list_lookup import ListIndex
from arpad.tournament.single_event import SingleEvent

_COPY = "Take it from the list or, if the list is wrong, tell your rating officer"


def against_lists(
    settled: SingleEvent, lists: EventLists, lines: Mapping[Player, Place]
) -> Iterator[Problem]:
    titled = {index: any(e.player.title for e in index.list.entries) for index in settled.lists}
    for player in settled.tournament.players:
        if not (entry := lists.entry(player)):
            yield _not_found(settled, player, lines[player])
            continue
        index, listed, in_force = entry
        if similar.unrelated(player.name, listed.player.name) and player.id == listed.player.id:
            yield _anothers_id(player, listed, lines[player])
            continue
        found = list(_details(player, listed))
        if in_force and (index.list.from_fide or titled[index]):
            found += _title(player, listed)
        rating = lists.rating(player)
        if rating.source and rating.source.in_force and rating.rating != player.rating:
            found.append(("rating", player.rating, rating.rating))
        for what, here, there in found:
            cause = (
                f"the {what} of {quote(player.name)} is {here or 'missing'}, and the list has "
                f"{there or 'none'}"
            )
            yield Problem(Severity.WARNING, cause, _COPY, lines[player])
        if not names.same(player.name, listed.player.name):
            cause = f"{quote(player.name)} is called {quote(listed.player.name)} on the list"
            remedy = "Check the id, and spell the name as the list does"
            yield Problem(Severity.WARNING, cause, remedy, lines[player])


def _details(player: Player, listed: ListedPlayer) -> Iterator[tuple[str, object, object]]:
    """Those that both give, and that differ."""
    theirs = listed.player
    for what, here, there in (
        ("year of birth", player.born, None if listed.born_assumed else theirs.born),
        ("federation", player.federation, theirs.federation),
        ("sex", player.sex, theirs.sex),
    ):
        if here and there and here != there:
            yield what, here, there


def _title(player: Player, listed: ListedPlayer) -> Iterator[tuple[str, object, object]]:
    """A woman with two titles may be shown with either."""
    held = list(filter(None, (listed.player.title, listed.women_title)))
    if player.title not in held and (held or player.title):
        yield "title", player.title, " and ".join(held)


def _anothers_id(player: Player, other: ListedPlayer, place: Place) -> Problem:
    cause = f"the id {player.id} of {quote(player.name)} is that of {quote(other.player.name)}"
    return Problem(Severity.ERROR, f"{cause} on the list", "Correct the id", place)


def _not_found(settled: SingleEvent, player: Player, place: Place) -> Problem:
    def owner(index: ListIndex) -> ListedPlayer | None:
        return index.with_id(player) if index.list.from_fide and player.fide_id else None

    if other := next(filter(None, map(owner, settled.lists)), None):
        return _anothers_id(player, other, place)
    remedy = "Check the id and the name. A player who has no rating yet may not be listed"
    return Problem(Severity.WARNING, "the player is not on the list", remedy, place, player.name)
