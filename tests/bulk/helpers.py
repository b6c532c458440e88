"""Seeded games as frames."""

import datetime as dt
import random

import polars as pl

RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}


def games(seed, number=300, players=12, start="2023-01-01", days=700):
    """(white, black, White's score, day), in order, with busy days and empty months."""
    chance, first = random.Random(seed), dt.date.fromisoformat(start)
    busy = [first + dt.timedelta(day) for day in chance.sample(range(days), 25)]
    names = [f"P{n}" for n in range(players)]
    return [
        (*chance.sample(names, 2), chance.choice([0, 0.5, 1]), day)
        for day in sorted(chance.choices(busy, k=number))
    ]


def frame(rows):
    rows = [(white, black, RESULTS[score], day) for white, black, score, day in rows]
    return pl.DataFrame(rows, ["white", "black", "result", "date"], orient="row")


def by_name(replay, *columns):
    rows = replay.players.select("name", *columns or ["rating"]).iter_rows()
    return {name: tuple(rest) if len(rest) > 1 else rest[0] for name, *rest in rows}


def notes(result):
    return " ".join(result.notes)
