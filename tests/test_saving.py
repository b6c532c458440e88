"""A file is written whole or not at all, and no draft is left or mistaken for another file."""

import errno
import os
import sys
from pathlib import Path

import pytest

from arpad import InputError, saving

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
