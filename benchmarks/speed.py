"""Time the command as whole processes, beside a bare interpreter.

Usage: python -m benchmarks.speed REPORT.trf
"""

import os
import random
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ARPAD = str(Path(sys.executable).with_name("arpad"))
ROUNDS = 9
LIST_SIZE = 1_700_000
FIRST_ID = 1_000_000

LIST_HEADER = (
    f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit {'OTit':15}FOA "
    "SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag\n"
)


class Run(NamedTuple):
    seconds: float
    megabytes: float


# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1000)
sys.exit(bool(status))
"""


def measure(*command: object, repeats: int) -> Run:
    """The median run. Peak memory is as Linux reports it."""
    # Installed programs run from cached bytecode, which the first run writes.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    printed = (subprocess.check_output(launch, env=environment) for _ in range(repeats))
    return sorted(Run(*map(float, each.split())) for each in printed)[repeats // 2]


def _rating(number: int) -> int:
    return 1400 + number * 7919 % 1200


def _pairings(players: int) -> Iterator[tuple[int, int, int, int]]:
    """Round, White, Black and White's half points."""
    chance = random.Random(players)
    for round in range(1, ROUNDS + 1):
        order = chance.sample(range(1, players + 1), players)
        for white, black in zip(order[::2], order[1::2], strict=True):
            yield round, white, black, chance.randrange(3)


def write_trf(path: Path, players: int, ids: bool = True) -> Path:
    lines = {
        n: f"001{n:5} m    {f'Player {n}':33} {_rating(n)} NOR {FIRST_ID + n if ids else '':11} "
        f"1990        0.0 {n % 10000:4}"
        for n in range(1, players + 1)
    }
    for _, white, black, halves in _pairings(players):
        lines[white] += f"{black:6} w {'0=1'[halves]}"
        lines[black] += f"{white:6} b {'1=0'[halves]}"
    path.write_text("\n".join(["012 Open", "042 2026/03/07", *lines.values(), ""]))
    return path


def write_csv(path: Path, players: int) -> Path:
    rows = (
        f"2026-03-07,{round},Player {w},Player {b},{halves / 2},{_rating(w)},{_rating(b)}\n"
        for round, w, b, halves in _pairings(players)
    )
    path.write_text("date,round,white,black,result,white_rating,black_rating\n" + "".join(rows))
    return path


def _text_list() -> Iterator[str]:
    yield LIST_HEADER
    for n in range(1, LIST_SIZE + 1):
        figures = f"{_rating(n):<6}0   20 " * 3
        yield f"{FIRST_ID + n:<15}{f'Player {n}':61}NOR M{'':32}{figures}1990      \n"


def _xml_list() -> Iterator[str]:
    yield "<playerslist>\n"
    for n in range(1, LIST_SIZE + 1):
        tags = {"fideid": FIRST_ID + n, "name": f"Player {n}", "country": "NOR", "sex": "M"}
        tags |= dict.fromkeys(["title", "w_title", "o_title", "foa_title"], "")
        for kind in ("", "rapid_", "blitz_"):
            tags |= {f"{kind}rating": _rating(n), f"{kind}games": 0, f"{kind}k": 20}
        tags |= {"birthday": 1990, "flag": ""}
        body = "".join(f"<{tag}>{value}</{tag}>\n" for tag, value in tags.items())
        yield f"<player>\n{body}</player>\n"
    yield "</playerslist>\n"


def write_list(path: Path, lines: Iterator[str]) -> Path:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(path.stem, "w") as member,
    ):
        for line in lines:
            member.write(line.encode())
    return path


def main(report: str) -> None:
    bare = measure(sys.executable, "-c", "pass", repeats=41).seconds
    print(f"python -c pass: {bare * 1000:.1f} ms")
    calc = ["calc", 1800, "2000:win", "1800:draw", "1650:loss", "--k", 40]
    for arguments, target in ((calc, 15), (["rate", report], 40)):
        seconds = measure(ARPAD, *arguments, repeats=21).seconds
        print(f"{arguments[0]}: {seconds * 1000:.0f} ms, {seconds / bare:.1f} x (target {target})")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for write, suffix in ((write_trf, "trf"), (write_csv, "csv")):
            small, large = (
                measure(ARPAD, "rate", write(folder / f"{n}.{suffix}", n), repeats=3).seconds
                for n in (2_000, 20_000)
            )
            print(f"{suffix}, 2,000 and 20,000 players: {small:.2f} s, {large:.2f} s", end=", ")
            print(f"{large / small:.1f} x (linear is 10)")
        for kind, lines in (("txt", _text_list()), ("xml", _xml_list())):
            archive = write_list(folder / f"players.{kind}.zip", lines)
            for by in ("id", "name"):
                event = write_trf(folder / "open.trf", 300, ids=by == "id")
                run = measure(ARPAD, "rate", event, "--list", archive, repeats=1)
                print(f"--list, {kind}, by {by}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1])
