"""The outcome of rating some reports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce
from itertools import pairwise
from typing import TypeVar

from arpad.fide.exact import CONTEXT
from arpad.fide.working import Calculation
from arpad.identity import search, similar
from arpad.model import InputError, Month, Player, RatingType
from arpad.model.messages import Message
from arpad.model.values import parse_type, quote, some
from arpad.rating.cards import LeftOut
from arpad.rating.rated_event import Pool, RatedEvent
from arpad.rating.timeline import ListResult

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True, repr=False)
class PlayerResult:
    """One player's games of one type. The figures are read off the `lists` that they go on."""

    player: Player
    pool: Pool
    lists: tuple[ListResult, ...]
    rating_assumed: bool
    notes: tuple[str, ...]
    may_be_junior: bool = False
    """The year of birth is missing, and a junior would have another K."""
    as_junior: "PlayerResult | None" = None
    """What a junior would get, for the player who was asked about."""

    @property
    def calculation(self) -> Calculation:
        """That of the last list."""
        return self.lists[-1].calculation

    @property
    def counted(self) -> tuple[ListResult, ...]:
        """The lists with each game once. An unrated player's holds the games of those before."""
        kept = (e for e, later in pairwise(self.lists) if e.rating or e.new_rating or later.rating)
        return *kept, self.lists[-1]

    @property
    def _calculations(self) -> list[Calculation]:
        return [each.calculation for each in self.counted]

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def type(self) -> RatingType:
        return self.pool.type

    @property
    def site(self) -> str | None:
        return self.pool.site

    @property
    def id(self) -> int | str | None:
        return self.player.id

    @property
    def fide_id(self) -> int | None:
        return self.player.fide_id

    @property
    def rating(self) -> int | None:
        return self.lists[0].rating

    @property
    def k(self) -> int | None:
        return self.calculation.k

    @property
    def k_assumed(self) -> bool:
        return any(each.k_assumed for each in self._calculations)

    @property
    def games(self) -> int:
        return sum(each.games for each in self._calculations)

    @property
    def score(self) -> Decimal:
        return reduce(CONTEXT.add, (each.score for each in self._calculations))

    @property
    def change(self) -> Decimal | None:
        changes = [each.change for each in self.lists if each.change is not None]
        return reduce(CONTEXT.add, changes) if changes else None

    @property
    def new_rating(self) -> int | None:
        return self.lists[-1].new_rating

    @property
    def performance(self) -> int | None:
        events = tuple(event for each in self._calculations for event in each.events)
        return replace(self.calculation, events=events).performance

    def __str__(self) -> str:
        pool = f"{self.site} {self.pool.speed or self.type}, not FIDE" if self.site else self.type
        label = "" if pool is RatingType.STANDARD else f" [{pool}]"
        return f"{self.name}{label}: {'; '.join(str(each.calculation) for each in self.lists)}"

    def __repr__(self) -> str:
        return f"<PlayerResult: {self}>"


@dataclass(frozen=True, slots=True, repr=False)
class RatedPeriod:
    """Everyone's results. A player of several types, such as rapid and blitz, has one for each."""

    month: Month | None
    """The last month in which an event ends."""
    events: tuple[RatedEvent, ...]
    players: tuple[PlayerResult, ...]
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]
    """What was assumed or passed over for whole events. Each result has notes of its own."""
    has_list: bool = False
    """Whether the players were looked up on a rating list."""

    def results_of(self, name_or_id: str | int) -> tuple[PlayerResult, ...]:
        """One player's results, by id, name, part of a name, or start number as in "#12"."""
        return one_player(name_or_id, self.players)

    @property
    def card_holders(self) -> tuple[PlayerResult, ...]:
        """If all the events come from players' cards, the players whose figures are whole."""
        names = [{player.name for player in event.tournament.cards_of} for event in self.events]
        return tuple(
            r for r in self.players if all(names) and any(r.name in each for each in names)
        )

    def player(self, name_or_id: str | int, type: RatingType | str | None = None) -> PlayerResult:
        """One player's result. `type` chooses the list, if they played on several."""
        results = self.results_of(name_or_id)
        found = [result for result in results if not type or parse_type(type) is result.type]
        if len(found) != 1:
            kinds = " and ".join(result.type for result in results)
            raise InputError(
                f"{quote(name_or_id)} played {kinds}", Message("Choose one with {type}")
            )
        return found[0]

    def __str__(self) -> str:
        return "\n".join(map(str, self.players))

    def __repr__(self) -> str:
        events = some(dict.fromkeys(event.name for event in self.events), 3)
        return f"<RatedPeriod: {events}, {len(self.players)} players>"


def one_player(who: str | int, results: Sequence[PlayerResult]) -> tuple[PlayerResult, ...]:
    found = fitting(who, [(result.player, result) for result in results])
    one_a_list = len({r.pool for r in found}) == len(found)
    one_name = all(similar.compatible(r.name, found[0].name) for r in found)
    if not (one_a_list and one_name) or len({r.player.id for r in found} - {None}) > 1:
        raise several(who, [replace(r.player, rating=r.rating) for r in found])
    return tuple(found)


def fitting(who: str | int, items: Sequence[tuple[Player, Item]]) -> list[Item]:
    text = str(who).strip()
    found = [item for player, item in items if text in (_handle(player), f"#{player.number}")]
    found = found or search.fitting(text, ((player.name, item) for player, item in items))
    if not found:
        raise search.no_such_player(text)
    return found


def several(who: str | int, players: Sequence[Player]) -> InputError:
    labels = (f"{p.name}, {p.rating or 'unrated'} ({_handle(p)})" for p in players)
    return InputError(
        f"{quote(str(who).strip())} could be {some(dict.fromkeys(labels))}",
        "Give more of the name, or the id or number that stands in brackets",
    )


def _handle(player: Player) -> str:
    return str(player.id or f"#{player.number}")
