"""The monthly cycle from the regulations, as plainly as it can be said, to compare the book with.

It covers standard chess from March 2024 under 2650, and shares only the two tables with Arpad.
"""

import datetime as dt
import math
from fractions import Fraction

from arpad.fide.tables import expected_score, rating_difference


def month_number(day):
    return 12 * day.year + day.month - 1


def half_up(value):
    return math.floor(value + Fraction(1, 2))


def k_of(player, month):
    if player["peak"] >= 2400:
        return 10
    junior = month // 12 - player["born"] <= 18 and player["peak"] < 2300
    return 40 if junior or player["games"] < 30 else 20


def lists(members, events, first, last):
    """Each month's {name: (rating, K, active)}, from events as (start, end, games)."""
    now = {
        name: {
            "rating": rating,
            "born": born,
            "games": games,
            "peak": rating,
            "played": first,
            "pool": [],
        }
        for name, rating, born, games in members
    }
    published = {}
    for month in range(first, last + 1):
        due = [e for e in events if month_number(e[1] + dt.timedelta(2)) + 1 == month]
        for name, player in now.items():
            cards = []
            for start, _, games in sorted(due, key=lambda event: event[:2]):
                then = published[month_number(start)]
                mine = [(b, s) if w == name else (w, 1 - s) for w, b, s in games if name in (w, b)]
                rated = [(then[other][0], Fraction(s)) for other, s in mine if other in then]
                cards += [(start, then.get(name), rated)] if mine else []
            if cards:
                (rate if player["rating"] else pool)(player, cards, month)
        published[month] = {
            name: (p["rating"], k_of(p, month), month - p["played"] < 12)
            for name, p in now.items()
            if p["rating"]
        }
    return published


def rate(player, cards, month):
    played, change = sum(len(games) for _, _, games in cards), 0
    for _, listed, games in cards:
        rating, k, _ = listed or (player["rating"], k_of(player, month - 1), None)
        for other, score in games:
            expected = Fraction(expected_score(max(-400, min(400, rating - other))), 100)
            change += min(k, 700 // played) * (score - expected)
    player["rating"] += half_up(abs(change)) * (1 if change > 0 else -1)
    player["games"] += played
    player["peak"] = max(player["peak"], player["rating"])
    player["played"] = month if played else player["played"]
    if player["rating"] < 1400:
        player.update(rating=None, pool=[])


def pool(player, cards, month):
    player["pool"] += [(start, games, month) for start, _, games in cards if games]
    events = sorted(player["pool"], key=lambda event: event[0])
    while events and not any(score for _, score in events[0][1]):
        del events[0]
    games = [game for _, games, listed in events if month - listed < 26 for game in games]
    if len(games) >= 5:
        average = Fraction(sum(other for other, _ in games) + 3600, len(games) + 2)
        percent = half_up(100 * (sum(score for _, score in games) + 1) / (len(games) + 2))
        rating = min(2200, half_up(average + rating_difference(percent)))
        if rating >= 1400:
            player.update(rating=rating, peak=rating, games=len(games), played=month)
