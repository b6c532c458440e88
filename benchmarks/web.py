"""Time the pages on a book of FIDE's size and on a small one, and read them during a publish.

Usage: python -m benchmarks.web [FOLDER]

The books are made in FOLDER, and used again if they are there.
"""

import http.client
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import httpx

import arpad
from arpad import Month
from benchmarks.book import events_of, list_line, write_csv
from benchmarks.speed import ARPAD, FIRST_ID, LIST_HEADER, write_list

SIZES = {1000: 2, 1_700_000: 2000}
"""Players, and events a month."""
OPENING, REQUESTS, READERS = Month(2026, 3), 200, 50
_SYLLABLES = [c + v for c in "bdfghjklmnprstvz" for v in "aeiou"]


def _common(n: int, salt: int, kinds: int) -> int:
    """From 1 to `kinds`, by Zipf's law."""
    return int(kinds ** (hash((n, salt)) % 1_000_003 / 1_000_003))


def _word(code: int) -> str:
    code = code * 7919 + 13
    return "".join(_SYLLABLES[code // 80**place % 80] for place in range(3)).capitalize()


def name_of(n: int) -> str:
    """One player in nineteen has the commonest surname."""
    return f"{_word(_common(n, 1, 500_000))}, {_word(_common(n, 2, 50_000) + 600_000)}"


def federation_of(n: int) -> str:
    code = _common(n, 3, 200)
    return f"X{chr(65 + code // 26)}{chr(65 + code % 26)}"


def _list(players: int) -> Iterator[str]:
    yield LIST_HEADER
    for n in range(1, players + 1):
        sex, flag = "M" if n % 9 else "F", "" if n % 4 else "i"
        yield list_line(n, name_of(n), federation_of(n), sex, flag)


def made(folder: Path, players: int) -> Path:
    """One month is published, and the next is pending."""
    path = folder / f"{players}.arpad"
    if not path.exists():
        rating_list = write_list(folder / "players.txt.zip", _list(players))
        book = arpad.Book.create(path, rating_list, month=OPENING)
        for month in (OPENING, OPENING.plus(1)):
            events = list(events_of(month, players, SIZES[players]))
            book.add(write_csv(folder / f"{month}.csv", events, name_of))
        book.publish(OPENING.plus(1), confirm=True)
    return path


class Server:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdout
        self.process, self.link = process, [process.stdout.readline() for _ in range(3)][2].strip()
        self.address = self.link.split("/")[2]

    def reader(self) -> Callable[[str], tuple[int, str, float]]:
        connection = http.client.HTTPConnection(self.address)

        def get(path: str) -> tuple[int, str, float]:
            start = time.perf_counter()
            connection.request("GET", path)
            answer = connection.getresponse()
            return answer.status, answer.read().decode(), time.perf_counter() - start

        return get

    @property
    def megabytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) // 1000


@contextmanager
def served(book: Path) -> Iterator[Server]:
    command = [ARPAD, "serve", "--book", book, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as p:
        try:
            yield Server(p)
        finally:
            p.terminate()


def _pages(players: int) -> dict[str, Callable[[random.Random], str]]:
    """Each request is drawn afresh, so that few meet a kept selection of their own."""
    played = [n for e in events_of(OPENING.plus(1), players, SIZES[players]) for n in e.players]

    def anyone(r: random.Random) -> int:
        return r.randint(1, players)

    def search(text: str) -> str:
        return f"/list?{urlencode({'search': text})}"

    def filters(r: random.Random) -> str:
        ticks = {name: r.randint(0, 1) for name in ("women", "juniors", "inactive")}
        return f"/list?{urlencode(ticks | {'federation': federation_of(anyone(r))})}"

    return {
        "list, first page": lambda r: "/list",
        "list, any page": lambda r: f"/list?page={r.randint(1, players // 200)}",
        "live list, any page": lambda r: f"/live?page={r.randint(1, players // 200)}",
        "list, a federation and any filters": filters,
        "search, a whole name": lambda r: search(name_of(anyone(r))),
        "search, a surname": lambda r: search(name_of(anyone(r)).split(",")[0]),
        "search, one letter": lambda r: search(name_of(anyone(r))[0]),
        "search, an id": lambda r: search(str(FIRST_ID + anyone(r))),
        "player, with pending games": lambda r: f"/players/{r.choice(played)}",
        "federations": lambda r: "/federations",
    }


def timed(book: Path, players: int) -> dict[str, list[float]]:
    start, times = time.perf_counter(), {}
    with served(book) as server:
        get, ready = server.reader(), time.perf_counter() - start
        for label, draw in _pages(players).items():
            chance = random.Random(label)
            answers = [get(draw(chance)) for _ in range(REQUESTS)]
            assert all(status == 200 for status, _, _ in answers), label
            times[label] = [1000 * seconds for _, _, seconds in answers]
        for label, path in (
            ("an event", "/events/1"),
            ("an older list", f"/list?month={OPENING}&revision=1"),
        ):
            print(f"{label}: {1000 * get(path)[2]:.0f} ms at first, then {1000 * get(path)[2]:.1f}")
        print(f"{players:,} players: ready in {ready:.1f} s; {server.megabytes} MB")
    return times


def _at_the_desk(server: Server, month: Month) -> None:
    with httpx.Client(base_url=f"http://{server.address}", timeout=None, trust_env=False) as desk:
        desk.get(server.link)
        page = desk.get(f"/desk/publish?month={month}").text
        form = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page))
        assert desk.post("/desk/publish", data=form | {"confirm": 1}).status_code == 303


