"""Each player's rating and K on an event's first day, from the report and the lists."""

from collections.abc import Mapping, Sequence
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
from arpad.rating.cards import UNRATED, Basis, StartingRating
from arpad.rating.list_lookup import ListIndex
from arpad.rating.next_list import standing_in
from arpad.rating.player_facts import PlayerFacts
from arpad.rating.selection import RatedEvent

# A list that names no month is taken as the event's if it confirms this share of the ratings.
_AGREEMENT_PERCENT = 90


class Entrant(NamedTuple):
    """A player as an event's report and the lists show them, before any game is rated."""

    player: Player
    start: StartingRating
    reported: int | None
    """The report's own rating."""
    listed_in: Month | None
    """The month of the list that gives the rating, if one does."""
    in_a_table: bool
    listings: Mapping[Month, ListedRating]
    """From the lists of the event's month and of later ones."""
    k_given: bool
    may_be_junior: bool
    """The year of birth is missing, and a junior would have another K."""
    rating_assumed: bool
    rating_note: str
    doubts: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.rating_note, *self.doubts)))


class _Rating(NamedTuple):
    rating: int | None
    basis: Basis
    source: "_Consulted | None" = None
    assumed: bool = False
    note: str = ""


class _Consulted(NamedTuple):
    """One list, as it bears on one event."""

    lookup: ListIndex
    found: dict[Player, ListedPlayer]
    in_force: bool

    @property
    def month(self) -> Month | None:
        return self.lookup.opening if self.lookup.opens else self.lookup.list.month

    @property
    def month_assumed(self) -> bool:
        return self.lookup.list.from_fide and self.lookup.list.month is None

    def standing(self, player: Player, kind: RatingType) -> ListedRating | None:
        return self.lookup.standing(self.found[player], kind) if player in self.found else None

    def settles(self, kind: RatingType) -> bool:
        return self.in_force and self.lookup.rates(kind)


