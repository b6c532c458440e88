"""What the system may do to any command: refuse a file, or give a name that is no text."""

import os
import subprocess
import sys

import pytest

from tests.builders import EXAMPLES, HARBOUR

linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's files")


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **options)


@pytest.mark.parametrize("command", [("book", "list"), ("serve", "--port", "0")])
def test_a_path_that_the_system_refuses_is_an_error(run, tmp_path, command):
    """Root may enter any folder, but not even root may use so long a name."""
    result = run(*command, "--book", tmp_path / ("x" * 300) / "club.arpad")
    assert (result.exit_code, result.stderr[:6]) == (1, "Error:")
    assert "club.arpad" in result.stderr


@linux
def test_a_full_disk_behind_standard_output_is_an_error():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = python("-m", "arpad", "calc", 1800, "1900:win", "--k", 20, stdout=full)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "No space left on device" in result.stderr


def test_loops_are_compiled_where_nothing_can_be_written(write):
    code = "from arpad.compiled import compiled\nprint(compiled(lambda n: n + 1)(1))"
    blocked = write("__pycache__", "")  # A file where Numba wants its folders.
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    result = python(write("loop.py", code), stdout=subprocess.PIPE, env=os.environ | homes)
    assert (result.stdout, result.stderr) == ("2\n", "")


@linux
def test_a_name_that_is_not_utf_8_is_printed_and_stored(run, run_json, write, tmp_path):
    odd = os.fsdecode(b"caf\xe9")
    games = write(f"{odd}.csv", "date,white,black,result\n2026-03-20,Ann,Bob,1-0\n")
    members = write(f"{odd}-members.csv", (EXAMPLES / "book/members.csv").read_bytes())
    book = "--book", tmp_path / f"{odd}.arpad"
    for command in [
        ("rate", games, "--output", tmp_path / f"{odd}.xlsx"),
        ("book", "init", "--list", members, "--month", "2026-03", *book),
        ("book", "add", games, HARBOUR, *book),
        ("book", "edit", "Varga", "--name", odd, "--reason", odd, *book),
        ("book", "export", tmp_path / odd, *book),
    ]:
        assert run(*command).exit_code == 0, command
    assert "caf?.csv" in [event["source"] for event in run_json("book", "events", *book)["events"]]
    assert run_json("book", "player", odd, *book)["name"] == "caf?"
