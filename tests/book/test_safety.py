"""Nothing is lost: bad files, crashes, full disks, rival writers, and files that are not books."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from arpad import Book, InputError
from arpad.book.storage import file
from tests.book.helpers import FROZEN, equals, figures, play, ratings

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Runs the command, and dies at a given SQL statement or on writing past a given file size.
SABOTEUR = """
import itertools, os, resource, signal, sqlite3, sys
from arpad.cli import main
how, at = sys.argv.pop(1), int(sys.argv.pop(1))
connect, statements = sqlite3.connect, itertools.count(1)

def trace(_):
    if next(statements) == at and how == "kill":
        os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(trace)
    return db

sqlite3.connect = traced
if how != "kill":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (at, at))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if how == "tear" else signal.SIG_IGN)
try:
    main()
finally:
    print(next(statements))
"""


def sabotaged(how, at, *arguments):
    command = [sys.executable, "-B", "-c", SABOTEUR, how, at, "book", *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)


def games(day, first=0):
    rows = (
        f"{day},Foil {n},Foil {(n + step) % 300},1-0\n"
        for n in range(first, 300)
        for step in (1, 2)
    )
    return "date,white,black,result\n" + "".join(rows)


def state(path):
    book = Book(path)
    assert book.check().ok
    return figures(book), ratings(book.live()), book.events(), len(book.log())


@pytest.fixture(params=["add", "publish"])
def work(request, start, write, tmp_path):
    """A command that replaces and adds, or revises and publishes, and its book."""
    book = start(*equals(1800, 300))
    book.add(write("march.csv", games("2025-03-08")))
    book.publish("2025-04")
    files = write("march.csv", games("2025-03-08", 5)), write("april.csv", games("2025-04-08"))
    if request.param != "add":
        book.add(*files, replaces=1)
    copy = tmp_path / "copy.arpad"
    arguments = {
        "add": ["add", *files, "--replaces", 1],
        "publish": ["publish", "2025-05", "--yes"],
    }[request.param]

    def attempt(how, at):
        shutil.copy(book.path, copy)
        return sabotaged(how, at, *arguments, "--book", copy)

    statements = int(attempt("kill", 0).stdout.split()[-1])
    assert state(copy) != state(book.path)
    return attempt, book.path, copy, statements, copy.stat().st_size


@posix
def test_a_kill_at_any_point_leaves_the_book_as_it_was(work):
    attempt, original, copy, statements, _ = work
    for at in [*random.Random(1).sample(range(1, statements), 6), statements - 1]:
        assert attempt("kill", at).returncode == -signal.SIGKILL
        assert copy.read_bytes() == original.read_bytes()
        Book(copy).remove(1)  # No lock outlives the process.


@posix
def test_a_kill_in_the_middle_of_the_commit_is_undone(work):
    attempt, original, copy, _, size = work
    before, torn = state(original), 0
    for at in [*random.Random(2).sample(range(1, size), 4), size - 1]:
        assert attempt("tear", at).returncode == -signal.SIGXFSZ
        torn += copy.read_bytes() != original.read_bytes()
        assert state(copy) == before
    assert torn


@posix
def test_a_full_disk(work):
    attempt, original, copy, _, size = work
    for at in (1000, original.stat().st_size, size - 1):
        result = attempt("full", at)
        assert (result.returncode, "Traceback" in result.stderr) == (1, False)
        assert "the disk is full" in result.stderr
        assert state(copy) == state(original)


@posix
@pytest.mark.parametrize(("how", "at"), [("kill", 40), ("full", 20_000)])
def test_an_init_that_fails_leaves_no_book(tmp_path, how, at):
    assert sabotaged(how, at, "init", "--book", tmp_path / "book").returncode != 0
    assert not (tmp_path / "book").exists()
    Book.create(tmp_path / "book")


@posix
def test_a_kill_during_an_upgrade_leaves_a_whole_book_of_the_old_format(tmp_path):
    original, copy = FROZEN / "format-1.arpad", tmp_path / "copy.arpad"

    def attempt(how, at):
        shutil.copy(original, copy)
        return sabotaged(how, at, "restore", "Spring Cup", "--book", copy)

    statements, size = int(attempt("kill", 0).stdout.split()[-1]), copy.stat().st_size
    before = state(shutil.copy(original, tmp_path / "original.arpad"))
    # The first forty statements hold the whole upgrade.
    for at in [*range(14, 40, 4), statements - 1]:
        assert attempt("kill", at).returncode == -signal.SIGKILL
        assert copy.read_bytes() == original.read_bytes()
    assert attempt("tear", size - 1).returncode == -signal.SIGXFSZ
    assert copy.read_bytes() != original.read_bytes()
    assert state(copy) == before
    assert copy.read_bytes() == original.read_bytes()


def test_writers_at_once_take_turns(start, write):
    book = start(*equals(1800, 300))
    files = [write(f"{n}.csv", games(f"2025-03-{n % 3}5")) for n in range(4)]
    command = [sys.executable, "-m", "arpad", "book", "add", "--book", book.path]
    writers = [
        subprocess.Popen([*command, each], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for each in files
    ]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert sorted((str(e.start), e.games) for e in book.events()) == [
        (f"2025-03-{n}5", 600) for n in range(3)
    ]


def test_while_the_officer_is_asked_readers_go_on_and_a_writer_gives_up(start, monkeypatch):
    book = start(("Ann", 1800), ("Bob", 1800))
    book.set("Ann", rating=1900, reason="An estimate")
    monkeypatch.setattr(file, "WAIT_SECONDS", 0.05)

    def meanwhile(_):
        assert ratings(book.list())["Ann"] == 1800
        with pytest.raises(InputError, match="another command is using the book"):
            book.add(play("2025-03-08", ("Ann", "Bob", 1)))
        return True

    assert book.publish("2025-04", confirm=meanwhile).applied


@pytest.mark.parametrize(
    "bad",
    ["date,white,black,result\n2025-03-08,A,B,2-0\n", games("2020-01-08")],
    ids=["unreadable", "too old"],
)
def test_a_bad_file_among_ten_changes_nothing(start, write, bad):
    book = start(*equals(1800, 300))
    files = [write(f"{n}.csv", games(f"2025-{n + 3:02}-15", 290)) for n in range(9)]
    before = book.path.read_bytes()
    with pytest.raises(InputError, match=r"bad\.csv"):
        book.add(*files[:7], write("bad.csv", bad), *files[7:])
    assert book.path.read_bytes() == before


def test_init_never_overwrites(start, write, tmp_path):
    write("crashed-journal", "x")
    for path in (start().path, write("empty", ""), write("notes", "text"), tmp_path / "crashed"):
        before = {each: each.read_bytes() for each in tmp_path.iterdir()}
        with pytest.raises(InputError, match="never overwritten"):
            Book.create(path)
        assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_other_files_are_refused_untouched(start, write, tmp_path):
    newer, foreign = shutil.copy(start().path, tmp_path / "newer"), tmp_path / "foreign"
    for path, sql in ((newer, "PRAGMA user_version = 99"), (foreign, "CREATE TABLE book (title)")):
        with closing(sqlite3.connect(path)) as db:
            db.execute(sql)
    cases = {
        newer: "format 99.*Upgrade",
        foreign: "not a book",
        write("empty", ""): "not a book",
        write("members.csv", "name\n" * 200): "not a book",
        write("cut", start().path.read_bytes()[:10_000]): "damaged",
        tmp_path / "absent": "no such book.*Book.create",
    }
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    for path, message in cases.items():
        with pytest.raises(InputError, match=message):
            Book(path).publish()
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before
