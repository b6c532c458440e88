"""A file is written whole or not at all, and no draft is left or mistaken for another file."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from arpad import Book, InputError, saving
from tests.builders import HARBOUR

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and devices")
FULL = OSError(errno.ENOSPC, "No space left on device")


def contents(folder):
    return {each.name: each.read_text() for each in folder.iterdir()}


def save(way, text, error=None):
    with way as draft:
        draft.write_text(text)
        if error:
            raise error


def test_the_old_file_stays_until_the_new_one_is_whole(write, tmp_path):
    path = write("list.csv", "old")
    with saving.replacing(path) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert contents(tmp_path) == {"list.csv": "new"}


def test_a_failure_leaves_the_old_file_and_no_draft(write, tmp_path):
    path = write("list.csv", "old")
    with pytest.raises(InputError, match=r"list\.csv: cannot be written: No space"):
        save(saving.replacing(path), "half", FULL)
    with pytest.raises(KeyboardInterrupt):
        save(saving.replacing(path), "half", KeyboardInterrupt())
    assert contents(tmp_path) == {"list.csv": "old"}


def test_two_writers_of_one_file_do_not_share_a_draft(tmp_path):
    with saving.replacing(tmp_path / "list.csv") as draft:
        draft.write_text("slow")
        save(saving.replacing(tmp_path / "list.csv"), "quick")
    assert contents(tmp_path) == {"list.csv": "slow"}


@posix
def test_a_name_may_be_as_long_as_the_system_allows(tmp_path):
    name = "x" * os.pathconf(tmp_path, "PC_NAME_MAX")
    save(saving.replacing(tmp_path / name), "new")
    assert contents(tmp_path) == {name: "new"}


@posix
def test_a_link_and_a_device_stay_what_they_are(write, tmp_path):
    link, target = tmp_path / "link", write("target", "old")
    link.symlink_to(target)
    save(saving.replacing(link), "new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    os.mkfifo(pipe := tmp_path / "pipe")
    with saving.replacing(pipe) as draft:
        assert draft == pipe
    assert pipe.is_fifo()


def test_a_folder_is_made_whole_or_not_at_all(tmp_path):
    def export(error):
        with saving.drafting(tmp_path / "export", Path("as typed")) as draft:
            draft.mkdir()
            save(saving.drafting(draft / "rows"), "1")
            if error:
                raise error

    with pytest.raises(InputError, match="as typed: cannot be written"):
        export(FULL)
    assert contents(tmp_path) == {}
    export(None)
    assert contents(tmp_path / "export") == {"rows": "1"}


def test_a_new_file_never_replaces_one_that_appeared_meanwhile(write, tmp_path):
    def overtaken():
        with saving.creating(tmp_path / "book", "Name another") as draft:
            draft.write_text("mine")
            write("book", "theirs")

    with pytest.raises(InputError, match=r"never overwritten\. Name another"):
        overtaken()
    assert contents(tmp_path) == {"book": "theirs"}


@pytest.mark.parametrize("name", ["ratings.arpad", "list.csv", "link.csv"])
def test_output_never_replaces_a_book(run, tmp_path, name):
    book = tmp_path / ("book" if name == "link.csv" else name)
    Book.create(book)
    if name == "link.csv":
        (tmp_path / name).symlink_to(book)
    before = book.read_bytes()
    result = run("rate", HARBOUR, "--format", "csv", "--output", tmp_path / name)
    assert (result.exit_code, "this is a book" in result.stderr) == (1, True)
    with pytest.raises(InputError, match="this is a book"):
        save(saving.replacing(tmp_path / name), "new")
    assert book.read_bytes() == before


def test_a_read_only_file_is_never_replaced(write, tmp_path):
    (path := write("list.csv", "old")).chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        saving.require_writable(path)
    with pytest.raises(InputError, match="read-only"):
        save(saving.replacing(path), "new")
    assert contents(tmp_path) == {"list.csv": "old"}


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(write, mode):
    (path := write("list.csv", "old")).chmod(mode)
    with saving.replacing(path) as draft:
        draft.write_text("new")
        assert stat.S_IMODE(draft.stat().st_mode) & ~mode == 0
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (mode, "new")


@pytest.mark.parametrize("way", [saving.replacing, lambda path: saving.creating(path, "")])
def test_a_draft_is_on_the_disk_before_it_gets_its_name(tmp_path, monkeypatch, way):
    path, synced = tmp_path / "new", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.read(fd, 9), path.exists())))
    save(way(path), "whole")
    assert synced == [(b"whole", False)]


@posix
@pytest.mark.parametrize("name", ["absent/a.csv", "file/a.csv", "loop", "x" * 300, "."])
def test_what_cannot_be_written_is_known_beforehand(write, tmp_path, name):
    write("file", "")
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(InputError, match="cannot be written"):
        saving.require_writable(tmp_path / name)


def test_a_folder_that_refuses_files_stops_a_publication(run, tmp_path, monkeypatch):
    book = Book.create(tmp_path / "book", month="2026-03")
    before, open_file = book.log(), Path.open

    def refusing(path, *arguments, **options):  # Root may write to a folder of any mode.
        if path.parent.name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        return open_file(path, *arguments, **options)

    (tmp_path / "locked").mkdir()
    monkeypatch.setattr(Path, "open", refusing)
    output = tmp_path / "locked/april.csv"
    result = run("book", "publish", "2026-04", "--book", tmp_path / "book", "--output", output)
    assert "april.csv: cannot be written: Permission denied" in result.stderr
    assert book.log() == before


DRAFTING = """
import sys, pathlib
from arpad import saving
with saving.drafting(pathlib.Path(sys.argv[1])) as draft:
    draft.mkdir()
    (draft / "rows").write_text("half")
    print(flush=True)
    input()
"""


def test_the_next_run_clears_a_killed_runs_draft_and_nothing_else(write, tmp_path):
    theirs = {"film.part": "1", f".{'0' * 32}.part": "2", ".arpad-notes.lock": "3"}
    for name, text in theirs.items():
        write(name, text)
    command = [sys.executable, "-c", DRAFTING, tmp_path / "export"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        save(saving.replacing(tmp_path / "list.csv"), "first")
        assert [each.read_text() for each in tmp_path.glob("*.part/rows")] == ["half"]
        other.kill()
    save(saving.replacing(tmp_path / "list.csv"), "second")
    assert contents(tmp_path) == theirs | {"list.csv": "second"}
