"""The parameters that the API takes."""

from pydantic import BaseModel, ConfigDict, Field

from arpad.model import RatingType, Score
from arpad.model.values import MAX_K, MAX_RATING, spellings_of

MAX_GAMES, MAX_SEARCH, MAX_ROWS = 300, 200, 1000

_TYPES = f"One of {', '.join(RatingType)}"
_RESULTS = " ".join(
    f"A {score.name.lower()} is any of {', '.join(f'“{text}”' for text in spellings_of(score))}."
    for score in (Score.WIN, Score.DRAW, Score.LOSS)
)


class Strict(BaseModel):
    """A misspelt parameter is an error."""

    model_config = ConfigDict(extra="forbid")


class Games(Strict):
    game: list[str] = Field(
        max_length=MAX_GAMES,
        description=f"OPPONENT:RESULT, once for each game. {_RESULTS}",
        examples=[["2000:win", "1800:draw"]],
    )


class RulesQuery(Strict):
    type: RatingType = Field(RatingType.STANDARD, description=_TYPES)
    date: str | None = Field(None, description="The first day of play, as YYYY-MM-DD")
    rules: str | None = Field(None, description="Apply the rules of this month, as YYYY-MM")
    formula: bool = Field(False, description="Use the logistic curve, not FIDE's table")
    cap: bool = Field(True, description="Apply the 400-point rule")


class CalcQuery(RulesQuery, Games):
    rating: str = Field(description="A rating, or unrated", examples=["1800"])
    k: int | None = Field(None, ge=1, le=MAX_K, description="Derived, unless given")
    born: int | None = Field(None, description="To derive K: the year of birth")
    games_played: int | None = Field(
        None, description="To derive K: the rated games of a whole career"
    )
    peak: int | None = Field(
        None, ge=0, le=MAX_RATING, description="To derive K: the highest published rating"
    )
    base: int | None = Field(
        None, ge=0, le=MAX_RATING, description="Add the change to this corrected rating"
    )
    next: int | None = Field(
        None,
        ge=0,
        le=MAX_RATING,
        description="The next opponent's rating, or 0 if unrated. By default the player's own",
    )
    floor: bool = Field(True, description="Apply FIDE's rating floor")


class ExpectQuery(RulesQuery):
    rating: int = Field(examples=[1500])
    opponent: int = Field(examples=[1700])


class CategoryQuery(Strict):
    type: RatingType | None = Field(None, description=f"{_TYPES}. By default standard, if in use")
    women: bool = False
    juniors: bool = False
    revision: int | None = Field(None, ge=1, description="1 is the list as first published")


class ListQuery(CategoryQuery):
    federation: str | None = None
    inactive: bool = Field(False, description="Include inactive players")
    search: str = Field(
        "", max_length=MAX_SEARCH, description="An id, or the beginnings of a name's words"
    )
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(100, ge=1, le=MAX_ROWS)
