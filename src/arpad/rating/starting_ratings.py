"""Each player's rating and K on an event's first day, from the report and the lists."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.fide import k_factor
from arpad.fide import lists as fide_lists
from arpad.fide.editions import Edition, in_force
from arpad.fide.k_factor import KFactor, PlayerAt
from arpad.formats.rating_list import ListedRating
from arpad.model import Month, Player, RatingType
from arpad.model.messages import Setting, assumption, warning
from arpad.rating.cards import UNRATED, Basis, StartingRating
from arpad.rating.event_lists import EventLists
from arpad.rating.list_lookup import ListIndex
from arpad.rating.next_list import standing_in
from arpad.rating.player_facts import PlayerFacts
from arpad.rating.rated_event import RatedEvent

_NO_STANDARD_RATINGS = assumption(
    "Unrated players are assumed to have no standard rating, which would count here. To be sure, "
    "give the standard list as {rating_list}"
)
_UNDER_THE_FLOOR = (
    "A rating under {} is not FIDE's, so the player is unrated. A club can count such ratings "
    "with {}"
)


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
    given_k: KFactor | None
    """From the user, the list in force or the report."""
    may_be_junior: bool
    """The year of birth is missing, and a junior would have another K."""
    rating_assumed: bool
    rating_note: str
    doubts: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.rating_note, *self.doubts)))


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
        self._lists = EventLists(event, list(self._shown.values()), lists)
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
        event, notes = self._event, list(self._lists.notes())
        unrated = any(start.rating is None for start in starts.values())
        known = event.site or self._lists.settles(RatingType.STANDARD)
        if unrated and fide_lists.stand_in(event.type) and not known:
            notes.append(_NO_STANDARD_RATINGS)
        if not any(start.rating or start.under_floor for start in starts.values()):
            note = "Nobody has a rating, so no game counts. Ratings can come from {rating_list}"
            notes.append(warning(note))
        return notes

    def _entrant(self, key: Player, facts: PlayerFacts) -> Entrant:
        event, lists, reported = self._event, self._lists, self._shown[key]
        rating, basis, source, assumed, note = lists.rating(reported)
        under_floor = bool(rating) and not fide_lists.reaches_floor(rating, event.edition)
        known, doubts = lists.with_details(reported), tuple(self._doubts_on(key, under_floor))
        player = replace(
            known,
            rating=None if under_floor else rating,
            born=facts.born or known.born,
            games=known.games if facts.games is None else facts.games,
            peak=facts.peak or known.peak,
        )
        given = KFactor(facts.k, "as given") if facts.k else lists.given_k(reported, event.type)
        start, may_be_junior = self._start(reported, player, basis, given), False
        if start.k and not (given or player.born):
            junior = self._start(reported, replace(player, born=event.start.year), basis, None).k
            may_be_junior = junior is not None and junior.value != start.k.value
        return Entrant(
            player=player,
            start=start._replace(under_floor=True) if under_floor else start,
            reported=reported.rating,
            listed_in=source and (source.month or Month.of(event.start)),
            in_a_table=bool(source and source.lookup.opens),
            listings=lists.listings(reported),
            given_k=given,
            may_be_junior=may_be_junior,
            rating_assumed=assumed or bool(doubts),
            rating_note=note,
            doubts=doubts,
        )

    def _doubts_on(self, key: Player, under_floor: bool) -> Iterator[str]:
        reported = self._shown[key]
        if key in self._doubts and not self._lists.listed(reported, self._event.type):
            yield self._doubts[key]
        if self._lists.is_found_by_name_alone(reported):
            yield assumption("Found on FIDE's list by name alone")
        if under_floor:
            yield warning(_UNDER_THE_FLOOR, self._event.edition.floor, Setting("floor", False))

    def _start(
        self, reported: Player, player: Player, basis: Basis, given: KFactor | None
    ) -> StartingRating:
        event, standard = self._event, RatingType.STANDARD
        if not player.rating:
            return UNRATED
        if basis is Basis.LIST:
            k = given or self._k(reported, player, event.type, event.edition)
            return StartingRating(basis, player.rating, k)
        edition = in_force(standard, event.edition.since.first_day)
        k = self._lists.given_k(reported, standard) or self._k(reported, player, standard, edition)
        start = standing_in(player, k, event.edition)
        return start._replace(k=given) if given else start

    def _k(self, reported: Player, player: Player, kind: RatingType, edition: Edition) -> KFactor:
        """For a player whose K is not given."""
        now = PlayerAt(player, self._event.start.year, edition)
        derived = k_factor.derive(*now)
        certain = None not in (player.born, player.games, player.peak) and not derived.assumed
        return self._lists.carried_k(reported, kind, now) or derived._replace(assumed=not certain)
