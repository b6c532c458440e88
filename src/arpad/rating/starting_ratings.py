"""Each player's rating and K on an event's first day, from the report and the lists."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.fide import k_factor, rule_notes
from arpad.fide import lists as fide_lists
from arpad.fide.editions import in_force
from arpad.fide.k_factor import KFactor, PlayerAt
from arpad.formats.rating_list import ListedPlayer, ListedRating
from arpad.identity.names import MOST_NAMESAKES, NameIndex
from arpad.model import InputError, Month, Player, RatingType
from arpad.model.messages import Message, Setting, assumption, warning
from arpad.rating.list_lookup import ListIndex
from arpad.rating.selection import RatedEvent

# A list that names no month is taken as the event's if it confirms this share of the ratings.
_AGREEMENT_PERCENT = 90


class Entrant(NamedTuple):
    """A player as the event is rated for them."""

    player: Player
    k: KFactor | None
    on_this_list: bool
    """False where a standard rating stands in for a rapid or blitz one."""
    rating_assumed: bool
    notes: tuple[str, ...]
    under_floor: bool


class _Rating(NamedTuple):
    rating: int | None
    on_this_list: bool
    assumed: bool
    note: str


class _Consulted(NamedTuple):
    """One list, as it bears on one event."""

    lookup: ListIndex
    found: dict[Player, ListedPlayer]
    in_force: bool

    @property
    def month_assumed(self) -> bool:
        return self.lookup.list.from_fide and self.lookup.list.month is None

    def standing(self, player: Player, kind: RatingType) -> ListedRating | None:
        return self.lookup.standing(self.found[player], kind) if player in self.found else None

    def settles(self, kind: RatingType) -> bool:
        return self.in_force and self.lookup.rates(kind)


def starting_ratings(
    event: RatedEvent, lists: Sequence[ListIndex]
) -> tuple[dict[Player, Entrant], list[str]]:
    players = event.tournament.players
    consulted = [] if event.site else [_consult(event, index) for index in lists]
    consulted.sort(key=lambda each: not each.in_force)
    doubts = dict(event.tournament.doubts)
    entrants = {p: _entrant(p, event, consulted, doubts.get(p)) for p in players}
    notes = [note for each in consulted for note in _remarks(each, event)]
    unrated = any(entrant.player.rating is None for entrant in entrants.values())
    standard_known = any(each.settles(RatingType.STANDARD) for each in consulted)
    if unrated and event.type is not RatingType.STANDARD and not (standard_known or event.site):
        note = "Unrated players are assumed to have no standard rating, which would count here. "
        notes.append(assumption(note + "To be sure, give the standard list as {rating_list}"))
    if not any(entrant.player.rating or entrant.under_floor for entrant in entrants.values()):
        notes.append(
            warning("Nobody has a rating, so no game counts. Ratings can come from {rating_list}")
        )
    return entrants, notes


def _consult(event: RatedEvent, index: ListIndex) -> _Consulted:
    players, rating_list = event.tournament.players, index.list
    everyone = NameIndex((player.name, player) for player in players)
    found = {
        player: listed
        for player in players
        if (listed := index.find(player, everyone.find(player.name, most=MOST_NAMESAKES)))
    }
    if rating_list.month or not rating_list.from_fide:
        return _Consulted(index, found, rating_list.month in (None, Month.of(event.start)))
    agreed = [
        standing.rating == player.rating
        for player, listed in found.items()
        if player.rating and (standing := index.standing(listed, event.type))
        if standing.rating
    ]
    return _Consulted(index, found, 100 * sum(agreed) >= _AGREEMENT_PERCENT * len(agreed))


def _remarks(each: _Consulted, event: RatedEvent) -> list[str]:
    rating_list, source = each.lookup.list, each.lookup.list.source
    notes: list[str] = [Message("{}: {}", source, note) for note in rating_list.notes]
    if not each.found:
        return [*notes, warning("{} holds none of the players", source)]
    if each.lookup.type_assumed and (rating_list.from_fide or event.type != RatingType.STANDARD):
        note = "{} does not name its type, and is assumed to be {}"
        notes.append(assumption(note, source, each.lookup.type))
    unused = "Its ratings are not used, and its K values are assumed to hold"
    if rating_list.type not in (None, event.type, RatingType.STANDARD):
        note = "{} is a {} list, so it gives only birth years here"
        notes.append(warning(note, source, rating_list.type))
    elif not each.in_force and rating_list.month:
        note = "{} is the list of {}, not {}. {}"
        notes.append(warning(note, source, rating_list.month, Month.of(event.start), unused))
    elif not each.in_force:
        note = "{} names no month, and its ratings differ from the file's. {}. "
        notes.append(warning(note + "If it was in force, give {list_month}", source, unused))
    elif each.month_assumed:
        note = "{} names no month, and is assumed to be in force. If it was not, give {list_month}"
        notes.append(assumption(note, source))
    return notes


def _entrant(
    reported: Player, event: RatedEvent, consulted: Sequence[_Consulted], doubt: str | None
) -> Entrant:
    player = reported
    for each in reversed(consulted):
        if reported in each.found:
            player = _with_details(player, each.found[reported].player, each.in_force)
    rating, own, assumed, note = _rating(reported, event, consulted)
    doubts = [doubt] if doubt and not _listed(reported, event.type, consulted) else []
    on_fides = (each.found.get(reported) for each in consulted if each.lookup.list.from_fide)
    if any(listed and listed.player.id != reported.id for listed in on_fides):
        doubts.append(assumption("Found on FIDE's list by name alone"))

    floor = event.edition.floor
    under_floor = bool(rating) and not fide_lists.reaches_floor(rating, event.edition)
    if under_floor:
        note = "A rating under {} is not FIDE's, so the player is unrated. A club can count such "
        doubts.append(warning(note + "ratings with {}", floor, Setting("floor", False)))
        rating = None
    player = replace(player, rating=rating)
    k = _k(reported, player, own, event, consulted) if rating else None
    notes = tuple(filter(None, (note, *doubts)))
    return Entrant(player, k, own, assumed or bool(doubts), notes, under_floor)


def _with_details(player: Player, listed: Player, in_force: bool) -> Player:
    """A birth year holds on any list. Titles, peaks and game counts move with time."""
    known = (
        listed
        if listed.id and (player.id is None or (listed.fide_id and player.own_id))
        else player
    )
    player = replace(
        player,
        id=known.id,
        own_id=known.own_id,
        born=listed.born or player.born,
        sex=player.sex or listed.sex,
        federation=player.federation or listed.federation,
    )
    if not in_force:
        return player
    return replace(
        player,
        title=listed.title or player.title,
        peak=listed.peak or player.peak,
        games=player.games if listed.games is None else listed.games,
    )


def _listed(
    player: Player, kind: RatingType, consulted: Sequence[_Consulted]
) -> tuple[_Consulted, int | None] | None:
    """A list in force and the rating that it gives the player; None if the lists are silent."""
    settling = [each for each in consulted if each.settles(kind)]
    for each in settling:
        if standing := each.standing(player, kind):
            return each, standing.rating
    return next(((each, None) for each in settling if each.lookup.rules_out(player)), None)


def _rating(player: Player, event: RatedEvent, consulted: Sequence[_Consulted]) -> _Rating:
    own = _listed(player, event.type, consulted)
    covered = any(each.settles(event.type) for each in consulted)
    if (stand_in := fide_lists.stand_in(event.type)) and not (own and own[1]):
        standard = _listed(player, stand_in, consulted)
        if standard and standard[1] and (covered or not player.rating):
            note = rule_notes.standard_rating_counts(event.type, event.edition)
            if not covered:
                note += f". Give the {event.type} list too, to be sure of that"
            return _Rating(standard[1], False, standard[0].month_assumed or not covered, note)
        if own and own[0].lookup.list.from_fide and player.rating and not standard:
            note = "The {} list lacks the player, so the file's rating is assumed to be standard"
            note = assumption(note, event.type)
            return _Rating(player.rating, False, True, note)
    if own is None:
        missed = covered and player.rating is not None
        note = warning("Not found on the list, so the file's rating stands") if missed else ""
        return _Rating(player.rating, True, missed, note)
    source, rating = own
    if rating == player.rating:
        return _Rating(rating, True, False, "")
    note = warning(
        "The list overrules the file, and shows {} rating", "another" if rating else "no"
    )
    if player.rating is None:
        note = (
            assumption("The rating is from a list that names no month")
            if source.month_assumed
            else ""
        )
    return _Rating(rating, True, source.month_assumed, note)


def _k(
    reported: Player, player: Player, own: bool, event: RatedEvent, consulted: Sequence[_Consulted]
) -> KFactor:
    offers = [
        (each, standing)
        for each in consulted
        if (standing := each.standing(reported, event.type)) and standing.k
    ]
    for each, standing in offers:
        if each.in_force and standing.k:
            return KFactor(standing.k, "from the list", each.month_assumed)
    if reported.k:
        return KFactor(reported.k, "from the file")
    if not own:
        newcomer = event.edition.k.newcomer
        return KFactor(newcomer, f"the player is new to the {event.type} list", assumed=True)

    derived = k_factor.derive(player, event.start.year, event.edition)
    for each, standing in offers:
        month = each.lookup.list.month
        if k := _carried(standing, month, player, event):
            return KFactor(k, f"from the list of {month or 'another month'}", assumed=True)
    certain = None not in (player.born, player.games, player.peak) and not derived.assumed
    return derived._replace(assumed=not certain)


def _carried(
    listed: ListedRating, month: Month | None, player: Player, event: RatedEvent
) -> int | None:
    """What another month's K is by the time of the event, if it still holds."""
    try:
        edition = in_force(event.type, month.first_day) if month else event.edition
    except InputError:
        return None
    if not listed.k or (month is None and listed.k not in edition.k):
        return None
    then = PlayerAt(
        replace(player, rating=listed.rating or player.rating), (month or event.start).year, edition
    )
    now = PlayerAt(player, event.start.year, event.edition)
    earlier = month is not None and month < Month.of(event.start)
    return k_factor.from_other_list(listed.k, then, now, earlier=earlier)
