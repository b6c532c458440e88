import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from arpad.cli import arpad as command
from arpad.cli import progress
from tests.builders import EXAMPLES, HARBOUR

MEMBERS, CORRECTED = EXAMPLES / "book/members.csv", EXAMPLES / "book/harbour-open-corrected.trf"


@pytest.fixture(autouse=True)
def book(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ARPAD_BOOK", raising=False)
    for arguments in (
        ["init", "--list", MEMBERS, "--month", "2026-03"],
        ["add", HARBOUR],
        ["publish", "2026-04"],
    ):
        assert run("book", *arguments).exit_code == 0


def test_which_book(run, run_json, monkeypatch, tmp_path):
    monkeypatch.setenv("ARPAD_BOOK", "other.arpad")
    assert run("book", "init").exit_code == 0
    assert run_json("book", "list")["players"] == []
    assert len(run_json("book", "list", "--book", "ratings.arpad")["players"]) == 7


@pytest.mark.parametrize("arguments", [["book", "list"], ["book", "live"], ["top", MEMBERS]])
def test_the_fields_of_a_ranking(run_json, arguments):
    first = run_json(*arguments)["players"][0]
    assert list(first)[:6] == ["rank", "name", "rating", "k", "games", "active"]
    assert (first["rank"], first["name"], first["active"], first["fide_id"]) == (
        1,
        "Varga, Tibor",
        True,
        1001,
    )
    assert run_json(*arguments, "--federations")["federations"][0]["federation"] == "HUN"


def test_a_players_history(run_json):
    found = run_json("book", "player", "1004")
    assert (found["rating"], found["peak"], found["peak_month"]) == (1920, 1920, "2026-04")
    assert [(each["month"], each["rating"]) for each in found["history"]] == [
        ("2026-03", 1874),
        ("2026-04", 1920),
    ]
    assert [game["change"] for game in found["history"][1]["working"]] == [
        None,
        16.8,
        None,
        14.0,
        15.6,
    ]


@pytest.mark.parametrize(
    ("answer", "status", "rating"), [("y\n", 0, 1900), ("n\n", 1, 1920), ("", 1, 1920)]
)
def test_a_correction_asks(run, run_json, answer, status, rating):
    assert "arpad book publish" in run("book", "add", CORRECTED, "--replaces", 1).stderr
    result = CliRunner().invoke(command, ["book", "publish", "2026-04"], input=answer)
    assert result.exit_code == status
    assert result.stdout.count("1920       1900     -20") == 1
    assert run_json("book", "player", "Saga")["rating"] == rating


@pytest.mark.parametrize("suffix", ["txt", "csv", "json", "xlsx"])
def test_every_command_writes_every_format(run, tmp_path, suffix):
    commands = [
        ["add", EXAMPLES / "book/april.csv"],
        ["doubts"],
        ["merge", "@9", "@6"],
        ["separate", "@9"],
        ["edit", "Rao", "--born", "2010"],
        ["set", "Rao", "--rating", "1700", "--reason", "An estimate"],
        ["unset", "Rao"],
        ["remove", "Harbour"],
        ["restore", "1"],
        ["rules", EXAMPLES / "book/club.toml"],
        ["rules"],
        ["check"],
        ["player", "Tanaka"],
        ["publish", "2026-05", "--yes"],
        *([name] for name in ("list", "live", "events", "log")),
    ]
    for number, arguments in enumerate(commands):
        path = tmp_path / f"{number}.{suffix}"
        result = run("book", *arguments, "--output", path)
        assert (result.exit_code, result.stdout, path.stat().st_size > 0) == (0, "", True), (
            arguments
        )
        if suffix == "json":
            assert isinstance(json.loads(path.read_text("utf-8")), dict)
        if suffix == "txt":
            assert max(map(len, path.read_text("utf-8").splitlines())) <= 80, arguments


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["init"], 1, "never overwritten"),
        (["list", "--month", "2026-09"], 1, "arpad book publish 2026-09"),
        (["list", "--format", "csv", "--output", "ratings.arpad"], 1, "overwrite"),
        (["add", CORRECTED, "--output", "absent/added.csv"], 1, "no such folder"),
        (["remove", "Nothing"], 1, "arpad book events"),
        (["player", "Nobody"], 1, "no player called"),
        (["publish", "soon"], 1, "not a month"),
        (["set", "Rao", "--rating", "1700"], 2, "--reason"),
        (["list", "--combined"], 2, "fide-txt"),
    ],
)
def test_mistakes_change_nothing(run, tmp_path, arguments, status, message):
    before = (tmp_path / "ratings.arpad").read_bytes()
    result = run("book", *arguments)
    assert (result.exit_code, message in result.stderr) == (status, True)
    assert (tmp_path / "ratings.arpad").read_bytes() == before


def test_long_work_shows_progress_on_standard_error(run, monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0)
    result = run("book", "check")
    assert ("Computing" in result.stderr, "Computing" in result.stdout) == (True, False)


def test_a_dry_run_of_add_shows_the_live_ratings(run, tmp_path):
    book = "--book", tmp_path / "dry.arpad"
    run("book", "init", "--list", EXAMPLES / "book/members.csv", "--month", "2026-03", *book)
    result = run("book", "add", HARBOUR, "--dry-run", *book)
    assert ["Lindqvist,", "Saga", "standard", "1874", "1920"] in map(
        str.split, result.stdout.split("\n")
    )
    assert "Nothing was changed" in result.stderr
    assert "no events" in run("book", "events", *book).stdout


def test_advice_is_shown_as_notes_and_not_logged(run):
    assert "--type" in run("book", "init", "--list", MEMBERS, "--book", "other.arpad").stderr
    assert "arpad book restore 1" in run("book", "remove", "Harbour").stderr
    log = run("book", "log").stdout
    assert ("--" in log, "arpad" in log, "`" in log) == (False, False, False)


def test_a_script_is_never_asked_about_a_changed_report(run_json):
    result = CliRunner().invoke(command, ["book", "add", str(CORRECTED)], input="y\n")
    assert result.exit_code == 1
    assert "1/2-1/2 is now 0-1. To replace it, give --replaces 1" in result.stderr
    assert len(run_json("book", "log")["log"]) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("typed", "status", "events", "entries"),
    [("y\n", 0, 1, 4), ("n\ny\n", 0, 2, 4), ("\n\n", 1, 1, 3)],
)
def test_a_terminal_is_asked_about_a_changed_report(run_json, typed, status, events, entries):
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed.encode())
    adding = [sys.executable, "-m", "arpad", "book", "add", CORRECTED]
    result = subprocess.run(adding, stdin=terminal, capture_output=True, text=True, check=False)
    for end in (keyboard, terminal):
        os.close(end)
    assert (result.returncode, "1/2-1/2 is now 0-1" in result.stderr) == (status, True)
    assert len(run_json("book", "events")["events"]) == events
    assert len(run_json("book", "log")["log"]) == entries


@pytest.mark.parametrize(
    ("answer", "month"), [("y\n", "2026-03"), ("n\n", "2026-04"), ("", "2026-04")]
)
def test_undo_shows_the_change_and_asks(run_json, answer, month):
    result = CliRunner().invoke(command, ["book", "undo"], input=answer)
    assert "Published the list of 2026-04" in result.stderr
    assert run_json("book", "list")["month"] == month


def test_output_that_cannot_be_written_stops_publishing(run, run_json, tmp_path):
    (tmp_path / "kept.csv").touch(0o444)
    assert run("book", "publish", "2026-05", "--output", "kept.csv").exit_code == 1
    assert run_json("book", "list")["month"] == "2026-04"
