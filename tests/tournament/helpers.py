"""Events built around one player, Me."""

import datetime as dt
from dataclasses import replace
from itertools import combinations

import arpad
from arpad import Game, Player, Score, Status
from tests.builders import SCORES

ME = Player("Me", 2300, sex="F", federation="NOR")
ABROAD = ["SWE", "DEN", "FIN", "GER", "POL"] * 8


def field(ratings=2400, number=9, titles=None, federations=ABROAD):
    ratings = [ratings] * number if isinstance(ratings, int) else ratings
    details = zip(ratings, titles or ["GM"] * 40, federations, strict=False)
    return [Player(f"O{n}", r, title=t, federation=f) for n, (r, t, f) in enumerate(details)]


def scoring(score, games=9):
    halves = int(2 * score)
    return [((halves + n) // games) / 2 for n in range(games)]


def game(me, opponent, result, round):
    """A result may also be + for a forfeit win, U for an allocated bye, or H for another."""
    if result in ("U", "H"):
        return Game(me, None, None, Status.BYE, round, allocated=result == "U")
    if result == "+":
        return Game(me, opponent, Score.WIN, Status.FORFEIT, round)
    return Game(me, opponent, SCORES[result], round=round)


def swiss(opponents, results, me=ME, more=(), **details):
    games = [game(me, *pair, n) for n, pair in enumerate(zip(opponents, results, strict=True), 1)]
    games += more
    players = dict.fromkeys(p for each in games for p in (each.white, each.black) if p)
    return arpad.Tournament("Open", tuple(players), tuple(games), dt.date(2026, 3, 7), **details)


def round_robin(opponents, results, others=lambda white, black: 0.5, cycles=1):
    rest = [Game(w, b, SCORES[others(w, b)]) for w, b in combinations(opponents, 2)]
    return replace(swiss(opponents * cycles, results, more=rest * cycles), name="All-play-all")


def norm(event, title="IM", kind="ordinary", **options):
    (found,) = arpad.norms(event, player="Me", title=title, kind=kind, **options).norms
    return found


def unmet(found):
    return {each.name: each.verdict for each in found.conditions if each.verdict != "met"}
