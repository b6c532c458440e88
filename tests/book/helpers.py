"""Small books, and the events that go in them."""

import sqlite3
from contextlib import closing
from pathlib import Path

from arpad import Player
from tests.builders import event

FROZEN = Path(__file__).with_name("frozen")
HEADER = "name,rating,born,games,k,id,sex,federation"


def members(*rows):
    """From a row's first cells. Whoever gives only a rating is an adult with 100 games."""
    rows = [(*row, 1980, 100) if len(row) == 2 and row[1] else row for row in rows]
    cells = (("" if cell is None else f'"{cell}"' for cell in row) for row in rows)
    return "\n".join([HEADER, *map(",".join, cells), ""])


def play(day, *games, name=None, **details):
    """From (white, black, White's score), where a player is a name or a `Player`."""
    games = [
        (*(Player(p) if isinstance(p, str) else p for p in game[:2]), game[2]) for game in games
    ]
    return event(*games, name=name or f"Open of {day}", start=day, **details)


def equals(rating, number=10):
    """Members called Foil 0, Foil 1 and so on, as opponents."""
    return [(f"Foil {n}", rating) for n in range(number)]


def against(day, who, *scores, first=0, **details):
    """One player's event against the foils, each met once."""
    games = ((who, f"Foil {n}", score) for n, score in enumerate(scores, first))
    return play(day, *games, **details)


def entry(book, name, month=None, **options):
    found = book.list(month, all=True, unrated=True, **options).players
    (only,) = (each for each in found if each.name == name)
    return only


def ratings(ranking):
    return {each.name: each.rating for each in ranking.players}


def figures(book, month=None, **options):
    found = book.list(month, all=True, **options).players
    return sorted((e.name, e.rating, e.k, e.games, e.active, e.total_games, e.peak) for e in found)


def tables(book, but=()):
    """Every stored row, table by table."""
    with closing(sqlite3.connect(book.path)) as db:
        names = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        found = {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}
    return {name: sorted(rows, key=repr) for name, rows in found.items() if name not in but}


def notes(result):
    return " ".join(result.notes)