class EventRatings:
    """One event's players as its report and the lists show them.

    With `monthly`, the event is a part of a long one, whose report may give each month's ratings.
    """

    def __init__(
        self, event: RatedEvent, lists: Sequence[ListIndex], monthly: bool = False
    ) -> None:
        tournament, month = event.tournament, Month.of(event.start)
        later = {p: r for p, since, r in tournament.later_ratings if monthly and since <= month}
        self._event, self._doubts = event, dict(tournament.doubts)
        for player, _, _ in tournament.later_ratings if monthly else ():
            self._doubts.pop(player, None)
        self._shown = {
            p: replace(p, rating=later[p]) if p in later else p for p in tournament.players
        }
        shown = list(self._shown.values())
        self._has_ratings = any(player.rating for player in shown)
        self._consulted = [] if event.site else [_consult(event, shown, each) for each in lists]
        # The list in force comes first, and then the nearest.
        self._consulted.sort(key=lambda e: (not e.in_force, abs(month.since(e.month or month))))
        self.entrants = {player: self._entrant(player, PlayerFacts()) for player in self._shown}

    @property
    def starts(self) -> dict[Player, StartingRating]:
        return {player: entrant.start for player, entrant in self.entrants.items()}

    def entrant(self, player: Player, facts: PlayerFacts) -> Entrant:
        known = self.entrants[player]
        nothing_new = facts == PlayerFacts(born=known.player.born)
        return known if nothing_new else self._entrant(player, facts)

    def notes(self, starts: Mapping[Player, StartingRating]) -> list[str]:
        """On the lists, and on the ratings that the event is played on."""
        event, consulted = self._event, self._consulted
        settled = any(each.settles(event.type) for each in consulted)
        notes = [n for e in consulted for n in _remarks(e, event, settled, self._has_ratings)]
        unrated = any(start.rating is None for start in starts.values())
        standard_known = any(each.settles(RatingType.STANDARD) for each in consulted)
        if unrated and event.type is not RatingType.STANDARD and not (standard_known or event.site):
            note = (
                "Unrated players are assumed to have no standard rating, which would count here. "
            )
            notes.append(assumption(note + "To be sure, give the standard list as {rating_list}"))
        if not any(start.rating or start.under_floor for start in starts.values()):
            note = "Nobody has a rating, so no game counts. Ratings can come from {rating_list}"
            notes.append(warning(note))
        return notes

    def _entrant(self, key: Player, facts: PlayerFacts) -> Entrant:
        event, consulted, reported = self._event, self._consulted, self._shown[key]
        player = reported
        for each in reversed(consulted):
            if reported in each.found:
                player = _with_details(player, each.found[reported].player, each.in_force)
        found = _rating(reported, event, consulted)
        if not (found.rating or found.source or self._has_ratings):
            found = _earlier_rating(reported, event, consulted) or found
        rating, doubt = found.rating, self._doubts.get(key)
        doubts = [doubt] if doubt and not _listed(reported, event.type, consulted) else []
        on_fides = (each.found.get(reported) for each in consulted if each.lookup.list.from_fide)
        if any(listed and listed.player.id != reported.id for listed in on_fides):
            doubts.append(assumption("Found on FIDE's list by name alone"))

        under_floor = bool(rating) and not fide_lists.reaches_floor(rating, event.edition)
        if under_floor:
            note = (
                "A rating under {} is not FIDE's, so the player is unrated. A club can count such "
            )
            doubts.append(
                warning(note + "ratings with {}", event.edition.floor, Setting("floor", False))
            )
        player = replace(
            player,
            rating=None if under_floor else rating,
            born=facts.born or player.born,
            games=player.games if facts.games is None else facts.games,
            peak=facts.peak or player.peak,
        )
        given = (
            KFactor(facts.k, "as given") if facts.k else _given_k(reported, event.type, consulted)
        )
        start = self._start(reported, player, found.basis, given)
        young = replace(player, born=event.start.year) if not (given or player.born) else None
        source = found.source
        return Entrant(
            player=player,
            start=start._replace(under_floor=True) if under_floor else start,
            reported=reported.rating,
            listed_in=source and (source.month or Month.of(event.start)),
            in_a_table=bool(source and source.lookup.opens),
            listings=_listings(reported, event, consulted),
            k_given=given is not None,
            may_be_junior=bool(
                young
                and start.k
                and _k_value(self._start(reported, young, found.basis, None)) != start.k.value
            ),
            rating_assumed=found.assumed or bool(doubts),
            rating_note=found.note,
            doubts=tuple(doubts),
        )

    def _start(
        self, reported: Player, player: Player, basis: Basis, given: KFactor | None
    ) -> StartingRating:
        event, consulted = self._event, self._consulted
        if not player.rating:
            return UNRATED
        if basis is Basis.LIST:
            return StartingRating(
                basis, player.rating, given or _k(reported, player, event, consulted)
            )
        standard = replace(
            event,
            type=RatingType.STANDARD,
            edition=in_force(RatingType.STANDARD, event.edition.since.first_day),
        )
        k = _given_k(reported, standard.type, consulted) or _k(
            reported, player, standard, consulted
        )
        start = standing_in(player, k, event.edition)
        return start._replace(k=given) if given else start


def _k_value(start: StartingRating) -> int | None:
    return start.k and start.k.value


def _consult(event: RatedEvent, players: Sequence[Player], index: ListIndex) -> _Consulted:
    everyone = NameIndex((player.name, player) for player in players)
    found = {
        player: listed
        for player in players
        if (listed := index.find(player, everyone.find(player.name, most=MOST_NAMESAKES)))
    }
    if index.opens or index.list.month:
        return _Consulted(index, found, index.opens or index.list.month == Month.of(event.start))
    agreed = [
        standing.rating == player.rating
        for player, listed in found.items()
        if player.rating and (standing := index.standing(listed, event.type))
        if standing.rating
    ]
    return _Consulted(index, found, 100 * sum(agreed) >= _AGREEMENT_PERCENT * len(agreed))


