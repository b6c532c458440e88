"""Time FIDE's lists in the cache, and the top of a book, at 1.9 million players.

Usage: python -m benchmarks.lists REPORT.trf [FOLDER]

The lists and the book are made in FOLDER, and used again if they are there.
"""

import datetime as dt
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import arpad
from arpad import Month, RatingType
from benchmarks.book import Event, born_of, events_of, write_csv
from benchmarks.speed import ARPAD, FIRST_ID, measure, write_list
from benchmarks.web import federation_of, name_of

PLAYERS = 1_900_000
MONTH = Month.of(dt.date.today())

# The yardstick: every entry is read and put in order, which is all that `top` did without an index.
_READ_AND_SORT = """
import gc, sys
from arpad import RatingType
from arpad.formats.rating_list import open_list
from arpad.rating.rankings import entry
gc.disable()
with open_list(sys.argv[1]) as reader:
    entries = (entry(each, RatingType.STANDARD, RatingType.STANDARD) for each in reader.entries)
    sorted(filter(None, entries), key=lambda each: -each.rating)
"""


def _rating(n: int) -> int:
    return 1400 + n * 7919 % 1100


def _list() -> Iterator[str]:
    """Everyone is rated, which makes it about four times as long as FIDE's standard list."""
    yield (
        f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit {'OTit':15}FOA "
        f"{MONTH.first_day:%b%y} Gms K  B-day Flag\n"
    )
    for n in range(1, PLAYERS + 1):
        who = f"{FIRST_ID + n:<15}{name_of(n):61}{federation_of(n)} {'M' if n % 9 else 'F'}"
        yield f"{who}{'':32}{_rating(n):<6}0   20 {born_of(n)}  {'' if n % 4 else 'i':4}\n"


def _report(real: Path, path: Path, ids: bool) -> Path:
    """The real report's games, played this month by players of the list."""
    lines = []
    for line in real.read_text("latin-1").splitlines():
        if line.startswith("001"):
            n = 6007 * int(line[4:8])
            who = (
                f"{name_of(n):33} {_rating(n)} {federation_of(n)} {FIRST_ID + n if ids else '':11}"
            )
            line = f"{line[:9]}{'m' if n % 9 else 'w'}{'':4}{who} {born_of(n):<10}{line[79:]}"
        elif line.startswith(("042", "052")):
            line = f"{line[:3]} {MONTH.first_day:%Y/%m/%d}"
        elif line.startswith("132"):
            continue
        lines.append(line)
    path.write_text("\n".join(lines), "utf-8")
    return path


def _book(folder: Path, rating_list: Path) -> Path:
    """Its opening list, and a published month of 350,000 games, with some newcomers."""
    path = folder / "lists.arpad"
    if not path.exists():
        book = arpad.Book.create(path, rating_list, month=MONTH.plus(-1))
        events: list[Event] = list(events_of(MONTH.plus(-1), PLAYERS + 100_000, 2000))
        book.add(write_csv(folder / "games.csv", events, name_of))
        book.publish(MONTH, confirm=True)
    return path


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def main(report: Path, folder: Path) -> None:
    files = [folder / f"{kind}_rating_list.zip" for kind in RatingType]
    for file in files:
        if not file.exists():
            write_list(file, _list())
    book = _book(folder, files[0])
    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    shutil.rmtree(folder / "cache", ignore_errors=True)
    os.environ["ARPAD_FIDE_URL"] = f"http://127.0.0.1:{site.server_port}/"
    os.environ["ARPAD_CACHE"] = str(folder / "cache")

    reading = measure(sys.executable, "-c", _READ_AND_SORT, files[0], repeats=1)
    first = measure(ARPAD, "top", "fide", repeats=1)
    print(f"reading and sorting: {reading.seconds:.1f} s, {reading.megabytes:.0f} MB")
    print(
        f"download and index: {first.seconds:.1f} s, {first.seconds / reading.seconds:.1f} x "
        f"(target 3), {first.megabytes:.0f} MB (target 500); "
        f"the index has {arpad.cache_contents().bytes / 1e6:.0f} MB"
    )
    measure(ARPAD, "lookup", FIRST_ID + 1, repeats=1)  # It fetches the other two lists.

    for by in ("id", "name"):
        event = _report(report, folder / "open.trf", ids=by == "id")
        alone = measure(ARPAD, "rate", event, repeats=21).seconds
        listed = measure(ARPAD, "rate", event, "--list", "fide", repeats=21).seconds
        print(
            f"rate, by {by}: {1000 * alone:.0f} ms, and {1000 * listed:.0f} ms with the list, "
            f"{listed / alone:.2f} x (target 1.5)"
        )

    bare = measure(sys.executable, "-c", "pass", repeats=41).seconds
    print(f"python -c pass: {bare * 1000:.1f} ms")
    surname, _, given = name_of(777_777).partition(", ")
    for arguments in (
        ["lookup", FIRST_ID + 777_777],
        ["lookup", given, surname],
        ["lookup", name_of(1).partition(",")[0]],
        ["lookup", "b"],
        ["lookup", f"{surname}x", given],
        ["top", "fide"],
        ["top", "fide", "--girls", "--federation", "XAB"],
        ["top", "fide", "--federations"],
        ["live", event],
        ["book", "list", "--limit", 100, "--book", book],
    ):
        seconds = measure(ARPAD, *arguments, repeats=11).seconds
        words = " ".join(each.name if isinstance(each, Path) else str(each) for each in arguments)
        target = "" if arguments[0] == "live" else " (target 40)"
        print(f"{words}: {1000 * seconds:.0f} ms, {seconds / bare:.0f} x{target}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch))
