"""FIDE's rules by month equal a book whose every month is one event."""

import datetime as dt
import random

import polars as pl
import pytest

import arpad
from arpad import Book, Month
from tests.book.helpers import members
from tests.bulk.helpers import by_name, frame, notes

RATINGS = [None, None, 1005, 1402, 1415, 1700, 1990, 2285, 2295, 2385, 2395, 2640, 2660]


def history(seed, opening):
    """Members near each line that the rules draw, and 30 months with some left empty."""
    chance = random.Random(seed)
    listed = [
        (f"P{n}", rating, chance.choice([1970, opening.year - 17, opening.year - 9]), games)
        for n, rating in enumerate(RATINGS)
        for games in [chance.choice([5, 25, 99]) if rating else None]
        if (rating or 1400) >= 1400 or opening.year < 2024
    ]
    names, rows = [name for name, *_ in listed], []
    for month in [0, *sorted(chance.sample(range(1, 30), 17))]:
        day = opening.plus(month).first_day + dt.timedelta(chance.randrange(28))
        rows += [
            (*chance.sample(names, 2), chance.choice([0, 0.5, 1]), day)
            for _ in range(chance.choice([4, 30, 150]))
        ]
    return listed, rows


def lists_of(book_path, write, opening, listed, rows, rules, kind):
    rules = write("rules.toml", f"closing_days = 1\n{rules}")
    book = Book.create(book_path, listed, month=opening, rules=rules, type=kind)
    frame(rows).write_csv(path := book_path.with_suffix(".csv"))
    book.add(path, type=kind)
    book.publish(Month.of(rows[-1][3]).plus(1))
    return {e.name: (e.rating, e.k) for e in book.list(all=True, type=kind).players}


def rated(replay):
    return {name: both for name, both in by_name(replay, "rating", "k").items() if both[0]}


@pytest.mark.parametrize("kind", ["standard", "rapid"])
@pytest.mark.parametrize("opening", ["2013-05", "2021-02", "2023-01", "2024-04"])
@pytest.mark.parametrize("seed", range(3))
def test_with_fides_floor(tmp_path, write, seed, opening, kind):
    opening = Month(*map(int, opening.split("-")))
    listed, rows = history(seed, opening)
    path = write("members.csv", members(*listed))
    games = frame(rows).with_columns(type=pl.lit(kind))
    found = arpad.replay(games, system="fide", rating_list=path, start="unrated")
    assert rated(found) == lists_of(tmp_path / "b.arpad", write, opening, path, rows, "", kind)


@pytest.mark.parametrize("opening", [Month(2013, 5), Month(2023, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_from_a_starting_rating(tmp_path, write, seed, opening):
    _, rows = history(seed, opening)
    found, rules = arpad.replay(frame(rows), system="fide"), "starting_rating = 1500"
    book = lists_of(tmp_path / "b.arpad", write, opening, None, rows, rules, "standard")
    assert rated(found) == book
    assert "no floor of 1400" in notes(found)
