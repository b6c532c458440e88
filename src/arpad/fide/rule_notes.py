"""The sentences that tell a user which of FIDE's rules shaped a list."""

from arpad.fide import k_factor, lists
from arpad.fide.editions import Edition, cited
from arpad.model import Month, RatingType
from arpad.model.values import count

_LONG = f"The event lasts over {lists.LONG_EVENT.days} days"
_COMPRESSION = f"compression of {lists.COMPRESSION.in_words}"

LONG_EVENT = f"{_LONG}, so each month's games are rated separately (art. 4.1)"
LONG_EVENT_UNDATED = (
    f"{_LONG}, but its rounds have no dates. It is rated as one event, on the ratings of its first "
    "day"
)
TOO_LATE = "It has missed three lists, so FIDE would not rate it (art. 9.1)"
NOBODY_RATED = (
    "Nobody in it has a rating. Since only games against rated players count (art. 8.3.1), it "
    "gives nobody a rating"
)
JUNIORS_CHANGE = (
    f"A junior's change would be double, up to the end of the year in which they turn "
    f"{k_factor.JUNIOR_AGE}"
)
RATED_SINCE = (
    "The player was unrated when an event began, but has had a rating since. The event is rated at "
    "that rating (art. 8.2.4)"
)
UNRATED_SINCE = (
    "The player left the list after an event began, so its games count toward a new first rating"
)
RATINGS_BEFORE_COMPRESSION = (
    f"It is rated on the ratings from before the {_COMPRESSION}, as FIDE is assumed to do"
)


def past_closing_date(month: Month) -> str:
    return f"The event ends after the closing date for the list of {month} (art. 7.1.3)"


def standard_rating_counts(kind: RatingType, edition: Edition) -> str:
    article = edition.articles.standard_rating
    return f"The player had no {kind} rating, so the standard rating counts{cited(article)}"


def compressed(rating: int) -> str:
    return f"The {_COMPRESSION} raised {rating} to {lists.compressed(rating)}"


def added_to_compressed(rating: int) -> str:
    return f"The change is added to {rating}, the rating after the {_COMPRESSION}"


def under_floor(rating: int, edition: Edition) -> str:
    return f"{rating} is under this list's floor of {edition.floor}"


def newcomers_games(ratings: int, edition: Edition) -> str:
    """For `k_factor.games_behind`."""
    return (
        f"The list gives a newcomer's K, but no count of games, for {count(ratings, 'rating')}. "
        f"That K is assumed to last for the next {edition.newcomer_games} games"
    )
