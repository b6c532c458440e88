"""Time the book at the size of FIDE's list, and over ten years of a federation's.

Usage: python -m benchmarks.book [fide|federation]
"""

import os
import random
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import arpad
from arpad import Month
from benchmarks.speed import ARPAD, FIRST_ID, LIST_HEADER, Run, measure, write_list

FIELD, ROUNDS = 50, 7
GAMES = FIELD // 2 * ROUNDS
OPENING = Month(2016, 3)


class Event(NamedTuple):
    name: str
    day: str
    players: Sequence[int]
    games: list[tuple[int, int, int, int]]
    """Round, White's and Black's start numbers, and White's half points."""


def rating_of(player: int) -> int | None:
    """One player in five is unrated."""
    return 1400 + player * 7919 % 1100 if player % 5 else None


def born_of(player: int) -> int:
    return 1950 + player * 31 % 60


def events_of(month: Month, players: int, number: int) -> Iterator[Event]:
    chance = random.Random(str(month))
    for event in range(number):
        games = []
        for round in range(1, ROUNDS + 1):
            order = chance.sample(range(1, FIELD + 1), FIELD)
            pairs = zip(order[::2], order[1::2], strict=True)
            games += [(round, white, black, chance.randrange(3)) for white, black in pairs]
        field = chance.sample(range(1, players + 1), FIELD)
        yield Event(f"Open {month} {event}", f"{month}-{1 + event % 25:02}", field, games)


def list_line(n: int, name: str, federation: str = "NOR", sex: str = "M", flag: str = "") -> str:
    figures = f"{rating_of(n):<6}0   20 " if rating_of(n) else " " * 13
    fast = figures if n % 3 == 0 else " " * 13
    who = f"{FIRST_ID + n:<15}{name:61}{federation} {sex}{'':32}"
    return f"{who}{figures}{fast}{fast}{born_of(n)}  {flag:4}\n"


def _list(players: int) -> Iterator[str]:
    yield LIST_HEADER
    yield from (list_line(n, f"Player {n}") for n in range(1, players + 1))


def _write_trf(path: Path, event: Event) -> Path:
    lines = {
        seat: f"001{seat:5} m    {f'Player {n}':33} {rating_of(n) or '':4} NOR {FIRST_ID + n:11} "
        f"{born_of(n)}        0.0 {seat:4}"
        for seat, n in enumerate(event.players, 1)
    }
    for _, white, black, halves in event.games:
        lines[white] += f"{black:6} w {'0=1'[halves]}"
        lines[black] += f"{white:6} b {'1=0'[halves]}"
    header = [f"012 {event.name}", f"042 {event.day}", f"052 {event.day}", "122 90 min + 30 sec"]
    path.write_text("\n".join([*header, *lines.values(), ""]))
    return path


def write_csv(
    path: Path, events: Sequence[Event], name: Callable[[int], str] = "Player {}".format
) -> Path:
    rows = ["date,event,round,white,white_id,black,black_id,result\n"]
    for event in events:
        sides = ["", *(f'"{name(n)}",{FIRST_ID + n}' for n in event.players)]
        rows += (
            f"{event.day},{event.name},{round},{sides[white]},{sides[black]},{halves / 2}\n"
            for round, white, black, halves in event.games
        )
    path.write_text("".join(rows))
    return path


def _bulk_insert(path: Path, events: Sequence[Event]) -> float:
    """The yardstick: the games, already in memory, into a new table without an index."""
    rows = [
        (number, event.day, round, event.players[white - 1], event.players[black - 1], halves)
        for number, event in enumerate(events)
        for round, white, black, halves in event.games
    ]
    times = []
    for _ in range(5):
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE game (event, day, round, white, black, result)")
            start = time.perf_counter()
            with db:
                db.executemany("INSERT INTO game VALUES (?, ?, ?, ?, ?, ?)", rows)
            times.append(time.perf_counter() - start)
        path.unlink()
    return statistics.median(times)


def _book(book: Path, *arguments: object) -> Run:
    return measure(ARPAD, "book", *arguments, "--book", book, repeats=1)


def _shown(run: Run) -> str:
    return f"{run.seconds:.1f} s, {run.megabytes:.0f} MB"


def _megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6


def fide(folder: Path, players: int = 1_700_000, games: int = 350_000) -> None:
    month, empty, book = Month(2026, 3), folder / "opening.arpad", folder / "fide.arpad"
    events = list(events_of(month, players, games // GAMES))
    yardstick = _bulk_insert(folder / "bulk.db", events)
    print(f"bulk insert of {len(events) * GAMES:,} games: {yardstick:.3f} s")
    rating_list = write_list(folder / "players.txt.zip", _list(players))
    run = _book(empty, "init", "--list", rating_list, "--month", month)
    print(f"init, {players:,} players: {_shown(run)}; the book has {_megabytes(empty):.0f} MB")
    reports = [_write_trf(folder / f"{n}.trf", event) for n, event in enumerate(events)]
    for label, files in (
        ("TRF reports", reports),
        ("one CSV", [write_csv(folder / "games.csv", events)]),
    ):
        shutil.copy(empty, book)
        add, publish = _book(book, "add", *files), _book(book, "publish", month.plus(1))
        ratio = (add.seconds + publish.seconds) / yardstick
        print(f"{label}: add {_shown(add)}; publish {_shown(publish)}; {ratio:.0f} x (target 60)")
    for arguments in (["player", FIRST_ID + 1], ["check"]):
        print(f"{arguments[0]}: {_shown(_book(book, *arguments))}")


def federation(folder: Path, players: int = 20_000, events: int = 40) -> None:
    path, copy = folder / "federation.arpad", folder / "copy.arpad"
    rating_list = write_list(folder / "members.txt.zip", _list(players))
    book = arpad.Book.create(path, rating_list, month=OPENING)
    opened, seconds = _megabytes(path), {}
    for number in range(1, 121):
        month = OPENING.plus(number)
        played = events_of(month.plus(-1), players, events)
        book.add([_write_trf(folder / f"{n}.trf", event) for n, event in enumerate(played)])
        if number in (12, 120):
            runs = []
            for _ in range(9):
                shutil.copy(path, copy)
                os.sync()  # Or the book's own flush would wait for the copy's.
                runs.append(_book(copy, "publish", month).seconds)
            seconds[number] = statistics.median(runs)
            each = 1e6 * (_megabytes(path) - opened) / (number * events * GAMES)
            print(f"month {number}: publish {seconds[number]:.2f} s; {each:.0f} bytes a game")
        book.publish(month)
    print(f"month 120 against month 12: {seconds[120] / seconds[12]:.2f} x (target 1.5)")
    print(f"check: {_shown(_book(path, 'check'))}; the book has {_megabytes(path):.0f} MB")

    idle = arpad.Book.create(copy.with_name("idle.arpad"), rating_list, month=OPENING)
    idle.publish(OPENING.plus(120))
    print(f"120 months without a game: {opened:.1f} MB grow to {_megabytes(idle.path):.1f} MB")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("fide", "federation"):
        with tempfile.TemporaryDirectory() as scratch:
            {"fide": fide, "federation": federation}[name](Path(scratch))
