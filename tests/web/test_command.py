"""`arpad serve` as a process of its own."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.builders import EXAMPLES, HARBOUR
from tests.web.helpers import Visitor

ARPAD = Path(sys.executable).with_name("arpad")


@contextmanager
def served(folder, *arguments, scratch="scratch"):
    """Gives the process and its officer. The system's temporary folder is `folder`/`scratch`."""
    (folder / scratch).mkdir()
    with subprocess.Popen(
        [ARPAD, "serve", "--port", "0", *arguments],
        cwd=folder,
        env=os.environ | {"TMPDIR": scratch, "PYTHONSAFEPATH": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            link = [process.stdout.readline() for _ in range(3)][2].strip()
            address, path = re.fullmatch(
                r"(http://127\.0\.0\.1:\d+)(.*key=[\w-]{43})", link
            ).groups()
            with Visitor(address, SimpleNamespace(keys=SimpleNamespace(link=path))) as visitor:
                yield process, visitor.as_officer()
        finally:
            process.kill()


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_it_keeps_no_upload_runs_no_stray_file_and_stops_quietly(tmp_path, write):
    write("random.py", "raise SystemExit('a stray file was run')")
    large = {"reports": ("a.trf", HARBOUR.read_bytes() + b"\n" * 2_000_000)}
    with served(tmp_path, "--book", "new.arpad", "--new") as (process, officer):
        officer.sign("start", {"list": EXAMPLES / "book/members.csv"}, month="2026-03")
        assert officer.submit("/report", large).status == officer.sign("add", large).status == 200
        assert "Published" in officer.publish("2026-04").text
        assert files_in(tmp_path) == ["new.arpad", "random.py"]

        with socket.create_connection((officer.base_url.host, officer.base_url.port)) as tab:
            head = "Host: localhost\r\nContent-Type: multipart/form-data; boundary=x"
            tab.sendall(f"POST /report HTTP/1.1\r\n{head}\r\nContent-Length: 9\r\n\r\n".encode())
        assert officer.page("/list").status == 200
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, out, err) == (0, "", "Ctrl+C stops the server.\n")
    assert not any((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_change_under_way_ends_with_the_server(opening, tmp_path, stop):
    with (
        served(tmp_path, "--book", opening.path) as (process, officer),
        closing(sqlite3.connect(opening.path)) as other_writer,
        ThreadPoolExecutor(1) as pool,
    ):
        if stop == signal.SIGKILL:  # For the other, the first child process is still starting.
            officer.page("/desk/publish")
        other_writer.execute("BEGIN IMMEDIATE")
        adding = pool.submit(officer.sign, "add", {"reports": HARBOUR})
        time.sleep(0.5)
        process.send_signal(stop)
        _, err = process.communicate(timeout=20)  # Its pipes close once every child has gone too.
        with suppress(httpx.TransportError):
            assert "the server was stopped" in adding.result().problem
    assert ("Traceback" in err, opening.events()) == (False, ())


def test_an_analysis_ends_quietly_with_the_server(tmp_path, stockfish, shared):
    games = (shared / "games/lichess-dump-2021-head.pgn").read_text("utf-8")
    with served(tmp_path) as (process, visitor):
        address = visitor.post("/strength", data={"pgn": games, "limit": 60}).url
        while not re.search("Analysed [1-9]", visitor.get(address).text):
            time.sleep(0.1)
        process.terminate()
        _, err = process.communicate(timeout=30)
    assert (process.returncode, err) == (0, "Ctrl+C stops the server.\n")


def test_a_temporary_folder_with_a_long_path(tmp_path):
    with served(tmp_path, scratch="x" * 100) as (_, visitor):
        assert "+46.40" in visitor.submit("/report", {"reports": HARBOUR}).text


def test_a_missing_book_and_a_taken_port(tmp_path):
    def refusal(*arguments):
        result = subprocess.run([ARPAD, "serve", *arguments], capture_output=True, text=True)
        assert result.returncode == 1
        return result.stderr

    assert "no such book" in refusal("--port", "0", "--book", tmp_path / "typo")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in refusal("--port", str(taken.getsockname()[1]))
