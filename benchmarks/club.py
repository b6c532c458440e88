"""Choose a club's default K values by how well they predict league games.

Usage: python -m benchmarks.club LEAGUE.pgn...

Each file is one club, in which everyone starts without a rating. A month's games are predicted from
the ratings before that month. The choice is made on the first 70% of each file, and is then scored
on the rest.
"""

import math
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

import arpad
from arpad.book.rules import CLUB_DEFAULTS
from arpad.fide.exact import half_away_from_zero
from arpad.fide.tables import expected_score

START, CAP, K_TIMES_GAMES = 1500, 400, 700
CHOSEN_ON = 0.7


class Game(NamedTuple):
    day: str
    white: str
    black: str
    score: int


class Setting(NamedTuple):
    newcomer: int
    newcomer_games: int
    established: int


def games_of(path: str) -> list[Game]:
    played = (game for event in arpad.read(path) for game in event.played)
    return sorted(
        Game(str(g.date), g.white.name.lower(), g.black.name.lower(), g.score) for g in played
    )


def replayed(games: Sequence[Game], k: Setting) -> tuple[list[float], dict[str, int]]:
    """Each game's log loss, and the last ratings."""
    ratings, played, losses = {}, Counter(), []
    for _, month in groupby(games, lambda game: game.day[:7]):
        surplus, new = Counter(), Counter()
        for _, white, black, score in month:
            gap = ratings.setdefault(white, START) - ratings.setdefault(black, START)
            chance, share = 1 / (1 + 10 ** (-gap / 400)), score / 100
            losses.append(-share * math.log(chance) - (1 - share) * math.log(1 - chance))
            surplus[white] += (over := score - expected_score(max(-CAP, min(CAP, gap))))
            surplus[black] -= over
            new.update((white, black))
        for name, number in new.items():
            own = k.newcomer if played[name] < k.newcomer_games else k.established
            change = min(own, K_TIMES_GAMES // number) * surplus[name]
            ratings[name] += half_away_from_zero(change, 100)
        played += new
    return losses, ratings


def losses_of(clubs: Sequence[Sequence[Game]], k: Setting) -> tuple[list[float], list[float]]:
    early, late = [], []
    for games in clubs:
        losses, cut = replayed(games, k)[0], int(CHOSEN_ON * len(games))
        early += losses[:cut]
        late += losses[cut:]
    return early, late


def gap(losses: Sequence[float], best: Sequence[float]) -> tuple[float, float]:
    """How much worse the losses are, and twice the standard error of that."""
    differences = [one - other for one, other in zip(losses, best, strict=True)]
    return statistics.fmean(differences), 2 * statistics.stdev(differences) / len(best) ** 0.5


def in_a_book(games: Sequence[Game]) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "games.csv")
        rows = (f"{n},{g.day},{g.white},{g.black},{g.score / 100}\n" for n, g in enumerate(games))
        table.write_text("game,date,white,black,result\n" + "".join(rows))
        book = arpad.Book.create(Path(folder, "book"), club=True)
        book.add(table)
        return {each.name: each.rating for each in book.live(all=True).players}


def main(paths: Sequence[str]) -> None:
    clubs = list(map(games_of, paths))
    print(f"{sum(map(len, clubs)):,} games")
    grid = product((32, 40, 50, 60, 80, 100), (5, 10, 20, 30), (16, 20, 24, 32, 40))
    tried = {k: losses_of(clubs, k) for k in map(Setting._make, grid) if k[0] > k[2]}
    best = min(tried, key=lambda k: sum(tried[k][0]))

    def is_as_good(k: Setting) -> bool:
        worse, chance = gap(tried[k][0], tried[best][0])
        return worse <= chance

    good = list(filter(is_as_good, tried))
    chosen = min(good, key=lambda k: (-k.newcomer, sum(tried[k][0])))
    print(f"{len(good)} of {len(tried)} settings are within chance of the best")
    named = {"best": best, "chosen": chosen, "FIDE's K": Setting(40, 30, 20)}
    for name, k in (named | {"one K": Setting(32, 0, 32), "fast": Setting(100, 10, 32)}).items():
        early, late = losses_of(clubs, k)
        worse = "{:+.4f} ± {:.4f}".format(*gap(late, tried[chosen][1]))
        print(f"{name}, {k}: {statistics.fmean(early):.4f}; {statistics.fmean(late):.4f}, {worse}")
    print("defaults:", CLUB_DEFAULTS)
    for games in clubs:
        book, own = in_a_book(games), replayed(games, chosen)[1]
        print(f"a club's book gives {sum(book.get(n) == own[n] for n in own)} of {len(own)} alike")


if __name__ == "__main__":
    main(sys.argv[1:])
