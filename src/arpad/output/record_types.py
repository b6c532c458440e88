"""The fields of the records that the API serves. OpenAPI is derived from these types.

The API gives the fields in this order. The modules that build the records import this one only for
type checking, so that no command waits for `typing_extensions`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

# Before Python 3.12, pydantic cannot read the standard library's TypedDict.
from typing_extensions import TypedDict

from arpad.model import Colour, RatingType


@dataclass(frozen=True)
class Meaning:
    """A field's description in OpenAPI. Unlike a docstring, it is inherited with the field."""

    text: str

    def __get_pydantic_json_schema__(
        self, schema: object, handler: Callable[[object], dict[str, object]]
    ) -> dict[str, object]:
        return {**handler(schema), "description": self.text}


class ErrorRecord(TypedDict):
    """Why a request was refused."""

    error: str


class WorkingRecord(TypedDict):
    """One game's line of the working."""

    event: str | None
    round: int | None
    colour: Colour | None
    opponent_name: str | None
    opponent: int | None
    score: float | None
    difference: int | None
    counted_difference: int | None
    expected: float | None
    k: int | None
    change: float | None
    counted: bool
    reason: Annotated[str | None, Meaning("Why the game does not count")]
    article: str | None


class FirstRatingRecord(TypedDict):
    """The steps to a first rating, as far as the games allow."""

    games_missing: int
    average: float | None
    percent: int | None
    adjustment: int | None
    computed: int | None


class NextGameRecord(TypedDict):
    """What one result of the next game would do."""

    result: Annotated[str, Meaning("win, draw or loss")]
    change: Annotated[float | None, Meaning("That game's own, if it would change a rating")]
    new_rating: Annotated[int | None, Meaning("If the event ended there")]


class CalculationRecord(TypedDict):
    """One player's new rating, with the working."""

    rating: int | None
    k: Annotated[int | None, Meaning("As applied, after the 700 rule")]
    score: float
    change: Annotated[float | None, Meaning("Not rounded")]
    new_rating: int | None
    performance: int | None
    k_assumed: bool
    k_reason: str | None
    missing: Annotated[str | None, Meaning("What stands in the way of a first rating")]
    rules: str
    first_rating: FirstRatingRecord | None
    games: list[WorkingRecord]
    expected: Annotated[float | None, Meaning("The expected score in the games that count")]
    next_opponent: int | None
    next_game: Annotated[list[NextGameRecord], Meaning("Empty if there is no rating to go by")]


class ExpectationRecord(TypedDict):
    """The score that FIDE expects in one game."""

    expected: float


class PerformanceRecord(TypedDict):
    """One player's performance ratings."""

    average_opponent: int
    tpr: int | None
    ptp: int
    games: int
    score: float
    left_out: int


class ListsRecord(TypedDict):
    """The lists that a book has."""

    months: list[str]
    types: list[RatingType]
    federations: list[str]


class PlayerDetails(TypedDict):
    """Who a player is."""

    number: Annotated[int | None, Meaning("The player's number in a book")]
    name: str
    id: int | str | None
    fide_id: int | None
    title: str | None
    federation: str | None
    sex: str | None
    born: Annotated[int | None, Meaning("The year of birth")]


class RankedPlayerRecord(PlayerDetails):
    """A player's line on a list."""

    rank: int | None
    rating: int | None
    k: int | None
    games: int
    active: bool
    previous_rating: int | None
    change: int | None
    previous_rank: int | None
    total_games: int | None
    peak: int | None
    provisional: bool
    status: Annotated[str, Meaning('"member", or "guest" or "gone", who have no rank')]
    rating_assumed: bool
    k_assumed: bool


class PageDetails(TypedDict):
    """Which list a page belongs to."""

    month: str
    type: RatingType
    version: Annotated[str | None, Meaning('Such as "live", or "as first published"')]
    total: Annotated[int, Meaning("The rows of all pages")]
    behind: Annotated[bool, Meaning("The book has changed, and is being read again")]
    notes: list[str]


class PlayersPage(PageDetails):
    """A page of a list's players."""

    players: list[RankedPlayerRecord]


class FederationRecord(TypedDict):
    """A federation's line in a ranking."""

    rank: int
    federation: str
    average: float
    players: int
    previous_average: float | None
    previous_rank: int | None


class FederationsPage(PageDetails):
    """A list's federations."""

    federations: list[FederationRecord]


class OpponentRecord(TypedDict):
    """A player's results against one opponent."""

    type: RatingType
    opponent: str
    wins: int
    draws: int
    losses: int


class CareerRecord(TypedDict):
    """A player on one of the three lists."""

    type: RatingType | None
    rating: int | None
    live_rating: int | None
    k: int | None
    k_assumed: bool
    k_reason: str | None
    active: bool
    total_games: int | None
    peak: int | None
    peak_month: str | None


class ChangeRecord(TypedDict):
    """What one list did to a player."""

    month: str
    type: RatingType
    rating: int | None
    previous_rating: int | None
    change: int | None
    unrounded_change: float | None
    k: int | None
    k_assumed: bool
    games: int
    pending: bool
    notes: list[str]
    working: list[WorkingRecord]


class HistoryRecord(PlayerDetails, CareerRecord):
    """A player's history. The figures at the top are those of the first of their lists."""

    women_title: str | None
    month: str
    lists: list[CareerRecord]
    history: list[ChangeRecord]
    opponents: list[OpponentRecord]
    status: str
    notes: list[str]
