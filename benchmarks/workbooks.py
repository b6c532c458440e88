"""The time and memory that reading a workbook takes: an ordinary one, and small ones that unfold.

Usage, on Linux: python -m benchmarks.workbooks
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import xlsxwriter

READ = """
import pathlib, re, sys, time, arpad
try:
    outcome = f"{len(arpad.read(sys.argv[1])[0].games):,} games"
except arpad.InputError as error:
    outcome = error.cause
status = pathlib.Path("/proc/self/status").read_text()
megabytes = int(re.search("VmHWM:[^0-9]*([0-9]+)", status)[1]) / 1000
print(f"{time.process_time():.2f} s of CPU, {megabytes:.0f} MB: {outcome}")
"""


def games(sheet, size: int) -> None:
    sheet.write_row(0, 0, ["date", "white", "black", "result", "white_rating", "black_rating"])
    for n in range(1, size + 1):
        white, black = n % 1000, 1000 + n % 997
        sheet.write_row(n, 0, ["2026-03-14", f"P{white}", f"P{black}", "1-0", 1500 + white, 1800])


def stray(cell: str):
    return lambda sheet: (games(sheet, 1), sheet.write(cell, "x"))


def repeated(times: int):
    return lambda sheet: (games(sheet, 1), sheet.write_column("H2", ["x" * 32_000] * times))


CASES = {
    "300 games": lambda sheet: games(sheet, 300),
    "50,000 games": lambda sheet: games(sheet, 50_000),
    "a stray cell at CA1048576": stray("CA1048576"),
    "a stray cell just within the limit": stray("CA50000"),
    "a long text 40,000 times": repeated(40_000),
    "a long text just within the limit": repeated(3000),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.xlsx")
        for label, fill in CASES.items():
            with xlsxwriter.Workbook(path) as book:
                fill(book.add_worksheet())
            print(f"{label} ({path.stat().st_size / 1000:,.0f} kB)", end=": ", flush=True)
            subprocess.run([sys.executable, "-c", READ, path], check=True)


if __name__ == "__main__":
    main()
