"""Whether a player is improving: the later half of their games against the earlier half."""

import datetime as dt
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from arpad.formats import servers
from arpad.formats.pgn import PgnGame
from arpad.model import values
from arpad.strength.model import Calibration, Reading
from arpad.strength.results import Trend, TrendHalf, TrendPoint

FEWEST_GAMES = 4
_NEIGHBOURS = 10


class DatedReading(NamedTuple):
    number: int
    day: dt.date
    reading: Reading
    site: str | None
    rating: int | None


def dated(number: int, day: dt.date, reading: Reading, game: PgnGame, side: int) -> DatedReading:
    site = servers.site_named(game.tag("site"), game.tag("event"), has_fide_ids=False)
    rating = values.whole_number(game.tag(("whiteelo", "blackelo")[side]).rstrip("?"))
    is_possible = rating in range(values.LOWEST_RATING, values.MAX_RATING + 1)
    return DatedReading(number, day, reading, site, rating if is_possible else None)


def trend(speed: str, games: Sequence[DatedReading], fit: Calibration) -> Trend | None:
    """The games are in order. Ratings from another site than the last game's are not shown."""
    if len(games) < FEWEST_GAMES:
        return None
    site, middle = games[-1].site, len(games) // 2
    games = [game if game.site == site else game._replace(rating=None) for game in games]
    readings, window = [game.reading for game in games], min(_NEIGHBOURS, middle)

    def point(at: int, game: DatedReading) -> TrendPoint:
        first = max(0, min(at - window // 2, len(games) - window))
        around = fit.range(readings[first : first + window])
        return TrendPoint(game.number, game.day, around, game.rating)

    def half(part: Sequence[DatedReading]) -> TrendHalf:
        ratings = [game.rating for game in part if game.rating]
        span = fit.range([game.reading for game in part])
        rating = round(fmean(ratings)) if ratings else None
        return TrendHalf(part[0].day, part[-1].day, len(part), span, rating)

    points = tuple(point(at, game) for at, game in enumerate(games))
    margin = fit.margin_of_change(middle, fit.mean_reading(readings))
    return Trend(speed, half(games[:middle]), half(games[middle:]), margin, site, points)
