"""Elo and Glickman's two papers, read plainly, in rating points and one period at a time."""

import math
from collections import defaultdict

from scipy.optimize import brentq

Q = math.log(10) / 400
PERIODS = {
    "day": lambda day: day.toordinal(),
    "week": lambda day: (day.toordinal() - 1) // 7,
    "month": lambda day: 12 * day.year + day.month,
}


def periods(games, period):
    """Every period's games, the empty ones too."""
    if period == "game":
        return [[game] for game in games]
    found = defaultdict(list)
    for game in games:
        found[PERIODS[period](game[3])].append(game)
    return [found[number] for number in range(min(found), max(found) + 1)]


def sides(games, advantage):
    found = defaultdict(list)
    for white, black, score, _ in games:
        found[white].append((black, score, advantage))
        found[black].append((white, 1 - score, -advantage))
    return found


def expected(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def elo(games, period, k, advantage):
    ratings = defaultdict(lambda: 1500)
    for part in periods(games, period):
        ratings |= {
            me: ratings[me]
            + k * sum(s - expected(ratings[me] + edge - ratings[they]) for they, s, edge in played)
            for me, played in sides(part, advantage).items()
        }
    return dict(ratings)


def g(deviation):
    return 1 / math.sqrt(1 + 3 * (Q * deviation / math.pi) ** 2)


def sums(me, played, players):
    """1/d^2, and the weighted sum of surprises."""
    terms = [
        (g(players[they][1]), s, expected(g(players[they][1]) * (me[0] + edge - players[they][0])))
        for they, s, edge in played
    ]
    return Q**2 * sum(w * w * e * (1 - e) for w, _, e in terms), sum(
        w * (s - e) for w, s, e in terms
    )


def moved(rating, deviation, precision, surprise):
    deviation = (1 / deviation**2 + precision) ** -0.5
    return rating + Q * deviation**2 * surprise, deviation


def glicko(games, period, c, advantage):
    players = {}
    for part in periods(games, period):
        players = {name: (r, min(350, math.hypot(rd, c))) for name, (r, rd) in players.items()}
        played = sides(part, advantage)
        players = dict.fromkeys(played, (1500, 350)) | players
        players |= {
            me: moved(*players[me], *sums(players[me], played[me], players)) for me in played
        }
    return players


def volatility(deviation, sigma, precision, surprise, tau):
    """By another root finder than the paper's."""
    v, a = Q**2 / precision, math.log(sigma**2)
    spread = (Q * deviation) ** 2 + v

    def f(x):
        top = math.exp(x) * ((v * surprise) ** 2 - spread - math.exp(x))
        return top / (2 * (spread + math.exp(x)) ** 2) - (x - a) / tau**2

    return math.exp(brentq(f, a - 3, a + 3) / 2)


def glicko2(games, period, tau, advantage):
    players = {}
    for part in periods(games, period):
        played = sides(part, advantage)
        before = dict.fromkeys(played, (1500, 350, 0.06)) | players
        for me, (rating, deviation, sigma) in before.items():
            if me in played:
                found = sums(before[me], played[me], before)
                sigma = volatility(deviation, sigma, *found, tau)
                players[me] = *moved(rating, math.hypot(deviation, sigma / Q), *found), sigma
            else:
                players[me] = rating, min(350, math.hypot(deviation, sigma / Q)), sigma
    return players


def lichess(games, gain):
    players = defaultdict(lambda: (1500, 500, 0.09))
    for game, last in zip(games, [games[0], *games], strict=False):
        periods = (game[3] - last[3]).days * 0.21436
        for name, (rating, deviation, sigma) in players.items():
            players[name] = rating, min(500, math.hypot(deviation, periods**0.5 * sigma / Q)), sigma
        before = {name: players[name] for name in game[:2]}
        for me, played in sides([game], 11.782457).items():
            (rating, deviation, sigma), found = before[me], sums(before[me], played, before)
            new, sharper = moved(rating, deviation, *found)
            step = max(-700, min(700, (new - rating) * (gain if new > rating else 1)))
            sigma = min(0.1, volatility(deviation, sigma, *found, 0.75))
            players[me] = max(400, rating + step), max(45, sharper), sigma
    return dict(players)
