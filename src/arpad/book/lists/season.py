"""What each player did in a season, or in any other span of months."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from arpad.book.lists import stored_cards, views
from arpad.book.lists.stored import Lists
from arpad.book.storage import membership, players
from arpad.book.storage.membership import Membership, Role
from arpad.book.storage.players import Member
from arpad.book.storage.store import Store, month_of
from arpad.model import InputError, Month, RatingType, Score, points
from arpad.model.messages import Message
from arpad.rating import next_list
from arpad.rating.cards import Basis
from arpad.rating.standing import RulesByMonth

NAMED = 3
"""How many of the most improved and the most active are named, unless more are level."""


class Span(NamedTuple):
    """Months of play. A month's games are those on the list that follows it."""

    first: Month
    last: Month

    @property
    def name(self) -> str:
        """Such as 2025/26, if it is a season."""
        first, last = self
        return str(first.year) if first.year == last.year else f"{first.year}/{last.year % 100:02}"

    @property
    def in_words(self) -> str:
        return " to ".join(dict.fromkeys(month.in_words for month in self))


class Tally(NamedTuple):
    wins: int
    draws: int
    losses: int
    change: int
    """What the games did to the rating. A first rating, or one that was set, is no change."""
    rating: int | None
    """After the month."""


class SeasonLine(NamedTuple):
    player: Member
    status: Role
    games: int
    wins: int
    draws: int
    losses: int
    change: int
    rating: int | None
    """At the end of these months."""
    new: bool
    """The player began these months without a rating."""
    months: Mapping[Month, Tally]

    @property
    def points(self) -> Decimal:
        return points(Score.WIN * self.wins + Score.DRAW * self.draws)


@dataclass(frozen=True)
class Season:
    span: Span
    type: RatingType
    players: tuple[SeasonLine, ...] = field(repr=False)
    """By points, with the guests last."""
    notes: tuple[str, ...] = field(default=(), repr=False)

    def _members(self) -> list[SeasonLine]:
        return [each for each in self.players if each.status is not Role.GUEST]

    @property
    def most_improved(self) -> list[SeasonLine]:
        """A newcomer's gain is mostly the rating finding its level, so it counts last."""
        gains = [((not each.new, each.change), each) for each in self._members() if each.change > 0]
        return _highest(gains)

    @property
    def most_active(self) -> list[SeasonLine]:
        return _highest([((each.games,), each) for each in self._members()])


def _highest(scored: Sequence[tuple[tuple[int, ...], SeasonLine]]) -> list[SeasonLine]:
    ordered = sorted(scored, key=lambda each: each[0], reverse=True)
    return [line for score, line in ordered if score >= ordered[:NAMED][-1][0]]


def months_played(store: Store, kind: RatingType) -> list[Month]:
    sql = """SELECT DISTINCT month FROM part JOIN report USING (report)
        WHERE withdrawn IS NULL AND type = ? AND played AND month NOTNULL ORDER BY month"""
    return [month_of(each).plus(-1) for each in store.column(sql, kind)]


def season_of(store: Store, month: Month) -> Span:
    return _around(month, _first_month(store))


def _first_month(store: Store) -> int:
    return store.rules.at(store.last_with_news().plus(1)).season_starts


def _around(month: Month, starts: int) -> Span:
    first = month.plus(-((month.month - starts) % 12))
    return Span(first, first.plus(11))


def seasons(store: Store, kind: RatingType) -> list[Span]:
    """Those with games, the latest first."""
    months, starts = reversed(months_played(store, kind)), _first_month(store)
    return list(dict.fromkeys(_around(month, starts) for month in months))


def span_of(store: Store, kind: RatingType, first: Month | None, last: Month | None) -> Span:
    """Without either month, it is the latest season. With one, the other end is open."""
    played = months_played(store, kind) or [store.opening]
    if not (first or last):
        return season_of(store, played[-1])
    if first and last and first > last:
        cause = f"{first} is after {last}"
        raise InputError(cause, Message("Give an earlier {first}, or a later {last}"))
    first = first or min(played[0], last or played[0])
    return Span(first, last or max(first, played[-1]))


def season(lists: Lists, kind: RatingType, span: Span) -> Season:
    store, said = lists.store, membership.everyone(lists.store)
    rules = RulesByMonth(store.rules, kind)
    numbers = sorted(lists.playing(kind, span.first.plus(1), span.last.plus(1)))
    lines = (
        _line(lists, rules, kind, player, said.get(player.number, Membership()).role, span)
        for player in store.progress(players.members(store, numbers), "Adding up", "players")
    )
    found = sorted((line for line in lines if line.games), key=_order)
    return Season(span, kind, tuple(found), tuple(views.assumptions(store)))


def _order(line: SeasonLine) -> tuple[object, ...]:
    return line.status is Role.GUEST, -line.points, line.games, line.player.name


def _line(
    lists: Lists, rules: RulesByMonth, kind: RatingType, player: Member, role: Role, span: Span
) -> SeasonLine:
    rows = [r for r in lists.rows(kind, player.number) if r.standing.month <= span.last.plus(1)]
    months, new = {}, False
    for month, tally, unrated in _tallies(rows, rules, span):
        months[month], new = tally, new or unrated
    wins, draws, losses, change = (sum(each[n] or 0 for each in months.values()) for n in range(4))
    return SeasonLine(
        player=player,
        status=role,
        games=wins + draws + losses,
        wins=wins,
        draws=draws,
        losses=losses,
        change=change,
        rating=rows[-1].standing.rating,
        new=new,
        months=months,
    )


def _tallies(
    rows: list[stored_cards.StoredStanding], by_month: RulesByMonth, span: Span
) -> Iterator[tuple[Month, Tally, bool]]:
    """Each month of play with its figures, and whether the player began it without a rating."""
    for position, (standing, working) in enumerate(rows):
        if not working or standing.month <= span.first:
            continue
        rules, before = by_month[standing.month], rows[position - 1].standing if position else None
        own, pool = stored_cards.cards_behind(rows, position, rules)
        rated = next_list.calculate([each.card for each in pool], before, rules)
        change = 0
        if rated.rating:
            change = rated.new_rating - rated.rating if rated.new_rating else rated.rounded_change
        scores = Counter(game.score for each in own for game in each.card.encounters)
        tally = Tally(
            scores[Score.WIN], scores[Score.DRAW], scores[Score.LOSS], change, standing.rating
        )
        unrated = any(each.basis in (Basis.START, Basis.UNRATED) for each in own)
        yield standing.month.plus(-1), tally, unrated and not (before and before.rating)
