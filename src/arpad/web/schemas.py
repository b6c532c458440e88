"""The API's questions and answers, for OpenAPI. Tests hold the answers equal to the commands'."""

from pydantic import BaseModel, ConfigDict, Field

from arpad.model import Colour, RatingType
from arpad.model.values import MAX_K

MAX_GAMES, MAX_SEARCH, MAX_ROWS = 300, 200, 1000


class Strict(BaseModel):
    """A misspelt parameter is an error, and an answer has no field that is not described."""

    model_config = ConfigDict(extra="forbid")


class Games(Strict):
    game: list[str] = Field(
        max_length=MAX_GAMES,
        description="OPPONENT:RESULT, once for each game",
        examples=[["2000:win", "1800:draw"]],
    )


class Rules(Strict):
    type: RatingType = RatingType.STANDARD
    date: str | None = Field(None, description="The first day of play, as YYYY-MM-DD")
    rules: str | None = Field(None, description="Apply the rules of this month, as YYYY-MM")
    formula: bool = Field(False, description="Use the logistic curve, not FIDE's table")
    cap: bool = Field(True, description="Apply the 400-point rule")


class CalcQuery(Rules, Games):
    rating: str = Field(description="A rating, or unrated", examples=["1800"])
    k: int | None = Field(None, ge=1, le=MAX_K, description="Derived, unless given")
    born: int | None = Field(None, description="To derive K: the year of birth")
    games_played: int | None = Field(None, description="To derive K: rated games so far")
    peak: int | None = Field(None, description="To derive K: the highest published rating")
    base: int | None = Field(None, description="Add the change to this corrected rating")
    floor: bool = Field(True, description="Apply FIDE's rating floor")


class ExpectQuery(Rules):
    rating: int = Field(examples=[1500])
    opponent: int = Field(examples=[1700])


class Category(Strict):
    type: RatingType | None = Field(None, description="By default standard, if in use")
    women: bool = False
    juniors: bool = False
    revision: int | None = Field(None, ge=1, description="1 is the list as first published")


class ListQuery(Category):
    federation: str | None = None
    inactive: bool = Field(False, description="Include inactive players")
    search: str = Field(
        "", max_length=MAX_SEARCH, description="An id, or the beginnings of a name's words"
    )
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(100, ge=1, le=MAX_ROWS)


class Error(Strict):
    error: str


class Game(Strict):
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
    reason: str | None = Field(description="Why the game does not count")
    article: str | None


class FirstRating(Strict):
    games_missing: int
    average: float | None
    percent: int | None
    adjustment: int | None
    computed: int | None


class Calculation(Strict):
    rating: int | None
    k: int | None = Field(description="As applied, after the 700 rule")
    score: float
    change: float | None = Field(description="Not rounded")
    new_rating: int | None
    performance: int | None
    k_assumed: bool
    k_reason: str | None
    missing: str | None = Field(description="What stands in the way of a first rating")
    rules: str
    first_rating: FirstRating | None
    games: list[Game]


class Expectation(Strict):
    expected: float


class Performance(Strict):
    average_opponent: int
    tpr: int | None
    ptp: int
    games: int
    score: float
    left_out: int


class Lists(Strict):
    months: list[str]
    types: list[RatingType]
    federations: list[str]


class Player(Strict):
    number: int
    name: str
    id: int | str | None
    fide_id: int | None
    title: str | None
    federation: str | None
    sex: str | None
    born: int | None = Field(description="The year")


class Entry(Player):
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
    rating_assumed: bool
    k_assumed: bool


class Issue(Strict):
    month: str
    type: RatingType
    version: str | None = Field(description="Such as live, or as first published")
    total: int = Field(description="The rows of all pages")
    behind: bool = Field(description="The book has changed, and is being read again")
    notes: list[str]


class Ranking(Issue):
    players: list[Entry]


class Federation(Strict):
    rank: int
    federation: str
    average: float
    players: int
    previous_average: float | None
    previous_rank: int | None


class Federations(Issue):
    federations: list[Federation]


class Career(Strict):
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


class Change(Strict):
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
    working: list[Game]


class History(Career, Player):
    """The figures at the top are those of the player's first list."""

    women_title: str | None
    month: str
    lists: list[Career]
    history: list[Change]
    notes: list[str]
