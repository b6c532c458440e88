import csv
import io
import json
import zipfile

import pytest
from python_calamine import CalamineWorkbook
from wcwidth import wcswidth

from tests.builders import HARBOUR

NAMES = ["=1+1", "{=1+1}", "@SUM(A1)", "[bold red]Ann[/]", "http://a.example"]


@pytest.fixture
def awkward(write):
    rows = "".join(f"=Open,{name},Bob,1-0,1800,1800\n" for name in NAMES)
    return write("a.csv", f"event,white,black,result,white_rating,black_rating\n{rows}")


def test_json(run_json):
    # -538 as -400, -294 and +78 expect .08 + .15 + .61; 40 x (2 - .84) = 46.4.
    players = {player["name"]: player for player in run_json("rate", HARBOUR)["players"]}
    expected = {"fide_id": None, "rating": 1874, "k": 40, "games": 3, "score": 2, "change": 46.4}
    expected |= {"new_rating": 1920, "performance": 2250, "k_assumed": True}
    assert expected.items() <= players["Lindqvist, Saga"].items()
    assert players["Silva, Duarte"]["new_rating"] is None


def test_results_and_notes_go_to_different_streams(run):
    result = run("rate", HARBOUR, "--format", "csv")
    assert len(list(csv.DictReader(io.StringIO(result.stdout)))) == 8
    assert "K is assumed for 6 players" in result.stderr


@pytest.mark.parametrize("who", ["Moreau, Étienne", "etienne moreau", "more", "#3"])
def test_one_players_working(run_json, who):
    [player] = run_json("rate", HARBOUR, "--player", who)["players"]
    assert [game["change"] for game in player["working"]] == [None, -6.4, 1.6, -6, 8.2]


@pytest.mark.parametrize(("who", "cause"), [("Zed", "no player called"), ("o", "could be")])
def test_an_unclear_player(run, who, cause):
    result = run("rate", HARBOUR, "--player", who)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_names_stay_text_on_the_screen(run, awkward):
    table = run("rate", awkward).stdout
    sheet = run("rate", awkward, "--player", "Bob").stdout
    assert all(name in table and name in sheet for name in NAMES)


def test_names_stay_text_in_files(run, awkward, tmp_path):
    for suffix in ("csv", "json", "xlsx"):
        assert run("rate", awkward, "--output", tmp_path / f"out.{suffix}").stdout == ""
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert {"'=1+1", "'@SUM(A1)"} <= {row["name"] for row in rows}
    assert "-50.0" in {row["change"] for row in rows}
    players = json.loads((tmp_path / "out.json").read_text())["players"]
    assert {player["name"] for player in players} == {*NAMES, "Bob"}
    sheet = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_name("Players")
    assert {row[0] for row in sheet.to_python()[1:]} == {*NAMES, "Bob"}
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        xml = b"".join(book.read(name) for name in book.namelist() if "worksheets" in name)
    assert b"<f" not in xml
    assert b"hyperlink" not in xml


def test_long_and_wide_names_fit_and_cannot_repaint_the_screen(run, write):
    rows = f"{'王' * 60},\x1b[2J{'x' * 200},1-0,1800,1800\n"
    path = write("a.csv", f"white,black,result,white_rating,black_rating\n{rows}")
    for options in ([], ["--player", "王"], ["--player", "x"]):
        text = run("rate", path, *options).output
        assert all(0 <= wcswidth(line) <= 80 for line in text.splitlines())
        assert "[2J" not in text


def test_output_never_replaces_an_input_or_follows_an_error(run, awkward, write):
    before = awkward.read_bytes()
    assert run("rate", awkward, "--output", awkward).exit_code == 1
    assert run("rate", write("bad.csv", ""), "--output", awkward).exit_code == 1
    assert awkward.read_bytes() == before


def test_unusable_paths(run, tmp_path):
    for arguments in (
        [tmp_path / "absent"],
        [tmp_path],
        [HARBOUR, "--output", tmp_path / "a/b.csv"],
    ):
        result = run("rate", *arguments)
        assert result.exit_code == 1
        assert "cannot be" in result.stderr
