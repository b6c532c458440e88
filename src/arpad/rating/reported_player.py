"""One player's way through some reports: which of their ratings count, and what to tell them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arpad.fide import lists, rule_notes
from arpad.fide.k_factor import KFactor
from arpad.model import Month, Player
from arpad.model.messages import assumption, by_importance, warning
from arpad.rating import next_list
from arpad.rating.cards import UNRATED, Basis, StartingRating
from arpad.rating.event_parts import EventPart
from arpad.rating.next_list import Period
from arpad.rating.player_facts import PlayerFacts
from arpad.rating.rated_event import RatedEvent
from arpad.rating.results import PlayerResult
from arpad.rating.standing import RulesByMonth
from arpad.rating.starting_ratings import Entrant, EventRatings
from arpad.rating.timeline import Shown, Timeline

_OLD_RATING = warning(
    "A later report repeats an old rating, so the rating that the earlier games give is used. If "
    "FIDE rated those games late, give {on_list}"
)
_NO_RATING = assumption("One event shows no rating, so the rating from another is assumed to hold")
_OTHER_RATING = warning(
    "A list or a later report shows another rating than these games give, and Arpad goes on from "
    "that. Other games may be missing here. If FIDE rated these on another list, give {on_list}"
)


class Appearance(NamedTuple):
    """A player in one part of an event."""

    part: EventPart
    reported: Player
    """As the event's games name them."""
    ratings: EventRatings


class ReportedPlayer:
    """One player on one type of list. The `appearances` are in the order of their first days."""

    def __init__(
        self,
        appearances: Sequence[Appearance],
        facts: PlayerFacts,
        rules: RulesByMonth,
        pool: Sequence[Period],
    ) -> None:
        known = (each.ratings.entrants[each.reported].player.born for each in appearances)
        facts = facts._replace(born=facts.born or next(filter(None, known), None))
        self._rules = rules
        self._entrants = {part: ratings.entrant(me, facts) for part, me, ratings in appearances}
        self._overruled = _is_overruled(next(iter(self._entrants.values())))
        shown = _shown(self._entrants, self._overruled)
        self.timeline = Timeline(rules, shown, facts.born, pool, facts.base)
        self._played: dict[EventPart, StartingRating] = {}

    def starting(self, part: EventPart, in_standard: "ReportedPlayer | None") -> StartingRating:
        """`in_standard` is the same person on the standard list, whose rating may stand in."""
        entrant, month = self._entrants[part], part.began
        start = self.timeline.starting(month, entrant.start)
        listed_in = entrant.listed_in or month
        if start.basis is Basis.LIST or (start.rating and listed_in == month):
            return start
        if in_standard and in_standard.timeline.standing(month):
            start = in_standard.timeline.starting(month, UNRATED)
            player = replace(entrant.player, rating=start.rating)
            return next_list.standing_in(player, start.k, part.event.edition) if start.k else start
        rulebook = self._rules[month].rulebook
        if start.rating and rulebook.compressed_between(listed_in, month.plus(1)):
            return start._replace(rating=lists.compressed(start.rating))
        return start

    def plays(self, part: EventPart, start: StartingRating) -> None:
        self._played[part] = start

    @property
    def has_played(self) -> bool:
        return bool(self._played)

    def result(self, doubts: Sequence[str]) -> PlayerResult:
        """`doubts` are about whether the events are all this one person's."""
        notes, assumed = list(doubts), bool(doubts)
        for part, start in self._played.items():
            more, guessed = self._on_the_rating(part, start)
            notes, assumed = [*notes, *more], assumed or guessed
            if bool(start.rating) != bool(self.timeline.results[part.month].rating):
                notes.append(rule_notes.UNRATED_SINCE if start.rating else rule_notes.RATED_SINCE)
        results = tuple(self.timeline.results.values())
        notes += [_OTHER_RATING] * self.timeline.was_overruled
        for each in results:
            notes += each.notes
            notes += [f"Not counted: {e.dropped}" for e in each.calculation.events if e.dropped]
        entrants = [self._entrants[part] for part in self._played]
        player = ([each for each in entrants if each.start.rating] or entrants)[-1].player
        with_id = player if player.id else next((e.player for e in entrants if e.player.id), player)
        return PlayerResult(
            player=replace(player, id=with_id.id, own_id=with_id.own_id),
            pool=next(iter(self._played)).event.pool,
            lists=results,
            rating_assumed=assumed,
            notes=by_importance(notes),
            may_be_junior=any(e.may_be_junior for e in entrants)
            and not any(e.given_k for e in entrants),
        )

    def _on_the_rating(self, part: EventPart, start: StartingRating) -> tuple[list[str], bool]:
        """The notes on the rating that an event is played on, and whether it is assumed."""
        entrant = self._entrants[part]
        notes, assumed = list(entrant.doubts), bool(entrant.doubts)
        if start.rating == entrant.start.rating or self._overruled:
            return list(entrant.notes), entrant.rating_assumed
        if start.basis is Basis.STANDARD:
            notes.append(rule_notes.standard_rating_counts(part.event.type, part.event.edition))
        elif entrant.reported not in (None, start.rating) and not part.continues:
            notes.append(_OLD_RATING)
        elif not (entrant.reported or entrant.listed_in or part.continues):
            return [*notes, _NO_RATING], True
        return notes, assumed


def _is_overruled(first: Entrant) -> bool:
    """Whether a table and the first report disagree. The reports' ratings are then another kind."""
    return first.in_a_table and first.reported not in (None, first.player.rating)


def _shown(entrants: Mapping[EventPart, Entrant], overruled: bool) -> dict[Month, list[Shown]]:
    """What the lists and the reports show, month by month."""
    listed: dict[Month, Shown] = {}
    reported: dict[Month, list[Shown]] = defaultdict(list)
    printed: dict[RatedEvent, int | None] = {}
    on_a_card = False
    for part, entrant in entrants.items():
        player, start, since = entrant.player, entrant.start, entrant.listed_in
        if since and start.basis is Basis.LIST:
            likely = start.k if since.year == part.began.year else None
            listed.setdefault(since, Shown(player, entrant.given_k, likely, certain=True))
        for month, (rating, k, _) in entrant.listings.items():
            given = KFactor(k, f"from the list of {month}") if k else None
            listed.setdefault(month, Shown(replace(player, rating=rating), given, certain=True))
        if overruled or start.basis is Basis.STANDARD:
            continue
        # A long event mostly keeps its first ratings to the end.
        rating, repeated = entrant.reported, printed.get(part.whole) == entrant.reported
        if repeated or not lists.reaches_floor(rating, part.event.edition):
            rating = None
        likely = None if since else start.k
        # An opponent's card has only one of their games, so the next report knows better.
        firm = on_a_card and rating is not None
        reported[part.began].append(
            Shown(replace(player, rating=rating), entrant.given_k, likely, firm)
        )
        holders = {each.name for each in part.event.tournament.cards_of}
        on_a_card = on_a_card or bool(holders and player.name not in holders)
        printed[part.whole] = entrant.reported
    for month, shown in listed.items():
        reported[month].append(shown)
    return dict(reported)
