"""What the given rating lists say of one event and its players."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.fide import k_factor, rule_notes
from arpad.fide import lists as fide_lists
from arpad.fide.editions import earliest, in_force
from arpad.fide.k_factor import KFactor, KFacts, PlayerAt
from arpad.formats.rating_list import ListedPlayer, ListedRating
from arpad.identity.names import MOST_NAMESAKES, NameIndex
from arpad.model import Month, Player, RatingType
from arpad.model.messages import Message, assumption, warning
from arpad.rating.cards import Basis
from arpad.rating.list_lookup import ListIndex
from arpad.rating.rated_event import RatedEvent

# A list that names no month is taken as the event's if it confirms this share of the ratings.
_AGREEMENT_PERCENT = 90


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


class FoundRating(NamedTuple):
    rating: int | None
    basis: Basis
    source: _Consulted | None = None
    assumed: bool = False
    note: str = ""


class EventLists:
    """The lists as they bear on one event, whose report shows these `players`."""

    def __init__(
        self, event: RatedEvent, players: Sequence[Player], lists: Sequence[ListIndex]
    ) -> None:
        self._event, self._month = event, Month.of(event.start)
        self._report_has_ratings = any(player.rating for player in players)
        kinds = event.type, fide_lists.stand_in(event.type)
        lists = [each for each in lists if not each.list.fetched or each.type in kinds]
        self._consulted = _consult_all(event, players, lists) if lists and not event.site else []
        # The list in force comes first, and then the nearest.
        self._consulted.sort(
            key=lambda each: (not each.in_force, abs(self._month.since(each.month or self._month)))
        )

    def settles(self, kind: RatingType) -> bool:
        return any(each.settles(kind) for each in self._consulted)

    def entry(self, reported: Player) -> tuple[ListIndex, ListedPlayer, bool] | None:
        """The nearest list that has the player, their entry on it, and whether it is in force."""
        found = (each for each in self._consulted if reported in each.found)
        return next(((each.lookup, each.found[reported], each.in_force) for each in found), None)

    def with_details(self, reported: Player) -> Player:
        player = reported
        for each in reversed(self._consulted):
            if reported in each.found:
                player = _with_details(player, each.found[reported].player, each.in_force)
        return player

    def is_found_by_name_alone(self, reported: Player) -> bool:
        found = (each.found.get(reported) for each in self._consulted if each.lookup.list.from_fide)
        return any(listed and listed.player.id != reported.id for listed in found)

    def listed(self, player: Player, kind: RatingType) -> tuple[_Consulted, int | None] | None:
        """A list in force and the rating that it gives the player; None if the lists are silent."""
        settling = [each for each in self._consulted if each.settles(kind)]
        ratings = [(e, found.rating) for e in settling if (found := e.standing(player, kind))]
        if ratings:  # Of several start lists, the event's own is the one that agrees with it.
            return min(ratings, key=lambda found: found[1] != player.rating)
        return next(((each, None) for each in settling if each.lookup.rules_out(player)), None)

    def rating(self, player: Player) -> FoundRating:
        own = self.listed(player, self._event.type)
        if not (own and own[1]) and (standard := self._standing_in(player, own)):
            return standard
        if own is None:
            return self._unlisted(player)
        source, rating = own
        if rating == player.rating:
            return FoundRating(rating, Basis.LIST, source)
        note = warning(
            "The list overrules the file, and shows {} rating", "another" if rating else "no"
        )
        if player.rating is None:
            note = assumption("The rating is from a list that names no month")
        shown = note if player.rating or source.month_assumed else ""
        return FoundRating(rating, Basis.LIST, source, source.month_assumed, shown)

    def _standing_in(
        self, player: Player, own: tuple[_Consulted, int | None] | None
    ) -> FoundRating | None:
        """For a player whom no list gives a rating of the event's type."""
        kind, covered = self._event.type, self.settles(self._event.type)
        if not (stand_in := fide_lists.stand_in(kind)):
            return None
        source, rating = self.listed(player, stand_in) or (None, None)
        if source and rating and (covered or not player.rating):
            note = rule_notes.standard_rating_counts(kind, self._event.edition)
            if not covered:
                note += f". Give the {kind} list too, to be sure of that"
            return FoundRating(
                rating, Basis.STANDARD, source, source.month_assumed or not covered, note
            )
        if own and own[0].lookup.list.from_fide and player.rating and not source:
            note = "The {} list lacks the player, so the file's rating is assumed to be standard"
            return FoundRating(player.rating, Basis.STANDARD, None, True, assumption(note, kind))
        return None

    def _unlisted(self, player: Player) -> FoundRating:
        """The report's rating or, if it gives nobody one, that of the nearest earlier list."""
        for each in () if self._report_has_ratings else self._consulted:
            standing = each.standing(player, self._event.type)
            if standing and standing.rating and each.month and each.month < self._month:
                return FoundRating(
                    standing.rating, Basis.LIST, each, each.month != each.lookup.opening
                )
        missed = self.settles(self._event.type) and player.rating is not None
        note = warning("Not found on the list, so the file's rating stands") if missed else ""
        return FoundRating(player.rating, Basis.LIST, None, missed, note)

    def listings(self, player: Player) -> dict[Month, ListedRating]:
        """What the lists of the event's month and of later ones give."""
        found, kind = {}, self._event.type
        for each in reversed(self._consulted):
            month, index = each.month, each.lookup
            if month and month >= self._month and index.rates(kind) and not index.opens:
                standing = each.standing(player, kind)
                if standing and fide_lists.reaches_floor(standing.rating, self._event.edition):
                    found[month] = standing
                elif standing or index.rules_out(player):
                    found[month] = ListedRating(None, None)
        return found

    def given_k(self, reported: Player, kind: RatingType) -> KFactor | None:
        for each in self._consulted:
            if each.in_force and (standing := each.standing(reported, kind)) and standing.k:
                return KFactor(standing.k, "from the list", each.month_assumed)
        return KFactor(reported.k, "from the file") if reported.k else None

    def carried_k(self, reported: Player, kind: RatingType, now: PlayerAt) -> KFactor | None:
        """From a list of another month, if its K still holds."""
        for each in self._consulted:
            standing, month = each.standing(reported, kind), each.lookup.list.month
            if standing and (k := self._carried(standing, month, kind, now)):
                return KFactor(k, f"from the list of {month or 'another month'}", assumed=True)
        return None

    def _carried(
        self, listed: ListedRating, month: Month | None, kind: RatingType, now: PlayerAt
    ) -> int | None:
        if not listed.k or (month < earliest(kind) if month else listed.k not in now.edition.k):
            return None
        player = now.player
        then = PlayerAt(
            KFacts(
                listed.rating or player.rating, player.born, player.games, player.peak, player.title
            ),
            month.year if month else now.year,
            in_force(kind, month.first_day) if month else now.edition,
        )
        return k_factor.from_other_list(
            listed.k, then, now, earlier=bool(month and month < self._month)
        )

    def notes(self) -> Iterator[str]:
        for each in self._consulted:
            rating_list, source = each.lookup.list, each.lookup.list.source
            yield from (Message("{}: {}", source, note) for note in rating_list.notes)
            if not each.found:
                if each.in_force or not rating_list.fetched:
                    yield warning("{} holds none of the players", source)
                continue
            unnamed = rating_list.from_fide or self._event.type is not RatingType.STANDARD
            if each.lookup.type_assumed and unnamed:
                note = "{} does not name its type, and is assumed to be {}"
                yield assumption(note, source, each.lookup.type)
            yield from self._on_its_use(each)

    def _on_its_use(self, each: _Consulted) -> Iterator[str]:
        rating_list, source, kind = each.lookup.list, each.lookup.list.source, self._event.type
        unused = "The event is not rated on its ratings, and its K values are assumed to hold"
        if rating_list.type not in (None, kind, RatingType.STANDARD):
            note = "{} is a {} list, so it gives only birth years here"
            yield warning(note, source, rating_list.type)
        elif each.in_force:
            if each.month_assumed:
                note = "{} names no month, and is assumed to be in force. "
                yield assumption(note + "If it was not, give {list_month}", source)
        elif not rating_list.month:
            note = "{} names no month, and its ratings differ from the file's. {}. "
            yield warning(note + "If it was in force, give {list_month}", source, unused)
        elif not (self.settles(kind) or rating_list.month == each.lookup.opening):
            if rating_list.month < self._month and not self._report_has_ratings:
                unused = "The file gives no ratings, so the list's are assumed to hold"
            note = "{} is the list of {}, not {}. {}"
            yield warning(note, source, rating_list.month, self._month, unused)


def _consult_all(
    event: RatedEvent, players: Sequence[Player], lists: Sequence[ListIndex]
) -> list[_Consulted]:
    everyone = NameIndex((player.name, player) for player in players)
    namesakes = {player: everyone.find(player.name, most=MOST_NAMESAKES) for player in players}
    return [_consult(event, namesakes, each) for each in lists]


def _consult(
    event: RatedEvent, namesakes: Mapping[Player, Sequence[Player]], index: ListIndex
) -> _Consulted:
    found = {p: listed for p, others in namesakes.items() if (listed := index.find(p, others))}
    if index.opens or index.list.month:
        return _Consulted(index, found, index.opens or index.list.month == Month.of(event.start))
    agreed = [
        standing.rating == player.rating
        for player, listed in found.items()
        if player.rating and (standing := index.standing(listed, event.type))
        if standing.rating
    ]
    return _Consulted(index, found, 100 * sum(agreed) >= _AGREEMENT_PERCENT * len(agreed))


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