def _by_command(book: Path, month: Month) -> None:
    command = [ARPAD, "book", "publish", str(month), "--yes", "--book", book]
    subprocess.run(command, check=True, capture_output=True)


def during_a_publish(book: Path, at_the_desk: bool) -> None:
    """Every answer must be, byte for byte, the one from before or the one from after."""
    month = OPENING.plus(2)
    paths = ["/list", "/list?page=9&women=1", "/live", "/api/lists/latest?offset=300"]
    with served(book) as server:
        get = server.reader()
        number = json.loads(get("/api/lists/live")[1])["players"][0]["number"]
        paths.append(f"/players/{number}")
        before, stop = {path: _bare(get(path)[1]) for path in paths}, threading.Event()

        def read(seed: int) -> tuple[Counter[tuple[str, int, str]], list[float]]:
            get, chance, seen, times = server.reader(), random.Random(seed), Counter(), []
            while not stop.is_set():
                status, page, seconds = get(path := chance.choice(paths))
                seen[path, status, _bare(page)] += 1
                times.append(seconds)
            return seen, times

        publish = partial(_at_the_desk, server) if at_the_desk else partial(_by_command, book)
        with ThreadPoolExecutor(READERS) as pool:
            readers, start = [pool.submit(read, n) for n in range(READERS)], time.perf_counter()
            try:
                publish(month)
                published, get = time.perf_counter() - start, server.reader()
                while str(month) not in get("/api/lists")[1]:
                    time.sleep(0.2)
                shown = time.perf_counter() - start
                time.sleep(3)
            finally:
                stop.set()
        after = {path: _bare(server.reader()(path)[1]) for path in paths}
        kinds, times = Counter(), []
        for seen, seconds in (reader.result() for reader in readers):
            times += seconds
            for (path, status, page), n in seen.items():
                kind = {after[path]: "new", before[path]: "old"}.get(page, "HALF-MADE")
                kinds[kind if status == 200 else "ERROR"] += n
        print(
            f"{book.name}, {'at the desk' if at_the_desk else 'by the command'}: published in "
            f"{published:.1f} s, shown after {shown:.1f} s; answers {dict(kinds)}; median "
            f"{statistics.median(times):.2f} s, slowest {max(times):.1f} s; {server.megabytes} MB"
        )


def _bare(page: str) -> str:
    """Without the remark that a change is being read."""
    return re.sub(r'  <p class="notice">The book has changed.*\n|"behind":\w+', "", page)


def main(folder: Path) -> None:
    books = {players: made(folder, players) for players in SIZES}
    small, large = (timed(book, players) for players, book in books.items())
    for label in small:
        one, other = statistics.median(small[label]), statistics.median(large[label])
        slowest = max(large[label])
        print(f"{label}: {one:.1f} ms, {other:.1f} ms, {other / one:.2f} x; slowest {slowest:.0f}")
    for book in books.values():
        for at_the_desk in (True, False):
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                during_a_publish(Path(shutil.copy(book, scratch)), at_the_desk)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