def _remarks(each: _Consulted, event: RatedEvent, settled: bool, has_ratings: bool) -> list[str]:
    """`settled` says that some list is in force, and `has_ratings` that the report gives any."""
    rating_list, source = each.lookup.list, each.lookup.list.source
    notes: list[str] = [Message("{}: {}", source, note) for note in rating_list.notes]
    if not each.found:
        return [*notes, warning("{} holds none of the players", source)]
    if each.lookup.type_assumed and (rating_list.from_fide or event.type != RatingType.STANDARD):
        note = "{} does not name its type, and is assumed to be {}"
        notes.append(assumption(note, source, each.lookup.type))
    unused = "The event is not rated on its ratings, and its K values are assumed to hold"
    if rating_list.type not in (None, event.type, RatingType.STANDARD):
        note = "{} is a {} list, so it gives only birth years here"
        notes.append(warning(note, source, rating_list.type))
    elif not each.in_force and rating_list.month:
        if not (settled or rating_list.month == each.lookup.opening):
            began, note = Month.of(event.start), "{} is the list of {}, not {}. {}"
            if rating_list.month < began and not has_ratings:
                unused = "The file gives no ratings, so the list's are assumed to hold"
            notes.append(warning(note, source, rating_list.month, began, unused))
    elif not each.in_force:
        note = "{} names no month, and its ratings differ from the file's. {}. "
        notes.append(warning(note + "If it was in force, give {list_month}", source, unused))
    elif each.month_assumed:
        note = "{} names no month, and is assumed to be in force. If it was not, give {list_month}"
        notes.append(assumption(note, source))
    return notes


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
    ratings = [(each, found.rating) for each in settling if (found := each.standing(player, kind))]
    if ratings:  # Of several start lists, the event's own is the one that agrees with it.
        return min(ratings, key=lambda found: found[1] != player.rating)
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
            return _Rating(
                standard[1],
                Basis.STANDARD,
                standard[0],
                standard[0].month_assumed or not covered,
                note,
            )
        if own and own[0].lookup.list.from_fide and player.rating and not standard:
            note = "The {} list lacks the player, so the file's rating is assumed to be standard"
            note = assumption(note, event.type)
            return _Rating(player.rating, Basis.STANDARD, None, True, note)
    if own is None:
        missed = covered and player.rating is not None
        note = warning("Not found on the list, so the file's rating stands") if missed else ""
        return _Rating(player.rating, Basis.LIST, None, missed, note)
    source, rating = own
    if rating == player.rating:
        return _Rating(rating, Basis.LIST, source)
    note = warning(
        "The list overrules the file, and shows {} rating", "another" if rating else "no"
    )
    if player.rating is None:
        note = (
            assumption("The rating is from a list that names no month")
            if source.month_assumed
            else ""
        )
    return _Rating(rating, Basis.LIST, source, source.month_assumed, note)


def _earlier_rating(
    player: Player, event: RatedEvent, consulted: Sequence[_Consulted]
) -> _Rating | None:
    """For a report that gives no ratings, the nearest earlier list's."""
    for each in consulted:
        standing = each.standing(player, event.type)
        if standing and standing.rating and each.month and each.month < Month.of(event.start):
            return _Rating(standing.rating, Basis.LIST, each, each.month != each.lookup.opening)
    return None


def _listings(
    player: Player, event: RatedEvent, consulted: Sequence[_Consulted]
) -> dict[Month, ListedRating]:
    listings = {}
    for each in reversed(consulted):
        month, index = each.month, each.lookup
        if month and month >= Month.of(event.start) and index.rates(event.type) and not index.opens:
            standing = each.standing(player, event.type)
            if standing and fide_lists.reaches_floor(standing.rating, event.edition):
                listings[month] = standing
            elif standing or index.rules_out(player):
                listings[month] = ListedRating(None, None)
    return listings


def _given_k(reported: Player, kind: RatingType, consulted: Sequence[_Consulted]) -> KFactor | None:
    for each in consulted:
        if each.in_force and (standing := each.standing(reported, kind)) and standing.k:
            return KFactor(standing.k, "from the list", each.month_assumed)
    return KFactor(reported.k, "from the file") if reported.k else None


def _k(
    reported: Player, player: Player, event: RatedEvent, consulted: Sequence[_Consulted]
) -> KFactor:
    """For a player whose K is not given."""
    offers = [(e, found) for e in consulted if (found := e.standing(reported, event.type))]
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
